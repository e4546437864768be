//! Draws one tile: opaque and cut-out triangles into its samples, then every other fragment in its place on top.

mod block;
mod canvas;
mod contents;
mod large;
mod lists;
mod opaque;
mod planes;
mod resolve;
mod setup;
mod spans;
mod stream;
mod target;
mod veil;
mod visible;

pub use block::{Block, any, corner};
pub use canvas::Canvas;
pub use contents::Contents;
use large::LargeTriangles;
pub use large::{BlockRow, BlockRows, Large};
pub use lists::{Link, Lists, PLACE};
use opaque::{Owners, Queue};
use pellucid_frame::Compare;
pub use planes::{LEAST_RANK, Planes};
use resolve::Resolver;
use setup::Batch;
use spans::Spans;
use stream::Stream;
pub use target::{Depths, Target, passes_depth};
pub use veil::Veil;
use visible::Visible;

use crate::front::Front;
use crate::order::Findings;
use crate::plan::{DrawPlan, Plan, Purpose};
use crate::shade::{Job, Shader};
use crate::simd::*;

/// Pixels along each side of a tile.
pub const TILE: usize = 32;
pub const TILE_PIXELS: usize = TILE * TILE;

/// A triangle this fat fills blocks well enough to be shaded by them.
pub const FAT: f32 = 3.5;

/// Columns and rows of a tile, from the first to just past the last.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub start: [i32; 2],
    pub end: [i32; 2],
}

impl Window {
    /// A bit for each block that it touches.
    #[inline(always)]
    fn blocks(self) -> u64 {
        block::blocks_within(self.start, self.end.map(|end| end - 1))
    }

    /// Its halves along a block boundary, unless it lies in one block.
    fn halves(self) -> Option<[Self; 2]> {
        let blocks = each!(k < 2, (self.end[k] + 3) / 4 - self.start[k] / 4);
        let axis = usize::from(blocks[1] >= blocks[0]);
        let (mut first, mut second) = (self, self);
        first.end[axis] = (self.start[axis] / 4 + blocks[axis] / 2) * 4;
        second.start[axis] = first.end[axis];
        (blocks[axis] > 1).then_some([first, second])
    }
}

/// One or four samples of each pixel in a window. More samples take several passes.
#[derive(Clone, Copy)]
pub struct Pass<'a, const N: usize> {
    pub plan: &'a Plan<'a>,
    pub front: &'a Front,
    /// The tile's first pixel.
    pub origin: [i32; 2],
    pub window: Window,
    /// In sixteenths of a pixel.
    pub offsets: [[i32; 2]; N],
    /// The same in pixels.
    pub shifts: [[f32; 2]; N],
    /// Ranked triangles this fat count as large.
    pub fatness: f32,
    /// Whether fragments are blended by their own states, because not all of the tile's have the plain form.
    pub replays: bool,
    /// Whether ranked fragments take the depth test only as they are blended, each its own.
    pub tests_late: bool,
    /// The test that they take before that.
    pub depth_func: Compare,
    /// Whether there are depths to test against, and whether ranked triangles are worth dropping by them.
    pub has_depth: bool,
    pub culls: bool,
    /// Whether any ranked draw has an alpha test.
    pub discards: bool,
}

impl<const N: usize> Pass<'_, N> {
    fn job<'a>(&'a self, draw: &'a DrawPlan, records: &'a [Quad]) -> Job<'a> {
        Job { plan: self.plan, draw, records, origin: self.origin }
    }

    /// The test that a block's ranked fragments must take before they are ordered.
    #[inline(always)]
    pub fn early_test<S: Simd>(&self, target: &Target<S>, block: &Block<S>) -> Compare {
        if self.plan.always_tests || target.drawn >> block.number & 1 != 0 { self.depth_func } else { Compare::Always }
    }
}

/// One thread's scratch memory.
pub struct Worker<S: Simd> {
    simd: S,
    contents: Contents,
    batch: Batch<S>,
    planes: Planes,
    shader: Shader<S>,
    target: Target<S>,
    owners: Owners,
    queue: Queue<S>,
    visible: Visible,
    spans: Spans,
    stream: Stream<S>,
    lists: Lists,
    large: LargeTriangles,
    resolver: Resolver<S>,
    pub canvas: Canvas<S>,
    pub findings: Findings,
}

