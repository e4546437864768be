//! What files load into and programs build.

use std::fmt::Debug;
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};
use pellucid_frame::{Bounds, Light, Material, Mesh, View};

use crate::RenderOptions;
use crate::animation::{Clip, Deformer, Rig};

/// A tree of nodes and the animations that move them.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// In scene order. A parent comes before its children.
    pub nodes: Vec<Node>,
    /// Animations, of which one plays at a time.
    pub clips: Vec<Clip>,
    /// The direction that the default camera takes for up, if it is not +Y.
    pub up: Option<DVec3>,
    /// How the scene asks to be drawn. Options given with a call override these.
    pub options: RenderOptions,
}

impl Scene {
    /// Adds another scene's nodes and clips, with its roots under `parent`.
    ///
    /// Its first clip also joins this scene's first, so that both move unless a clip is chosen. Without a parent, its
    /// options fill in those that this scene leaves out, and an empty scene takes its up direction.
    pub fn append(&mut self, mut other: Scene, parent: Option<usize>) {
        let offset = self.nodes.len();
        if parent.is_none() {
            self.options = self.options.over(&other.options);
            self.up = self.up.or(other.up.filter(|_| offset == 0));
        }
        for node in &mut other.nodes {
            node.parent = node.parent.map(|own| own + offset).or(parent);
            node.rig.shift(offset);
        }
        other.clips.iter_mut().for_each(|clip| clip.shift(offset));
        if let (Some(ours), Some(theirs)) = (self.clips.first_mut(), other.clips.first()) {
            ours.tracks.extend_from_slice(&theirs.tracks);
        }
        self.nodes.append(&mut other.nodes);
        self.clips.append(&mut other.clips);
    }
}

/// Scale, then rotation, then translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Applied last.
    pub translation: DVec3,
    /// Applied second.
    pub rotation: DQuat,
    /// Applied first.
    pub scale: DVec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE }
    }
}

impl Transform {
    /// The same transform as a matrix.
    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// A place in the scene, and what stands there.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// The name by which options pick it and its descendants.
    pub name: String,
    /// The parent's place in [`Scene::nodes`].
    pub parent: Option<usize>,
    /// From this node's space to its parent's.
    pub transform: Transform,
    /// Replaces `transform` where a file gives a matrix, which may shear.
    pub matrix: Option<DAffine3>,
    /// What is drawn here.
    pub parts: Vec<Part>,
    /// The parts are drawn once for each of these transforms within the node. Left out, they are drawn once.
    pub instances: Option<Arc<[DAffine3]>>,
    /// Turns the node to face the camera.
    pub billboard: Option<Billboard>,
    /// Skin, morph weights and motion of its own.
    pub rig: Rig,
    /// Makes more parts for each frame.
    pub generator: Option<Arc<dyn Generator>>,
    /// A camera that looks along this node's -Z.
    pub camera: Option<Camera>,
    /// A light, in this node's space.
    pub light: Option<Light>,
}

impl Node {
    /// Its scale, rotation and translation, which are taken apart from its matrix if it has one.
    pub fn rest_transform(&self) -> Transform {
        self.matrix.map_or(self.transform, |matrix| {
            let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
            Transform { translation, rotation: if rotation.is_finite() { rotation } else { DQuat::IDENTITY }, scale }
        })
    }
}

/// A mesh with a material.
#[derive(Clone, Debug)]
pub struct Part {
    /// The geometry at rest.
    pub mesh: Arc<Mesh>,
    /// The look and state.
    pub material: Arc<Material>,
    /// Joint weights and morph targets.
    pub deformer: Option<Arc<Deformer>>,
}

impl Part {
    /// A rigid part.
    pub fn new(mesh: impl Into<Arc<Mesh>>, material: impl Into<Arc<Material>>) -> Self {
        Self { mesh: mesh.into(), material: material.into(), deformer: None }
    }
}

/// How a node turns to face the camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Billboard {
    /// Freely, whatever its rotation.
    Spherical,
    /// About its own Y axis.
    Axial,
}

/// Geometry that depends on the time and the camera, such as particles.
pub trait Generator: Debug + Send + Sync {
    /// The parts at a time, in the space of a node that stands at `transform`.
    fn parts(&self, time: f64, transform: &DAffine3, view: &View) -> Vec<Part>;

    /// A box in the node's space that holds the parts at any time, or most of them, for the camera to frame.
    fn bounds(&self) -> Bounds;

    /// The material of its parts, by which [`Scene::parts`] lists it.
    fn material(&self) -> Option<&Material> {
        None
    }
}

/// A camera that a file holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// How much it sees.
    pub lens: Lens,
    /// The nearest distance drawn. Left out, it is fitted to the scene.
    pub near: Option<f64>,
    /// The farthest distance drawn. Left out, it is fitted to the scene.
    pub far: Option<f64>,
}

/// How much a camera sees from top to bottom. The picture's shape decides how much it sees across.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// Things shrink with distance.
    Perspective {
        /// In degrees.
        fov: f64,
    },
    /// They do not.
    Orthographic {
        /// In scene units.
        height: f64,
    },
}

impl Lens {
    /// The vertical field of view in degrees of a camera that is given none.
    pub const DEFAULT_FOV: f64 = 30.0;
}
