//! Reads sorted stacks out as layers and probes.

use pellucid_frame::{Fate, Layer, ProbedFragment, ProbedSample};

use super::replay::Step;
use super::stack::Sorted;
use crate::grid::{TILE, TILE_PIXELS, corner};
use crate::simd::*;
use crate::tile::{Contents, Pass, Target};

/// What a tile tells besides its colours.
pub struct Findings {
    /// Block by block, and pixel by pixel within each; the first `count` are in use.
    layers: Vec<Layer>,
    count: usize,
    /// For each pixel of the tile, where those start and end.
    spans: Box<[[u32; 2]; TILE_PIXELS]>,
    /// The samples of the window's first pixel.
    pub probed: Vec<ProbedSample>,
}

impl Findings {
    pub fn new() -> Self {
        Self { layers: Vec::new(), count: 0, spans: bytemuck::zeroed_box(), probed: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.count = 0;
    }

    /// How many layers there are.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Those of a pixel in the window.
    #[inline(always)]
    pub fn layers(&self, [x, y]: [usize; 2]) -> &[Layer] {
        let [start, end] = self.spans[y * TILE + x];
        &self.layers[start as usize..end as usize]
    }

    #[inline(never)]
    pub fn add_layers<S: Simd, const N: usize>(&mut self, sorted: &Sorted<S, N>) {
        let (rows, [left, top]) = (sorted.rows, corner(sorted.block.number));
        grow(&mut self.layers, self.count + LANES * sorted.steps.len(), Layer::default());
        for lane in 0..LANES {
            let start = self.count;
            for (keys, layer) in sorted.steps.iter().zip(&mut self.layers[start..]) {
                let key = keys[0].0[lane];
                let [depth, id, ..] = rows.quad(&rows.extras, key, lane);
                *layer = Layer { depth, id: id.to_bits(), color: rows.quad(&rows.colors, key, lane) };
                self.count += usize::from(key != 0);
            }
            self.spans[(top + lane / 4) * TILE + left + lane % 4] = [start as u32, self.count as u32];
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
