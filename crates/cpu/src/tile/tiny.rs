//! Coverage of triangles so small that it is cheaper to test every pixel of their boxes, with a triangle in each lane.

use fearless_simd::u32x16;

use super::reach::RECORD_BIT;
use super::setup::Batch;
use crate::simd::*;

/// No side of a tiny triangle's box has more pixels than this, so it lies within two blocks by two.
const TINY: i32 = 5;

/// For each of those four blocks, the visits and the words of their coverage.
pub struct Quarters<S: Simd> {
    pub visits: [I<S>; 4],
    pub words: [[I<S>; 4]; 2],
}

impl<S: Simd> Quarters<S> {
    /// For a batch whose records start at `record`, if all its triangles are tiny.
    #[inline(always)]
    pub fn of<const N: usize>(batch: &Batch<S>, record: usize) -> Option<Self> {
        let (simd, live) = (batch.top.simd, M::from_bitmask(batch.top.simd, batch.live));
        let size = [(batch.right - batch.left + 1).only(live), (batch.bottom - batch.top + 1).only(live)];
        if size[0].max(size[1]).simd_gt(TINY).any_true() {
            return None;
        }
        let (width, height) = (size[0].reduce_max(), size[1].reduce_max());
        let shift: u32x16<S> = (((batch.top & 3) << 3) + (batch.left & 3)).bitcast();
        let mut words = [[simd.i(0); 4]; 2];
        for s in 0..N {
            let [upper, lower] = match width {
                ..=2 => rows::<S, 2>(batch, s, size, height),
                3 => rows::<S, 3>(batch, s, size, height),
                4 => rows::<S, 4>(batch, s, size, height),
                _ => rows::<S, 5>(batch, s, size, height),
            };
            // From the corner of the box to that of its first block, and then to the order that a coverage has.
            let halves = [upper << shift, (lower << shift) | (upper >> 1 >> (31 - shift))];
            let order = bytes(simd, [0, 2, 1, 3, 4, 6, 5, 7, 8, 10, 9, 11, 12, 14, 13, 15]);
            each!(k < 4, {
                let rows = (halves[k / 2].swizzle_dyn_within_blocks(order) >> (k as u32 % 2 * 4)) & 0x0f0f_0f0f;
                words[s / 2][k] |= (((rows | rows >> 4) & 0x00ff_00ff) << (s as u32 % 2 * 8)).bitcast::<I<S>>();
            });
        }
        let first = (simd.lanes() + record as i32) << RECORD_BIT | (batch.top >> 2) << 7 | (batch.left >> 2) << 4;
        Some(Self { visits: each!(k < 4, first + (((k / 2) << 7) + ((k % 2) << 4)) as i32), words })
    }
}

/// A byte for each row of the boxes, with a bit for each pixel in which one sample is covered: four rows, and the fifth.
#[inline(always)]
fn rows<S: Simd, const WIDTH: i32>(batch: &Batch<S>, sample: usize, size: [I<S>; 2], height: i32) -> [u32x16<S>; 2] {
    let (simd, edges) = (batch.top.simd, &batch.edges);
    let mut ends = each!(k < 3, edges[k].a * (batch.left + (WIDTH - 1)) + edges[k].b * batch.top + edges[k].c[sample]);
    let (columns, mut rows) = ((simd.i(1) << size[0]) - 1, [simd.i(0); 2]);
    for row in 0..height {
        let (mut values, mut outside) = (ends, simd.i(0));
        for _ in 0..WIDTH {
            outside = outside + outside - ((values[0] | values[1] | values[2]) >> 31);
            values = each!(k < 3, values[k] - edges[k].a);
        }
        let inside = (columns & !outside).only(size[1].simd_gt(row));
        match row {
            ..4 => rows[0] |= inside << (8 * row as u32),
            _ => rows[1] = inside,
        }
        ends = each!(k < 3, ends[k] + edges[k].b);
    }
    each!(k < 2, rows[k].bitcast())
}
