//! Puts decoded meshes and textures together as a scene.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use pellucid_core::animation::{Joint, Skin};
use pellucid_core::{Node, Part, Scene};
use pellucid_frame::Material;
use pellucid_io::Source;

use crate::buffers::Buffers;
use crate::fault::{Result, Within};
use crate::geometry::Shape;
use crate::limits::Allowance;
use crate::plan::{Plan, PlannedPart};
use crate::schema::{self, Whole};
use crate::textures::Textures;
use crate::tree::Placed;
use crate::{animation, material, node};

pub fn scene(
    plan: &Plan<'_>,
    shapes: &[Shape],
    textures: &Textures,
    buffers: &Buffers<'_>,
    allowance: &Allowance,
    source: &Source,
) -> Result<Scene> {
    let dropped: usize = shapes.iter().map(|shape| shape.mesh.dropped()).sum();
    if dropped > 0 {
        source.warn(format_args!("dropped {dropped} triangles, lines or points with a position that is not finite"));
    }
    let convert = |index: Option<Whole>| match index {
        Some(index) => material::convert(&plan.document.materials[index.0], textures),
        None => material::convert(&schema::Material::default(), textures),
    };
    let materials = plan.materials.iter().map(|&index| (index, Arc::new(convert(index)))).collect();
    let mut builder =
        Builder { plan, shapes, buffers, allowance, materials, skins: HashMap::new(), weights: HashMap::new() };
    let nodes = plan.tree.nodes.iter().map(|placed| builder.node(placed).within("node", placed.node));
    let nodes = nodes.collect::<Result<_>>()?;
    Ok(Scene { nodes, clips: animation::clips(&plan.tree, buffers, allowance)?, ..Scene::default() })
}

/// Holds what nodes share.
struct Builder<'a> {
    plan: &'a Plan<'a>,
    shapes: &'a [Shape],
    buffers: &'a Buffers<'a>,
    allowance: &'a Allowance,
    materials: BTreeMap<Option<Whole>, Arc<Material>>,
    skins: HashMap<Whole, Skin>,
    /// Default morph weights, by mesh.
    weights: HashMap<Whole, Arc<[f64]>>,
}

impl Builder<'_> {
    fn node(&mut self, placed: &Placed) -> Result<Node> {
        let document = self.plan.document;
        let given = &document.nodes[placed.node.0];
        let (transform, matrix) = node::transform(given)?;
        let mut node = Node { parent: placed.parent, transform, matrix, ..Node::default() };
        let mut names = vec![&given.name];

        if let Some(index) = given.mesh.filter(|_| placed.visible) {
            let mesh = &document.meshes[index.0];
            names.push(&mesh.name);
            node.parts = self.plan.meshes[&index].iter().map(|part| self.part(part)).collect();
            node.instances = node::instances(given, self.buffers)?;
            node.rig.skin = given.skin.map(|skin| self.skin(skin, node.parts.len())).transpose()?;
            node.rig.weights = match (&given.weights, &mesh.weights) {
                (Some(own), _) => own.as_slice().into(),
                (None, Some(shared)) => self.weights.entry(index).or_insert_with(|| shared.as_slice().into()).clone(),
                (None, None) => Arc::default(),
            };
        }
        if let Some(index) = given.camera.filter(|_| placed.in_scene) {
            let camera = document.cameras.at(index)?;
            names.push(&camera.name);
            node.camera = Some(node::camera(camera).within("camera", index)?);
        }
        if let Some(index) = given.extensions.punctual.as_ref().filter(|_| placed.visible).map(|it| it.light) {
            node.light = node::light(document.extensions.punctual.lights.at(index)?).within("light", index)?;
        }
        if let Some(name) = names.into_iter().flatten().find(|name| !name.is_empty()) {
            // A mesh's name is copied to every unnamed node that shows it.
            self.allowance.spend(name.len(), 1)?;
            node.name.clone_from(name);
        }
        Ok(node)
    }

    fn part(&self, planned: &PlannedPart) -> Part {
        let Shape { mesh, deformer } = &self.shapes[planned.geometry];
        Part { deformer: deformer.clone(), ..Part::new(mesh.clone(), self.materials[&planned.material].clone()) }
    }

    fn skin(&mut self, index: Whole, parts: usize) -> Result<Skin> {
        let given = &self.plan.document.skins[index.0];
        // The joints are posed again for each part in every frame.
        self.allowance.spend(given.joints.len().saturating_mul(parts.max(1)), size_of::<Joint>())?;
        if !self.skins.contains_key(&index) {
            self.skins.insert(index, animation::skin(given, &self.plan.tree, self.buffers).within("skin", index)?);
        }
        Ok(self.skins[&index].clone())
    }
}
