//! Pixels to files. Each is written under a temporary name and renamed, so a failure leaves an earlier file whole.

mod animation;
mod destination;
mod exr;
mod gif;
mod jpeg;
mod mp4;
mod picture;
mod still;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use self::animation::{AnimationWriter, numbered_path};
use self::destination::Destination;
pub use self::destination::remove_temporary_files;
pub use self::picture::{Picture, Pixels};
use crate::{Error, Result};

/// A kind of file that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputFormat {
    /// 8 or 16 bits a channel, with straight alpha.
    Png,
    /// What is see-through lies on white.
    Jpeg,
    /// Lossless.
    WebP,
    /// Linear 32-bit floats, with premultiplied alpha as the format asks.
    Exr,
    /// Animated PNG.
    Apng,
    /// One palette for all frames, and alpha that is on or off.
    Gif,
    /// Video, through an installed ffmpeg. What is see-through lies on white.
    Mp4,
}

impl OutputFormat {
    /// The format that a path's extension names, in any letter case.
    pub fn of(path: impl AsRef<Path>) -> Result<Self> {
        Ok(match crate::source::extension(path.as_ref()).as_str() {
            "png" => Self::Png,
            "jpg" | "jpeg" => Self::Jpeg,
            "webp" => Self::WebP,
            "exr" => Self::Exr,
            "apng" => Self::Apng,
            "gif" => Self::Gif,
            "mp4" => Self::Mp4,
            _ => {
                let cause = "the output's name must end in .png, .jpg, .webp, .exr, .apng, .gif or .mp4";
                return Err(Error::new(path.as_ref(), cause));
            }
        })
    }

    /// Whether one file holds all the frames of an animation.
    pub fn is_animated(self) -> bool {
        matches!(self, Self::Apng | Self::Gif | Self::Mp4)
    }

    /// Whether it keeps more than 8 bits a channel, and so should be given [`Pixels::Linear`].
    pub fn wants_float(self, options: &OutputOptions) -> bool {
        self == Self::Exr || (options.sixteen_bit && matches!(self, Self::Png | Self::Apng))
    }
}

/// Choices that apply while files are written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutputOptions {
    /// PNG and APNG keep 16 bits a channel.
    pub sixteen_bit: bool,
    /// For JPEG, from 1 to 100.
    pub quality: u8,
    /// Files that must not be overwritten: [`Loaded::files`](crate::Loaded::files).
    pub inputs: Vec<PathBuf>,
}

impl Default for OutputOptions {
    fn default() -> Self {
        Self { sixteen_bit: false, quality: 92, inputs: Vec::new() }
    }
}

/// Tells, before any work is done, whether a path names a known format and is neither an input nor a folder.
pub fn check_output(path: impl AsRef<Path>, options: &OutputOptions) -> Result<OutputFormat> {
    destination::resolve(path.as_ref(), &options.inputs)?;
    OutputFormat::of(path)
}

/// Tells, before any work is done, whether a path is neither an input nor a folder.
pub fn check_destination(path: impl AsRef<Path>, inputs: &[PathBuf]) -> Result<()> {
    destination::resolve(path.as_ref(), inputs).map(drop)
}

/// Writes one picture in the format that the extension names, and makes its folder if need be.
pub fn write_picture(path: impl AsRef<Path>, picture: Picture<'_>, options: &OutputOptions) -> Result<()> {
    let path = path.as_ref();
    let format = OutputFormat::of(path)?;
    if format.is_animated() {
        let mut writer = AnimationWriter::create(path, picture.size, 1, 1.0, options)?;
        writer.push(picture)?;
        return writer.finish().map(drop);
    }
    let bytes = still::encode(format, picture, options).map_err(|cause| Error::new(path, cause))?;
    write_file(path, &bytes, &options.inputs)
}

/// A picture as the bytes of a PNG file.
pub fn encode_png(picture: Picture<'_>, options: &OutputOptions) -> Result<Vec<u8>> {
    still::encode(OutputFormat::Png, picture, options).map_err(|cause| Error::new("PNG", cause))
}

/// Writes any bytes with the same care as a picture.
pub fn write_file(path: impl AsRef<Path>, bytes: &[u8], inputs: &[PathBuf]) -> Result<()> {
    let (destination, mut file) = Destination::create(path.as_ref(), inputs)?;
    file.write_all(bytes).map_err(|error| Error::system(path.as_ref(), error))?;
    drop(file);
    destination.commit()
}

/// Why an encoder failed. Its caller adds the file.
type Failure = Box<dyn std::error::Error + Send + Sync>;
