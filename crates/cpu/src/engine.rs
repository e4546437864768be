//! Runs a frame on one vector level: the front stages, then the tiles on every thread.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use pellucid_frame::{Frame, Layer, Layers, Probe, Surfaces};
use rayon::prelude::*;

use crate::front::Front;
use crate::plan::{Plan, Purpose};
use crate::simd::{Quad, Simd, prefetch};
use crate::tile::{Canvas, TILE, TILE_PIXELS, Window, Worker};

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
        self.front.run(self.simd, &plan, tiles(frame));
        self.workers.resize_with(rayon::current_num_threads(), || None);
        plan
    }

    /// Draws every tile, and hands it to `finish` with its first pixel and the state of the thread.
    fn draw_tiles<T>(
        &mut self,
        plan: &Plan,
        state: impl Fn() -> T + Sync,
        finish: impl Fn(&mut T, &mut Worker<S>, [usize; 2]) + Sync,
    ) {
        let (simd, front, [columns, rows]) = (self.simd, &self.front, tiles(plan.frame));
        // Neighbours in a row share vertices and cache lines of the picture, so they go to one thread if there are enough.
        // The next thread takes the row below, which has another lock.
        let stride = (columns * rows / (128 * self.workers.len())).clamp(1, 4);
        let next = AtomicUsize::new(0);
        self.workers.par_iter_mut().with_max_len(1).for_each(|worker| {
            let mut state = state();
            let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .map(|turn| (turn / rows * stride, turn % rows));
            for (first, row) in turns.take_while(|&(first, _)| first < columns) {
                let worker = worker.get_or_insert_with(|| Box::new(Worker::new(simd)));
                for origin in (first..columns.min(first + stride)).map(|column| [column * TILE, row * TILE]) {
                    worker.draw(plan, front, origin.map(|side| side as i32), whole_tile(plan.frame, origin));
                    finish(&mut state, worker, origin);
                }
            }
        });
    }

    fn paint<P: Copy + Default + Send>(
        &mut self,
        frame: &Frame,
        pixels: &mut [P],
        round: impl Fn(&Canvas<S>, &Plan, &mut [P; TILE_PIXELS]) + Sync,
    ) {
        let (plan, bands) = (self.start(frame, Purpose::Picture), Bands::new(frame, pixels));
        self.draw_tiles(
            &plan,
            || [P::default(); TILE_PIXELS],
            |tile, worker, origin| {
                bands.prefetch(origin);
                round(&worker.canvas, &plan, tile);
                bands.write(origin, |pixel| tile[pixel]);
            },
        );
    }

    /// Draws only a window of one tile, and returns the worker that did.
    fn draw_at(&mut self, plan: &Plan, origin: [usize; 2], window: Window) -> &mut Worker<S> {
        let worker = self.workers[0].get_or_insert_with(|| Box::new(Worker::new(self.simd)));
        worker.draw(plan, &self.front, origin.map(|side| side as i32), window);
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
        let (plan, count) = (self.start(frame, Purpose::Surfaces { threshold }), pixel_count(frame));
        let mut found = Surfaces { depth: vec![0.0; count], normal: bytemuck::zeroed_vec(count), id: vec![0; count] };
        let (depths, normals) = (Bands::new(frame, &mut found.depth), Bands::new(frame, &mut found.normal));
        let ids = Bands::new(frame, &mut found.id);
        self.draw_tiles(
            &plan,
            || (),
            |(), worker, origin| {
                if worker.has_surfaces() {
                    let tile: [_; TILE_PIXELS] = std::array::from_fn(|pixel| worker.surface(&plan, pixel));
                    depths.write(origin, |pixel| tile[pixel].0[3]);
                    normals.write(origin, |pixel| [0, 1, 2].map(|k| tile[pixel].0[k]));
                    ids.write(origin, |pixel| tile[pixel].1);
                }
            },
        );
        found
    }

    fn layers(&mut self, frame: &Frame) -> Layers {
        let (plan, [columns, rows], width) = (self.start(frame, Purpose::Layers), tiles(frame), frame.size[0] as usize);
        let mut offsets = vec![0; pixel_count(frame) + 1];
        let counts = Bands::new(frame, &mut offsets[1..]);
        let found: Vec<_> = (0..columns * rows).map(|_| std::sync::OnceLock::new()).collect();
        self.draw_tiles(
            &plan,
            || (),
            |(), worker, origin| {
                let findings = std::mem::take(&mut worker.findings);
                counts.write(origin, |pixel| findings.spans[pixel].len() as u64);
                found[origin[1] / TILE * columns + origin[0] / TILE].get_or_init(|| findings);
            },
        );
        (1..offsets.len()).for_each(|pixel| offsets[pixel] += offsets[pixel - 1]);

        let mut layers = vec![Layer::default(); offsets[offsets.len() - 1] as usize];
        let mut rest = &mut layers[..];
        let lengths = (0..frame.size[1] as usize).map(|y| (offsets[(y + 1) * width] - offsets[y * width]) as usize);
        let lines: Vec<_> = lengths.filter_map(|length| rest.split_off_mut(..length)).collect();
        lines.into_par_iter().enumerate().for_each(|(y, line)| {
            let tiles = found[y / TILE * columns..][..columns].iter().filter_map(std::sync::OnceLock::get);
            let pixels =
                tiles.flat_map(|tile| tile.spans[y % TILE * TILE..][..TILE].iter().map(move |span| (tile, span)));
            let stacks =
                pixels.take(width).flat_map(|(tile, span)| &tile.layers[span.start as usize..span.end as usize]);
            stacks.zip(line).for_each(|(layer, out)| *out = *layer);
        });
        Layers { offsets, layers }
    }

    fn probe(&mut self, frame: &Frame, pixel: [u32; 2]) -> Probe {
        let start = pixel.map(|side| (side as usize % TILE) as i32);
        let origin = pixel.map(|side| side as usize / TILE * TILE);
        let (plan, mut tile) = (self.start(frame, Purpose::Picture), [[0; 4]; TILE_PIXELS]);
        self.draw_at(&plan, origin, whole_tile(frame, origin)).canvas.to_bytes(&plan, &mut tile);

        let plan = self.start(frame, Purpose::Probe);
        let worker = self.draw_at(&plan, origin, Window { start, end: start.map(|side| side + 1) });
        Probe {
            samples: std::mem::take(&mut worker.findings.probed),
            pixel: tile[start[1] as usize * TILE + start[0] as usize],
        }
    }
}

