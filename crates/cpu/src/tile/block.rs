//! Blocks of 4 by 4 pixels, and which of their samples a triangle covers.

use super::TILE;
use super::setup::{Batch, Edge};
use crate::simd::*;

/// Blocks along each side of a tile, and in all of it.
const SIDE: usize = TILE / 4;
pub const BLOCKS: usize = SIDE * SIDE;

/// Sixteen pixels, row by row.
#[derive(Clone, Copy)]
pub struct Block<S: Simd> {
    /// Within the tile, row by row.
    pub number: usize,
    /// Pixels from the tile's corner.
    pub x: I<S>,
    pub y: I<S>,
}

impl<S: Simd> Block<S> {
    #[inline(always)]
    pub fn new(simd: S, number: usize) -> Self {
        static PIXELS: [[Lanes; 2]; SIDE] = {
            let (mut pixels, mut entry) = ([[Lanes([0; LANES]); 2]; SIDE], 0);
            while entry < SIDE * LANES {
                let (block, lane) = (entry / LANES, entry % LANES);
                (pixels[block][0].0[lane], pixels[block][1].0[lane]) =
                    ((4 * block + lane % 4) as _, (4 * block + lane / 4) as _);
                entry += 1;
            }
            pixels
        };
        // Both halves have the same columns, which saves work where a vector takes two registers.
        let columns = simd.load(&PIXELS[number % SIDE][0].0).split().0;
        Self { number: number % BLOCKS, x: columns.combine(columns), y: simd.load(&PIXELS[number / SIDE % SIDE][1].0) }
    }
}

/// The first pixel of a block.
#[inline(always)]
pub const fn corner(block: usize) -> [usize; 2] {
    [block % SIDE * 4, block / SIDE * 4]
}

/// A pixel's place when a tile is laid out block by block.
#[inline(always)]
pub fn slot<T>(x: T, y: T) -> T
where
    T: Copy + std::ops::BitAnd<i32, Output = T> + std::ops::Shl<u32, Output = T> + std::ops::BitOr<Output = T>,
{
    (x & 3) | ((y & 3) << 2) | ((x & !3) << 2) | ((y & !3) << TILE.ilog2())
}

/// The pixels of some slots, whose higher bits do not count.
#[inline(always)]
pub fn column_and_row<S: Simd>(slots: I<S>) -> [F<S>; 2] {
    [((slots & 3) | ((slots >> 2) & 28)).float(), (((slots >> 2) & 3) | ((slots >> 5) & 28)).float()]
}

/// A bit for each block that holds any of these columns and rows, the last ones included.
#[inline(always)]
pub fn blocks_within([left, top]: [i32; 2], [right, bottom]: [i32; 2]) -> u64 {
    let columns = (2_u64 << (right >> 2)) - (1 << (left >> 2));
    (columns * 0x0101_0101_0101_0101) & (!0 << (8 * (top >> 2))) & (!0 >> (56 - 8 * (bottom >> 2)))
}

/// One triangle's edges, as in [`super::setup::Edge`].
#[derive(Clone, Copy)]
pub struct Outline {
    a: [i32; 3],
    b: [i32; 3],
    c: [[i32; 4]; 3],
    /// A bit for each block in which it may cover a sample, and for those in which it is known to cover all.
    pub touched: u64,
    pub filled: u64,
}

/// The blocks that a batch's triangles touch, for those that lie within four by four.
pub struct Nearby<S: Simd> {
    /// As [`Outline::touched`], from the first block of the box on.
    touched: I<S>,
    first: I<S>,
    /// A bit for each triangle that it holds for.
    known: u64,
}

