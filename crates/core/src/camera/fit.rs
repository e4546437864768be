//! Places a camera, or opens its lens, so that the picture just holds every vertex.

use std::f64::consts::TAU;

use glam::{DAffine3, DMat3, DVec2, DVec3};
use pellucid_frame::Projection;

use super::{Aim, Cloud};

/// The share of the picture's width or height that the scene fills.
const FILL: f64 = 0.9;
/// The angles at which a turntable is measured. Between them a point strays by under 1%, which the border absorbs.
const TURNS: u32 = 24;
/// The widest fitted field of view in degrees, which an eye inside the scene gets.
const WIDEST_FOV: f64 = 60.0;

/// What has to fit into what.
pub(super) struct Fit<'a> {
    pub cloud: &'a Cloud<'a>,
    /// The picture's size in pixels.
    pub size: DVec2,
    /// The axis of a turntable, all of whose views must fit.
    pub turn: Option<DVec3>,
}

impl Fit<'_> {
    /// From the world to view axes at `origin`, once for each angle of a turntable.
    fn spaces(&self, rotation: DMat3, origin: DVec3) -> Vec<DAffine3> {
        let turned = |k| {
            self.turn
                .map_or(DMat3::IDENTITY, |axis| DMat3::from_axis_angle(axis, TAU * f64::from(k) / f64::from(TURNS)))
        };
        let space = |k| DAffine3::from_mat3(rotation * turned(k)) * DAffine3::from_translation(-origin);
        (0..if self.turn.is_some() { TURNS } else { 1 }).map(space).collect()
    }

    /// Stands as near as a field of view allows, or clear of the scene if there is no perspective. Without a target it
    /// also moves sideways, to leave equal borders.
    pub fn place(&self, rotation: DMat3, target: Option<DVec3>, fov: Option<f64>) -> Aim {
        let origin = target.unwrap_or(self.cloud.middle());
        let spaces = self.spaces(rotation, origin);
        let slope =
            fov.map_or(0.0, |fov| FILL * (fov.to_radians() / 2.0).tan()) * DVec2::new(self.size.x / self.size.y, 1.0);
        // An eye at e sees p if |p.x - e.x| <= slope.x (e.z - p.z), and likewise for y.
        let [right, left, top, bottom, front] = self.cloud.max(&spaces, |p| {
            [slope.x * p.z + p.x, slope.x * p.z - p.x, slope.y * p.z + p.y, slope.y * p.z - p.y, p.z]
        });
        let (high, low) = (DVec2::new(right, top), DVec2::new(left, bottom));
        let mut shift = match (target, self.turn) {
            (Some(_), _) => DVec3::ZERO,
            (None, None) => ((high - low) / 2.0).extend(0.0),
            // The target stays on the turntable's axis, and so can only rise or fall.
            (None, Some(axis)) => {
                let up = rotation * axis;
                if up.y > 0.5 { up * (top - bottom) / (2.0 * up.y) } else { DVec3::ZERO }
            }
        };
        let reach = (high - shift.truncate()).max(low + shift.truncate());
        let clearance = if fov.is_some() { 0.1 } else { 2.0 } * self.cloud.radius();
        let depth = fov.map_or(0.0, |_| (reach / slope).max_element()).max(front.max(shift.z) + clearance);
        if fov.is_some() && target.is_none() && self.turn.is_none() {
            let centered = self.centered(spaces[0], shift.truncate(), depth);
            shift = centered.max(high - slope * depth).min(slope * depth - low).extend(0.0);
        }
        let world = |seen| origin + rotation.transpose() * seen;
        Aim { eye: world(shift.with_z(depth)), target: world(shift), rotation }
    }

    /// Moves an eye sideways until the borders are equal along the axis that has room to spare, too.
    fn centered(&self, space: DAffine3, start: DVec2, depth: f64) -> DVec2 {
        (0..3).fold(start, |eye, _| {
            let [right, left, top, bottom] = self.cloud.estimate(space, |p| {
                let seen = (p.truncate() - eye) / (depth - p.z);
                [seen.x, -seen.x, seen.y, -seen.y]
            });
            let slope = DVec2::new(right + left, top + bottom) / 2.0;
            let [right, left, top, bottom] = self.cloud.estimate(space, |p| {
                [slope.x * p.z + p.x, slope.x * p.z - p.x, slope.y * p.z + p.y, slope.y * p.z - p.y]
            });
            Some(DVec2::new(right - left, top - bottom) / 2.0).filter(|eye| eye.is_finite()).unwrap_or(eye)
        })
    }

    /// The field of view, or the height without perspective, that shows everything from a given place.
    pub fn opening(&self, aim: &Aim, projection: Projection) -> f64 {
        let (distance, narrowing) = (aim.eye.distance(aim.target), self.size.y / self.size.x);
        let [half] = self.cloud.max(&self.spaces(aim.rotation, aim.target), |p| {
            let offset = p.y.abs().max(p.x.abs() * narrowing) / FILL;
            match projection {
                Projection::Orthographic => [offset],
                Projection::Perspective if p.z < distance => [offset / (distance - p.z)],
                Projection::Perspective => [f64::INFINITY],
            }
        });
        // A single point, or a line seen end on, has no size to fit.
        match projection {
            Projection::Orthographic if half > 1e-9 * self.cloud.radius() => 2.0 * half,
            Projection::Orthographic => 2.0 * self.cloud.radius(),
            Projection::Perspective if half > 1e-9 => (2.0 * half.atan().to_degrees()).min(WIDEST_FOV),
            Projection::Perspective => WIDEST_FOV,
        }
    }
}
