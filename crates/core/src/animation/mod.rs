//! Keyframes, spin, skins and morph targets.

mod deform;
mod pose;
#[cfg(test)]
mod tests;
mod track;

use std::sync::Arc;

use glam::DVec3;

pub use deform::{Deformer, Influences, Joint, MorphTarget, Skin};
pub use pose::Pose;
pub use track::{Interpolation, Property, Track};

/// A named animation.
#[derive(Clone, Debug, Default)]
pub struct Clip {
    /// The name that the file gave it.
    pub name: String,
    /// Each track with the place of the node that it moves.
    pub tracks: Vec<(usize, Arc<Track>)>,
}

impl Clip {
    /// The time of the last key of any track, after which the clip starts again.
    pub fn duration(&self) -> f64 {
        self.tracks.iter().map(|(_, track)| track.duration()).fold(0.0, f64::max)
    }

    /// Follows its nodes to places that are `offset` later in a scene.
    pub fn shift(&mut self, offset: usize) {
        self.tracks.iter_mut().for_each(|(node, _)| *node += offset);
    }
}

/// A node's skin, morph weights and motion of its own.
#[derive(Clone, Debug, Default)]
pub struct Rig {
    /// Turns the node about this axis of its parent, by its length in degrees each second.
    pub spin: DVec3,
    /// Tracks that play whichever clip does, and start again after the last key of any.
    pub tracks: Vec<Arc<Track>>,
    /// The joints that carry the parts which have [`Deformer::influences`]. Those ignore the node's own transform.
    pub skin: Option<Skin>,
    /// The weight of each morph target while no track sets it. A missing weight is 0.
    pub weights: Arc<[f64]>,
}

impl Rig {
    /// The time of the last key of its own tracks, after which they start again.
    pub fn duration(&self) -> f64 {
        self.tracks.iter().map(|track| track.duration()).fold(0.0, f64::max)
    }

    /// Follows its joints to places that are `offset` later in a scene.
    pub fn shift(&mut self, offset: usize) {
        if let Some(skin) = &mut self.skin {
            skin.offset += offset;
        }
    }
}
