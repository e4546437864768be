//! `info`, `bench`, `probe`, `compare` and `demos`.

use serde_json::{Value, json};

use crate::sandbox::{FRONT, Sandbox, succeed};

/// One field of every object in a list.
fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[test]
fn info_counts_and_names_what_a_file_holds() {
    let sandbox = Sandbox::new();
    sandbox.write("mixed.obj", "v 0 0 0\nv 2 0 0\nv 0 3 0\nv 0 0 -4\nf 1 2 3\nl 1 2 4\np 1 2 4\n");
    let report = sandbox.json("info mixed.obj");
    assert_eq!([&report["triangles"], &report["lines"], &report["points"]], [1, 2, 3]);
    assert_eq!(report["bounds"], json!([[0.0, 0.0, -4.0], [2.0, 3.0, 0.0]]));
    assert_eq!(column(&sandbox.json("info cross.obj")["parts"], "name"), json!(["red", "blue"]));
    let text = sandbox.run("info cross.obj");
    for fact in ["4 triangles", "-1,-1,-1 to 1,1,1", "2 x 2 x 2", "blended", "#0000ff80"] {
        assert!(text.contains(fact), "{fact} is not in {text}");
    }
}

#[test]
fn a_missing_material_file_is_a_warning() {
    let sandbox = Sandbox::new();
    std::fs::remove_file(sandbox.path("cross.mtl")).unwrap();
    let output = sandbox.command("render cross.obj --size 8x8 -o out.png").output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && message.starts_with("warning: ") && message.contains("cross.mtl"), "{message}");
}

#[test]
fn bench_times_each_frame_and_says_on_what() {
    let sandbox = Sandbox::new();
    let line = "bench cross.obj --size 16x16 --frames 3 --turntable --threads 3 --json";
    let report: Value = serde_json::from_str(&succeed(sandbox.command(line).env("PELLUCID_SIMD", "portable"))).unwrap();
    assert_eq!(json!([report["backend"], report["simd"], report["threads"]]), json!(["cpu", "portable", 3]));
    let times = report["frame_ms"].as_array().unwrap();
    assert_eq!(times.len(), 3);
    assert!(times.iter().chain([&report["load_ms"]]).all(|time| time.as_f64().unwrap() > 0.0));
    sandbox.write("scene.toml", "[render]\nsize = [8, 8]\nthreads = 5\n[[object]]\nshape = \"quad\"\n");
    assert_eq!(sandbox.json("bench scene.toml")["threads"], 5);
    assert!(sandbox.run("bench scene.toml --threads 1").contains("threads  1\n"));
}

#[test]
fn probe_gives_the_fragments_and_their_arithmetic() {
    let sandbox = Sandbox::new();
    let line = format!("probe square.obj cross.obj {FRONT} --part-color square=lime --pixel 25,22");
    let report = sandbox.json(&line);
    assert_eq!(column(&report["histories"], "samples"), json!([[0, 1, 2, 3]]));
    let fragments = &report["histories"][0]["fragments"];
    assert_eq!(column(fragments, "object"), json!(["square", "blue", "red"]));
    assert_eq!(column(&column(fragments, "depth_test"), "passed"), json!([true, false, true]));
    let stored = &fragments[0]["depth"];
    assert_eq!(column(&column(fragments, "depth_test"), "value"), json!([null, stored, stored]));
    assert_eq!(fragments[2]["blend"]["color_function"], json!(["src-alpha", "one-minus-src-alpha", "add"]));
    assert_eq!(fragments[2]["blend"]["result"], json!([0.5, 0.5, 0.0, 1.0]));
    assert!(sandbox.run(&line).ends_with("188, 188, 0, 255 (#bcbc00ff)\n"));
}

