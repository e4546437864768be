//! A latitude-longitude picture as a pyramid of patches of sky, each of which keeps all the light within it.

use std::f32::consts::{PI, TAU};

use glam::{Vec3A, vec3a};
use rayon::prelude::*;

/// Patches around the equator in the finest grid. There are half as many rows.
const FINEST: usize = 512;
/// Grids in the pyramid: the coarsest is 16 by 8.
const GRIDS: usize = 6;
/// Far above any real sun, and low enough that no sum overflows.
const MAX_RADIANCE: f32 = 1e15;

/// A patch of sky.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    /// Radiance times solid angle.
    pub light: Vec3A,
    /// The unit direction of the centre of its light, which keeps a small sun in place in a large patch.
    pub direction: Vec3A,
    pub solid_angle: f32,
}

impl Patch {
    fn merge(parts: [Self; 4]) -> Self {
        let light = parts.iter().map(|part| part.light).sum::<Vec3A>();
        let total = light.element_sum();
        let weight = |part: &Self| if total > 1e-30 { part.light.element_sum() / total } else { part.solid_angle };
        let direction = parts.iter().map(|part| part.direction * weight(part)).sum::<Vec3A>().normalize();
        Self { light, direction, solid_angle: parts.iter().map(|part| part.solid_angle).sum() }
    }
}

/// Patches row by row, from +Y down.
pub(super) struct Grid {
    pub columns: usize,
    pub patches: Vec<Patch>,
}

impl Grid {
    /// The four patches of this grid that make up one of the next coarser grid.
    pub fn children(&self, parent: usize) -> [usize; 4] {
        let column = parent & (self.columns / 2 - 1);
        let first = (parent - column) * 4 + column * 2;
        [first, first + 1, first + self.columns, first + self.columns + 1]
    }

    fn halved(&self) -> Self {
        let merged = |parent| Patch::merge(self.children(parent).map(|child| self.patches[child]));
        Self { columns: self.columns / 2, patches: (0..self.patches.len() / 4).map(merged).collect() }
    }
}

/// The grids, coarsest first.
pub(super) struct Panorama(pub Vec<Grid>);

impl Panorama {
    pub fn new([width, height]: [usize; 2], radiance: &[[f32; 3]]) -> Self {
        let rows = FINEST / 2;
        let columns: Vec<_> = (0..FINEST).map(|x| ((x as f32 + 0.5) / FINEST as f32 * TAU - PI).sin_cos()).collect();
        let spans: Vec<Vec<_>> = (0..FINEST).map(|x| overlaps(x, FINEST, width).collect()).collect();
        let row = |y: usize| {
            // The light in each of the picture's columns, for a whole turn of longitude.
            let mut band = vec![Vec3A::ZERO; width];
            for (source, [top, bottom]) in overlaps(y, rows, height) {
                let weight = zone(top, bottom);
                band.iter_mut().zip(&radiance[source * width..]).for_each(|(sum, &rgb)| *sum += usable(rgb) * weight);
            }
            let solid_angle = zone(y as f64 / rows as f64, (y + 1) as f64 / rows as f64) / FINEST as f32;
            let (radius, up) = ((y as f32 + 0.5) / rows as f32 * PI).sin_cos();
            columns.iter().zip(&spans).map(move |(&(sin, cos), span)| {
                let light = span.iter().map(|&(source, [left, right])| band[source] * (right - left) as f32).sum();
                Patch { light, direction: vec3a(radius * cos, up, radius * sin), solid_angle }
            })
        };
        let mut grids = vec![Grid { columns: FINEST, patches: (0..rows).into_par_iter().flat_map_iter(row).collect() }];
        while grids.len() < GRIDS {
            grids.insert(0, grids[0].halved());
        }
        Self(grids)
    }

    /// The mean radiance over all directions and channels.
    pub fn mean(&self) -> f32 {
        self.0[0].patches.iter().map(|patch| patch.light.element_sum()).sum::<f32>() / (12.0 * PI)
    }

    /// The radiance in a unit direction.
    pub fn radiance(&self, direction: Vec3A) -> Vec3A {
        let x = (direction.z.atan2(direction.x) / TAU + 1.5) * FINEST as f32 - 0.5;
        let y = (direction.y.clamp(-1.0, 1.0).acos() / TAU * FINEST as f32 - 0.5).max(0.0);
        let at = |right: usize, down: usize| {
            let (column, row) = ((x as usize + right) % FINEST, (y as usize + down).min(FINEST / 2 - 1));
            let patch = &self.0[GRIDS - 1].patches[row * FINEST + column];
            patch.light / patch.solid_angle
        };
        at(0, 0).lerp(at(1, 0), x.fract()).lerp(at(0, 1).lerp(at(1, 1), x.fract()), y.fract())
    }
}

fn usable(rgb: [f32; 3]) -> Vec3A {
    let rgb = Vec3A::from(rgb);
    Vec3A::select(rgb.is_finite_mask(), rgb, Vec3A::ZERO).max(Vec3A::ZERO).min(Vec3A::splat(MAX_RADIANCE))
}

/// The solid angle between two latitudes, given as parts of the picture's height.
fn zone(top: f64, bottom: f64) -> f32 {
    use std::f64::consts::{PI, TAU};
    (TAU * ((top * PI).cos() - (bottom * PI).cos())) as f32
}

/// With 0..1 cut both into `parts` and into `cells`: the cells that meet one part, each with the stretch that they share.
fn overlaps(part: usize, parts: usize, cells: usize) -> impl Iterator<Item = (usize, [f64; 2])> {
    let edge = |at: usize, of: usize| at as f64 / of as f64;
    (part * cells / parts..((part + 1) * cells).div_ceil(parts)).map(move |cell| {
        (cell, [edge(cell, cells).max(edge(part, parts)), edge(cell + 1, cells).min(edge(part + 1, parts))])
    })
}
