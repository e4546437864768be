//! Blends a block's plain patches from near to far, without sorting a fragment.
//!
//! A fragment's weight is the product of the transmittances in front of it, which along the line is a running product.
//! Where two patches swap, the first takes on the second's transmittance, and the second is freed of the first's.

use std::ops::Range;

use super::lineup::Lines;
use super::swaps::Swap;
use crate::simd::*;
use crate::tile::{Block, Coverage, Fragments, Pass, Source, Target, Words};

/// What the running product starts as. A fragment that is freed of more than a float can hold then overflows, and is
/// noticed, well before the product that it is multiplied by could vanish.
const HEADROOM: f32 = (1_u64 << 40) as f32;
/// In a block with swaps no fragment covers more than this, so that its transmittance can be divided out.
const MOST_COVER: f32 = 1.0 - 1.0 / (1 << 20) as f32;

/// Colours are fetched this many turns before they are needed.
const AHEAD: usize = 6;

/// The light of all the samples, and the share of what lies behind that shows at each, both with the headroom.
type Weighed<S, const N: usize> = ([F<S>; 3], [F<S>; N]);

pub struct Weigher<S: Simd> {
    /// What swaps multiply the weights of a patch's samples by. The first are all 1.
    factors: Vec<F<S>>,
    /// For each turn, which of those it has.
    own: Vec<u32>,
}

impl<S: Simd> Weigher<S> {
    pub fn new(simd: S) -> Self {
        Self { factors: vec![simd.f(1.0); 4], own: Vec::new() }
    }

    /// The sum of a block's final colours, unless too many nearly solid fragments swap.
    #[inline(always)]
    pub fn composite<const N: usize>(
        &mut self,
        pass: &Pass<N>,
        (lines, swaps): (&Lines, &[Swap]),
        fragments: &Fragments,
        target: &Target<S>,
        block: &Block<S>,
    ) -> Option<[F<S>; 4]> {
        let (simd, turns, colors) = (block.x.simd, lines.of(block.number), fragments.colors.words());
        let (light, through) = match (swaps.is_empty(), fragments.has_varied) {
            (true, true) => self.weigh::<N, false, false>(simd, lines, turns, colors),
            (true, false) => self.weigh::<N, true, false>(simd, lines, turns, colors),
            (false, true) => self.weigh_swapped::<N, false>(simd, (lines, swaps), turns, colors)?,
            (false, false) => self.weigh_swapped::<N, true>(simd, (lines, swaps), turns, colors)?,
        };
        Some(over((light, through), pass, target, block))
    }

    #[inline(always)]
    fn weigh_swapped<const N: usize, const FLAT: bool>(
        &mut self,
        simd: S,
        (lines, swaps): (&Lines, &[Swap]),
        turns: Range<usize>,
        colors: Words,
    ) -> Option<Weighed<S, N>> {
        grow(&mut self.own, turns.len(), 0);
        grow(&mut self.factors, 4 + N * turns.len(), simd.f(1.0));
        let (own, factors) = (&mut self.own[..turns.len()], self.factors.as_chunks_mut::<N>().0);
        for swap in swaps {
            let [first, second] =
                each!(k < 2, colors.of::<S, FLAT>(simd, lines.source(swap.turns[k] as usize))[3].at_most(MOST_COVER));
            let (changes, masks) = ([-second, first / (1.0 - first)], swap.samples.masks::<S, N>(simd));
            each!(k < 2, {
                let turn = swap.turns[k] as usize - turns.start;
                let old = factors[std::mem::replace(&mut own[turn], (turn + 4 / N) as u32) as usize];
                factors[turn + 4 / N] = each!(s < N, changes[k].only(masks[s]).fma(old[s], old[s]));
            });
        }
        let (light, through) = self.weigh::<N, FLAT, true>(simd, lines, turns, colors);
        let is_finite = (light[0].abs() + light[1].abs() + light[2].abs()).simd_lt(f32::INFINITY).all_true();
        is_finite.then_some((light, through))
    }

    #[inline(always)]
    fn weigh<const N: usize, const FLAT: bool, const SWAPS: bool>(
        &mut self,
        simd: S,
        lines: &Lines,
        turns: Range<usize>,
        colors: Words,
    ) -> Weighed<S, N> {
        let (mut light, mut through, count) = ([simd.f(0.0); 3], [simd.f(HEADROOM); N], turns.len());
        let (own, factors) = (&mut self.own[..if SWAPS { count } else { 0 }], self.factors.as_chunks::<N>().0);
        let [words, pixels, lows, highs] = each!(k < 4, {
            &[&lines.words, &lines.pixels, &lines.covered[0], &lines.covered[1]][k][turns.start..][..count + AHEAD]
        });
        let mut turn = 0;
        while turn < count {
            // Patches that are one colour all over the block add up as one layer, without vectors.
            let is_even = |turn: usize| lows[turn] & highs[turn] == -1 && (!SWAPS || own[turn] == 0);
            if FLAT && N > 1 && is_even(turn) {
                let (mut even, mut left) = ([0.0; 3], 1.0);
                while turn < count && is_even(turn) {
                    let color = colors.first(Source { word: words[turn], pixels: 0 });
                    even = each!(k < 3, even[k] + color[k] * left);
                    (left, turn) = (left * (1.0 - color[3]), turn + 1);
                }
                light = each!(k < 3, sum(through).fma(even[k], light[k]));
                through = each!(s < N, through[s] * left);
                if turn == count {
                    break;
                }
            }
            let factors = &factors[if SWAPS { std::mem::take(&mut own[turn]) as usize } else { 0 }];
            if !FLAT {
                colors.prefetch(words[turn + AHEAD]);
            }
            let source = Source { word: words[turn], pixels: pixels[turn] };
            let (color, covered) =
                (colors.of::<S, FLAT>(simd, source), Coverage([lows[turn], highs[turn]]).masks::<S, N>(simd));
            let loss = -if SWAPS { color[3].at_most(MOST_COVER) } else { color[3] };
            let weights = each!(s < N, through[s].only(covered[s]));
            through = each!(s < N, loss.fma(weights[s], through[s]));
            let mut weight = sum(weights);
            if SWAPS {
                weight = weights[0] * factors[0];
                for s in 1..N {
                    weight = weights[s].fma(factors[s], weight);
                }
            }
            (light, turn) = (each!(k < 3, color[k].fma(weight, light[k])), turn + 1);
        }
        (light, through)
    }
}

/// The sum over the samples, with what lies behind.
#[inline(always)]
fn over<S: Simd, const N: usize>(
    (light, through): Weighed<S, N>,
    pass: &Pass<N>,
    target: &Target<S>,
    block: &Block<S>,
) -> [F<S>; 4] {
    let (light, through) = (each!(k < 3, light[k] * (1.0 / HEADROOM)), each!(s < N, through[s] * (1.0 / HEADROOM)));
    let (all, is_mixed) = (sum(through), target.is_mixed(block));
    let mut total = [light[0], light[1], light[2], N as f32 - all];
    if !target.is_shown(block) {
        return each!(k < 4, all.fma(pass.plan.background[k], total[k]));
    }
    for (s, &through) in through.iter().enumerate().take(if is_mixed { N } else { 1 }) {
        let behind = transpose(target.colors::<N>(pass.plan, block, s));
        total = each!(k < 4, behind[k].fma(if is_mixed { through } else { all }, total[k]));
    }
    total
}

#[inline(always)]
fn sum<S: Simd, const N: usize>(values: [F<S>; N]) -> F<S> {
    if N == 1 { values[0] } else { (values[0] + values[1 % N]) + (values[2 % N] + values[3 % N]) }
}
