//! Triangles that do not blend. They store only their depth and which they are; see [`super::visible`] for the rest.

use std::ops::Range;

use pellucid_frame::Compare;

use super::block::{Block, any};
use super::coverage::Coverage;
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
struct Waiting {
    covered: Coverage,
    block: usize,
    /// The triangle's place in the contents.
    place: usize,
}

/// Blocks that wait for their alpha, and scratch memory for shading.
pub struct Queue<S: Simd> {
    waiting: [Waiting; RUN],
    count: usize,
    pub rows: [Row<S>; RUN],
    pub shaded: [Shaded<S>; RUN],
}

impl<S: Simd> Queue<S> {
    pub fn new(simd: S) -> Self {
        let waiting = Waiting { covered: Coverage::default(), block: 0, place: 0 };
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
            self.cover.find::<S, N>(&self.batch, 0, 0);
            let start = self.owners.end();
            if self.cover.count == 0 {
                continue;
            } else if draw.route == Route::CutOut {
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
        let (func, writes, stride, cover) = (draw.depth_func, draw.writes_depth, draw.layout.stride(), &*self.cover);
        kernel!(simd, {
            let (planes, shifts, mut shows, mut blocks) = (&planes[..LANES], pass.shifts, M::splat(simd, false), 0);
            for at in 0..cover.count {
                let (visit, covered) = cover.at::<N>(at);
                if batch.open[visit.lane()] >> visit.block() & 1 != 0 {
                    let depths = Depths::on(&shifts, &planes[visit.lane()], &Block::new(simd, visit.block()));
                    let owner = (start + visit.lane() * stride) as i32;
                    shows |= match (func, writes) {
                        (Compare::Lequal, true) => {
                            target.store(visit.block(), covered.masks(simd), &depths, Compare::Lequal, true, owner)
                        }
                        _ => target.store(visit.block(), covered.masks(simd), &depths, func, writes, owner),
                    };
                    blocks |= 1 << visit.block();
                }
            }
            target.mark(if shows.any_true() { blocks } else { 0 });
            shows.any_true()
        })
    }

    #[inline(never)]
    fn queue_cut_outs<const N: usize>(&mut self, pass: &Pass<N>, draw: &DrawPlan, first: usize, start: usize) {
        use Compare::{Gequal, Greater, Lequal, Less};
        // An early test is safe only where a sample that fails could not pass after the writes that are still waiting.
        let is_safe = !draw.writes_depth || matches!(draw.depth_func, Less | Lequal | Greater | Gequal);
        let (simd, func) = (self.simd, if is_safe { draw.depth_func } else { Compare::Always });
        kernel!(simd, {
            for at in 0..self.cover.count {
                let (visit, covered) = self.cover.at::<N>(at);
                if self.batch.open[visit.lane()] >> visit.block() & 1 == 0 {
                    continue;
                }
                let (block, place, queue) = (Block::new(simd, visit.block()), first + visit.lane(), &mut self.queue);
                let depths = Depths::on(&pass.shifts, &self.planes.depths[place], &block);
                let passing = depths.passing(func, [M::splat(simd, true); N], self.target.depths(block.number));
                let (covered, row) = (covered.and(Coverage::of(passing)), &mut queue.rows[queue.count % RUN]);
                queue.waiting[queue.count % RUN] = Waiting { covered, block: block.number, place };
                (row.x, row.y) = (block.x.float(), block.y.float());
                row.shared = Some((start + visit.lane() * draw.layout.stride()) as u32);
                queue.count += usize::from(!covered.is_empty());
                if queue.count == RUN {
                    self.store_cut_outs(pass, draw);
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
                if !shaded.kept.any_true() {
                    continue;
                }
                let masks = waiting.covered.masks::<S, N>(simd);
                let depths = Depths::on(&pass.shifts, &planes[waiting.place], &Block::new(simd, waiting.block));
                let (mut covered, owner) = (each!(s < N, masks[s] & shaded.kept), row.shared.unwrap_or(0) as i32);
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
                target.mark(1 << waiting.block);
            }
        })
    }
}
