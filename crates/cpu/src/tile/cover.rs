//! Which samples a batch's triangles cover in each block that they reach.

use super::block::Block;
use super::coverage::Coverage;
use super::reach::{MOST_VISITS, Reach, Visit};
use super::setup::Batch;
use super::tiny::Quarters;
use super::{Depths, Pass, Target};
use crate::grid::BLOCKS;
use crate::plan::DrawPlan;
use crate::simd::*;

/// The visits that cover a sample, triangle by triangle.
#[derive(bytemuck::Zeroable)]
pub struct Cover {
    reach: Reach,
    pub visits: [i32; MOST_VISITS + LANES],
    words: [[i32; MOST_VISITS + LANES]; 2],
    pub count: usize,
}

impl Cover {
    #[inline(always)]
    pub fn at<const N: usize>(&self, at: usize) -> (Visit, Coverage) {
        let at = at % MOST_VISITS;
        (Visit(self.visits[at]), Coverage(each!(k < 2, if k < N { self.words[k][at] } else { 0 })))
    }

    /// The words of sixteen coverages.
    #[inline(always)]
    pub fn covered<S: Simd, const N: usize>(&self, simd: S, first: usize) -> [I<S>; 2] {
        each!(k < 2, if k < N { simd.load(&self.words[k][first..]) } else { simd.i(0) })
    }

    /// For a batch whose records start at `record`. Each triangle in `twins` leaves what it covers to the one before it,
    /// in the blocks that both reach.
    #[inline(always)]
    pub fn find<S: Simd, const N: usize>(&mut self, batch: &Batch<S>, record: usize, twins: u64) {
        if batch.fat != 0 || !self.find_tiny::<S, N>(batch, record) {
            self.find_any::<S, N>(batch, record, twins);
        }
    }

    /// Does nothing, and says so, unless all the triangles are tiny.
    #[inline(never)]
    fn find_tiny<S: Simd, const N: usize>(&mut self, batch: &Batch<S>, record: usize) -> bool {
        let simd = batch.top.simd;
        kernel!(simd, {
            let Some(Quarters { visits, words }) = Quarters::of::<N>(batch, record) else { return false };
            let mut by_triangle = [[[0.0; 4]; LANES]; 3];
            for (quarters, quads) in [visits, words[0], words[1]].iter().zip(&mut by_triangle).take(1 + N) {
                store_quads(each!(k < 4, quarters[k].as_float()), quads, 1);
            }
            self.count = 0;
            for first in (0..4 * LANES).step_by(LANES) {
                let [visits, low, high] = each!(k < 3, simd.load(&bytemuck::cast_slice(&by_triangle[k])[first..]));
                self.keep::<S, N>(visits, [low, high], LANES);
            }
            true
        })
    }

    #[inline(never)]
    fn find_any<S: Simd, const N: usize>(&mut self, batch: &Batch<S>, record: usize, twins: u64) {
        let simd = batch.top.simd;
        self.reach.find::<S, N>(batch, record);
        kernel!(simd, {
            let (reach, words, full) = (&self.reach, &mut self.words, Coverage::full::<N>());
            let crossed = reach.crossed().iter().map(|&at| usize::from(at) % MOST_VISITS);
            if crossed.len() < reach.count {
                each!(k < 2, words[k][..if k < N { reach.count } else { 0 }].fill(full.0[k]));
            }
            if let Some(edges) = &batch.short_edges::<N>() {
                let edges = in_memory(edges);
                if crossed.len() == reach.count && twins == 0 {
                    // The usual case, of small triangles, needs no second pass to leave out the empty ones.
                    let mut count = 0;
                    for &visit in &reach.visits[..reach.count] {
                        let covered = edges.cover(Visit(visit).lane(), Visit(visit).block());
                        self.visits[count % MOST_VISITS] = visit;
                        set::<N>(words, count, covered);
                        count += usize::from(!covered.is_empty());
                    }
                    return self.count = count;
                }
                for at in crossed {
                    let visit = Visit(reach.visits[at]);
                    set::<N>(words, at, edges.cover(visit.lane(), visit.block()));
                }
            } else {
                for at in crossed {
                    let visit = Visit(reach.visits[at]);
                    let outside = batch.outside::<N>(visit.lane(), &Block::new(simd, visit.block()));
                    set::<N>(words, at, full.without(Coverage::negative(outside)));
                }
            }
            if twins != 0 {
                join::<N>(reach, twins, words);
            }
            self.count = 0;
            let reached = self.reach.count;
            for first in (0..reached).step_by(LANES) {
                let (visits, words) = (simd.load(&self.reach.visits[first..]), self.covered::<S, N>(simd, first));
                self.keep::<S, N>(visits, words, reached - first);
            }
        })
    }

