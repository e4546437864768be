//! Fragments packed sixteen to a row, whatever their triangles, so that small and thin triangles fill every lane.

use fearless_simd::i32x8;
use pellucid_frame::Compare;

use super::spans::{COVERED, EVERY_BYTE, Spans, coverage, coverage_of, covers};
use super::{Pass, Record, TILE, TILE_PIXELS, Target, passes_depth};
use crate::shade::{Job, RUN, Row, Shaded, Shader};
use crate::simd::*;

/// How many fragments wait before they are shaded. Cut-outs wait less, because each may hide the next.
pub const SHORT: usize = 64;
pub const LONG: usize = 512;

/// Enough for one more batch that covers the tile sixteen times.
const CAPACITY: usize = LONG + LANES * TILE_PIXELS + 2 * LANES;

/// A fragment's code has its column in the lowest byte, its row in the next, and [`COVERED`] bits.
#[inline(always)]
pub fn column_and_row<S: Simd>(code: I<S>) -> [I<S>; 2] {
    [code & (TILE as i32 - 1), (code >> 8) & (TILE as i32 - 1)]
}

/// The pixel of a code, counted row by row.
#[inline(always)]
pub fn pixel_of(code: i32) -> usize {
    (code as usize >> 8) % TILE * TILE + code as usize % TILE
}

pub struct Stream<S: Simd> {
    simd: S,
    pub codes: Box<[i32; CAPACITY]>,
    /// Each fragment's place among the records.
    pub records: Box<[i32; CAPACITY]>,
    count: usize,
    /// The rows that were shaded last.
    pub rows: [Row<S>; RUN],
    pub shaded: [Shaded<S>; RUN],
}

impl<S: Simd> Stream<S> {
    pub fn new(simd: S) -> Self {
        let row = Row { record: simd.i(0), x: simd.f(0.0), y: simd.f(0.0) };
        Self {
            simd,
            codes: bytemuck::zeroed_box(),
            records: bytemuck::zeroed_box(),
            count: 0,
            rows: [row; RUN],
            shaded: [Shaded::blank(simd); RUN],
        }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    /// Adds the pixels of a batch's spans. The batch's records start at `first_record`.
    #[inline(never)]
    pub fn extend<const N: usize>(&mut self, spans: &Spans, first_record: usize) {
        const STEP: usize = 8;
        let (simd, codes, records, mut count) = (self.simd, &mut *self.codes, &mut *self.records, self.count);
        self.count = kernel!(simd, {
            let steps = simd.lanes().split().0;
            for span in spans.iter() {
                let record = i32x8::splat(simd, (first_record + span.lane) as i32);
                let (mut pixels, mut done) = (steps + span.start, 0);
                loop {
                    let covered = if N == 1 {
                        i32x8::splat(simd, 0x80)
                    } else {
                        coverage(
                            ((pixels & 0xff) * EVERY_BYTE) | COVERED,
                            i32x8::splat(simd, span.from),
                            i32x8::splat(simd, span.to),
                        )
                    };
                    let at = (count + done).min(CAPACITY - STEP);
                    (pixels | covered).store_slice(&mut codes[at..at + STEP]);
                    record.store_slice(&mut records[at..at + STEP]);
                    (pixels, done) = (pixels + STEP as i32, done + STEP);
                    if done >= span.length {
                        break;
                    }
                }
                count += span.length;
            }
            count
        });
    }

    /// Uncovers the samples that fail the depth test, and drops the fragments that have none left.
    #[inline(never)]
    pub fn test_depth<const N: usize>(&mut self, pass: &Pass<N>, func: Compare, records: &[Record], target: &Target) {
        let (simd, count, codes, owners) = (self.simd, self.count, &mut *self.codes, &mut *self.records);
        self.count = kernel!(simd, {
            let mut kept = 0;
            for first in (0..count).step_by(LANES) {
                let (code, record) = (simd.load(&codes[first..]), simd.load(&owners[first..]));
                let ([x, y], plane) = (column_and_row(code), gather(records, record << 4));
                let (depths, stored) = (pass.depths(plane, x.float(), y.float()), target.depths::<S, N>(x, y));
                let covered = code & coverage_of(each!(s < N, passes_depth(func, depths[s], plane[3], stored[s])));
                let is_left = !covered.simd_eq(0) & simd.first(count - first);
                ((code & !COVERED) | covered).pack_into(is_left, &mut codes[kept..]);
                kept += record.pack_into(is_left, &mut owners[kept..]);
            }
            kept
        });
    }

    /// Empties the stream, and returns the ranges in which [`Stream::shade`] takes what it held.
    pub fn drain(&mut self) -> impl Iterator<Item = std::ops::Range<usize>> + use<S> {
        Self::runs(0..std::mem::take(&mut self.count))
    }

    pub fn runs(fragments: std::ops::Range<usize>) -> impl Iterator<Item = std::ops::Range<usize>> {
        fragments.clone().step_by(RUN * LANES).map(move |first| first..fragments.end.min(first + RUN * LANES))
    }

    /// Fills `rows` and `shaded` from at most a run of fragments.
    #[inline(never)]
    pub fn shade(&mut self, shader: &mut Shader<S>, job: &Job, fragments: std::ops::Range<usize>) {
        let (simd, count) = (self.simd, fragments.len().div_ceil(LANES));
        let (codes, records, rows) = (&*self.codes, &*self.records, &mut self.rows[..count]);
        kernel!(simd, {
            for (row, first) in rows.iter_mut().zip(fragments.clone().step_by(LANES)) {
                let [x, y] = column_and_row(simd.load(&codes[first..]));
                let record =
                    simd.first(fragments.end - first).select(simd.load(&records[first..]), simd.i(records[first]));
                *row = Row { record, x: x.float(), y: y.float() };
            }
        });
        shader.shade(job, &self.rows[..count], &mut self.shaded);
    }

    /// Which samples sixteen fragments cover.
    #[inline(always)]
    pub fn covered<const N: usize>(&self, first: usize) -> [M<S>; N] {
        let code = self.simd.load(&self.codes[first..]);
        each!(s < N, covers(code, s))
    }
}
