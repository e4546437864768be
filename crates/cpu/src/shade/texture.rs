//! Texture filtering. Two neighbouring 15-bit texels are one load, and weighing them is one integer dot product.

use fearless_simd::{i16x32, u8x64};
use pellucid_frame::mips::{FULL, MipChain};
use pellucid_frame::{Filter, Wrap};

use super::weights::Weights;
use super::{RUN, Texels};
use crate::plan::{BoundMap, Levels};
use crate::simd::*;

/// The weights of a fragment's texels add up to exactly this, so an even texture reads evenly.
const TOTAL_WEIGHT: f32 = FULL as f32;

/// Where sixteen fragments read.
#[derive(Clone, Copy)]
pub struct Place<S: Simd> {
    /// From 0 to 1, except towards a border.
    pub uv: [F<S>; 2],
    /// From 0 to the last level.
    pub level: F<S>,
    /// Those that take the nearest texel and no other.
    pub nearest: M<S>,
}

/// For two rows of texels on each of up to two levels: the first word of a pair of texels, and their two weights.
#[derive(Clone, Copy)]
struct Taps<S: Simd> {
    rows: [[I<S>; 2]; 4],
    count: usize,
}

/// Scratch memory for reading one map.
pub struct Sampling<S: Simd> {
    simd: S,
    pub places: [Place<S>; RUN],
    taps: [Taps<S>; RUN],
}

impl<S: Simd> Sampling<S> {
    pub fn new(simd: S) -> Self {
        let place = Place { uv: [simd.f(0.0); 2], level: simd.f(0.0), nearest: M::splat(simd, false) };
        Self { simd, places: [place; RUN], taps: [Taps { rows: [[simd.i(0); 2]; 4], count: 0 }; RUN] }
    }

    pub fn sample(&mut self, map: &BoundMap, uvs: &[[f32; 2]], weights: &[Weights<S>], texels: &mut Texels<S>) {
        self.find_places(map, uvs, weights);
        let sampler = &map.sampler;
        let borders = sampler.wrap.map(|wrap| wrap == Wrap::ClampToBorder);
        let is_plain = (sampler.magnify, sampler.minify, borders) == (Filter::Linear, Filter::Linear, [false; 2]);
        self.find_taps(&map.levels, (!is_plain).then_some(borders), weights.len());
        self.read(&map.chain, map.weighted, &mut texels[..weights.len()]);
    }

    /// Filters linearly at the first of [`Sampling::places`].
    pub fn sample_places(&mut self, chain: &MipChain, levels: &Levels, texels: &mut [[F<S>; 4]]) {
        self.find_taps(levels, None, texels.len());
        self.read(chain, false, texels);
    }

    #[inline(never)]
    fn find_places(&mut self, map: &BoundMap, uvs: &[[f32; 2]], weights: &[Weights<S>]) {
        let (simd, sampler, size, last) = (self.simd, map.sampler, map.levels.full_size(), map.levels.last());
        kernel!(simd, {
            for (weights, place) in weights.iter().zip(&mut self.places) {
                let mut steps = weights.steps(uvs);
                if let Some(transform) = &map.transform {
                    let [across, down, shift] = transform.to_cols_array_2d();
                    steps = each!(n < 3, each!(k < 2, steps[n][0].fma(across[k], steps[n][1] * down[k])));
                    steps[0] = each!(k < 2, steps[0][k] + shift[k]);
                }
                let sides = each!(axis < 2, {
                    let slope = weights.slope(steps, axis);
                    let (u, v) = (slope[0] * size[0], slope[1] * size[1]);
                    u.fma(u, v * v)
                });
                // The square of the texels that the longer side of a pixel spans.
                let stretch = sides[0].at_least(sides[1]).at_least(1.0);
                let level = half_log2(stretch).at_most(last);
                place.level = match sampler.mip {
                    Some(Filter::Linear) => level,
                    Some(Filter::Nearest) => (level - 0.5).ceil().at_least(0.0),
                    None => simd.f(0.0),
                };
                place.nearest = match (sampler.magnify, sampler.minify) {
                    (Filter::Linear, Filter::Nearest) => stretch.simd_gt(1.0),
                    (Filter::Nearest, Filter::Linear) => stretch.simd_le(1.0),
                    (both, _) => M::splat(simd, both == Filter::Nearest),
                };
                let uv = weights.at(steps);
                place.uv = each!(k < 2, wrapped(uv[k], sampler.wrap[k]));
            }
        })
    }

