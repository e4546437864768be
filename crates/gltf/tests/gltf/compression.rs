use draco_core::{DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute};
use meshoptimizer_rs::{Workspace, codec};
use pellucid_frame::Map;
use pellucid_io::ErrorKind;
use serde_json::json;

use crate::fixture::*;
use crate::materials::with_material;

const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
const INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];

/// Encoders may reorder triangles and start them at any corner.
#[track_caller]
fn assert_square(file: &File) {
    let corners = corners(&file.part());
    let rotations = |t: &[[f32; 3]]| [[t[0], t[1], t[2]], [t[1], t[2], t[0]], [t[2], t[0], t[1]]];
    let found: Vec<_> = corners.chunks(3).flat_map(rotations).collect();
    let expected = INDICES.map(|index| SQUARE[index as usize]);
    assert!(
        corners.len() == 6 && expected.as_chunks().0.iter().all(|triangle| found.contains(triangle)),
        "{corners:?}"
    );
}

/// The square with a red that is its x, compressed with Draco.
pub fn draco() -> File {
    let mut mesh = draco_core::Mesh::new();
    let colors = SQUARE.map(|position| [position[0] as u8 * 255, 0, 51]);
    let attributes = [
        (GeometryAttributeType::Color, DataType::Uint8, colors.as_flattened()),
        (GeometryAttributeType::Position, DataType::Float32, bytemuck::cast_slice(&SQUARE)),
    ];
    for (kind, component, bytes) in attributes {
        let mut attribute = PointAttribute::new();
        attribute.init(kind, 3, component, false, 4);
        attribute.buffer_mut().write(0, bytes);
        mesh.add_attribute(attribute);
    }
    mesh.set_num_faces(2);
    mesh.set_faces_from_flat_indices(&INDICES);
    let (mut encoder, mut encoded) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut encoded).unwrap();

    let mut file = File::triangle();
    let view = file.view(encoded.data());
    let accessors = [("VEC3", F32, 4), ("VEC3", U8, 4), ("SCALAR", U16, 6)];
    file.set(
        "accessors",
        accessors.map(|(element, code, count)| json!({"type": element, "componentType": code, "count": count})),
    );
    file.primitive("attributes/COLOR_0", 1).primitive("indices", 2);
    let extension = json!({"bufferView": view, "attributes": {"COLOR_0": 0, "POSITION": 1}});
    file.primitive("extensions/KHR_draco_mesh_compression", extension).clone()
}

/// The square in meshoptimizer's codecs. The positions are written as mantissa × 2^exponent, and filtered.
pub fn meshopt() -> File {
    let workspace = &mut Workspace::default();
    let positions = SQUARE.map(|position| position.map(|x| -2i32 << 24 | (x * 4.0) as i32));
    let vertices = codec::encode_vertex_buffer(bytemuck::cast_slice(&positions), 4, 12, Default::default(), workspace);
    let indices = codec::encode_index_buffer(&INDICES, Default::default(), workspace);
    let mut file = File::with_positions(&SQUARE);
    file.indices(&[0; 6]).set("buffers/1", json!({"byteLength": 60, "uri": "never-read.bin"}));
    let streams = [(vertices, "ATTRIBUTES", "EXPONENTIAL", 4, 12), (indices, "TRIANGLES", "NONE", 6, 2)];
    for (index, (bytes, mode, filter, count, stride)) in streams.into_iter().enumerate() {
        let stored = file.view(&bytes.unwrap());
        let stored = file.json["bufferViews"][stored].clone();
        let how = format!("bufferViews/{index}/extensions/EXT_meshopt_compression");
        file.set(&format!("bufferViews/{index}/buffer"), 1).set(&how, stored);
        for (key, value) in
            [("mode", json!(mode)), ("filter", json!(filter)), ("count", json!(count)), ("byteStride", json!(stride))]
        {
            file.set(&format!("{how}/{key}"), value);
        }
    }
    file
}

/// A KTX2 file of one UASTC block in its solid-colour mode, written from the two formats' specifications.
fn ktx2(side: u32, color: [u8; 4]) -> Vec<u8> {
    let header = [0, 1, side, side, 0, 0, 1, 1, 0];
    let index = [104, 44, 0, 0, 0, 0, 0, 0];
    let level = [160, 0, 16, 0, 16, 0];
    let descriptor =
        [44, 0, 40 << 16 | 2, 2 << 16 | 1 << 8 | 166, 3 << 8 | 3, 16, 0, 3 << 24 | 127 << 16, 0, 0, u32::MAX];
    let words = [&header[..], &index, &level, &descriptor, &[0; 3]].concat();
    let block = 0x17 | u128::from(u32::from_le_bytes(color)) << 5;
    [b"\xabKTX 20\xbb\r\n\x1a\n", bytemuck::cast_slice(&words), &block.to_le_bytes()].concat()
}

pub fn basis(side: u32) -> File {
    let mut file = with_material(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
    let view = file.view(&ktx2(side, [10, 20, 30, 40]));
    file.set("images", json!([{"bufferView": view}]));
    file.set("textures", json!([{"extensions": {"KHR_texture_basisu": {"source": 0}}}])).clone()
}

#[test]
fn draco_gives_back_its_mesh() {
    assert_square(&draco());
    let mesh = draco().part().mesh;
    assert!(mesh.positions().iter().zip(mesh.colors()).all(|(position, color)| *color == [position[0], 0.0, 0.2, 1.0]));
}

#[test]
fn draco_may_not_decode_to_more_than_it_declares() {
    draco().set("accessors/2/count", 1).assert_refused("mesh 0: its Draco data cannot be decoded");
    draco().primitive("extensions/KHR_draco_mesh_compression/attributes/POSITION", 9).assert_refused("no attribute 9");
}

#[test]
fn meshopt_gives_back_its_mesh_without_the_fallback() {
    assert_square(&meshopt());
}

#[test]
fn damaged_or_oversized_meshopt_data_is_refused() {
    let how = "bufferViews/0/extensions/EXT_meshopt_compression";
    meshopt().set(&format!("{how}/byteLength"), 9).assert_refused("buffer view 0: its meshopt data cannot be decoded");
    meshopt().set(&format!("{how}/count"), 1e9).assert_refused("would decode to more");
}

#[test]
fn a_basis_texture_decodes_at_a_size_that_cuts_its_block() {
    let material = basis(3).part().material;
    assert_eq!(material.maps[&Map::Color].image.texels(), [[10, 20, 30, 40]; 9]);
}

#[test]
fn a_basis_texture_past_the_size_limit_is_refused() {
    assert_eq!(load(basis(1 << 20).glb()).unwrap_err().kind, ErrorKind::Refused);
}
