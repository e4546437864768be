//! The reflection at each roughness: the surrounding under a GGX lobe, seen along the normal.
//!
//! Every patch of sky counts, large ones far from the lobe's axis and small ones near it. Random samples would turn a
//! small sun into speckle.

use std::f32::consts::TAU;

use glam::{Vec3A, vec3a};
use rayon::prelude::*;

use super::panorama::{Grid, Panorama};
use crate::mips::{FULL, MipChain};

/// The side of each level. Below 32, the creases of the octahedron would show on a rough metal.
const SIDES: [u32; 6] = [256, 128, 64, 32, 32, 32];
/// The most that the peak may be over the mean radiance, so that a sun leaves the darks enough steps. All the light of
/// a surrounding, blurred for the second level, stays below this; only a mirror's highlight is cut off.
const HEADROOM: f32 = 2048.0;
/// A patch is split unless the lobe's width and its own distance from the axis come to this many times its size.
const SPLIT: f32 = 2.0;

/// The levels, and the radiance of a full channel in them.
pub(super) fn blur(panorama: &Panorama) -> (MipChain, f32) {
    let level = |(k, &side): (usize, &u32)| -> Vec<Vec3A> {
        let roughness = k as f32 / (SIDES.len() - 1) as f32;
        let texel = |at: u32| {
            let axis = unfold([at % side, at / side].map(|at| (at as f32 + 0.5) / side as f32 * 2.0 - 1.0));
            if k == 0 { panorama.radiance(axis) } else { Lobe::mean(panorama, axis, roughness * roughness) }
        };
        (0..side * side).into_par_iter().map(texel).collect()
    };
    let radiance: Vec<_> = SIDES.iter().enumerate().map(level).collect();
    let brightest = radiance.iter().flatten().fold(Vec3A::ZERO, |most, &texel| most.max(texel)).max_element();
    let peak = brightest.min(HEADROOM * panorama.mean()).max(f32::MIN_POSITIVE);

    let MipChain { levels, mut texels } = MipChain::blank(SIDES.iter().map(|&side| [side; 2]));
    for (level, radiance) in levels.iter().zip(&radiance) {
        level.rows_mut(&mut texels[level.start as usize..]).for_each(|(y, row)| {
            let source = &radiance[y * row.len()..];
            for (texel, light) in row.iter_mut().zip(source) {
                // Dimmed as a whole, so that a highlight keeps its hue.
                let shares = (light / light.max_element().max(peak)).extend(1.0).to_array();
                *texel = shares.map(|share| (share.sqrt() * f32::from(FULL) + 0.5) as i16);
            }
        });
        let last = level.width as i32 - 1;
        // Stepping over an edge of the square comes back in at the mirrored place on the same edge.
        let cross = |over: i32, along: i32| {
            (over.clamp(0, last), if (0..=last).contains(&over) { along } else { last - along })
        };
        level.fill_apron(&mut texels, |x, y| {
            let (x, y) = cross(x, y);
            let (y, x) = cross(y, x);
            Some([x, y])
        });
    }
    (MipChain { levels, texels }, peak)
}

/// The unit direction at a point of the octahedral square, from -1 to 1 each way.
fn unfold([x, z]: [f32; 2]) -> Vec3A {
    let y = 1.0 - x.abs() - z.abs();
    let fold = (-y).max(0.0);
    vec3a(x - fold.copysign(x), y, z - fold.copysign(z)).normalize()
}

/// A weighted sum of patches.
struct Lobe {
    axis: Vec3A,
    alpha_squared: f32,
    light: Vec3A,
    solid_angle: f32,
}

impl Lobe {
    fn mean(panorama: &Panorama, axis: Vec3A, alpha: f32) -> Vec3A {
        let mut lobe = Self { axis, alpha_squared: alpha * alpha, light: Vec3A::ZERO, solid_angle: 0.0 };
        let reach = SPLIT * TAU / panorama.0[0].columns as f32;
        (0..panorama.0[0].patches.len()).for_each(|patch| lobe.add(&panorama.0, patch, reach * reach));
        lobe.light / lobe.solid_angle
    }

    /// Adds a patch of the first grid, or its parts if the lobe is within the root of `reach_squared`.
    fn add(&mut self, grids: &[Grid], index: usize, reach_squared: f32) {
        let patch = &grids[0].patches[index];
        let cosine = self.axis.dot(patch.direction);
        // Four times GGX's denominator, and also about the squared distance from the axis plus the squared width.
        let spread = 2.0 * (1.0 - cosine) + 2.0 * (1.0 + cosine) * self.alpha_squared;
        if spread < reach_squared && grids.len() > 1 {
            grids[1].children(index).into_iter().for_each(|child| self.add(&grids[1..], child, reach_squared / 4.0));
        } else if cosine > 0.0 {
            let weight = cosine / (spread * spread);
            self.light += patch.light * weight;
            self.solid_angle += patch.solid_angle * weight;
        }
    }
}
