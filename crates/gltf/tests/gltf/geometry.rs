use std::sync::Arc;

use pellucid_frame::Topology;
use serde_json::json;

use crate::fixture::*;

fn numbers(file: &File) -> Vec<u8> {
    corners(&file.part()).iter().map(|position| position[0] as u8).collect()
}

#[test]
fn every_mode_unrolls_as_the_specification_says() {
    let modes: [(Topology, &[u8]); 7] = [
        (Topology::Points, &[0, 1, 2, 3, 4]),
        (Topology::Lines, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4, 4, 0]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4]),
        (Topology::Triangles, &[0, 1, 2]),
        (Topology::Triangles, &[0, 1, 2, 1, 3, 2, 2, 3, 4]),
        (Topology::Triangles, &[1, 2, 0, 2, 3, 0, 3, 4, 0]),
    ];
    for (mode, (topology, expected)) in modes.into_iter().enumerate() {
        let mut file = File::with_positions(&row(5));
        assert_eq!(file.primitive("mode", mode).part().mesh.topology(), topology);
        assert_eq!(numbers(&file), expected, "mode {mode}");
        let reversed: Vec<u8> = expected.iter().map(|k| 4 - k).collect();
        assert_eq!(numbers(file.indices(&[4, 3, 2, 1, 0])), reversed, "mode {mode}, indexed");
        assert_eq!(numbers(file.indices(&[3])).len(), usize::from(mode == 0), "mode {mode}, one index");
    }
}

#[test]
fn indices_have_three_sizes() {
    let mut file = File::with_positions(&row(3));
    for accessor in [file.accessor("SCALAR", U8, &[2u8, 0, 1]), file.accessor("SCALAR", U32, &[2u32, 0, 1])] {
        assert_eq!(numbers(file.primitive("indices", accessor)), [2, 0, 1]);
    }
}

#[test]
fn interleaved_attributes_follow_their_stride_and_offsets() {
    let mut file = File::triangle();
    let vertices: Vec<[f32; 6]> = (0..3).map(|k| [9.0, k as f32, 2.0, 3.0, 0.5, k as f32]).collect();
    let view = file.view(&vertices);
    file.set(&format!("bufferViews/{view}/byteStride"), 24);
    for (name, element, offset) in [("POSITION", "VEC3", 4), ("TEXCOORD_1", "VEC2", 16)] {
        let accessor =
            json!({"bufferView": view, "byteOffset": offset, "type": element, "componentType": F32, "count": 3});
        let accessor = file.push("accessors", accessor);
        file.primitive(&format!("attributes/{name}"), accessor);
    }
    let mesh = file.part().mesh;
    assert_eq!(mesh.positions(), [[0.0, 2.0, 3.0], [1.0, 2.0, 3.0], [2.0, 2.0, 3.0]]);
    assert_eq!((mesh.uvs(0), mesh.uvs(1)), (&[][..], &[[0.5, 0.0], [0.5, 1.0], [0.5, 2.0]][..]));
}

#[test]
fn quantised_attributes_are_scaled_only_when_normalised() {
    let mut file = File::triangle();
    file.attribute("POSITION", "VEC3", I16, &[[-300i16, 0, 7]; 3]);
    let normals = file.attribute("NORMAL", "VEC3", I8, &[[-128i8, -127, 127]; 3]);
    let uvs = file.attribute("TEXCOORD_0", "VEC2", U16, &[[65535u16, 13107]; 3]);
    file.attribute("COLOR_0", "VEC3", U8, &[[255u8, 51, 0]; 3]);
    for accessor in [normals, uvs] {
        file.set(&format!("accessors/{accessor}/normalized"), true);
    }
    let mesh = file.part().mesh;
    assert_eq!((mesh.positions()[2], mesh.normals()[2]), ([-300.0, 0.0, 7.0], [-1.0, -1.0, 1.0]));
    assert_eq!((mesh.uvs(0)[2], mesh.colors()[2]), ([1.0, 0.2], [1.0, 0.2, 0.0, 1.0]));
}

#[test]
fn sparse_values_replace_stored_ones_or_zeros() {
    let mut file = File::with_positions(&row(9));
    let (places, values) = (file.view(&[1u8, 7]), file.view(&[[21f32, 0.0, 0.0], [27.0, 0.0, 0.0]]));
    let sparse =
        json!({"count": 2, "indices": {"bufferView": places, "componentType": U8}, "values": {"bufferView": values}});
    file.set("accessors/0/sparse", sparse);
    assert_eq!(numbers(&file), [0, 21, 2, 3, 4, 5, 6, 27, 8]);
    assert_eq!(numbers(file.indices(&[6, 7, 8])), [6, 27, 8]);
    assert_eq!(numbers(file.indices(&[7, 3, 1])), [27, 3, 21]);
    assert_eq!(numbers(file.set("accessors/0/bufferView", ())), [27, 0, 21]);
}

#[test]
fn a_primitive_keeps_only_its_share_of_a_large_vertex_array() {
    let mut file = File::with_positions(&row(200));
    for indices in [[100, 101, 102], [199, 0, 50]] {
        assert_eq!(file.indices(&indices).part().mesh.positions().len(), 3);
        assert_eq!(numbers(&file), indices.map(|index| index as u8));
    }
}

#[test]
fn equal_geometry_and_materials_are_shared() {
    let mut file = File::triangle();
    file.set("materials", json!([{}, {"name": "other"}])).primitive("material", 0);
    let again = json!({"attributes": {"POSITION": 0}, "material": 1});
    file.set("meshes/1/primitives", json!([again, again])).set("nodes/1/mesh", 1).set("scenes/0/nodes/1", 1);
    let scene = file.scene();
    let (first, others) = (&scene.nodes[0].parts[0], &scene.nodes[1].parts);
    assert!(Arc::ptr_eq(&first.mesh, &others[1].mesh) && Arc::ptr_eq(&others[0].material, &others[1].material));
    assert_eq!(others[0].material.name, "other");
}

#[test]
fn triangles_that_are_not_finite_are_dropped_with_a_warning() {
    let mut positions = row(6);
    positions[4][1] = f32::NAN;
    let mut file = File::with_positions(&positions);
    file.attribute("NORMAL", "VEC3", F32, &[[f32::NAN, 1.0, f32::INFINITY]; 6]);
    let loaded = load(file.glb()).unwrap();
    let part = &loaded.scene.nodes[0].parts[0];
    assert_eq!((corners(part), part.mesh.normals()[0]), (row(3), [0.0, 1.0, 0.0]));
    assert!(loaded.warnings[0].message.starts_with("dropped 1 "));
}

#[test]
fn a_primitive_without_positions_is_skipped() {
    assert!(File::triangle().primitive("attributes", json!({"NORMAL": 0})).scene().nodes[0].parts.is_empty());
}
