//! Sorts an OBJ file's elements into nodes and parts, by following its `o`, `g`, `usemtl` and `s` statements.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

use glam::DVec3;
use pellucid_core::Node;
use pellucid_frame::Topology;

use super::parse::{Block, Change};
use crate::{Source, geometry};

/// Neighbouring corners of one block.
pub(super) struct Span {
    pub block: usize,
    pub corners: Range<usize>,
    pub smoothing: u32,
}

impl Span {
    /// Its share of one of its block's arrays, which is empty if the array is.
    pub fn of<'a>(&self, array: &'a [u32]) -> &'a [u32] {
        array.get(self.corners.clone()).unwrap_or_default()
    }
}

/// The elements that make one part.
pub(super) struct Group {
    pub node: usize,
    /// Its place in [`Outline::materials`].
    pub material: Option<usize>,
    pub topology: Topology,
    pub spans: Vec<Span>,
}

/// Everything is in the order in which elements first use it.
pub(super) struct Outline {
    /// With no parts yet.
    pub nodes: Vec<Node>,
    pub groups: Vec<Group>,
    pub libraries: Vec<String>,
    pub materials: Vec<String>,
}

/// What is in force, and where each thing that has been named is. Names are looked up only when they change.
#[derive(Default)]
struct State<'a> {
    object: &'a str,
    group: &'a str,
    material: &'a str,
    smoothing: u32,
    object_node: Option<usize>,
    node: Option<usize>,
    material_place: Option<usize>,
    nodes: HashMap<(usize, &'a str), usize>,
    materials: HashMap<&'a str, usize>,
    groups: HashMap<(usize, Option<usize>, usize), usize>,
}

impl Outline {
    pub fn new(source: &Source, origin: DVec3, blocks: &[Block]) -> Self {
        let nodes = vec![geometry::root_node(source, origin)];
        let mut outline = Self { nodes, groups: Vec::new(), libraries: Vec::new(), materials: Vec::new() };
        let mut state = State::default();
        for (number, block) in blocks.iter().enumerate() {
            let (mut start, mut topology) = (0, Topology::Triangles);
            for (end, change) in &block.changes {
                outline.add(&mut state, topology, number, start..*end);
                start = *end;
                match change {
                    Change::Object(name) => {
                        (state.object, state.group, state.object_node, state.node) = (name, "", None, None);
                    }
                    Change::Group(name) => (state.group, state.node) = (name, None),
                    Change::Material(name) => (state.material, state.material_place) = (name, None),
                    Change::Library(names) => outline.libraries.push(names.clone()),
                    Change::Smoothing(group) => state.smoothing = *group,
                    Change::Topology(new) => topology = *new,
                }
            }
            outline.add(&mut state, topology, number, start..block.positions.len());
        }
        outline
    }

    fn add(&mut self, state: &mut State<'_>, topology: Topology, block: usize, corners: Range<usize>) {
        if corners.is_empty() {
            return;
        }
        let mut child = |parent, name| {
            let node = || Node { name: String::from(name), parent: Some(parent), ..Node::default() };
            if str::is_empty(name) { parent } else { intern(&mut state.nodes, (parent, name), &mut self.nodes, node) }
        };
        let object = *state.object_node.get_or_insert_with(|| child(0, state.object));
        let node = *state.node.get_or_insert_with(|| child(object, state.group));
        let name = state.material;
        let place = || intern(&mut state.materials, name, &mut self.materials, || name.to_owned());
        let material = (!name.is_empty()).then(|| *state.material_place.get_or_insert_with(place));
        let group = || Group { node, material, topology, spans: Vec::new() };
        let group = intern(&mut state.groups, (node, material, topology.corners()), &mut self.groups, group);
        self.groups[group].spans.push(Span { block, corners, smoothing: state.smoothing });
    }
}

/// The place in `items` that a key stands for, after adding an item if the key is new.
fn intern<K: Hash + Eq, T>(
    places: &mut HashMap<K, usize>,
    key: K,
    items: &mut Vec<T>,
    new: impl FnOnce() -> T,
) -> usize {
    *places.entry(key).or_insert_with(|| {
        items.push(new());
        items.len() - 1
    })
}
