//! All the ranked fragments of one block, sorted for each sample.
//!
//! Fragments are laid out in rows of at most one for each pixel. What is sorted is a key for each sample: the
//! fragment's rank with its row in place of the lowest bits. Keys too close for that to be safe are then put right
//! from the full ranks; see [`super::ties`].

use pellucid_frame::Compare;

use super::ties::{KeyScale, Ties};
use super::{Sorter, replay_word};
use crate::simd::*;
use crate::tile::{Block, BlockRows, Canvas, Depths, LEAST_RANK, Large, Link, Lists, PLACE, Pass, Planes, Target};

/// With more rows than this, their numbers would take too many of a key's bits unless the ranks were stretched.
const DEEP: usize = 127;

/// A quad for each pixel of a block, arranged as [`gather_quads`] gives them.
type QuadRow = [Lanes; 4];

/// A block's fragments. The first row is clear, and is what the key of an uncovered sample points at.
#[derive(Default)]
pub struct Rows {
    /// As in [`Lists`].
    codes: Vec<Lanes>,
    pub colors: Vec<QuadRow>,
    pub extras: Vec<QuadRow>,
    /// The rows after the first.
    count: usize,
    /// The bits of a key that hold its row.
    pub mask: i32,
}

impl Rows {
    /// The quad in `colors` or `extras` of the fragment with this key.
    #[inline(always)]
    pub fn quad(&self, quads: &[QuadRow], key: i32, lane: usize) -> Quad {
        bytemuck::cast_ref::<_, [Quad; LANES]>(&quads[(key & self.mask) as usize])[lane % 4 * 4 + lane / 4]
    }

    #[inline(always)]
    pub fn place(&self, key: i32, lane: usize) -> usize {
        (self.codes[(key & self.mask) as usize].0[lane] & PLACE) as usize
    }

    #[inline(always)]
    pub fn places<S: Simd>(&self, keys: I<S>) -> I<S> {
        gather(&self.codes, ((keys & self.mask) << 4) + keys.simd.lanes())[0].bits() & PLACE
    }

    /// The first words of the quads of the fragments with these keys.
    #[inline(always)]
    fn words<S: Simd>(&self, keys: I<S>) -> I<S> {
        let lane = keys.simd.lanes();
        ((keys & self.mask) << 6) + (((lane & 3) << 4) + (lane & !3))
    }
}

/// Scratch memory.
#[derive(Default)]
pub struct Stack {
    links: Vec<[Link; LANES]>,
    rows: Rows,
    keys: Vec<Lanes>,
    places: Vec<Places>,
    ties: Ties,
}

pub struct Sorted<'a, S: Simd, const N: usize> {
    pub block: &'a Block<S>,
    pub rows: &'a Rows,
    pub planes: &'a Planes,
    /// Nearest first.
    pub steps: &'a [[Lanes; N]],
    /// Where the quads of each of those fragments are.
    pub places: &'a [[Places; N]],
}

impl Stack {
    /// Brings together a block's lists and its large triangles.
    #[inline(never)]
    pub fn pile<S: Simd, const N: usize>(
        &mut self,
        pass: &Pass<N>,
        lists: &Lists,
        (large, triangles): (&BlockRows<S>, &[Large]),
        block: &Block<S>,
    ) {
        let (simd, Self { links, rows, keys, places, .. }) = (block.x.simd, self);
        kernel!(simd, {
            let depth = lists.follow(block, links);
            rows.count = depth + large.rows().len();
            rows.mask = (rows.count + 1).next_power_of_two() as i32 - 1;
            // A gather of codes reads a little past them.
            grow(&mut rows.codes, rows.count + 2, Lanes::default());
            grow(&mut rows.colors, rows.count + 1, QuadRow::default());
            if rows.extras.len() < rows.colors.len() {
                rows.extras.resize(rows.colors.len(), QuadRow::default());
            }
            grow(keys, N * (rows.count + 4), Lanes::default());
            grow(places, N * rows.count, Places::default());
            let mut numbers = lists.heads(block);
            for ((codes, places), links) in rows.codes[1..=depth].iter_mut().zip(&mut *places).zip(&links[1..]) {
                let (code, next) =
                    simd.load(links.as_flattened()).deinterleave(simd.load(&links.as_flattened()[LANES..]));
                let words = std::mem::replace(&mut numbers, next) << 2;
                (codes.0, *places) = (code.into(), Places::new(words, &lists.colors[..lists.len()], 0));
            }
            for (colors, places) in rows.colors[1..=depth].iter_mut().zip(&*places) {
                *colors = stored(places.quads(simd, &lists.colors, 0));
            }
            for (extras, places) in rows.extras[1..=if pass.replays { depth } else { 0 }].iter_mut().zip(&*places) {
                *extras = stored(places.quads(simd, &lists.extras, 0));
            }
            for (row, at) in large.rows().iter().zip(depth + 1..) {
                let triangle = &triangles[row.number as usize];
                let mut code = simd.i(triangle.place);
                for (s, &covered) in large.covered::<N>(row).iter().enumerate() {
                    code |= simd.i(1 << (28 + s)).only(covered);
                }
                (rows.codes[at].0, rows.colors[at]) =
                    (code.into(), stored(transpose(large.color(simd, row, triangle))));
                if pass.replays {
                    let shaded = &large.shaded[row.shaded as usize];
                    let kept = if triangle.flat.is_some() { M::splat(simd, true) } else { shaded.kept };
                    let (word, _) = replay_word(pass.plan, &pass.plan.draws[triangle.draw], kept);
                    rows.extras[at] = stored(transpose([shaded.extra[0], shaded.extra[1], shaded.extra[2], word]));
                }
            }
        })
    }

    /// Sorts the pile, without the samples that fail an early depth test.
    #[inline(never)]
    pub fn sort<'a, S: Simd, const N: usize>(
        &'a mut self,
        pass: &Pass<N>,
        planes: &'a Planes,
        target: &Target<S>,
        block: &'a Block<S>,
        sorter: &mut Sorter,
    ) -> Sorted<'a, S, N> {
        let (rows, keys, places, ties) = (&self.rows, &mut self.keys[..], &mut self.places[..], &mut self.ties);
        let (simd, func, ranks, count) = (block.x.simd, pass.early_test(target, block), planes.ranks(pass), rows.count);
        let lost = if count > DEEP { 0 } else { rows.mask };
        kernel!(simd, {
            let (mut margin, codes) = (simd.f(0.0), &rows.codes[1..=count]);
            for (places, codes) in places.iter_mut().zip(codes) {
                *places = Places::new((simd.load(&codes.0) & PLACE) << 2, ranks, 0);
            }
            for (((keys, places), codes), number) in
                keys.as_chunks_mut::<N>().0.iter_mut().zip(&*places).zip(codes).zip(1..)
            {
                let code = simd.load(&codes.0);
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
                margin = rank.margin.only(!code.simd_eq(0)).at_least(margin);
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
            ties.settle(pass, block, (rows, ranks), steps, margin, scale);
            for (keys, places) in steps.as_flattened().iter().zip(&mut *places) {
                *places = Places::new(rows.words(simd.load(&keys.0)), &rows.colors, 0);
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
                    let scattered = places[sample].within(&rows.colors, 0);
                    behind = each!(k < 4, {
                        let colors = scattered.vector(simd, k);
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
