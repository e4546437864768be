//! Draws one tile: opaque and cut-out triangles into its samples, then every other fragment in its place on top.

mod blocks;
mod canvas;
mod contents;
mod fragments;
mod large;
mod opaque;
mod setup;
mod spans;
mod stream;
mod target;

use std::ops::Range;

pub use blocks::Block;
use blocks::Blocks;
pub use canvas::Canvas;
pub use contents::Contents;
pub use fragments::Fragments;
use large::LargeTriangles;
pub use large::{BlockRows, Large};
use opaque::Visible;
use setup::Batch;
pub use setup::{BACK_FACING, Record};
use spans::Spans;
pub use spans::covers;
use stream::Stream;
pub use target::{Target, passes_depth};

use crate::front::Front;
use crate::order::Findings;
use crate::plan::{DrawPlan, Plan, Purpose, Route};
use crate::shade::{Job, Shader};
use crate::simd::*;

/// Pixels along each side of a tile.
pub const TILE: usize = 32;
pub const TILE_PIXELS: usize = TILE * TILE;

/// A tile that keeps more fragments than this is drawn again in parts, down to a single block.
const FRAGMENT_BUDGET: usize = 400_000;

/// Columns and rows of a tile, from the first to just past the last.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub start: [i32; 2],
    pub end: [i32; 2],
}

impl Window {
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
    /// Whether fragments are blended by their own states, because not all of the tile's have the plain form.
    pub replays: bool,
}

impl<const N: usize> Pass<'_, N> {
    fn job<'a>(&'a self, draw: &'a DrawPlan, records: &'a [Record]) -> Job<'a> {
        Job { plan: self.plan, draw, records, origin: self.origin }
    }

    /// A plane's value at each sample of these pixels.
    #[inline(always)]
    pub fn depths<S: Simd>(&self, plane: [F<S>; 4], x: F<S>, y: F<S>) -> [F<S>; N] {
        self.around(plane[1].fma(x, plane[2].fma(y, plane[0])), plane[1], plane[2])
    }

    /// The same from its value at the pixels' centres.
    #[inline(always)]
    pub fn around<S: Simd>(&self, center: F<S>, across: F<S>, down: F<S>) -> [F<S>; N] {
        if N == 1 {
            [center; N]
        } else {
            each!(s < N, across.fma(self.shifts[s][0], down.fma(self.shifts[s][1], center)))
        }
    }
}

/// One thread's scratch memory.
pub struct Worker<S: Simd> {
    simd: S,
    pub contents: Contents,
    batch: Batch<S>,
    records: Vec<Record>,
    spans: Spans,
    stream: Stream<S>,
    shader: Shader<S>,
    pub target: Target,
    visible: Visible,
    fragments: Fragments,
    large: LargeTriangles,
    blocks: Blocks<S>,
    pub canvas: Canvas<S>,
    pub findings: Findings,
}

