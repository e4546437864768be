//! Keeps a cut-out's coverage in the smaller levels.
//!
//! Averaging pulls alpha towards its mean, so a sparse cut-out vanishes with distance and a dense one fills in. Scaling
//! alpha is not enough: many texels share one value, and filtering averages them once more. So there are two steps.
//! Texels are ranked, and just as many as should pass are put above the cutoff. Then values are pushed up or down, each
//! staying on its side, until filtered samples pass as often as the texels do. Clear and solid texels never change.

use rayon::prelude::*;

use super::level::JOB;
use super::{FULL, MipLevel, MipRecipe};

const SOLID: f32 = FULL as f32;
/// How far texels are kept from the cutoff, so that rounding in a filter does not decide.
const MARGIN: f32 = SOLID / 512.0;
/// The bits of a rank that order texels of equal alpha.
const TIE_BITS: u32 = 17;
/// The most filtered samples taken from a level.
const SAMPLES: u32 = 2048;
/// The error in filtered coverage that is left alone, as a part of the smaller of the covered and clear shares.
const TOLERANCE: f32 = 0.03;

/// Adjusts every level but the first.
pub(super) fn keep(image: &[[u8; 4]], cutoff: f32, recipe: MipRecipe, levels: &[MipLevel], chain: &mut [[i16; 4]]) {
    let Some(least) = (0..=u8::MAX).find(|&alpha| f32::from(alpha) / 255.0 >= cutoff) else { return };
    let passing = |texels: &[[u8; 4]]| texels.iter().map(|texel| u32::from(texel[3] >= least)).sum::<u32>();
    let share = f64::from(image.par_chunks(JOB).map(passing).sum::<u32>()) / image.len() as f64;
    if share == 0.0 || share == 1.0 {
        return;
    }
    for pair in levels.windows(2) {
        let level = pair[1];
        let curve = Curve::new(level, chain, share, cutoff * SOLID);
        let push = curve.fit_push(pair[0], level, recipe, chain, TOLERANCE * share.min(1.0 - share) as f32);
        level.rows_mut(&mut chain[level.start as usize..]).for_each(|(y, row)| {
            for (x, texel) in row.iter_mut().enumerate().filter(|(_, texel)| is_partial(texel[3])) {
                let alpha = pushed(curve.stops(texel[3], [x as i32, y as i32]), push).round();
                let scale = if recipe.weighted { alpha / f32::from(texel[3]) } else { 1.0 };
                let scaled = |channel: i16| (f32::from(channel) * scale + 0.5) as i16;
                *texel = [scaled(texel[0]), scaled(texel[1]), scaled(texel[2]), alpha as i16];
            }
        });
    }
}

fn is_partial(alpha: i16) -> bool {
    alpha != 0 && alpha != FULL
}

/// Orders texels by alpha, and equal ones by a dither that spreads any first few of them evenly (the R2 sequence).
fn rank(alpha: i16, [x, y]: [i32; 2]) -> u32 {
    let dither = (x as u32).wrapping_mul(0xc13f_a9a9).wrapping_add((y as u32).wrapping_mul(0x91e1_0da5));
    (alpha as u32) << TIE_BITS | dither >> (32 - TIE_BITS)
}

/// A value at the pushes -2, -1, 0, 1 and 2. Between them it is linear.
type Stops = [f32; 5];

fn pushed(stops: Stops, push: f32) -> f32 {
    let before = ((push + 2.0) as usize).min(3);
    stops[before] + (stops[before + 1] - stops[before]) * (push + 2.0 - before as f32)
}

/// How one level's alpha changes.
struct Curve {
    cutoff: f32,
    /// The lowest rank that passes.
    first_passing: u32,
    /// The alpha that becomes the cutoff.
    threshold: f32,
}

impl Curve {
    fn new(level: MipLevel, chain: &[[i16; 4]], share: f64, cutoff: f32) -> Self {
        let (mut ranks, mut solid) = (Vec::new(), 0);
        for y in 0..level.height {
            for (x, &[.., alpha]) in level.row(chain, y as usize).iter().enumerate() {
                solid += usize::from(alpha == FULL);
                if is_partial(alpha) {
                    ranks.push(rank(alpha, [x as i32, y as i32]));
                }
            }
        }
        let wanted = (share * f64::from(level.width * level.height)).round() as usize;
        let failing = ranks.len().saturating_sub(wanted.saturating_sub(solid));
        ranks.push(rank(FULL, [0, 0]));
        let (below, &mut first_passing, _) = ranks.select_nth_unstable(failing);
        let last_failing = below.iter().copied().max().unwrap_or(0);
        // Any alpha between the two would do. The one nearest the cutoff changes the least.
        let threshold = cutoff.clamp((last_failing >> TIE_BITS) as f32, (first_passing >> TIE_BITS) as f32);
        Self { cutoff, first_passing, threshold }
    }

