use pellucid_core::{RenderOptions, Scene, Transparency};
use pellucid_frame::encode_srgb;
use pellucid_scenefile::Demo;

use crate::{Folder, bitmap, render, scene};

/// Sees x and y from -1 to 1 in 8 by 8 pixels. More `[render]` keys may follow.
const STAGE: &str =
    "[camera]\neye = [0, 0, 5]\ntarget = [0, 0, 0]\nheight = 2\n[render]\nsize = [8, 8]\nunlit = true\n";

#[track_caller]
fn assert_shows(pixel: [u8; 4], expected: [f32; 3]) {
    let close = pixel.iter().zip(expected).all(|(byte, value)| (f32::from(*byte) - value * 255.0).abs() <= 0.51);
    assert!(close && pixel[3] == 255, "{pixel:?} is not {expected:?}");
}

/// The share of pixels that a method gets wrong by more than rounding.
fn wrong_share(scene: &Scene, method: Transparency, time: f64) -> f64 {
    let [exact, classic] = [Transparency::Exact, method].map(|method| {
        let (size, transparency, time) = (Some([160, 90]), Some(method), Some(time));
        render(scene, &RenderOptions { size, transparency, time, ..RenderOptions::default() })
    });
    assert!(exact.iter().filter(|pixel| **pixel != exact[0]).count() > exact.len() / 20, "little is drawn");
    let differs = |(one, other): &(&[u8; 4], &[u8; 4])| one.iter().zip(*other).any(|(a, b)| a.abs_diff(*b) > 1);
    exact.iter().zip(&classic).filter(differs).count() as f64 / exact.len() as f64
}

#[test]
fn classic_blend_arithmetic_over_blue() {
    let cases = [
        (0.4, "src-alpha", "one-minus-src-alpha", [0.4, 0.0, 0.6]),
        (0.4, "one-minus-src-alpha", "src-alpha", [0.6, 0.0, 0.4]),
        (0.5, "one", "one-minus-src-alpha", [1.0, 0.0, 0.5]),
        (1.0, "constant-color", "one-minus-constant-color", [0.2, 0.0, 0.4]),
    ];
    for (alpha, source, destination, expected) in cases {
        let scene = scene(&format!(
            "{STAGE}background = 'blue'\nblend-space = 'srgb'\n[[object]]\nshape = 'quad'\ncolor = [1, 0, 0, {alpha}]
             blend = {{ source = '{source}', destination = '{destination}', constant = [0.2, 0, 0.6] }}"
        ));
        for method in Transparency::ALL {
            let options = RenderOptions { transparency: Some(method), ..RenderOptions::default() };
            assert_shows(render(&scene, &options)[4 * 8 + 4], expected);
        }
    }
}

#[test]
fn a_keyed_texture_is_upright_and_shows_what_is_behind() {
    let text = format!(
        "{STAGE}background = [0.2, 0.4, 0.6]\n[[object]]\nshape = 'quad'\nscale = 2
         texture = {{ path = 'a.bmp', color-key = '#000000', mag-filter = 'nearest' }}"
    );
    let loaded = Folder::new().with("a.bmp", bitmap()).with("s.toml", text).load("s.toml").unwrap();
    let pixels = render(&loaded.scene, &RenderOptions::default());
    assert_eq!(
        [0, 7, 56, 63].map(|corner| pixels[corner]),
        [[255, 0, 0, 255], [51, 102, 153, 255], [0, 255, 0, 255], [0, 0, 255, 255]]
    );
}

#[test]
fn particles_of_one_emitter_lie_on_both_sides_of_a_sheet() {
    let text = format!(
        "{STAGE}background = 'black'\n[[object]]\nshape = 'quad'\nscale = 2\ncolor = [0, 0, 1, 0.5]
         [[emitter]]\nposition = [-1, 0, -1]\nvelocity = [1, 0, 1]\nrate = 1\nsize = 0.6\ncolor = [1, 0, 0, 0.5]"
    );
    let pixels = render(&scene(&text), &RenderOptions { time: Some(0.5), ..RenderOptions::default() });
    assert_shows(pixels[4 * 8 + 2], [0.25, 0.0, 0.5].map(encode_srgb));
    assert_shows(pixels[4 * 8 + 6], [0.5, 0.0, 0.25].map(encode_srgb));
}

#[test]
fn sorted_faces_is_exact_on_the_cube() {
    let cube = Demo::find("cube").unwrap().load().unwrap().scene;
    for step in 0..20 {
        // On the very outline two faces can be within the tie band, where the later one in the scene is on top.
        assert!(wrong_share(&cube, Transparency::SortedFaces, f64::from(step) / 2.0) < 0.0002, "step {step}");
    }
    assert!(wrong_share(&cube, Transparency::AsDrawn, 0.0) > 0.05);
}

#[test]
fn sorted_objects_is_exact_on_two_parallel_windows() {
    let windows = scene(
        "camera = { eye = [0, 0, 4], target = [0, 0, 0] }
         object = [{ shape = 'quad', position = [0, 0, 0.7], color = '#ff000080' },
                   { shape = 'quad', position = [0.5, 0, -0.6], color = '#0000ff80' }]",
    );
    assert_eq!(wrong_share(&windows, Transparency::SortedObjects, 0.0), 0.0);
    assert!(wrong_share(&windows, Transparency::AsDrawn, 0.0) > 0.02);
}

#[test]
fn no_sort_draws_the_crossing() {
    let crossing = Demo::find("crossing").unwrap().load().unwrap().scene;
    for method in &Transparency::ALL[1..] {
        assert!(wrong_share(&crossing, *method, 0.0) > 0.02, "{method:?}");
    }
}
