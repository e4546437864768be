//! Bad files and wrong calls.

use std::process::Stdio;

use crate::sandbox::{SQUARE, Sandbox};

#[test]
fn an_input_that_cannot_be_used_is_status_1_in_every_command() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.stl", "");
    sandbox.write("page.glb", "<!DOCTYPE html><html><body>Sign in</body></html>");
    sandbox.write("cut.glb", b"glTF\x02\0\0\0\xff\xff\0\0\x20");
    sandbox.write("range.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n");
    sandbox.write("notes.txt", "hello");
    sandbox.write("typo.toml", "[[object]]\nshap = \"quad\"\n");
    sandbox.write("folder.obj/inner", "");
    let inputs = [
        "absent.glb",
        "empty.stl",
        "page.glb",
        "cut.glb",
        "range.obj",
        "notes.txt",
        "typo.toml",
        "folder.obj",
        "demo:x",
    ];
    for input in inputs {
        for command in ["render square.obj -o out.png", "compare -o out.png", "probe --pixel 0,0", "info", "bench"] {
            sandbox.refuses(sandbox.command(command).arg(input), 1, input);
        }
    }
    for option in ["--environment absent.hdr", "--backdrop absent.png", "--backdrop notes.txt"] {
        let file = option.split_once(' ').unwrap().1;
        sandbox.refuses(&mut sandbox.command(&format!("render square.obj -o out.png {option}")), 1, file);
    }
}

#[test]
fn a_wrong_option_is_status_2_and_is_named() {
    let sandbox = Sandbox::new();
    let options = [
        "--size 0x10",
        "--size 100000x10",
        "--size big",
        "--eye 1,2",
        "--eye nan,0,0",
        "--eye 1,1,1 --target 1,1,1",
        "--fov 180",
        "--near 2 --far 1",
        "--opacity 1.5",
        "--opacity -1",
        "--samples 3",
        "--background blurple",
        "--transparency best",
        "--frames 0",
        "--threads 0",
        "--backend tpu",
        "--camera 7",
        "--show heat",
        "--alpha-threshold 2",
        "--quality 0",
        "--opaque",
    ];
    for option in options {
        let flag = option.split(' ').next().unwrap();
        sandbox.refuses(&mut sandbox.command(&format!("render square.obj -o out.png {option}")), 2, flag);
    }
}

#[test]
fn other_wrong_calls_are_status_2() {
    let sandbox = Sandbox::new();
    let calls = [
        ("", "Usage"),
        ("rendr square.obj", "render"),
        ("render square.obj", "--output"),
        ("render -o out.png", "INPUT"),
        ("render square.obj -o out.jpg --bit-depth 16", "--bit-depth"),
        ("probe square.obj --size 8x4 --pixel 0,4", "7,3"),
        ("probe square.obj --pixel -1,0", "--pixel"),
        ("compare square.obj -o out.png --size 5000x10", "--size"),
        ("demos -o here", "NAME"),
        ("square.obj", "pellucid render INPUT"),
        ("render square.obj -o out.png --width 800 --height 600", "--size 800x600"),
        ("render square.obj -o out.png --transparent", "--background transparent"),
        ("render square.obj -o out.png --transparency 0.5", "--opacity"),
        ("batch square.obj -o out/", "out/{path}.png"),
    ];
    for (line, cause) in calls {
        sandbox.refuses(&mut sandbox.command(line), 2, cause);
    }
    sandbox.refuses(sandbox.command("render square.obj -o out.png").env("PELLUCID_SIMD", "mmx"), 2, "PELLUCID_SIMD");
}

#[test]
fn a_bad_output_is_refused_before_the_input_is_read() {
    let sandbox = Sandbox::new();
    sandbox.write("folder.png/inner", "");
    let outputs =
        [("out.xyz", ".png"), ("out", ".png"), ("folder.png", "folder.png"), ("square.obj/a/b.png", "folder")];
    for (output, cause) in outputs {
        for command in ["render", "compare"] {
            sandbox.refuses(&mut sandbox.command(&format!("{command} absent.glb -o {output}")), 2, cause);
        }
    }
}

#[test]
fn no_file_that_was_read_is_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.run("render square.obj --size 4x4 -o skin.png");
    sandbox.write("skin_0001.png", sandbox.read("skin.png"));
    sandbox.write("skinned.mtl", "newmtl skin\nmap_Kd skin.png\n");
    sandbox.write("skinned.obj", "mtllib skinned.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    for command in ["render", "compare"] {
        for input in ["skinned.obj", "square.obj --backdrop skin.png", "square.obj --environment skin.png", "skin.png"]
        {
            sandbox.refuses(&mut sandbox.command(&format!("{command} {input} -o ./skin.png")), 2, "inputs");
        }
    }
    sandbox.refuses(
        &mut sandbox.command("render square.obj --backdrop skin_0001.png --frames 2 -o skin.png"),
        2,
        "inputs",
    );
}

#[test]
fn a_failure_leaves_an_earlier_picture_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("out.png", "an earlier picture");
    sandbox.write("out.mp4", "an earlier video");
    sandbox.refuses(&mut sandbox.command("render absent.obj -o out.png"), 1, "absent.obj");
    sandbox.refuses(sandbox.command("render square.obj -o out.mp4").env("PATH", sandbox.path("nowhere")), 1, "ffmpeg");
}

#[test]
fn a_reference_that_leaves_the_folder_needs_root() {
    let sandbox = Sandbox::new();
    sandbox.write("inner/model.obj", format!("mtllib ../cross.mtl\nusemtl red\n{SQUARE}"));
    sandbox.refuses(&mut sandbox.command("render inner/model.obj -o out.png"), 1, "--root");
    assert_eq!(sandbox.front("inner/model.obj --root .")[(20, 20)].0, [188, 0, 0, 255]);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let sandbox = Sandbox::new();
    let name = "a\x1b[2J\x07\u{9b}\u{202e}b";
    sandbox.write("named.obj", format!("mtllib {name}.mtl\no {name}\nusemtl {name}\n{SQUARE}"));
    let lines = [
        "info named.obj".into(),
        "info named.obj --json".into(),
        "probe named.obj --size 9x9 --pixel 4,4".into(),
        "probe named.obj --size 9x9 --pixel 4,4 --json".into(),
        format!("info {name}.obj"),
        format!("render named.obj -o out.png --{name}"),
        format!("render named.obj -o out.png --camera {name}"),
        format!("render named.obj -o {name}"),
    ];
    for line in lines {
        let output = sandbox.command(&line).output().unwrap();
        let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!shown.is_empty() && !shown.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']), "{line:?}: {shown:?}");
    }
    assert_eq!(sandbox.json("info named.obj")["parts"][0]["name"], name);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let sandbox = Sandbox::new();
    for (line, status) in [("info square.obj", 0), ("render --help", 0), ("info absent.obj", 1), ("nonsense", 2)] {
        let closed = || Stdio::from(std::io::pipe().unwrap().1);
        assert_eq!(sandbox.command(line).stdout(closed()).stderr(closed()).status().unwrap().code(), Some(status));
    }
}
