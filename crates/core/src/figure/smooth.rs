//! Normals for a mesh that has none: smooth across gentle bends, and sharp at creases.

use glam::Vec3A;
use pellucid_frame::{Mesh, MeshData};
use rayon::prelude::*;

use super::adjacency::{CHUNK, weld};
use crate::corners::{at_corners, normal_shares, unit_normal};

/// About the most faces that one normal is made from, so that the hub of a large fan takes linear time.
const MOST_FACES: usize = 64;

/// The same triangles, with a vertex for each corner. Faces that meet at a point share their shading there if the cosine
/// between them is above `crease`.
pub(super) fn smooth(mesh: &Mesh, crease: f64) -> MeshData {
    let (indices, welded) = (mesh.indices(), weld(mesh.positions()));
    let face = |corners: &[u32; 3]| Face::new(corners.map(|index| mesh.positions()[index as usize].into()));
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
            if f64::from(face.normal.dot(own)) > crease { face.shares[other as usize % 3].into() } else { Vec3A::ZERO }
        });
        unit_normal(shares.sum()).normalize_or(own).to_array()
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
    shares: [[f32; 3]; 3],
}

impl Face {
    fn new(corners: [Vec3A; 3]) -> Self {
        let shares = normal_shares(corners);
        Self { normal: unit_normal(shares.iter().sum()), shares: shares.map(Into::into) }
    }
}
