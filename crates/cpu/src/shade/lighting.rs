//! The light that reaches a fragment, gathered before its colours are known. All of it is in view space.

use std::f32::consts::PI;

use pellucid_frame::{Frame, Light, LightKind, Projection};

use super::environment::Surroundings;
use crate::simd::*;

/// A frame's lights.
pub struct Lighting<'a> {
    lamps: Vec<Lamp>,
    /// Whether any lamp is near enough for a fragment's position to matter.
    pub needs_positions: bool,
    pub surroundings: Surroundings<'a>,
    /// The x and y of the way to the eye, whose z is 1: at the picture's first pixel, and their steps across and down.
    to_eye: [[f32; 3]; 2],
}

struct Lamp {
    /// Towards the light.
    axis: [f32; 3],
    /// Divided by π.
    color: [f32; 3],
    near: Option<NearLamp>,
}

struct NearLamp {
    position: [f32; 3],
    inverse_range_squared: f32,
    /// Turn the cosine from the axis into the share of the cone's light.
    cone: [f32; 2],
}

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

impl<'a> Lighting<'a> {
    pub fn new(frame: &'a Frame) -> Self {
        let view = &frame.view;
        let lamp = |light: &Light| {
            let cone = match light.kind {
                LightKind::Spot { inner, outer } => {
                    let (inner, outer) = (inner.to_radians().cos(), outer.to_radians().cos());
                    let scale = 1.0 / (inner - outer).max(0.001);
                    [scale, -outer * scale]
                }
                _ => [0.0, 1.0],
            };
            let position = (view.rotation * (light.position - view.eye)).as_vec3().to_array();
            Lamp {
                axis: (view.rotation * -light.direction.as_dvec3()).as_vec3().to_array(),
                color: light.color.map(|channel| channel / PI),
                near: (light.kind != LightKind::Directional).then(|| NearLamp {
                    position,
                    inverse_range_squared: 1.0 / (light.range * light.range),
                    cone,
                }),
            }
        };
        let y = glam::DVec3::new(0.5 - view.center.y, 0.0, 1.0) / view.focal.y;
        let x = (glam::DVec3::new(view.center.x - 0.5, -1.0, 0.0) - y * view.skew) / view.focal.x;
        let to_eye = if view.projection == Projection::Perspective {
            [x, y].map(|row| row.as_vec3().to_array())
        } else {
            [[0.0; 3]; 2]
        };
        Self {
            lamps: frame.lights.iter().map(lamp).collect(),
            needs_positions: frame.lights.iter().any(|light| light.kind != LightKind::Directional),
            surroundings: Surroundings::new(frame),
            to_eye,
        }
    }

    /// The unit direction to the eye from these pixels of the picture.
    #[inline(always)]
    pub fn to_eye<S: Simd>(&self, x: F<S>, y: F<S>) -> [F<S>; 3] {
        let [right, up] = each!(k < 2, x.fma(self.to_eye[k][1], y.fma(self.to_eye[k][2], self.to_eye[k][0])));
        let scale = inverse_sqrt(right.fma(right, up.fma(up, 1.0)));
        [right * scale, up * scale, scale]
    }

    /// Adds the punctual lights, by glTF's BRDF. `dielectric` is a non-metal's greatest reflectance head on and grazing.
    #[inline(always)]
    pub fn add_lamps<S: Simd>(
        &self,
        spot: &Spot<S>,
        position: &[F<S>; 3],
        dielectric: [F<S>; 2],
        sum: &mut Gathered<S>,
    ) {
        if self.lamps.is_empty() {
            return;
        }
        let simd = spot.facing.simd;
        let alpha = spot.roughness * spot.roughness;
        let (alpha2, to_eye) = (alpha * alpha, spot.facing.abs());
        let eye_shadow = (to_eye * to_eye).fma(1.0 - alpha2, alpha2).sqrt();
        for lamp in &self.lamps {
            let (way, strength) = match &lamp.near {
                None => (each!(k < 3, simd.f(lamp.axis[k])), simd.f(1.0)),
                Some(near) => near.reach(lamp.axis, position),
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
}

impl NearLamp {
    /// The unit direction to the light, and the share of its intensity that arrives.
    #[inline(always)]
    fn reach<S: Simd>(&self, axis: [f32; 3], position: &[F<S>; 3]) -> ([F<S>; 3], F<S>) {
        let offset = each!(k < 3, self.position[k] - position[k]);
        let squared = dot(offset, offset).at_least(1e-20);
        let (nearness, of_range) = (inverse_sqrt(squared), squared * self.inverse_range_squared);
        let way = each!(k < 3, offset[k] * nearness);
        let cone = along(way, axis).fma(self.cone[0], self.cone[1]).unit();
        (way, of_range.fma(-of_range, 1.0).unit() * (cone * nearness) * (cone * nearness))
    }
}

/// How far reflectance has risen from its value head on towards its value at a grazing angle.
#[inline(always)]
pub fn schlick<S: Simd>(cosine: F<S>) -> F<S> {
    let rest = (1.0 - cosine).at_least(0.0);
    (rest * rest) * (rest * rest) * rest
}
