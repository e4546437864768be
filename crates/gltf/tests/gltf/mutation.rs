//! A damaged file loads or gives an error. It never panics, and whatever loads can be posed.

use pellucid_core::animation::Pose;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::fixture::{File, glb, load};
use crate::{animation, compression, materials};

fn seeds() -> Vec<File> {
    let mut dressed = materials::with_material(materials::every_extension());
    let camera = json!({"type": "perspective", "perspective": {"yfov": 1, "znear": 1, "zfar": 2}});
    let sparse = json!({"count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0}});
    dressed.indices(&[2, 0, 1]).set("accessors/0/sparse", sparse).set("cameras/0", camera).set("nodes/0/camera", 0);
    dressed.set("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", 0);
    vec![dressed, animation::rigged(), compression::draco(), compression::meshopt(), compression::basis(4)]
}

/// The path of every value in a document.
fn paths(value: &Value, here: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(members) => members.iter().map(|(key, child)| (format!("{here}/{key}"), child)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(k, child)| (format!("{here}/{k}"), child)).collect(),
        _ => Vec::new(),
    };
    children.iter().flat_map(|(path, child)| paths(child, path)).chain([here.to_owned()]).collect()
}

fn replacement() -> impl Strategy<Value = Value> {
    let odd = json!([
        null,
        [],
        {},
        [0],
        -1,
        0.5,
        255,
        65536,
        4_294_967_295u32,
        1e19,
        1e300,
        "SCALAR",
        "VEC4",
        "MAT4",
        "MAT3"
    ]);
    prop_oneof![3 => (0..14).prop_map(Value::from), 1 => (5120..5127).prop_map(Value::from), 2 => select(odd.as_array().unwrap().clone())]
}

fn check(bytes: Vec<u8>) -> Result<(), TestCaseError> {
    match load(bytes) {
        Err(error) => prop_assert!(!error.cause.is_empty()),
        Ok(loaded) => {
            let scene = &loaded.scene;
            for clip in [0, 1] {
                let pose = Pose::new(scene, Some(clip), 0.7, |_, world| world);
                for (index, node) in scene.nodes.iter().enumerate() {
                    prop_assert!(node.parent.is_none_or(|parent| parent < index));
                    for part in &node.parts {
                        prop_assert!(pose.shape(scene, index, part).0.primitive_count() <= part.mesh.primitive_count());
                    }
                }
            }
        }
    }
    Ok(())
}

/// Mutations of a file that is already refused would test little. The files are kept for the fuzzer to start from.
#[test]
fn the_seeds_load() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("gltf-seeds");
    std::fs::create_dir_all(&folder).unwrap();
    for (number, seed) in seeds().iter().enumerate() {
        assert!(seed.part().mesh.primitive_count() > 0);
        std::fs::write(folder.join(format!("{number}.glb")), seed.glb()).unwrap();
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn changed_values(mut file in select(seeds()), changes in prop::collection::vec((any::<Index>(), replacement()), 1..4)) {
        for (place, value) in changes {
            let path = place.get(&paths(&file.json, "")).clone();
            *file.json.pointer_mut(&path).unwrap() = value;
        }
        check(file.glb())?;
    }

    #[test]
    fn changed_data(mut file in select(seeds()), changes in prop::collection::vec(any::<(Index, u8)>(), 1..8)) {
        for (place, byte) in changes {
            *place.get_mut(&mut file.binary) = byte;
        }
        check(file.glb())?;
    }

    #[test]
    fn changed_headers(file in select(seeds()), place in 0..28usize, byte: u8) {
        let json = file.json.to_string();
        let mut bytes = glb(json.as_bytes(), &file.binary);
        // The last eight places are the binary chunk's header.
        bytes[if place < 20 { place } else { place + json.len().next_multiple_of(4) }] = byte;
        check(bytes)?;
    }
}
