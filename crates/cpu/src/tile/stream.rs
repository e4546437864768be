//! Feeds one draw's patches to the shader.
//!
//! A patch that nearly fills its block is one row. The fragments of the others are packed sixteen to a row, whatever
//! their triangles, so that they fill every lane. A triangle that is one colour all over is a single fragment.

use super::block::{Block, column_and_row};
use super::coverage::covered_pixels;
use super::fragments::{FLAT, Fragments, WHOLE};
use super::patches::Patches;
use super::reach::{MOST_VISITS, RECORD_BIT, RECORDS, Visit};
use super::{Pass, TILE_PIXELS};
use crate::plan::DrawPlan;
use crate::shade::{RUN, Row, Shaded, Shader};
use crate::simd::*;

/// How many fragments wait before they are shaded.
const WAITING: usize = 1024;
/// Enough for one more batch that covers the tile sixteen times.
const CAPACITY: usize = (WAITING + LANES * TILE_PIXELS).next_power_of_two();
/// A patch with this many pixels takes a whole row.
const DENSE: i32 = 14;

pub struct Stream<S: Simd> {
    simd: S,
    /// See [`Visit`].
    codes: Box<[i32; CAPACITY + LANES]>,
    count: usize,
    /// The numbers and the visits of the patches that take whole rows.
    dense: Box<[[i32; 2 * MOST_VISITS]; 2]>,
    dense_count: usize,
    /// For each of a batch's patches, the pixels to pack.
    pixels: Box<[i32; MOST_VISITS]>,
    records: Vec<Quad>,
    rows: [Row<S>; RUN],
    shaded: [Shaded<S>; RUN],
}

impl<S: Simd> Stream<S> {
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            codes: bytemuck::zeroed_box(),
            count: 0,
            dense: bytemuck::zeroed_box(),
            dense_count: 0,
            pixels: bytemuck::zeroed_box(),
            records: Vec::new(),
            rows: [Row::blank(simd); RUN],
            shaded: [Shaded::blank(simd); RUN],
        }
    }

    /// Whether it must be drained before a batch whose records would start here.
    pub fn is_full(&self, record: usize) -> bool {
        self.count + self.dense_count * LANES >= WAITING || record >= RECORDS
    }

    /// Room for a batch's records.
    pub fn records(&mut self, draw: &DrawPlan, first: usize) -> &mut [Quad] {
        grow(&mut self.records, RECORDS * draw.layout.stride(), [0.0; 4]);
        &mut self.records[first * draw.layout.stride()..]
    }

    /// Adds one fragment for each triangle of the latest patches, whose records start at `record`.
    #[inline(never)]
    pub fn extend_flat(&mut self, patches: &mut Patches, record: usize, shaded: &Fragments) {
        let (start, first) = (patches.len() - patches.latest.count, shaded.len() + self.count);
        for (code, record) in self.codes[self.count..][..LANES].iter_mut().zip(record as i32..) {
            *code = record << RECORD_BIT;
        }
        self.count += LANES;
        for (quad, &visit) in patches.quads[start..].iter_mut().zip(&patches.latest.visits[..patches.latest.count]) {
            quad[3] = FLAT | (first + Visit(visit).lane()) as i32;
        }
    }

    /// Adds the fragments of the latest patches.
    #[inline(never)]
    pub fn extend<const N: usize>(&mut self, patches: &mut Patches, shaded: &mut Fragments) {
        let Self { simd, codes, count: total, dense, dense_count, pixels, .. } = self;
        let (simd, latest, start) = (*simd, &*patches.latest, patches.len() - patches.latest.count);
        let (quads, known) = (&mut patches.quads[start..][..latest.count], shaded.len());
        shaded.has_varied = true;
        kernel!(simd, {
            for first in (0..latest.count).step_by(LANES) {
                let covered = covered_pixels::<_, N>(latest.covered::<S, N>(simd, first));
                let is_dense = covered.count_ones().simd_gt(DENSE - 1) & simd.first(latest.count - first);
                covered.only(!is_dense).store_slice(&mut pixels[first..][..LANES]);
                if is_dense.any_true() {
                    (simd.lanes() + (start + first) as i32).pack_into(is_dense, &mut dense[0][*dense_count..]);
                    *dense_count +=
                        simd.load(&latest.visits[first..]).pack_into(is_dense, &mut dense[1][*dense_count..]);
                }
            }
            let (codes, mut count) = (&mut **codes, *total);
            for ((quad, &visit), &pixels) in quads.iter_mut().zip(&latest.visits).zip(&**pixels) {
                let (codes, [upper, lower, ..]) = (&mut codes[count % CAPACITY..][..LANES], pixels.to_le_bytes());
                (positions(simd, upper) + visit).store_slice(&mut codes[..8]);
                (positions(simd, lower) + visit + 8).store_slice(&mut codes[upper.count_ones() as usize..][..8]);
                quad[3] = (known + count) as i32;
                count += pixels.count_ones() as usize;
            }
            *total = count;
        })
    }

    /// Shades all that waits.
    #[inline(never)]
    pub fn drain<const N: usize>(
        &mut self,
        pass: &Pass<N>,
        draw: &DrawPlan,
        shader: &mut Shader<S>,
        patches: &mut Patches,
        out: &mut Fragments,
    ) {
        let Self { simd, codes, count, dense, dense_count, records, rows, shaded, .. } = self;
        let (simd, job, stride) = (*simd, &pass.job(draw, records), draw.layout.stride());
        let (count, dense_count) = (std::mem::take(count), std::mem::take(dense_count));
        // Stale codes could put the last row's spare lanes on other levels of a texture.
        let last = codes[count.saturating_sub(1)];
        codes[count..][..LANES].fill(last);
        kernel!(simd, {
            for codes in codes[..count.next_multiple_of(LANES)].as_chunks::<LANES>().0.chunks(RUN) {
                for (row, codes) in rows.iter_mut().zip(codes) {
                    let code = simd.load(codes);
                    ([row.x, row.y], row.shared) = (column_and_row(code), None);
                    row.records = job.places(((code >> RECORD_BIT) & (RECORDS as i32 - 1)) * stride as i32);
                }
                shader.shade(job, &rows[..codes.len()], shaded);
                out.add(pass, draw, &shaded[..codes.len()]);
            }
            for (numbers, visits) in dense[0][..dense_count].chunks(RUN).zip(dense[1].chunks(RUN)) {
                for (((row, &number), &visit), at) in
                    rows.iter_mut().zip(numbers).zip(visits).zip((out.len()..).step_by(LANES))
                {
                    let block = Block::new(simd, Visit(visit).block());
                    (row.x, row.y) = (block.x.float(), block.y.float());
                    row.shared = Some((Visit(visit).record() * stride) as u32);
                    patches.quads[number as usize][3] = WHOLE | at as i32;
                }
                out.expect(numbers.len());
                shader.shade(job, &rows[..numbers.len()], shaded);
                out.add(pass, draw, &shaded[..numbers.len()]);
            }
        })
    }
}
