//! Texture filtering. Two neighbouring 15-bit texels are one load, and weighing them is one integer dot product.

use fearless_simd::i16x32;
use pellucid_frame::mips::{FULL, MipChain};
use pellucid_frame::{Filter, Sampler, Wrap};

use super::records::{Record, on_plane, with_record};
use super::{Job, RUN, Row, Texels};
use crate::plan::{BoundMap, Levels};
use crate::simd::*;

/// The weights of a fragment's texels add up to exactly this, so an even texture reads evenly.
const TOTAL_WEIGHT: f32 = FULL as f32;

/// A chain of more bytes than this is not likely to be in a near cache.
const CACHED: usize = 1 << 20;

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

/// Where sixteen fragments read on one level: a pair of texels in each of two rows.
#[derive(Clone, Copy)]
struct Taps<S: Simd> {
    /// The level's share of [`TOTAL_WEIGHT`]; the rows' parts of that; and how far right they lie between their texels.
    share: F<S>,
    parts: [F<S>; 2],
    right: F<S>,
    /// The two weights in each row.
    weights: [I<S>; 2],
    /// For the second row, only if the lanes' levels differ.
    places: [Places; 2],
    /// The row of fragments, and 0 for its finer level or 1 for its coarser.
    row: usize,
    step: u32,
    /// The level, if all lanes read the same.
    level: Option<u32>,
}

/// Scratch memory for reading one map.
pub struct Sampling<S: Simd> {
    simd: S,
    pub places: [Place<S>; RUN],
    taps: [Taps<S>; 2 * RUN],
    count: usize,
}

impl<S: Simd> Sampling<S> {
    pub fn new(simd: S) -> Self {
        let place = Place { uv: [simd.f(0.0); 2], level: simd.f(0.0), nearest: M::splat(simd, false) };
        let (zero, weights) = (simd.f(0.0), [simd.i(0); 2]);
        let taps = Taps {
            share: zero,
            parts: [zero; 2],
            right: zero,
            weights,
            places: Default::default(),
            row: 0,
            step: 0,
            level: None,
        };
        Self { simd, places: [place; RUN], taps: [taps; 2 * RUN], count: 0 }
    }

    pub fn sample(&mut self, job: &Job, map: &BoundMap, rows: &[Row<S>], texels: &mut Texels<S>) {
        if !map.follows {
            self.find_places(job, map, rows);
            let borders = (!is_plain(&map.sampler)).then(|| map.sampler.wrap.map(|wrap| wrap == Wrap::ClampToBorder));
            self.find_taps(&map.chain, &map.levels, borders, rows.len());
        }
        self.read(&map.chain, &map.levels, map.weighted, &mut texels[..rows.len()]);
    }

    /// Filters linearly at the first of [`Sampling::places`].
    pub fn sample_places(&mut self, chain: &MipChain, levels: &Levels, texels: &mut [[F<S>; 4]]) {
        self.find_taps(chain, levels, None, texels.len());
        self.read(chain, levels, false, texels);
    }

    #[inline(never)]
    fn find_places(&mut self, job: &Job, map: &BoundMap, rows: &[Row<S>]) {
        kernel!(self.simd, {
            let (simd, sampler, last, places) =
                (self.simd, &map.sampler, map.levels.last(), &mut self.places[..rows.len()]);
            let at = job.draw.layout.uvs + 2 * map.uv_place;
            for (row, place) in rows.iter().zip(&mut *places) {
                (place.uv, place.level) = with_record!(job, row, record => footprint(record, at, row, &map.metric));
            }
            for place in places.iter_mut().filter(|_| !is_plain(sampler)) {
                let is_minified = place.level.simd_gt(1.0);
                let [magnify, minify] =
                    each!(k < 2, M::splat(simd, [sampler.magnify, sampler.minify][k] == Filter::Nearest));
                place.nearest = is_minified.select(minify, magnify);
            }
            let last = if sampler.mip.is_some() { last } else { 0.0 };
            for place in &mut *places {
                place.level = half_log2(place.level.at_least(1.0)).at_most(last);
            }
            for place in places.iter_mut().filter(|_| sampler.mip == Some(Filter::Nearest)) {
                place.level = (place.level - 0.5).ceil().at_least(0.0);
            }
            if let Some([across, down, shift]) = map.transform.map(|transform| transform.to_cols_array_2d()) {
                for Place { uv, .. } in &mut *places {
                    *uv = each!(k < 2, uv[0].fma(across[k], uv[1].fma(down[k], shift[k])));
                }
            }
            each!(k < 2, wrap(places, k, sampler.wrap[k]));
        })
    }

