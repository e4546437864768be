//! Lists the blocks that each triangle of a batch may touch, from where its edges cross each row of blocks.

use fearless_simd::{u16x8, u32x16};

use super::setup::Batch;
use crate::grid::{BLOCKS, SIDE, TILE_PIXELS};
use crate::simd::*;

/// A triangle's record and a block. With a lane added, it is a fragment's code: its record over its slot in the tile.
#[derive(Clone, Copy)]
pub struct Visit(pub i32);

/// A visit's record starts at this bit, and is below `RECORDS`.
pub const RECORD_BIT: u32 = TILE_PIXELS.ilog2();
pub const RECORDS: usize = 128;

impl Visit {
    #[inline(always)]
    pub fn block(self) -> usize {
        self.0 as usize / LANES % BLOCKS
    }

    #[inline(always)]
    pub fn record(self) -> usize {
        (self.0 as usize >> RECORD_BIT) % RECORDS
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        self.record() % LANES
    }
}

pub const MOST_VISITS: usize = LANES * BLOCKS;

#[derive(bytemuck::Zeroable)]
pub struct Reach {
    /// For each row of its box, each triangle's first visit. Above that are three counts of four bits: of the blocks
    /// before those that it fills, of the blocks up to their end, and of all.
    spans: [Lanes; SIDE],
    /// Triangle by triangle.
    pub visits: [i32; MOST_VISITS + LANES],
    pub count: usize,
    /// The numbers of those to blocks that the triangle is not known to fill, unless that is all of them.
    crossed: [u16; MOST_VISITS + LANES],
    crossed_count: usize,
}

impl Reach {
    /// The numbers of the visits whose coverage has to be worked out.
    #[inline(always)]
    pub fn crossed(&self) -> &[u16] {
        static ALL: [u16; MOST_VISITS] = {
            let (mut numbers, mut number) = ([0; MOST_VISITS], 0);
            while number < MOST_VISITS {
                (numbers[number], number) = (number as u16, number + 1);
            }
            numbers
        };
        if self.crossed_count < self.count { &self.crossed[..self.crossed_count] } else { &ALL[..self.count] }
    }

    /// For a batch whose records start at `record`.
    #[inline(never)]
    pub fn find<S: Simd, const N: usize>(&mut self, batch: &Batch<S>, record: usize) {
        let simd = batch.top.simd;
        kernel!(simd, {
            let ([left, top], live) = ([batch.left >> 2, batch.top >> 2], M::from_bitmask(simd, batch.live));
            let (columns, rows) = ([left.float(), ((batch.right >> 2) + 1).float()], (batch.bottom >> 2) - top + 1);
            let (rows, first) = (rows.only(live), (simd.lanes() + record as i32) << RECORD_BIT);
            let (outer, tallest, mut present) = (Sides::new::<N>(batch, 1.0), rows.reduce_max(), simd.i(0));
            for (spans, row) in self.spans.iter_mut().zip(0..tallest) {
                let [from, to] = outer.between(top + row, columns);
                spans.0 = (first | (top + row) << 7 | from << 4 | (to - from) << 28).into();
                present |= simd.i(1 << row).only(rows.simd_gt(row) & to.simd_gt(from));
            }
            if batch.fat == 0 {
                return self.list::<S, false>(present);
            }
            let inner = Sides::new::<N>(batch, -1.0);
            for (spans, row) in self.spans.iter_mut().zip(0..tallest) {
                let (span, from) = (simd.load(&spans.0), (simd.load(&spans.0) >> 4) & 7);
                let [start, end] = inner.between(top + row, [from.float(), (from + ((span >> 28) & 15)).float()]);
                spans.0 = (span | (start - from) << 20 | (end.max(start) - from) << 24).into();
            }
            self.list::<S, true>(present)
        })
    }

    /// `present` has a bit for each of a triangle's rows that has a span.
    #[inline(always)]
    fn list<S: Simd, const FILLS: bool>(&mut self, present: I<S>) {
        let (simd, mut count, mut crossed) = (present.simd, 0, 0);
        let (steps, numbers) = (simd.lanes().split().0 << 4, u16x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]));
        let halves = present.bitcast::<u32x16<S>>().split();
        let halves = halves.0.narrow(halves.1).split();
        let present: [u64; 2] = bytemuck::cast(halves.0.narrow(halves.1).to_array());
        for (present, first) in present.into_iter().zip([0, LANES / 2]) {
            for bit in set_bits(u64::from_le(present)) {
                let span = &self.spans[bit % SIDE].0[first + bit / SIDE % SIDE];
                (steps + *span).store_slice(&mut self.visits[count.min(MOST_VISITS)..][..SIDE]);
                let [start, end, length] = each!(k < 3, (*span as u32 >> (20 + 4 * k) & 15) as usize);
                for [from, to] in [[0, start], [end, length]].into_iter().filter(|_| FILLS) {
                    (numbers + (count + from) as u16)
                        .store_slice(&mut self.crossed[crossed.min(MOST_VISITS)..][..SIDE]);
                    crossed += to - from;
                }
                count += length;
            }
        }
        (self.count, self.crossed_count) = (count, if FILLS { crossed } else { count });
    }
}

/// Where sixteen triangles' left edges, right edges, and those that may be either cross each row of blocks. The first
/// column past a crossing is `start + row * step`, rounded down.
#[derive(Clone, Copy)]
struct Sides<S: Simd> {
    starts: [F<S>; 3],
    steps: [F<S>; 3],
    /// Hugely positive where the third is a left edge, and else hugely negative.
    third: F<S>,
}

impl<S: Simd> Sides<S> {
    /// Around the blocks of which any sample may be inside if `side` is 1, and those of which all are if it is -1.
    #[inline(always)]
    fn new<const N: usize>(batch: &Batch<S>, side: f32) -> Self {
        /// Far more than the rounding of a float, as a share of an edge's terms.
        const SLACK: f32 = 1.0 / 512.0;
        let mut sides = Self { starts: [batch.nearest; 3], steps: [batch.nearest; 3], third: batch.nearest };
        for (k, edge) in batch.edges.iter().enumerate() {
            let (a, b, c) = (edge.a.float(), edge.b.float(), edge.c[0].float());
            // The samples lie within these many pixels of the middle of the block.
            let (reach, [right, down]) = if N == 1 { (1.5, [0.0; 2]) } else { (2.0, batch.first_shift) };
            let middle = a.fma(1.5 - right, b.fma(1.5 - down, c));
            let value = (a.abs() + b.abs()).fma(side * (reach + SLACK), middle + 2.0 * side);
            // A level edge counts as a left one.
            let slope = -0.25 / (a + 1e-9);
            (sides.starts[k], sides.steps[k]) = (value.fma(slope, 1.0), b * slope * 4.0);
        }
        sides.third = ((batch.edges[2].a & i32::MIN) | 1e9_f32.to_bits() as i32).as_float();
        sides
    }

    /// The first of some columns that is inside, and the one past the last.
    #[inline(always)]
    fn between(&self, row: I<S>, [left, right]: [F<S>; 2]) -> [I<S>; 2] {
        let [start, end, either] = each!(k < 3, self.steps[k].fma(row.float(), self.starts[k]));
        let ends = [start.max(either.min(self.third)), end.min(either.max(self.third))];
        each!(k < 2, ends[k].max(left).min(right).int())
    }
}
