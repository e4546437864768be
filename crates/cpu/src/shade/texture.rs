//! Texture filtering. Two neighbouring 15-bit texels are one load, and weighing them is one integer dot product.

use fearless_simd::i16x32;
use pellucid_frame::Wrap;
use pellucid_frame::mips::{FULL, MipChain};

use super::places::{ONE, Place, find_places, is_plain};
use super::{Job, RUN, Row, Texels};
use crate::plan::{BoundMap, Levels};
use crate::simd::*;

/// The weights of a fragment's texels add up to exactly this, so an even texture reads evenly.
const TOTAL_WEIGHT: i32 = FULL as i32;
pub const SUM_UNIT: f32 = 1.0 / (FULL as f32 * TOTAL_WEIGHT as f32);
/// A chain of more bytes than this is not likely to be in a near cache.
const CACHED: usize = 1 << 20;

/// Where sixteen fragments read on one level: a pair of texels in each of two rows.
#[derive(Clone, Copy)]
struct Taps<S: Simd> {
    /// The two weights in each row.
    weights: [I<S>; 2],
    /// If the lanes share their level, the first serve for both rows, from these words on.
    places: [Places; 2],
    starts: [u32; 2],
}

/// The taps of a row of fragments on its finer level and its coarser.
#[derive(Clone, Copy)]
struct Reading<S: Simd> {
    taps: [Taps<S>; 2],
    levels: LevelsRead,
}

#[derive(Clone, Copy, PartialEq)]
enum LevelsRead {
    One,
    Two,
    TwoForEachLane,
}

/// Scratch memory for reading one map.
pub struct Sampling<S: Simd> {
    simd: S,
    pub places: [Place<S>; RUN],
    readings: [Reading<S>; RUN],
}

impl<S: Simd> Sampling<S> {
    pub fn new(simd: S) -> Self {
        let place = Place { uv: [simd.f(0.0); 2], level: simd.i(0), nearest: M::splat(simd, false) };
        let taps = Taps { weights: [simd.i(0); 2], places: Default::default(), starts: [0; 2] };
        Self { simd, places: [place; RUN], readings: [Reading { taps: [taps; 2], levels: LevelsRead::One }; RUN] }
    }

    pub fn sample(&mut self, job: &Job, map: &BoundMap, rows: &[Row<S>], texels: &mut Texels<S>) {
        self.sum_texels(job, map, rows, texels);
        average(map.weighted, &mut texels[..rows.len()]);
    }

    /// Leaves the filtered texels as the chain holds them: as quads, and in units of [`SUM_UNIT`].
    pub fn sum_texels(&mut self, job: &Job, map: &BoundMap, rows: &[Row<S>], texels: &mut Texels<S>) {
        if !map.follows {
            find_places(self.simd, job, map, rows, &mut self.places);
            let borders = (!is_plain(&map.sampler)).then(|| map.sampler.wrap.map(|wrap| wrap == Wrap::ClampToBorder));
            self.find_taps(&map.chain, &map.levels, borders, rows.len());
        }
        self.read(&map.chain, &mut texels[..rows.len()]);
    }

    /// Filters linearly at the first of [`Sampling::places`].
    pub fn sample_places(&mut self, chain: &MipChain, levels: &Levels, texels: &mut [[F<S>; 4]]) {
        self.find_taps(chain, levels, None, texels.len());
        self.read(chain, texels);
        average(false, texels);
    }

    /// `borders` is given if any lane may take the nearest texel or reach a border, and tells which axes have one.
    #[inline(never)]
    fn find_taps(&mut self, chain: &MipChain, levels: &Levels, borders: Option<[bool; 2]>, rows: usize) {
        let (simd, places, readings) = (self.simd, &self.places[..rows], &mut self.readings);
        let (texels, levels) = (&chain.texels[..], &levels.0[..]);
        kernel!(simd, {
            for (place, reading) in places.iter().zip(readings) {
                let (finer, coarser) = (place.level >> 16, twice(place.level >> 1) & 0x7fff_7fff);
                let (shares, level) = ([coarser ^ (TOTAL_WEIGHT * 0x1_0001), coarser], place.level[0] >> 16);
                if borders.is_none() && finer.simd_eq(level).all_true() {
                    let levels = &levels[level as usize..][..2];
                    reading.taps[0].aim_together(levels[0], place, shares[0], texels);
                    reading.levels = LevelsRead::One;
                    if !coarser.simd_eq(0).all_true() {
                        reading.taps[1].aim_together(levels[1], place, shares[1], texels);
                        reading.levels = LevelsRead::Two;
                    }
                    continue;
                }
                for ((taps, share), step) in reading.taps.iter_mut().zip(shares).zip(0..) {
                    let [start, pitch, width, height] = gather(levels, (finer + step) << 2);
                    let word = taps.aim(pitch.bits(), [width, height], place, share, borders) + start.bits();
                    taps.places = each!(k < 2, Places::new([word, word + pitch.bits()][k], texels, 0));
                    taps.starts = [0; 2];
                }
                reading.levels = LevelsRead::TwoForEachLane;
            }
        })
    }

