//! Triangles that do not blend. Opaque ones store only depth, and are shaded once it is known where they show.

use pellucid_frame::Compare;

use super::spans::{COVERED, EVERY_BYTE, Spans, coverage, coverage_of};
use super::stream::{Stream, pixel_of};
use super::{Pass, Record, TILE, TILE_PIXELS, Target, Worker, passes_depth};
use crate::plan::DrawPlan;
use crate::simd::*;

/// Draws a batch's spans into the depths and owners, sixteen samples at a time. Its records start at `first`.
#[inline(never)]
pub fn store_depths<S: Simd, const N: usize>(
    simd: S,
    pass: &Pass<N>,
    draw: &DrawPlan,
    spans: &Spans,
    records: &[Record],
    first: usize,
    target: &mut Target,
) {
    let (func, writes, samples) = (draw.depth_func, draw.writes_depth, &mut *target.samples);
    let (depths, owners) = (samples.depth.as_chunks_mut::<LANES>().0, samples.owner.as_chunks_mut::<LANES>().0);
    let (records, shifts) = (&records[first..first + LANES], pass.shifts);
    kernel!(simd, {
        let pixels = LANES / N;
        let (column, sample) = (simd.lanes() >> N.ilog2(), simd.lanes() & (N as i32 - 1));
        let [right, down] = each!(k < 2, F::block_splat(each!(s < 4, shifts[s % N][k]).simd_into(simd)));
        let (right, columns, bit) =
            (right + column.float(), (column * EVERY_BYTE) | COVERED, simd.i(0x80) << (sample << 3));
        for span in spans.iter() {
            let [start, across, down_step, margin] = records[span.lane % LANES].depth;
            let (x, y) = (span.start as usize % TILE, (span.start as usize >> 8) % TILE);
            let on_row = right.fma(across, (down + y as f32).fma(down_step, start));
            for chunk in x / pixels..(x + span.length).div_ceil(pixels) {
                let (left, at) = ((chunk * pixels) as i32, (y * TILE / pixels + chunk) % depths.len());
                let covered =
                    (coverage(columns + left * EVERY_BYTE, simd.i(span.from), simd.i(span.to)) & bit).simd_eq(bit);
                let (depth, stored) = (on_row + across * left as f32, F::simd_from(simd, depths[at]));
                let shows = covered & passes_depth(func, depth, simd.f(margin), stored);
                if writes {
                    depths[at] = shows.select(depth - margin, stored).into();
                }
                owners[at] = shows.select(simd.i((first + span.lane) as i32), owners[at].simd_into(simd)).into();
            }
        }
    })
}

/// Scratch memory for grouping the visible fragments by draw.
#[derive(Default)]
pub struct Visible {
    codes: Vec<i32>,
    places: Vec<i32>,
    run_of_place: Vec<u32>,
    /// For each run, where its next fragment goes.
    cursors: Vec<usize>,
}

impl Visible {
    /// Lists one fragment for each triangle that owns samples of a pixel, and returns how many there are.
    #[inline(never)]
    fn list<S: Simd, const N: usize>(&mut self, simd: S, target: &Target) -> usize {
        grow(&mut self.codes, N * TILE_PIXELS + LANES, 0);
        grow(&mut self.places, N * TILE_PIXELS + LANES, 0);
        let (codes, places) = (&mut self.codes[..], &mut self.places[..]);
        kernel!(simd, {
            let mut count = 0;
            for (number, owners) in target.samples.owner[..N * TILE_PIXELS].chunks_exact(N * LANES).enumerate() {
                let owner = if N == 1 {
                    [simd.load(owners); N]
                } else {
                    let words = load_quads(simd, bytemuck::cast_slice(owners));
                    each!(s < N, words[s].bits())
                };
                let pixel = simd.lanes() + (((number * LANES / TILE) << 8) + number * LANES % TILE) as i32;
                for s in 0..N {
                    let covered = coverage_of(each!(other < N, owner[other].simd_eq(owner[s])));
                    // Its first sample speaks for a triangle.
                    let is_new = owner[s].simd_gt(Target::NOTHING) & (covered & ((1 << (8 * s)) - 1)).simd_eq(0);
                    if is_new.any_true() {
                        (pixel | covered).pack_into(is_new, &mut codes[count..]);
                        count += owner[s].pack_into(is_new, &mut places[count..]);
                    }
                }
            }
            count
        })
    }
}

impl<S: Simd> Worker<S> {
    /// Shades the opaque triangles of the first runs wherever they still show.
    pub(super) fn shade_visible<const N: usize>(&mut self, pass: &Pass<N>, runs: usize) {
        let count = self.visible.list::<S, N>(self.simd, &self.target);
        let (Visible { codes, places, run_of_place, cursors }, runs) = (&mut self.visible, &self.contents.runs[..runs]);
        cursors.clear();
        if runs.len() == 1 {
            self.stream.codes[..count].copy_from_slice(&codes[..count]);
            self.stream.records[..count].copy_from_slice(&places[..count]);
            cursors.push(count);
        } else {
            run_of_place.clear();
            runs.iter().enumerate().for_each(|(number, run)| run_of_place.resize(run.places.end, number as u32));
            cursors.resize(runs.len() + 1, 0);
            // Neighbours mostly belong to one draw, so they are counted and moved a stretch at a time.
            let stretches = || places[..count].chunk_by(|&a, &b| run_of_place[a as usize] == run_of_place[b as usize]);
            stretches().for_each(|stretch| cursors[run_of_place[stretch[0] as usize] as usize + 1] += stretch.len());
            (1..runs.len()).for_each(|run| cursors[run] += cursors[run - 1]);
            let mut from = 0;
            for stretch in stretches() {
                let cursor = &mut cursors[run_of_place[stretch[0] as usize] as usize];
                self.stream.codes[*cursor..][..stretch.len()].copy_from_slice(&codes[from..][..stretch.len()]);
                self.stream.records[*cursor..][..stretch.len()].copy_from_slice(stretch);
                (*cursor, from) = (*cursor + stretch.len(), from + stretch.len());
            }
        }
        let mut start = 0;
        for (run, &end) in runs.iter().zip(cursors.iter()) {
            for fragments in Stream::<S>::runs(start..end) {
                self.stream.shade(
                    &mut self.shader,
                    &pass.job(&pass.plan.draws[run.draw], &self.records),
                    fragments.clone(),
                );
                store_colors::<S, N>(self.simd, &self.stream, fragments, &mut self.target);
            }
            start = end;
        }
    }

