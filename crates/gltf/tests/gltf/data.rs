//! Public models, from the folder that `PELLUCID_DATA` names.

use std::fs;
use std::path::{Path, PathBuf};

use glam::{DVec3, Vec3};
use pellucid_core::Scene;
use pellucid_core::animation::Pose;
use pellucid_frame::{Bounds, Map, Topology};
use pellucid_io::{ImageRequest, LoadOptions, Source};

pub fn path(relative: &str) -> PathBuf {
    Path::new(&std::env::var_os("PELLUCID_DATA").expect("PELLUCID_DATA names the data folder")).join(relative)
}

fn source(path: &Path) -> Source {
    Source::open(path, &LoadOptions::default()).unwrap()
}

pub fn open(path: &Path) -> Scene {
    let loaded = pellucid_gltf::load(&source(path)).unwrap_or_else(|error| panic!("{error}"));
    assert!(
        loaded.warnings.iter().all(|warning| warning.message.contains("optional extension")),
        "{:?}",
        loaded.warnings
    );
    loaded.scene
}

/// The glTF files at or under a path.
fn models(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| models(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|it| it == "gltf" || it == "glb") => vec![path.to_owned()],
        Err(_) => Vec::new(),
    }
}

fn triangles(scene: &Scene) -> usize {
    let count = |node: &pellucid_core::Node| {
        let meshes = node.parts.iter().map(|part| &part.mesh).filter(|mesh| mesh.topology() == Topology::Triangles);
        meshes.map(|mesh| mesh.primitive_count()).sum::<usize>() * node.instances.as_ref().map_or(1, |all| all.len())
    };
    scene.nodes.iter().map(count).sum()
}

/// Every vertex in the world, with the first clip playing.
fn posed(scene: &Scene, time: f64) -> Vec<DVec3> {
    let pose = Pose::new(scene, Some(0), time, |_, world| world);
    let mut points = Vec::new();
    for (index, part) in
        scene.nodes.iter().enumerate().flat_map(|(k, node)| node.parts.iter().map(move |part| (k, part)))
    {
        let (mesh, world) = pose.shape(scene, index, part);
        points.extend(mesh.positions().iter().map(|&position| world.transform_point3(Vec3::from(position).as_dvec3())));
    }
    points
}

#[test]
#[ignore = "needs PELLUCID_DATA"]
fn triangle_counts_are_the_published_ones() {
    let mut checked = 0;
    for row in fs::read_to_string(path("SOURCES.md")).unwrap().lines().filter(|row| row.starts_with("| `gltf/")) {
        let cells: Vec<&str> = row.split('|').map(|cell| cell.trim_matches([' ', '`'])).collect();
        let files = models(&path(cells[1]));
        assert!(!files.is_empty(), "{} is missing", cells[1]);
        for file in files {
            assert_eq!(triangles(&open(&file)).to_string(), cells[4].replace(',', ""), "{}", file.display());
            checked += 1;
        }
    }
    assert!(checked > 0 && checked == models(&path("gltf")).len());
}

#[test]
#[ignore = "needs PELLUCID_DATA"]
fn every_conformance_case_has_geometry() {
    let files = models(&path("gltf-conformance"));
    assert_eq!(files.len(), 78);
    for file in files {
        assert!(posed(&open(&file), 0.5).len() >= 3, "{}", file.display());
    }
}

#[test]
#[ignore = "needs PELLUCID_DATA"]
fn compressed_models_move_like_their_plain_twins() {
    let twins = [
        ("CesiumMan/glTF-Binary/CesiumMan.glb", "CesiumMan/glTF-Draco/CesiumMan.gltf"),
        (
            "AnimatedMorphCube/glTF-Binary/AnimatedMorphCube.glb",
            "AnimatedMorphCube/glTF-Quantized/AnimatedMorphCube.gltf",
        ),
    ];
    for (plain, compressed) in twins {
        let [plain, compressed] = [plain, compressed].map(|name| open(&path("gltf").join(name)));
        assert_ne!(posed(&plain, 0.3), posed(&plain, 1.3));
        for time in [0.3, 1.3] {
            let expected = posed(&plain, time);
            let bounds = Bounds::around(expected.iter().copied());
            let reach = bounds.min.distance(bounds.max) / 200.0;
            assert!(posed(&compressed, time).iter().all(|point| expected.iter().any(|it| it.distance(*point) < reach)));
        }
    }
}

#[test]
#[ignore = "needs PELLUCID_DATA"]
fn meshopt_decodes_to_its_fallback_buffer() {
    let file = path("gltf/MeshoptFallback/meshopt-fallback.gltf");
    let plain = fs::read_to_string(&file).unwrap().replace("\"EXT_meshopt_compression\": {", "\"unused\": {");
    let options = LoadOptions { root: file.parent().map(Into::into), ..LoadOptions::default() };
    let plain = pellucid_gltf::load(&Source::from_bytes("plain.gltf", plain, &options).unwrap()).unwrap();
    assert!(plain.files.iter().any(|file| file.ends_with("meshopt-fallback.fallback.bin")));
    assert_eq!(posed(&open(&file), 0.4), posed(&plain.scene, 0.4));
}

#[test]
#[ignore = "needs PELLUCID_DATA"]
fn lossy_textures_resemble_their_png_fallbacks() {
    for (model, png) in
        [("TableKtx2/table_wide.gltf", "table_wide.png"), ("BoxWebp/box-textured-separate.gltf", "cesium logo.png")]
    {
        let file = path("gltf").join(model);
        let scene = open(&file);
        let lossy =
            scene.nodes.iter().flat_map(|node| &node.parts).find_map(|part| part.material.maps.get(&Map::Color));
        let (lossy, exact) = (&lossy.unwrap().image, source(&file).image(ImageRequest::reference(png)).unwrap());
        assert_eq!(lossy.size(), exact.size());
        let (lossy, exact) = (lossy.texels().as_flattened(), exact.texels().as_flattened());
        let error = lossy.iter().zip(exact).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / exact.len() as f64;
        assert!(error > 0.0 && error < 4.0, "{model} is {error} levels from its fallback");
    }
}
