//! All the ranked fragments of one block, sorted for each sample.
//!
//! Fragments stay where they are, in rows of at most one for each pixel. What is sorted is a key for each sample: the
//! fragment's rank with its row in place of the lowest bits. Keys too close for that to be safe are then put right
//! from the full ranks; see [`super::ties`].

use super::ties::Ties;
use super::{Sorter, replay_word};
use crate::simd::*;
use crate::tile::{Block, BlockRows, Canvas, Fragments, Large, Pass, Record, Target, covers};

/// What orders a row's fragments.
#[derive(Clone, Copy)]
pub struct RowRanks<S: Simd> {
    /// For each sample; 0 where it is not covered.
    pub ranks: [F<S>; 4],
    pub margin: F<S>,
    /// Each triangle's place in the contents.
    pub place: I<S>,
}

/// A quad for each pixel of a block, arranged as [`gather_quads`] gives them.
type QuadRow = [Lanes; 4];

/// Row 0 is clear, and is what the key of an uncovered sample points at.
pub struct Stack<S: Simd> {
    count: usize,
    pub(super) rows: Vec<RowRanks<S>>,
    /// As in [`Fragments`].
    pub(super) colors: Vec<QuadRow>,
    pub(super) extras: Vec<QuadRow>,
    pub(super) planes: Vec<QuadRow>,
    /// Nearest first, with a vector for each sample in each step.
    keys: Vec<Lanes>,
    /// The steps in which any key is not empty.
    pub(super) depth: usize,
    /// The bits of a key that hold its row.
    pub(super) row_mask: i32,
    ties: Ties,
}

impl<S: Simd> Stack<S> {
    pub fn new() -> Self {
        Self {
            count: 0,
            rows: Vec::new(),
            colors: Vec::new(),
            extras: Vec::new(),
            planes: Vec::new(),
            keys: Vec::new(),
            depth: 0,
            row_mask: 0,
            ties: Ties::default(),
        }
    }

    #[inline(always)]
    pub fn clear(&mut self, simd: S) {
        self.count = 0;
        self.next_row(simd);
    }

    #[inline(always)]
    fn next_row(&mut self, simd: S) -> usize {
        if self.count == self.rows.len() {
            self.make_room(simd);
        }
        self.count += 1;
        self.count - 1
    }

    #[cold]
    #[inline(never)]
    fn make_room(&mut self, simd: S) {
        let room = self.count + self.count / 2 + 32;
        self.rows.resize(room, RowRanks { ranks: [simd.f(0.0); 4], margin: simd.f(0.0), place: simd.i(0) });
        for quads in [&mut self.colors, &mut self.extras, &mut self.planes] {
            quads.resize(room, QuadRow::default());
        }
        self.keys.resize(4 * (room + 4), Lanes::default());
    }

    /// Follows the lists of a block's sixteen pixels side by side.
    #[inline(never)]
    pub fn add_small<const N: usize>(&mut self, pass: &Pass<N>, fragments: &Fragments, block: &Block<S>) {
        let simd = block.x.simd;
        kernel!(simd, {
            let mut word = fragments.heads(block) << 2;
            while word.simd_gt(0).any_true() {
                let (row, [rank, margin, place, next]) = (self.next_row(simd), gather(&fragments.links, word));
                let ranks = &mut self.rows[row];
                (ranks.margin, ranks.place) = (margin, place.bits());
                if N == 1 {
                    ranks.ranks[0] = rank;
                } else {
                    ranks.ranks = gather(&fragments.ranks, word);
                }
                self.colors[row] = stored(gather_quads(&fragments.colors, word));
                if pass.replays {
                    self.extras[row] = stored(gather_quads(&fragments.extras, word));
                }
                if pass.plan.tests_late {
                    self.planes[row] = stored(gather_quads(&fragments.planes, word));
                }
                word = next.bits() << 2;
            }
        })
    }

