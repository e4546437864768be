//! The shaded fragments of small ranked triangles, dealt into layers: a pixel's first fragment goes to the first layer,
//! its second to the second, and so on. One layer of one block is then a row of sixteen cells side by side.

use std::ops::Range;

use super::block::{Block, slot};
use super::stream::{Stream, column_and_row, record_of, samples_of};
use super::{Pass, TILE_PIXELS};
use crate::order::replay_word;
use crate::plan::DrawPlan;
use crate::shade::RUN;
use crate::simd::*;

/// The bits of a cell's code that hold its triangle's place in the contents. Each of the others is a covered sample.
pub const PLACE: i32 = (1 << 28) - 1;

/// A window that needs more cells than this is drawn again in parts, down to a single block.
const BUDGET: usize = 1 << 20;

/// Parallel arrays. The first sixteen cells stay clear.
#[derive(Default)]
pub struct Cells {
    pub codes: Vec<i32>,
    pub colors: Vec<Quad>,
    /// When states are replayed: the shader's extra words, and [`replay_word`].
    pub extras: Vec<Quad>,
}

impl Cells {
    #[inline(always)]
    pub fn reserve(&mut self, count: usize, with_extras: bool) {
        grow(&mut self.codes, count, 0);
        grow(&mut self.colors, count, [0.0; 4]);
        grow(&mut self.extras, if with_extras { count } else { 0 }, [0.0; 4]);
    }
}

/// A run of fragments that are being dealt.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C)]
struct Hand {
    /// Their pixels' slots, then their cells.
    slots: [Lanes; RUN],
    codes: [Lanes; RUN],
    colors: [Quad; RUN * LANES],
    extras: [Quad; RUN * LANES],
}

pub struct Layers {
    pub cells: Cells,
    /// The cell for each pixel's next fragment, block by block.
    next: Box<[i32; TILE_PIXELS]>,
    /// A pixel's first cell, less its slot.
    offset: i32,
    /// The cells in a layer.
    pub stride: usize,
    /// How many cells may be used before there is a need to check again; 0 until there is a fragment.
    room: usize,
    hand: Box<Hand>,
}

impl Layers {
    pub fn new() -> Self {
        Self {
            cells: Cells::default(),
            next: bytemuck::zeroed_box(),
            offset: 0,
            stride: 0,
            room: 0,
            hand: bytemuck::zeroed_box(),
        }
    }

    pub fn clear<const N: usize>(&mut self, pass: &Pass<N>) {
        let blocks = pass.window.blocks();
        let (first, last) = (blocks.trailing_zeros() as usize, blocks.ilog2() as usize);
        // The spare block also keeps a pixel's cells from all falling into one set of the cache.
        (self.offset, self.stride, self.room) = ((1 - first as i32) * LANES as i32, (last - first + 2) * LANES, 0);
    }

    /// The first cell of a block.
    #[inline(always)]
    pub fn first<S: Simd>(&self, block: &Block<S>) -> usize {
        ((block.number * LANES) as i32 + self.offset) as usize
    }

    /// For each pixel of a block, how many cells lie between its first and the one after its last.
    #[inline(always)]
    pub fn extents<S: Simd>(&self, block: &Block<S>) -> I<S> {
        let simd = block.x.simd;
        simd.load(&self.next[block.number * LANES..]) - simd.lanes() - self.first(block) as i32
    }

    /// The most fragments that any pixel of a block has.
    #[inline(always)]
    pub fn depth<S: Simd>(&self, block: &Block<S>) -> usize {
        if self.room == 0 { 0 } else { (self.extents(block).reduce_max() as u32 / self.stride as u32) as usize }
    }

    /// Deals the fragments that the stream shaded last, unless they exceed the budget. `base` is the place in the
    /// contents of the stream's first record.
    #[inline(never)]
    pub fn deal<S: Simd, const N: usize>(
        &mut self,
        pass: &Pass<N>,
        draw: &DrawPlan,
        stream: &Stream<S>,
        fragments: Range<usize>,
        base: usize,
    ) -> bool {
        let simd = stream.simd;
        kernel!(simd, {
            if self.room == 0 {
                (self.offset..).zip(&mut *self.next).for_each(|(cell, next)| *next = cell);
            }
            let Hand { slots, codes, colors, extras } = &mut *self.hand;
            for (row, first) in (0..RUN).zip(fragments.clone().step_by(LANES)) {
                let [x, y] = column_and_row(simd.load(&stream.codes[first..]));
                slots[row].0 = slot(x, y).into();
            }
            // The cells are mostly out of the nearest cache, so they are fetched while the fragments are made ready.
            let (cells, stride, mut last) =
                (&mut bytemuck::cast_slice_mut::<_, i32>(slots)[..fragments.len()], self.stride as i32, 0);
            let (next, cell_codes, cell_colors) = (&mut *self.next, &self.cells.codes[..], &self.cells.colors[..]);
            for cell in &mut *cells {
                let next = &mut next[*cell as usize % TILE_PIXELS];
                (*cell, *next) = (*next, *next + stride);
                last = last.max(*cell as usize);
                prefetch(cell_codes, *cell as usize);
                prefetch(cell_colors, *cell as usize);
            }
            if last >= self.room {
                self.room = last + 16 * self.stride;
                if self.room > BUDGET && pass.window.halves().is_some() {
                    return false;
                }
                self.cells.reserve(self.room, pass.replays);
            }
            for ((row, first), shaded) in (0..RUN).zip(fragments.clone().step_by(LANES)).zip(&stream.shaded) {
                let (code, (word, kept)) =
                    (simd.load(&stream.codes[first..]), replay_word(pass.plan, draw, shaded.kept));
                codes[row].0 = (samples_of::<S, N>(code).only(kept) | (record_of(code) + base as i32)).into();
                store_quads(shaded.color, &mut colors[row * LANES..], 1);
                if pass.replays {
                    store_quads(
                        [shaded.extra[0], shaded.extra[1], shaded.extra[2], word],
                        &mut extras[row * LANES..],
                        1,
                    );
                }
            }
            let (cell_codes, cell_colors) = (&mut self.cells.codes[..self.room], &mut self.cells.colors[..self.room]);
            for ((&cell, &code), &color) in cells.iter().zip(bytemuck::cast_slice::<_, i32>(codes)).zip(&*colors) {
                (cell_codes[cell as usize], cell_colors[cell as usize]) = (code, color);
            }
            if pass.replays {
                cells.iter().zip(&*extras).for_each(|(&cell, &extra)| self.cells.extras[cell as usize] = extra);
            }
            true
        })
    }
}
