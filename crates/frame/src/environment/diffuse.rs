//! The light on a matte surface, as a quadratic in its normal.
//!
//! The closest quadratic to the clamped cosine dips below zero and rises again opposite the light, which draws a ring
//! around the dark side of anything under a strong sun. A softer kernel does neither. The fit mixes in as little of
//! that as the surrounding needs.

use std::f32::consts::PI;

use glam::{Vec3A, vec3a};

use super::panorama::{Panorama, Patch};

/// The coefficients of 1, c and c² that come closest to max(c, 0).
const SHARP: Vec3A = vec3a(3.0 / 32.0, 1.0 / 2.0, 15.0 / 32.0);
/// Those of 3 (1 + c)² / 16, which holds as much light and falls steadily to zero.
const SOFT: Vec3A = vec3a(3.0 / 16.0, 3.0 / 8.0, 3.0 / 16.0);
/// The relative error that the sharp kernel may have.
const TOLERANCE: f32 = 0.2;

/// The coefficients that [`EnvironmentMap::diffuse`](super::EnvironmentMap::diffuse) describes.
pub(super) fn fit(panorama: &Panorama) -> [[f32; 3]; 9] {
    let patches = &panorama.0[2].patches;
    let normals = panorama.0[0].patches.iter().flat_map(|patch| [patch.direction, -patch.direction]);
    let softness = normals.map(|normal| softness_for(normal, patches)).fold(0.0, f32::max);
    let [constant, linear, square] = (SHARP.lerp(SOFT, softness) / PI).to_array();
    let mut sums = [Vec3A::ZERO; 9];
    for patch in patches {
        // The kernel at the cosine between this direction and a normal, expanded with x² + y² + z² = 1.
        let [x, y, z] = patch.direction.to_array();
        let level = f32::midpoint(x * x, z * z);
        let [xy, yz, zx] = [x * y, y * z, z * x].map(|product| 2.0 * square * product);
        let [across, up] = [x * x - level, y * y - level].map(|term| square * term);
        let terms = [constant + square * level, linear * x, linear * y, linear * z, xy, yz, zx, across, up];
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += patch.light * term);
    }
    sums.map(|sum| sum.to_array())
}

/// How much of the soft kernel brings the light at one normal within the tolerance, if it helps at all.
fn softness_for(normal: Vec3A, patches: &[Patch]) -> f32 {
    let (mut exact, mut powers) = (0.0, Vec3A::ZERO);
    for patch in patches {
        let (cosine, light) = (normal.dot(patch.direction), patch.light.element_sum());
        exact += cosine.max(0.0) * light;
        powers += vec3a(1.0, cosine, cosine * cosine) * light;
    }
    let (sharp, soft) = (SHARP.dot(powers), SOFT.dot(powers));
    let mend = sharp.clamp(exact * (1.0 - TOLERANCE), exact * (1.0 + TOLERANCE)) - sharp;
    if mend == 0.0 { 0.0 } else { (mend / (soft - sharp)).clamp(0.0, 1.0) }
}
