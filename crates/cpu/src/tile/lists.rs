//! The shaded fragments of small ranked triangles, in a linked list for each pixel.
//!
//! They are written strictly in order. Dealing them out by pixel would save following links, but scattered stores cost
//! more than scattered loads.

use std::ops::Range;

use super::block::{Block, slot};
use super::stream::{Stream, column_and_row, record_of, samples_of};
use super::{Pass, TILE_PIXELS};
use crate::order::replay_word;
use crate::plan::DrawPlan;
use crate::shade::RUN;
use crate::simd::*;

/// The bits of a fragment's code that hold its triangle's place in the contents. Each of the others is a covered sample.
pub const PLACE: i32 = (1 << 28) - 1;

/// A window with more fragments than this is drawn again in parts, down to a single block.
const BUDGET: usize = 1 << 20;

/// A fragment's code, and the number of the one before it in its pixel.
pub type Link = [i32; 2];

/// Parallel arrays. Fragment 0 is clear, covers nothing, and ends every list.
pub struct Lists {
    links: Vec<Link>,
    pub colors: Vec<Quad>,
    /// When states are replayed: the shader's extra words, and [`replay_word`].
    pub extras: Vec<Quad>,
    count: usize,
    /// Each pixel's latest fragment, block by block.
    heads: Box<[i32; TILE_PIXELS]>,
}

impl Lists {
    pub fn new() -> Self {
        Self {
            links: vec![[0; 2]],
            colors: vec![[0.0; 4]],
            extras: vec![[0.0; 4]],
            count: 0,
            heads: bytemuck::zeroed_box(),
        }
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.count) > 0 {
            self.heads.fill(0);
        }
    }

    /// With the one that ends the lists.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.count + 1
    }

    #[inline(always)]
    pub fn heads<S: Simd>(&self, block: &Block<S>) -> I<S> {
        block.x.simd.load(&self.heads[block.number * LANES..])
    }

    #[inline(always)]
    pub fn is_empty<S: Simd>(&self, block: &Block<S>) -> bool {
        self.count == 0 || self.heads(block).simd_eq(0).all_true()
    }

    /// Follows the lists of a block's pixels side by side, and returns how long the longest is. The first of the rows
    /// that it fills only leads to the heads.
    #[inline(always)]
    pub fn follow<S: Simd>(&self, block: &Block<S>, rows: &mut Vec<[Link; LANES]>) -> usize {
        let (links, heads) = (&self.links[..=self.count], self.heads(block));
        grow(rows, 1, [[0; 2]; LANES]);
        rows[0] = each!(lane < LANES, [0, heads[lane]]);
        let (mut depth, mut goes_on) = (0, !self.is_empty(block));
        while goes_on {
            grow(rows, depth + 2, [[0; 2]; LANES]);
            let [row, next] = rows[depth..].first_chunk_mut().expect("there is room for two rows");
            let mut any = 0;
            for (link, next) in in_memory(row).iter().zip(next) {
                *next = links[link[1] as u32 as usize];
                any |= bytemuck::cast::<_, u64>(*next);
            }
            (depth, goes_on) = (depth + 1, bytemuck::cast::<_, Link>(any)[1] != 0);
        }
        depth
    }

    /// Adds the fragments that the stream shaded last, and tells whether all are still within the budget. `base` is the
    /// place in the contents of the stream's first record.
    #[inline(never)]
    pub fn add<S: Simd, const N: usize>(
        &mut self,
        pass: &Pass<N>,
        draw: &DrawPlan,
        stream: &Stream<S>,
        fragments: Range<usize>,
        base: usize,
    ) -> bool {
        let (simd, start) = (stream.simd, self.count + 1);
        grow(&mut self.links, start + RUN * LANES, [0; 2]);
        grow(&mut self.colors, start + RUN * LANES, [0.0; 4]);
        grow(&mut self.extras, if pass.replays { start + RUN * LANES } else { 0 }, [0.0; 4]);
        self.count += fragments.len();
        kernel!(simd, {
            let (links, colors) = (&mut self.links[start..], &mut self.colors[start..]);
            let codes = stream.codes[fragments.start..].as_chunks::<LANES>().0;
            let outputs = links.as_chunks_mut::<LANES>().0.iter_mut().zip(colors.as_chunks_mut::<LANES>().0);
            for (row, ((codes, shaded), (links, colors))) in
                (0..fragments.len().div_ceil(LANES)).zip(codes.iter().zip(&stream.shaded).zip(outputs))
            {
                let (code, (word, kept)) = (simd.load(codes), replay_word(pass.plan, draw, shaded.kept));
                let [x, y] = column_and_row(code);
                // Until it is linked, a fragment holds its pixel's slot.
                let (low, high) =
                    (samples_of::<S, N>(code).only(kept) | (record_of(code) + base as i32)).interleave(slot(x, y));
                *links = bytemuck::cast([low.to_array(), high.to_array()]);
                store_quads(shaded.color, colors, 1);
                if pass.replays {
                    store_quads(
                        [shaded.extra[0], shaded.extra[1], shaded.extra[2], word],
                        &mut self.extras[start + row * LANES..],
                        1,
                    );
                }
            }
            let heads = &mut *self.heads;
            for (link, number) in links[..fragments.len()].iter_mut().zip(start as i32..) {
                link[1] = std::mem::replace(&mut heads[link[1] as usize % TILE_PIXELS], number);
            }
            self.count <= BUDGET || pass.window.halves().is_none()
        })
    }
}
