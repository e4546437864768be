//! `pellucid batch`.

use std::fs;
use std::process::Stdio;

use serde_json::Value;

use crate::sandbox::{FRONT, SQUARE, Sandbox};

/// With `models/a.obj` and `models/deep/b.obj`, among files that are not models.
fn with_models() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["models/a.obj", "models/deep/b.obj", "models/.hidden/c.obj", "models/notes.toml"] {
        sandbox.write(name, SQUARE);
    }
    sandbox
}

/// The exit status and the messages.
fn batch(sandbox: &Sandbox, line: &str) -> (i32, String) {
    let output = sandbox.command(&format!("batch --size 16x16 {line}")).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn records(sandbox: &Sandbox, report: &str) -> Vec<Value> {
    String::from_utf8(sandbox.read(report)).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_input_gives_the_bytes_that_render_gives() {
    let sandbox = with_models();
    sandbox
        .run(&format!("batch models cross.obj demo:cube {FRONT} --turntable --frames 3 -o out/{{path}}_{{frame}}.png"));
    for (input, name) in
        [("models/a.obj", "a"), ("models/deep/b.obj", "deep/b"), ("cross.obj", "cross"), ("demo:cube", "cube")]
    {
        sandbox.run(&format!("render {input} {FRONT} --turntable --frames 3 -o alone/{{frame}}.png"));
        for frame in ["0000", "0001", "0002"] {
            assert!(sandbox.read(&format!("out/{name}_{frame}.png")) == sandbox.read(&format!("alone/{frame}.png")));
        }
    }
    assert_eq!(records(&sandbox, "out/.pellucid-batch.jsonl").len(), 4);
}

#[test]
fn views_and_cameras_are_named_by_side() {
    let sandbox = with_models();
    assert_eq!(batch(&sandbox, "models --views front,top --outputs camera --memory 1K -o o/{name}/{view}.png").0, 0);
    assert_eq!(sandbox.list("o/b"), ["front.camera.json", "front.png", "top.camera.json", "top.png"]);
    let forward = |name| {
        records(&sandbox, name)[0]["R"][2].as_array().unwrap().iter().map(|x| x.as_f64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(
        (forward("o/a/front.camera.json"), forward("o/a/top.camera.json")),
        (vec![0.0, 0.0, -1.0], vec![0.0, -1.0, 0.0])
    );
}

#[test]
fn a_bad_file_is_reported_and_the_rest_go_on() {
    let sandbox = with_models();
    sandbox.write("models/bad.glb", "not a model");
    let (status, messages) = batch(&sandbox, "models absent.stl --report report.jsonl -o out/{name}.png");
    assert_eq!(status, 1);
    assert!(messages.contains("bad.glb") && messages.contains("2 drawn, 0 already done, 2 failed"), "{messages}");
    assert_eq!(sandbox.list("out"), ["a.png", "b.png"]);
    for record in records(&sandbox, "report.jsonl") {
        assert_eq!(record["ok"], record["input"].as_str().unwrap().ends_with(".obj"), "{record}");
        assert_eq!(record["ok"], record["error"].is_null());
    }
}

#[test]
fn only_what_has_changed_is_drawn_again() {
    let sandbox = with_models();
    let expect = |flags: &str, summary: &str| {
        let messages = batch(&sandbox, &format!("models cross.obj -o out/{{name}}.png {flags}")).1;
        assert!(messages.contains(summary), "{flags}: {messages}");
    };
    expect("", "3 drawn, 0 already");
    expect("--threads 1", "0 drawn, 3 already");
    fs::remove_file(sandbox.path("out/a.png")).unwrap();
    expect("", "1 drawn, 2 already");
    sandbox.write("cross.mtl", "newmtl red\nKd 0 1 0\nnewmtl blue\n");
    expect("", "1 drawn, 2 already");
    expect("--force", "3 drawn, 0 already");
    expect("--opacity 0.5", "3 drawn, 0 already");
    expect("", "3 drawn, 0 already");
}

#[test]
fn a_killed_run_leaves_whole_pictures_and_resumes() {
    let sandbox = Sandbox::new();
    (0..40).for_each(|number| sandbox.write(&format!("many/{number}.obj"), SQUARE));
    let line = "batch many --size 96x96 --turntable --frames 4 --report report -o out/{name}_{frame}.png";
    let mut child = sandbox.command(line).stderr(Stdio::null()).spawn().unwrap();
    while !fs::read(sandbox.path("report")).is_ok_and(|bytes| bytes.contains(&b'\n')) {
        assert!(child.try_wait().unwrap().is_none_or(|status| status.success()));
        std::thread::yield_now();
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    for name in sandbox.list("out").iter().filter(|name| name.ends_with(".png")) {
        assert_eq!(sandbox.picture(&format!("out/{name}")).dimensions(), (96, 96));
    }
    // What a kill at the worst moment would leave.
    let whole = records(&sandbox, "report");
    sandbox.write("report", [&sandbox.read("report")[..], b"{\"input\":\"many/3"].concat());
    sandbox.write("many/last.obj", SQUARE);
    sandbox.write("out/.pellucid-abc123.tmp", "half a picture");
    sandbox.run(line);
    assert_eq!(sandbox.list("out").len(), 41 * 4);
    let all = records(&sandbox, "report");
    assert_eq!((all.len(), &all[..whole.len()]), (41, &whole[..]));
}

#[test]
fn clashes_are_refused_before_anything_is_written() {
    let sandbox = with_models();
    sandbox.write("other/A.obj", SQUARE);
    sandbox.write("spin.toml", "render.frames = 2\n[[object]]\nshape = 'quad'");
    sandbox.write("spin_0001.obj", SQUARE);
    for (line, status, cause) in [
        ("models other -o out/{name}.png", 2, "would both be written to"),
        ("models -o out/all.png", 2, "would both be written to"),
        ("spin.toml spin_0001.obj -o out/{name}.png", 2, "spin_0001.png"),
        ("models -o out/{nmae}.png", 2, "{nmae} is not one of"),
        ("models -o out/{name}.tiff", 2, "must end in"),
        ("models --views front,top -o out/{name}.png", 2, "need {view}"),
        ("models --views fornt -o out/{name}{view}.png", 2, "did you mean \"front\""),
        ("models --report square.obj -o out/{name}.png", 2, "other than a batch's report"),
        ("models --backdrop absent.png -o out/{name}.png", 1, "absent.png"),
    ] {
        sandbox.refuses(&mut sandbox.command(&format!("batch {line}")), status, cause);
    }
}

#[test]
fn one_inputs_picture_never_replaces_anothers_texture() {
    let sandbox = Sandbox::new();
    sandbox.run("render square.obj --size 4x4 -o square.png");
    sandbox.write("sign.toml", "[[object]]\nshape = 'quad'\ntexture = 'square.png'");
    sandbox.refuses(&mut sandbox.command("batch square.obj sign.toml -o {name}.png"), 2, "belongs to sign.toml");
}

#[test]
fn a_name_is_only_text() {
    let sandbox = Sandbox::new();
    ["{ext}.obj", "{frame}.obj", "...obj"].into_iter().for_each(|name| sandbox.write(name, SQUARE));
    assert_eq!(batch(&sandbox, "{ext}.obj {frame}.obj ...obj --report r -o out/{name}/x.png").0, 0);
    assert_eq!(sandbox.list("out"), ["(frame)", "_", "{ext}"]);
}
