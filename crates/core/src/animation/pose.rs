//! Where everything in a scene stands at one time.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DMat3, DQuat, DVec3};
use pellucid_frame::Mesh;

use super::Property;
use super::deform::Palette;
use super::track::looped;
use crate::{Part, Scene, Transform};

/// A scene at one time.
#[derive(Clone, Debug)]
pub struct Pose {
    /// From each node's space to the world.
    pub world: Vec<DAffine3>,
    /// The morph weights that tracks set, by node.
    weights: HashMap<usize, Vec<f64>>,
}

impl Pose {
    /// Plays a clip, which loops, and every node's own motion. `place` may change a node's world transform before its
    /// children see it.
    pub fn new(scene: &Scene, clip: Option<usize>, time: f64, place: impl Fn(usize, DAffine3) -> DAffine3) -> Self {
        let clip_tracks = clip.and_then(|clip| scene.clips.get(clip)).into_iter().flat_map(|clip| {
            let time = looped(time, clip.duration());
            clip.tracks.iter().map(move |(node, track)| (*node, track, time))
        });
        let own_tracks = scene.nodes.iter().enumerate().flat_map(|(index, node)| {
            let time = looped(time, node.rig.duration());
            node.rig.tracks.iter().map(move |track| (index, track, time))
        });

        let mut moved: HashMap<usize, Transform> = HashMap::new();
        let mut weights = HashMap::new();
        for (index, track, time) in clip_tracks.chain(own_tracks) {
            let (Some(node), Some(value)) = (scene.nodes.get(index), track.sample(time)) else { continue };
            let transform = moved.entry(index);
            let rest = || node.rest_transform();
            match track.property {
                Property::Translation => transform.or_insert_with(rest).translation = DVec3::from_slice(&value),
                Property::Rotation => transform.or_insert_with(rest).rotation = DQuat::from_slice(&value),
                Property::Scale => transform.or_insert_with(rest).scale = DVec3::from_slice(&value),
                Property::Weights => drop(weights.insert(index, value)),
            }
        }

        let mut world: Vec<DAffine3> = Vec::with_capacity(scene.nodes.len());
        for (index, node) in scene.nodes.iter().enumerate() {
            let tracked = moved.get(&index).map(Transform::matrix);
            let mut local = tracked.or(node.matrix).unwrap_or_else(|| node.transform.matrix());
            if let Some(axis) = node.rig.spin.try_normalize() {
                // Whole turns go first, so that each ends exactly where it began.
                let degrees = (node.rig.spin.length() * time) % 360.0;
                local.matrix3 = DMat3::from_axis_angle(axis, degrees.to_radians()) * local.matrix3;
            }
            // A stage refuses a parent that comes later, but a summary does not.
            let parent = node.parent.and_then(|parent| world.get(parent));
            world.push(place(index, parent.map_or(local, |parent| *parent * local)));
        }
        Self { world, weights }
    }

    /// A part's mesh in this pose, and the transform that takes it to the world.
    pub fn shape(&self, scene: &Scene, node: usize, part: &Part) -> (Arc<Mesh>, DAffine3) {
        let rigid = (part.mesh.clone(), self.world[node]);
        let Some(deformer) = &part.deformer else { return rigid };
        let rig = &scene.nodes[node].rig;
        let weights = self.weights.get(&node).map_or(&*rig.weights, Vec::as_slice);
        let skin = rig.skin.as_ref().filter(|_| !deformer.influences.is_empty());
        let palette = skin.and_then(|skin| Palette::new(skin, &self.world));
        match deformer.apply(&part.mesh, weights, palette.as_ref()) {
            Some(mesh) => (Arc::new(mesh), palette.map_or(rigid.1, |palette| palette.anchor)),
            None => rigid,
        }
    }
}
