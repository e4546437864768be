//! Puts each block's patches in line, by the nearest rank that each may have.

use std::ops::Range;

use super::Sorter;
use crate::grid::BLOCKS;
use crate::pages::Source;
use crate::simd::*;
use crate::tile::{BLOCK_BITS, Coverage, Patches, locate};

/// Sixteen blocks in a row of the tile's numbering are sorted together, with one in each lane.
pub const BANDS: usize = BLOCKS / LANES;

/// Words after the last line, for loads that run past it.
pub const SPARE: usize = 3 * LANES;

/// A band keeps room for up to this many rows once it has needed them.
const KEPT_ROWS: usize = 4096;

/// Turns ranks into the bits of a key above its patch's number.
#[derive(Clone, Copy, Default)]
struct Scale {
    least: i32,
    shift: u32,
    /// The bits that hold the number.
    mask: i32,
}

impl Scale {
    #[inline(always)]
    fn key<S: Simd>(self, ranks: I<S>) -> I<S> {
        ((ranks - self.least) << self.shift) & !self.mask
    }
}

#[derive(Default)]
pub struct Lineup {
    /// The rows of keys of each band in turn, and where each band's room starts.
    table: Vec<Lanes>,
    starts: [usize; BANDS + 1],
    counts: [Lanes; BANDS],
    scale: Scale,
    pub lines: Lines,
}

/// A band's lines one after another, nearest first, each ended by a key of 0. A patch's place in here is its turn.
#[derive(Default)]
pub struct Lines {
    pub keys: Vec<i32>,
    /// No key at or below this may be in front of the patch anywhere.
    pub limits: Vec<i32>,
    pub covered: [Vec<i32>; 2],
    /// As in [`Source`].
    pub words: Vec<i32>,
    pub pixels: Vec<i32>,
    /// Where each block's starts, and where the last ends.
    starts: [usize; LANES + 1],
    /// The bits of a key that hold its patch's number.
    pub mask: i32,
}

impl Lineup {
    /// Deals a window's patches out to their blocks. Their nearest ranks become their keys.
    #[inline(never)]
    pub fn deal<S: Simd>(&mut self, simd: S, patches: &mut Patches) {
        let (count, [least, most]) = (patches.len(), patches.range);
        let shift = most.saturating_sub(least).max(1).leading_zeros() - 1;
        self.scale = Scale { least, shift, mask: count.next_power_of_two() as i32 - 1 };
        let (origins, keys) = (&patches.origins[1..count], &mut patches.nearest[1..]);
        kernel!(simd, {
            for (keys, first) in keys.as_chunks_mut::<LANES>().0.iter_mut().zip((1..count).step_by(LANES)) {
                *keys = (self.scale.key(simd.load(keys)) | (simd.lanes() + first as i32)).into();
            }
            // If a band's rows run into the next's, the counts still come out right, and tell how much room it takes.
            loop {
                let starts = each!(band < BANDS, simd.lanes() + (self.starts[band] * LANES) as i32);
                let mut cursors: [i32; BLOCKS] = bytemuck::cast(each!(band < BANDS, starts[band].to_array()));
                let table: &mut [i32] = bytemuck::cast_slice_mut(&mut self.table);
                for (&origin, &key) in origins.iter().zip(&*keys) {
                    let cursor = &mut cursors[origin as usize % BLOCKS];
                    if let Some(entry) = table.get_mut(*cursor as u32 as usize) {
                        *entry = key;
                    }
                    *cursor += LANES as i32 & !(origin >> 31);
                }
                let counts = each!(band < BANDS, (simd.load(&cursors[band * LANES..]) - starts[band]) >> 4);
                self.counts = each!(band < BANDS, Lanes(counts[band].into()));
                let needs = each!(band < BANDS, (counts[band].reduce_max() as usize + 1).next_multiple_of(4));
                let rooms = each!(band < BANDS, self.starts[band + 1] - self.starts[band]);
                if (0..BANDS).all(|band| needs[band] <= rooms[band]) {
                    break;
                }
                for band in 0..BANDS {
                    let room = (needs[band] + needs[band] / 4).max(rooms[band].min(KEPT_ROWS));
                    self.starts[band + 1] = self.starts[band] + room;
                }
                self.table = bytemuck::zeroed_vec(self.starts[BANDS]);
            }
        })
    }

    /// Fills the lines of a band.
    #[inline(never)]
    pub fn sort<S: Simd, const N: usize>(&mut self, simd: S, band: usize, patches: &Patches, sorter: &mut Sorter) {
        let (counts, scale, start) = (&self.counts[band].0, self.scale, self.starts[band]);
        let (table, lines) = (&mut self.table[start..], &mut self.lines);
        let Lines { keys, limits, covered: [lows, highs], words, pixels, starts, mask } = lines;
        let (mut total, mut deepest) = (0, 0);
        for (start, &count) in starts[1..].iter_mut().zip(counts) {
            (total, deepest) = (total + count as usize + 1, deepest.max(count as usize));
            *start = total;
        }
        if deepest == 0 {
            return;
        }
        grow(keys, total + deepest + SPARE, 0);
        for line in [&mut *limits, lows, highs, words, pixels] {
            grow(line, total + SPARE, 0);
        }
        *mask = scale.mask;
        kernel!(simd, {
            let (depths, table) = (simd.load(counts), &mut table[..(deepest + 1).next_multiple_of(4)]);
            for (keys, row) in table.iter_mut().zip(0..) {
                keys.0 = simd.load(&keys.0).only(depths.simd_gt(row)).into();
            }
            sorter.sort::<S, 1>(simd, table, deepest);
            // From the last rows to the first, so that what a short line writes past its end is written over.
            let (keys, starts) = (&mut keys[..], *starts);
            for (group, rows) in table.as_chunks::<4>().0.iter().enumerate().rev() {
                let mut quads = [[0.0; 4]; LANES];
                store_quads(each!(k < 4, simd.load(&rows[k].0).as_float()), &mut quads, 1);
                for (start, quad) in starts.iter().zip(quads) {
                    keys[start + 4 * group..][..4].copy_from_slice(&bytemuck::cast::<_, [i32; 4]>(quad));
                }
            }
            for first in (0..total).step_by(LANES) {
                let [low, high, farthest, source] =
                    gather(&patches.quads, (simd.load(&keys[first..]) & scale.mask) << 2);
                let [word, own] = locate::<S, N>(source.bits(), [low.bits(), high.bits()]);
                let values = [scale.key(farthest.bits()), low.bits(), high.bits(), word, own];
                for (line, values) in [&mut *limits, lows, highs, words, pixels].into_iter().zip(values) {
                    values.store_slice(&mut line[first..][..LANES]);
                }
            }
        })
    }
}

impl Lines {
    /// The turns of all the band's lines, with the ends.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.starts[LANES]
    }

    /// The turns of a block's patches.
    #[inline(always)]
    pub fn of(&self, block: usize) -> Range<usize> {
        self.starts[block % LANES]..self.starts[block % LANES + 1] - 1
    }

    #[inline(always)]
    pub fn source(&self, turn: usize) -> Source {
        Source { word: self.words[turn], pixels: self.pixels[turn] }
    }

    #[inline(always)]
    pub fn coverage(&self, turn: usize) -> Coverage {
        Coverage(each!(k < 2, self.covered[k][turn]))
    }

    /// The place of a patch's triangle in the contents.
    #[inline(always)]
    pub fn place(&self, turn: usize, patches: &Patches) -> usize {
        patches.origins[(self.keys[turn] & self.mask) as usize] as usize >> BLOCK_BITS
    }
}
