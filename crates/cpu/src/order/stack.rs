//! All the ranked fragments of one block, sorted for each sample.
//!
//! Fragments stay in their cells, in rows of at most one for each pixel. What is sorted is a key for each sample: the
//! fragment's rank with its row in place of the lowest bits. Keys too close for that to be safe are then put right
//! from the full ranks; see [`super::ties`].

use pellucid_frame::Compare;

use super::ties::{KeyScale, Ties};
use super::{Sorter, replay_word};
use crate::simd::*;
use crate::tile::{Block, BlockRows, Canvas, Cells, Depths, LEAST_RANK, Large, Layers, PLACE, Pass, Planes, Target};

/// With more rows than this, their numbers would take too many of a key's bits unless the ranks were stretched.
const DEEP: usize = 127;

/// Scratch memory.
#[derive(Default)]
pub struct Stack {
    /// For a block with large triangles, which are in no layer.
    cells: Cells,
    keys: Vec<Lanes>,
    places: Vec<Places>,
    ties: Ties,
}

/// Where the rows of a block are. They count from 1: the key of an uncovered sample has row 0, which is clear.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub cells: &'a Cells,
    first: usize,
    stride: usize,
    /// The bits of a key that hold its row.
    pub mask: i32,
}

impl Rows<'_> {
    /// The cell of a key that is not empty.
    #[inline(always)]
    pub fn cell(&self, key: i32, lane: usize) -> usize {
        self.first + ((key & self.mask) as usize - 1) * self.stride + lane
    }

    #[inline(always)]
    pub fn place(&self, key: i32, lane: usize) -> usize {
        (self.cells.codes[self.cell(key, lane)] & PLACE) as usize
    }

    /// The first words of the quads of the fragments with these keys.
    #[inline(always)]
    pub fn words<S: Simd>(&self, keys: I<S>) -> I<S> {
        let start = (keys.simd.lanes() + (self.first as i32 - self.stride as i32)) << 2;
        ((keys & self.mask) * (4 * self.stride as i32) + start).max(0)
    }
}

/// A block's fragments, in no order.
pub struct Pile<'a, S: Simd> {
    block: &'a Block<S>,
    rows: Rows<'a>,
    count: usize,
    /// For each pixel, the cells from its first to just past its last.
    extents: I<S>,
    keys: &'a mut Vec<Lanes>,
    places: &'a mut Vec<Places>,
    ties: &'a mut Ties,
}

pub struct Sorted<'a, S: Simd, const N: usize> {
    pub block: &'a Block<S>,
    pub rows: Rows<'a>,
    pub planes: &'a Planes,
    /// Nearest first.
    pub steps: &'a [[Lanes; N]],
    /// Where the quads of each of those fragments are.
    pub places: &'a [[Places; N]],
}

impl Stack {
    /// Brings together the `depth` layers of a block and its large triangles.
    #[inline(always)]
    pub fn pile<'a, S: Simd, const N: usize>(
        &'a mut self,
        pass: &Pass<N>,
        layers: &'a Layers,
        depth: usize,
        large: (&BlockRows<S>, &[Large]),
        block: &'a Block<S>,
    ) -> Pile<'a, S> {
        let count = depth + large.0.rows().len();
        let mask = (count + 1).next_power_of_two() as i32 - 1;
        let (rows, extents) = if count == depth {
            (
                Rows { cells: &layers.cells, first: layers.first(block), stride: layers.stride, mask },
                layers.extents(block),
            )
        } else {
            self.cells.reserve((count + 1) * LANES, pass.replays);
            join(&mut self.cells, pass, layers, depth, large, block);
            (Rows { cells: &self.cells, first: LANES, stride: LANES, mask }, block.x.simd.i(i32::MAX))
        };
        Pile { block, rows, count, extents, keys: &mut self.keys, places: &mut self.places, ties: &mut self.ties }
    }
}

#[inline(never)]
fn join<S: Simd, const N: usize>(
    cells: &mut Cells,
    pass: &Pass<N>,
    layers: &Layers,
    depth: usize,
    (rows, triangles): (&BlockRows<S>, &[Large]),
    block: &Block<S>,
) {
    let simd = block.x.simd;
    kernel!(simd, {
        let mut to = LANES;
        for layer in 0..depth {
            let (from, is_used) = (
                layers.first(block) + layer * layers.stride,
                layers.extents(block).simd_gt((layer * layers.stride) as i32),
            );
            simd.load(&layers.cells.codes[from..]).only(is_used).store_slice(&mut cells.codes[to..to + LANES]);
            cells.colors[to..to + LANES].copy_from_slice(&layers.cells.colors[from..from + LANES]);
            if pass.replays {
                cells.extras[to..to + LANES].copy_from_slice(&layers.cells.extras[from..from + LANES]);
            }
            to += LANES;
        }
        for row in rows.rows() {
            let triangle = &triangles[row.number as usize];
            let mut code = simd.i(triangle.place);
            for (s, &covered) in rows.covered::<N>(row).iter().enumerate() {
                code |= simd.i(1 << (28 + s)).only(covered);
            }
            code.store_slice(&mut cells.codes[to..to + LANES]);
            store_quads(rows.color(simd, row, triangle), &mut cells.colors[to..], 1);
            if pass.replays {
                let shaded = &rows.shaded[row.shaded as usize];
                let kept = if triangle.flat.is_some() { M::splat(simd, true) } else { shaded.kept };
                let (word, _) = replay_word(pass.plan, &pass.plan.draws[triangle.draw], kept);
                store_quads([shaded.extra[0], shaded.extra[1], shaded.extra[2], word], &mut cells.extras[to..], 1);
            }
            to += LANES;
        }
    })
}