    #[inline(never)]
    fn read(&self, chain: &MipChain, texels: &mut [[F<S>; 4]]) {
        let (simd, source) = (self.simd, &chain.texels[..]);
        kernel!(simd, {
            for Reading { taps, levels } in
                &self.readings[..if size_of_val(source) > CACHED { texels.len() } else { 0 }]
            {
                for taps in &taps[..if *levels == LevelsRead::One { 1 } else { 2 }] {
                    let lower = &taps.places[usize::from(*levels == LevelsRead::TwoForEachLane)];
                    for lane in [0, 3, 5, 10, 12, 15] {
                        prefetch(source, (taps.places[0].word(lane) + taps.starts[0] as usize) / 2);
                        prefetch(source, (lower.word(lane) + taps.starts[1] as usize) / 2);
                    }
                }
            }
            for (Reading { taps, levels }, out) in self.readings.iter().zip(texels) {
                match levels {
                    LevelsRead::One => sum::<S, 1, 0>(simd, taps, source, out),
                    LevelsRead::Two => sum::<S, 2, 0>(simd, taps, source, out),
                    LevelsRead::TwoForEachLane => sum::<S, 2, 1>(simd, taps, source, out),
                }
            }
        })
    }
}

/// Turns sums into straight colours from 0 to 1.
#[inline(never)]
fn average<S: Simd>(weighted: bool, texels: &mut [[F<S>; 4]]) {
    kernel!(texels[0][0].simd, {
        for out in texels {
            let sums = transpose(*out);
            let scale = if weighted { 1.0 / sums[3].at_least(1.0) } else { sums[3].simd.f(SUM_UNIT) };
            *out = [sums[0] * scale, sums[1] * scale, sums[2] * scale, sums[3] * SUM_UNIT];
        }
    })
}

/// The weighted sums of the texels on `LEVELS` levels, as quads. The lower rows have the places numbered `LOWER`.
#[inline(always)]
fn sum<S: Simd, const LEVELS: usize, const LOWER: usize>(
    simd: S,
    taps: &[Taps<S>; 2],
    source: &[[i16; 4]],
    out: &mut [F<S>; 4],
) {
    let rows = each!(n < LEVELS, each!(row < 2, taps[n].places[row * LOWER].within(source, taps[n].starts[row])));
    let by_channel = bytes(simd, [0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15]);
    // Copies stay in registers.
    let weights = each!(n < LEVELS, taps[n].weights);
    *out = each!(k < 4, {
        let mut sum = simd.i(0);
        for (rows, weights) in rows.iter().zip(&weights) {
            for (row, weights) in rows.iter().zip(weights) {
                let pairs: i16x32<S> = row.vector(simd, k).swizzle_dyn_within_blocks(by_channel).bitcast();
                sum += pairs.pairwise_dot_product(spread(weights.as_float(), k).bitcast::<i16x32<S>>());
            }
        }
        sum.float()
    });
}

impl<S: Simd> Taps<S> {
    #[inline(always)]
    fn aim_together(
        &mut self,
        [start, pitch, width, height]: [u32; 4],
        place: &Place<S>,
        share: I<S>,
        texels: &[[i16; 4]],
    ) {
        let simd = share.simd;
        let size = each!(k < 2, simd.f(f32::from_bits([width, height][k])));
        let word = self.aim(simd.i(pitch as i32), size, place, share, None);
        (self.places[0], self.starts) = (Places::new(word, texels, (start + pitch) as usize), [start, start + pitch]);
    }

    /// Divides a level's share, which is in both halves of each word, among four texels. Returns how many words into the
    /// level the upper pair is.
    #[inline(always)]
    fn aim(
        &mut self,
        pitch: I<S>,
        size: [F<S>; 2],
        place: &Place<S>,
        mut share: I<S>,
        borders: Option<[bool; 2]>,
    ) -> I<S> {
        // From the centre of the apron's first texel.
        let mut at = each!(k < 2, place.uv[k].fma(size[k], ONE / 2.0));
        if let Some(borders) = borders {
            for k in 0..2 {
                let texel = (place.uv[k] * size[k] * (1.0 / ONE)).floor() + 1.0;
                let texel = if borders[k] { texel } else { texel.at_most(size[k]) };
                at[k] = place.nearest.select(texel * ONE, at[k]).at_least(0.0);
                let is_within = at[k].simd_lt(size[k].fma(ONE, ONE));
                (at[k], share) = (at[k].only(is_within), share.only(is_within));
            }
        }
        let [x, y] = each!(k < 2, at[k].int());
        // The share less the right texels' part, and that part.
        let right = high_products(share, x << 16);
        let sides = right - (right >> 16) + (share >> 16);
        let lower = high_products(sides, twice(y));
        self.weights = [sides - lower, lower];
        (y >> 16) * pitch + ((x >> 16) << 1)
    }
}