impl<S: Simd> Worker<S> {
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            contents: Contents::default(),
            batch: Batch::blank(simd),
            planes: Planes::default(),
            shader: Shader::new(simd),
            target: Target::new(simd),
            owners: Owners::default(),
            queue: Queue::new(simd),
            visible: Visible::new(),
            spans: Spans::new(),
            stream: Stream::new(simd),
            lists: Lists::new(),
            large: LargeTriangles::default(),
            resolver: Resolver::new(simd),
            canvas: Canvas::new(simd),
            findings: Findings::default(),
        }
    }

    /// Draws a window of the tile whose first pixel is `origin`. What the plan's purpose asks for is then in the canvas,
    /// the target or the findings.
    pub fn draw(&mut self, plan: &Plan, front: &Front, origin: [i32; 2], window: Window) {
        let columns = (plan.frame.size[0] as usize).div_ceil(TILE);
        self.contents.collect(self.simd, front, origin[1] as usize / TILE * columns + origin[0] as usize / TILE);
        self.canvas.clear(plan);
        self.shader.reset();
        match plan.offsets {
            &[offset] => self.draw_passes(plan, front, origin, window, &[[offset]]),
            offsets => self.draw_passes::<4>(plan, front, origin, window, offsets.as_chunks().0),
        }
    }

    /// After a draw for [`Purpose::Surfaces`]: the world normal and distance at a pixel, and the draw's id.
    #[inline(always)]
    pub fn surface(&self, plan: &Plan, pixel: usize) -> (Quad, u32) {
        let slot = block::slot((pixel % TILE) as i32, (pixel / TILE) as i32) as usize;
        match self.target.owners::<1>(slot / LANES)[0][slot % LANES] {
            target::NOTHING => ([0.0; 4], 0),
            owner => (self.target.colors[slot], self.contents.runs[self.owners.run_of(owner)].of(plan).0.draw.id),
        }
    }

    /// Whether any triangle that is not ranked reached the window that was drawn last.
    pub fn has_surfaces(&self) -> bool {
        self.target.drawn != 0
    }

    fn draw_passes<const N: usize>(
        &mut self,
        plan: &Plan,
        front: &Front,
        origin: [i32; 2],
        window: Window,
        passes: &[[[i32; 2]; N]],
    ) {
        let unranked = self.contents.runs.partition_point(|run| !plan.draws[run.draw].is_ranked());
        let ranked = self.contents.runs[unranked..].iter().map(|run| run.of(plan));
        let (mut replays, mut discards, mut func, mut tests_late, mut triangles) =
            (false, false, None, plan.tests_late, 0);
        let has_depth = unranked > 0 || plan.always_tests;
        for (draw, places) in ranked {
            replays |= !draw.compose.is_plain();
            discards |= draw.draw.state.alpha_test.is_some();
            tests_late |= has_depth && *func.get_or_insert(draw.depth_func) != draw.depth_func;
            triangles += places.len();
        }
        let depth_func = func.filter(|_| !tests_late).unwrap_or(Compare::Always);
        // A block with both kinds costs more than either, so where one kind prevails it takes in the other.
        let (fat, thin) = (self.contents.fat, triangles.saturating_sub(self.contents.fat));
        let fatness = if thin <= fat * N.isqrt() {
            f32::NEG_INFINITY
        } else if fat * 8 < thin {
            4.0 * FAT
        } else {
            FAT
        };
        for &offsets in passes {
            let shifts = offsets.map(|offset| offset.map(|sixteenths| sixteenths as f32 / 16.0));
            let replays = replays || tests_late;
            let pass = Pass {
                plan,
                front,
                origin,
                window,
                offsets,
                shifts,
                fatness,
                replays,
                tests_late,
                depth_func,
                has_depth,
                culls: unranked > 0 && !tests_late,
                discards,
            };
            self.target.clear(&pass);
            if unranked > 0 {
                self.owners.clear();
                (0..unranked).for_each(|run| self.store_run(&pass, run));
                self.shade_visible(&pass, unranked);
            }
            if !matches!(plan.purpose, Purpose::Surfaces { .. }) {
                self.draw_ranked(pass, unranked);
            }
        }
    }

    /// Draws the runs from `first` on, in parts of the window if their fragments exceed the budget.
    fn draw_ranked<const N: usize>(&mut self, pass: Pass<N>, first: usize) {
        self.lists.clear();
        self.large.clear();
        if (first..self.contents.runs.len()).all(|run| self.keep_run(&pass, run)) {
            return self.resolve(&pass);
        }
        pass.window.halves().into_iter().flatten().for_each(|window| self.draw_ranked(Pass { window, ..pass }, first));
    }

    /// Keeps a run of ranked triangles, unless it exceeds the budget: the large ones whole, and the others as fragments.
    fn keep_run<const N: usize>(&mut self, pass: &Pass<N>, run: usize) -> bool {
        let (draw, places) = self.contents.runs[run].of(pass.plan);
        // The place of the stream's first record. Records are used again once their fragments are shaded.
        let mut base = places.start;
        for first in places.clone().step_by(LANES) {
            let (record, batch) = (first - base, &mut self.batch);
            if batch.set_up(pass, draw, &self.contents, first..places.end, &mut self.planes)
                && (!pass.culls || batch.drop_hidden::<N>(&mut self.target))
            {
                let has_spans =
                    batch.live != batch.large && self.spans.cut(pass, batch, batch.live & !batch.large, record);
                if has_spans {
                    self.stream.extend::<N>(&self.spans);
                }
                let records = self.stream.records(draw, record);
                if has_spans || batch.large != 0 {
                    batch.write_records(pass.plan, draw, &self.contents, first..places.end, records);
                }
                if batch.large != 0 {
                    self.large.add(pass, self.contents.runs[run].draw, batch, first, &self.planes, records);
                }
            }
            if self.stream.is_full(record + LANES) || first + LANES >= places.end {
                for fragments in self.stream.drain() {
                    self.stream.shade(pass, draw, &mut self.shader, fragments.clone());
                    if !self.lists.add(pass, draw, &self.stream, fragments, base) {
                        return false;
                    }
                }
                base = first + LANES;
            }
        }
        true
    }
}
