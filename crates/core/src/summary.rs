//! What a scene holds.

use std::collections::HashSet;
use std::iter::Sum;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use pellucid_frame::{Bounds, Topology};
use serde::Serialize;

use crate::animation::Pose;
use crate::camera::Cloud;
use crate::stage::Cast;
use crate::{Lens, Node, RenderOptions, Scene};

/// Numbers of primitives, with every instance counted. Generated ones, such as particles, are not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[expect(missing_docs, reason = "the names say what is counted")]
pub struct Counts {
    pub triangles: u64,
    pub lines: u64,
    pub points: u64,
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), |sum, next| Self {
            triangles: sum.triangles.saturating_add(next.triangles),
            lines: sum.lines.saturating_add(next.lines),
            points: sum.points.saturating_add(next.points),
        })
    }
}

/// What a scene holds.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// Of the whole scene.
    #[serde(flatten)]
    pub counts: Counts,
    /// The least and greatest corner of the box around everything at rest, unless there is nothing.
    pub bounds: Option<[[f64; 3]; 2]>,
    /// The nodes that draw something, in scene order.
    pub parts: Vec<PartSummary>,
    /// The materials, in order of first use.
    pub materials: Vec<MaterialSummary>,
    /// The animations.
    pub clips: Vec<ClipSummary>,
    /// The cameras, in scene order.
    pub cameras: Vec<CameraSummary>,
    /// The number of lights.
    pub lights: usize,
}

/// A node that draws something.
#[derive(Clone, Debug, Serialize)]
pub struct PartSummary {
    /// What the id output shows for it.
    pub id: u32,
    /// Its name, or else its nearest named ancestor's.
    pub name: String,
    /// What it draws.
    #[serde(flatten)]
    pub counts: Counts,
}

/// A material.
#[derive(Clone, Debug, Serialize)]
pub struct MaterialSummary {
    /// The name that the file gave it.
    pub name: String,
    /// Linear base colour with straight alpha.
    pub color: [f32; 4],
    /// `opaque`, `cut-out`, `blended` or `glass`.
    pub kind: &'static str,
    /// The number of its textures.
    pub textures: usize,
}

/// An animation.
#[derive(Clone, Debug, Serialize)]
pub struct ClipSummary {
    /// The name that the file gave it.
    pub name: String,
    /// The time of its last key.
    pub seconds: f64,
}

/// A camera.
#[derive(Clone, Debug, Serialize)]
pub struct CameraSummary {
    /// Its node's name.
    pub name: String,
    /// Where it is at rest.
    pub eye: [f64; 3],
    /// The vertical field of view in degrees, in perspective.
    pub fov: Option<f64>,
    /// The scene units from top to bottom, without perspective.
    pub height: Option<f64>,
}

impl Node {
    /// The primitives of this node alone.
    pub fn counts(&self) -> Counts {
        let copies = self.instances.as_ref().map_or(1, |instances| instances.len() as u64);
        let counts = self.parts.iter().map(|part| {
            let count = |topology| u64::from(part.mesh.topology() == topology) * part.mesh.primitive_count() as u64;
            let [triangles, lines, points] =
                [Topology::Triangles, Topology::Lines, Topology::Points].map(|kind| count(kind).saturating_mul(copies));
            Counts { triangles, lines, points }
        });
        counts.sum()
    }

    pub(crate) fn draws_something(&self) -> bool {
        !self.parts.is_empty() || self.generator.is_some()
    }
}

impl Scene {
    /// The primitives of the whole scene.
    pub fn counts(&self) -> Counts {
        self.nodes.iter().map(Node::counts).sum()
    }

    /// The id of everything that a node draws: its place, counted from 1.
    pub fn id_of(node: usize) -> u32 {
        node as u32 + 1
    }

    /// The name of the node with an id, or else of its nearest named ancestor.
    pub fn name_of(&self, id: u32) -> Option<&str> {
        let node = self.nodes.get((id as usize).checked_sub(1)?);
        let line = std::iter::successors(node, |node| self.nodes.get(node.parent?));
        line.take(self.nodes.len()).map(|node| node.name.as_str()).find(|name| !name.is_empty())
    }

    /// What the scene holds.
    pub fn summary(&self) -> Summary {
        let pose = Pose::new(self, None, 0.0, |_, world| world);
        let drawn = self.nodes.iter().enumerate().filter(|(_, node)| node.draws_something());
        let parts = drawn.map(|(index, node)| {
            let id = Self::id_of(index);
            PartSummary { id, name: self.name_of(id).unwrap_or_default().to_owned(), counts: node.counts() }
        });
        let clips = self.clips.iter().map(|clip| ClipSummary { name: clip.name.clone(), seconds: clip.duration() });
        let cameras = self.nodes.iter().zip(&pose.world).filter_map(|(node, world)| {
            let (fov, height) = match node.camera?.lens {
                Lens::Perspective { fov } => (Some(fov), None),
                Lens::Orthographic { height } => (None, Some(height)),
            };
            Some(CameraSummary { name: node.name.clone(), eye: world.translation.into(), fov, height })
        });
        let bounds = self.bounds();
        Summary {
            counts: self.counts(),
            bounds: (!bounds.is_empty()).then(|| [bounds.min.into(), bounds.max.into()]),
            parts: parts.collect(),
            materials: self.materials(),
            clips: clips.collect(),
            cameras: cameras.collect(),
            lights: self.nodes.iter().filter(|node| node.light.is_some()).count(),
        }
    }

    /// The box around every vertex at rest.
    pub fn bounds(&self) -> Bounds {
        let Ok(cast) = Cast::new(self, &RenderOptions::default()) else { return Bounds::EMPTY };
        let draws = cast.draws(&Pose::new(self, None, 0.0, |_, world| world), None, None);
        if draws.is_empty() {
            return Bounds::EMPTY;
        }
        let most =
            Cloud::new(draws.into(), Vec::new()).max(&[DAffine3::IDENTITY], |p| [p.x, p.y, p.z, -p.x, -p.y, -p.z]);
        Bounds { min: DVec3::ZERO - DVec3::from_slice(&most[3..]), max: DVec3::from_slice(&most) }
    }

    fn materials(&self) -> Vec<MaterialSummary> {
        let mut seen = HashSet::new();
        let parts = self.nodes.iter().flat_map(|node| &node.parts);
        let summaries = parts.filter(|part| seen.insert(Arc::as_ptr(&part.material))).map(|part| {
            let material = &part.material;
            let kind = match material.alpha_test {
                _ if material.is_glass() => "glass",
                _ if !material.blend_on(&part.mesh).is_off() => "blended",
                Some(_) => "cut-out",
                None => "opaque",
            };
            MaterialSummary { name: material.name.clone(), color: material.color, kind, textures: material.maps.len() }
        });
        summaries.collect()
    }
}
