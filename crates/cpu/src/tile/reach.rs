//! Lists the blocks that each triangle of a batch may touch, from where its edges cross each row of blocks.

use super::block::BLOCKS;
use super::setup::Batch;
use crate::simd::*;

/// A triangle's record and a block. With a lane added, it is a fragment's code: its record over its slot in the tile.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Visit(pub i32);

/// A visit's record starts at this bit, and is below `RECORDS`.
pub const RECORD_BIT: u32 = super::TILE_PIXELS.ilog2();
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
/// Each triangle has two runs of blocks that it may cross in each row.
const MOST_SPANS: usize = 2 * 8 * LANES;

#[derive(bytemuck::Zeroable)]
pub struct Reach {
    /// The first visit of each run of blocks, with its length in the top byte: those that may be crossed, and filled ones.
    spans: [[i32; MOST_SPANS + LANES]; 2],
    visits: [i32; MOST_VISITS + LANES],
    /// Where the visits of those two kinds end.
    ends: [usize; 2],
}

impl Reach {
    #[inline(always)]
    pub fn visits(&self) -> &[Visit] {
        bytemuck::cast_slice(&self.visits[..self.ends[1]])
    }

    /// How many of the visits come before those to blocks that the triangle is known to fill.
    #[inline(always)]
    pub fn crossed(&self) -> usize {
        self.ends[0]
    }

    /// For a batch whose records start at `record`.
    #[inline(never)]
    pub fn find<S: Simd, const N: usize>(&mut self, batch: &Batch<S>, record: usize) {
        let simd = batch.top.simd;
        kernel!(simd, {
            let ([left, top], live) = ([batch.left >> 2, batch.top >> 2], M::from_bitmask(simd, batch.live));
            let (columns, rows) = ([left.float(), ((batch.right >> 2) + 1).float()], (batch.bottom >> 2) - top + 1);
            let (rows, mut counts) = (rows.only(live), [0; 2]);
            let outer = Sides::new::<N>(batch, 1.0);
            let inner = if batch.fat == 0 { outer } else { Sides::new::<N>(batch, -1.0) };
            let first = (simd.lanes() + record as i32) << RECORD_BIT;
            for row in 0..rows.reduce_max() {
                let (y, lanes) = (top + row, rows.simd_gt(row));
                let (first, [mut from, to]) = (first | y << 7, outer.between(y, columns));
                if batch.fat != 0 {
                    let filled = inner.between(y, [from.float(), to.float()]);
                    for (kind, ends) in [[from, filled[0]], filled].into_iter().enumerate() {
                        counts[kind] += add_spans(first, ends, lanes, &mut self.spans[kind][counts[kind]..]);
                    }
                    from = filled[0].max(filled[1]);
                }
                counts[0] += add_spans(first, [from, to], lanes, &mut self.spans[0][counts[0]..]);
            }
            let (steps, mut end) = (simd.lanes().split().0 << 4, 0);
            for (kind, count) in counts.into_iter().enumerate() {
                for &span in &self.spans[kind][..count] {
                    (steps + span).store_slice(&mut self.visits[end % MOST_VISITS..][..8]);
                    end += (span >> 24) as usize;
                }
                self.ends[kind] = end;
            }
        })
    }
}

#[inline(always)]
fn add_spans<S: Simd>(first: I<S>, [from, to]: [I<S>; 2], lanes: M<S>, spans: &mut [i32]) -> usize {
    (first | from << 4 | (to - from) << 24).pack_into(lanes & to.simd_gt(from), spans)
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
