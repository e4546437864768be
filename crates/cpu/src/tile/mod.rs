//! Draws one tile: opaque and cut-out triangles into its samples, then every other fragment in its place on top.

mod block;
mod canvas;
mod contents;
mod cover;
mod coverage;
mod depth;
mod fragments;
mod opaque;
mod pass;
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
mod tiny;
mod twins;
mod visible;

pub use block::{Block, any};
pub use canvas::Canvas;
pub use contents::Contents;
use cover::Cover;
pub use coverage::{Coverage, covered_pixels};
pub use fragments::{Fragments, locate};
use opaque::{Owners, Queue};
pub use pass::{Blending, Pass};
pub use patches::{BLOCK_BITS, Patches};
pub use planes::{LEAST_RANK, Planes};
use resolve::Resolver;
use setup::Batch;
use stream::Stream;
pub use surfaces::SurfaceTile;
pub use target::{Depths, Target, passes_depth};
use visible::Visible;

use crate::front::Front;
use crate::grid::{Part, TILE, tiles};
use crate::order::Findings;
use crate::plan::{Plan, Purpose};
use crate::shade::Shader;
use crate::simd::*;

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
        for offsets in plan.offsets.chunks(4) {
            let draws = self.contents.runs.iter().map(|run| run.of(plan).0);
            match *offsets {
                [a, b, c, d] => self.draw_pass(Pass::new((plan, front), (origin, window), [a, b, c, d], draws)),
                _ => self.draw_pass(Pass::new((plan, front), (origin, window), [offsets[0]], draws)),
            }
        }
    }

    /// In parts of the window, if its patches exceed the budget.
    fn draw_pass<const N: usize>(&mut self, pass: Pass<N>) {
        let unranked = self.contents.runs.partition_point(|run| !pass.plan.draws[run.draw].is_ranked());
        self.target.clear(&pass);
        if unranked > 0 {
            self.owners.clear();
            (0..unranked).for_each(|run| self.store_run(&pass, run));
            self.shade_visible(&pass, unranked);
        }
        if matches!(pass.plan.purpose, Purpose::Surfaces { .. }) {
            return;
        }
        self.patches.clear();
        self.fragments.clear();
        if (unranked..self.contents.runs.len()).all(|run| self.keep_run(&pass, run)) {
            return self.resolve(&pass);
        }
        pass.window.halves().into_iter().flatten().for_each(|window| self.draw_pass(Pass { window, ..pass }));
    }
}
