//! All the ranked fragments of one block, sorted for each sample.
//!
//! What is sorted is a key for each sample: the fragment's rank with its row in place of the lowest bits. Keys too close
//! for that to be safe are then put right from the full ranks; see [`super::ties`].

use super::Sorter;
use super::rows::{PLACE, Rows};
use super::ties::{KeyScale, Ties};
use crate::simd::*;
use crate::tile::{Block, Canvas, Depths, LEAST_RANK, Pass, Planes, Target};

/// With more rows than this, their numbers would take too many of a key's bits unless the ranks were stretched.
const DEEP: usize = 127;

/// Scratch memory.
#[derive(Default)]
pub struct Stack {
    pub rows: Rows,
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
    /// Sorts the rows.
    #[inline(never)]
    pub fn sort<'a, S: Simd, const N: usize>(
        &'a mut self,
        pass: &Pass<N>,
        planes: &'a Planes,
        block: &'a Block<S>,
        sorter: &mut Sorter,
    ) -> Sorted<'a, S, N> {
        grow(&mut self.keys, N * (self.rows.count + 4), Lanes::default());
        grow(&mut self.places, N * self.rows.count, Places::default());
        let (rows, keys, places, ties) = (&self.rows, &mut self.keys[..], &mut self.places[..], &mut self.ties);
        let (simd, ranks, count) = (block.x.simd, planes.ranks(pass), rows.count);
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
                let covered = each!(s < N, (code << (3 - s as u32)).simd_lt(0));
                let rank = Depths::new(&pass.shifts, transpose(places.quads(simd, ranks, 0)), block);
                for s in 0..N {
                    keys[s].0 = ((rank.samples[s].at_least(LEAST_RANK).bits() & !lost) | (number & lost))
                        .only(covered[s])
                        .into();
                }
                margin = rank.margin.only(!(code & !PLACE).simd_eq(0)).at_least(margin);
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
fn is_empty<S: Simd>(simd: S, keys: &[Lanes]) -> bool {
    let mut any = simd.i(0);
    for keys in keys {
        any |= simd.load(&keys.0);
    }
    any.simd_eq(0).all_true()
}
