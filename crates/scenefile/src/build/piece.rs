//! A scene before its copies and inclusions are written out. Its size is known first, so one that is too large costs nothing.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use glam::DVec3;
use pellucid_core::{MAX_PRIMITIVES, Node, Scene, Transform};
use pellucid_frame::Material;

use super::style::Style;
use crate::fault::{Built, Fault};

/// The most nodes, parts and animation tracks together.
const MAX_ITEMS: f64 = 1e6;

/// How much something comes to, with all its copies.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    items: f64,
    primitives: f64,
    /// The share of the limit on particles.
    particles: f64,
}

impl Size {
    pub(super) fn of_particles(particles: f64) -> Self {
        Self { particles, ..Self::default() }
    }

    fn of_node(node: &Node) -> Self {
        let primitives: usize = node.parts.iter().map(|part| part.mesh.primitive_count()).sum();
        let instances = node.instances.as_ref().map_or(1, |instances| instances.len());
        Self { items: (1 + node.parts.len()) as f64, primitives: primitives as f64 * instances as f64, particles: 0.0 }
    }

    pub(super) fn total(sizes: impl IntoIterator<Item = Self>) -> Self {
        sizes.into_iter().fold(Self::default(), |sum, size| Self {
            items: sum.items + size.items,
            primitives: sum.primitives + size.primitives,
            particles: sum.particles + size.particles,
        })
    }

    fn times(self, count: f64) -> Self {
        Self { items: self.items * count, primitives: self.primitives * count, particles: self.particles * count }
    }

    pub(super) fn checked(self) -> Built<Self> {
        let counts = [
            (self.items, MAX_ITEMS, "nodes, parts and tracks"),
            (self.primitives, MAX_PRIMITIVES as f64, "triangles, lines and points"),
        ];
        if let Some((_, limit, what)) = counts.iter().find(|(count, limit, _)| count > limit) {
            return Err(Fault::over_limit(format!("with copies and models, this is over the limit of {limit} {what}")));
        }
        if self.particles > 1.0 {
            return Err(Fault::over_limit("together, the emitters and their copies are over the limit on particles"));
        }
        Ok(self)
    }
}

/// What a `model` key names, which every object that names it shares.
#[derive(Debug)]
pub(super) struct Included {
    model: Scene,
    pieces: Vec<Piece>,
    size: Size,
}

impl Included {
    /// Its cameras are left out: placing a model does not change the view.
    pub(super) fn model(mut model: Scene) -> Self {
        model.nodes.iter_mut().for_each(|node| node.camera = None);
        let mut size = Size::total(model.nodes.iter().map(Size::of_node));
        size.items += model.clips.iter().map(|clip| 1 + clip.tracks.len()).sum::<usize>() as f64;
        Self { model, pieces: Vec::new(), size }
    }

    pub(super) fn scene_file(pieces: Vec<Piece>) -> Self {
        Self { model: Scene::default(), size: Size::total(pieces.iter().map(|piece| piece.size)), pieces }
    }
}

/// One table of a scene file.
#[derive(Debug, Default)]
pub(super) struct Piece {
    pub node: Node,
    /// With the style that overrides its materials, if any key does.
    pub included: Option<(Rc<Included>, Option<Style>)>,
    pub members: Vec<Piece>,
    pub copies: Option<Vec<DVec3>>,
    pub size: Size,
}

/// Each material that has been overridden, by its address, which holding it keeps from being used again.
type Restyled = HashMap<*const Material, (Arc<Material>, Arc<Material>)>;

impl Piece {
    /// Adds up what it holds to the size that it has by itself, and refuses too much.
    pub(super) fn measured(mut self) -> Built<Self> {
        let held = self.included.iter().map(|(included, _)| included.size).chain(self.members.iter().map(|m| m.size));
        let one = Size::total(held.chain([self.size, Size::of_node(&self.node)]));
        self.size = one.times(self.copies.as_ref().map_or(1, Vec::len) as f64).checked()?;
        Ok(self)
    }

    pub(super) fn write(&self, scene: &mut Scene, parent: Option<usize>) {
        let mut restyled = Restyled::new();
        for &offset in self.copies.as_deref().unwrap_or(&[DVec3::ZERO]) {
            let mut node = Node { parent, ..self.node.clone() };
            if node.rig.tracks.is_empty() {
                node.transform.translation += offset;
            } else if offset != DVec3::ZERO {
                // Keyframes replace the node's own position.
                let transform = Transform { translation: offset, ..Transform::default() };
                node.parent = Some(push(scene, Node { parent, transform, ..Node::default() }));
            }
            let own = push(scene, node);
            if let Some((included, style)) = &self.included {
                scene.append(included.model.clone(), Some(own));
                included.pieces.iter().for_each(|piece| piece.write(scene, Some(own)));
                style.iter().for_each(|style| restyle(&mut scene.nodes[own + 1..], style, &mut restyled));
            }
            self.members.iter().for_each(|member| member.write(scene, Some(own)));
        }
    }
}

fn push(scene: &mut Scene, node: Node) -> usize {
    scene.nodes.push(node);
    scene.nodes.len() - 1
}

fn restyle(nodes: &mut [Node], style: &Style, restyled: &mut Restyled) {
    for material in nodes.iter_mut().flat_map(|node| &mut node.parts).map(|part| &mut part.material) {
        let entry = restyled.entry(Arc::as_ptr(material));
        *material = entry.or_insert_with(|| (material.clone(), Arc::new(style.over(material)))).1.clone();
    }
}
