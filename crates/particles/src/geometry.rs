//! From particles to the billboards, points or streaks that show them.

use std::ops::Range;

use glam::{DAffine3, Vec3, Vec4};
use pellucid_core::Part;
use pellucid_frame::{Bounds, Mesh, MeshData, Topology, View};
use rayon::prelude::*;

use crate::block::Block;
use crate::{Effect, Kind, Particle, Style};

/// Blocks in one mesh: few enough that its arrays are made in cache, and enough that draws stay few.
const BLOCKS_IN_A_MESH: usize = 64;

/// The lanes of a block that are in use, and the time at which it stands.
pub(crate) struct Visible<'a> {
    pub(crate) block: &'a Block,
    pub(crate) lanes: Range<usize>,
    pub(crate) time: f64,
}

impl<'a> Visible<'a> {
    /// The living particles as they stand.
    pub(crate) fn particles(&self) -> impl Iterator<Item = Particle> + use<'a> {
        let (Block { traits, motion, .. }, time) = (self.block, self.time);
        traits.living(self.lanes.clone(), time).map(move |lane| traits.particle(motion, lane, time))
    }

    /// The living particles at a time less than a step later, each with the place where its streak starts.
    fn moved_to<K: Kind>(&self, effect: &Effect<K>, time: f64) -> impl Iterator<Item = (Particle, Vec3)> {
        let (traits, mut motion) = (&self.block.traits, self.block.motion.clone());
        if time > self.time {
            traits.advance(&mut motion, effect, self.time, time);
        }
        let mut before = motion.clone();
        if let Style::Streaks { seconds } = effect.style {
            traits.advance(&mut before, effect, time, time - f64::from(seconds));
        }
        traits
            .living(self.lanes.clone(), time)
            .map(move |lane| (traits.particle(&motion, lane, time), before.position(lane)))
    }
}

pub(crate) fn particles<K: Kind>(effect: &Effect<K>, blocks: &[Visible], time: f64) -> Vec<Particle> {
    blocks.par_iter().flat_map_iter(|block| block.moved_to(effect, time).map(|(particle, _)| particle)).collect()
}

pub(crate) fn bounds<K: Kind>(effect: &Effect<K>, block: &Visible) -> Bounds {
    let corners = |particle: Particle| {
        let reach = if effect.style == Style::Billboards { size(effect, &particle) / 2.0 } else { 0.0 };
        [particle.position - reach, particle.position + reach].map(|corner| corner.as_dvec3())
    };
    Bounds::around(block.particles().flat_map(corners).filter(|corner| corner.is_finite()))
}

pub(crate) fn parts<K: Kind>(
    effect: &Effect<K>,
    blocks: &[Visible],
    time: f64,
    transform: &DAffine3,
    view: &View,
) -> Vec<Part> {
    // Billboards stay square under any scale, and grow with its mean.
    let to_node = transform.matrix3.inverse() * transform.matrix3.determinant().abs().cbrt();
    let axes = [0, 1].map(|row| (to_node * view.rotation.row(row)).as_vec3());
    let part = |blocks: &[Visible]| {
        let mesh = Mesh::new(mesh_data(effect, blocks, time, axes)).expect("the arrays match and are small");
        (mesh.primitive_count() > 0).then(|| Part::new(mesh, effect.material.clone()))
    };
    blocks.par_chunks(BLOCKS_IN_A_MESH).filter_map(part).collect()
}

fn size<K>(effect: &Effect<K>, particle: &Particle) -> f32 {
    particle.size * effect.curves.size.at(particle.age / particle.life)
}

fn mesh_data<K: Kind>(effect: &Effect<K>, blocks: &[Visible], time: f64, [right, up]: [Vec3; 2]) -> MeshData {
    let (topology, corners, pattern): (_, _, &[u32]) = match effect.style {
        Style::Billboards => (Topology::Triangles, 4, &[0, 1, 2, 0, 2, 3]),
        Style::Points => (Topology::Points, 1, &[0]),
        Style::Streaks { .. } => (Topology::Lines, 2, &[0, 1]),
    };
    let most: usize = blocks.iter().map(|block| block.lanes.len()).sum();
    // The spare element saves the mesh from copying the arrays to pad them.
    let (mut positions, mut colors) = (Vec::with_capacity(most * corners + 1), Vec::with_capacity(most * corners + 1));
    for block in blocks {
        for (particle, tail) in block.moved_to(effect, time) {
            let center = particle.position;
            match effect.style {
                Style::Billboards => {
                    let (sin, cos) = (particle.angle + particle.spin * particle.age).to_radians().sin_cos();
                    let half = size(effect, &particle) / 2.0;
                    let (x, y) = ((right * cos + up * sin) * half, (up * cos - right * sin) * half);
                    positions.extend([-x - y, x - y, x + y, y - x].map(|corner| (center + corner).to_array()));
                }
                Style::Points => positions.push(center.to_array()),
                Style::Streaks { .. } => positions.extend([tail.to_array(), center.to_array()]),
            }
            let color = particle.color * effect.curves.color.at(particle.age / particle.life);
            colors.resize(positions.len(), color.max(Vec4::ZERO).with_w(color.w.clamp(0.0, 1.0)).to_array());
        }
    }
    let mut indices = Vec::with_capacity(most * pattern.len() + 3);
    for first in (0..positions.len() as u32).step_by(corners) {
        indices.extend(pattern.iter().map(|corner| first + corner));
    }
    let textured = effect.style == Style::Billboards && !effect.material.maps.is_empty();
    let uvs = textured.then(|| [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]].repeat(positions.len() / 4));
    MeshData { topology, indices, positions, colors, uvs: uvs.into_iter().collect(), ..MeshData::default() }
}