    /// `borders` is given if any lane may take the nearest texel or reach a border, and tells which axes have one.
    #[inline(never)]
    fn find_taps(&mut self, chain: &MipChain, levels: &Levels, borders: Option<[bool; 2]>, rows: usize) {
        let (simd, places, taps, texels) = (self.simd, &self.places[..rows], &mut self.taps, &chain.texels[..]);
        self.count = kernel!(simd, {
            let mut count = 0;
            for (row, place) in places.iter().enumerate() {
                let finer = place.level.int();
                let coarser = ((place.level - finer.float()) * TOTAL_WEIGHT).floor();
                let level = (borders.is_none() & finer.simd_eq(finer[0]).all_true()).then_some(finer[0] as u32);
                for (step, taps) in (0..2).zip(&mut taps[count..count + 2]) {
                    taps.share = if step == 0 { TOTAL_WEIGHT - coarser } else { coarser };
                    (taps.row, taps.step, taps.level) = (row, step, level.map(|level| level + step));
                }
                count += 1 + usize::from(coarser.simd_gt(0.0).any_true());
            }
            for taps in &mut taps[..count] {
                let place = &places[taps.row];
                if let Some(level) = taps.level {
                    let level = &levels.0[level as usize];
                    let word = taps.aim(each!(k < 4, simd.f(f32::from_bits(level[k]))), place, None);
                    taps.places[0] = Places::new(word, texels, level[1] as usize);
                } else {
                    let level = gather(&levels.0, (place.level.int() + taps.step as i32) << 2);
                    let word = taps.aim(level, place, borders);
                    taps.places = each!(k < 2, Places::new([word, word + level[1].bits()][k], texels, 0));
                }
            }
            for taps in &mut taps[..count] {
                taps.weights = each!(k < 2, (taps.parts[k] * taps.right).int() * 0xffff + taps.parts[k].int());
            }
            count
        })
    }

    #[inline(never)]
    fn read(&self, chain: &MipChain, levels: &Levels, weighted: bool, texels: &mut [[F<S>; 4]]) {
        let (simd, source) = (self.simd, &chain.texels[..]);
        kernel!(simd, {
            for Taps { places, level, .. } in &self.taps[..if size_of_val(source) > CACHED { self.count } else { 0 }] {
                let pitch = level.map(|level| levels.0[level as usize][1] as usize);
                for lane in [0, 3, 5, 10, 12, 15] {
                    let upper = places[0].word(lane);
                    prefetch(source, upper / 2);
                    prefetch(source, pitch.map_or(places[1].word(lane), |pitch| upper + pitch) / 2);
                }
            }
            for Taps { weights, places, row, step, level, .. } in &self.taps[..self.count] {
                let (out, is_added) = (&mut texels[*row], M::splat(simd, *step > 0));
                if let Some(level) = level {
                    let pitch = levels.0[*level as usize][1];
                    each!(k < 4, {
                        let pairs = places[0].vectors(simd, source, k, [0, pitch]);
                        out[k] = (out[k].bits().only(is_added) + weigh(pairs, weights, k)).as_float();
                    });
                } else {
                    each!(k < 4, {
                        let pairs = each!(n < 2, places[n].vectors(simd, source, k, [0])[0]);
                        out[k] = (out[k].bits().only(is_added) + weigh(pairs, weights, k)).as_float();
                    });
                }
            }
            for out in texels {
                let (sums, unit) =
                    (transpose(each!(k < 4, out[k].bits().float())), 1.0 / (f32::from(FULL) * TOTAL_WEIGHT));
                let scale = if weighted { 1.0 / sums[3].at_least(1.0) } else { simd.f(unit) };
                *out = [sums[0] * scale, sums[1] * scale, sums[2] * scale, sums[3] * unit];
            }
        })
    }
}

