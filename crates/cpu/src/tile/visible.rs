//! Shades the triangles that do not blend, once for each pixel in which they still show.

use std::ops::Range;

use super::block::column_and_row;
use super::target::NOTHING;
use super::{Pass, Target, Worker};
use crate::grid::TILE_PIXELS;
use crate::plan::DrawPlan;
use crate::shade::RUN;
use crate::simd::*;

const CAPACITY: usize = 4 * TILE_PIXELS + LANES;

/// Fragments to shade.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct List {
    /// Where each one's colour goes in the target.
    slots: [i32; CAPACITY],
    owners: [i32; CAPACITY],
}

pub struct Visible {
    found: Box<List>,
    /// The same, draw by draw.
    grouped: Box<List>,
    /// For each run, where its next fragment goes.
    cursors: Vec<usize>,
    /// Neighbours of one run: the run, and how many.
    stretches: Vec<(usize, usize)>,
}

impl Visible {
    pub fn new() -> Self {
        Self {
            found: bytemuck::zeroed_box(),
            grouped: bytemuck::zeroed_box(),
            cursors: Vec::new(),
            stretches: Vec::new(),
        }
    }
}

impl List {
    /// Lists one fragment for each triangle that owns samples of a pixel, and returns how many there are.
    #[inline(never)]
    fn find<S: Simd, const N: usize>(&mut self, simd: S, target: &mut Target<S>) -> usize {
        kernel!(simd, {
            let mut count = 0;
            for block in set_bits(target.drawn) {
                let (owners, mut first) = (*target.owners::<N>(block), [simd.i(0); N]);
                for s in 0..N {
                    first[s] = simd.i(s as i32);
                    for earlier in (0..s).rev() {
                        first[s] = owners[earlier].simd_eq(owners[s]).select(simd.i(earlier as i32), first[s]);
                    }
                    let is_new = owners[s].simd_gt(NOTHING) & first[s].simd_eq(s as i32);
                    (simd.lanes() + (s * TILE_PIXELS + block * LANES) as i32)
                        .pack_into(is_new, &mut self.slots[count..]);
                    count += owners[s].pack_into(is_new, &mut self.owners[count..]);
                }
                target.show(block, owners, first);
            }
            count
        })
    }
}

impl<S: Simd> Worker<S> {
    /// `runs` is how many of the contents' runs were stored.
    pub(super) fn shade_visible<const N: usize>(&mut self, pass: &Pass<N>, runs: usize) {
        let count = self.visible.found.find::<S, N>(self.simd, &mut self.target);
        let Visible { found, grouped, cursors, stretches } = &mut self.visible;
        cursors.clear();
        if runs == 1 {
            std::mem::swap(found, grouped);
            cursors.push(count);
        } else {
            cursors.resize(runs + 1, 0);
            stretches.clear();
            let run_of = |owner: &i32| self.owners.run_of(*owner);
            for stretch in found.owners[..count].chunk_by(|a, b| a == b || run_of(a) == run_of(b)) {
                stretches.push((run_of(&stretch[0]), stretch.len()));
                cursors[run_of(&stretch[0]) + 1] += stretch.len();
            }
            (1..runs).for_each(|run| cursors[run] += cursors[run - 1]);
            let mut from = 0;
            for &(run, length) in &*stretches {
                grouped.slots[cursors[run]..][..length].copy_from_slice(&found.slots[from..][..length]);
                grouped.owners[cursors[run]..][..length].copy_from_slice(&found.owners[from..][..length]);
                (cursors[run], from) = (cursors[run] + length, from + length);
            }
        }
        let mut start = 0;
        for run in 0..runs {
            let end = self.visible.cursors[run];
            self.shade_run(pass, self.contents.runs[run].of(pass.plan).0, std::mem::replace(&mut start, end)..end);
        }
    }

    #[inline(never)]
    fn shade_run<const N: usize>(&mut self, pass: &Pass<N>, draw: &DrawPlan, fragments: Range<usize>) {
        let (simd, list, queue, colors) =
            (self.simd, &*self.visible.grouped, &mut self.queue, &mut *self.target.colors);
        let (shader, job) = (&mut self.shader, pass.job(draw, &self.owners.records));
        kernel!(simd, {
            for first in fragments.clone().step_by(RUN * LANES) {
                let fragments = first..fragments.end.min(first + RUN * LANES);
                let rows = &mut queue.rows[..fragments.len().div_ceil(LANES)];
                for (row, first) in rows.iter_mut().zip(fragments.clone().step_by(LANES)) {
                    let (slots, owner) = (simd.load(&list.slots[first..]), list.owners[first]);
                    [row.x, row.y] = column_and_row(slots);
                    let records =
                        simd.first(fragments.end - first).select(simd.load(&list.owners[first..]), simd.i(owner));
                    row.records = job.places(records);
                    row.shared = records.simd_eq(owner).all_true().then_some(owner as u32);
                }
                shader.shade(&job, rows, &mut queue.shaded, None);
                let mut quads = [[0.0; 4]; LANES];
                for (slots, shaded) in list.slots[fragments].chunks(LANES).zip(&queue.shaded) {
                    store_quads(shaded.color, &mut quads, 1);
                    for (&slot, &color) in slots.iter().zip(&quads) {
                        colors[slot as usize % (4 * TILE_PIXELS)] = color;
                    }
                }
            }
        })
    }
}
