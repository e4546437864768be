//! Resolves a tile block by block, choosing for each the cheapest way that is exact.

use super::block::Block;
use super::{Blending, Pass, Worker};
use crate::order::{BANDS, Lineup, Sorter, Stack, Swaps, Weigher, replay_in_turn};
use crate::plan::Purpose;
use crate::simd::*;

/// Scratch memory for ordering.
pub struct Resolver<S: Simd> {
    lineup: Lineup,
    sorter: Sorter,
    swaps: Swaps,
    weigher: Weigher<S>,
    stack: Stack,
}

impl<S: Simd> Resolver<S> {
    pub fn new(simd: S) -> Self {
        Self {
            lineup: Lineup::default(),
            sorter: Sorter::default(),
            swaps: Swaps::default(),
            weigher: Weigher::new(simd),
            stack: Stack::default(),
        }
    }
}

impl<S: Simd> Worker<S> {
    #[inline(never)]
    pub(super) fn resolve<const N: usize>(&mut self, pass: &Pass<N>) {
        let Self { simd, resolver, patches, fragments, planes, target, canvas, findings, contents, .. } = self;
        let (Resolver { lineup, sorter, swaps, weigher, stack }, simd) = (resolver, *simd);
        let (window, is_picture) = (pass.window.blocks(), pass.plan.purpose == Purpose::Picture);
        lineup.deal(simd, patches);
        kernel!(simd, {
            for band in 0..BANDS {
                let blocks = window & 0xffff << (LANES * band);
                lineup.sort::<S, N>(simd, band, patches, sorter);
                let lines = &lineup.lines;
                if is_picture && lines.len() > LANES {
                    swaps.find(simd, pass, lines, patches, planes.ranks(pass));
                }
                for number in set_bits(blocks) {
                    let (block, turns) = (&Block::new(simd, number), lines.of(number));
                    if is_picture {
                        if turns.is_empty() {
                            canvas.add_target::<N>(pass.plan, target, block);
                            continue;
                        }
                        let sum = match swaps.take(turns.end) {
                            Some(swaps) if pass.blending != Blending::Replayed => {
                                weigher.composite(pass, (lines, swaps), fragments, target, block)
                            }
                            Some([]) => {
                                Some(replay_in_turn(pass, (lines, patches), (fragments, planes), target, block))
                            }
                            _ => None,
                        };
                        if let Some(sum) = sum {
                            canvas.add(block, sum);
                            continue;
                        }
                    }
                    stack.rows.pile(pass, (lines, patches), fragments, block);
                    let sorted = stack.sort(pass, planes, block, sorter);
                    match pass.plan.purpose {
                        Purpose::Layers => findings.add_layers(&sorted),
                        Purpose::Probe => findings.add_probe(pass, &sorted, contents, target),
                        _ if pass.blending != Blending::Plain => {
                            canvas.add(block, sorted.replay(pass, target, 0..N, None))
                        }
                        _ => sorted.composite(pass, target, canvas),
                    }
                }
            }
        })
    }
}
