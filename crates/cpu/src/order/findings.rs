//! Reads sorted stacks out as layers and probes.

use std::ops::Range;

use pellucid_frame::{Fate, Layer, ProbedFragment, ProbedSample};

use super::Stack;
use super::replay::Step;
use crate::simd::*;
use crate::tile::{Block, Contents, Pass, TILE, TILE_PIXELS, Target};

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
    pub fn add_layers<S: Simd, const N: usize>(
        &mut self,
        pass: &Pass<N>,
        stack: &Stack<S>,
        contents: &Contents,
        block: &Block<S>,
    ) {
        self.spans.resize(TILE_PIXELS, 0..0);
        let [colors, extras] = [&stack.colors, &stack.extras].map(|rows| bytemuck::cast_slice::<_, Quad>(rows));
        for lane in 0..LANES {
            let start = self.layers.len() as u32;
            let keys = (0..stack.depth).map(|step| stack.keys::<N>(step, 0)[lane]).take_while(|&key| key != 0);
            self.layers.extend(keys.map(|key| {
                let row = (key & stack.row_mask) as usize;
                let quad = row * LANES + lane % 4 * 4 + lane / 4;
                let id = contents.draw_at(pass.plan, stack.rows[row].place[lane] as usize).draw.id;
                Layer { depth: extras[quad][0], id, color: colors[quad] }
            }));
            self.spans[(block.corner[1] + lane / 4) * TILE + block.corner[0] + lane % 4] =
                start..self.layers.len() as u32;
        }
    }

    pub fn add_probe<S: Simd, const N: usize>(
        &mut self,
        pass: &Pass<N>,
        stack: &Stack<S>,
        contents: &Contents,
        target: &Target,
        block: &Block<S>,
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
                let place = stack.rows[(step.keys[lane] & stack.row_mask) as usize].place[lane] as usize;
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
            let result = read(&stack.replay_samples(pass, target, block, sample..sample + 1, Some(&mut watch)));
            let background =
                if target.has_color { target.samples.color[(y * TILE + x) * N + sample] } else { pass.plan.background };
            self.probed.push(ProbedSample { background, fragments, result });
        }
    }
}
