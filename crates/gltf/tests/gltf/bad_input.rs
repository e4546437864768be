use pellucid_gltf::limits::{MAX_DEPTH, MAX_DRAWS, MAX_LIST};
use serde_json::{Value, json};

use crate::fixture::*;

#[test]
fn every_cut_is_refused_as_cut_off() {
    let file = File::triangle();
    for whole in [file.glb(), file.gltf().into_bytes()] {
        (4..whole.len()).for_each(|length| assert_refused(&whole[..length], "cut off"));
    }
}

#[test]
fn other_kinds_of_file_are_named() {
    assert_refused("v 0 0 0", "not a glTF file");
    assert_refused(r#"{"name": "package", "nodes": 3}"#, "not glTF");
    assert_refused(r#"{"nodes": {"a": {}}, "asset": {"version": "1.0"}}"#, "this is glTF 1.0");
    assert_refused(*b"glTF\x01\0\0\0\x20\0\0\0", "GLB version 1");
}

#[test]
fn wrong_values_are_refused_with_their_place() {
    let cases: [(&str, Value, &str); _] = [
        ("scene", json!(4), "scene 4 is out of range: the file has 1"),
        ("scenes/0/nodes/0", json!(4), "the scene: node 4 is out of range"),
        ("nodes/0/children/0", json!(4), "node 0: node 4 is out of range"),
        ("nodes/0/mesh", json!(4), "node 0: mesh 4 is out of range"),
        ("nodes/0/mesh", json!(-1), "-1 is not a whole number"),
        ("nodes/0/skin", json!(4), "node 0: skin 4 is out of range"),
        ("nodes/0/camera", json!(4), "node 0: camera 4 is out of range"),
        ("nodes/0/extensions/KHR_lights_punctual/light", json!(4), "node 0: light 4 is out of range"),
        ("nodes/0/scale", json!([1, 1e300, 1]), "node 0: its transform is not finite"),
        ("nodes/0/scale", json!("large"), r#""scale":"large""#),
        ("meshes/0/primitives/0/material", json!(4), "mesh 0: material 4 is out of range"),
        ("meshes/0/primitives/0/mode", json!(7), "mesh 0: 7 is not a primitive mode"),
        ("meshes/0/primitives/0/indices", json!(4), "mesh 0: accessor 4 is out of range"),
        ("accessors/0/bufferView", json!(4), "accessor 0: buffer view 4 is out of range"),
        ("accessors/0/count", json!(4), "accessor 0: its count of 4 needs 48 bytes, but buffer view 0 has only 36"),
        ("accessors/0/count", json!(1e30), "accessor 0: its count of"),
        ("accessors/0/byteOffset", json!(u64::MAX), "accessor 0: its count of"),
        ("accessors/0/type", json!("VEC2"), "2 components where 3 are needed"),
        ("accessors/0/componentType", json!(5130), "5130 is not a component type"),
        ("bufferViews/0/byteStride", json!(4), "a stride of 4"),
        ("bufferViews/0/buffer", json!(4), "buffer view 0: buffer 4 is out of range"),
        ("bufferViews/0/byteLength", json!(40), "it ends at byte 40, but buffer 0 is cut off at 36"),
        ("buffers/0/uri", json!("data:;base64,*"), "buffer 0: its data URI is not valid base64"),
    ];
    for (path, value, words) in cases {
        File::triangle().set(path, value).assert_refused(words);
    }
}

#[test]
fn vertices_that_are_not_there_are_refused() {
    File::triangle().indices(&[0, 1, 3]).assert_refused("mesh 0: index 3 is out of range: there are 3 vertices");
    let mut file = File::triangle();
    file.attribute("NORMAL", "VEC3", F32, &[[0f32; 3]; 2]);
    file.assert_refused("NORMAL has 2 elements for 3 vertices");
    let mut file = File::triangle();
    let places = json!({"bufferView": file.view(&[3u8]), "componentType": U8});
    file.set("accessors/0/sparse", json!({"count": 1, "indices": places, "values": {"bufferView": 0}}));
    file.assert_refused("sparse index 3 is out of range");
}

#[test]
fn cycles_and_shared_children_are_refused() {
    let children: [&[&[usize]]; _] =
        [&[&[0]], &[&[1], &[0]], &[&[1], &[2], &[1]], &[&[1, 2], &[2], &[]], &[&[], &[2], &[1]]];
    for lists in children {
        let nodes: Vec<Value> = lists.iter().map(|list| json!({"children": list})).collect();
        File::triangle().set("nodes", nodes).assert_refused("cycle");
    }
}

#[test]
fn impossible_cameras_are_refused() {
    let mut file = File::triangle();
    file.set("nodes/0/camera", 0).set("cameras/0", json!({"type": "perspective", "perspective": {"yfov": 0.123}}));
    for (yfov, words) in [
        ("1e39", "camera 0: its projection is not finite"),
        ("0", "yfov"),
        ("NaN", "\"yfov\":NaN"),
        ("1e999", "\"yfov\":1e999"),
    ] {
        assert_refused(file.gltf().replace("0.123", yfov), words);
    }
}

#[test]
fn nesting_stops_at_its_limit() {
    let chain = |depth: usize| {
        let nodes: Vec<Value> =
            (1..depth).map(|child| json!({"children": [child]})).chain([json!({"mesh": 0})]).collect();
        File::triangle().set("nodes", nodes).clone()
    };
    assert_eq!(chain(MAX_DEPTH).scene().nodes[MAX_DEPTH - 1].parts.len(), 1);
    chain(MAX_DEPTH + 1).assert_refused("levels of nested nodes are more than the limit");
}

#[test]
fn deep_extras_are_skipped_and_long_lists_refused() {
    let with = |member: String| format!(r#"{{"asset": {{"version": "2.0"}}, {member}}}"#);
    assert!(load(with(format!(r#""extras": {}{}"#, "[".repeat(200_000), "]".repeat(200_000)))).is_ok());
    assert_refused(with(format!(r#""scenes": [{}{{}}]"#, "{},".repeat(MAX_LIST))), "longer than the limit");
}

#[test]
fn a_small_file_cannot_describe_endless_geometry() {
    let zeros = |count: usize| json!({"type": "VEC3", "componentType": F32, "count": count});
    File::triangle().set("accessors/0", zeros(100_000_000)).assert_refused("would decode to more than 256 MiB");
    File::triangle().set("accessors/0", zeros(4_000_000_000)).assert_refused("vertices are more than the limit");

    let mut file = File::triangle();
    file.set("accessors/0", zeros(300_000)).set("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", 1);
    file.set("accessors/1", zeros(MAX_DRAWS + 1)).assert_refused("parts after instancing are more than the limit");
    file.set("accessors/1", zeros(20_000)).assert_refused("2000000000 triangles, lines and points after instancing");

    let mut file = File::triangle();
    file.set("accessors/0", zeros(300_000)).primitive("targets", vec![json!({"POSITION": 0}); 100]);
    file.assert_refused("would decode to more");
    file.primitive("targets", json!([{"POSITION": 0}])).set("nodes", vec![json!({"mesh": 0}); 100]).set("scenes", ());
    file.assert_refused("would decode to more");
}
