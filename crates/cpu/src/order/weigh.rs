//! Composites a block's large triangles without sorting a fragment.
//!
//! A fragment's weight is the product of the transmittances in front of it. Rows come nearest first by a bound on their
//! depth, so most are wholly behind all earlier ones and just take the running product. A row that overlaps others in
//! depth stays open, and is compared sample by sample with each row that comes until one lies wholly behind it.

use crate::simd::*;
use crate::tile::{Block, BlockRows, Canvas, Large, Pass, Target, covers};

/// With more rows open than this, sorting is cheaper than comparing every pair.
const MOST_OPEN: usize = 24;

#[derive(Clone, Copy)]
struct Open<S: Simd> {
    /// For each sample; minus infinity where it is not covered.
    ranks: [F<S>; 4],
    weights: [F<S>; 4],
    color: [F<S>; 4],
    /// No rank of it, less its margin, is below this.
    farthest: f32,
    margin: f32,
    place: i32,
}

pub struct Weigher<S: Simd> {
    open: Box<[Open<S>; MOST_OPEN]>,
}

/// The light of the rows that are done with, and the share of what lies behind them that shows at each sample.
struct Front<S: Simd, const N: usize> {
    light: [F<S>; 3],
    through: [F<S>; N],
}

impl<S: Simd> Weigher<S> {
    pub fn new(simd: S) -> Self {
        let zeros = [simd.f(0.0); 4];
        Self {
            open: Box::new(
                [Open { ranks: zeros, weights: zeros, color: zeros, farthest: 0.0, margin: 0.0, place: 0 }; MOST_OPEN],
            ),
        }
    }

    /// Adds the block to the canvas, or gives up and says so.
    #[inline(never)]
    pub fn composite<const N: usize>(
        &mut self,
        pass: &Pass<N>,
        rows: &BlockRows<S>,
        triangles: &[Large],
        target: &Target,
        block: &Block<S>,
        canvas: &mut Canvas<S>,
    ) -> bool {
        let (simd, open, [middle_x, middle_y]) =
            (block.x.simd, &mut *self.open, block.corner.map(|side| side as f32 + 1.5));
        kernel!(simd, {
            let (mut front, mut opened) = (Front { light: [simd.f(0.0); 3], through: [simd.f(1.0); N] }, 0_u64);
            for (number, (row, coverage)) in rows.rows().iter().zip(&rows.coverage).enumerate() {
                let triangle = &triangles[row.number];
                let [start, across, down, margin] = triangle.rank;
                let farthest = start - triangle.spread + across * middle_x + down * middle_y;
                let next_bound = rows.rows().get(number + 1).map_or(f32::NEG_INFINITY, |next| next.bound);
                let color = rows.color(simd, row, triangle);
                if opened == 0 && next_bound < farthest {
                    let seen = if row.is_filled {
                        front.through
                    } else {
                        each!(s < N, front.through[s].only(covers(*coverage, s)))
                    };
                    front.add(color, seen, seen);
                    continue;
                }

                let mut ranks = pass.depths(each!(k < 4, simd.f(triangle.rank[k])), block.x.float(), block.y.float());
                let mut weights = front.through;
                if !row.is_filled {
                    ranks = each!(s < N, covers(*coverage, s).select(ranks[s], simd.f(f32::NEG_INFINITY)));
                    weights = each!(s < N, weights[s].only(covers(*coverage, s)));
                }
                for slot in set_bits(opened) {
                    let other = &mut open[slot];
                    // The later of two surfaces whose margins meet is on top.
                    let lead = (margin + other.margin).copysign((triangle.place - other.place) as f32);
                    for s in 0..N {
                        let is_behind = other.ranks[s].simd_gt(ranks[s] + lead);
                        weights[s] = other.color[3].only(is_behind).fma(-weights[s], weights[s]);
                        other.weights[s] = color[3].only(!is_behind).fma(-other.weights[s], other.weights[s]);
                    }
                    if next_bound < other.farthest {
                        let Open { ranks, weights, color, .. } = other;
                        front.close(*color, each!(s < N, ranks[s]), each!(s < N, weights[s]));
                        opened ^= 1 << slot;
                    }
                }
                if next_bound < farthest {
                    front.close(color, ranks, weights);
                    continue;
                }
                let Some(slot) = open.get_mut(opened.trailing_ones() as usize) else { return false };
                opened |= opened + 1;
                slot.ranks[..N].copy_from_slice(&ranks);
                slot.weights[..N].copy_from_slice(&weights);
                (slot.color, slot.farthest, slot.margin, slot.place) = (color, farthest, margin, triangle.place);
            }
            // A row is left open only if its plane is not a number.
            if opened == 0 {
                canvas.add(block, front.over(pass, target, block));
            }
            opened == 0
        })
    }
}

impl<S: Simd, const N: usize> Front<S, N> {
    /// Adds a row with these weights, which hides its cover's share of `exposed`.
    #[inline(always)]
    fn add(&mut self, color: [F<S>; 4], weights: [F<S>; N], exposed: [F<S>; N]) {
        let weight = sum(weights);
        self.light = each!(k < 3, color[k].fma(weight, self.light[k]));
        self.through = each!(s < N, color[3].fma(-exposed[s], self.through[s]));
    }

    #[inline(always)]
    fn close(&mut self, color: [F<S>; 4], ranks: [F<S>; N], weights: [F<S>; N]) {
        self.add(color, weights, each!(s < N, self.through[s].only(ranks[s].simd_gt(f32::NEG_INFINITY))));
    }

    /// The sum over the samples, with what lies behind.
    #[inline(always)]
    fn over(&self, pass: &Pass<N>, target: &Target, block: &Block<S>) -> [F<S>; 4] {
        let through = sum(self.through);
        let mut total = [self.light[0], self.light[1], self.light[2], N as f32 - through];
        if !target.has_color {
            return each!(k < 4, through.fma(pass.plan.background[k], total[k]));
        }
        for s in 0..N {
            let behind = transpose(target.colors::<S, N>(pass.plan, block.x, block.y, s));
            total = each!(k < 4, behind[k].fma(self.through[s], total[k]));
        }
        total
    }
}

#[inline(always)]
fn sum<S: Simd, const N: usize>(values: [F<S>; N]) -> F<S> {
    if N == 1 { values[0] } else { (values[0] + values[1 % N]) + (values[2 % N] + values[3 % N]) }
}
