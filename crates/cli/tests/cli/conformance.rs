//! Khronos's test models against their makers' pictures and stated results, from the folder that `PELLUCID_DATA` names.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, RgbaImage};
use serde_json::Value;

use crate::data::folder;
use crate::sandbox::{Sandbox, succeed};

/// A conformance model, and the options that give its manifest's camera. The makers' field of view is 0.8 radians.
struct Case {
    model: PathBuf,
    camera: String,
}

impl Case {
    fn all(group: &str) -> Vec<Self> {
        let group = folder().join("gltf-conformance").join(group);
        let text = fs::read_to_string(group.join("Manifest.json")).unwrap();
        let manifest: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap();
        let case = |entry: &Value| {
            let eye = &entry["camera"]["translation"];
            let camera = format!("--eye={},{},{} --target 0,0,0 --fov 45.84", eye[0], eye[1], eye[2]);
            Self { model: group.join(entry["fileName"].as_str().unwrap()), camera }
        };
        manifest["models"].as_array().unwrap().iter().map(case).collect()
    }

    fn figure(&self, kind: &str, extension: &str) -> PathBuf {
        self.model.with_file_name("Figures").join(kind).join(self.model.file_name().unwrap()).with_extension(extension)
    }

    fn sample(&self) -> RgbaImage {
        image::open(self.figure("SampleImages", "png")).unwrap().into_rgba8()
    }

    /// Unlit, since the makers' light is not at hand.
    fn draw(&self, options: &str) -> RgbaImage {
        draw(&self.model, &format!("--unlit {} {options}", self.camera))
    }
}

/// `room.png` is the makers' backdrop: their picture of the case whose cutoff hides everything.
fn draw(model: &Path, options: &str) -> RgbaImage {
    let sandbox = Sandbox::new();
    fs::copy(Case::all("Material_AlphaMask")[3].figure("SampleImages", "png"), sandbox.path("room.png")).unwrap();
    succeed(sandbox.command(&format!("render -o out.png {options}")).arg(model));
    sandbox.picture("out.png")
}

/// Pearson's, over the colours of the pixels that are opaque in the first picture. Brightness does not change it.
fn correlation(ours: &RgbaImage, theirs: &RgbaImage) -> f64 {
    // A sparse grid says as much as every pixel of a large picture.
    let step = if ours.width() > 100 { 53 } else { 1 };
    let pixels = ours.pixels().zip(theirs.pixels()).step_by(step).filter(|(ours, _)| ours[3] == 255);
    let pairs = pixels.flat_map(|(a, b)| [0, 1, 2].map(|k| (f64::from(a[k]), f64::from(b[k]))));
    let terms = pairs.map(|(x, y)| [1.0, x, y, x * x, y * y, x * y]);
    let [n, x, y, xx, yy, xy] = terms.fold([0.0; 6], |sums, terms| std::array::from_fn(|k| sums[k] + terms[k]));
    (n * xy - x * y) / ((n * xx - x * x) * (n * yy - y * y)).sqrt()
}

fn differ(a: &[u8], b: &[u8]) -> bool {
    (0..3).map(|k| u32::from(a[k].abs_diff(b[k]))).sum::<u32>() > 40
}

#[test]
#[ignore = "needs PELLUCID_DATA"]
fn materials_and_samplers_resemble_their_own_pictures_most() {
    let groups = ["Material_AlphaBlend", "Material_AlphaMask", "Material_DoubleSided", "Mesh_PrimitiveVertexColor"];
    for group in groups.into_iter().chain(["Texture_Sampler"]) {
        let cases = Case::all(group);
        let samples: Vec<_> = cases.iter().map(Case::sample).collect();
        for (case, sample) in cases.iter().zip(&samples) {
            let ours = case.draw("--backdrop room.png");
            let best = samples.iter().map(|other| correlation(&ours, other)).fold(0.0, f64::max);
            let own = correlation(&ours, sample);
            assert!(own > 0.88 && own > best - 0.03, "{:?}: {own}, and {best} for another", case.model);
        }
    }
    for case in Case::all("Buffer_Interleaved") {
        let theirs = image::open(case.figure("Thumbnails", "png")).unwrap().into_rgba8();
        assert!(correlation(&case.draw("--size 72x72 --background transparent"), &theirs) > 0.95, "{:?}", case.model);
    }
}

#[test]
#[ignore = "needs PELLUCID_DATA"]
fn every_primitive_mode_covers_the_pixels_of_its_picture() {
    let room = Case::all("Material_AlphaMask")[3].sample();
    for case in Case::all("Mesh_PrimitiveMode") {
        let (ours, theirs) = (case.draw("--backdrop room.png --line-width 1 --point-size 1"), case.sample());
        let marked = |picture: &RgbaImage, x, y| differ(&picture[(x, y)].0, &room[(x, y)].0);
        for (one, other) in [(&ours, &theirs), (&theirs, &ours)] {
            let marks: Vec<_> = square([200, 200], 196).step_by(5).filter(|&(x, y)| marked(one, x, y)).collect();
            let met = marks.iter().filter(|&&(x, y)| square([x, y], 2).any(|(x, y)| marked(other, x, y))).count();
            assert!(met > 100 && 10 * met > 9 * marks.len(), "{:?}: {met} of {}", case.model, marks.len());
        }
    }
}