/// The coordinates, and the square of the texels that the longer side of a pixel spans.
#[inline(always)]
fn footprint<S: Simd>(record: &impl Record<S>, at: u8, row: &Row<S>, metric: &[f32; 3]) -> ([F<S>; 2], F<S>) {
    let nearness = record.quad(0);
    let scale = 1.0 / on_plane(nearness, row);
    let [u, v] = each!(k < 2, {
        let quad = record.quad(at + k as u8);
        let step = on_plane(quad, row) * scale;
        [quad[0] + step, step.fma(-nearness[2], quad[2]), step.fma(-nearness[3], quad[3])]
    });
    let sides = each!(axis < 2, {
        let (u, v) = (u[axis + 1], v[axis + 1]);
        u.fma(u.fma(metric[0], v * metric[1]), v * v * metric[2])
    });
    ([u[0], v[0]], sides[0].at_least(sides[1]) * (scale * scale))
}

/// The weighted sum of two rows' pairs of texels, in vector `k` of a gather.
#[inline(always)]
fn weigh<S: Simd>(pairs: [F<S>; 2], weights: &[I<S>; 2], k: usize) -> I<S> {
    let [upper, lower] = each!(row < 2, {
        let order = bytes(pairs[row].simd, [0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15]);
        let by_channel: i16x32<S> = pairs[row].swizzle_dyn_within_blocks(order).bitcast();
        by_channel.pairwise_dot_product(spread(weights[row].as_float(), k).bitcast::<i16x32<S>>())
    });
    upper + lower
}

impl<S: Simd> Taps<S> {
    /// Finds where the lanes lie between texels, and returns the first word of each one's upper pair.
    #[inline(always)]
    fn aim(&mut self, [start, pitch, width, height]: [F<S>; 4], place: &Place<S>, borders: Option<[bool; 2]>) -> I<S> {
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
        let lower = ((at[1] - whole[1]) * self.share).floor();
        (self.right, self.parts) = (at[0] - whole[0], [self.share - lower, lower]);
        whole[1].int() * pitch.bits() + (whole[0].int() << 1) + start.bits()
    }
}

/// Whether every lane filters linearly and stays within the apron.
#[inline(always)]
fn is_plain(sampler: &Sampler) -> bool {
    (sampler.magnify, sampler.minify) == (Filter::Linear, Filter::Linear)
        && !sampler.wrap.contains(&Wrap::ClampToBorder)
}

#[inline(always)]
fn wrap<S: Simd>(places: &mut [Place<S>], axis: usize, wrap: Wrap) {
    macro_rules! all {
        ($at:ident => $wrapped:expr) => {
            for place in places {
                let $at = place.uv[axis];
                place.uv[axis] = $wrapped;
            }
        };
    }
    match wrap {
        Wrap::Repeat => all!(at => (at - at.floor()).at_least(0.0)),
        Wrap::MirroredRepeat => all!(at => (at * 0.5).round_ties_even().fma(-2.0, at).abs().unit()),
        Wrap::ClampToEdge => all!(at => at.unit()),
        Wrap::ClampToBorder => all!(at => at.at_least(-1.0).at_most(2.0)),
        Wrap::MirrorClampToEdge => all!(at => at.abs().unit()),
    }
}

/// For numbers from 1 up, within a two-hundredth: a float's bits are its logarithm, but for a bulge in each octave.
#[inline(always)]
fn half_log2<S: Simd>(x: F<S>) -> F<S> {
    let linear = (x.bits() - 1f32.to_bits() as i32).float() * (1.0 / (1 << 23) as f32);
    let fraction = linear - linear.floor();
    fraction.fma(-0.1733, 0.1733).fma(fraction, linear * 0.5)
}
