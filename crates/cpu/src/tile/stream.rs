//! Small ranked triangles' fragments, packed sixteen to a row whatever their triangles, so that they fill every lane.

use std::ops::Range;

use fearless_simd::i32x8;

use super::spans::{COVERED, EVERY_BYTE, LONGEST, Spans};
use super::{Pass, TILE, TILE_PIXELS};
use crate::plan::DrawPlan;
use crate::shade::{RUN, Row, Shaded, Shader};
use crate::simd::*;

/// How many fragments wait before they are shaded, and from how many triangles at most.
const WAITING: usize = 512;
const RECORDS: usize = 128;

/// Enough for one more batch that covers the tile sixteen times.
const CAPACITY: usize = (WAITING + LANES * TILE_PIXELS).next_power_of_two();

/// A fragment's code has its column, row and record in the three lowest bytes, and [`COVERED`] bits.
#[inline(always)]
pub fn column_and_row<S: Simd>(code: I<S>) -> [I<S>; 2] {
    [code & (TILE as i32 - 1), (code >> 8) & (TILE as i32 - 1)]
}

#[inline(always)]
pub fn record_of<S: Simd>(code: I<S>) -> I<S> {
    (code >> 16) & (RECORDS as i32 - 1)
}

/// A code's covered samples, as the four highest bits.
#[inline(always)]
pub fn samples_of<S: Simd, const N: usize>(code: I<S>) -> I<S> {
    if N == 1 { code.simd.i(1 << 28) } else { ((code & COVERED) * 0x0020_4081) & (0xf << 28) }
}

pub struct Stream<S: Simd> {
    pub simd: S,
    pub codes: Box<[i32; CAPACITY + LANES]>,
    count: usize,
    records: Vec<Quad>,
    /// The rows that were shaded last.
    rows: [Row<S>; RUN],
    pub shaded: [Shaded<S>; RUN],
}

impl<S: Simd> Stream<S> {
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            codes: bytemuck::zeroed_box(),
            count: 0,
            records: Vec::new(),
            rows: [Row::blank(simd); RUN],
            shaded: [Shaded::blank(simd); RUN],
        }
    }

    /// Whether it must be drained before a batch whose records would start here.
    pub fn is_full(&self, record: usize) -> bool {
        self.count >= WAITING || record >= RECORDS
    }

    /// Room for a batch's records.
    pub fn records(&mut self, draw: &DrawPlan, first: usize) -> &mut [Quad] {
        grow(&mut self.records, RECORDS * draw.layout.stride(), [0.0; 4]);
        &mut self.records[first * draw.layout.stride()..]
    }

    /// Adds the pixels of a batch's spans.
    #[inline(never)]
    pub fn extend<const N: usize>(&mut self, spans: &Spans) {
        let (simd, codes, mut count) = (self.simd, &mut *self.codes, self.count);
        self.count = kernel!(simd, {
            let steps = simd.lanes().split().0;
            let [starts, from, to] = spans.words();
            for ((&start, &from), &to) in starts.iter().zip(from).zip(to) {
                let mut pixels: i32x8<S> = steps + start;
                if N > 1 {
                    pixels |= (steps * EVERY_BYTE + from) & !(steps * EVERY_BYTE + to) & COVERED;
                }
                pixels.store_slice(&mut codes[count % CAPACITY..][..LONGEST]);
                count += (start >> 24) as usize;
            }
            count
        });
    }

    /// Empties the stream, and returns the ranges in which [`Stream::shade`] takes what it held.
    pub fn drain(&mut self) -> impl Iterator<Item = Range<usize>> + use<S> {
        runs(0..std::mem::take(&mut self.count))
    }

    /// Fills `shaded` from at most a run of fragments.
    #[inline(never)]
    pub fn shade<const N: usize>(
        &mut self,
        pass: &Pass<N>,
        draw: &DrawPlan,
        shader: &mut Shader<S>,
        fragments: Range<usize>,
    ) {
        let (simd, count) = (self.simd, fragments.len().div_ceil(LANES));
        let (codes, rows) = (self.codes[fragments.start..].as_chunks::<LANES>().0, &mut self.rows[..count]);
        let job = &pass.job(draw, &self.records);
        kernel!(simd, {
            for (row, codes) in rows.iter_mut().zip(codes) {
                let (code, [x, y]) = (simd.load(codes), column_and_row(simd.load(codes)));
                (row.x, row.y, row.records) =
                    (x.float(), y.float(), job.places(record_of(code) * draw.layout.stride() as i32));
            }
        });
        shader.shade(job, &self.rows[..count], &mut self.shaded);
    }
}

/// Cuts fragments into as many at a time as the shader takes.
pub fn runs(fragments: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    fragments.clone().step_by(RUN * LANES).map(move |first| first..fragments.end.min(first + RUN * LANES))
}
