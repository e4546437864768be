//! Finds the pairs of triangles that are one flat surface, such as the halves of a sprite or a pane. Along their diagonal
//! the first stands for both, which saves a patch in each block there and lets the other fill it.

use glam::Vec4;
use pellucid_frame::{MeshData, Topology};

use super::Contents;
use super::setup::Batch;
use crate::plan::{DrawPlan, ROUNDING, Rank, Route};
use crate::simd::*;

/// A bit for each triangle of a batch that is the second of a pair. The batch's places start at `first`.
///
/// Both must be fat, so that the first's planes still hold a block's width beyond the diagonal.
pub fn find_twins<S: Simd>(batch: &mut Batch<S>, draw: &DrawPlan, contents: &Contents, first: usize) -> u64 {
    let (mesh, mut twins) = (draw.draw.mesh.padded(), 0);
    let candidates = batch.fat & batch.fat << 1;
    let applies = draw.route == Route::Ranked(Rank::Depth) && mesh.topology == Topology::Triangles;
    if candidates == 0 || !applies || !contents.pieces_within(first..first + LANES).is_empty() {
        return 0;
    }
    for lane in set_bits(candidates) {
        let [one, other] = each!(k < 2, contents.triangles[first + lane - 1 + k] as usize);
        if twins >> (lane - 1) & 1 == 0
            && batch.face_the_same_way(lane - 1, lane)
            && is_parallelogram(mesh, each!(k < 2, mesh.indices.as_chunks().0[[one, other][k]]))
        {
            twins |= 1 << lane;
            let ranks = &mut batch.ranks;
            ranks.nearest[lane - 1] = ranks.nearest[lane - 1].max(ranks.nearest[lane]);
            ranks.farthest[lane - 1] = ranks.farthest[lane - 1].min(ranks.farthest[lane]);
        }
    }
    twins
}

/// Whether two triangles share an edge, and make a parallelogram in their positions and in every attribute.
fn is_parallelogram(mesh: &MeshData, [one, other]: [[u32; 3]; 2]) -> bool {
    let lone = |of: [u32; 3], among: [u32; 3]| (0..3).find(|&k| !among.contains(&of[k]));
    let (Some(own), Some(far)) = (lone(one, other), lone(other, one)) else { return false };
    let corners = [one[own], one[(own + 1) % 3], other[far], one[(own + 2) % 3]];
    other.contains(&corners[1])
        && other.contains(&corners[3])
        && is_even(&mesh.positions, corners)
        && is_even(&mesh.colors, corners)
        && is_even(&mesh.normals, corners)
        && is_even(&mesh.tangents, corners)
        && mesh.uvs.iter().all(|uvs| is_even(uvs, corners))
}

/// Whether opposite corners have the same sum, but for the rounding of what is stored.
fn is_even<const WIDTH: usize>(attribute: &[[f32; WIDTH]], corners: [u32; 4]) -> bool {
    if attribute.is_empty() {
        return true;
    }
    let [a, b, c, d] = each!(n < 4, {
        let value = attribute[corners[n] as usize];
        Vec4::from(each!(k < 4, value[k.min(WIDTH - 1)]))
    });
    ((a - b) + (c - d)).abs().cmple((a.abs() + b.abs() + c.abs() + d.abs()) * ROUNDING).all()
}
