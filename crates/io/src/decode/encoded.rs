//! One picture file: first its format and size, and only then its pixels.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::{ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, ImageResult, Limits};
use pellucid_frame::{Image, decode_srgb, on_huge_pages};

use super::{FloatImage, bmp};
use crate::{Error, ErrorKind, Result};

/// An image of at most this many texels is decoded however small its file is.
const ALWAYS_BELIEVED: u64 = 1 << 22;

/// An image whose size is within the limits.
pub(super) struct Encoded<'a> {
    file: PathBuf,
    name: Option<&'a str>,
    bytes: Cow<'a, [u8]>,
    format: ImageFormat,
    size: [u32; 2],
}

impl<'a> Encoded<'a> {
    /// Reads the header of an image that is `file`, or is called `name` within it.
    pub fn inspect(file: &Path, name: Option<&'a str>, bytes: Cow<'a, [u8]>) -> Result<Self> {
        // TGA alone has no signature.
        let tga = matches!(*bytes, [_, 0 | 1, 1..=3 | 9..=11, ..]);
        let format = image::guess_format(&bytes).ok().filter(|format| !tga || format.reading_enabled());
        let known = tga || format.is_some_and(|format| format.reading_enabled());
        let format = format.unwrap_or(ImageFormat::Tga);
        let mut image = Self { file: file.to_owned(), name, bytes, format, size: [0; 2] };
        if !known {
            return Err(image.error("this is not a PNG, JPEG, BMP, TGA, WebP, GIF, HDR or EXR picture"));
        }
        let size = image.decoder().map(|decoder| decoder.dimensions());
        let (width, height) = size.map_err(|error| image.damaged(error))?;
        image.size = [width, height];
        if width.max(height) > Image::MAX_SIDE {
            let cause = format!("{width}x{height} is larger than the limit of {} texels a side", Image::MAX_SIDE);
            return Err(image.error(cause).of_kind(ErrorKind::Refused));
        }
        let length = image.bytes.len() as u64;
        if image.texels() > ALWAYS_BELIEVED.max(length.saturating_mul(most_texels_in_a_byte(format))) {
            return Err(image.error(format!("the picture is cut off: {length} bytes cannot hold {width}x{height}")));
        }
        Ok(image)
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn texels(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// In proportion to the time that decoding takes, roughly.
    pub fn effort(&self) -> u64 {
        self.texels() + 4 * self.bytes.len() as u64
    }

    pub fn decode(self, color_key: Option<[u8; 3]>) -> Result<Image> {
        let mut texels = self.rgba().map_err(|error| self.damaged(error))?;
        if self.format == ImageFormat::Bmp {
            bmp::restore_alpha(&self.bytes, self.size[0] as usize, &mut texels);
        }
        super::color_keyed(self.size, texels, color_key).ok_or_else(|| self.error("the picture has no pixels"))
    }

    pub fn decode_float(self) -> Result<FloatImage> {
        let image = self.decoder().and_then(DynamicImage::from_decoder).map_err(|error| self.damaged(error))?;
        let linear = is_linear(image.color());
        let mut values = image.into_rgb32f().into_raw();
        for value in &mut values {
            let light = if linear { *value } else { decode_srgb(*value) };
            // A sun that overflowed a half float is as bright as one can be.
            *value = if light == f32::INFINITY { 65504.0 } else { light.max(0.0) };
        }
        match values.is_empty() {
            true => Err(self.error("the picture has no pixels")),
            false => Ok(FloatImage { size: self.size, pixels: values.as_chunks().0.to_vec() }),
        }
    }

    /// The usual layouts are decoded straight into the texels, with no second copy.
    fn rgba(&self) -> ImageResult<Vec<[u8; 4]>> {
        let decoder = self.decoder()?;
        let (color, count) = (decoder.color_type(), self.texels() as usize);
        let widen = match color {
            ColorType::L8 => |bytes: &mut _| widen(bytes, |[grey]| [grey, grey, grey, u8::MAX]),
            ColorType::La8 => |bytes: &mut _| widen(bytes, |[grey, alpha]| [grey, grey, grey, alpha]),
            ColorType::Rgb8 => |bytes: &mut _| widen(bytes, |[red, green, blue]| [red, green, blue, u8::MAX]),
            ColorType::Rgba8 => |_: &mut _| (),
            _ => {
                let mut image = DynamicImage::from_decoder(decoder)?;
                if is_linear(color) {
                    let mut light = image.into_rgba32f();
                    light.pixels_mut().flat_map(|p| &mut p.0[..3]).for_each(|c| *c = pellucid_frame::encode_srgb(*c));
                    image = light.into();
                }
                return Ok(image.into_rgba8().as_chunks().0.to_vec());
            }
        };
        let mut texels = on_huge_pages(vec![[0; 4]; count]);
        let bytes = texels.as_flattened_mut();
        decoder.read_image(&mut bytes[count * usize::from(4 - color.channel_count())..])?;
        widen(bytes);
        Ok(texels)
    }

    fn decoder(&self) -> ImageResult<impl ImageDecoder> {
        let mut reader = ImageReader::with_format(Cursor::new(&*self.bytes), self.format);
        let mut limits = Limits::no_limits();
        // A decoder's own buffers: none before the size is known, then at most a second float picture.
        limits.max_alloc = Some((64 << 20) + 32 * self.texels());
        reader.limits(limits);
        reader.into_decoder()
    }

    fn damaged(&self, error: ImageError) -> Error {
        match error {
            ImageError::Limits(_) => {
                let cause = format!("the picture is larger than the limit of {} texels a side", Image::MAX_SIDE);
                self.error(cause).of_kind(ErrorKind::Refused)
            }
            error => self.error(format!("the picture cannot be decoded: {}", error.to_string().trim_end())),
        }
    }

    fn error(&self, cause: impl Display) -> Error {
        match self.name {
            Some(name) => Error::new(&self.file, format!("{name}: {cause}")),
            None => Error::new(&self.file, cause),
        }
    }
}

/// Fills `bytes` with texels, from the narrower pixels at its end.
fn widen<const N: usize>(bytes: &mut [u8], texel: impl Fn([u8; N]) -> [u8; 4]) {
    // A run is copied aside first, so that the loop over it has no overlap and can use vectors.
    const RUN: usize = 1024;
    let (count, mut aside) = (bytes.len() / 4, [[0; N]; RUN]);
    for start in (0..count).step_by(RUN) {
        let pixels = &mut aside[..RUN.min(count - start)];
        let length = pixels.len() * N;
        pixels.as_flattened_mut().copy_from_slice(&bytes[count * (4 - N) + start * N..][..length]);
        let places = bytes[4 * start..].as_chunks_mut().0;
        places.iter_mut().zip(pixels).for_each(|(place, pixel)| *place = texel(*pixel));
    }
}

fn is_linear(color: ColorType) -> bool {
    matches!(color, ColorType::Rgb32F | ColorType::Rgba32F)
}

/// A bound on each format's best compression.
fn most_texels_in_a_byte(format: ImageFormat) -> u64 {
    match format {
        // Runs of up to 255 texels in two bytes.
        ImageFormat::Bmp | ImageFormat::Tga | ImageFormat::Hdr => 128,
        // One bit for a block of 64.
        ImageFormat::Jpeg => 512,
        // A flat picture of any size fits in a few dozen bytes.
        ImageFormat::WebP => u64::MAX,
        // Deflate reaches 1032 to 1, and a texel may be one bit.
        _ => 8 * 1032,
    }
}
