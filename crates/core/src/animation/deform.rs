//! Morph targets and linear blend skinning.

use std::sync::Arc;

use glam::{Affine3A, DAffine3, DVec3, Mat3A, Vec3A};
use pellucid_frame::{Mesh, MeshData};
use rayon::prelude::*;

/// Vertices that one thread deforms at a time.
const CHUNK: usize = 1 << 12;

/// The joints that carry a mesh.
#[derive(Clone, Debug, Default)]
pub struct Skin {
    /// In the order that [`Influences::joints`] counts them.
    pub joints: Arc<[Joint]>,
    /// Added to each joint's node, so that copies of a model share one list.
    pub offset: usize,
}

/// One joint of a skin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    /// The place of the node that moves it, less [`Skin::offset`].
    pub node: usize,
    /// From the mesh's space to the joint's.
    pub inverse_bind: DAffine3,
}

/// Four of the joints that pull one vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influences {
    /// Places in [`Skin::joints`]. One that is not there does not pull.
    pub joints: [u16; 4],
    /// How hard each pulls. A vertex's weights are scaled to add up to 1.
    pub weights: [f32; 4],
}

/// What a weight of 1 adds to each vertex. An attribute that does not change is empty.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "these are the attributes of `MeshData`")]
pub struct MorphTarget {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub tangents: Vec<[f32; 3]>,
    pub colors: Vec<[f32; 4]>,
    pub uvs: Vec<Vec<[f32; 2]>>,
}

/// A part's joint weights and morph targets.
#[derive(Clone, Debug, Default)]
pub struct Deformer {
    /// Sets of four joints, each with one element for each vertex.
    pub influences: Vec<Vec<Influences>>,
    /// Applied before the skin.
    pub targets: Vec<MorphTarget>,
}

/// A skin's joints in one pose.
pub(super) struct Palette {
    /// From the deformed mesh to the world. It holds the skeleton's offset, which single precision could not, and its
    /// mirroring, which decides the winding.
    pub anchor: DAffine3,
    /// From the mesh at rest to the anchor's space.
    joints: Vec<Affine3A>,
}

impl Palette {
    /// `None` if the skin has no joints, or one that is not in the scene.
    pub fn new(skin: &Skin, world: &[DAffine3]) -> Option<Self> {
        let posed = |joint: &Joint| Some(*world.get(joint.node + skin.offset)? * joint.inverse_bind);
        let joints: Vec<DAffine3> = skin.joints.iter().map(posed).collect::<Option<_>>()?;
        let mirrored = joints.iter().filter(|joint| joint.matrix3.determinant() < 0.0).count() * 2 > joints.len();
        let mirror = DAffine3::from_scale(DVec3::new(if mirrored { -1.0 } else { 1.0 }, 1.0, 1.0));
        let anchor = DAffine3::from_translation(joints.first()?.translation) * mirror;
        let from_world = anchor.inverse();
        Some(Self { anchor, joints: joints.iter().map(|&joint| (from_world * joint).as_affine3a()).collect() })
    }

    /// The mean of the joints that pull a vertex. With none, it goes with the first joint.
    fn blend(&self, sets: &[Vec<Influences>], vertex: usize) -> Affine3A {
        let (mut linear, mut translation, mut total) = (Mat3A::ZERO, Vec3A::ZERO, 0.0);
        for set in sets.iter().filter_map(|set| set.get(vertex)) {
            for (joint, weight) in set.joints.into_iter().zip(set.weights).filter(|&(_, weight)| weight > 0.0) {
                let Some(joint) = self.joints.get(usize::from(joint)) else { continue };
                linear += joint.matrix3 * weight;
                translation += joint.translation * weight;
                total += weight;
            }
        }
        if total > 0.0 {
            Affine3A { matrix3: linear / total, translation: translation / total }
        } else {
            self.joints[0]
        }
    }
}

/// The same run of vertices in each attribute that has a direction or a place. A missing attribute is empty.
struct Run<'a> {
    start: usize,
    positions: &'a mut [[f32; 3]],
    normals: &'a mut [[f32; 3]],
    tangents: &'a mut [[f32; 4]],
}

impl Deformer {
    /// The deformed mesh, or `None` if nothing deforms it.
    pub(super) fn apply(&self, mesh: &Mesh, weights: &[f64], palette: Option<&Palette>) -> Option<Mesh> {
        let targets = self.targets.iter().zip(weights.iter().map(|&weight| weight as f32));
        let targets: Vec<_> = targets.filter(|&(_, weight)| weight != 0.0).collect();
        if targets.is_empty() && palette.is_none() {
            return None;
        }
        let mut data = mesh.to_data();
        for &(target, weight) in &targets {
            add(&mut data.colors, &target.colors, 0, weight);
            data.uvs.iter_mut().zip(&target.uvs).for_each(|(uvs, offsets)| add(uvs, offsets, 0, weight));
        }
        if targets.iter().any(|(target, _)| !target.colors.is_empty()) {
            data.colors.as_flattened_mut().iter_mut().for_each(|channel| *channel = channel.clamp(0.0, 1.0));
        }
        runs(&mut data).into_par_iter().for_each(|mut run| {
            for &(target, weight) in &targets {
                add(run.positions, &target.positions, run.start, weight);
                add(run.normals, &target.normals, run.start, weight);
                add(run.tangents, &target.tangents, run.start, weight);
            }
            for vertex in 0..run.positions.len() {
                let skin = palette.map(|palette| palette.blend(&self.influences, run.start + vertex));
                run.transform(vertex, skin.unwrap_or(Affine3A::IDENTITY));
            }
        });
        Some(Mesh::new(data).expect("deforming changes no count or index"))
    }
}

impl Run<'_> {
    /// Moves one vertex, and leaves its directions at unit length.
    fn transform(&mut self, vertex: usize, transform: Affine3A) {
        self.positions[vertex] = transform.transform_point3a(self.positions[vertex].into()).into();
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3;
        // The inverse transpose up to scale, which still exists when a joint flattens the mesh.
        let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let handedness = if cofactors.x_axis.dot(x) < 0.0 { -1.0 } else { 1.0 };
        if let Some(normal) = self.normals.get_mut(vertex) {
            let rest = Vec3A::from(*normal);
            *normal = (cofactors * rest * handedness).normalize_or(rest).into();
        }
        if let Some(tangent) = self.tangents.get_mut(vertex) {
            let rest = Vec3A::from_slice(tangent);
            *tangent = (transform.matrix3 * rest).normalize_or(rest).extend(tangent[3] * handedness).into();
        }
    }
}

fn runs(data: &mut MeshData) -> Vec<Run<'_>> {
    let (mut normals, mut tangents) = (data.normals.chunks_mut(CHUNK), data.tangents.chunks_mut(CHUNK));
    let run = |(index, positions)| Run {
        start: index * CHUNK,
        positions,
        normals: normals.next().unwrap_or_default(),
        tangents: tangents.next().unwrap_or_default(),
    };
    data.positions.chunks_mut(CHUNK).enumerate().map(run).collect()
}

/// Adds weighted offsets, from `start` on, to the first components of each element.
fn add<const N: usize, const M: usize>(elements: &mut [[f32; N]], offsets: &[[f32; M]], start: usize, weight: f32) {
    for (element, offset) in elements.iter_mut().zip(offsets.get(start..).unwrap_or_default()) {
        element.iter_mut().zip(offset).for_each(|(component, offset)| *component += weight * offset);
    }
}
