//! Single pictures. In 8-bit sRGB, linear 0.5 is 188 and 0.25 is 137.

use image::{ImageFormat, Rgb, Rgb32FImage, Rgba, RgbaImage};

use crate::sandbox::{FRONT, Sandbox, succeed};

#[test]
fn with_no_options_the_model_is_framed() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("render cross.obj -o new/folder/out.png"), "");
    let picture = sandbox.picture("new/folder/out.png");
    assert_eq!(picture.dimensions(), (1280, 720));
    let drawn = || picture.enumerate_pixels().filter(|(.., pixel)| **pixel != picture[(0, 0)]);
    assert!(drawn().count() > 100_000);
    assert!(drawn().all(|(x, y, _)| (1..1279).contains(&x) && (1..719).contains(&y)));
}

#[test]
fn crossing_quads_are_ordered_at_each_pixel() {
    let picture = Sandbox::new().front("cross.obj");
    assert_eq!([picture[(25, 20)].0, picture[(15, 20)].0], [[188, 0, 137, 255], [137, 0, 188, 255]]);
}

#[test]
fn several_inputs_are_shown_together() {
    let sandbox = Sandbox::new();
    sandbox.write("left.obj", "v -2 -2 0\nv -1 -2 0\nv -1 2 0\nv -2 2 0\nf 1 2 3 4\n");
    let picture = sandbox.front("cross.obj left.obj --part-color left=lime");
    assert_eq!([picture[(25, 20)].0, picture[(5, 20)].0], [[188, 0, 137, 255], [0, 255, 0, 255]]);
}

#[test]
fn values_may_be_negative_and_a_later_flag_wins() {
    let sandbox = Sandbox::new();
    // From behind, +X is on the left and the blue quad is nearer there.
    for eye in ["--eye -0,0,-5", "--eye=-0,0,-5"] {
        assert_eq!(sandbox.front(&format!("cross.obj {eye}"))[(15, 20)].0, [137, 0, 188, 255]);
    }
}

#[test]
fn a_flag_overrides_a_scene_file() {
    let sandbox = Sandbox::new();
    sandbox.write("scene.toml", "[render]\nsize = [6, 4]\nbackground = \"red\"\n[[object]]\nshape = \"sphere\"\n");
    sandbox.run("render scene.toml --background #0000ff -o out.png");
    let picture = sandbox.picture("out.png");
    assert_eq!((picture.dimensions(), picture[(0, 0)].0), ((6, 4), [0, 0, 255, 255]));
}

#[test]
fn the_extension_picks_the_format() {
    let sandbox = Sandbox::new();
    let formats = [("a.PNG", ImageFormat::Png), ("a.jpg", ImageFormat::Jpeg), ("a.webp", ImageFormat::WebP)];
    for (name, format) in formats {
        sandbox.run(&format!("render cross.obj {FRONT} -o {name}"));
        assert_eq!(image::guess_format(&sandbox.read(name)).unwrap(), format);
        assert!(sandbox.picture(name)[(26, 20)][0].abs_diff(188) < 12);
    }
    sandbox.run(&format!("render cross.obj {FRONT} -o a.exr"));
    let light = image::open(sandbox.path("a.exr")).unwrap().into_rgba32f()[(25, 20)].0;
    assert!(light.iter().zip([0.5, 0.0, 0.25, 1.0]).all(|(ours, right)| (ours - right).abs() < 1e-4), "{light:?}");
    sandbox.run(&format!("render cross.obj {FRONT} --bit-depth 16 -o deep.png"));
    // 1.055 * 0.5^(1 / 2.4) - 0.055 of 65535; 188 in 8 bits would be 48316.
    assert!(image::open(sandbox.path("deep.png")).unwrap().into_rgba16()[(25, 20)][0].abs_diff(48192) <= 4);
}

