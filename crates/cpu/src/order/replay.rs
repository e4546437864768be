//! Blends a block's fragments from far to near, each by its own state.

use pellucid_frame::Compare;

use super::Lines;
use super::blend::{Blended, blend};
use super::stack::Sorted;
use crate::plan::{Compose, DrawPlan, Replay};
use crate::simd::*;
use crate::tile::{Blending, Block, Depths, Fragments, Pass, Patches, Planes, Target, any, passes_depth};

/// The word that tells how to blend a fragment: one more than its state's number, and negative if the alpha test failed.
#[inline(always)]
pub fn replay_word<S: Simd>(draw: &DrawPlan, kept: M<S>) -> F<S> {
    let (simd, word) = (kept.token(), draw.replay + 1);
    kept.select(simd.i(word), simd.i(-word)).as_float()
}

/// Some fragments of one state, at one step of one sample.
pub struct Step<'a, S: Simd> {
    pub keys: I<S>,
    pub lanes: M<S>,
    pub passed_alpha: bool,
    pub passed_depth: M<S>,
    pub depth: F<S>,
    pub source: &'a [F<S>; 4],
    pub destination: &'a [F<S>; 4],
    pub blended: &'a Blended<S>,
}

type Watch<'a, S> = &'a mut dyn FnMut(Step<S>);

impl<S: Simd, const N: usize> Sorted<'_, S, N> {
    /// The sum of some samples' final colours. `watch` sees every step.
    #[inline(never)]
    pub fn replay(
        &self,
        pass: &Pass<N>,
        target: &Target<S>,
        samples: std::ops::Range<usize>,
        mut watch: Option<Watch<S>>,
    ) -> [F<S>; 4] {
        let (simd, plan, block, rows) = (self.block.x.simd, pass.plan, self.block, self.rows);
        kernel!(simd, {
            let mut sum = [simd.f(0.0); 4];
            for sample in samples {
                let (mut color, mut stored) =
                    (transpose(target.colors::<N>(plan, block, sample)), target.depths::<N>(block.number)[sample]);
                for (keys, places) in self.steps.iter().zip(self.places).rev() {
                    let keys = simd.load(&keys[sample].0);

                    let [source, extra] =
                        each!(k < 2, transpose(places[sample].quads(simd, [&rows.colors, &rows.extras][k], 0)));
                    let (mut depth, mut margin) = (stored, stored);
                    if pass.tests_late {
                        let depths =
                            Depths::new(&pass.shifts, gather(&self.planes.depths, rows.places(keys) << 2), block);
                        (depth, margin) = (depths.samples[sample], depths.margin);
                    }
                    let mut waiting = keys.simd_gt(0);
                    while let Some(lane) = set_bits(waiting.to_bitmask()).next() {
                        let word = extra[3].bits()[lane];
                        let (state, lanes) =
                            (&plan.replays[word.unsigned_abs() as usize - 1], waiting & extra[3].bits().simd_eq(word));
                        let shows =
                            test_late(pass, state, lanes & M::splat(simd, word > 0), [depth, margin], &mut stored);
                        let (compose, through) = match pass.blending {
                            Blending::Tinted => (&Compose::Glass, each!(k < 3, 1.0 - extra[k])),
                            _ => (&state.compose, each!(k < 3, extra[k])),
                        };
                        let blended = blend(compose, plan.blend_space, &source, &through, &color);
                        if let Some(watch) = &mut watch {
                            // Copies, so that the originals can stay in registers when nothing watches.
                            let (source, destination, blended) = (&{ source }, &{ color }, &{ blended });
                            watch(Step {
                                keys,
                                lanes,
                                passed_alpha: word > 0,
                                passed_depth: shows,
                                depth,
                                source,
                                destination,
                                blended,
                            });
                        }
                        color = each!(k < 4, shows.select(blended.result[k], color[k]));
                        waiting &= !lanes;
                    }
                }
                sum = each!(k < 4, sum[k] + color[k]);
            }
            sum
        })
    }
}

/// The sum of a block's final colours, if its line has no swaps. That saves sorting, and every gather.
#[inline(never)]
pub fn replay_in_turn<S: Simd, const N: usize>(
    pass: &Pass<N>,
    (lines, patches): (&Lines, &Patches),
    (fragments, planes): (&Fragments, &Planes),
    target: &Target<S>,
    block: &Block<S>,
) -> [F<S>; 4] {
    let (simd, plan) = (block.x.simd, pass.plan);
    kernel!(simd, {
        let (mut colors, mut stored) =
            ([transpose(target.colors::<N>(plan, block, 0)); N], *target.depths::<N>(block.number));
        // Until something sets the samples apart, the first stands for all.
        let mut distinct = if target.is_mixed(block) { N } else { 1 };
        for (sample, color) in colors.iter_mut().enumerate().take(distinct).skip(1) {
            *color = transpose(target.colors::<N>(plan, block, sample));
        }
        for turn in lines.of(block.number).rev() {
            let (source, extras) = (lines.source(turn), &fragments.extras);
            let ([red, green, blue, words], covered) =
                (extras.of(simd, source), lines.coverage(turn).masks::<S, N>(simd));
            let word = extras.words(3).first(source.word).to_bits() as i32;
            let state = &plan.replays[word.unsigned_abs() as usize - 1];
            let mut shows = each!(s < N, covered[s] & words.bits().simd_gt(0));
            if pass.tests_late {
                let Depths { samples, margin } =
                    Depths::on(&pass.shifts, &planes.depths[lines.place(turn, patches)], block);
                shows = each!(s < N, test_late(pass, state, shows[s], [samples[s], margin], &mut stored[s]));
            }
            if distinct < N && any(each!(s < N, shows[s] ^ shows[0])) {
                (colors, distinct) = ([colors[0]; N], N);
            }
            let (source, through) = (fragments.colors.of(simd, source), &[red, green, blue]);
            for (color, shows) in colors[..distinct].iter_mut().zip(shows) {
                let result = blend(&state.compose, plan.blend_space, &source, through, color).result;
                let earlier = in_memory(color);
                *color = each!(k < 4, shows.select(result[k], earlier[k]));
            }
        }
        let mut sum = [simd.f(0.0); 4];
        for sample in 0..N {
            sum = each!(k < 4, sum[k] + colors[sample.min(distinct - 1)][k]);
        }
        sum
    })
}

/// The lanes that pass a depth test that was left until now. They store their depth if the state says so.
#[inline(always)]
fn test_late<S: Simd, const N: usize>(
    pass: &Pass<N>,
    state: &Replay,
    mut lanes: M<S>,
    [depth, margin]: [F<S>; 2],
    stored: &mut F<S>,
) -> M<S> {
    if !pass.tests_late {
        return lanes;
    }
    if state.depth_func != Compare::Always {
        lanes &= passes_depth(state.depth_func, depth, margin, *stored);
    }
    if state.writes_depth {
        *stored = lanes.select(depth - margin, *stored);
    }
    lanes
}
