//! A scene's parts as options can pick them, with what the options make of each.

use std::collections::HashMap;

use pellucid_frame::{Blend, Material, State};

use super::paint::restate;
use super::{Style, Styles};
use crate::{Color, Error, Node, RenderOptions, Scene};

/// A node that draws something or, in a scene that is all one node, one of its materials.
#[derive(Clone, Debug, PartialEq)]
pub struct ListedPart {
    /// The id of its node.
    pub id: u32,
    /// Its name, or else its nearest named ancestor's. It may be empty.
    pub name: String,
    /// What picks it, and besides it only its descendants: its name where that is enough, else `#` and its id.
    pub pattern: String,
    /// Whether it is drawn.
    pub visible: bool,
    /// The colour that it is given, or else its first material's.
    pub color: Color,
    /// What its alpha is multiplied by.
    pub opacity: f64,
    /// The state with which its first material is drawn.
    pub state: State,
}

impl Scene {
    /// The parts in scene order, as they are drawn with `options` over the scene's own.
    pub fn parts(&self, options: &RenderOptions) -> Result<Vec<ListedPart>, Error> {
        let options = options.over(&self.options);
        let (rules, owners, lone) = (Styles::new(self, &options), owners(self), self.is_one_node());
        let mut listed = Vec::new();
        for ((index, node), style) in self.nodes.iter().enumerate().zip(rules.of_nodes()?) {
            let id = Self::id_of(index);
            let picks = |name: &str| is_literal(name) && owners[&name.to_lowercase()] == Some(index);
            let mut looks = looks(node).enumerate().map(|(k, (material, state))| {
                let style = if node.parts.is_empty() { style } else { rules.of_part(style, k, material) };
                (material, part(id, material, state, &style, &options))
            });
            let separable = |name: &str| picks(name) && name.to_lowercase() != node.name.to_lowercase();
            if lone && node.parts.len() > 1 && node.parts.iter().all(|part| separable(&part.material.name)) {
                let mut seen = std::collections::HashSet::new();
                let distinct = looks.filter(|(material, _)| seen.insert(material.name.to_lowercase()));
                listed.extend(distinct.map(|(material, part)| ListedPart {
                    name: material.name.clone(),
                    pattern: material.name.clone(),
                    ..part
                }));
            } else if let Some((_, first)) = looks.next() {
                let visible = first.visible || looks.any(|(_, part)| part.visible);
                let pattern = if picks(&node.name) { node.name.clone() } else { format!("#{id}") };
                listed.push(ListedPart {
                    name: self.name_of(id).unwrap_or_default().into(),
                    pattern,
                    visible,
                    ..first
                });
            }
        }
        Ok(listed)
    }

    /// A file that is all one node has its materials for parts.
    pub(crate) fn is_one_node(&self) -> bool {
        self.nodes.iter().filter(|node| node.draws_something()).nth(1).is_none()
    }
}

/// Each material of a node, with its own state.
fn looks(node: &Node) -> impl Iterator<Item = (&Material, State)> {
    let still = node.parts.iter().map(|part| (&*part.material, part.material.blend_on(&part.mesh)));
    let generated = node.generator.iter().filter_map(|generator| generator.material());
    still.chain(generated.map(|material| (material, material.blend.unwrap_or(Blend::OVER)))).map(|(material, blend)| {
        (material, State { blend, alpha_test: material.alpha_test, depth: material.depth, cull: material.cull })
    })
}

fn part(id: u32, material: &Material, state: State, style: &Style, options: &RenderOptions) -> ListedPart {
    let [red, green, blue, _] = material.color;
    ListedPart {
        id,
        name: String::new(),
        pattern: String::new(),
        visible: style.is_visible(),
        color: style.color.unwrap_or_else(|| Color::from_linear([red, green, blue, 1.0])),
        opacity: style.opacity.unwrap_or(1.0),
        state: restate(state, material, style, options).0,
    }
}

/// The one node that each lower-case name reaches, or `None` if it reaches several.
fn owners(scene: &Scene) -> HashMap<String, Option<usize>> {
    let mut owners = HashMap::new();
    for (index, node) in scene.nodes.iter().enumerate() {
        for name in node.parts.iter().map(|part| &part.material.name).chain([&node.name]) {
            let owner = owners.entry(name.to_lowercase()).or_insert(Some(index));
            *owner = owner.filter(|owner| *owner == index);
        }
    }
    owners
}

/// Whether a name, as a pattern in a flag, stands for itself.
fn is_literal(name: &str) -> bool {
    let special = |c: char| matches!(c, '*' | '?') || c.is_control();
    !name.is_empty() && name.trim() == name && !name.starts_with('#') && !name.contains(special)
}
