//! Blends a sorted stack from far to near, each fragment by its own state.

use pellucid_frame::Compare;

use super::Stack;
use super::blend::{Blended, blend};
use crate::plan::{DrawPlan, Plan, Purpose};
use crate::simd::*;
use crate::tile::{Block, Canvas, Pass, Target, passes_depth};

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

impl<S: Simd> Stack<S> {
    pub fn replay<const N: usize>(&self, pass: &Pass<N>, target: &Target, block: &Block<S>, canvas: &mut Canvas<S>) {
        let sum = self.replay_samples(pass, target, block, 0..N, None);
        kernel!(block.x.simd, { canvas.add(block, sum) })
    }

    /// The sum of some samples' final colours. `watch` sees every step.
    #[inline(never)]
    pub(super) fn replay_samples<const N: usize>(
        &self,
        pass: &Pass<N>,
        target: &Target,
        block: &Block<S>,
        samples: std::ops::Range<usize>,
        mut watch: Option<&mut dyn FnMut(Step<S>)>,
    ) -> [F<S>; 4] {
        let (simd, plan) = (block.x.simd, pass.plan);
        kernel!(simd, {
            let mut sum = [simd.f(0.0); 4];
            let stored = if plan.tests_late { target.depths::<S, N>(block.x, block.y) } else { [simd.f(0.0); N] };
            for sample in samples {
                let (mut color, mut stored) =
                    (transpose(target.colors::<S, N>(plan, block.x, block.y, sample)), stored[sample]);
                for step in (0..self.depth).rev() {
                    let keys = simd.load(self.keys::<N>(step, sample));
                    let words = self.words(keys);
                    let (source, extra) = (gather(&self.colors, words), gather(&self.extras, words));
                    let (mut depth, mut margin) = (stored, stored);
                    if plan.tests_late {
                        let plane = gather(&self.planes, words);
                        (depth, margin) = (pass.around(plane[0], plane[1], plane[2])[sample], plane[3]);
                    }
                    let mut waiting = keys.simd_gt(0);
                    while let Some(lane) = set_bits(waiting.to_bitmask()).next() {
                        let word = extra[3].bits()[lane];
                        let (state, lanes) =
                            (&plan.replays[word.unsigned_abs() as usize - 1], waiting & extra[3].bits().simd_eq(word));
                        let mut shows = lanes & M::splat(simd, word > 0);
                        if state.depth_func != Compare::Always {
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
