//! glTF's punctual lights.

use glam::{DVec3, Vec3};

/// How a light spreads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    /// Parallel rays from far away.
    Directional,
    /// Every way from one point.
    Point,
    /// A cone from one point.
    Spot {
        /// The angle from the axis, in degrees, at which the light starts to fade.
        inner: f32,
        /// The angle from the axis, in degrees, at which it is gone.
        outer: f32,
    },
}

/// A light, in world space within a frame and in its node's space within a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// How it spreads.
    pub kind: LightKind,
    /// Where a point or spot light is.
    pub position: DVec3,
    /// The unit direction in which a directional or spot light shines.
    pub direction: Vec3,
    /// Linear colour times intensity. A directional light of π shows a facing white matte surface as white.
    pub color: [f32; 3],
    /// The distance at which a point or spot light is gone; may be infinite.
    pub range: f32,
}
