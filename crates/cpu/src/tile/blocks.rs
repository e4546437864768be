//! Resolves a tile in blocks of 4 by 4 pixels, choosing for each the cheapest way that is exact.

use super::{BlockRows, Pass, TILE, Worker};
use crate::order::{Sorter, Stack, Weigher};
use crate::plan::Purpose;
use crate::simd::*;

/// Pixels along each side of a region, whose sixteen blocks are sorted together.
const REGION: usize = 16;

/// Sixteen pixels, row by row.
pub struct Block<S: Simd> {
    /// The first, from the tile's corner.
    pub corner: [usize; 2],
    pub x: I<S>,
    pub y: I<S>,
}

impl<S: Simd> Block<S> {
    /// Its number within the tile, row by row.
    #[inline(always)]
    pub fn number(&self) -> usize {
        self.corner[1] / 4 * (TILE / 4) + self.corner[0] / 4
    }
}

/// Scratch memory for one block.
pub struct Blocks<S: Simd> {
    sorter: Sorter,
    rows: BlockRows<S>,
    weigher: Weigher<S>,
    stack: Stack<S>,
}

impl<S: Simd> Blocks<S> {
    pub fn new(simd: S) -> Self {
        Self { sorter: Sorter::default(), rows: BlockRows::new(), weigher: Weigher::new(simd), stack: Stack::new() }
    }
}

impl<S: Simd> Worker<S> {
    #[inline(never)]
    pub(super) fn resolve<const N: usize>(&mut self, pass: &Pass<N>) {
        let (simd, [start, end]) =
            (self.simd, [pass.window.start, pass.window.end].map(|corner| corner.map(|side| side as usize)));
        kernel!(simd, {
            for region in 0..(TILE / REGION).pow(2) {
                let corner = [region % (TILE / REGION) * REGION, region / (TILE / REGION) * REGION];
                let [columns, rows] =
                    each!(k < 2, (corner[k].max(start[k] / 4 * 4)..end[k].min(corner[k] + REGION)).step_by(4));
                let mut is_sorted = false;
                for top in rows {
                    for left in columns.clone() {
                        let block = Block {
                            corner: [left, top],
                            x: (simd.lanes() & 3) + left as i32,
                            y: (simd.lanes() >> 2) + top as i32,
                        };
                        if self.large.touched >> block.number() & 1 == 0 {
                            self.blocks.rows.clear();
                        } else {
                            if !std::mem::replace(&mut is_sorted, true) {
                                self.large.sort_region(simd, &mut self.blocks.sorter, corner);
                            }
                            self.blocks.rows.fill(pass, &self.large, &self.target, &block, &mut self.shader);
                        }
                        self.resolve_block(pass, &block);
                    }
                }
            }
        })
    }

    #[inline(always)]
    fn resolve_block<const N: usize>(&mut self, pass: &Pass<N>, block: &Block<S>) {
        let Blocks { sorter, rows, weigher, stack } = &mut self.blocks;
        let has_small = self.fragments.len() > 0 && self.fragments.heads(block).simd_gt(0).any_true();
        if !has_small && pass.plan.purpose == Purpose::Picture {
            if rows.rows().is_empty() {
                return self.canvas.add_target::<N>(pass.plan, &self.target, block);
            }
            if !pass.replays
                && weigher.composite(pass, rows, &self.large.triangles, &self.target, block, &mut self.canvas)
            {
                return;
            }
        }
        stack.clear(self.simd);
        if has_small {
            stack.add_small(pass, &self.fragments, block);
        }
        if !rows.rows().is_empty() {
            stack.add_large(pass, rows, &self.large.triangles, &self.large.records, block);
        }
        stack.sort::<N>(self.simd, sorter);
        match pass.plan.purpose {
            Purpose::Layers => self.findings.add_layers(pass, stack, &self.contents, block),
            Purpose::Probe => self.findings.add_probe(pass, stack, &self.contents, &self.target, block),
            _ if pass.replays => stack.replay(pass, &self.target, block, &mut self.canvas),
            _ => stack.composite(pass, &self.target, block, &mut self.canvas),
        }
    }
}
