//! Every point that a camera should frame.

use std::borrow::Cow;

use glam::{DAffine3, DVec3, Vec3A};
use pellucid_frame::{Bounds, Draw};
use rayon::prelude::*;

/// Vertices that one thread takes at a time.
const CHUNK: usize = 1 << 15;
/// Draws that one thread takes at a time.
const DRAWS: usize = 256;
/// About the most vertices that an estimate reads.
const ESTIMATE: usize = 1 << 14;

/// The vertices of some draws, and some loose points.
pub(crate) struct Cloud<'a> {
    draws: Cow<'a, [Draw]>,
    points: Vec<DVec3>,
    pub bounds: Bounds,
}

impl<'a> Cloud<'a> {
    /// With nothing in it, a cloud is one point at the origin.
    pub fn new(draws: Cow<'a, [Draw]>, mut points: Vec<DVec3>) -> Self {
        points.retain(|point| point.is_finite());
        if draws.is_empty() && points.is_empty() {
            points.push(DVec3::ZERO);
        }
        let bounds = Self::bounds_of(&draws).union(Bounds::around(points.iter().copied()));
        Self { draws, points, bounds }
    }

    /// A box around some draws, from their meshes' boxes.
    pub fn bounds_of(draws: &[Draw]) -> Bounds {
        let boxes =
            draws.par_iter().with_min_len(16 * DRAWS).map(|draw| draw.mesh.bounds().transformed(&draw.transform));
        boxes.reduce(|| Bounds::EMPTY, Bounds::union)
    }

    pub fn middle(&self) -> DVec3 {
        self.bounds.center()
    }

    /// Half the diagonal, or 1 for a single point. Far from the origin it is at least a step that survives rounding.
    pub fn radius(&self) -> f64 {
        let radius = self.bounds.min.distance(self.bounds.max) / 2.0;
        f64::max(if radius > 0.0 { radius } else { 1.0 }, 1e-12 * self.middle().abs().max_element())
    }

    /// The greatest value of each of some measures over all points, after each of some transforms.
    pub fn max<const N: usize>(&self, spaces: &[DAffine3], measure: impl Fn(DVec3) -> [f64; N] + Sync) -> [f64; N] {
        self.scan(spaces, 1, &measure)
    }

    /// As [`Cloud::max`], but from a sample of a large cloud's points.
    pub fn estimate<const N: usize>(&self, space: DAffine3, measure: impl Fn(DVec3) -> [f64; N] + Sync) -> [f64; N] {
        let vertices: usize = self.draws.iter().map(|draw| draw.mesh.positions().len()).sum();
        self.scan(&[space], (vertices / ESTIMATE) | 1, &measure)
    }

    fn scan<const N: usize>(
        &self,
        spaces: &[DAffine3],
        step: usize,
        measure: &(impl Fn(DVec3) -> [f64; N] + Sync),
    ) -> [f64; N] {
        let least = [f64::NEG_INFINITY; N];
        let greater = |a: [f64; N], b: [f64; N]| std::array::from_fn(|k| if b[k] > a[k] { b[k] } else { a[k] });
        let of_chunk = |draw: &Draw, positions: &[[f32; 3]]| {
            // A vertex outside the mesh's box belongs to no primitive.
            let [min, max] = [draw.mesh.bounds().min, draw.mesh.bounds().max].map(|corner| corner.as_vec3a());
            let used = positions.iter().step_by(step).map(|&position| Vec3A::from(position));
            let used = used.filter(|point| (point.cmpge(min) & point.cmple(max)).all());
            spaces.iter().fold(least, |most, space| {
                let transform = *space * draw.transform;
                used.clone().map(|point| measure(transform.transform_point3(point.as_dvec3()))).fold(most, greater)
            })
        };
        let of_draws = self.draws.par_iter().with_min_len((self.draws.len() / DRAWS).max(1)).map(|draw| {
            draw.mesh.positions().par_chunks(CHUNK).map(|chunk| of_chunk(draw, chunk)).reduce(|| least, greater)
        });
        let loose = spaces.iter().flat_map(|space| self.points.iter().map(|&point| space.transform_point3(point)));
        loose.map(measure).fold(of_draws.reduce(|| least, greater), greater)
    }
}