#[test]
fn probe_says_where_the_result_is_not_the_plain_sum() {
    let sandbox = Sandbox::new();
    let report = |blend: &str| {
        let object = format!("[[object]]\nshape = 'quad'\ncolor = [1, 0.5, 0, 0.5]\nblend = {blend}");
        sandbox.write("scene.toml", object);
        sandbox.run(&format!("probe scene.toml {FRONT} --background 0.75,0,0 --blend-space srgb --pixel 22,20"))
    };
    assert!(report("'add'").contains("= clamped       1.0000 0.2500 0.0000 1.0000"));
    assert!(!report("'over'").contains("clamped") && !report("'over'").contains("opaque"));
    let least = report("{ equation = 'min' }");
    assert!(least.contains("= min           0.7500 0.0000 0.0000 0.5000") && !least.contains('×'), "{least}");
    assert!(least.contains("background is opaque"), "{least}");
}

#[test]
fn probe_ends_in_the_rendered_value() {
    let sandbox = Sandbox::new();
    let mut most_histories = 0;
    for options in ["", "--transparency as-drawn --blend-space srgb", "--background transparent --samples 16"] {
        let scene = format!("cross.obj --size 12x12 {options}");
        sandbox.run(&format!("render {scene} -o out.png"));
        for (x, pixel) in sandbox.picture("out.png").rows().nth(4).unwrap().enumerate() {
            let report = sandbox.json(&format!("probe {scene} --pixel {x},4"));
            assert_eq!(report["color"], json!(pixel.0), "{scene} at {x},4");
            most_histories = most_histories.max(report["histories"].as_array().unwrap().len());
        }
    }
    assert!(most_histories > 1, "the row should cross an edge");
}

#[test]
fn compare_measures_every_method_against_exact() {
    let sandbox = Sandbox::new();
    let report = sandbox.json(&format!("compare cross.obj {FRONT} -o sheet.png"));
    let methods = json!(["exact", "sorted-faces", "sorted-objects", "back-faces-first", "as-drawn"]);
    assert_eq!(column(&report, "method"), methods);
    // The quads cover a quarter of the picture, and either order of the two is wrong in half of that.
    assert_eq!([0, 2, 3, 4].map(|row| report[row]["wrong_share"].as_f64().unwrap()), [0.0, 0.125, 0.125, 0.125]);
    assert_eq!(report[2]["worst_error"], 188 - 137);
    let (sheet, exact) = (sandbox.picture("sheet.png"), sandbox.front("cross.obj"));
    let row = &exact.as_raw()[20 * 40 * 4..][..40 * 4];
    assert!(sheet.as_raw().windows(row.len()).any(|window| window == row), "the sheet should hold the exact picture");
    sandbox.run("compare square.obj --size 1x1 -o tiny.png");
}

#[test]
fn every_demo_is_listed_and_draws_the_same_when_written_out() {
    let sandbox = Sandbox::new();
    let list = sandbox.run("demos");
    for name in ["cube", "windows", "cutout", "two-quads", "crossing", "trees", "fountain"] {
        assert!(list.contains(&format!("demo:{name} ")), "{list}");
        sandbox.run(&format!("demos {name} -o {name}"));
        assert_eq!(sandbox.run(&format!("demos {name}")).as_bytes(), sandbox.read(&format!("{name}/{name}.toml")));
        sandbox.run(&format!("render demo:{name} --size 64x36 -o built-in.png"));
        sandbox.run(&format!("render {name}/{name}.toml --size 64x36 -o written.png"));
        let picture = sandbox.picture("built-in.png");
        assert!(picture == sandbox.picture("written.png") && picture.pixels().any(|pixel| *pixel != picture[(0, 0)]));
    }
}

#[test]
fn a_probe_shows_names_in_any_script() {
    let sandbox = Sandbox::new();
    sandbox.write("heart.toml", "[[object]]\nshape = 'cube'\nname = 'हृदय'");
    assert!(sandbox.run("probe heart.toml --size 8x8 --pixel 4,4").contains("\"हृदय\""));
}
