//! The light that reaches a fragment, gathered before its colours are known. All of it is in view space.

use crate::plan::{Lighting, NearLamp};
use crate::simd::*;

/// Light, by what it is still to be multiplied with.
#[derive(Clone, Copy)]
pub struct Gathered<S: Simd> {
    /// The diffuse colour.
    pub diffuse: [F<S>; 3],
    /// The reflectance head on.
    pub facing: [F<S>; 3],
    /// The reflectance at a grazing angle.
    pub grazing: [F<S>; 3],
}

/// What lighting needs to know of sixteen fragments.
#[derive(Clone, Copy)]
pub struct Spot<S: Simd> {
    /// On the side that is seen.
    pub normal: [F<S>; 3],
    pub to_eye: [F<S>; 3],
    /// The dot product of those two.
    pub facing: F<S>,
    pub roughness: F<S>,
}

/// The unit direction to the eye from these pixels of the picture.
#[inline(always)]
pub fn to_eye<S: Simd>(lighting: &Lighting, x: F<S>, y: F<S>) -> [F<S>; 3] {
    let [right, up] = each!(k < 2, x.fma(lighting.to_eye[k][1], y.fma(lighting.to_eye[k][2], lighting.to_eye[k][0])));
    let scale = inverse_sqrt(right.fma(right, up.fma(up, 1.0)));
    [right * scale, up * scale, scale]
}

/// Adds the punctual lights, by glTF's BRDF. `dielectric` is a non-metal's greatest reflectance head on and grazing.
#[inline(always)]
pub fn add_lamps<S: Simd>(
    lighting: &Lighting,
    spot: &Spot<S>,
    position: &[F<S>; 3],
    dielectric: [F<S>; 2],
    sum: &mut Gathered<S>,
) {
    if lighting.lamps.is_empty() {
        return;
    }
    let simd = spot.facing.simd;
    let alpha = spot.roughness * spot.roughness;
    let (alpha2, to_eye) = (alpha * alpha, spot.facing.abs());
    let eye_shadow = (to_eye * to_eye).fma(1.0 - alpha2, alpha2).sqrt();
    for lamp in &lighting.lamps {
        let (way, strength) = match &lamp.near {
            None => (each!(k < 3, simd.f(lamp.axis[k])), simd.f(1.0)),
            Some(near) => reach(near, lamp.axis, position),
        };
        let incidence = dot(spot.normal, way).at_least(0.0);
        // With h halfway between eye v and light l: (v·h)² = (1 + v·l) / 2, and n·h = (n·v + n·l) / (2 v·h).
        let half2 = dot(spot.to_eye, way).fma(0.5, 0.5).at_least(1e-6);
        let both = (spot.facing + incidence).at_least(0.0);
        let spread = (both * both).fma(alpha2.fma(0.25, -0.25), half2).at_least(alpha2 * half2);
        let shadow = incidence.fma(eye_shadow, to_eye * (incidence * incidence).fma(1.0 - alpha2, alpha2).sqrt());
        let arriving = incidence * strength;
        let gloss = (half2 * half2) * (alpha2 * 0.5) * arriving / ((spread * spread) * shadow.at_least(1e-6));
        let fresnel = schlick(half2.sqrt());
        let (matte, grazing) = ((1.0 - mix(dielectric[0], dielectric[1], fresnel)) * arriving, gloss * fresnel);
        sum.diffuse = each!(k < 3, matte.fma(lamp.color[k], sum.diffuse[k]));
        sum.facing = each!(k < 3, (gloss - grazing).fma(lamp.color[k], sum.facing[k]));
        sum.grazing = each!(k < 3, grazing.fma(lamp.color[k], sum.grazing[k]));
    }
}

/// The unit direction to the light, and the share of its intensity that arrives.
#[inline(always)]
fn reach<S: Simd>(lamp: &NearLamp, axis: [f32; 3], position: &[F<S>; 3]) -> ([F<S>; 3], F<S>) {
    let offset = each!(k < 3, lamp.position[k] - position[k]);
    let squared = dot(offset, offset).at_least(1e-20);
    let (nearness, of_range) = (inverse_sqrt(squared), squared * lamp.inverse_range_squared);
    let way = each!(k < 3, offset[k] * nearness);
    let cone = along(way, axis).fma(lamp.cone[0], lamp.cone[1]).unit();
    (way, of_range.fma(-of_range, 1.0).unit() * (cone * nearness) * (cone * nearness))
}

/// How far reflectance has risen from its value head on towards its value at a grazing angle.
#[inline(always)]
pub fn schlick<S: Simd>(cosine: F<S>) -> F<S> {
    let rest = (1.0 - cosine).at_least(0.0);
    (rest * rest) * (rest * rest) * rest
}
