use std::collections::HashMap;
use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use pellucid_frame::{Mesh, Topology};

use crate::scene;

const SOLIDS: [(&str, f32); 5] = [
    ("cube", 1.0),
    ("sphere", PI / 6.0),
    ("cylinder", PI / 4.0),
    ("cone", PI / 12.0),
    ("torus", 2.0 * PI * PI * 0.375 * 0.125 * 0.125),
];

fn shape(name: &str) -> Arc<Mesh> {
    scene(&format!("[[object]]\nshape = '{name}'")).nodes[0].parts[0].mesh.clone()
}

fn triangles<T: Copy, U: From<T>>(mesh: &Mesh, values: &[T]) -> Vec<[U; 3]> {
    mesh.indices().as_chunks().0.iter().map(|corners| corners.map(|index| values[index as usize].into())).collect()
}

#[test]
fn solids_are_closed_and_have_their_volumes() {
    for (name, expected) in SOLIDS {
        let mesh = shape(name);
        let triangles: Vec<[Vec3; 3]> = triangles(&mesh, mesh.positions());
        let volume: f32 = triangles.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum();
        assert!((volume / expected - 1.0).abs() < 0.02, "{name}: {volume}");
        let bits = |point: &Vec3| (*point + Vec3::ZERO).to_array().map(f32::to_bits);
        let mut edges = HashMap::new();
        for (from, to) in triangles.iter().flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]) {
            assert!(edges.insert((bits(from), bits(to)), ()).is_none(), "{name} has an edge twice");
        }
        assert!(edges.keys().all(|(from, to)| edges.contains_key(&(*to, *from))), "{name} has a crack");
    }
}

#[test]
fn normals_agree_with_winding_and_textures_are_upright_and_not_mirrored() {
    for name in SOLIDS.map(|(name, _)| name).into_iter().chain(["quad", "crossed-quads", "disc"]) {
        let mesh = shape(name);
        let (points, normals): (Vec<[Vec3; 3]>, Vec<[Vec3; 3]>) =
            (triangles(&mesh, mesh.positions()), triangles(&mesh, mesh.normals()));
        let uvs: Vec<[Vec2; 3]> = triangles(&mesh, mesh.uvs(0));
        for (([a, b, c], normals), [p, q, r]) in points.into_iter().zip(normals).zip(uvs) {
            let facing = (b - a).cross(c - a).normalize();
            assert!(normals.iter().all(|normal| normal.is_normalized() && normal.dot(facing) > 0.95), "{name}");
            let area = (q - p).perp_dot(r - p);
            assert!(area < 0.0, "{name} is mirrored");
            let down = ((c - a) * (q - p).x - (b - a) * (r - p).x) / area;
            let outer_side = facing.y.abs() < 0.9 && facing.dot(a.with_y(0.0)) >= 0.0;
            assert!(!outer_side || down.y < 0.0, "{name} is upside down");
        }
    }
}

#[test]
fn a_quad_faces_z_and_takes_corners_from_the_bottom_left() {
    let scene = scene("[[object]]\nshape = 'quad'\ncolors = ['red', 'lime', 'blue', 'white']");
    let mesh = &scene.nodes[0].parts[0].mesh;
    assert_eq!(mesh.positions(), [[-0.5, -0.5, 0.0], [0.5, -0.5, 0.0], [0.5, 0.5, 0.0], [-0.5, 0.5, 0.0]]);
    assert_eq!(mesh.uvs(0), [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]]);
    assert_eq!((mesh.normals()[0], mesh.colors()[1]), ([0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0]));
}

#[test]
fn a_mesh_may_have_triangles_lines_and_points() {
    let scene = scene(
        "[[object]]
         positions = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
         normals = [[0, 0, 2], [0, 0, 2], [0, 0, 2]]
         triangles = [[0, 1, 2]]
         lines = [[0, 1], [1, 2]]
         points = true",
    );
    let parts = &scene.nodes[0].parts;
    let counts: Vec<_> = parts.iter().map(|part| (part.mesh.topology(), part.mesh.primitive_count())).collect();
    assert_eq!(counts, [(Topology::Triangles, 1), (Topology::Lines, 2), (Topology::Points, 3)]);
    assert_eq!(parts[0].mesh.normals(), [[0.0, 0.0, 1.0]; 3]);
}
