//! Draws one tile: opaque and cut-out triangles into its samples, then every other fragment in its place on top.

mod block;
mod canvas;
mod contents;
mod cover;
mod coverage;
mod fragments;
mod opaque;
mod patches;
mod planes;
mod ranked;
mod reach;
mod resolve;
mod setup;
mod short;
mod stream;
mod surfaces;
mod target;
mod visible;

pub use block::{BLOCKS, Block, any, corner};
pub use canvas::Canvas;
pub use contents::Contents;
use cover::Cover;
pub use coverage::{Coverage, covered_pixels};
pub use fragments::{Fragments, Pages, Source, Words, locate};
use opaque::{Owners, Queue};
pub use patches::{Patches, origin};
use pellucid_frame::Compare;
pub use planes::{LEAST_RANK, Planes};
use resolve::Resolver;
use setup::Batch;
use stream::Stream;
pub use surfaces::SurfaceTile;
pub use target::{Depths, Target, passes_depth};
use visible::Visible;

use crate::front::Front;
use crate::order::Findings;
use crate::plan::{DrawPlan, Plan, Purpose};
use crate::schedule::{Part, tiles};
use crate::shade::{Job, Shader};
use crate::simd::*;

/// Pixels along each side of a tile.
pub const TILE: usize = 32;
pub const TILE_PIXELS: usize = TILE * TILE;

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
    pub fn halves(self) -> Option<[Self; 2]> {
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
    /// Whether ranked fragments take the depth test only as they are blended, each its own.
    pub tests_late: bool,
    /// The test that they take before that.
    pub depth_func: Compare,
    /// Whether there are depths to test against, and whether ranked triangles are worth dropping by them.
    pub has_depth: bool,
    pub culls: bool,
}

impl<const N: usize> Pass<'_, N> {
    fn job<'a>(&'a self, draw: &'a DrawPlan, records: &'a [Quad]) -> Job<'a> {
        Job { plan: self.plan, draw, records, origin: self.origin }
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
    cover: Box<Cover>,
    patches: Patches,
    stream: Stream<S>,
    fragments: Fragments,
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
            cover: bytemuck::zeroed_box(),
            patches: Patches::new(),
            stream: Stream::new(simd),
            fragments: Fragments::default(),
            resolver: Resolver::new(simd),
            canvas: Canvas::new(simd),
            findings: Findings::new(),
        }
    }

    /// Draws a part. What the plan's purpose asks for is then in the canvas, the target or the findings.
    pub fn draw(&mut self, plan: &Plan, front: &Front, Part { origin, window }: Part) {
        let tile = origin[1] / TILE * tiles(plan.frame.size)[0] + origin[0] / TILE;
        let origin = origin.map(|side| side as i32);
        self.contents.collect(self.simd, front, tile, window);
        self.findings.clear();
        self.canvas.clear(plan);
        self.shader.reset();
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
        let unranked = self.contents.runs.partition_point(|run| !plan.draws[run.draw].is_ranked());
        let ranked = self.contents.runs[unranked..].iter().map(|run| run.of(plan));
        let (mut replays, mut func, mut tests_late) = (false, None, plan.tests_late);
        let has_depth = unranked > 0 || plan.always_tests;
        for (draw, _) in ranked {
            replays |= !draw.compose.is_plain();
            tests_late |= has_depth && *func.get_or_insert(draw.depth_func) != draw.depth_func;
        }
        let depth_func = func.filter(|_| !tests_late).unwrap_or(Compare::Always);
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
                replays,
                tests_late,
                depth_func,
                has_depth,
                culls: unranked > 0 && !tests_late,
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
}
