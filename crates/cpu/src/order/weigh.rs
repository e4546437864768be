//! Blends a block's patches from near to far, without sorting a fragment, where each adds light and dims what is behind.
//!
//! A fragment's weight is the product of the transmittances in front of it, which along the line is a running product.
//! Where two patches swap, the first takes on the second's transmittance, and the second is freed of the first's.

use std::ops::Range;

use super::lineup::Lines;
use super::swaps::Swap;
use crate::pages::{Source, Words};
use crate::simd::*;
use crate::tile::{Blending, Block, Coverage, Fragments, Pass, Target};

/// What the running product starts as. A fragment that is freed of more than a float can hold then overflows, and is
/// noticed, well before the product that it is multiplied by could vanish.
const HEADROOM: f32 = (1_u64 << 40) as f32;
/// In a block with swaps no fragment covers more than this, so that its transmittance can be divided out. Where bright
/// light could show through even that, nothing is limited: a solid fragment that swaps then overflows.
const MOST_COVER: f32 = 1.0 - f32::EPSILON / 2.0;

/// In any one order, the weights times the covers add up with what is left to 1. Ties are not transitive, so three patches
/// can each be in front of another and lose light. Weights that are further than this from adding up are given up.
const MOST_IMBALANCE: f32 = 5e-5;

/// Colours are fetched this many turns before they are needed.
const AHEAD: usize = 6;

/// The light of all the samples, and the share of what lies behind that shows at each, both with the headroom.
type Weighed<S, const N: usize, const CHANNELS: usize> = ([F<S>; CHANNELS], [F<S>; N]);

