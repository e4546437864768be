//! What a scene draws, and where that stands in one pose.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use pellucid_frame::{Draw, Mesh, View};
use rayon::prelude::*;

use super::billboard::Facing;
use crate::animation::Pose;
use crate::figure::{Edges, Painted, Painter, Sections, Style, Styles, caps};
use crate::{Error, RenderOptions, Scene};

/// The most draws in a frame: parts, with every instance counted.
pub const MAX_DRAWS: usize = 1 << 21;
/// The most triangles, lines and points in those draws.
pub const MAX_PRIMITIVES: usize = 1 << 30;
/// Nodes that one thread takes at a time, when they are only copied.
const CHUNK: usize = 1 << 12;

/// A node that draws something visible.
#[derive(Debug)]
struct Member {
    node: usize,
    parts: Vec<Painted>,
    /// The style of the parts that its generator makes, if it has one that is visible.
    generated: Option<Style>,
}

/// The visible parts of a scene, styled, in scene order.
#[derive(Debug)]
pub(crate) struct Cast<'a> {
    scene: &'a Scene,
    members: Vec<Member>,
    draws: usize,
}

/// What generators, edges and caps need: they are left out of draws that are made without it.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub time: f64,
    pub view: &'a View,
    pub options: &'a RenderOptions,
    pub edges: Option<&'a Edges>,
    pub sections: &'a Sections,
}

impl<'a> Cast<'a> {
    pub fn new(scene: &'a Scene, options: &RenderOptions) -> Result<Self, Error> {
        let (rules, mut painter) = (Styles::new(scene, options), Painter::new(options));
        let (mut members, mut draws, mut primitives) = (Vec::new(), 0_usize, 0_usize);
        for ((index, node), style) in scene.nodes.iter().enumerate().zip(rules.of_nodes()?) {
            let parts = node.parts.iter().enumerate().filter_map(|(k, part)| {
                let style = rules.of_part(style, k, &part.material);
                (style.is_visible() && part.mesh.primitive_count() > 0).then(|| painter.paint(part, &style))
            });
            let generated = (node.generator.is_some() && style.is_visible()).then_some(style);
            let member = Member { node: index, parts: parts.collect(), generated };
            let copies = node.instances.as_ref().map_or(1, |instances| instances.len());
            let in_one = member.parts.iter().map(|painted| painted.part.mesh.primitive_count()).sum();
            draws = draws.saturating_add(copies.saturating_mul(member.parts.len() + usize::from(generated.is_some())));
            primitives = primitives.saturating_add(copies.saturating_mul(in_one));
            if !member.parts.is_empty() || generated.is_some() {
                members.push(member);
            }
        }
        rules.all_matched()?;
        let counts = [(draws, MAX_DRAWS, "parts"), (primitives, MAX_PRIMITIVES, "triangles, lines and points")];
        if let Some((count, limit, what)) = counts.into_iter().find(|(count, limit, _)| count > limit) {
            return Err(Error::Scene(format!("{count} {what}, with instances, are more than the limit of {limit}")));
        }
        Ok(Self { scene, members, draws })
    }

    pub fn is_of(&self, scene: &Scene) -> bool {
        std::ptr::eq(self.scene, scene)
    }

    /// The meshes at rest.
    pub fn meshes(&self) -> impl Iterator<Item = &Mesh> {
        self.members.iter().flat_map(|member| &member.parts).map(|painted| &*painted.part.mesh)
    }

    /// Whether a part would not show against white.
    pub fn has_flat_white(&self) -> bool {
        self.members.iter().flat_map(|member| &member.parts).any(Painted::is_flat_white)
    }

    pub fn has_generators(&self) -> bool {
        self.members.iter().any(|member| member.generated.is_some())
    }

    /// The corners of the boxes in which generators make their parts.
    pub fn generator_corners(&self, pose: &Pose) -> Vec<DVec3> {
        let mut corners = Vec::new();
        for member in self.members.iter().filter(|member| member.generated.is_some()) {
            let bounds = self.scene.nodes[member.node].generator.iter().map(|generator| generator.bounds());
            for bounds in bounds.filter(|bounds| !bounds.is_empty()) {
                let places =
                    self.instances(member).map(|instance| self.place(member, pose.world[member.node], instance, None));
                corners.extend(places.flat_map(|place| bounds.corners().map(|corner| place.transform_point3(corner))));
            }
        }
        corners
    }