fn tiles(frame: &Frame) -> [usize; 2] {
    frame.size.map(|side| (side as usize).div_ceil(TILE))
}

/// All of a tile that lies within the picture.
fn whole_tile(frame: &Frame, origin: [usize; 2]) -> Window {
    Window { start: [0; 2], end: [0, 1].map(|k| (frame.size[k] as usize - origin[k]).min(TILE) as i32) }
}

fn pixel_count(frame: &Frame) -> usize {
    frame.size[0] as usize * frame.size[1] as usize
}

/// A picture that threads write tiles into. Each row of tiles has a lock, which is held only while one is copied.
struct Bands<'a, P> {
    bands: Vec<Mutex<&'a mut [P]>>,
    width: usize,
}

impl<'a, P> Bands<'a, P> {
    fn new(frame: &Frame, pixels: &'a mut [P]) -> Self {
        assert_eq!(pixels.len(), pixel_count(frame), "the pixels must have the frame's size");
        let width = frame.size[0] as usize;
        Self { bands: pixels.chunks_mut((TILE * width).max(1)).map(Mutex::new).collect(), width }
    }

    /// Starts fetching a tile's pixels into the cache.
    fn prefetch(&self, [left, top]: [usize; 2]) {
        let band = self.lock(top);
        for start in (left..band.len()).step_by(self.width) {
            (start..start + TILE).step_by(64 / size_of::<P>()).for_each(|pixel| prefetch(&band, pixel));
        }
    }

    fn lock(&self, top: usize) -> MutexGuard<'_, &'a mut [P]> {
        self.bands[top / TILE].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Writes the value of each of a tile's pixels, which are numbered row by row.
    #[inline(always)]
    fn write(&self, [left, top]: [usize; 2], value: impl Fn(usize) -> P) {
        let mut band = self.lock(top);
        for (y, line) in band.chunks_mut(self.width).enumerate().take(TILE) {
            match line[left..].first_chunk_mut::<TILE>() {
                Some(whole) => *whole = std::array::from_fn(|x| value(y * TILE + x)),
                None => line[left..].iter_mut().enumerate().for_each(|(x, pixel)| *pixel = value(y * TILE + x)),
            }
        }
    }
}
