//! Cuts ranked triangles into patches, which are what gets ordered: the part of one triangle in one block.

use pellucid_frame::Compare;

use super::block::Block;
use super::coverage::Coverage;
use super::planes::Planes;
use super::reach::{MOST_VISITS, RECORD_BIT, Reach, Visit};
use super::setup::Batch;
use super::{Depths, Pass, Target};
use crate::simd::*;

/// Parallel arrays, which may be longer than the count. The first patch is a stand-in, so that none has the number 0.
pub struct Patches {
    /// The words of its coverage; the bits of its least rank, margin included; and its source, as [`super::locate`] takes it.
    pub quads: Vec<[i32; 4]>,
    /// The bits of its greatest rank.
    pub nearest: Vec<i32>,
    /// Its triangle's place in the contents, over its block.
    pub origins: Vec<i32>,
    count: usize,
    /// The least of all the ranks, and the greatest.
    pub range: [i32; 2],
    pub latest: Box<Latest>,
}

/// The bits of an origin that hold the block.
pub const BLOCK_BITS: u32 = super::BLOCKS.ilog2();

/// The visits of the last batch that became patches.
#[derive(bytemuck::Zeroable)]
pub struct Latest {
    pub visits: [i32; MOST_VISITS + LANES],
    pub covered: [[i32; MOST_VISITS + LANES]; 2],
    pub count: usize,
}

impl Latest {
    /// Writes the next, and keeps it unless it is empty.
    #[inline(always)]
    fn keep<const N: usize>(&mut self, count: &mut usize, visit: Visit, covered: Coverage) {
        let at = *count % MOST_VISITS;
        (self.visits[at], self.covered[0][at]) = (visit.0, covered.0[0]);
        if N > 1 {
            self.covered[1][at] = covered.0[1];
        }
        *count += usize::from(!covered.is_empty());
    }

    /// The words of sixteen coverages.
    #[inline(always)]
    pub fn covered<S: Simd, const N: usize>(&self, simd: S, first: usize) -> [I<S>; 2] {
        each!(k < 2, if k < N { simd.load(&self.covered[k][first..]) } else { simd.i(0) })
    }

    /// Keeps the visits that cover a sample.
    #[inline(never)]
    fn cover<S: Simd, const N: usize>(&mut self, batch: &Batch<S>, reach: &Reach) {
        let (simd, (crossed, filled)) = (batch.top.simd, reach.visits().split_at(reach.crossed()));
        kernel!(simd, {
            let mut count = 0;
            if let Some(edges) = &batch.short_edges::<N>() {
                for &visit in crossed {
                    self.keep::<N>(&mut count, visit, in_memory(edges).cover(visit.lane(), visit.block()));
                }
            } else {
                for &visit in crossed {
                    let outside = batch.outside::<N>(visit.lane(), &Block::new(simd, visit.block()));
                    self.keep::<N>(&mut count, visit, Coverage::full::<N>().without(Coverage::negative(outside)));
                }
            }
            self.count = count + filled.len();
            if !filled.is_empty() {
                self.visits[count..self.count].copy_from_slice(bytemuck::cast_slice(filled));
                each!(k < 2, self.covered[k][count..self.count].fill(Coverage::full::<N>().0[k]));
            }
        })
    }

    /// Keeps what passes the depth test in the blocks that are `tested`.
    #[inline(never)]
    fn test_depth<S: Simd, const N: usize>(
        &mut self,
        pass: &Pass<N>,
        planes: &[Quad],
        target: &Target<S>,
        tested: u64,
    ) {
        let simd = target.simd();
        kernel!(simd, {
            let mut count = 0;
            for at in 0..self.count {
                let visit = Visit(self.visits[at]);
                let mut covered = Coverage(each!(k < 2, if k < N { self.covered[k][at] } else { 0 }));
                if tested >> visit.block() & 1 != 0 {
                    let (block, all) = (Block::new(simd, visit.block()), [M::splat(simd, true); N]);
                    let depths = Depths::on(pass, &planes[visit.lane()], &block);
                    let passing = depths.passing(pass.depth_func, all, target.depths(block.number));
                    covered = covered.and(Coverage::negative(each!(s < N, passing[s].to_vector())));
                }
                self.keep::<N>(&mut count, visit, covered);
            }
            self.count = count;
        })
    }
}

impl Patches {
    pub fn new() -> Self {
        let latest = bytemuck::zeroed_box();
        Self { quads: vec![[0; 4]], nearest: vec![0], origins: vec![0], count: 1, range: [0; 2], latest }
    }

    pub fn clear(&mut self) {
        (self.count, self.range) = (1, [i32::MAX, 0]);
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.count
    }

    /// Adds those visits of a batch that cover a sample and pass the depth test, and tells whether there are any. The
    /// batch's places start at `first`.
    #[inline(never)]
    pub fn add<S: Simd, const N: usize>(
        &mut self,
        pass: &Pass<N>,
        (batch, reach): (&Batch<S>, &Reach),
        first: usize,
        planes: &Planes,
        target: &Target<S>,
    ) -> bool {
        let Self { quads, nearest, origins, count, range, latest } = self;
        latest.cover::<S, N>(batch, reach);
        let tested = if pass.plan.always_tests { u64::MAX } else { target.drawn };
        if tested != 0 && pass.depth_func != Compare::Always {
            latest.test_depth(pass, &planes.depths[first..], target, tested);
        }
        let (simd, start) = (batch.top.simd, *count);
        *count += latest.count;
        if origins.len() < *count + LANES {
            let room = 2 * (*count + LANES);
            quads.resize(room, [0; 4]);
            nearest.resize(room, 0);
            origins.resize(room, 0);
        }
        kernel!(simd, {
            let (ranks, live) = (&batch.ranks, M::from_bitmask(simd, batch.live));
            range[0] = range[0].min(live.select(ranks.farthest.bits(), simd.i(i32::MAX)).reduce_min());
            range[1] = range[1].max(ranks.nearest.bits().only(live).reduce_max());
            for (from, to) in (0..latest.count).step_by(LANES).map(|from| (from, start + from)) {
                let visits = simd.load(&latest.visits[from..]);
                let (lanes, [x, y]) =
                    ((visits >> RECORD_BIT) & 15, each!(k < 2, ((visits >> (2 + 3 * k as u32)) & 28).float()));
                let middle =
                    pick(&ranks.across, lanes).fma(x, pick(&ranks.down, lanes).fma(y, pick(&ranks.middle, lanes)));
                let (half, farthest) = (pick(&ranks.half, lanes), pick(&ranks.farthest, lanes));
                // A plane that is not a number gets the triangle's own bounds.
                let near = (middle + half).at_most(pick(&ranks.nearest, lanes)).at_least(farthest);
                let far = (middle - half).at_least(farthest).at_most(near);
                let [low, high] = latest.covered::<S, N>(simd, from);
                store_quads([low.as_float(), high.as_float(), far, far], bytemuck::cast_slice_mut(&mut quads[to..]), 1);
                near.bits().store_slice(&mut nearest[to..][..LANES]);
                ((lanes + first as i32) << BLOCK_BITS | (visits >> 4) & 63).store_slice(&mut origins[to..][..LANES]);
            }
            latest.count > 0
        })
    }
}
