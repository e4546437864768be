//! What the chosen scene and variant use, worked out from the JSON alone.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use pellucid_io::LoadOptions;

use crate::buffers::Buffers;
use crate::fault::{Result, Within, invalid};
use crate::geometry::{Geometry, Wanted};
use crate::limits::{self, Allowance, MAX_DRAWS, MAX_PRIMITIVES};
use crate::node;
use crate::schema::{Document, Node, Primitive, Whole};
use crate::tree::Tree;

pub struct PlannedPart {
    /// A place in [`Plan::geometries`].
    pub geometry: usize,
    pub material: Option<Whole>,
}

pub struct Plan<'a> {
    pub document: &'a Document,
    pub tree: Tree,
    pub meshes: BTreeMap<Whole, Vec<PlannedPart>>,
    pub geometries: Vec<Wanted<'a>>,
    /// `None` is the default material.
    pub materials: BTreeSet<Option<Whole>>,
}

impl<'a> Plan<'a> {
    pub fn new(document: &'a Document, options: &LoadOptions) -> Result<Self> {
        let scene =
            options.scene.as_ref().map(|wanted| choose("scene", wanted, document.scenes.iter().map(|it| &it.name)));
        let scene = scene.transpose()?.or(document.scene).or((!document.scenes.is_empty()).then_some(Whole(0)));
        let scene = scene.map(|scene| document.scenes.at(scene)).transpose()?;
        // In a picture of several models, those without variants show as they are.
        let variants = &document.extensions.variants.variants;
        let variant = options.variant.as_ref().filter(|_| !variants.is_empty());
        let variant =
            variant.map(|wanted| choose("variant", wanted, variants.iter().map(|it| &it.name))).transpose()?;

        let tree = Tree::new(document, scene)?;
        let mut plan =
            Self { document, tree, meshes: BTreeMap::new(), geometries: Vec::new(), materials: BTreeSet::new() };
        let shown: BTreeMap<Whole, Whole> = plan.shown().map(|(index, _, mesh)| (mesh, index)).collect();
        let mut known = HashMap::new();
        for (mesh, node) in shown {
            let mut parts = Vec::new();
            for primitive in document.meshes.at(mesh).within("node", node)?.primitives.iter() {
                let Some(geometry) = Geometry::of(primitive).within("mesh", mesh)? else { continue };
                let material = material_of(primitive, variant);
                material.map(|material| document.materials.at(material)).transpose().within("mesh", mesh)?;
                plan.materials.insert(material);
                let geometry = *known.entry(geometry).or_insert_with(|| {
                    plan.geometries.push(Wanted { geometry, mesh });
                    plan.geometries.len() - 1
                });
                parts.push(PlannedPart { geometry, material });
            }
            plan.meshes.insert(mesh, parts);
        }
        Ok(plan)
    }

    /// The nodes that show a mesh: each one's index, itself and its mesh.
    fn shown(&self) -> impl Iterator<Item = (Whole, &'a Node, Whole)> {
        self.tree.nodes.iter().filter(|placed| placed.visible).filter_map(|placed| {
            let node = &self.document.nodes[placed.node.0];
            Some((placed.node, node, node.mesh?))
        })
    }

    /// Refuses geometry that is too large, as it is stored or after instancing.
    pub fn check_size(&self, buffers: &Buffers<'_>, allowance: &Allowance) -> Result<()> {
        buffers.spend(allowance)?;
        let measure = |wanted: &Wanted<'_>| wanted.geometry.measure(buffers, allowance).within("mesh", wanted.mesh);
        let sizes = self.geometries.iter().map(measure).collect::<Result<Vec<_>>>()?;
        let (mut draws, mut elements, mut posed) = (0usize, 0usize, vec![false; sizes.len()]);
        for (index, node, mesh) in self.shown() {
            let copies = node::instance_count(node, buffers).within("node", index)?.unwrap_or(1);
            let parts = &self.meshes[&mesh];
            draws = draws.saturating_add(copies.max(1).saturating_mul(parts.len().max(1)));
            limits::check(draws, MAX_DRAWS, "parts after instancing")?;
            for part in parts {
                let size = sizes[part.geometry];
                elements = elements.saturating_add(copies.saturating_mul(size.elements));
                // Each node deforms a copy of its own in every frame. The first is on a par with the mesh itself.
                if std::mem::replace(&mut posed[part.geometry], true) {
                    allowance.spend(1, size.posed_bytes)?;
                }
            }
        }
        limits::check(elements, MAX_PRIMITIVES, "triangles, lines and points after instancing")
    }
}

fn material_of(primitive: &Primitive, variant: Option<Whole>) -> Option<Whole> {
    let mappings = &primitive.extensions.variants.mappings;
    let mapping = variant.and_then(|variant| mappings.iter().find(|mapping| mapping.variants.contains(&variant)));
    mapping.map(|mapping| mapping.material).or(primitive.material)
}

/// Finds an item by its exact name, else by its name in any letter case, else by its number.
fn choose<'n>(what: &str, wanted: &str, names: impl Iterator<Item = &'n Option<String>>) -> Result<Whole> {
    let names: Vec<&str> = names.map(|name| name.as_deref().unwrap_or_default()).collect();
    let exact = names.iter().position(|name| *name == wanted);
    let any_case = || names.iter().position(|name| name.to_lowercase() == wanted.to_lowercase());
    let number = || wanted.parse().ok().filter(|&number| number < names.len());
    exact.or_else(any_case).or_else(number).map(Whole).ok_or_else(|| {
        let choices: Vec<String> =
            names.iter().enumerate().map(|(number, name)| format!("{number} {name:?}")).collect();
        let choices = if choices.is_empty() { "none".to_owned() } else { choices.join(", ") };
        invalid!("there is no {what} {wanted:?}; the file has {choices:.1000}")
    })
}
