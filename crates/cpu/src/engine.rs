//! Runs a frame on one vector level: the front stages, then the tiles on every thread.

use pellucid_frame::{Frame, Layers, Probe, Surfaces, on_huge_pages};
use rayon::prelude::*;

use crate::bands::Bands;
use crate::front::Front;
use crate::grid::{Part, TILE, TILE_PIXELS, Window, tiles};
use crate::layers::{self, Found};
use crate::plan::{Plan, Purpose};
use crate::schedule::Schedule;
use crate::simd::{Quad, Simd};
use crate::tile::{Canvas, SurfaceTile, Worker};

/// An [`Engine`] of any level.
pub trait AnyEngine: Send + Sync {
    fn render(&mut self, frame: &Frame, pixels: &mut [[u8; 4]]);
    fn render_linear(&mut self, frame: &Frame, pixels: &mut [Quad]);
    fn surfaces(&mut self, frame: &Frame, threshold: f32) -> Surfaces;
    fn layers(&mut self, frame: &Frame) -> Layers;
    fn probe(&mut self, frame: &Frame, pixel: [u32; 2]) -> Probe;
}

pub struct Engine<S: Simd> {
    simd: S,
    front: Front,
    /// One for each thread, made by the thread that first needs it.
    workers: Vec<Option<Box<Worker<S>>>>,
}

impl<S: Simd> Engine<S> {
    pub fn new(simd: S) -> Self {
        Self { simd, front: Front::default(), workers: Vec::new() }
    }

    fn start<'a>(&mut self, frame: &'a Frame, purpose: Purpose) -> Plan<'a> {
        let plan = Plan::new(frame, purpose);
        self.front.run(self.simd, &plan, tiles(frame.size));
        self.workers.resize_with(rayon::current_num_threads(), || None);
        plan
    }

    /// Draws every part, and hands it to `finish` with the state of the thread. Returns the states.
    fn draw_parts<T: Send>(
        &mut self,
        plan: &Plan,
        schedule: &Schedule,
        state: impl Fn() -> T + Sync,
        finish: impl Fn(&mut T, &Worker<S>, Part) + Sync,
    ) -> Vec<T> {
        let (simd, front) = (self.simd, &self.front);
        let work = |worker: &mut Option<Box<Worker<S>>>| {
            let mut state = state();
            schedule.work(|part| {
                let worker = worker.get_or_insert_with(|| Box::new(Worker::new(simd)));
                worker.draw(plan, front, part);
                finish(&mut state, worker, part);
            });
            state
        };
        self.workers.par_iter_mut().with_max_len(1).map(work).collect()
    }

    fn paint<P: Copy + Default + Send>(
        &mut self,
        frame: &Frame,
        pixels: &mut [P],
        round: impl Fn(&Canvas<S>, &Plan, &mut [P; TILE_PIXELS]) + Sync,
    ) {
        let (plan, bands) = (self.start(frame, Purpose::Picture), Bands::new(frame.size, pixels));
        let finish = |tile: &mut [P; TILE_PIXELS], worker: &Worker<S>, part| {
            bands.prefetch(part);
            round(&worker.canvas, &plan, tile);
            bands.write(part, tile);
        };
        self.draw_parts(&plan, &Schedule::new(frame.size, &self.front), || [P::default(); TILE_PIXELS], finish);
    }

    /// Draws only one part, and returns the worker that did.
    fn draw_one(&mut self, plan: &Plan, part: Part) -> &mut Worker<S> {
        let worker = self.workers[0].get_or_insert_with(|| Box::new(Worker::new(self.simd)));
        worker.draw(plan, &self.front, part);
        worker
    }
}

impl<S: Simd> AnyEngine for Engine<S> {
    fn render(&mut self, frame: &Frame, pixels: &mut [[u8; 4]]) {
        self.paint(frame, pixels, Canvas::to_bytes);
    }

    fn render_linear(&mut self, frame: &Frame, pixels: &mut [Quad]) {
        self.paint(frame, pixels, Canvas::to_linear);
    }

    fn surfaces(&mut self, frame: &Frame, threshold: f32) -> Surfaces {
        let (plan, size) = (self.start(frame, Purpose::Surfaces { threshold }), frame.size);
        let mut found = Surfaces { depth: zeros(size, 0), normal: zeros(size, 0), id: zeros(size, 0) };
        let (depths, normals) = (Bands::new(size, &mut found.depth), Bands::new(size, &mut found.normal));
        let ids = Bands::new(size, &mut found.id);
        let finish = |tile: &mut SurfaceTile, worker: &Worker<S>, part| {
            if worker.read_surfaces(&plan, tile) {
                depths.write(part, &tile.depth);
                normals.write(part, &tile.normal);
                ids.write(part, &tile.id);
            }
        };
        self.draw_parts(&plan, &Schedule::new(size, &self.front), bytemuck::Zeroable::zeroed, finish);
        found
    }

    fn layers(&mut self, frame: &Frame) -> Layers {
        let (plan, mut offsets) = (self.start(frame, Purpose::Layers), zeros(frame.size, 1));
        let counts = Bands::new(frame.size, &mut offsets[1..]);
        let finish = |found: &mut Found, worker: &Worker<S>, part| {
            if worker.findings.len() > 0 {
                counts.write(part, &found.keep(part, &worker.findings));
            }
        };
        let found = self.draw_parts(&plan, &Schedule::of_whole_tiles(frame.size), Found::default, finish);
        layers::join(frame.size, offsets, &found)
    }

    fn probe(&mut self, frame: &Frame, pixel: [u32; 2]) -> Probe {
        let start = pixel.map(|side| (side as usize % TILE) as i32);
        let (plan, mut tile) = (self.start(frame, Purpose::Picture), [[0; 4]; TILE_PIXELS]);
        let part = Schedule::new(frame.size, &self.front).part_at(pixel);
        self.draw_one(&plan, part).canvas.to_bytes(&plan, &mut tile);

        let plan = self.start(frame, Purpose::Probe);
        let worker = self.draw_one(&plan, Part { window: Window { start, end: start.map(|side| side + 1) }, ..part });
        Probe {
            samples: std::mem::take(&mut worker.findings.probed),
            pixel: tile[start[1] as usize * TILE + start[0] as usize],
        }
    }
}

/// One for each pixel, and some more. Memory that is used again would otherwise be cleared by one thread.
fn zeros<T: Copy + Default + Send>([width, height]: [u32; 2], more: usize) -> Vec<T> {
    let count = width as usize * height as usize + more;
    let mut zeros = on_huge_pages(Vec::with_capacity(count));
    zeros.par_extend(rayon::iter::repeat_n(T::default(), count).with_min_len(1 << 16));
    zeros
}
