//! Feeds one draw's patches to the shader.
//!
//! A patch that nearly fills its block is one row. The fragments of the others are packed sixteen to a row, whatever
//! their triangles, so that they fill every lane. A triangle that is one colour all over is a single fragment.

use super::block::{Block, column_and_row};
use super::cover::Cover;
use super::coverage::{Coverage, covered_pixels};
use super::fragments::{FLAT, Fragments, WHOLE};
use super::patches::Patches;
use super::reach::{MOST_VISITS, RECORD_BIT, RECORDS, Visit};
use super::{Blending, Pass};
use crate::grid::TILE_PIXELS;
use crate::plan::{Compose, DrawPlan};
use crate::shade::{RUN, Row, Shaded, Shader};
use crate::simd::*;

/// How many fragments wait before they are shaded.
const WAITING: usize = 1024;
/// Enough for one more batch that covers the tile sixteen times.
const CAPACITY: usize = (WAITING + LANES * TILE_PIXELS).next_power_of_two();
/// A patch with this many pixels takes a whole row.
const DENSE: i32 = 15;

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
    /// The packed rows of several triangles, and those of one.
    sorts: Box<[[u16; CAPACITY / LANES]; 2]>,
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
            sorts: bytemuck::zeroed_box(),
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
    pub fn extend_flat(&mut self, patches: &mut Patches, cover: &Cover, record: usize, out: &Fragments) {
        let (start, first) = (patches.len() - cover.count, out.len() + self.count);
        for (code, record) in self.codes[self.count..][..LANES].iter_mut().zip(record as i32..) {
            *code = record << RECORD_BIT;
        }
        self.count += LANES;
        for (quad, &visit) in patches.quads[start..].iter_mut().zip(&cover.visits[..cover.count]) {
            quad[3] = FLAT | (first + Visit(visit).lane()) as i32;
        }
    }

    /// Adds the fragments of the latest patches.
    #[inline(never)]
    pub fn extend<const N: usize>(&mut self, patches: &mut Patches, cover: &Cover, out: &mut Fragments) {
        let Self { simd, codes, count: total, dense, dense_count, pixels, .. } = self;
        let (simd, start) = (*simd, patches.len() - cover.count);
        let (quads, known) = (&mut patches.quads[start..][..cover.count], out.len());
        out.has_varied = true;
        kernel!(simd, {
            for first in (0..cover.count).step_by(LANES) {
                let covered = covered_pixels::<_, N>(cover.covered::<S, N>(simd, first));
                let is_dense = covered.count_ones().simd_gt(DENSE - 1) & simd.first(cover.count - first);
                covered.only(!is_dense).store_slice(&mut pixels[first..][..LANES]);
                if is_dense.any_true() {
                    (simd.lanes() + (start + first) as i32).pack_into(is_dense, &mut dense[0][*dense_count..]);
                    *dense_count +=
                        simd.load(&cover.visits[first..]).pack_into(is_dense, &mut dense[1][*dense_count..]);
                }
            }
            let (codes, mut count) = (&mut **codes, *total);
            for ((quad, &visit), &pixels) in quads.iter_mut().zip(&cover.visits).zip(&**pixels) {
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
        let Self { simd, codes, count, dense, dense_count, records, sorts, rows, shaded, .. } = self;
        let (simd, job, stride) = (*simd, &pass.job(draw, records), draw.layout.stride());
        let (count, dense_count) = (std::mem::take(count), std::mem::take(dense_count));
        let has_holes = pass.blending == Blending::Plain
            && draw.compose == (Compose::Plain { weighted: true, covers: true })
            && pass.plan.textures[draw.textures].bound.iter().any(|map| map.weighted);
        // Stale codes could put the last row's spare lanes on other levels of a texture.
        let last = codes[count.saturating_sub(1)];
        codes[count..][..LANES].fill(last);
        kernel!(simd, {
            let (codes, known) = (codes[..count.next_multiple_of(LANES)].as_chunks::<LANES>().0, out.len() / LANES);
            out.make_room(pass, codes.len() + dense_count);
            // Rows of one triangle need no gathers. They are shaded apart, so that the shader's branches are predictable.
            let mut counts = [0; 2];
            for (codes, number) in codes.iter().zip(0..) {
                let sort = usize::from(Visit(codes[0]).record() == Visit(codes[LANES - 1]).record());
                sorts[sort][counts[sort] % (CAPACITY / LANES)] = number;
                counts[sort] += 1;
            }
            for (sort, numbers) in
                [0, 1].into_iter().flat_map(|sort| sorts[sort][..counts[sort]].chunks(RUN).map(move |run| (sort, run)))
            {
                for (row, &number) in rows.iter_mut().zip(numbers) {
                    let codes = &codes[usize::from(number)];
                    [row.x, row.y] = column_and_row(simd.load(codes));
                    row.shared = (sort == 1).then_some((Visit(codes[0]).record() * stride) as u32);
                    if sort == 0 {
                        row.records =
                            job.places(((simd.load(codes) >> RECORD_BIT) & (RECORDS as i32 - 1)) * stride as i32);
                    }
                }
                let places = each!(k < RUN, known + usize::from(numbers[k.min(numbers.len() - 1)]));
                out.shade((pass, job), shader, (&rows[..numbers.len()], &places), shaded);
            }
            let runs = dense[0][..dense_count].chunks(RUN).zip(dense[1].chunks(RUN));
            for ((numbers, visits), first) in runs.zip((known + codes.len()..).step_by(RUN)) {
                for (((row, &number), &visit), at) in rows.iter_mut().zip(numbers).zip(visits).zip(first..) {
                    let block = Block::new(simd, Visit(visit).block());
                    (row.x, row.y) = (block.x.float(), block.y.float());
                    row.shared = Some((Visit(visit).record() * stride) as u32);
                    patches.quads[number as usize][3] = WHOLE | (at * LANES) as i32;
                }
                out.shade((pass, job), shader, (&rows[..numbers.len()], &each!(k < RUN, first + k)), shaded);
                // Much of a sprite is clear, and need not be ordered.
                for (&number, row) in numbers.iter().zip(first..).take_while(|_| has_holes) {
                    let alpha = out.colors.last_words(simd, row);
                    patches.trim(number as usize, Coverage::negative([-alpha; N]));
                }
            }
        })
    }
}
