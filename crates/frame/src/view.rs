//! A camera, resolved to pixels.

use glam::{DMat3, DVec2, DVec3};

/// Whether things shrink with distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Projection {
    /// They do.
    Perspective,
    /// They do not.
    Orthographic,
}

/// Where the picture is seen from. View space has +X right and +Y up, and looks along -Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The eye, in world space.
    pub eye: DVec3,
    /// Turns world directions into view space.
    pub rotation: DMat3,
    /// Whether things shrink with distance.
    pub projection: Projection,
    /// Pixels for one unit across and up: at distance 1 in perspective, and at any distance otherwise.
    pub focal: DVec2,
    /// Pixels to the right for one unit up; 0 for any ordinary camera.
    pub skew: f64,
    /// Where the view axis meets the picture, in pixels from its top left corner.
    pub center: DVec2,
    /// The nearest distance drawn, along the view axis. Above 0 in perspective.
    pub near: f64,
    /// The farthest distance drawn; may be infinite.
    pub far: f64,
}

impl View {
    /// A world point as x and y in pixels, and its distance along the view axis.
    pub fn project(&self, point: DVec3) -> DVec3 {
        let seen = self.rotation * (point - self.eye);
        let offset = DVec2::new(self.focal.x * seen.x + self.skew * seen.y, -self.focal.y * seen.y);
        let divisor = if self.projection == Projection::Perspective { -seen.z } else { 1.0 };
        (self.center + offset / divisor).extend(-seen.z)
    }
}
