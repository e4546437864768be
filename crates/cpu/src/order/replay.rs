//! Blends a sorted stack from far to near, each fragment by its own state.

use pellucid_frame::Compare;

use super::blend::{Blended, blend};
use super::stack::Sorted;
use crate::plan::{DrawPlan, Plan, Purpose};
use crate::simd::*;
use crate::tile::{Depths, Pass, Target, passes_depth};

/// The word that tells how to blend a fragment, and which fragments to keep at all. The word is one more than the state's
/// number, and negative if the alpha test failed; only a probe keeps those.
#[inline(always)]
pub fn replay_word<S: Simd>(plan: &Plan, draw: &DrawPlan, kept: M<S>) -> (F<S>, M<S>) {
    let (simd, word) = (kept.token(), draw.replay + 1);
    (kept.select(simd.i(word), simd.i(-word)).as_float(), kept | M::splat(simd, plan.purpose == Purpose::Probe))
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
                        let depths = Depths::new(pass, gather(&self.planes.depths, rows.places(keys) << 2), block);
                        (depth, margin) = (depths.samples[sample], depths.margin);
                    }
                    let mut waiting = keys.simd_gt(0);
                    while let Some(lane) = set_bits(waiting.to_bitmask()).next() {
                        let word = extra[3].bits()[lane];
                        let (state, lanes) =
                            (&plan.replays[word.unsigned_abs() as usize - 1], waiting & extra[3].bits().simd_eq(word));
                        let mut shows = lanes & M::splat(simd, word > 0);
                        if pass.tests_late && state.depth_func != Compare::Always {
                            shows &= passes_depth(state.depth_func, depth, margin, stored);
                        }
                        if state.writes_depth {
                            stored = shows.select(depth - margin, stored);
                        }
                        let blended = blend(&state.compose, plan.blend_space, &source, &extra, &color);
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
