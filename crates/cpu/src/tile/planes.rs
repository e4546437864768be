//! What orders the fragments of each triangle, by its place in the tile's contents.

use super::Pass;
use crate::simd::*;

/// Ranks are kept above this, so that 0 can stand for no fragment.
pub const LEAST_RANK: f32 = 1e-30;

#[derive(Default)]
pub struct Planes {
    /// Depth at the tile's first pixel, its steps across and down, and how far rounding may have moved it: depths tie
    /// where those margins meet.
    pub depths: Vec<Quad>,
    /// The same for ranks, unless those are the depths.
    ranks: Vec<Quad>,
}

impl Planes {
    #[inline(always)]
    pub fn ranks<const N: usize>(&self, pass: &Pass<N>) -> &[Quad] {
        if pass.plan.ranks_by_depth { &self.depths } else { &self.ranks }
    }

    /// Stores sixteen triangles' planes.
    #[inline(always)]
    pub fn store<S: Simd, const N: usize>(&mut self, pass: &Pass<N>, first: usize, depth: [F<S>; 4], rank: [F<S>; 4]) {
        grow(&mut self.depths, first + LANES, [0.0; 4]);
        store_quads(depth, &mut self.depths[first..], 1);
        if !pass.plan.ranks_by_depth {
            grow(&mut self.ranks, first + LANES, [0.0; 4]);
            store_quads(rank, &mut self.ranks[first..], 1);
        }
    }
}
