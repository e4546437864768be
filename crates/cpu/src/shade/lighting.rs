//! Punctual lights, and what a surface reflects of them. All of it is in view space.

use super::response::Response;
use super::surface::{Layer, for_rows};
use super::{RUN, Shaded};
use crate::plan::{Lamp, Lighting, NearLamp};
use crate::simd::*;

/// What lighting needs to know of sixteen fragments.
#[derive(Clone, Copy)]
pub struct Spot<S: Simd> {
    /// On the side that is seen.
    pub normal: [F<S>; 3],
    pub to_eye: [F<S>; 3],
    /// The dot product of those two.
    pub facing: F<S>,
}

/// The planes of the x and y of the way to the eye, whose z is 1.
#[derive(Clone, Copy)]
pub struct Gaze([[f32; 3]; 2]);

impl Gaze {
    /// For the tile whose first pixel is `origin`.
    pub fn new(lighting: &Lighting, [x, y]: [i32; 2]) -> Self {
        Self(lighting.to_eye.map(|[start, across, down]| [start + across * x as f32 + down * y as f32, across, down]))
    }

    /// A unit vector.
    #[inline(always)]
    pub fn way_to_eye<S: Simd>(&self, x: F<S>, y: F<S>) -> [F<S>; 3] {
        let [right, up] = each!(k < 2, x.fma(self.0[k][1], y.fma(self.0[k][2], self.0[k][0])));
        let scale = inverse_sqrt(right.fma(right, up.fma(up, 1.0)));
        [right * scale, up * scale, scale]
    }
}

/// Adds what a layer reflects of a light.
#[inline(never)]
pub fn shine<S: Simd>(
    lamp: &Lamp,
    layer: &Layer<S>,
    positions: &[[F<S>; 3]; RUN],
    is_first: bool,
    shaded: &mut [Shaded<S>],
) {
    let simd = positions[0][0].simd;
    kernel!(simd, {
        let (axis, color) = (lamp.axis, lamp.color);
        if let Some(near) = &lamp.near {
            for (row, (out, position)) in shaded.iter_mut().zip(positions).enumerate() {
                let ((spot, response), (way, strength)) = (layer.row(row), reach(near, axis, position));
                out.add_light(brdf(spot, response, way, strength, color), is_first);
            }
            return;
        }
        for_rows!(layer, (_row, out) in shaded, spot, response => {
            out.add_light(brdf(spot, response, each!(k < 3, simd.f(axis[k])), simd.f(1.0), color), is_first);
        });
    })
}

/// glTF's BRDF times π, and times the light that arrives from `way`.
#[inline(always)]
fn brdf<S: Simd>(spot: &Spot<S>, response: &Response<S>, way: [F<S>; 3], strength: F<S>, color: [f32; 3]) -> [F<S>; 3] {
    let incidence = dot(spot.normal, way).at_least(0.0);
    // With h halfway between eye v and light l: (v·h)² = (1 + v·l) / 2, and n·h = (n·v + n·l) / (2 v·h).
    let half2 = dot(spot.to_eye, way).fma(0.5, 0.5).at_least(1e-6);
    let (arriving, alpha) = (incidence * strength, response.roughness * response.roughness);
    let (alpha2, to_eye, both) = (alpha * alpha, spot.facing.abs(), (spot.facing + incidence).at_least(0.0));
    let spread = (both * both).fma(alpha2.fma(0.25, -0.25), half2).at_least(alpha2 * half2);
    let shadows = each!(k < 2, ([to_eye, incidence][k] * [to_eye, incidence][k]).fma(1.0 - alpha2, alpha2).sqrt());
    let shadow = incidence.fma(shadows[0], to_eye * shadows[1]).at_least(1e-6);
    let gloss = (half2 * half2) * (alpha2 * 0.5) * arriving / ((spread * spread) * shadow);
    let fresnel = schlick(half2.sqrt());
    let (matte, grazing) =
        (mix(response.dielectric[0], response.dielectric[1], fresnel).fma(-arriving, arriving), gloss * fresnel);
    each!(k < 3, {
        let [diffuse, facing, edge] =
            each!(n < 3, [response.diffuse[k], response.facing[k], response.grazing][n] * color[k]);
        diffuse.fma(matte, facing.fma(gloss - grazing, edge * grazing))
    })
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
