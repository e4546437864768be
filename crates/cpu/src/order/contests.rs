//! Compares the ranks of pairs of patches, sample by sample.

use super::Lines;
use crate::simd::*;
use crate::tile::{BLOCK_BITS, Coverage, Patches};

/// A pair is a turn, over this many bits that tell how much later the other is.
pub const GAP_BITS: usize = 10;

#[inline(always)]
pub fn turns(pair: i32) -> [usize; 2] {
    let turn = pair as u32 as usize >> GAP_BITS;
    [turn, turn + pair as usize % (1 << GAP_BITS)]
}

/// Pairs that are judged together.
pub const CONTESTS: usize = 64;

/// How far the second patch of each of some pairs is in front of the first. The later of two surfaces whose margins meet
/// is on top.
pub struct Contests<S: Simd> {
    /// At each sample of the block's first pixel, and the steps across and down.
    leads: [[F<S>; CONTESTS / LANES]; 4],
    steps: [[F<S>; CONTESTS / LANES]; 2],
    shared: [Coverage; CONTESTS],
    /// A bit for each whose second patch may lead anywhere in the block.
    pub open: u64,
}

impl<S: Simd> Contests<S> {
    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        let zeros = [simd.f(0.0); _];
        Self { leads: [zeros; 4], steps: [zeros; 2], shared: [Coverage::default(); _], open: 0 }
    }

    #[inline(always)]
    pub fn fill<const N: usize>(
        &mut self,
        pairs: &[i32],
        (lines, patches): (&Lines, &Patches),
        ranks: &[Quad],
        shifts: &[[f32; 2]; N],
    ) {
        let (simd, keys, mut origins) = (self.steps[0][0].simd, &lines.keys[..lines.len()], [[0; CONTESTS]; 2]);
        let [lows, highs] = each!(k < 2, &lines.covered[k][..keys.len()]);
        for ((&pair, shared), at) in pairs.iter().zip(&mut self.shared).zip(0..CONTESTS) {
            let [first, second] = turns(pair);
            each!(k < 2, origins[k][at] = patches.origins[(keys[[first, second][k]] & lines.mask) as u32 as usize]);
            *shared = Coverage([lows[first] & lows[second], highs[first] & highs[second]]);
        }
        self.open = 0;
        for group in 0..pairs.len().div_ceil(LANES).min(CONTESTS / LANES) {
            let origins = each!(k < 2, simd.load(&origins[k][group * LANES..]));
            let [first, second] = each!(k < 2, gather(ranks, origins[k] >> BLOCK_BITS << 2));
            let [start, across, down] = each!(k < 3, second[k] - first[k]);
            let handicap = ((first[3] + second[3]).bits() | ((origins[1] - origins[0]) & i32::MIN)).as_float();
            let [x, y] = each!(k < 2, (((origins[0] >> (3 * k as u32)) & 7) << 2).float());
            let lead = across.fma(x, down.fma(y, start + handicap));
            for (leads, shift) in self.leads.iter_mut().zip(shifts) {
                leads[group] = across.fma(shift[0], down.fma(shift[1], lead));
            }
            (self.steps[0][group], self.steps[1][group]) = (across, down);
            // The samples lie within two pixels of the block's middle.
            let most = (across.abs() + down.abs()).fma(2.0, (across + down).fma(1.5, lead));
            self.open |= (!most.simd_lt(0.0) & simd.first(pairs.len() - group * LANES)).to_bitmask() << (group * LANES);
        }
    }

    /// The shared samples at which a pair's second patch is in front.
    #[inline(always)]
    pub fn upsets<const N: usize>(&self, at: usize) -> Coverage {
        let (simd, group, lane) = (self.steps[0][0].simd, at % CONTESTS / LANES, at % LANES);
        let (x, y) = ((simd.lanes() & 3).float(), (simd.lanes() >> 2).float());
        let gain = x.fma(self.steps[0][group][lane], y * self.steps[1][group][lane]);
        self.shared[at % CONTESTS].without(Coverage::negative(each!(s < N, (gain + self.leads[s][group][lane]).bits())))
    }
}
