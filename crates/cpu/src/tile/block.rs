//! Blocks of 4 by 4 pixels, and which of their samples a triangle covers.

use super::TILE;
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

/// Whether any lane of any mask is set.
#[inline(always)]
pub fn any<S: Simd, const N: usize>(masks: [M<S>; N]) -> bool {
    ((masks[0] | masks[1 % N]) | (masks[2 % N] | masks[3 % N])).any_true()
}
