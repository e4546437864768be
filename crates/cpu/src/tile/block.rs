//! The pixels of a block, as vectors.

use crate::grid::{BLOCKS, SIDE, TILE};
use crate::simd::*;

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

/// Whether any lane of any mask is set.
#[inline(always)]
pub fn any<S: Simd, const N: usize>(masks: [M<S>; N]) -> bool {
    ((masks[0] | masks[1 % N]) | (masks[2 % N] | masks[3 % N])).any_true()
}
