use std::fs;

use pellucid_core::RenderOptions;
use pellucid_io::{ErrorKind, LoadOptions};
use pellucid_scenefile::{DEMOS, Demo, load};

use crate::{Folder, materials, parse, render};

#[test]
fn every_demo_moves_and_draws_the_same_when_written_out() {
    let names: Vec<_> = DEMOS.iter().map(|demo| demo.name).collect();
    assert_eq!(names, ["cube", "windows", "cutout", "two-quads", "crossing", "trees", "fountain"]);
    let folder = Folder::new();
    let at = |time| RenderOptions { size: Some([96, 54]), time: Some(time), ..RenderOptions::default() };
    for demo in DEMOS {
        let paths = demo.write_to(folder.0.path()).unwrap();
        let built_in = load(format!("demo:{}", demo.name), &LoadOptions::default()).unwrap();
        let written = load(&paths[0], &LoadOptions::default()).unwrap();
        assert_eq!((built_in.warnings, written.warnings, written.files.len()), (vec![], vec![], paths.len()));
        let picture = render(&built_in.scene, &at(0.0));
        assert!(picture == render(&written.scene, &at(0.0)), "{}", demo.name);
        assert!(picture != render(&built_in.scene, &at(1.0)), "{} stands still", demo.name);
    }
}

#[test]
fn writing_a_demo_overwrites_nothing() {
    let folder = Folder::new().with("rings.png", "mine");
    let error = Demo::find("DEMO:Cube").unwrap().write_to(folder.0.path()).unwrap_err();
    assert!(error.kind == ErrorKind::Refused && error.file.ends_with("rings.png"));
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(error.file).unwrap(), "mine");
}

#[test]
fn an_unknown_demo_lists_the_others() {
    assert!(load("demo:cub", &LoadOptions::default()).unwrap_err().cause.contains("cube, windows"));
    assert!(load("cube", &LoadOptions::default()).unwrap_err().cause.ends_with("demo:cube"));
}

#[test]
fn a_demo_can_be_a_model_with_its_own_textures() {
    let loaded = parse("[[object]]\nmodel = 'demo:cube'").unwrap();
    let textured = materials(&loaded.scene).into_iter().filter(|material| !material.maps.is_empty());
    assert_eq!((loaded.warnings.len(), textured.count()), (0, 2));
}

#[test]
fn the_plants_are_24_bit_bitmaps() {
    let plants: Vec<_> =
        Demo::find("trees").unwrap().textures.iter().filter(|(name, _)| name.ends_with(".bmp")).collect();
    assert!(!plants.is_empty() && plants.iter().all(|(_, bytes)| bytes.starts_with(b"BM") && bytes[28] == 24));
}
