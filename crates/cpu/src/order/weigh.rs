//! Composites a block's large triangles without sorting a fragment.
//!
//! A fragment's weight is the product of the transmittances in front of it. Rows come nearest first by a bound on their
//! depth, so most are wholly behind all earlier ones and just take the running product. A row that overlaps others in
//! depth stays open, and is compared sample by sample with each row that comes until one lies wholly behind it.

use crate::simd::*;
use crate::tile::{Block, BlockRow, BlockRows, Large, Pass, Target, Veil};

/// With more rows open than this, sorting is cheaper than comparing every pair.
const MOST_OPEN: usize = 32;

#[derive(Clone, Copy)]
struct Open<S: Simd> {
    /// For each sample; 0 where it is not covered.
    covers: [F<S>; 4],
    weights: [F<S>; 4],
    rank: Quad,
    /// No rank of it, less its margin, is below this.
    farthest: f32,
    place: i32,
    row: usize,
}

pub struct Weigher<S: Simd> {
    open: Box<[Open<S>; MOST_OPEN]>,
    /// For each row, the sum of its samples' weights.
    weights: Vec<F<S>>,
}

impl<S: Simd> Weigher<S> {
    pub fn new(simd: S) -> Self {
        let zeros = [simd.f(0.0); 4];
        let open = Open { covers: zeros, weights: zeros, rank: [0.0; 4], farthest: 0.0, place: 0, row: 0 };
        Self { open: Box::new([open; MOST_OPEN]), weights: Vec::new() }
    }

    /// The sum of a block's final colours, unless too many of its rows overlap.
    #[inline(always)]
    pub fn composite<const N: usize>(
        &mut self,
        pass: &Pass<N>,
        veil: Veil,
        rows: &BlockRows<S>,
        triangles: &[Large],
        target: &Target<S>,
        block: &Block<S>,
    ) -> Option<[F<S>; 4]> {
        let simd = block.x.simd;
        let (mut light, mut through) = ([simd.f(0.0); 3], [simd.f(veil.through); N]);
        if !rows.rows().is_empty() {
            grow(&mut self.weights, rows.rows().len(), simd.f(0.0));
            through = self.weigh(pass, veil.through, rows, triangles, block)?;
            for (row, &weight) in rows.rows().iter().zip(&self.weights) {
                let color = rows.color(simd, row, &triangles[row.number as usize]);
                light = each!(k < 3, color[k].fma(weight, light[k]));
            }
        }
        Some(over(each!(k < 3, light[k] + veil.light[k] * N as f32), through, pass, target, block))
    }

    /// Fills the weights, and returns the share of what lies behind all the rows that shows at each sample.
    #[inline(always)]
    fn weigh<const N: usize>(
        &mut self,
        pass: &Pass<N>,
        through: f32,
        rows: &BlockRows<S>,
        triangles: &[Large],
        block: &Block<S>,
    ) -> Option<[F<S>; N]> {
        let (simd, open, pixels) = (block.x.simd, &mut *self.open, [block.x.float(), block.y.float()]);
        let (sums, mut through, mut opened) = (&mut self.weights[..rows.rows().len()], [simd.f(through); N], 0_u32);
        for (number, (row, &BlockRow { bound: next_bound, .. })) in rows.with_next().enumerate() {
            let triangle = &triangles[row.number as usize];
            let (covered, cover, farthest) =
                (rows.covered::<N>(row), rows.color(simd, row, triangle)[3], row.farthest(triangle));
            let mut weights = each!(s < N, through[s].only(covered[s]));
            if opened == 0 && next_bound < farthest {
                (sums[number], through) = (sum(weights), each!(s < N, cover.fma(-weights[s], through[s])));
                continue;
            }
            let new = open.get_mut(opened.trailing_ones() as usize)?;
            new.covers[..N].copy_from_slice(&each!(s < N, cover.only(covered[s])));
            (new.rank, new.farthest, new.place, new.row) = (triangle.rank, farthest, triangle.place, number);
            let (own, mut still_open) = (opened.trailing_ones() as usize % MOST_OPEN, opened);
            for slot in set_bits(opened.into()) {
                let is_behind = open[slot % MOST_OPEN].hides(triangle, pass, pixels);
                for s in 0..N {
                    let (hiding, other) = (open[own].covers[s].only(!is_behind[s]), &mut open[slot % MOST_OPEN]);
                    weights[s] = other.covers[s].only(is_behind[s]).fma(-weights[s], weights[s]);
                    other.weights[s] = hiding.fma(-other.weights[s], other.weights[s]);
                }
                if next_bound < open[slot % MOST_OPEN].farthest {
                    open[slot % MOST_OPEN].close(sums, &mut through);
                    still_open ^= 1 << slot;
                }
            }
            open[own].weights[..N].copy_from_slice(&weights);
            if next_bound < farthest {
                open[own].close(sums, &mut through);
            } else {
                still_open |= 1 << own;
            }
            opened = still_open;
        }
        // A row is left open only if its plane is not a number.
        (opened == 0).then_some(through)
    }
}

impl<S: Simd> Open<S> {
    /// The samples at which it is in front of a triangle. The later of two surfaces whose margins meet is on top.
    #[inline(always)]
    fn hides<const N: usize>(&self, triangle: &Large, pass: &Pass<N>, [x, y]: [F<S>; 2]) -> [M<S>; N] {
        let [start, across, down, _] = each!(k < 4, self.rank[k] - triangle.rank[k]);
        let needed = f32::from_bits(
            (self.rank[3] + triangle.rank[3]).to_bits() | (triangle.place - self.place) as u32 & 1 << 31,
        );
        let lead = x.fma(across, y.fma(down, start));
        each!(
            s < N,
            lead.simd_gt(if N == 1 {
                needed
            } else {
                across.mul_add(-pass.shifts[s][0], down.mul_add(-pass.shifts[s][1], needed))
            })
        )
    }

    #[inline(always)]
    fn close<const N: usize>(&self, sums: &mut [F<S>], through: &mut [F<S>; N]) {
        sums[self.row] = sum(each!(s < N, self.weights[s]));
        *through = each!(s < N, self.covers[s].fma(-through[s], through[s]));
    }
}

/// The sum over the samples, with what lies behind.
#[inline(always)]
fn over<S: Simd, const N: usize>(
    light: [F<S>; 3],
    through: [F<S>; N],
    pass: &Pass<N>,
    target: &Target<S>,
    block: &Block<S>,
) -> [F<S>; 4] {
    let (all, is_mixed) = (sum(through), target.is_mixed(block));
    let mut total = [light[0], light[1], light[2], N as f32 - all];
    if !target.is_shown(block) {
        return each!(k < 4, all.fma(pass.plan.background[k], total[k]));
    }
    for (s, &through) in through.iter().enumerate().take(if is_mixed { N } else { 1 }) {
        let behind = transpose(target.colors::<N>(pass.plan, block, s));
        total = each!(k < 4, behind[k].fma(if is_mixed { through } else { all }, total[k]));
    }
    total
}

#[inline(always)]
fn sum<S: Simd, const N: usize>(values: [F<S>; N]) -> F<S> {
    if N == 1 { values[0] } else { (values[0] + values[1 % N]) + (values[2 % N] + values[3 % N]) }
}
