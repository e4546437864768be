//! Turns things to face the camera.

use glam::{DAffine3, DMat3, DVec3};
use pellucid_frame::{Projection, View};

use crate::Billboard;

/// As much of a camera as a billboard needs.
pub(crate) struct Facing {
    /// The camera's right, up and back in the world.
    pub axes: DMat3,
    /// Where it stands, unless it is infinitely far away.
    pub eye: Option<DVec3>,
}

impl Facing {
    pub fn of(view: &View) -> Self {
        Self { axes: view.rotation.transpose(), eye: (view.projection == Projection::Perspective).then_some(view.eye) }
    }

    /// Replaces a transform's rotation so that +Z faces the camera, and keeps its place and scale.
    ///
    /// A spherical billboard lies parallel to the picture, so that it is never distorted. An axial one turns towards
    /// the eye, so that it stands still while the camera pans.
    pub fn turn(&self, kind: Billboard, world: DAffine3) -> DAffine3 {
        let mirror = if world.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
        let scale = DVec3::new(mirror * world.x_axis.length(), world.y_axis.length(), world.z_axis.length());
        let axes = match kind {
            Billboard::Spherical => self.axes,
            Billboard::Axial => {
                let up = world.y_axis.normalize_or_zero();
                let sight = self.eye.map_or(self.axes.z_axis, |eye| eye - world.translation);
                let Some(right) = up.cross(sight).try_normalize() else { return world };
                DMat3::from_cols(right, up, right.cross(up))
            }
        };
        DAffine3::from_mat3_translation(axes * DMat3::from_diagonal(scale), world.translation)
    }
}
