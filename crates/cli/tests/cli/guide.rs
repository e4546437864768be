//! The guide, run from top to bottom. `UPDATE_DOCS=1 cargo test -p pellucid-cli guide` remakes its pictures and reports.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, RgbImage};

use crate::sandbox::Sandbox;

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs");
/// The mean difference of a channel, in levels, above which a picture is stale. The sheet's times differ in every run.
const TOLERANCE: f64 = 1.0;

/// Saves each `toml` block under the name in its first line, runs each `sh` block, and gives the page with each `text`
/// block holding what the command before it printed.
fn follow(page: &str, sandbox: &Sandbox) -> String {
    let mut printed = String::new();
    let pieces = page.split("```").map(|piece| match piece.split_once('\n') {
        Some(("toml", scene)) => {
            sandbox.write(scene.lines().next().unwrap().trim_start_matches("# "), scene);
            piece.to_owned()
        }
        Some(("sh", commands)) => {
            for line in commands.lines() {
                printed = sandbox.run(&line.strip_prefix("pellucid ").unwrap().replace('\'', ""));
            }
            piece.to_owned()
        }
        Some(("text", _)) => format!("text\n{printed}"),
        _ => piece.to_owned(),
    });
    pieces.collect::<Vec<_>>().join("```")
}

/// The command packs a PNG for speed, and the repository wants it small.
fn keep(made: &Path, kept: &Path) {
    if kept.extension().unwrap() == "png" {
        let encoder =
            PngEncoder::new_with_quality(File::create(kept).unwrap(), CompressionType::Best, FilterType::Adaptive);
        DynamicImage::from(open(made)).write_with_encoder(encoder).unwrap();
    } else {
        fs::copy(made, kept).unwrap();
    }
}

fn open(path: &Path) -> RgbImage {
    image::open(path).unwrap_or_else(|error| panic!("{path:?}: {error}")).into_rgb8()
}

fn alike(one: &RgbImage, other: &RgbImage) -> bool {
    let difference: f64 = one.iter().zip(other.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum();
    one.dimensions() == other.dimensions() && difference / one.len() as f64 <= TOLERANCE
}

#[test]
fn the_guide_shows_what_its_commands_make() {
    let (sandbox, docs) = (Sandbox::new(), Path::new(DOCS));
    let page = fs::read_to_string(docs.join("guide.md")).unwrap();
    let current = follow(&page, &sandbox);
    let names: BTreeSet<_> = page.split("](pictures/").skip(1).map(|rest| rest.split(')').next().unwrap()).collect();
    assert!(!names.is_empty());
    let kept = |name: &str| docs.join("pictures").join(name);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(docs.join("guide.md"), &current).unwrap();
        return names.iter().for_each(|name| keep(&sandbox.path(name), &kept(name)));
    }
    let stale: Vec<_> = names.iter().filter(|name| !alike(&open(&sandbox.path(name)), &open(&kept(name)))).collect();
    assert!(stale.is_empty(), "{stale:?} in docs/pictures are out of date; with UPDATE_DOCS=1 this test remakes them");
    assert!(page == current, "a report in docs/guide.md is out of date; with UPDATE_DOCS=1 this test rewrites it");
}
