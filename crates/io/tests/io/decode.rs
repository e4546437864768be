//! Picture files to texels.

use std::io::Cursor;
use std::sync::Arc;

use image::{DynamicImage, ImageFormat, RgbImage};
use pellucid_frame::Image;
use pellucid_io::{ErrorKind, ImageRequest, LoadOptions, Result, Source};

use crate::support::*;

fn model() -> Source {
    Source::from_bytes("m.glb", "model", &LoadOptions::default()).unwrap()
}

fn decode(bytes: &[u8]) -> Result<Arc<Image>> {
    model().image(ImageRequest::embedded("image 0", bytes))
}

/// Rows are given from the bottom, already padded.
fn bmp([width, height]: [i32; 2], bits: u32, rows: &[u8]) -> Vec<u8> {
    let fields = [54 + rows.len() as u32, 0, 54, 40, width as u32, height as u32, 1 | bits << 16, 0, 0, 0, 0, 0, 0];
    b"BM".iter().copied().chain(fields.into_iter().flat_map(u32::to_le_bytes)).chain(rows.iter().copied()).collect()
}

#[test]
fn content_tells_the_format() {
    let colors = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [9, 99, 199], [0, 0, 0], [255, 255, 255]];
    let picture = DynamicImage::from(RgbImage::from_raw(3, 2, colors.concat()).unwrap());
    for format in [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Tga, ImageFormat::WebP, ImageFormat::Gif] {
        let mut bytes = Cursor::new(Vec::new());
        picture.write_to(&mut bytes, format).unwrap();
        let image = decode(bytes.get_ref()).unwrap();
        assert_eq!((image.size(), image.texels()), ([3, 2], &colors.map(|[r, g, b]| [r, g, b, 255])[..]), "{format:?}");
    }
    assert_says(decode(b"plain words").unwrap_err(), "m.glb: image 0: this is not a PNG");
}

#[test]
fn narrow_pixels_widen_to_texels() {
    let noise = |x: u32, y: u32| image::Rgba([1, 3, 5, 7].map(|step| ((x + 67 * y) * step % 251) as u8));
    let picture = DynamicImage::from(image::RgbaImage::from_fn(67, 53, noise));
    let narrow: [DynamicImage; 3] =
        [picture.to_luma8().into(), picture.to_luma_alpha8().into(), picture.to_rgb8().into()];
    for picture in narrow {
        let mut bytes = Cursor::new(Vec::new());
        picture.write_to(&mut bytes, ImageFormat::Png).unwrap();
        assert_eq!(decode(bytes.get_ref()).unwrap().texels().concat(), picture.to_rgba8().into_raw());
    }
}

#[test]
fn a_color_key_clears_exactly_its_color() {
    let bytes = bmp([2, 1], 24, &[0, 0, 0, 0, 0, 1, 0, 0]);
    let image = model().image(ImageRequest { color_key: Some([0; 3]), ..ImageRequest::embedded("", &bytes) }).unwrap();
    assert_eq!(image.texels(), [[0, 0, 0, 0], [1, 0, 0, 255]]);
}

#[test]
fn a_plain_32_bit_bmp_keeps_its_alpha_if_it_has_any() {
    let rows = [1, 2, 3, 40, 5, 6, 7, 0];
    assert_eq!(decode(&bmp([1, 2], 32, &rows)).unwrap().texels(), [[7, 6, 5, 0], [3, 2, 1, 40]]);
    assert_eq!(decode(&bmp([1, -2], 32, &rows)).unwrap().texels(), [[3, 2, 1, 40], [7, 6, 5, 0]]);
    assert_eq!(decode(&bmp([1, 1], 32, &rows[4..])).unwrap().texels(), [[7, 6, 5, 255]]);
}

#[test]
fn sizes_are_checked_before_decoding() {
    let error = decode(&bmp([20_000, 4], 24, &[0; 64])).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Refused);
    assert_says(error, "20000x4 is larger than the limit of 16384");
    assert_says(decode(&bmp([16_000, 16_000], 24, &[0; 64])).unwrap_err(), "118 bytes cannot hold 16000x16000");
    let source = model();
    // These are counted whether or not this machine has the memory for them.
    drop(source.reserve_texels(pellucid_io::MAX_TOTAL_TEXELS));
    assert_says(source.images(&[ImageRequest::embedded("", &png([1, 1], &[[0; 4]]))]).unwrap_err(), "together");
}

#[test]
fn of_several_images_the_good_ones_load() {
    let (folder, good) = (Folder::new(), png([1, 1], &[[1, 2, 3, 4]]));
    for (name, bytes) in [("m.obj", &b"model"[..]), ("really a png.jpg", &good), ("cut.png", &good[..50])] {
        folder.write(name, bytes);
    }
    let source = folder.open("m.obj");
    let names = ["cut.png", "really a png.jpg", "gone.png", "./Really A PNG.jpg"];
    let images = source.images(&names.map(ImageRequest::reference)).unwrap();
    let [None, Some(first), None, Some(again)] = &images[..] else { panic!("{images:?}") };
    assert_eq!(first.texels(), [[1, 2, 3, 4]]);
    assert!(Arc::ptr_eq(first, again));
    let warnings = warnings(&source.finish(Default::default()));
    assert_says(&warnings, "cut.png: the picture cannot be decoded");
    assert_says(&warnings, "gone.png");
}

#[test]
fn environments_are_linear_floats() {
    let folder = Folder::new();
    // Radiance holds mantissa / 256 * 2^(exponent - 128).
    let hdr = folder.write("sky.hdr", b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x00\x84");
    assert_eq!(pellucid_io::load_float_image(hdr).unwrap().pixels, [[8.0, 4.0, 0.0]]);
    let ordinary = folder.write("sky.png", png([1, 1], &[[255, 128, 0, 255]]));
    assert_near(&pellucid_io::load_float_image(ordinary).unwrap().pixels[0], &[1.0, BYTE_128, 0.0]);
    let light = [[100.0, f32::NAN, -1.0, 1.0]];
    pellucid_io::write_picture(
        folder.path("sky.exr"),
        pellucid_io::Picture::linear([1, 1], &light),
        &Default::default(),
    )
    .unwrap();
    assert_eq!(pellucid_io::load_float_image(folder.path("sky.exr")).unwrap().pixels, [[100.0, 0.0, 0.0]]);
}