impl<S: Simd> Nearby<S> {
    #[inline(always)]
    pub fn new<const N: usize>(batch: &Batch<S>, lanes: u64) -> Self {
        let (simd, [left, top]) = (batch.top.simd, [batch.left >> 2, batch.top >> 2]);
        let (across, down) = ((batch.right >> 2) - left, (batch.bottom >> 2) - top);
        let known = M::from_bitmask(simd, lanes) & (across | down).simd_lt(4);
        let mut nearby = Self { touched: simd.i(0), first: (top << 3) + left, known: known.to_bitmask() };
        if nearby.known == 0 {
            return nearby;
        }
        let mut starts = each!(k < 3, {
            let Edge { a, b, c } = &batch.edges[k];
            let most = if N == 1 { c[0] } else { c[0].max(c[1]).max(c[2].max(c[3])) };
            most + *a * ((left << 2) - (a.simd_gt(0).to_vector() & -3))
                + *b * ((top << 2) - (b.simd_gt(0).to_vector() & -3))
        });
        let (columns, rows) = (across.only(known).reduce_max(), down.only(known).reduce_max());
        for row in 0..rows + 1 {
            let (mut values, beneath) = (starts, down - row);
            for column in 0..columns + 1 {
                let outside = values[0] | values[1] | values[2] | beneath | (across - column);
                nearby.touched |= !(outside >> 31) & (1 << (8 * row + column));
                values = each!(k < 3, values[k] + (batch.edges[k].a << 2));
            }
            starts = each!(k < 3, starts[k] + (batch.edges[k].b << 2));
        }
        nearby
    }
}

impl Outline {
    /// Within some blocks of its box.
    #[inline(always)]
    pub fn of<S: Simd, const N: usize>(batch: &Batch<S>, lane: usize, touched: u64) -> Self {
        let mut outline = Self::touching::<S, N>(batch, lane, touched);
        outline.refine::<S, N>(batch.top.simd);
        outline
    }

    /// Within the blocks that are open to it. This is faster for a small triangle, which is then not known to fill any.
    #[inline(always)]
    pub fn near<S: Simd, const N: usize>(batch: &Batch<S>, nearby: &Nearby<S>, lane: usize) -> Self {
        let lane = lane % LANES;
        if nearby.known >> lane & 1 == 0 {
            return Self::of::<S, N>(batch, lane, batch.open[lane]);
        }
        Self::touching::<S, N>(batch, lane, (nearby.touched[lane] as u64) << nearby.first[lane] & batch.open[lane])
    }

    #[inline(always)]
    fn touching<S: Simd, const N: usize>(batch: &Batch<S>, lane: usize, touched: u64) -> Self {
        let (a, b) = (each!(k < 3, batch.edges[k].a[lane]), each!(k < 3, batch.edges[k].b[lane]));
        Self { a, b, c: each!(k < 3, each!(s < 4, batch.edges[k].c[s % N][lane])), touched, filled: 0 }
    }

    /// Tests each edge at the corners of every block.
    #[inline(always)]
    fn refine<S: Simd, const N: usize>(&mut self, simd: S) {
        let (x, y) = ((simd.lanes() & 7) << 2, (simd.lanes() >> 3) << 2);
        let (mut outside, mut crossed) = ([simd.i(0); 4], [simd.i(0); 4]);
        each!(k < 3, {
            let (a, b, c) = (self.a[k], self.b[k], self.c[k]);
            let most = c[0].max(c[1]).max(c[2].max(c[3])) + 3 * (a.max(0) + b.max(0));
            let least = c[0].min(c[1]).min(c[2].min(c[3])) + 3 * (a.min(0) + b.min(0));
            let mut value = x * a + y * b;
            each!(part < 4, {
                (outside[part], crossed[part]) = (outside[part] | (value + most), crossed[part] | (value + least));
                value += 8 * b;
            })
        });
        let [outside, crossed] = each!(n < 2, {
            let parts = each!(part < 4, [outside, crossed][n][part].simd_lt(0).to_bitmask() << (LANES * part));
            parts[0] | parts[1] | parts[2] | parts[3]
        });
        self.touched &= !outside;
        self.filled = !crossed;
    }

    /// The pixels of a block in which it covers each sample.
    #[inline(always)]
    pub fn covers<S: Simd, const N: usize>(&self, block: &Block<S>) -> [M<S>; N] {
        if self.filled >> block.number & 1 != 0 {
            return [M::splat(block.x.simd, true); N];
        }
        let values = each!(k < 3, block.x * self.a[k] + block.y * self.b[k]);
        each!(s < N, ((values[0] + self.c[0][s]) | (values[1] + self.c[1][s]) | (values[2] + self.c[2][s])).simd_gt(-1))
    }
}

/// Whether any lane of any mask is set.
#[inline(always)]
pub fn any<S: Simd, const N: usize>(masks: [M<S>; N]) -> bool {
    ((masks[0] | masks[1 % N]) | (masks[2 % N] | masks[3 % N])).any_true()
}