/// Some channels of the fragments' light, and the one share of what lies behind that they cover in those.
#[derive(Clone, Copy)]
struct Channels<'a, const COUNT: usize, const FLAT: bool> {
    light: [Words<'a>; COUNT],
    cover: Words<'a>,
    most_cover: f32,
}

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

    /// The sum of a block's final colours, unless its swaps make no order or overflow a float.
    #[inline(always)]
    pub fn composite<const N: usize>(
        &mut self,
        pass: &Pass<N>,
        line: (&Lines, &[Swap]),
        fragments: &Fragments,
        target: &Target<S>,
        block: &Block<S>,
    ) -> Option<[F<S>; 4]> {
        if pass.blending == Blending::Tinted {
            return self.composite_tinted(pass, line, fragments, target, block);
        }
        let (light, cover) = (each!(k < 3, fragments.colors.words(k)), fragments.colors.words(3));
        let most_cover = most_cover(pass);
        match (fragments.has_varied, line.1.is_empty()) {
            (true, true) => self.composite_plain::<N, false, false>(
                pass,
                line,
                Channels { light, cover, most_cover },
                target,
                block,
            ),
            (true, false) => {
                self.composite_plain::<N, false, true>(pass, line, Channels { light, cover, most_cover }, target, block)
            }
            (false, true) => {
                self.composite_plain::<N, true, false>(pass, line, Channels { light, cover, most_cover }, target, block)
            }
            (false, false) => {
                self.composite_plain::<N, true, true>(pass, line, Channels { light, cover, most_cover }, target, block)
            }
        }
    }

    #[inline(always)]
    fn composite_plain<const N: usize, const FLAT: bool, const SWAPS: bool>(
        &mut self,
        pass: &Pass<N>,
        line: (&Lines, &[Swap]),
        channels: Channels<3, FLAT>,
        target: &Target<S>,
        block: &Block<S>,
    ) -> Option<[F<S>; 4]> {
        let (light, through) = self.weigh_line::<N, 3, FLAT, SWAPS>(line, block, channels)?;
        Some(over(light, &[through], pass, target, block))
    }

    /// The same, a channel at a time.
    #[inline(never)]
    fn composite_tinted<const N: usize>(
        &mut self,
        pass: &Pass<N>,
        line: (&Lines, &[Swap]),
        fragments: &Fragments,
        target: &Target<S>,
        block: &Block<S>,
    ) -> Option<[F<S>; 4]> {
        let simd = block.x.simd;
        kernel!(simd, {
            let (mut light, mut through) = ([simd.f(0.0); 4], [[simd.f(0.0); N]; 4]);
            for k in 0..if pass.plan.background[3] < 1.0 { 4 } else { 3 } {
                let cover = if k < 3 { &fragments.extras } else { &fragments.colors }.words(k);
                let channel =
                    Channels::<1, false> { light: [fragments.colors.words(k)], cover, most_cover: most_cover(pass) };
                ([light[k]], through[k]) = match line.1 {
                    [] => self.weigh_line::<N, 1, false, false>(line, block, channel)?,
                    _ => self.weigh_line::<N, 1, false, true>(line, block, channel)?,
                };
            }
            let sum = over([light[0], light[1], light[2]], &through, pass, target, block);
            (sum[0] + sum[1] + sum[2] + sum[3]).abs().simd_lt(f32::INFINITY).all_true().then_some(sum)
        })
    }

    #[inline(always)]
    fn weigh_line<const N: usize, const COUNT: usize, const FLAT: bool, const SWAPS: bool>(
        &mut self,
        (lines, swaps): (&Lines, &[Swap]),
        block: &Block<S>,
        channels: Channels<COUNT, FLAT>,
    ) -> Option<Weighed<S, N, COUNT>> {
        let (simd, turns) = (block.x.simd, lines.of(block.number));
        if !SWAPS {
            return self.weigh::<N, COUNT, FLAT, false>(simd, lines, turns, channels);
        }
        grow(&mut self.own, turns.len(), 0);
        grow(&mut self.factors, 4 + N * turns.len(), simd.f(1.0));
        let (own, factors) = (&mut self.own[..turns.len()], self.factors.as_chunks_mut::<N>().0);
        for swap in swaps {
            let [first, second] = each!(
                k < 2,
                channels.cover.of::<S, FLAT>(simd, lines.source(swap.turns[k] as usize)).at_most(channels.most_cover)
            );
            let (changes, masks) = ([-second, first / (1.0 - first)], swap.samples.masks::<S, N>(simd));
            each!(k < 2, {
                let turn = swap.turns[k] as usize - turns.start;
                let old = factors[std::mem::replace(&mut own[turn], (turn + 4 / N) as u32) as usize];
                factors[turn + 4 / N] = each!(s < N, changes[k].only(masks[s]).fma(old[s], old[s]));
            });
        }
        self.weigh::<N, COUNT, FLAT, true>(simd, lines, turns, channels)
    }

    #[inline(always)]
    fn weigh<const N: usize, const COUNT: usize, const FLAT: bool, const SWAPS: bool>(
        &mut self,
        simd: S,
        lines: &Lines,
        turns: Range<usize>,
        channels: Channels<COUNT, FLAT>,
    ) -> Option<Weighed<S, N, COUNT>> {
        let (mut light, mut through, count) = ([simd.f(0.0); COUNT], [simd.f(HEADROOM); N], turns.len());
        let (own, factors) = (&mut self.own[..if SWAPS { count } else { 0 }], self.factors.as_chunks::<N>().0);
        let [words, pixels, lows, highs] = each!(k < 4, {
            &[&lines.words, &lines.pixels, &lines.covered[0], &lines.covered[1]][k][turns.start..][..count + AHEAD]
        });
        let (mut turn, mut covered_in_all) = (0, simd.f(0.0));
        while turn < count {
            if FLAT && N > 1 {
                // Patches that are one colour all over the block add up as one layer, without vectors.
                let (mut even, mut left, first) = ([0.0; COUNT], 1.0, turn);
                while turn < count && lows[turn] & highs[turn] == -1 && (!SWAPS || own[turn] == 0) {
                    let cover = channels.cover.first(words[turn]);
                    even = each!(k < COUNT, even[k] + channels.light[k].first(words[turn]) * left);
                    (left, turn) = (left * (1.0 - cover), turn + 1);
                }
                if turn > first {
                    light = each!(k < COUNT, sum(through).fma(even[k], light[k]));
                    covered_in_all = sum(through).fma(1.0 - left, covered_in_all);
                    through = each!(s < N, through[s] * left);
                    continue;
                }
            }
            let factors = &factors[if SWAPS { std::mem::take(&mut own[turn]) as usize } else { 0 }];
            if !FLAT {
                channels
                    .light
                    .iter()
                    .chain([&channels.cover])
                    .for_each(|channel| channel.prefetch(words[turn + AHEAD]));
            }
            let source = Source { word: words[turn], pixels: pixels[turn] };
            let (cover, color) = (
                channels.cover.of::<S, FLAT>(simd, source),
                each!(k < COUNT, channels.light[k].of::<S, FLAT>(simd, source)),
            );
            let (loss, covered) = (
                -if SWAPS { cover.at_most(channels.most_cover) } else { cover },
                Coverage([lows[turn], highs[turn]]).masks::<S, N>(simd),
            );
            let weights = each!(s < N, through[s].only(covered[s]));
            through = each!(s < N, loss.fma(weights[s], through[s]));
            let mut weight = sum(weights);
            if SWAPS {
                weight = weights[0] * factors[0];
                for s in 1..N {
                    weight = weights[s].fma(factors[s], weight);
                }
                covered_in_all = loss.fma(-weight, covered_in_all);
            }
            (light, turn) = (each!(k < COUNT, color[k].fma(weight, light[k])), turn + 1);
        }
        let imbalance = (covered_in_all + sum(through)).fma(1.0 / (N as f32 * HEADROOM), -1.0);
        (!SWAPS || imbalance.abs().simd_lt(MOST_IMBALANCE).all_true()).then_some((light, through))
    }
}

/// The sum over the samples, with what lies behind. The transmittances are for all channels, or for each.
#[inline(always)]
fn over<S: Simd, const N: usize, const SETS: usize>(
    light: [F<S>; 3],
    through: &[[F<S>; N]; SETS],
    pass: &Pass<N>,
    target: &Target<S>,
    block: &Block<S>,
) -> [F<S>; 4] {
    let all = each!(k < 4, sum(through[k % SETS]) * (1.0 / HEADROOM));
    let mut total = each!(k < 4, if k < 3 { light[k % 3] * (1.0 / HEADROOM) } else { N as f32 - all[3] });
    if !target.is_shown(block) {
        return each!(k < 4, all[k].fma(pass.plan.background[k], total[k]));
    }
    let is_mixed = target.is_mixed(block);
    for s in (0..N).take(if is_mixed { N } else { 1 }) {
        let behind = transpose(target.colors::<N>(pass.plan, block, s));
        total = each!(
            k < 4,
            behind[k].fma(if is_mixed { through[k % SETS][s] * (1.0 / HEADROOM) } else { all[k] }, total[k])
        );
    }
    total
}

#[inline(always)]
fn most_cover<const N: usize>(pass: &Pass<N>) -> f32 {
    if pass.may_be_bright { 1.0 } else { MOST_COVER }
}

#[inline(always)]
fn sum<S: Simd, const N: usize>(values: [F<S>; N]) -> F<S> {
    if N == 1 { values[0] } else { (values[0] + values[1 % N]) + (values[2 % N] + values[3 % N]) }
}
