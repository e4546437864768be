//! Several frames.

use std::io::Cursor;
use std::process::Command;

use image::AnimationDecoder;
use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;

use crate::sandbox::{FRONT, Sandbox, succeed};

fn gif_frames(sandbox: &Sandbox, arguments: &str) -> Vec<image::Frame> {
    sandbox.run(&format!("render {FRONT} {arguments} -o out.gif"));
    GifDecoder::new(Cursor::new(sandbox.read("out.gif"))).unwrap().into_frames().collect_frames().unwrap()
}

#[test]
fn a_turntable_goes_from_plus_z_towards_plus_x_into_numbered_files() {
    let sandbox = Sandbox::new();
    for threads in [1, 2] {
        let line = format!("render cross.obj {FRONT} --turntable --frames 4 --threads {threads} -o spin/{{frame}}.png");
        let output = sandbox.command(&line).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "no progress bar belongs in a pipe");
        assert_eq!(sandbox.list("spin"), ["0000.png", "0001.png", "0002.png", "0003.png"]);
        for (name, eye) in sandbox.list("spin").iter().zip(["0,0,5", "5,0,0", "0,0,-5", "-5,0,0"]) {
            assert!(sandbox.picture(&format!("spin/{name}")) == sandbox.front(&format!("cross.obj --eye {eye}")));
        }
    }
}

#[test]
fn an_apng_holds_the_same_frames_as_numbered_files() {
    let sandbox = Sandbox::new();
    for output in ["spin.png", "spin.apng"] {
        sandbox.run(&format!("render cross.obj {FRONT} --turntable --frames 3 --fps 10 -o {output}"));
    }
    let decoder = PngDecoder::new(Cursor::new(sandbox.read("spin.apng"))).unwrap().apng().unwrap();
    let frames = decoder.into_frames().collect_frames().unwrap();
    assert_eq!(frames.len(), 3);
    for (index, frame) in frames.iter().enumerate() {
        assert!(*frame.buffer() == sandbox.picture(&format!("spin_000{index}.png")));
        assert_eq!(std::time::Duration::from(frame.delay()).as_millis(), 100);
    }
}

#[test]
fn an_animated_file_lasts_as_long_as_the_motion() {
    let sandbox = Sandbox::new();
    assert_eq!(gif_frames(&sandbox, "cross.obj").len(), 1);
    assert_eq!(gif_frames(&sandbox, "cross.obj --turntable --fps 5").len(), 20);
    assert_eq!(gif_frames(&sandbox, "cross.obj --turntable --frames 3").len(), 3);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_has_every_frame() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("render cross.obj {FRONT} --turntable --frames 7 -o spin.mp4"));
    let query = "-v error -count_frames -show_entries stream=width,nb_read_frames -of csv=p=0".split(' ');
    assert_eq!(succeed(Command::new("ffprobe").args(query).arg(sandbox.path("spin.mp4"))).trim(), "40,7");
}

#[test]
fn a_turntable_that_cannot_turn_says_so() {
    let sandbox = Sandbox::new();
    for (rest, warns) in [("-o a.png", true), ("-o a.png --frames 2", false), ("-o a.gif --fps 1", false)] {
        let output = sandbox.command(&format!("render square.obj --size 8x8 --turntable {rest}")).output().unwrap();
        assert!(output.status.success());
        assert_eq!(String::from_utf8(output.stderr).unwrap().contains("--frames"), warns, "{rest}");
    }
}
