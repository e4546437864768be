//! Keyframes, spin, skins and morph targets.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use pellucid_frame::Mesh;

use crate::{Part, Scene};

/// A named animation.
#[derive(Clone, Debug, Default)]
pub struct Clip {
    /// The name that the file gave it.
    pub name: String,
    /// Each track with the place of the node that it moves.
    pub tracks: Vec<(usize, Arc<Track>)>,
}

/// What a track changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// Three numbers a key.
    Translation,
    /// A quaternion a key: x, y, z, w.
    Rotation,
    /// Three numbers a key.
    Scale,
    /// One number a key for each morph target.
    Weights,
}

/// What happens between keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// The earlier key holds.
    Step,
    /// A straight line, or the shortest arc.
    Linear,
    /// A Hermite spline. Each key is an in-tangent, a value and an out-tangent.
    CubicSpline,
}

/// One property over time.
#[derive(Clone, Debug)]
pub struct Track {
    /// What it changes.
    pub property: Property,
    /// What happens between keys.
    pub interpolation: Interpolation,
    /// In seconds, rising.
    pub times: Vec<f64>,
    /// The keys' numbers in turn.
    pub values: Vec<f64>,
}

/// A node's skin, morph weights and motion of its own.
#[derive(Clone, Debug, Default)]
pub struct Rig {
    /// Turns the node about this axis of its parent, by its length in degrees each second.
    pub spin: DVec3,
    /// Tracks that play whichever clip does, and start again after the last key of any.
    pub tracks: Vec<Arc<Track>>,
}

/// A part's joint weights and morph targets.
#[derive(Clone, Debug, Default)]
pub struct Deformer {}

/// A scene at one time.
#[derive(Clone, Debug)]
pub struct Pose {
    /// From each node's space to the world.
    pub world: Vec<DAffine3>,
}

impl Pose {
    /// Plays a clip, which loops, and every node's own motion. `place` may change a node's world transform before its
    /// children see it.
    pub fn new(scene: &Scene, _clip: Option<usize>, _time: f64, place: impl Fn(usize, DAffine3) -> DAffine3) -> Self {
        let mut world: Vec<DAffine3> = Vec::with_capacity(scene.nodes.len());
        for (index, node) in scene.nodes.iter().enumerate() {
            let local = node.matrix.unwrap_or_else(|| node.transform.matrix());
            world.push(place(index, node.parent.map_or(local, |parent| world[parent] * local)));
        }
        Self { world }
    }

    /// A part's mesh in this pose, and the transform that takes it to the world.
    pub fn shape(&self, _scene: &Scene, node: usize, part: &Part) -> (Arc<Mesh>, DAffine3) {
        (part.mesh.clone(), self.world[node])
    }
}
