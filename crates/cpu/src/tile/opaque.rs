//! Triangles that do not blend. They store only their depth and which they are; see [`super::visible`] for the rest.

use std::ops::Range;

use pellucid_frame::Compare;

use super::block::{Block, Nearby, Outline, any};
use super::{Depths, Pass, Worker};
use crate::plan::{DrawPlan, Route};
use crate::shade::{RUN, Row, Shaded};
use crate::simd::*;

/// The records of the batches that have stored a sample.
#[derive(Default)]
pub struct Owners {
    pub records: Vec<Quad>,
    /// For every sixteen quads of those, their run in the contents.
    runs: Vec<u32>,
    /// If the run that is being drawn is out of order: its first owner, and its triangles' numbers by their owners.
    shuffled_from: Option<usize>,
    numbers: Vec<i32>,
}

impl Owners {
    pub fn clear(&mut self) {
        self.runs.clear();
    }

    /// The first quad of the next batch's records.
    #[inline(always)]
    fn end(&self) -> usize {
        self.runs.len() * LANES
    }

    /// Those of some lanes whose owners are from `from` on, and come after `owner` in their draw.
    #[cold]
    fn later_than(&self, owner: i32, from: usize, owners: &[i32], lanes: u64) -> u64 {
        let is_later = |&lane: &usize| {
            owners[lane] >= from as i32 && self.numbers[owners[lane] as usize] > self.numbers[owner as usize]
        };
        set_bits(lanes).filter(is_later).fold(0, |later, lane| later | 1 << lane)
    }

    #[inline(always)]
    pub fn run_of(&self, owner: i32) -> usize {
        self.runs[owner as usize / LANES] as usize
    }
}

/// A block of a cut-out triangle.
#[derive(Clone, Copy)]
struct Waiting<S: Simd> {
    covered: [M<S>; 4],
    block: usize,
    /// The triangle's place in the contents.
    place: usize,
}

/// Blocks that wait for their alpha, and scratch memory for shading.
pub struct Queue<S: Simd> {
    waiting: [Waiting<S>; RUN],
    count: usize,
    pub rows: [Row<S>; RUN],
    pub shaded: [Shaded<S>; RUN],
}

impl<S: Simd> Queue<S> {
    pub fn new(simd: S) -> Self {
        let waiting = Waiting { covered: [M::splat(simd, false); 4], block: 0, place: 0 };
        Self { waiting: [waiting; RUN], count: 0, rows: [Row::blank(simd); RUN], shaded: [Shaded::blank(simd); RUN] }
    }
}

impl<S: Simd> Worker<S> {
    /// Draws a run of triangles that are not ranked.
    pub(super) fn store_run<const N: usize>(&mut self, pass: &Pass<N>, run: usize) {
        let (draw, places) = self.contents.runs[run].of(pass.plan);
        // Near cut-outs first spare the far ones their textures.
        let may_shuffle =
            draw.route == Route::CutOut && draw.depth_func == Compare::Lequal && draw.writes_depth && places.len() > 4;
        let is_shuffled = may_shuffle && self.contents.bring_near_forward(pass.plan, pass.front, run);
        self.owners.shuffled_from = is_shuffled.then_some(self.owners.end());
        for first in places.clone().step_by(LANES) {
            if !self.batch.set_up(pass, draw, &self.contents, first..places.end, &mut self.planes)
                || !self.batch.drop_hidden::<N>(&mut self.target)
            {
                continue;
            }
            let start = self.owners.end();
            if draw.route == Route::CutOut {
                self.keep_records(pass, run, first..places.end);
                self.queue_cut_outs(pass, draw, first, start);
            } else if self.store_depths(pass, draw, first, start) {
                self.keep_records(pass, run, first..places.end);
            }
        }
        if self.queue.count > 0 {
            self.store_cut_outs(pass, draw);
        }
    }

    fn keep_records<const N: usize>(&mut self, pass: &Pass<N>, run: usize, places: Range<usize>) {
        let (draw, owners) = (self.contents.runs[run].of(pass.plan).0, &mut self.owners);
        let start = owners.end();
        owners.runs.resize(owners.runs.len() + draw.layout.stride(), run as u32);
        grow(&mut owners.records, start + LANES * draw.layout.stride(), [0.0; 4]);
        if owners.shuffled_from.is_some() {
            grow(&mut owners.numbers, owners.records.len(), 0);
            let numbers = owners.numbers[start..].iter_mut().step_by(draw.layout.stride());
            numbers
                .zip(&self.contents.triangles[places.start..][..LANES])
                .for_each(|(number, &triangle)| *number = triangle);
        }
        self.batch.write_records(pass.plan, draw, &self.contents, places, &mut owners.records[start..]);
    }

