//! Frames to files.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use image::codecs::{gif::GifDecoder, png::PngDecoder};
use image::{AnimationDecoder, Frame};
use pellucid_io::{AnimationWriter, OutputOptions, Picture, numbered_path};

use crate::support::*;

fn animate(path: &Path, size: [u32; 2], frames: &[Vec<[u8; 4]>], fps: f64) -> Vec<PathBuf> {
    let mut writer = AnimationWriter::create(path, size, frames.len() as u32, fps, &OutputOptions::default()).unwrap();
    frames.iter().for_each(|pixels| writer.push(Picture::srgb(size, pixels)).unwrap());
    writer.finish().unwrap()
}

/// As an outside decoder shows them.
fn played(name: &str, size: [u32; 2], frames: &[Vec<[u8; 4]>], fps: f64) -> (Vec<Vec<[u8; 4]>>, Vec<f64>) {
    let folder = Folder::new();
    let file = BufReader::new(File::open(&animate(&folder.path(name), size, frames, fps)[0]).unwrap());
    assert_eq!(folder.names(), [name]);
    let frames = match name.ends_with("gif") {
        true => GifDecoder::new(file).unwrap().into_frames(),
        false => PngDecoder::new(file).unwrap().apng().unwrap().into_frames(),
    };
    let milliseconds = |frame: &Frame| std::time::Duration::from(frame.delay()).as_secs_f64() * 1000.0;
    frames.map(Result::unwrap).map(|frame| (frame.buffer().as_chunks().0.to_vec(), milliseconds(&frame))).unzip()
}

#[test]
fn files_are_numbered() {
    assert_eq!(numbered_path("out/{frame}/a_{frame}.png", 7, 8), Path::new("out/0007/a_0007.png"));
    assert_eq!(numbered_path("a.b.png", 12, 10_001), Path::new("a.b_00012.png"));
    assert_eq!(numbered_path("a.png", 0, 1), Path::new("a.png"));
    let folder = Folder::new();
    let files = animate(&folder.path("a.png"), [1, 1], &[vec![[1; 4]], vec![[2; 4]]], 30.0);
    assert_eq!(folder.names(), ["a_0000.png", "a_0001.png"]);
    assert_eq!(image::open(&files[1]).unwrap().as_bytes(), [2; 4]);
}

#[test]
fn apng_is_exact() {
    let frames = [vec![[255, 0, 0, 255], [0, 9, 0, 128]], vec![[0, 0, 0, 0], [1, 2, 3, 4]]];
    assert_eq!(played("a.apng", [2, 1], &frames, 12.5), (frames.to_vec(), vec![80.0; 2]));
}

#[test]
fn gif_keeps_few_colors_exactly_and_keeps_time() {
    let (red, blue, grey) = ([200, 10, 10, 255], [1, 2, 250, 255], [77, 77, 77, 255]);
    let frames = [vec![red, grey], vec![grey, grey], vec![grey, blue]];
    assert_eq!(played("a.gif", [2, 1], &frames, 30.0), (frames.to_vec(), vec![30.0, 40.0, 30.0]));
}

#[test]
fn a_clear_gif_leaves_no_trail() {
    let (shown, _) = played("a.gif", [2, 1], &[vec![[255; 4], [0; 4]], vec![[0; 4], [255; 4]]], 10.0);
    assert_eq!(shown.concat().iter().map(|pixel| pixel[3]).collect::<Vec<_>>(), [255, 0, 0, 255]);
}

#[test]
fn gif_dithers_without_flicker() {
    // The top half changes its colours altogether, while the bottom half stands still.
    let pixel = |k: usize, blue| [(k % 128 * 2) as u8, (k / 128 * 2) as u8, if k < 128 * 64 { blue } else { 90 }, 255];
    let frames = [0, 255].map(|blue| (0..128 * 128).map(|k| pixel(k, blue)).collect::<Vec<_>>());
    let (shown, _) = played("a.gif", [128, 128], &frames, 10.0);
    assert!(shown[0][128 * 64..] == shown[1][128 * 64..]);
    // 255 colours over these ramps lie about 20 levels apart, so undithered tiles would err by about 5 on average.
    let tile = |pixels: &[[u8; 4]], at: usize| -> f64 {
        (0..16).map(|k| f64::from(pixels[(at / 32 * 4 + k / 4) * 128 + at % 32 * 4 + k % 4][0]) / 16.0).sum()
    };
    let error: f64 = (0..1024).map(|at| (tile(&shown[1], at) - tile(&frames[1], at)).abs() / 1024.0).sum();
    assert!(error < 2.0, "{error}");
}

#[test]
fn an_unfinished_animation_leaves_the_earlier_file() {
    for name in ["a.gif", "a.apng"] {
        let folder = Folder::new();
        let path = folder.write(name, "earlier");
        let mut writer = AnimationWriter::create(&path, [1, 1], 2, 30.0, &OutputOptions::default()).unwrap();
        writer.push(Picture::srgb([1, 1], &[[0; 4]])).unwrap();
        assert_says(writer.push(Picture::srgb([2, 1], &[[0; 4]; 2])).unwrap_err(), "2 frames of 1x1");
        assert_says(writer.finish().unwrap_err(), "only 1 of 2");
        assert_eq!((std::fs::read(path).unwrap(), folder.names()), (b"earlier".into(), vec![name.into()]));
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn mp4_takes_odd_sizes_and_odd_names() {
    let (folder, colors) = (Folder::new(), [[200, 40, 40, 255], [30, 160, 90, 255], [20, 20, 20, 255]]);
    let path = folder.path("-y: $(a) %d/'clip'; 1.mp4");
    animate(&path, [33, 17], &colors.map(|color| vec![color; 33 * 17]), 24.0);
    std::fs::rename(path, folder.path("plain.mp4")).unwrap();
    let mut ffmpeg = std::process::Command::new("ffmpeg");
    ffmpeg.current_dir(folder.path("")).args("-i plain.mp4 -f rawvideo -pix_fmt rgba -".split(' '));
    let decoded = ffmpeg.output().unwrap().stdout;
    let expected = colors.map(|color| color.repeat(34 * 18)).concat();
    assert_eq!(decoded.len(), expected.len());
    assert!(decoded.iter().zip(expected).all(|(value, expected)| value.abs_diff(expected) <= 6));
}