    fn passes(&self, alpha: i16, at: [i32; 2]) -> bool {
        rank(alpha, at) >= self.first_passing
    }

    /// A push up first takes passing texels to solid, then failing ones up to the cutoff. A push down mirrors that.
    fn stops(&self, alpha: i16, at: [i32; 2]) -> Stops {
        let (value, cutoff, threshold) = (f32::from(alpha), self.cutoff, self.threshold);
        if !is_partial(alpha) {
            [value; 5]
        } else if self.passes(alpha, at) {
            let least = (cutoff + MARGIN).min(SOLID);
            let mapped = (cutoff + (SOLID - cutoff) * (value - threshold) / (SOLID - threshold)).max(least);
            [least, mapped, mapped, SOLID, SOLID]
        } else {
            let most = (cutoff - MARGIN).max(0.0);
            let mapped = (cutoff * value / threshold).min(most);
            [0.0, 0.0, mapped, mapped, most]
        }
    }

    /// The least push with which filtered samples pass about as often as the texels under them.
    fn fit_push(&self, finer: MipLevel, level: MipLevel, recipe: MipRecipe, chain: &[[i16; 4]], tolerance: f32) -> f32 {
        let count = (level.width * level.height).saturating_mul(32).min(SAMPLES);
        // The first level is never adjusted, and making up for it here would only spoil this one.
        let most_mixed = if finer.start == 0 { 0.0 } else { 0.5 };
        let mut aligned = 0;
        let unit = |bits: u32| (bits >> 8) as f32 / (1 << 24) as f32;
        let sample = |k: u32| {
            // The R3 sequence: a place, and how much of the finer level a trilinear filter mixes in.
            let [u, v, w] = [0xd1b5_4a33_u32, 0xabc9_8389, 0x8cb9_2ba7].map(|step| unit(k.wrapping_mul(step)));
            let (place, mix) = ([u, v], w * most_mixed);
            let nearest = [(u * level.width as f32) as i32, (v * level.height as f32) as i32];
            aligned += u32::from(self.passes(chain[level.index(nearest)][3], nearest));
            let fine = taps(finer, place, recipe).map(|(at, weight)| f32::from(chain[finer.index(at)][3]) * weight);
            taps(level, place, recipe).fold([fine.sum::<f32>() * mix; 5], |sum, (at, weight)| {
                let stops = self.stops(chain[level.index(at)][3], at);
                std::array::from_fn(|k| sum[k] + stops[k] * weight * (1.0 - mix))
            })
        };
        let samples: Vec<Stops> = (0..count).map(sample).collect();
        let excess = |push| {
            let filtered = samples.iter().filter(|&&stops| pushed(stops, push) >= self.cutoff).count();
            (filtered as f32 - aligned as f32) / count as f32
        };
        let direction = -excess(0.0).signum();
        let is_enough = |strength: f32| excess(strength * direction) * direction >= -tolerance;
        if is_enough(0.0) {
            return 0.0;
        }
        let (mut weak, mut strong) = (0.0, 2.0);
        for _ in 0..12 {
            let middle = f32::midpoint(weak, strong);
            *(if is_enough(middle) { &mut strong } else { &mut weak }) = middle;
        }
        strong * direction
    }
}

/// The texels that a bilinear filter reads at a place, with their weights. The clear border is left out.
fn taps(level: MipLevel, [u, v]: [f32; 2], recipe: MipRecipe) -> impl Iterator<Item = ([i32; 2], f32)> {
    // Counted from the apron, so that truncation rounds down.
    let (x, y) = (u * level.width as f32 + 0.5, v * level.height as f32 + 0.5);
    let (right, down) = (x as i32, y as i32);
    let (s, t) = (x - right as f32, y - down as f32);
    let corners = [(1, 1, (1.0 - s) * (1.0 - t)), (0, 1, s * (1.0 - t)), (1, 0, (1.0 - s) * t), (0, 0, s * t)];
    corners
        .into_iter()
        .filter_map(move |(i, j, weight)| Some((level.wrap([right - i, down - j], recipe.wrap)?, weight)))
}
