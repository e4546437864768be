//! Which samples a triangle covers, and where on it they lie. Homogeneous coordinates stand in for clipping.

use glam::{DMat3, DVec2, DVec3, Vec3};
use pellucid_frame::{Cull, Draw, Frame, Projection};

/// Steps in a pixel to which corners are snapped.
const GRID: f64 = 256.0;
/// How far, in pixels, snapping and clipping may move an edge or a plane.
pub(super) const SLACK: f64 = 1.5 / GRID;
/// How far outside the picture, in pixels, a corner is sure not to be clipped.
const GUARD: f64 = 200.0;

/// Where a sample meets a triangle.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    /// Along the view axis.
    pub distance: f64,
    /// How far rounding may move that.
    pub error: f64,
}

pub(super) struct Triangle<'a> {
    frame: &'a Frame,
    pub vertices: [usize; 3],
    /// The corners in world space, as columns.
    pub corners: DMat3,
    pub faces_eye: bool,
    /// The corners' distances along the view axis.
    distances: DVec3,
    /// From (x, y, 1) in pixels to weights of the corners, not yet scaled to sum to 1.
    unproject: DMat3,
    /// The corners on the grid, clockwise in the picture, unless one is clipped.
    snapped: Option<[DVec2; 3]>,
    /// How near an edge a sample is in doubt.
    slack: f64,
}

impl<'a> Triangle<'a> {
    /// `None` if it is culled or seen edge on.
    pub fn new(frame: &'a Frame, draw: &Draw, indices: [u32; 3]) -> Option<Self> {
        let (view, vertices) = (&frame.view, indices.map(|index| index as usize));
        let world = vertices.map(|k| draw.transform.transform_point3(Vec3::from(draw.mesh.positions()[k]).as_dvec3()));
        let seen = world.map(|corner| view.rotation * (corner - view.eye));
        let homogeneous = seen.map(|DVec3 { x, y, z }| {
            let w = if view.projection == Projection::Perspective { -z } else { 1.0 };
            (view.center * w + DVec2::new(view.focal.x * x + view.skew * y, -view.focal.y * y)).extend(w)
        });
        let project = DMat3::from_cols(homogeneous[0], homogeneous[1], homogeneous[2]);
        // Rows run downwards, so a counter-clockwise triangle has a negative area.
        let faces_eye = (project.determinant() < 0.0) != (draw.transform.matrix3.determinant() < 0.0);
        if project.determinant() == 0.0 || draw.state.cull == if faces_eye { Cull::Front } else { Cull::Back } {
            return None;
        }
        let steps = homogeneous.map(|corner| corner.truncate() / corner.z * GRID);
        let limit = (DVec2::from(frame.size.map(f64::from)) + GUARD) * GRID;
        let is_whole = |k: usize| {
            let in_guard = steps[k].cmpgt(DVec2::splat(-GUARD * GRID)).all() && steps[k].cmplt(limit).all();
            in_guard && (view.near..view.far).contains(&-seen[k].z) && frame.section_planes.is_empty()
        };
        let snapped = (0..3).all(is_whole).then(|| {
            let [a, b, c] = steps.map(|corner| corner.round() / GRID);
            if (b - a).perp_dot(c - a) > 0.0 { [a, b, c] } else { [a, c, b] }
        });
        let rounding = 0.01 + limit.max_element() * 3e-7;
        let snaps_surely = steps.iter().all(|at| (*at - at.round()).abs().max_element() < 0.5 - rounding);
        Some(Self {
            frame,
            vertices,
            corners: DMat3::from_cols(world[0], world[1], world[2]),
            faces_eye,
            distances: DVec3::from(seen.map(|corner| -corner.z)),
            unproject: project.inverse(),
            snapped,
            slack: if snapped.is_some() && snaps_surely { 0.0 } else { SLACK },
        })
    }

    pub fn center_distance(&self) -> f64 {
        (self.corners * DVec3::splat(1.0 / 3.0)).distance(self.frame.view.eye)
    }

    /// Every pixel that it may touch.
    pub fn pixels(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let size = DVec2::from(self.frame.size.map(f64::from));
        let around = |[a, b, c]: [DVec2; 3]| (a.min(b).min(c) - SLACK, (a.max(b).max(c) + 1.0 + SLACK).min(size));
        let (from, to) = self.snapped.map_or((DVec2::ZERO, size), around);
        (from.y as usize..to.y as usize).flat_map(move |y| (from.x as usize..to.x as usize).map(move |x| [x, y]))
    }

    /// The weights of the corners at a place in the picture, which may be outside the triangle.
    pub fn weights(&self, place: DVec2) -> DVec3 {
        let weights = self.unproject * place.extend(1.0);
        weights / weights.element_sum()
    }

    pub fn hit(&self, place: DVec2, doubt: &mut bool) -> Option<Hit> {
        let (covered, clearance) = self.cover(place);
        *doubt |= clearance.abs() < self.slack;
        if !covered {
            return None;
        }
        let nearby = nudged(place).map(|place| self.weights(place));
        let kept = self.is_kept(self.weights(place));
        *doubt |= nearby.iter().any(|&weights| self.is_kept(weights) != kept);
        let distance = self.distances.dot(self.weights(place));
        let moved = nearby.iter().map(|&weights| (self.distances.dot(weights) - distance).abs()).fold(0.0, f64::max);
        kept.then_some(Hit { distance, error: moved + distance.abs() * 1e-5 })
    }

    /// Whether a place is inside the edges, and by how many pixels.
    fn cover(&self, place: DVec2) -> (bool, f64) {
        let Some([a, b, c]) = self.snapped else {
            let slopes = (self.unproject.x_axis.powf(2.0) + self.unproject.y_axis.powf(2.0)).map(f64::sqrt);
            let clearance = (self.unproject * place.extend(1.0) / slopes).min_element();
            return (clearance > 0.0, clearance);
        };
        [(a, b), (b, c), (c, a)].into_iter().fold((true, f64::INFINITY), |(covered, clearance), (from, to)| {
            // Exact, since every coordinate is a small multiple of 1/256.
            let (along, side) = (to - from, (to - from).perp_dot(place - from));
            let is_top_or_left = along.y < 0.0 || (along.y == 0.0 && along.x > 0.0);
            (covered && (side > 0.0 || (side == 0.0 && is_top_or_left)), clearance.min(side / along.length()))
        })
    }

    /// Whether a point lies between the near and far planes, and on the kept side of every section plane.
    fn is_kept(&self, weights: DVec3) -> bool {
        let point = (self.corners * weights).extend(1.0);
        (self.frame.view.near..=self.frame.view.far).contains(&self.distances.dot(weights))
            && self.frame.section_planes.iter().all(|plane| plane.dot(point) >= 0.0)
    }
}

/// The places around one that rounding cannot tell from it.
pub(super) fn nudged(place: DVec2) -> [DVec2; 4] {
    [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|way| place + way * SLACK)
}