    #[inline(never)]
    pub fn add_large<const N: usize>(
        &mut self,
        pass: &Pass<N>,
        rows: &BlockRows<S>,
        triangles: &[Large],
        records: &[Record],
        block: &Block<S>,
    ) {
        let simd = block.x.simd;
        kernel!(simd, {
            let (x, y) = (block.x.float(), block.y.float());
            for (large, &coverage) in rows.rows().iter().zip(&rows.coverage) {
                let (row, triangle) = (self.next_row(simd), &triangles[large.number]);
                let (ranks, least) = (pass.depths(each!(k < 4, simd.f(triangle.rank[k])), x, y), triangle.least_rank);
                let out = &mut self.rows[row];
                for s in 0..N {
                    out.ranks[s] = if large.is_filled {
                        ranks[s].at_least(least)
                    } else {
                        ranks[s].at_least(least).only(covers(coverage, s))
                    };
                }
                (out.margin, out.place) = (simd.f(triangle.rank[3]), simd.i(triangle.place));
                self.colors[row] = stored(transpose(rows.color(simd, large, triangle)));
                if pass.replays {
                    let shaded = &rows.shaded[large.shaded];
                    let kept = if triangle.flat.is_some() { M::splat(simd, true) } else { shaded.kept };
                    let (word, _) = replay_word(pass.plan, &pass.plan.draws[triangle.draw], kept);
                    self.extras[row] = stored(transpose([shaded.extra[0], shaded.extra[1], shaded.extra[2], word]));
                }
                if pass.plan.tests_late {
                    let [start, across, down, margin] = each!(k < 4, simd.f(records[large.number].depth[k]));
                    self.planes[row] = stored(transpose([across.fma(x, down.fma(y, start)), across, down, margin]));
                }
            }
        })
    }

    #[inline(never)]
    pub fn sort<const N: usize>(&mut self, simd: S, sorter: &mut Sorter) {
        let (rows, mask) = (&self.rows[..self.count], self.count.next_power_of_two() as i32 - 1);
        let (keys, ties) = (&mut self.keys[..], &mut self.ties);
        self.row_mask = mask;
        self.depth = kernel!(simd, {
            let mut margin = simd.f(0.0);
            for ((keys, row), number) in keys.as_chunks_mut::<N>().0.iter_mut().zip(&rows[1..]).zip(1..) {
                for (key, rank) in keys.iter_mut().zip(row.ranks) {
                    key.0 = ((rank.bits() & !mask) | number).only(rank.bits().simd_gt(0)).into();
                }
                margin = row.margin.at_least(margin);
            }
            let mut depth = rows.len() - 1;
            sorter.sort::<S, N>(simd, keys, depth);
            let keys = keys.as_chunks_mut::<N>().0;
            while depth > 0 && is_empty(simd, &keys[depth - 1]) {
                depth -= 1;
            }
            ties.settle(&mut keys[..depth], mask, margin, rows);
            depth
        });
    }

    /// One sample's keys at a step.
    #[inline(always)]
    pub(super) fn keys<const N: usize>(&self, step: usize, sample: usize) -> &[i32; LANES] {
        &self.keys[step * N + sample].0
    }

    /// Where the quads of the fragments with these keys are.
    #[inline(always)]
    pub(super) fn words(&self, keys: I<S>) -> I<S> {
        let lane = keys.simd.lanes();
        ((keys & self.row_mask) << 6) + (((lane & 3) << 4) + (lane & !3))
    }

    /// Blends plain fragments from far to near. Each sample's colour stays one quad, which saves transposing them.
    #[inline(never)]
    pub fn composite<const N: usize>(&self, pass: &Pass<N>, target: &Target, block: &Block<S>, canvas: &mut Canvas<S>) {
        let simd = block.x.simd;
        kernel!(simd, {
            let mut sum = [simd.f(0.0); 4];
            for sample in 0..N {
                let mut behind = target.colors::<S, N>(pass.plan, block.x, block.y, sample);
                for step in (0..self.depth).rev() {
                    let colors = gather_quads(&self.colors, self.words(simd.load(self.keys::<N>(step, sample))));
                    behind = each!(k < 4, behind[k].fma(1.0 - spread(colors[k], 3), colors[k]));
                }
                sum = each!(k < 4, sum[k] + behind[k]);
            }
            canvas.add(block, transpose(sum));
        })
    }
}

#[inline(always)]
fn stored<S: Simd>(quads: [F<S>; 4]) -> QuadRow {
    each!(k < 4, Lanes(quads[k].bits().into()))
}

#[inline(always)]
fn is_empty<S: Simd>(simd: S, keys: &[Lanes]) -> bool {
    let mut any = simd.i(0);
    for keys in keys {
        any |= simd.load(&keys.0);
    }
    any.simd_eq(0).all_true()
}