impl<'a, S: Simd> Pile<'a, S> {
    /// Leaves out the samples that fail an early depth test.
    #[inline(never)]
    pub fn sort<const N: usize>(
        self,
        pass: &Pass<N>,
        planes: &'a Planes,
        target: &Target<S>,
        sorter: &mut Sorter,
    ) -> Sorted<'a, S, N> {
        let Self { block, rows, count, extents, keys, places, ties } = self;
        grow(keys, N * (count + 4), Lanes::default());
        grow(places, N * count, Places::default());
        let (simd, func, ranks, keys) =
            (block.x.simd, pass.early_test(target, block), planes.ranks(pass), &mut keys[..]);
        let lost = if count > DEEP { 0 } else { rows.mask };
        kernel!(simd, {
            let (mut margin, mut cell, codes) = (simd.f(0.0), 0, &rows.cells.codes[rows.first..]);
            for (row, places) in places[..count].iter_mut().enumerate() {
                *places = Places::new((simd.load(&codes[row * rows.stride..]) & PLACE) << 2, ranks, 0);
                each!(line < 4, prefetch(&rows.cells.colors, rows.first + row * rows.stride + 4 * line));
            }
            for ((keys, places), number) in keys.as_chunks_mut::<N>().0[..count].iter_mut().zip(&*places).zip(1..) {
                let code = simd.load(&codes[cell..]).only(extents.simd_gt(cell as i32));
                let mut covered = each!(s < N, (code << (3 - s as u32)).simd_lt(0));
                let rank = Depths::new(pass, transpose(places.quads(simd, ranks, 0)), block);
                if func != Compare::Always {
                    let depth = if pass.plan.ranks_by_depth {
                        rank
                    } else {
                        Depths::new(pass, gather(&planes.depths, (code & PLACE) << 2), block)
                    };
                    covered = depth.passing(func, covered, target.depths(block.number));
                }
                for s in 0..N {
                    keys[s].0 = ((rank.samples[s].at_least(LEAST_RANK).bits() & !lost) | (number & lost))
                        .only(covered[s])
                        .into();
                }
                (margin, cell) = (rank.margin.only(!code.simd_eq(0)).at_least(margin), cell + rows.stride);
            }
            let scale = (count > DEEP).then(|| KeyScale::stretch(simd, keys.as_chunks_mut::<N>().0, count, rows.mask));
            sorter.sort::<S, N>(simd, keys, count);
            let mut steps = &mut keys.as_chunks_mut::<N>().0[..count];
            while let [rest @ .., last] = &*steps
                && is_empty(simd, last)
            {
                let depth = rest.len();
                steps = &mut steps[..depth];
            }
            ties.settle(pass, block, rows, ranks, steps, margin, scale);
            for (keys, places) in steps.as_flattened().iter().zip(&mut *places) {
                *places = Places::new(rows.words(simd.load(&keys.0)), &rows.cells.colors, 0);
            }
            Sorted { block, rows, planes, places: &places.as_chunks().0[..steps.len()], steps }
        })
    }
}

impl<S: Simd, const N: usize> Sorted<'_, S, N> {
    /// Blends plain fragments from far to near. Each sample's colour stays one quad, which saves transposing them.
    #[inline(never)]
    pub fn composite(&self, pass: &Pass<N>, target: &Target<S>, canvas: &mut Canvas<S>) {
        let (simd, rows) = (self.block.x.simd, self.rows);
        kernel!(simd, {
            let mut sum = [simd.f(0.0); 4];
            for sample in 0..N {
                let mut behind = target.colors::<N>(pass.plan, self.block, sample);
                for places in self.places.iter().rev() {
                    behind = each!(k < 4, {
                        let [colors] = places[sample].vectors(simd, &rows.cells.colors, k, [0]);
                        behind[k].fma(1.0 - spread(colors, 3), colors)
                    });
                }
                sum = each!(k < 4, sum[k] + behind[k]);
            }
            canvas.add(self.block, transpose(sum));
        })
    }
}

#[inline(always)]
fn is_empty<S: Simd>(simd: S, keys: &[Lanes]) -> bool {
    let mut any = simd.i(0);
    for keys in keys {
        any |= simd.load(&keys.0);
    }
    any.simd_eq(0).all_true()
}
