//! Frames to disk, one at a time.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::destination::{Destination, resolve};
use super::gif::GifWriter;
use super::mp4::Mp4Writer;
use super::{Failure, OutputFormat, OutputOptions, Picture, still, write_picture};
use crate::{Error, Result};

/// The name of one of `frames` numbered files, counted from 0 with at least four digits.
///
/// The number replaces `{frame}`. Without that, `spin.png` becomes `spin_0000.png`, unless it is the only frame.
pub fn numbered_path(pattern: impl AsRef<Path>, frame: u32, frames: u32) -> PathBuf {
    let pattern = pattern.as_ref();
    let digits = frames.saturating_sub(1).to_string().len().max(4);
    let number = format!("{frame:0digits$}");
    match pattern.to_str().filter(|text| text.contains("{frame}")) {
        Some(text) => text.replace("{frame}", &number).into(),
        None if frames == 1 => pattern.to_owned(),
        None => {
            let mut name = OsString::from(pattern.file_stem().unwrap_or_default());
            name.extend([format!("_{number}.").as_ref(), pattern.extension().unwrap_or_default()]);
            pattern.with_file_name(name)
        }
    }
}

/// Writes an APNG, GIF or MP4 file, or for any other format, files named by [`numbered_path`].
///
/// Memory does not grow with the number of frames. Dropping it unfinished leaves no animated file behind.
pub struct AnimationWriter {
    path: PathBuf,
    size: [u32; 2],
    frames: u32,
    pushed: u32,
    options: OutputOptions,
    /// `None` for numbered files. The encoder is dropped before its file.
    animated: Option<(Encoder, Destination)>,
}

enum Encoder {
    Apng(png::Writer<File>),
    Gif(GifWriter),
    Mp4(Mp4Writer),
}

impl AnimationWriter {
    /// Starts an animation that loops. Whatever can be checked before the first frame is checked here.
    pub fn create(
        path: impl AsRef<Path>,
        size: [u32; 2],
        frames: u32,
        fps: f64,
        options: &OutputOptions,
    ) -> Result<Self> {
        let path = path.as_ref();
        let format = OutputFormat::of(path)?;
        if frames == 0 || !(0.01..=10_000.0).contains(&fps) {
            return Err(Error::new(path, "an animation needs a frame, and from 0.01 to 10000 frames a second"));
        }
        let animated = if format.is_animated() {
            let (destination, file) = Destination::create(path, &options.inputs)?;
            let encoder = match format {
                OutputFormat::Gif => GifWriter::new(file, destination.temporary(), size, fps).map(Encoder::Gif),
                OutputFormat::Mp4 => Mp4Writer::new(destination.temporary(), size, fps).map(Encoder::Mp4),
                _ => start_apng(file, size, frames, fps, options).map(Encoder::Apng),
            };
            Some((encoder.map_err(|cause| Error::new(path, cause))?, destination))
        } else {
            (0..frames)
                .try_for_each(|frame| resolve(&numbered_path(path, frame, frames), &options.inputs).map(drop))?;
            None
        };
        Ok(Self { path: path.to_owned(), size, frames, pushed: 0, options: options.clone(), animated })
    }

    /// Adds the next frame.
    pub fn push(&mut self, picture: Picture<'_>) -> Result<()> {
        let failed = |cause| Error::new(&self.path, cause);
        picture.check().map_err(failed)?;
        if picture.size != self.size || self.pushed == self.frames {
            let [width, height] = self.size;
            return Err(failed(format!("the animation takes {} frames of {width}x{height}", self.frames).into()));
        }
        match &mut self.animated {
            None => write_picture(numbered_path(&self.path, self.pushed, self.frames), picture, &self.options)?,
            Some((encoder, _)) => match encoder {
                Encoder::Apng(writer) => still::write_png_frame(writer, picture, &self.options).map_err(Failure::from),
                Encoder::Gif(writer) => writer.push(picture),
                Encoder::Mp4(writer) => writer.push(picture),
            }
            .map_err(failed)?,
        }
        self.pushed += 1;
        Ok(())
    }

    /// Completes the animation, and lists the files written.
    pub fn finish(self) -> Result<Vec<PathBuf>> {
        if self.pushed != self.frames {
            return Err(Error::new(self.path, format!("only {} of {} frames were given", self.pushed, self.frames)));
        }
        let Some((encoder, destination)) = self.animated else {
            return Ok((0..self.frames).map(|frame| numbered_path(&self.path, frame, self.frames)).collect());
        };
        let finished = match encoder {
            Encoder::Apng(writer) => writer.finish().map_err(Failure::from),
            Encoder::Gif(writer) => writer.finish(),
            Encoder::Mp4(writer) => writer.finish(),
        };
        finished.map_err(|cause| Error::new(&self.path, cause))?;
        destination.commit()?;
        Ok(vec![self.path])
    }
}

fn start_apng(
    file: File,
    size: [u32; 2],
    frames: u32,
    fps: f64,
    options: &OutputOptions,
) -> Result<png::Writer<File>, Failure> {
    let mut encoder = still::png_encoder(file, size, options);
    encoder.set_animated(frames, 0)?;
    // The delay is a fraction of 16-bit numbers. Powers of ten keep rates such as 29.97 exact.
    let scale = [10_000.0, 1000.0, 100.0, 10.0].into_iter().find(|scale| fps * scale <= 65535.0).unwrap_or(1.0);
    encoder.set_frame_delay(scale as u16, (fps * scale).round() as u16)?;
    Ok(encoder.write_header()?)
}
