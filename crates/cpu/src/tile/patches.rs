//! Cuts ranked triangles into patches, which are what gets ordered: the part of one triangle in one block.

use super::cover::Cover;
use super::coverage::Coverage;
use super::reach::RECORD_BIT;
use super::setup::Batch;
use crate::grid::BLOCKS;
use crate::simd::*;

/// Parallel arrays, which may be longer than the count. The first patch is a stand-in, so that none has the number 0.
pub struct Patches {
    /// The words of its coverage; the bits of its least rank, margin included; and its source, as [`super::locate`] takes it.
    pub quads: Vec<[i32; 4]>,
    /// The bits of its greatest rank, until they are dealt out.
    pub nearest: Vec<i32>,
    /// Its triangle's place in the contents, over its block; with the sign bit if it has been emptied.
    pub origins: Vec<i32>,
    count: usize,
    /// The least of all the ranks, and the greatest.
    pub range: [i32; 2],
}

/// The bits of an origin that hold the block.
pub const BLOCK_BITS: u32 = BLOCKS.ilog2();

impl Patches {
    pub fn new() -> Self {
        Self { quads: vec![[0; 4]], nearest: vec![0], origins: vec![0], count: 1, range: [0; 2] }
    }

    pub fn clear(&mut self) {
        (self.count, self.range) = (1, [i32::MAX, 0]);
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.count
    }

    /// Takes all but these samples from a patch.
    #[inline(always)]
    pub fn trim(&mut self, number: usize, kept: Coverage) {
        let [low, high, ..] = &mut self.quads[number];
        [*low, *high] = Coverage([*low, *high]).and(kept).0;
        self.origins[number] |= i32::from(*low | *high == 0) << 31;
    }

    /// Adds what a batch covers. Its places start at `first`.
    #[inline(never)]
    pub fn add<S: Simd, const N: usize>(&mut self, batch: &Batch<S>, cover: &Cover, first: usize) {
        let Self { quads, nearest, origins, count, range } = self;
        let (simd, start) = (batch.top.simd, *count);
        *count += cover.count;
        grow(quads, *count + LANES, [0; 4]);
        grow(nearest, *count + LANES, 0);
        grow(origins, *count + LANES, 0);
        kernel!(simd, {
            let (ranks, live) = (&batch.ranks, M::from_bitmask(simd, batch.live));
            range[0] = range[0].min(live.select(ranks.farthest.bits(), simd.i(i32::MAX)).reduce_min());
            range[1] = range[1].max(ranks.nearest.bits().only(live).reduce_max());
            for (from, to) in (0..cover.count).step_by(LANES).map(|from| (from, start + from)) {
                let visits = simd.load(&cover.visits[from..]);
                let (lanes, [x, y]) =
                    ((visits >> RECORD_BIT) & 15, each!(k < 2, ((visits >> (2 + 3 * k as u32)) & 28).float()));
                let middle =
                    pick(&ranks.across, lanes).fma(x, pick(&ranks.down, lanes).fma(y, pick(&ranks.middle, lanes)));
                let (half, farthest) = (pick(&ranks.half, lanes), pick(&ranks.farthest, lanes));
                // A plane that is not a number gets the triangle's own bounds.
                let near = (middle + half).at_most(pick(&ranks.nearest, lanes)).at_least(farthest);
                let far = (middle - half).at_least(farthest).at_most(near);
                let [low, high] = cover.covered::<S, N>(simd, from);
                store_quads([low.as_float(), high.as_float(), far, far], bytemuck::cast_slice_mut(&mut quads[to..]), 1);
                near.bits().store_slice(&mut nearest[to..][..LANES]);
                ((lanes + first as i32) << BLOCK_BITS | (visits >> 4) & 63).store_slice(&mut origins[to..][..LANES]);
            }
        })
    }
}