    /// `borders` is given if any lane may take the nearest texel or reach a border, and tells which axes have one.
    #[inline(never)]
    fn find_taps(&mut self, levels: &Levels, borders: Option<[bool; 2]>, count: usize) {
        let simd = self.simd;
        kernel!(simd, {
            for (place, taps) in self.places[..count].iter().zip(&mut self.taps) {
                let (finer, coarser_share) = (place.level.int(), (place.level.fract() * TOTAL_WEIGHT).floor());
                let shared = finer.simd_eq(finer[0]).all_true().then_some(finer[0] as usize);
                taps.count = if coarser_share.simd_gt(0.0).any_true() { 2 } else { 1 };
                for (step, rows) in taps.rows.as_chunks_mut().0[..taps.count].iter_mut().enumerate() {
                    let share = if step == 0 { TOTAL_WEIGHT - coarser_share } else { coarser_share };
                    *rows = match shared {
                        Some(finer) => {
                            let level = levels.0[finer + step];
                            level_taps(each!(k < 4, simd.f(f32::from_bits(level[k]))), place, borders, share)
                        }
                        None => level_taps(gather(&levels.0, (finer + step as i32) << 2), place, borders, share),
                    };
                }
            }
        })
    }

    #[inline(never)]
    fn read(&self, chain: &MipChain, weighted: bool, texels: &mut [[F<S>; 4]]) {
        let (simd, source) = (self.simd, &chain.texels[..]);
        kernel!(simd, {
            for (taps, out) in self.taps.iter().zip(texels) {
                let mut sums = [simd.i(0); 4];
                for &[word, weights] in &taps.rows[..2 * taps.count] {
                    let pairs = gather_quads(source, word);
                    sums = each!(k < 4, {
                        let by_channel = pairs[k].swizzle_dyn_within_blocks(bytes(
                            simd,
                            [0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15],
                        ));
                        sums[k]
                            + by_channel
                                .bitcast::<i16x32<S>>()
                                .pairwise_dot_product(spread(weights.as_float(), k).bitcast::<i16x32<S>>())
                    });
                }
                let sums = transpose(each!(k < 4, sums[k].float()));
                let unit = 1.0 / (f32::from(FULL) * TOTAL_WEIGHT);
                let scale = if weighted { 1.0 / sums[3].at_least(1.0) } else { simd.f(unit) };
                *out = [sums[0] * scale, sums[1] * scale, sums[2] * scale, sums[3] * unit];
            }
        })
    }
}

#[inline(always)]
fn level_taps<S: Simd>(
    [start, pitch, width, height]: [F<S>; 4],
    place: &Place<S>,
    borders: Option<[bool; 2]>,
    share: F<S>,
) -> [[I<S>; 2]; 2] {
    let size = [width, height];
    // In texels from the centre of the apron's first.
    let mut at = each!(k < 2, place.uv[k].fma(size[k], 0.5));
    let mut whole = each!(k < 2, at[k].floor());
    if let Some(borders) = borders {
        at = each!(k < 2, {
            let texel = (place.uv[k] * size[k]).floor() + 1.0;
            let texel = if borders[k] { texel } else { texel.at_most(size[k]) };
            place.nearest.select(texel, at[k]).at_least(0.0).at_most(size[k] + 1.0)
        });
        whole = each!(k < 2, at[k].floor().at_most(size[k]));
    }
    let (right, lower) = (at[0] - whole[0], ((at[1] - whole[1]) * share).floor());
    let word = whole[1].int() * pitch.bits() + (whole[0].int() << 1) + start.bits();
    let pairs = each!(k < 2, {
        let row = if k == 0 { share - lower } else { lower };
        let second = (row * right).int();
        (second << 16) + (row.int() - second)
    });
    [[word, pairs[0]], [word + pitch.bits(), pairs[1]]]
}

#[inline(always)]
fn wrapped<S: Simd>(coordinate: F<S>, wrap: Wrap) -> F<S> {
    match wrap {
        Wrap::Repeat => (coordinate - coordinate.floor()).at_least(0.0),
        Wrap::MirroredRepeat => (coordinate * 0.5).round_ties_even().fma(-2.0, coordinate).abs().unit(),
        Wrap::ClampToEdge => coordinate.unit(),
        Wrap::ClampToBorder => coordinate.at_least(-1.0).at_most(2.0),
        Wrap::MirrorClampToEdge => coordinate.abs().unit(),
    }
}

/// For numbers from 1 up, within a two-hundredth: a float's bits are its logarithm, but for a bulge in each octave.
#[inline(always)]
fn half_log2<S: Simd>(x: F<S>) -> F<S> {
    let linear = (x.bits() - 1f32.to_bits() as i32).float() * (1.0 / (1 << 23) as f32);
    let fraction = linear - linear.floor();
    fraction.fma(-0.1733, 0.1733).fma(fraction, linear * 0.5)
}

/// The same sixteen byte indices in each quarter.
#[inline(always)]
fn bytes<S: Simd>(simd: S, indices: [u8; 16]) -> u8x64<S> {
    u8x64::block_splat(indices.simd_into(simd))
}
