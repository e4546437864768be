//! Finds the samples at which patches are not in the order of their line.

use std::ops::Range;

use fearless_simd::i32x8;

use super::contests::{CONTESTS, Contests, GAP_BITS, turns};
use super::lineup::{Lines, SPARE};
use crate::simd::*;
use crate::tile::{Coverage, Pass, Patches};

/// Sorting every sample's fragments costs about as much as looking at this many pairs for each patch.
const PAIRS_FOR_EACH: usize = 10;
/// Patches that are compared with one at once.
const WINDOW: usize = 8;

/// Two patches, by their turns, and the samples at which the second is in front.
#[derive(Clone, Copy, Default)]
pub struct Swap {
    pub turns: [u32; 2],
    pub samples: Coverage,
}

/// Those of one band.
#[derive(Default)]
pub struct Swaps {
    /// The turns of the patches that may be the first of a pair.
    suspects: Vec<i32>,
    /// Patches that share a sample and whose ranks overlap.
    pairs: Vec<i32>,
    swaps: Vec<Swap>,
    /// Those not yet taken, unless there were too many to find.
    left: Option<Range<usize>>,
}

impl Swaps {
    #[inline(never)]
    pub fn find<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        pass: &Pass<N>,
        lines: &Lines,
        patches: &Patches,
        ranks: &[Quad],
    ) {
        self.left = (!pass.needs_order).then_some(0..0);
        if !pass.needs_order {
            return;
        }
        let Some(count) = self.find_pairs::<S, N>(simd, lines) else { return };
        grow(&mut self.swaps, count, Swap::default());
        let (pairs, swaps, shifts) = (&self.pairs[..count], &mut self.swaps[..count], pass.shifts);
        self.left = kernel!(simd, {
            let (mut contests, mut found) = (Contests::blank(simd), 0);
            for pairs in pairs.chunks(CONTESTS) {
                contests.fill::<N>(pairs, (lines, patches), ranks, &shifts);
                for at in set_bits(contests.open) {
                    swaps[found] =
                        Swap { turns: turns(pairs[at]).map(|turn| turn as u32), samples: contests.upsets::<N>(at) };
                    found += usize::from(!swaps[found].samples.is_empty());
                }
            }
            Some(0..found)
        });
    }

    /// Those of the next line, which ends at this turn; or `None` if sorting is cheaper.
    #[inline(always)]
    pub fn take(&mut self, end: usize) -> Option<&[Swap]> {
        let left = self.left.as_mut()?;
        let swaps = &self.swaps[left.clone()];
        let count = swaps.iter().take_while(|swap| (swap.turns[0] as usize) < end).count();
        left.start += count;
        Some(&swaps[..count])
    }

    #[inline(never)]
    fn find_pairs<S: Simd, const N: usize>(&mut self, simd: S, lines: &Lines) -> Option<usize> {
        let (length, most) = (lines.len(), PAIRS_FOR_EACH * lines.len());
        if length >= 1 << (31 - GAP_BITS) {
            return None;
        }
        grow(&mut self.suspects, length + LANES, 0);
        grow(&mut self.pairs, most + WINDOW, 0);
        let (suspects, pairs) = (&mut self.suspects[..], &mut self.pairs[..most + WINDOW]);
        let [keys, limits, lows, highs] =
            [&lines.keys, &lines.limits, &lines.covered[0], &lines.covered[1]].map(|line| &line[..length + SPARE]);
        kernel!(simd, {
            let (mut turns, mut count) = (0, 0);
            for first in (0..length).step_by(LANES) {
                let [keys, lows, highs] = each!(k < 3, &[keys, lows, highs][k][first..][..2 * LANES]);
                let (limits, mut covered) = (simd.load(&limits[first..]), [simd.i(0); 2]);
                let mut reaches = simd.load(keys).simd_gt(0) & simd.first(length - first);
                for gaps in [1, 5, 9, 13] {
                    for gap in gaps..gaps + 4 {
                        reaches &= simd.load(&keys[gap..]).simd_gt(limits);
                        covered = each!(k < 2, covered[k] | simd.load(&[lows, highs][k][gap..]).only(reaches));
                    }
                    if !reaches.any_true() {
                        break;
                    }
                }
                let shared = covered[0] & simd.load(lows);
                let shared = if N == 1 { shared } else { shared | (covered[1] & simd.load(highs)) };
                turns += (simd.lanes() + first as i32).pack_into(reaches | !shared.simd_eq(0), &mut suspects[turns..]);
            }
            for turn in suspects[..turns].iter().map(|&turn| turn as u32 as usize) {
                let (limit, low, high, mut gap) = (limits[turn], lows[turn], highs[turn], 1);
                loop {
                    let window = turn + gap..turn + gap + WINDOW;
                    let [keys, lows, highs] =
                        each!(k < 3, i32x8::from_slice(simd, &[keys, lows, highs][k][window.clone()]));
                    let shared = if N == 1 { lows & low } else { (lows & low) | (highs & high) };
                    // Only up to the first that is wholly behind, since the next line follows.
                    let reaching = keys.simd_gt(limit).to_bitmask();
                    let overlapping = (reaching & !(reaching + 1) & !shared.simd_eq(0).to_bitmask()) as u8;
                    (positions(simd, overlapping) + (turn << GAP_BITS | gap) as i32)
                        .store_slice(pairs.get_mut(count..count + WINDOW)?);
                    (count, gap) = (count + overlapping.count_ones() as usize, gap + WINDOW);
                    if reaching != 0xff {
                        break;
                    } else if gap + WINDOW > 1 << GAP_BITS {
                        return None;
                    }
                }
            }
            Some(count)
        })
    }
}
