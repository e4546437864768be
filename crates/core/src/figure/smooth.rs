//! Normals for a mesh that has none: smooth across gentle bends, and sharp at creases.

use glam::{DVec3, Vec3, Vec3A};
use pellucid_frame::{Mesh, MeshData};
use rayon::prelude::*;

use super::adjacency::{CHUNK, weld};

/// About the most faces that one normal is made from, so that the hub of a large fan takes linear time.
const MOST_FACES: usize = 64;

/// The same triangles, with a vertex for each corner. Faces that meet at a point share their shading there if the cosine
/// between them is above `crease`.
pub(super) fn smooth(mesh: &Mesh, crease: f64) -> MeshData {
    let (indices, welded) = (mesh.indices(), weld(mesh.positions()));
    let size = mesh.bounds().min.distance(mesh.bounds().max);
    let face =
        |corners: &[u32; 3]| Face::new(corners.map(|k| Vec3::from(mesh.positions()[k as usize]).as_dvec3() / size));
    let faces: Vec<Face> = indices.as_chunks().0.par_iter().with_min_len(CHUNK).map(face).collect();

    // The corners at a welded vertex v are `around[starts[v]..starts[v + 1]]`.
    let (mut starts, mut around) = (vec![0_u32; welded.len() + 1], vec![0_u32; indices.len()]);
    indices.iter().for_each(|&index| starts[welded[index as usize] as usize] += 1);
    (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
    for (corner, &index) in indices.iter().enumerate() {
        let start = &mut starts[welded[index as usize] as usize];
        *start -= 1;
        around[*start as usize] = corner as u32;
    }

    let normal = |corner: usize| {
        let (own, vertex) = (faces[corner / 3].normal, welded[indices[corner] as usize] as usize);
        let others = &around[starts[vertex] as usize..starts[vertex + 1] as usize];
        let shares = others.iter().step_by(others.len().div_ceil(MOST_FACES)).map(|&other| {
            let face = &faces[other as usize / 3];
            if f64::from(face.normal.dot(own)) > crease {
                face.normal * face.weights[other as usize % 3]
            } else {
                Vec3A::ZERO
            }
        });
        shares.sum::<Vec3A>().normalize_or(own).to_array()
    };
    MeshData {
        indices: (0..indices.len() as u32).collect(),
        positions: at_corners(mesh.positions(), indices),
        normals: (0..indices.len()).into_par_iter().with_min_len(CHUNK).map(normal).collect(),
        colors: at_corners(mesh.colors(), indices),
        uvs: (0..mesh.uv_sets()).map(|set| at_corners(mesh.uvs(set), indices)).collect(),
        ..MeshData::default()
    }
}

struct Face {
    normal: Vec3A,
    /// Area times each corner's angle. The area keeps a large flat face flat beside a fillet, and the angle makes the
    /// sum the same whichever diagonal cuts a rectangle.
    weights: [f32; 3],
}

impl Face {
    fn new([a, b, c]: [DVec3; 3]) -> Self {
        let [ab, bc, ca] = [b - a, c - b, a - c];
        let (normal, area) = ab.cross(bc).normalize_and_length();
        let weights = [ab.dot(ca), bc.dot(ab), ca.dot(bc)].map(|dot| (area * area.atan2(-dot)) as f32);
        Self { normal: normal.as_vec3a(), weights }
    }
}

fn at_corners<T: Copy + Send + Sync>(attribute: &[T], indices: &[u32]) -> Vec<T> {
    let indices = if attribute.is_empty() { &[] } else { indices };
    indices.par_iter().with_min_len(CHUNK).map(|&index| attribute[index as usize]).collect()
}
