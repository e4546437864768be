//! Resolves a tile block by block, choosing for each the cheapest way that is exact.

use pellucid_frame::Compare;

use super::block::{Block, blocks_within};
use super::{BlockRows, Pass, Veil, Worker};
use crate::order::{Sorter, Stack, Weigher, replay_in_turn};
use crate::plan::Purpose;
use crate::simd::*;

/// The first pixels of the regions, whose sixteen blocks are sorted together.
const REGIONS: [[i32; 2]; 4] = [[0, 0], [16, 0], [0, 16], [16, 16]];

/// Scratch memory for one block.
pub struct Resolver<S: Simd> {
    sorter: Sorter,
    rows: BlockRows<S>,
    weigher: Weigher<S>,
    stack: Stack,
}

impl<S: Simd> Resolver<S> {
    pub fn new(simd: S) -> Self {
        Self { sorter: Sorter::default(), rows: BlockRows::new(), weigher: Weigher::new(simd), stack: Stack::default() }
    }
}

impl<S: Simd> Worker<S> {
    #[inline(never)]
    pub(super) fn resolve<const N: usize>(&mut self, pass: &Pass<N>) {
        let (simd, window) = (self.simd, pass.window.blocks());
        kernel!(simd, {
            for corner in REGIONS {
                let region = window & blocks_within(corner, [corner[0] + 15, corner[1] + 15]);
                if self.large.touched & region != 0 {
                    self.large.sort_region(simd, &mut self.resolver.sorter, corner);
                }
                for number in set_bits(region) {
                    self.resolve_block(pass, &Block::new(simd, number));
                }
            }
        })
    }

    #[inline(always)]
    fn resolve_block<const N: usize>(&mut self, pass: &Pass<N>, block: &Block<S>) {
        let Resolver { sorter, rows, weigher, stack } = &mut self.resolver;
        let (target, canvas, large) = (&self.target, &mut self.canvas, &self.large.triangles);
        let is_simple = self.lists.is_empty(block) && pass.plan.purpose == Purpose::Picture;
        let takes_veil = is_simple && !pass.replays && pass.early_test(target, block) == Compare::Always;
        let veil = if takes_veil { self.large.veil(block.number) } else { Veil::NONE };
        rows.fill(pass, &self.large, target, block, veil.rows, &mut self.shader);
        if is_simple {
            if rows.rows().is_empty() && veil.rows == 0 {
                return canvas.add_target::<N>(pass.plan, target, block);
            }
            let sum = match pass.replays {
                true => replay_in_turn(pass, rows, large, target, block),
                false => weigher.composite(pass, veil, rows, large, target, block),
            };
            if let Some(sum) = sum {
                return canvas.add(block, sum);
            }
            if veil.rows > 0 {
                rows.fill(pass, &self.large, target, block, 0, &mut self.shader);
            }
        }
        stack.pile(pass, &self.lists, (rows, large), block);
        let sorted = stack.sort(pass, &self.planes, target, block, sorter);
        match pass.plan.purpose {
            Purpose::Layers => self.findings.add_layers(pass, &sorted, &self.contents),
            Purpose::Probe => self.findings.add_probe(pass, &sorted, &self.contents, target),
            _ if pass.replays => canvas.add(block, sorted.replay(pass, target, 0..N, None)),
            _ => sorted.composite(pass, target, canvas),
        }
    }
}
