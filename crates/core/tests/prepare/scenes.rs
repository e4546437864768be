//! Small scenes, and ways to measure frames.

use clap::Parser;
use glam::{DVec2, DVec3};
use pellucid_core::{Error, Node, Part, RenderOptions, Scene, Transform, prepare};
use pellucid_frame::{Bounds, Draw, Frame, Material, Mesh, MeshData, Topology};

#[derive(Parser)]
struct Call {
    #[command(flatten)]
    options: RenderOptions,
}

pub fn try_flags(line: &str) -> Result<RenderOptions, String> {
    let words = std::iter::once("pellucid").chain(line.split_whitespace());
    Call::try_parse_from(words).map(|call| call.options).map_err(|error| error.to_string())
}

pub fn flags(line: &str) -> RenderOptions {
    try_flags(line).unwrap()
}

pub fn frame(scene: &Scene, line: &str) -> Frame {
    prepare(scene, &flags(line), 0).unwrap()
}

pub fn refusal(scene: &Scene, line: &str) -> Error {
    prepare(scene, &flags(line), 0).unwrap_err()
}

/// From -1 to 1, with three vertices of its own for each triangle, as in STL.
pub fn cube_data() -> MeshData {
    let mut positions = Vec::new();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
        for [u, v] in [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]] {
            let mut corner = [side, u * side, v];
            corner.rotate_right(axis);
            positions.push(corner);
        }
    }
    MeshData { indices: (0..36).collect(), positions, ..MeshData::default() }
}

pub fn cube() -> Mesh {
    Mesh::new(cube_data()).unwrap()
}

/// From -1 to 1 in the plane z = 0.
pub fn quad() -> Mesh {
    let positions = vec![[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
    Mesh::new(MeshData { indices: vec![0, 1, 2, 0, 2, 3], positions, ..MeshData::default() }).unwrap()
}

pub fn points(positions: Vec<[f32; 3]>) -> Mesh {
    let indices = (0..positions.len() as u32).collect();
    Mesh::new(MeshData { topology: Topology::Points, indices, positions, ..MeshData::default() }).unwrap()
}

pub fn alpha(alpha: f32) -> Material {
    Material { color: [1.0, 1.0, 1.0, alpha], ..Material::default() }
}

pub fn at(place: [f64; 3]) -> Transform {
    Transform { translation: place.into(), ..Transform::default() }
}

pub fn node(name: &str, mesh: Mesh, material: Material, place: [f64; 3]) -> Node {
    Node { name: name.into(), parts: vec![Part::new(mesh, material)], transform: at(place), ..Node::default() }
}

pub fn cube_node(name: &str, place: [f64; 3]) -> Node {
    node(name, cube(), alpha(1.0), place)
}

pub fn scene(nodes: impl Into<Vec<Node>>) -> Scene {
    Scene { nodes: nodes.into(), ..Scene::default() }
}

pub fn one_cube() -> Scene {
    scene([cube_node("cube", [0.0; 3])])
}

pub fn ids(frame: &Frame) -> Vec<u32> {
    frame.draws.iter().map(|draw| draw.id).collect()
}

/// The corners of a draw's primitives in the world.
pub fn corners(draw: &Draw) -> impl Iterator<Item = DVec3> {
    let positions = draw.mesh.indices().iter().map(|&index| draw.mesh.positions()[index as usize]);
    positions.map(|position| draw.transform.transform_point3(position.map(f64::from).into()))
}

/// The box around a frame's vertices, as shares of the picture's width and height, and as depth.
pub fn seen(frame: &Frame) -> Bounds {
    let size = DVec2::from(frame.size.map(f64::from)).extend(1.0);
    Bounds::around(frame.draws.iter().flat_map(corners).map(|point| frame.view.project(point) / size))
}

#[track_caller]
pub fn assert_near(actual: DVec3, expected: [f64; 3]) {
    assert!(actual.abs_diff_eq(expected.into(), 1e-6), "{actual} is not {expected:?}");
}
