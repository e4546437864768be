//! Single pictures to files.

use pellucid_io::{OutputOptions, Picture, check_output, write_picture};

use crate::support::*;

const PIXELS: [[u8; 4]; 2] = [[255, 128, 0, 255], [10, 20, 30, 51]];

fn written(name: &str, picture: Picture<'_>, options: &OutputOptions) -> image::DynamicImage {
    let path = Folder::new();
    write_picture(path.path(name), picture, options).unwrap();
    image::open(path.path(name)).unwrap()
}

#[test]
fn lossless_formats_keep_every_byte() {
    for name in ["a.png", "new/folder/b.PNG", "c.webp"] {
        let image = written(name, Picture::srgb([1, 2], &PIXELS), &OutputOptions::default());
        assert_eq!((image.height(), image.as_bytes()), (2, PIXELS.as_flattened()), "{name}");
    }
}

#[test]
fn linear_light_is_encoded_and_rounded_once() {
    let picture = Picture::linear([1, 1], &[[0.5, 7.0, -1.0, 0.5]]);
    assert_eq!(written("a.png", picture, &OutputOptions::default()).as_bytes(), [188, 255, 0, 128]);
    // 1.055 * 0.5^(1 / 2.4) - 0.055 = 0.735357
    let deep = written("a.png", picture, &OutputOptions { sixteen_bit: true, ..OutputOptions::default() });
    assert_eq!(deep.as_rgba16().unwrap().as_raw(), &[48192, 65535, 0, 32768]);
}

#[test]
fn exr_is_linear_and_premultiplied() {
    let read = |picture| written("a.exr", picture, &OutputOptions::default()).into_rgba32f().into_raw();
    assert_eq!(read(Picture::linear([1, 1], &[[0.5, 7.0, 0.0, 0.5]])), [0.25, 3.5, 0.0, 0.5]);
    assert_near(&read(Picture::srgb([1, 1], &PIXELS[..1])), &[1.0, BYTE_128, 0.0, 1.0]);
}

#[test]
fn exr_keeps_every_value_of_blocks_that_shrink_and_of_those_that_do_not() {
    let noise = |k: u32| f32::from_bits(k.wrapping_mul(0x9e37_79b1).rotate_left(13).wrapping_mul(0x85eb_ca6b) >> 2);
    let pixel =
        |k: u32| if k < 37 * 32 { [k as f32, 0.5, -2.0, 1.0] } else { [noise(k), noise(!k), noise(k << 9), 1.0] };
    for size in [[37, 51], [1, 17]] {
        let pixels: Vec<_> = (0..size[0] * size[1]).map(pixel).collect();
        let image = written("a.exr", Picture::linear(size, &pixels), &OutputOptions::default());
        assert_eq!(image.into_rgba32f().into_raw(), pixels.concat());
    }
}

#[test]
fn jpeg_in_strips_decodes_as_one_encoded_whole_does() {
    // One strip, whole strips, and more than the eight restart markers with a ragged edge.
    for [width, height] in [[5, 3], [16, 64], [43, 301]] {
        let whole =
            image::RgbImage::from_fn(width, height, |x, y| [x * 5 + y, y * y / 7, x ^ y].map(|c| c as u8).into());
        let (mut bytes, options) = (Vec::new(), OutputOptions::default());
        image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, options.quality).encode_image(&whole).unwrap();
        let pixels: Vec<_> = whole.pixels().map(|&image::Rgb([r, g, b])| [r, g, b, 255]).collect();
        let ours = written("a.jpg", Picture::srgb([width, height], &pixels), &options);
        assert!(ours == image::load_from_memory(&bytes).unwrap(), "{width}x{height}");
    }
}

#[test]
fn jpeg_lies_on_white() {
    let image = written("a.jpg", Picture::srgb([8, 8], &[[255, 0, 0, 51]; 64]), &OutputOptions::default());
    assert!(image.as_bytes().iter().zip([255, 204, 204]).all(|(value, expected)| value.abs_diff(expected) <= 2));
}

#[test]
fn a_failure_leaves_the_earlier_file_whole() {
    let folder = Folder::new();
    let (path, wide) = (folder.write("a.webp", "earlier"), vec![[0; 4]; 20_000]);
    assert!(write_picture(&path, Picture::srgb([20_000, 1], &wide), &OutputOptions::default()).is_err());
    assert_says(write_picture(&path, Picture::srgb([3, 1], &PIXELS), &OutputOptions::default()).unwrap_err(), "3x1");
    assert_says(check_output("a.tiff", &OutputOptions::default()).unwrap_err(), "must end in .png");
    assert_eq!((std::fs::read(path).unwrap(), folder.names()), (b"earlier".into(), vec!["a.webp".into()]));
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = Folder::new();
    let options = OutputOptions { inputs: vec![folder.write("texture.png", "input")], ..OutputOptions::default() };
    assert_says(check_output(folder.path("texture.png"), &options).unwrap_err(), "one of the inputs");
    for name in ["texture.png", "new/../texture.png"] {
        let written = write_picture(folder.path(name), Picture::srgb([1, 2], &PIXELS), &options);
        assert_says(written.unwrap_err(), "one of the inputs");
    }
    assert_eq!(std::fs::read(folder.path("texture.png")).unwrap(), b"input");
}

#[cfg(unix)]
#[test]
fn permissions_and_links_are_as_after_a_plain_write() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let mode = |name| folder.path(name).metadata().unwrap().permissions().mode() & 0o777;
    folder.write("plain", "");
    std::fs::set_permissions(folder.write("private.png", ""), PermissionsExt::from_mode(0o600)).unwrap();
    symlink("private.png", folder.path("link.png")).unwrap();
    for name in ["new.png", "link.png"] {
        write_picture(folder.path(name), Picture::srgb([1, 2], &PIXELS), &OutputOptions::default()).unwrap();
    }
    assert_eq!((mode("new.png"), mode("private.png")), (mode("plain"), 0o600));
    assert!(folder.path("link.png").is_symlink() && image::open(folder.path("private.png")).is_ok());
}