impl<S: Simd> Worker<S> {
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            contents: Contents::default(),
            batch: Batch::blank(simd),
            records: Vec::new(),
            spans: Spans::new(),
            stream: Stream::new(simd),
            shader: Shader::new(simd),
            target: Target::new(),
            visible: Visible::default(),
            fragments: Fragments::new(),
            large: LargeTriangles::default(),
            blocks: Blocks::new(simd),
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
        match plan.offsets {
            &[offset] => self.draw_passes(plan, front, origin, window, &[[offset]]),
            offsets => self.draw_passes::<4>(plan, front, origin, window, offsets.as_chunks().0),
        }
    }

    fn draw_passes<const N: usize>(
        &mut self,
        plan: &Plan,
        front: &Front,
        origin: [i32; 2],
        window: Window,
        passes: &[[[i32; 2]; N]],
    ) {
        let needs_replay = |draw: &DrawPlan| draw.is_ranked() && (plan.tests_late || !draw.compose.is_plain());
        let replays = self.contents.runs.iter().any(|run| needs_replay(&plan.draws[run.draw]));
        for &offsets in passes {
            let shifts = offsets.map(|offset| offset.map(|sixteenths| sixteenths as f32 / 16.0));
            self.draw_in_parts(Pass { plan, front, origin, window, offsets, shifts, replays });
        }
    }

    fn draw_in_parts<const N: usize>(&mut self, pass: Pass<N>) {
        let halves = pass.window.halves();
        if !self.try_draw(&pass, if halves.is_some() { FRAGMENT_BUDGET } else { usize::MAX }) {
            halves.into_iter().flatten().for_each(|window| self.draw_in_parts(Pass { window, ..pass }));
        }
    }

    /// Gives up, having changed no result, once it has more than `budget` fragments.
    fn try_draw<const N: usize>(&mut self, pass: &Pass<N>, budget: usize) -> bool {
        let (plan, runs) = (pass.plan, self.contents.runs.len());
        let unranked = self.contents.runs.partition_point(|run| !plan.draws[run.draw].is_ranked());
        self.target.clear(self.simd, pass, unranked > 0);
        if unranked > 0 {
            (0..unranked).for_each(|run| self.store_run(pass, run));
            self.shade_visible(pass, unranked);
        }
        if matches!(plan.purpose, Purpose::Surfaces { .. }) {
            return true;
        }
        self.fragments.clear();
        self.large.clear();
        let fits = (unranked..runs).all(|run| self.keep_run(pass, run, budget));
        if fits {
            self.resolve(pass);
        }
        fits
    }

    /// Sets up the sixteen triangles from a place in the tile's contents as the records from `record` on.
    fn set_up<const N: usize>(&mut self, pass: &Pass<N>, draw: &DrawPlan, places: Range<usize>, record: usize) -> bool {
        grow(&mut self.records, record + LANES, Record::default());
        self.batch.set_up(pass, draw, &self.contents, places, &mut self.records[record..record + LANES])
    }

    /// Draws a run of triangles that are not ranked. Their records stay, under their places in the contents.
    fn store_run<const N: usize>(&mut self, pass: &Pass<N>, run: usize) {
        let (draw, places) = self.contents.runs[run].of(pass.plan);
        for first in places.clone().step_by(LANES) {
            if !self.set_up(pass, draw, first..places.end, first) {
                continue;
            }
            self.spans.cut(pass, &self.batch, self.batch.live);
            if draw.route == Route::Opaque {
                opaque::store_depths(self.simd, pass, draw, &self.spans, &self.records, first, &mut self.target);
            } else {
                self.stream.extend::<N>(&self.spans, first);
                if self.stream.len() >= stream::SHORT {
                    self.store_cut_outs(pass, draw);
                }
            }
        }
        if draw.route == Route::CutOut {
            self.store_cut_outs(pass, draw);
        }
    }

    /// Keeps a run of ranked triangles: the large ones whole, and the others as shaded fragments.
    fn keep_run<const N: usize>(&mut self, pass: &Pass<N>, run: usize, budget: usize) -> bool {
        let (draw, places) = self.contents.runs[run].of(pass.plan);
        // The place of the first record. Records are used again once their fragments are shaded.
        let mut base = places.start;
        for first in places.clone().step_by(LANES) {
            let record = first - base;
            if self.set_up(pass, draw, first..places.end, record) {
                for lane in set_bits(self.batch.large) {
                    self.large.add(
                        pass,
                        self.contents.runs[run].draw,
                        &self.batch,
                        lane,
                        &self.records[record + lane],
                        first + lane,
                    );
                }
                let small = self.batch.live & !self.batch.large;
                if small != 0 {
                    self.spans.cut(pass, &self.batch, small);
                    self.stream.extend::<N>(&self.spans, record);
                    self.fragments.note_ranks(&self.batch.rank, record);
                }
            }
            if self.stream.len() >= stream::LONG || record >= stream::LONG / 2 || first + LANES >= places.end {
                self.keep_fragments(pass, draw, base);
                base = first + LANES;
                if self.fragments.len() > budget {
                    return false;
                }
            }
        }
        true
    }
}