    /// Shades the waiting cut-out fragments, and stores those that pass both tests.
    pub(super) fn store_cut_outs<const N: usize>(&mut self, pass: &Pass<N>, draw: &DrawPlan) {
        // An early test is safe only where a sample that fails could not pass after this draw's own writes.
        if !draw.writes_depth
            || matches!(draw.depth_func, Compare::Less | Compare::Lequal | Compare::Greater | Compare::Gequal)
        {
            self.stream.test_depth(pass, draw.depth_func, &self.records, &self.target);
        }
        for fragments in self.stream.drain() {
            self.stream.shade(&mut self.shader, &pass.job(draw, &self.records), fragments.clone());
            store_tested(self.simd, pass, draw, &self.stream, fragments, &self.records, &mut self.target);
        }
    }
}

#[inline(always)]
fn store_color<const N: usize>(samples: &mut [Quad], code: i32, color: Quad) {
    let samples = &mut samples.as_chunks_mut::<N>().0[pixel_of(code)];
    if N == 1 || code & COVERED == COVERED {
        *samples = [color; N];
    } else {
        // Through a spare slot rather than a branch, which would be unpredictable.
        let mut spare = color;
        for (s, sample) in samples.iter_mut().enumerate() {
            *std::hint::select_unpredictable(code >> (8 * s + 7) & 1 != 0, sample, &mut spare) = color;
        }
    }
}

#[inline(never)]
fn store_colors<S: Simd, const N: usize>(
    simd: S,
    stream: &Stream<S>,
    fragments: std::ops::Range<usize>,
    target: &mut Target,
) {
    kernel!(simd, {
        let mut colors = [[0.0; 4]; LANES];
        for (codes, shaded) in stream.codes[fragments].chunks(LANES).zip(&stream.shaded) {
            store_quads(shaded.color, &mut colors, 1);
            for (&code, &color) in codes.iter().zip(&colors) {
                store_color::<N>(&mut target.samples.color, code, color);
            }
        }
    })
}

/// Stores shaded fragments in order, each after its own depth test.
#[inline(never)]
fn store_tested<S: Simd, const N: usize>(
    simd: S,
    pass: &Pass<N>,
    draw: &DrawPlan,
    stream: &Stream<S>,
    fragments: std::ops::Range<usize>,
    records: &[Record],
    target: &mut Target,
) {
    kernel!(simd, {
        let mut colors = [[0.0; 4]; LANES];
        for ((first, row), shaded) in fragments.clone().step_by(LANES).zip(&stream.rows).zip(&stream.shaded) {
            let mut waiting = shaded.kept & simd.first(fragments.end - first);
            if !waiting.any_true() {
                continue;
            }
            let (plane, code) = (gather(records, row.record << 4), simd.load(&stream.codes[first..]));
            let depths = pass.depths(plane, row.x, row.y);
            let mut far_ends = [[0.0; 4]; LANES];
            store_quads(each!(s < 4, depths[s % N] - plane[3]), &mut far_ends, 1);
            store_quads(shaded.color, &mut colors, 1);
            // A triangle at a time, since only then are the pixels sure to differ.
            while let Some(lane) = set_bits(waiting.to_bitmask()).next() {
                let (owner, stored) = (row.record[lane], target.depths::<S, N>(row.x.int(), row.y.int()));
                let lanes = waiting & row.record.simd_eq(owner);
                let covered =
                    code & coverage_of(each!(s < N, passes_depth(draw.depth_func, depths[s], plane[3], stored[s])));
                let (codes, samples): ([i32; LANES], _) = (((code & !COVERED) | covered).into(), &mut *target.samples);
                for lane in set_bits((lanes & !covered.simd_eq(0)).to_bitmask()) {
                    let (code, at) = (codes[lane % LANES], pixel_of(codes[lane % LANES]) * N);
                    store_color::<N>(&mut samples.color, code, colors[lane % LANES]);
                    let (depths, owners, far_ends) =
                        (&mut samples.depth[at..at + N], &mut samples.owner[at..at + N], &far_ends[lane % LANES][..N]);
                    if N == 1 || code & COVERED == COVERED {
                        owners.fill(Target::shaded(owner));
                        if draw.writes_depth {
                            depths.copy_from_slice(far_ends);
                        }
                        continue;
                    }
                    for s in set_bits((code & COVERED) as u32 as u64).map(|bit| bit / 8) {
                        owners[s] = Target::shaded(owner);
                        depths[s] = if draw.writes_depth { far_ends[s] } else { depths[s] };
                    }
                }
                waiting &= !lanes;
            }
        }
    })
}
