//! What the API offers beyond the command line.

use std::sync::Arc;

use pellucid::glam::{DAffine3, DVec3};
use pellucid::{
    AlphaTest, Color, Compare, Error, Material, Mesh, MeshData, Node, Output, Part, Picture, RenderOptions, Renderer,
    Scene,
};

/// Copies of a square of side 2, at z = 0, -1, -2 and so on.
fn stack(copies: u32, colors: Vec<[f32; 4]>, material: Material) -> Scene {
    let positions = vec![[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
    let mesh = Mesh::new(MeshData { positions, colors, indices: vec![0, 1, 2, 0, 2, 3], ..MeshData::default() });
    let instances: Arc<[_]> = (0..copies).map(|k| DAffine3::from_translation(DVec3::NEG_Z * f64::from(k))).collect();
    let parts = vec![Part::new(mesh.unwrap(), Material { unlit: true, ..material })];
    let node = Node { name: "stack".into(), parts, instances: Some(instances), ..Node::default() };
    Scene { nodes: vec![node], ..Scene::default() }
}

fn veils(copies: u32) -> Scene {
    stack(copies, Vec::new(), Material { color: [1.0, 1.0, 1.0, 0.5], ..Material::default() })
}

/// The squares cover the middle four by four of eight by eight pixels.
fn front() -> RenderOptions {
    RenderOptions {
        size: Some([8, 8]),
        eye: Some(DVec3::Z * 5.0),
        target: Some(DVec3::ZERO),
        height: Some(4.0),
        background: Some(Color::BLACK),
        ..RenderOptions::default()
    }
}

#[test]
fn a_shot_gives_light_surfaces_and_layers() {
    let (mut renderer, scene) = (Renderer::new().unwrap(), veils(3));
    let mut shot = renderer.shot(&scene, &front()).unwrap();
    assert!((shot.linear(0).unwrap()[[4, 4]][0] - 0.875).abs() < 1e-5);
    let middle = 4 * 8 + 4;
    let surfaces = shot.surfaces(0, 0.4).unwrap();
    assert_eq!((scene.name_of(surfaces.id[middle]), surfaces.id[0]), (Some("stack"), 0));
    assert_eq!(shot.surfaces(0, 0.6).unwrap().id[middle], 0);
    let all = shot.layers(0).unwrap();
    let layers = &all.layers[all.offsets[middle] as usize..all.offsets[middle + 1] as usize];
    assert_eq!(layers.iter().map(|layer| layer.depth.round()).collect::<Vec<_>>(), [5.0, 6.0, 7.0]);
    assert_eq!(shot.view(0).unwrap().project(DVec3::new(1.0, 1.0, 0.0)), DVec3::new(6.0, 2.0, 5.0));
}

#[test]
fn every_fragment_counts_whatever_its_colour_or_fate() {
    let discarded =
        Material { alpha_test: Some(AlphaTest { func: Compare::Never, value: 0.0 }), ..Material::default() };
    let scenes = [veils(300), stack(300, vec![[0.0; 4]; 4], Material::default()), stack(300, Vec::new(), discarded)];
    let mut renderer = Renderer::new().unwrap();
    for scene in scenes {
        let counts = renderer.shot(&scene, &front()).unwrap().depth_complexity(0).unwrap();
        assert_eq!((counts[[4, 4]], counts.pixels().iter().sum::<u32>()), (300, 16 * 300));
    }
}

#[test]
fn a_reused_picture_keeps_nothing_of_the_last() {
    let (mut renderer, mut picture) = (Renderer::new().unwrap(), Picture::default());
    for (copies, size) in [(3, [8, 8]), (1, [16, 4]), (2, [3, 5]), (1, [30, 30])] {
        let (scene, options) = (veils(copies), RenderOptions { size: Some(size), ..front() });
        renderer.shot(&scene, &options).unwrap().picture_into(0, &mut picture).unwrap();
        assert_eq!(picture, Renderer::new().unwrap().render(&scene, &options).unwrap());
    }
}

#[test]
fn a_calls_threads_apply_to_that_call_alone() {
    let with_threads = |threads| RenderOptions { threads, ..front() };
    let mut renderer = Renderer::for_options(&with_threads(Some(3))).unwrap();
    for (asked, used) in [(None, 3), (Some(1), 1), (None, 3)] {
        renderer.render(&veils(1), &with_threads(asked)).unwrap();
        assert_eq!(renderer.threads(), used);
    }
}

#[test]
fn writing_reports_progress_and_lists_the_files() {
    let folder = tempfile::tempdir().unwrap();
    let (options, output) = (RenderOptions { frames: Some(2), ..front() }, Output::new(folder.path().join("a.png")));
    let (mut renderer, mut heard) = (Renderer::new().unwrap(), Vec::new());
    let files = renderer.write(&veils(1), &options, &output, |done, frames| heard.push((done, frames))).unwrap();
    assert_eq!(heard, [(0, 2), (1, 2), (2, 2)]);
    assert_eq!(files, ["a_0000.png", "a_0001.png"].map(|name| folder.path().join(name)));
    assert!(files.iter().all(|file| file.is_file()));
}

#[test]
fn an_error_says_whose_fault_it_is() {
    let mut renderer = Renderer::new().unwrap();
    let impossible = RenderOptions { zoom: Some(-1.0), ..RenderOptions::default() };
    let called = renderer.render(&veils(1), &impossible).unwrap_err();
    assert!(called.is_usage() && matches!(called, Error::Option { option: "zoom", .. }), "{called}");
    let held = renderer.render(&Scene { options: impossible, ..veils(1) }, &front()).unwrap_err();
    assert!(!held.is_usage(), "{held}");
}