#[test]
fn threads_and_vector_level_change_no_byte() {
    let sandbox = Sandbox::new();
    sandbox.run("render cross.obj --size 200x150 --threads 3 -o many.png");
    succeed(sandbox.command("render cross.obj --size 200x150 --threads 1 -o one.png").env("PELLUCID_SIMD", "portable"));
    assert!(sandbox.read("many.png") == sandbox.read("one.png"));
}

#[test]
fn a_backdrop_shows_behind_the_scene() {
    let sandbox = Sandbox::new();
    RgbaImage::from_pixel(8, 8, Rgba([0, 255, 0, 255])).save(sandbox.path("green.png")).unwrap();
    let picture = sandbox.front("cross.obj --backdrop green.png");
    assert_eq!([picture[(2, 2)].0, picture[(25, 20)].0], [[0, 255, 0, 255], [188, 137, 137, 255]]);
}

#[test]
fn an_environment_file_lights_the_scene() {
    let sandbox = Sandbox::new();
    Rgb32FImage::from_pixel(16, 8, Rgb([0.0, 0.5, 0.0])).save(sandbox.path("green.hdr")).unwrap();
    let [red, green, blue, _] = sandbox.front("square.obj --unlit=false --environment green.hdr")[(20, 20)].0;
    assert!(red < 3 && blue < 3 && green > 100, "{red} {green} {blue}");
}

#[test]
fn an_exr_holds_the_true_values_of_what_is_shown() {
    let sandbox = Sandbox::new();
    let values = |arguments: &str| {
        sandbox.run(&format!("render {FRONT} {arguments} -o out.exr"));
        let picture = image::open(sandbox.path("out.exr")).unwrap().into_rgb32f();
        assert_eq!(picture[(2, 2)].0, [0.0; 3], "{arguments}");
        picture[(25, 20)].0.map(|value| (f64::from(value) * 1000.0).round() / 1000.0)
    };
    // The pixel's centre is at x = 0.55, where red is at z = 0.55, the square at 0 and blue at -0.55.
    assert_eq!(values("cross.obj square.obj --show depth"), [4.45; 3]);
    assert_eq!(values("cross.obj square.obj --show depth --alpha-threshold 0.9"), [5.0; 3]);
    assert_eq!(values("cross.obj square.obj --show depth-buffer"), [5.0; 3]);
    assert_eq!(values("cross.obj square.obj --show depth-buffer --transparency as-drawn"), [4.45; 3]);
    assert_eq!(values("cross.obj square.obj --show depth-complexity"), [3.0; 3]);
    assert_eq!(values("cross.obj --show normal"), [-0.707, 0.0, 0.707]);
    let parts = sandbox.json("info square.obj cross.obj")["parts"].clone();
    let red = parts.as_array().unwrap().iter().find(|part| part["name"] == "red").unwrap();
    assert_eq!(values("square.obj cross.obj --show id"), [red["id"].as_f64().unwrap(); 3]);
}

#[test]
fn other_formats_show_those_values_as_colours() {
    let sandbox = Sandbox::new();
    let depth = sandbox.front("cross.obj --show depth");
    assert_eq!([depth[(29, 20)][0], depth[(2, 2)][0]], [255, 0]);
    assert!((1..depth[(25, 20)][0]).contains(&depth[(20, 20)][0]));
    assert_eq!(sandbox.front("square.obj --show normal")[(20, 20)].0, [128, 128, 255, 255]);
    let ids = sandbox.front("cross.obj --show id");
    assert!(ids[(25, 20)] == ids[(22, 15)] && ids[(25, 20)] != ids[(15, 20)] && ids[(25, 20)] != ids[(2, 2)]);
    let brightness = |inputs: &str| -> u32 {
        sandbox.front(&format!("{inputs} --show depth-complexity"))[(25, 20)].0.map(u32::from).iter().sum()
    };
    assert!(["square.obj", "cross.obj", "cross.obj square.obj"].map(brightness).is_sorted_by(|a, b| a < b));
}