    /// Draws a batch whose places start at `first` and records at `start`, and tells whether any of it shows.
    #[inline(never)]
    fn store_depths<const N: usize>(&mut self, pass: &Pass<N>, draw: &DrawPlan, first: usize, start: usize) -> bool {
        let (simd, batch, target, planes) = (self.simd, &self.batch, &mut self.target, &self.planes.depths[first..]);
        let (func, writes) = (draw.depth_func, draw.writes_depth);
        kernel!(simd, {
            let (nearby, mut shows) = (Nearby::new::<N>(batch, batch.live), false);
            for lane in set_bits(batch.live) {
                let (outline, owner) =
                    (Outline::near::<S, N>(batch, &nearby, lane), (start + lane * draw.layout.stride()) as i32);
                for number in set_bits(outline.touched) {
                    let block = Block::new(simd, number);
                    let (covered, depths) = (outline.covers::<S, N>(&block), Depths::on(pass, &planes[lane], &block));
                    shows |= target.store(number, covered, &depths, func, writes, owner);
                }
            }
            shows
        })
    }

    #[inline(never)]
    fn queue_cut_outs<const N: usize>(&mut self, pass: &Pass<N>, draw: &DrawPlan, first: usize, start: usize) {
        use Compare::{Gequal, Greater, Lequal, Less};
        // An early test is safe only where a sample that fails could not pass after the writes that are still waiting.
        let is_safe = !draw.writes_depth || matches!(draw.depth_func, Less | Lequal | Greater | Gequal);
        let (simd, func) = (self.simd, if is_safe { draw.depth_func } else { Compare::Always });
        kernel!(simd, {
            let nearby = Nearby::new::<N>(&self.batch, self.batch.live);
            for lane in set_bits(self.batch.live) {
                let (outline, plane) =
                    (Outline::near::<S, N>(&self.batch, &nearby, lane), self.planes.depths[first + lane]);
                for number in set_bits(outline.touched) {
                    let (block, queue) = (Block::new(simd, number), &mut self.queue);
                    let covered = Depths::on(pass, &plane, &block).passing(
                        func,
                        outline.covers(&block),
                        self.target.depths(number),
                    );
                    let (waiting, row) = (&mut queue.waiting[queue.count % RUN], &mut queue.rows[queue.count % RUN]);
                    waiting.covered[..N].copy_from_slice(&covered);
                    (waiting.block, waiting.place) = (number, first + lane);
                    (row.x, row.y, row.shared) =
                        (block.x.float(), block.y.float(), Some((start + lane * draw.layout.stride()) as u32));
                    queue.count += usize::from(any(covered));
                    if queue.count == RUN {
                        self.store_cut_outs(pass, draw);
                    }
                }
            }
        })
    }

    /// Stores, in order, what passes both tests of the waiting blocks.
    #[inline(never)]
    fn store_cut_outs<const N: usize>(&mut self, pass: &Pass<N>, draw: &DrawPlan) {
        let (simd, queue, target, planes) = (self.simd, &mut self.queue, &mut self.target, &self.planes.depths);
        let rows = &queue.rows[..std::mem::take(&mut queue.count)];
        self.shader.test_alpha(&pass.job(draw, &self.owners.records), rows, &mut queue.shaded);
        let (waiting, shaded, owners) = (&queue.waiting, &queue.shaded, &self.owners);
        kernel!(simd, {
            for ((waiting, row), shaded) in waiting.iter().zip(rows).zip(shaded) {
                let depths = Depths::on(pass, &planes[waiting.place], &Block::new(simd, waiting.block));
                let (mut covered, owner) =
                    (each!(s < N, waiting.covered[s] & shaded.kept), row.shared.unwrap_or(0) as i32);
                if let Some(from) = owners.shuffled_from {
                    let tied = depths.passing(Compare::Equal, covered, target.depths(waiting.block));
                    if any(tied) {
                        for (s, earlier) in target.owners::<N>(waiting.block).iter().enumerate() {
                            covered[s] &= !M::from_bitmask(
                                simd,
                                owners.later_than(owner, from, earlier.as_slice(), tied[s].to_bitmask()),
                            );
                        }
                    }
                }
                target.store(waiting.block, covered, &depths, draw.depth_func, draw.writes_depth, owner);
            }
        })
    }
}
