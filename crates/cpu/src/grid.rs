//! How a picture divides into tiles, and a tile into blocks of 4 by 4 pixels.

use crate::simd::each;

/// Pixels along each side of a tile.
pub const TILE: usize = 32;
pub const TILE_PIXELS: usize = TILE * TILE;

/// Blocks along each side of a tile, and in all of it.
pub const SIDE: usize = TILE / 4;
pub const BLOCKS: usize = SIDE * SIDE;

/// The first pixel of a block.
#[inline(always)]
pub const fn corner(block: usize) -> [usize; 2] {
    [block % SIDE * 4, block / SIDE * 4]
}

/// A bit for each of a tile's columns or rows of blocks from `first` to `last`, which may lie beyond its ends.
#[inline(always)]
pub fn block_bits(first: i32, last: i32) -> u8 {
    ((2 << last.min(7)) - (1 << first.max(0))) as u8
}

/// A bit for each block that holds any of these columns and rows, the last ones included.
#[inline(always)]
pub fn blocks_within([left, top]: [i32; 2], [right, bottom]: [i32; 2]) -> u64 {
    let columns = u64::from(block_bits(left >> 2, right >> 2));
    (columns * 0x0101_0101_0101_0101) & (!0 << (8 * (top >> 2))) & (!0 >> (56 - 8 * (bottom >> 2)))
}

/// Columns and rows of a tile, from the first to just past the last.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub start: [i32; 2],
    pub end: [i32; 2],
}

impl Window {
    /// A bit for each block that it touches.
    #[inline(always)]
    pub fn blocks(self) -> u64 {
        blocks_within(self.start, self.end.map(|end| end - 1))
    }

    /// Its halves along a block boundary, unless it lies in one block.
    pub fn halves(self) -> Option<[Self; 2]> {
        let blocks = each!(k < 2, (self.end[k] + 3) / 4 - self.start[k] / 4);
        let axis = usize::from(blocks[1] >= blocks[0]);
        let (mut first, mut second) = (self, self);
        first.end[axis] = (self.start[axis] / 4 + blocks[axis] / 2) * 4;
        second.start[axis] = first.end[axis];
        (blocks[axis] > 1).then_some([first, second])
    }
}

/// A tile, or some of it.
#[derive(Clone, Copy)]
pub struct Part {
    /// The tile's first pixel.
    pub origin: [usize; 2],
    pub window: Window,
}

impl Part {
    /// All of the tile in this column and row that lies within the picture.
    pub fn whole(size: [u32; 2], tile: [usize; 2]) -> Self {
        let origin = tile.map(|number| number * TILE);
        let end = [0, 1].map(|k| (size[k] as usize - origin[k]).min(TILE) as i32);
        Self { origin, window: Window { start: [0; 2], end } }
    }

    /// Appends up to `count` pieces of it.
    pub fn split(self, count: usize, parts: &mut Vec<Self>) {
        match self.window.halves().filter(|_| count > 1) {
            Some(halves) => halves.into_iter().for_each(|window| Self { window, ..self }.split(count / 2, parts)),
            None => parts.push(self),
        }
    }
}

/// Columns and rows of tiles.
pub fn tiles(size: [u32; 2]) -> [usize; 2] {
    size.map(|side| (side as usize).div_ceil(TILE))
}
