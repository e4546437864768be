//! The parts of small scenes.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec3};
use pellucid_frame::{
    Draw, Environment, Frame, Image, Map, Material, Mesh, MeshData, Projection, Sampler, Samples, Texture, View,
};

/// Every sample count.
pub const SAMPLES: [Samples; 4] = [Samples::One, Samples::Four, Samples::Eight, Samples::Sixteen];

/// An empty frame on black, seen from (0, 0, 5). The picture's longer side spans -1..1 at z = 0.
pub fn stage(size: [u32; 2], projection: Projection) -> Frame {
    let center = DVec2::from(size.map(f64::from)) / 2.0;
    let focal = DVec2::splat(center.max_element() * if projection == Projection::Perspective { 5.0 } else { 1.0 });
    let (eye, rotation) = (DVec3::Z * 5.0, DMat3::IDENTITY);
    let view = View { eye, rotation, projection, focal, skew: 0.0, center, near: 0.1, far: 100.0 };
    Frame { environment: Environment::Uniform([0.0; 3]), ..Frame::new(size, view) }
}

/// An empty frame in which the point (x, -y, z) is x pixels right of the top left corner and y down.
pub fn canvas(size: [u32; 2]) -> Frame {
    let mut frame = stage(size, Projection::Orthographic);
    (frame.view.focal, frame.view.center) = (DVec2::ONE, DVec2::ZERO);
    frame
}

/// The world point at a place in the picture and a distance along the view axis.
pub fn unproject(view: &View, place: DVec2, distance: f64) -> DVec3 {
    let offset = (place - view.center) * if view.projection == Projection::Perspective { distance } else { 1.0 };
    let y = -offset.y / view.focal.y;
    view.eye + view.rotation.transpose() * DVec3::new((offset.x - view.skew * y) / view.focal.x, y, -distance)
}

/// An unlit, two-sided material.
pub fn unlit(color: [f32; 4]) -> Material {
    Material { color, unlit: true, ..Material::default() }
}

/// An image from a function of column and row.
pub fn image([width, height]: [u32; 2], mut texel: impl FnMut(u32, u32) -> [u8; 4]) -> Arc<Image> {
    let texels = (0..width * height).map(|k| texel(k % width, k / width)).collect();
    Arc::new(Image::new([width, height], texels).expect("the size is allowed"))
}

/// A material with one more texture.
pub fn with_map(mut material: Material, map: Map, image: Arc<Image>, sampler: Sampler) -> Material {
    material.maps.insert(map, Texture { sampler, ..Texture::new(image) });
    material
}

/// A draw in place, with id 1.
pub fn draw(mesh: MeshData, material: Material) -> Draw {
    Draw::new(Arc::new(Mesh::new(mesh).expect("the mesh is valid")), Arc::new(material), DAffine3::IDENTITY, 1)
}

/// Separate triangles, three corners each.
pub fn triangles(positions: Vec<[f32; 3]>) -> MeshData {
    MeshData { indices: (0..positions.len() as u32).collect(), positions, ..MeshData::default() }
}

/// A surface over the unit square of (u, v), cut into cells of two triangles. It faces along v × u.
pub fn grid([across, down]: [u32; 2], mut point: impl FnMut(f32, f32) -> [f32; 3]) -> MeshData {
    let row = across + 1;
    let uvs: Vec<_> =
        (0..row * (down + 1)).map(|k| [(k % row) as f32 / across as f32, (k / row) as f32 / down as f32]).collect();
    let cell = |k: u32| [0, row, row + 1, 0, row + 1, 1].map(|corner| k / across * row + k % across + corner);
    let (indices, positions) =
        ((0..across * down).flat_map(cell).collect(), uvs.iter().map(|&[u, v]| point(u, v)).collect());
    MeshData { indices, positions, uvs: vec![uvs], ..MeshData::default() }
}

/// A square from -half to half in x and y that faces +Z, with its texture upright.
pub fn square(half: f32, z: f32) -> MeshData {
    grid([1, 1], |u, v| [(2.0 * u - 1.0) * half, (1.0 - 2.0 * v) * half, z])
}

/// A rectangle on a [`canvas`], from left, top, right and bottom in pixels.
pub fn rectangle([left, top, right, bottom]: [f32; 4], z: f32) -> MeshData {
    grid([1, 1], |u, v| [left + (right - left) * u, -top - (bottom - top) * v, z])
}

/// A cube around the origin that faces outwards.
pub fn cube(half: f32) -> MeshData {
    let face = |normal: Vec3| {
        let right = Vec3::new(normal.z, normal.x, normal.y);
        let corner = |(x, y): (f32, f32)| ((normal + right * x + normal.cross(right) * y) * half).to_array();
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner)
    };
    triangles(Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).flat_map(face).collect())
}

/// A closed sphere around the origin that faces outwards, with normals.
pub fn sphere(radius: f32, rings: u32) -> MeshData {
    let mut mesh = grid([2 * rings, rings], |u, v| {
        // The seam and the poles repeat exactly the same points, so that there is no gap.
        let (turn, across) = (u.fract() * TAU, (v.fract() * PI).sin());
        [across * turn.sin(), (v * PI).cos(), across * turn.cos()]
    });
    mesh.normals = mesh.positions.clone();
    mesh.positions.iter_mut().for_each(|point| *point = point.map(|axis| axis * radius));
    mesh
}

/// The frame with its draws in every order, each as it is and with its triangles reversed.
pub fn in_every_order(frame: &Frame) -> Vec<Frame> {
    let mut orders = vec![Vec::new()];
    for draw in &frame.draws {
        let inserted = |order: &Vec<Draw>, at| [&order[..at], std::slice::from_ref(draw), &order[at..]].concat();
        orders = orders.iter().flat_map(|order| (0..=order.len()).map(move |at| inserted(order, at))).collect();
    }
    let reversed = |draw: &Draw| reordered(draw, |primitives| primitives.reverse());
    let both = |draws: Vec<Draw>| [draws.iter().map(reversed).collect(), draws];
    orders.into_iter().flat_map(both).map(|draws| Frame { draws, ..frame.clone() }).collect()
}

/// A draw with its primitives in another order.
pub fn reordered(draw: &Draw, reorder: impl FnOnce(&mut [&[u32]])) -> Draw {
    let mut primitives: Vec<_> = draw.mesh.indices().chunks(draw.mesh.topology().corners()).collect();
    reorder(&mut primitives);
    let mesh = Mesh::new(MeshData { indices: primitives.concat(), ..draw.mesh.to_data() }).expect("the mesh is valid");
    Draw { mesh: Arc::new(mesh), ..draw.clone() }
}