    /// Every draw in scene order. One whose transform is not finite is left out.
    pub fn draws(&self, pose: &Pose, facing: Option<&Facing>, moment: Option<Moment>) -> Vec<Draw> {
        let of_members = |members: &[Member], capacity| {
            let mut draws = Vec::with_capacity(capacity);
            members.iter().for_each(|member| self.add(member, pose, facing, moment, &mut draws));
            draws
        };
        let laborious =
            |member: &Member| member.generated.is_some() || member.parts.iter().any(|p| p.part.deformer.is_some());
        let laborious = moment.is_some_and(|moment| moment.edges.is_some() || moment.options.caps == Some(true))
            || self.members.iter().any(laborious);
        let chunk = if laborious { self.members.len().div_ceil(64).max(1) } else { CHUNK };
        if self.members.len() <= chunk {
            return of_members(&self.members, self.draws);
        }
        let lists: Vec<_> = self.members.par_chunks(chunk).map(|members| of_members(members, members.len())).collect();
        let mut draws = Vec::with_capacity(lists.iter().map(Vec::len).sum());
        lists.into_iter().for_each(|mut list| draws.append(&mut list));
        draws
    }

    fn instances(&self, member: &Member) -> impl Iterator<Item = Option<&'a DAffine3>> + use<'a> {
        let instances = self.scene.nodes[member.node].instances.as_deref();
        instances.into_iter().flatten().map(Some).chain(instances.is_none().then_some(None))
    }

    /// Each instance of a billboard turns by itself.
    fn place(
        &self,
        member: &Member,
        world: DAffine3,
        instance: Option<&DAffine3>,
        facing: Option<&Facing>,
    ) -> DAffine3 {
        let Some(instance) = instance else { return world };
        let billboard = facing.zip(self.scene.nodes[member.node].billboard);
        billboard.map_or(world * *instance, |(facing, kind)| facing.turn(kind, world * *instance))
    }

    fn add(
        &self,
        member: &Member,
        pose: &Pose,
        facing: Option<&Facing>,
        moment: Option<Moment>,
        draws: &mut Vec<Draw>,
    ) {
        let (node, id) = (&self.scene.nodes[member.node], Scene::id_of(member.node));
        let shape = |painted: &Painted| pose.shape(self.scene, member.node, &painted.part);
        // Instances share one deformed mesh.
        let shared: Vec<(Arc<Mesh>, DAffine3)> =
            if node.instances.is_some() { member.parts.iter().map(shape).collect() } else { Vec::new() };
        for instance in self.instances(member) {
            let first = draws.len();
            for (k, painted) in member.parts.iter().enumerate() {
                let (mesh, world) = shared.get(k).cloned().unwrap_or_else(|| shape(painted));
                let draw = painted.draw(mesh, self.place(member, world, instance, facing), id);
                if draw.transform.is_finite() && draw.mesh.primitive_count() > 0 {
                    let lines =
                        moment.and_then(|at| Some(at.edges?.on(&draw, &painted.part.mesh, at.view, at.sections)));
                    draws.push(draw);
                    if let Some(lines) = lines {
                        draws.extend(lines);
                    }
                }
            }
            if let Some(moment) = moment.filter(|moment| moment.options.caps == Some(true)) {
                draws.extend(caps(&draws[first..], moment.sections));
            }
            if let (Some(generator), Some(style), Some(moment)) = (&node.generator, &member.generated, moment) {
                let place = self.place(member, pose.world[member.node], instance, facing);
                let mut painter = Painter::new(moment.options);
                let parts = place.is_finite().then(|| generator.parts(moment.time, &place, moment.view));
                for part in parts.iter().flatten().filter(|part| part.mesh.primitive_count() > 0) {
                    let painted = painter.paint(part, style);
                    draws.push(painted.draw(painted.part.mesh.clone(), place, id));
                }
            }
        }
    }
}