    /// Keeps what passes the draw's depth test, and stores its depth if the draw does.
    #[inline(never)]
    pub fn test_depth<S: Simd, const N: usize>(
        &mut self,
        pass: &Pass<N>,
        draw: &DrawPlan,
        planes: &[Quad],
        target: &mut Target<S>,
    ) {
        let (simd, tested) = (target.simd(), if pass.plan.always_tests { u64::MAX } else { target.drawn });
        let (func, writes, shifts) = (draw.depth_func, draw.writes_depth, pass.shifts);
        if tested == 0 {
            return;
        }
        kernel!(simd, {
            let count = std::mem::take(&mut self.count);
            for at in 0..count {
                let (visit, covered) = self.at::<N>(at);
                if tested >> visit.block() & 1 != 0 {
                    let (block, all) = (Block::new(simd, visit.block()), [M::splat(simd, true); N]);
                    let depths = Depths::on(&shifts, &planes[visit.lane()], &block);
                    let passing = covered.and(Coverage::of(depths.passing(func, all, target.depths(block.number))));
                    set::<N>(&mut self.words, at, passing);
                    if writes {
                        target.write_depths(block.number, passing.masks(simd), &depths);
                        target.mark(1 << block.number);
                    }
                }
            }
            for first in (0..count).step_by(LANES) {
                let (visits, words) = (simd.load(&self.visits[first..]), self.covered::<S, N>(simd, first));
                self.keep::<S, N>(visits, words, count - first);
            }
        })
    }

    /// Appends those of the first `count` of sixteen that are not empty.
    #[inline(always)]
    fn keep<S: Simd, const N: usize>(&mut self, visits: I<S>, words: [I<S>; 2], count: usize) {
        let (kept, at) = (!(words[0] | words[1]).simd_eq(0) & visits.simd.first(count), self.count % MOST_VISITS);
        for (words, all) in words.into_iter().zip(&mut self.words).take(N) {
            words.pack_into(kept, &mut all[at..]);
        }
        self.count += visits.pack_into(kept, &mut self.visits[at..]);
    }
}

/// Moves the coverage of twins' visits to the visits of the triangles before them. Which have one is hard to predict, so
/// the others move theirs to themselves.
#[inline(always)]
fn join<const N: usize>(reach: &Reach, twins: u64, words: &mut [[i32; MOST_VISITS + LANES]; 2]) {
    // For each block, the latest visit's number and one more than its lane.
    let mut latest = [[0; 2]; BLOCKS];
    for &at in reach.crossed() {
        let visit = Visit(reach.visits[usize::from(at) % MOST_VISITS]);
        let [earlier, lane] = std::mem::replace(&mut latest[visit.block()], [at, visit.lane() as u16 + 1]);
        let joins = (usize::from(lane) == visit.lane()) & (twins >> visit.lane() & 1 != 0);
        let to = usize::from(std::hint::select_unpredictable(joins, earlier, at)) % MOST_VISITS;
        for words in words.iter_mut().take(N) {
            words[to] |= std::mem::take(&mut words[usize::from(at) % MOST_VISITS]);
        }
    }
}

#[inline(always)]
fn set<const N: usize>(words: &mut [[i32; MOST_VISITS + LANES]; 2], at: usize, covered: Coverage) {
    for (words, word) in words.iter_mut().zip(covered.0).take(N) {
        words[at % MOST_VISITS] = word;
    }
}
