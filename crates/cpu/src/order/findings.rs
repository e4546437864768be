//! Reads sorted stacks out as layers and probes.

use std::ops::Range;

use pellucid_frame::{Fate, Layer, ProbedFragment, ProbedSample};

use super::replay::Step;
use super::stack::Sorted;
use crate::simd::*;
use crate::tile::{Contents, Pass, TILE, TILE_PIXELS, Target, corner};

/// What a tile tells besides its colours.
#[derive(Default)]
pub struct Findings {
    /// For each pixel of the tile, where its layers are.
    pub spans: Vec<Range<u32>>,
    pub layers: Vec<Layer>,
    /// The samples of the window's first pixel.
    pub probed: Vec<ProbedSample>,
}

impl Findings {
    pub fn add_layers<S: Simd, const N: usize>(&mut self, pass: &Pass<N>, sorted: &Sorted<S, N>, contents: &Contents) {
        self.spans.resize(TILE_PIXELS, 0..0);
        let (rows, [left, top]) = (sorted.rows, corner(sorted.block.number));
        for lane in 0..LANES {
            let start = self.layers.len() as u32;
            let keys = sorted.steps.iter().map(|keys| keys[0].0[lane]).take_while(|&key| key != 0);
            self.layers.extend(keys.map(|key| {
                let id = contents.draw_at(pass.plan, rows.place(key, lane)).draw.id;
                Layer { depth: rows.quad(&rows.extras, key, lane)[0], id, color: rows.quad(&rows.colors, key, lane) }
            }));
            self.spans[(top + lane / 4) * TILE + left + lane % 4] = start..self.layers.len() as u32;
        }
    }

    pub fn add_probe<S: Simd, const N: usize>(
        &mut self,
        pass: &Pass<N>,
        sorted: &Sorted<S, N>,
        contents: &Contents,
        target: &Target<S>,
    ) {
        let [x, y] = pass.window.start.map(|side| side as usize);
        let lane = y % 4 * 4 + x % 4;
        let read = |vectors: &[F<S>; 4]| vectors.map(|vector| vector[lane]);
        for sample in 0..N {
            let mut fragments = Vec::new();
            let mut watch = |step: Step<S>| {
                if !step.lanes.test(lane) {
                    return;
                }
                let place = sorted.rows.place(step.keys[lane], lane);
                let draw = contents.draw_at(pass.plan, place);
                let fate = match (step.passed_alpha, step.passed_depth.test(lane)) {
                    (false, _) => Fate::FailedAlphaTest,
                    (true, false) => Fate::FailedDepthTest,
                    (true, true) => Fate::Blended {
                        source_factor: read(&step.blended.source_factor),
                        destination: read(step.destination),
                        destination_factor: read(&step.blended.destination_factor),
                        result: read(&step.blended.result),
                    },
                };
                fragments.push(ProbedFragment {
                    draw: draw.index,
                    primitive: contents.triangles[place] as usize / draw.triangles_per_primitive(),
                    depth: pass.plan.depth.distance(draw.depth.undo(step.depth[lane])),
                    color: read(step.source),
                    fate,
                });
            };
            let result = read(&sorted.replay(pass, target, sample..sample + 1, Some(&mut watch)));
            let background = read(&transpose(target.colors::<N>(pass.plan, sorted.block, sample)));
            self.probed.push(ProbedSample { background, fragments, result });
        }
    }
}
