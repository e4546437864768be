//! Light from all around: even, from the built-in studio, or from a map.

use super::lighting::Spot;
use super::places::{ONE, Place};
use crate::plan::look::{FLOOR, GLOW, SOFT_BOX_SIZE, SOFT_BOXES, WALLS, WRAP};
use crate::plan::{Levels, Surroundings};
use crate::simd::*;

/// What a white matte surface shows, and what a perfect reflector of this roughness does.
/// `texel` is what a map holds at [`map_place`].
#[inline(always)]
pub fn surroundings<S: Simd>(
    around: &Surroundings,
    spot: &Spot<S>,
    roughness: F<S>,
    texel: &[F<S>; 4],
) -> [[F<S>; 3]; 2] {
    let simd = spot.facing.simd;
    match around {
        Surroundings::Dark => [[simd.f(0.0); 3]; 2],
        Surroundings::Even(radiance) => [each!(k < 3, simd.f(radiance[k])); 2],
        Surroundings::Studio => [[studio_matte(spot.normal); 3], [studio_reflection(spot, roughness); 3]],
        Surroundings::Map { map, rows, .. } => {
            let [x, y, z] = each!(k < 3, along(spot.normal, rows[k]));
            let mut matte = each!(k < 3, simd.f(map.diffuse[0][k]));
            for (term, coefficients) in
                [x, y, z, x * y, y * z, z * x, x * x - z * z, y * y].into_iter().zip(&map.diffuse[1..])
            {
                matte = each!(k < 3, term.fma(coefficients[k], matte[k]));
            }
            [each!(k < 3, matte[k].at_least(0.0)), each!(k < 3, texel[k] * texel[k] * map.peak)]
        }
    }
}

/// Where a spot's reflection lies in an octahedral map.
#[inline(always)]
pub fn map_place<S: Simd>(spot: &Spot<S>, roughness: F<S>, rows: &[[f32; 3]; 3], levels: &Levels) -> Place<S> {
    let mirrored = reflection(spot);
    let [x, y, z] = each!(k < 3, along(mirrored, rows[k]));
    let scale = 1.0 / (x.abs() + y.abs() + z.abs()).at_least(1e-20);
    let flat = [x * scale, z * scale];
    let point = each!(k < 2, y.simd_ge(0.0).select(flat[k], (1.0 - flat[1 - k].abs()).copysign(flat[k])));
    Place {
        uv: each!(k < 2, point[k].fma(0.5, 0.5).unit() * ONE),
        level: (roughness * (levels.last() * ONE)).int(),
        nearest: M::splat(x.simd, false),
    }
}

/// Of the light from all around, the shares that reflectance head on and at a grazing angle scale (Karis's fit).
#[inline(always)]
pub fn reflected_shares<S: Simd>(roughness: F<S>, fresnel: F<S>) -> [F<S>; 2] {
    let smooth = 1.0 - roughness;
    let rise = (smooth * smooth).at_most(fresnel).fma(smooth, roughness.fma(-0.0275, 0.0425));
    [rise.fma(-1.04, roughness.fma(-0.572, 1.04)), rise.fma(1.04, roughness.fma(0.022, -0.04)).at_least(0.0)]
}

/// Those shares leave out light that bounces more than once. A reflection regains this much of itself for each unit of
/// reflectance head on.
#[inline(always)]
pub fn rebound<S: Simd>(roughness: F<S>) -> F<S> {
    1.0 / roughness.fma(-0.55, 1.0) - 1.0
}

#[inline(always)]
fn reflection<S: Simd>(spot: &Spot<S>) -> [F<S>; 3] {
    each!(k < 3, spot.normal[k].fma(spot.facing + spot.facing, -spot.to_eye[k]))
}

#[inline(always)]
fn studio_matte<S: Simd>(normal: [F<S>; 3]) -> F<S> {
    let mut sum = normal[1].fma((WALLS - FLOOR) / 2.0, normal[2].fma(GLOW * 2.0 / 3.0, (WALLS + FLOOR) / 2.0));
    for (way, _, irradiance) in SOFT_BOXES {
        sum = along(normal, way).at_least(-WRAP).fma(irradiance / (1.0 + WRAP), sum + irradiance * WRAP / (1.0 + WRAP));
    }
    sum
}

/// Roughness widens each soft box and dims it to match, and softens the horizon.
#[inline(always)]
fn studio_reflection<S: Simd>(spot: &Spot<S>, roughness: F<S>) -> F<S> {
    let (way, alpha) = (reflection(spot), roughness * roughness);
    let focus = SOFT_BOX_SIZE / (alpha * alpha).fma(2.5, alpha.fma(0.15, SOFT_BOX_SIZE)).at_most(1.6);
    let steepness = focus * (1.0 / SOFT_BOX_SIZE);
    let mut boxes = way[0].simd.f(0.0);
    for (axis, radiance, _) in SOFT_BOXES {
        let inside = (along(way, axis) - 1.0).fma(steepness, 1.0).at_least(0.0);
        boxes = (inside * inside).fma(radiance, boxes);
    }
    let above = way[1].fma(focus.fma(5.0, 0.3), 0.5).unit();
    boxes.fma(focus * 2.2, above.fma(WALLS - FLOOR, way[2].fma(GLOW, FLOOR)))
}
