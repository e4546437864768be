//! Where fragments read a map: their coordinates, and their level.

use pellucid_frame::{Filter, Sampler, Wrap};

use super::records::{Record, on_plane, with_record};
use super::{Job, Row};
use crate::plan::BoundMap;
use crate::simd::*;

/// One texel, and one level, in fixed point.
pub const ONE: f32 = 65536.0;

/// Where sixteen fragments read.
#[derive(Clone, Copy)]
pub struct Place<S: Simd> {
    /// From 0 to [`ONE`], except towards a border.
    pub uv: [F<S>; 2],
    /// In fixed point, from 0 to the last level.
    pub level: I<S>,
    /// Those that take the nearest texel and no other.
    pub nearest: M<S>,
}

#[inline(never)]
pub fn find_places<S: Simd>(simd: S, job: &Job, map: &BoundMap, rows: &[Row<S>], places: &mut [Place<S>]) {
    kernel!(simd, {
        let (sampler, places) = (map.sampler, &mut places[..rows.len()]);
        let (at, metric, job) = (job.draw.layout.uvs + 2 * map.uv_place, map.metric, *job);
        for (row, place) in rows.iter().zip(&mut *places) {
            let (uv, span) = with_record!(job, row, record => footprint(record, at, row, metric));
            (place.uv, place.level) = (uv, span.bits());
        }
        for place in places.iter_mut().filter(|_| !is_plain(&sampler)) {
            let [magnify, minify] =
                each!(k < 2, M::splat(simd, [sampler.magnify, sampler.minify][k] == Filter::Nearest));
            place.nearest = place.level.as_float().simd_gt(1.0).select(minify, magnify);
        }
        if let Some([across, down, shift]) = map.transform.map(|transform| transform.to_cols_array_2d()) {
            for Place { uv, .. } in &mut *places {
                *uv = each!(k < 2, uv[0].fma(across[k], uv[1].fma(down[k], shift[k])));
            }
        }
        let last = if sampler.mip.is_some() { (map.levels.last() * ONE) as i32 } else { 0 };
        for place in &mut *places {
            place.level = half_log2(place.level.as_float().at_least(1.0)).min(last);
            place.uv = each!(k < 2, wrap(place.uv[k], sampler.wrap[k]) * ONE);
        }
        for place in places.iter_mut().filter(|_| sampler.mip == Some(Filter::Nearest)) {
            place.level = (place.level + 0x7fff) & !0xffff;
        }
    })
}

/// The coordinates, and the square of the texels that the longer side of a pixel spans.
#[inline(always)]
fn footprint<S: Simd>(record: &impl Record<S>, at: u8, row: &Row<S>, metric: [f32; 3]) -> ([F<S>; 2], F<S>) {
    let nearness = record.quad(0);
    let scale = 1.0 / on_plane(nearness, row);
    let [u, v] = each!(k < 2, {
        let quad = record.quad(at + k as u8);
        let step = on_plane(quad, row) * scale;
        [quad[0] + step, step.fma(-nearness[2], quad[2]), step.fma(-nearness[3], quad[3])]
    });
    let (uv, shrink) = ([u[0], v[0]], scale * scale);
    // Square texels are the usual case, and take half the work.
    if metric[1] == 0.0 && metric[0] == metric[2] {
        let sides = each!(axis < 2, u[axis + 1].fma(u[axis + 1], v[axis + 1] * v[axis + 1]));
        return (uv, sides[0].at_least(sides[1]) * (shrink * metric[0]));
    }
    let sides = each!(axis < 2, {
        let (u, v) = (u[axis + 1], v[axis + 1]);
        u.fma(u.fma(metric[0], v * metric[1]), v * v * metric[2])
    });
    (uv, sides[0].at_least(sides[1]) * shrink)
}

/// Whether every lane filters linearly and stays within the apron.
#[inline(always)]
pub fn is_plain(sampler: &Sampler) -> bool {
    (sampler.magnify, sampler.minify) == (Filter::Linear, Filter::Linear)
        && !sampler.wrap.contains(&Wrap::ClampToBorder)
}

#[inline(always)]
fn wrap<S: Simd>(at: F<S>, wrap: Wrap) -> F<S> {
    if wrap == Wrap::ClampToEdge {
        return at.unit();
    }
    match wrap {
        Wrap::MirroredRepeat => (at * 0.5).round_ties_even().fma(-2.0, at).abs().unit(),
        Wrap::ClampToBorder => at.at_least(-1.0).at_most(2.0),
        Wrap::MirrorClampToEdge => at.abs().unit(),
        _ => (at - at.floor()).at_least(0.0),
    }
}

/// In fixed point, for numbers from 1 up, within a two-hundredth: a float's bits are its logarithm, but for a bulge in
/// each octave.
#[inline(always)]
fn half_log2<S: Simd>(x: F<S>) -> I<S> {
    let linear = (x.bits() - 1f32.to_bits() as i32) >> 8;
    let fraction = twice(linear << 1);
    linear + (((high_products(fraction, !fraction) & 0xffff) * (0.1733 * ONE) as i32) >> 16)
}
