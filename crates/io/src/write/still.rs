//! Encoders for single pictures.

use std::io::Write;

use image::ExtendedColorType;
use image::codecs::webp::WebPEncoder;

use super::{Failure, OutputFormat, OutputOptions, Picture, exr, jpeg};

/// An animated format is encoded as a PNG.
pub(super) fn encode(format: OutputFormat, picture: Picture<'_>, options: &OutputOptions) -> Result<Vec<u8>, Failure> {
    picture.check()?;
    let [width, height] = picture.size;
    let mut bytes = Vec::new();
    match format {
        OutputFormat::Jpeg => return jpeg::encode(picture.size, &picture.rgb8(), options.quality),
        OutputFormat::Exr => return exr::encode(picture),
        OutputFormat::WebP => {
            let encoder = WebPEncoder::new_lossless(&mut bytes);
            encoder.encode(picture.rgba8().as_flattened(), width, height, ExtendedColorType::Rgba8)?;
        }
        _ => {
            let mut writer = png_encoder(&mut bytes, picture.size, options).write_header()?;
            write_png_frame(&mut writer, picture, options)?;
            writer.finish()?;
        }
    }
    Ok(bytes)
}

pub(super) fn png_encoder<W: Write>(sink: W, size: [u32; 2], options: &OutputOptions) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(sink, size[0], size[1]);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_depth(if options.sixteen_bit { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_compression(png::Compression::Fast);
    encoder
}

pub(super) fn write_png_frame<W: Write>(
    writer: &mut png::Writer<W>,
    picture: Picture<'_>,
    options: &OutputOptions,
) -> Result<(), png::EncodingError> {
    match options.sixteen_bit {
        true => writer.write_image_data(picture.rgba16().as_flattened().as_flattened()),
        false => writer.write_image_data(picture.rgba8().as_flattened()),
    }
}