#[test]
#[ignore = "needs PELLUCID_DATA"]
fn animated_outlines_follow_their_makers_clips() {
    let mut cases: Vec<_> = ["Animation_Node", "Animation_Skin"].into_iter().flat_map(Case::all).collect();
    cases.retain(|case| case.figure("Thumbnails", "gif").exists());
    assert_eq!(cases.len(), 10);
    for case in cases {
        let file = BufReader::new(File::open(case.figure("Thumbnails", "gif")).unwrap());
        let frames = GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
        let info = succeed(Sandbox::new().command("info --json").arg(&case.model));
        let seconds = serde_json::from_str::<Value>(&info).unwrap()["clips"][0]["seconds"].as_f64().unwrap();
        for index in [0, 1, 3].map(|eighths| frames.len() * eighths / 8) {
            let time = seconds * index as f64 / frames.len() as f64;
            let ours = case.draw(&format!("--size 72x72 --background transparent --time {time}"));
            let theirs = frames[index].buffer();
            let covered =
                ours.pixels().zip(theirs.pixels()).map(|(a, b)| (a[3] > 127, differ(&b.0, &theirs[(0, 0)].0)));
            let (both, either) = covered.fold((0, 0), |(i, u), (a, b)| (i + u32::from(a && b), u + u32::from(a || b)));
            assert!(f64::from(both) > 0.85 * f64::from(either), "{:?} at {time}: {both} of {either}", case.model);
        }
    }
}

fn square([x, y]: [u32; 2], reach: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
    (y - reach..=y + reach).flat_map(move |y| (x - reach..=x + reach).map(move |x| (x, y)))
}

/// A sample model from the front, 400 pixels a side, under even light.
struct Chart(RgbaImage);

impl Chart {
    fn of(name: &str) -> Self {
        let model = crate::data::models(&folder().join("gltf").join(name)).remove(0);
        Self(draw(&model, "--size 400x400 --view front --orthographic --ambient white --background black"))
    }

    fn mean(&self, middle: [u32; 2], reach: u32) -> [u32; 3] {
        let pixels = square(middle, reach).map(|place| self.0[place]);
        [0, 1, 2].map(|k| pixels.clone().map(|pixel| u32::from(pixel[k])).sum::<u32>() / (2 * reach + 1).pow(2))
    }

    #[track_caller]
    fn assert_alike(&self, one: [u32; 2], other: [u32; 2], reach: u32) {
        let (a, b) = (self.mean(one, reach), self.mean(other, reach));
        assert!(a != [0; 3] && (0..3).all(|k| a[k].abs_diff(b[k]) <= 6), "{a:?} at {one:?}, but {b:?} at {other:?}");
    }

    fn is_green(&self, middle: [u32; 2], reach: u32) -> bool {
        let [red, green, _] = self.mean(middle, reach);
        green > red + 12
    }

    /// The charts mark a failure with a red cross.
    fn has_red(&self) -> bool {
        self.0.pixels().any(|pixel| pixel[0] > 150 && pixel[1] < 70)
    }
}

#[test]
#[ignore = "needs PELLUCID_DATA"]
fn the_charts_show_ticks_and_no_crosses() {
    let chart = Chart::of("TextureSettingsTest");
    assert!(!chart.has_red() && (0..8).all(|row| chart.is_green([216, 91 + 36 * row], 10)));
    let chart = Chart::of("NegativeScaleTest");
    let cells = [[203, 107], [269, 107], [203, 146], [269, 146]];
    assert!(!chart.has_red() && cells.into_iter().all(|cell| chart.is_green(cell, 10)));
    [234, 279, 322].into_iter().for_each(|y| chart.assert_alike([233, y], [305, y], 12));
    let chart = Chart::of("AlphaBlendModeTest");
    assert!(!chart.has_red());
    // The stripes end at the marks for the cutoffs 0.25, 0.5 and 0.75.
    for (x, top) in [(205, 190), (266, 202), (330, 213)] {
        assert!(chart.is_green([x, top + 6], 3) && !chart.is_green([x, top - 6], 3), "{x}");
    }
    let chart = Chart::of("TextureTransformTest");
    // The arrows' heads, beside the green marks.
    assert!([[59, 290], [188, 244], [308, 268]].into_iter().all(|head| chart.mean(head, 1)[0] < 90));
}

#[test]
#[ignore = "needs PELLUCID_DATA"]
fn the_charts_match_their_own_samples() {
    let chart = Chart::of("VertexColorTest");
    [101, 200, 306].into_iter().for_each(|x| chart.assert_alike([x, 138], [x, 295], 36));
    Chart::of("TextureLinearInterpolationTest").assert_alike([109, 289], [290, 289], 20);
    let chart = Chart::of("AttenuationTest");
    for x in [200, 245, 308] {
        [146, 200, 254].into_iter().for_each(|y| chart.assert_alike([x, 92], [x, y], 6));
    }
    assert!(chart.mean([308, 146], 6)[0] + 10 < chart.mean([200, 146], 6)[0], "thicker glass is darker");
    // Their factors are 1, 0.2176, 0 and 0, 0.2176, 1.
    let chart = Chart::of("UnlitTest");
    assert_eq!([[100, 200], [300, 200]].map(|middle| chart.mean(middle, 20)), [[255, 128, 0], [0, 128, 255]]);
}
