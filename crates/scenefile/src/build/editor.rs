//! A scene that a program builds and changes, node by node, with the keys of scene files.
//!
//! Each node is made afresh from what it was loaded as and the keys that it and its ancestors have now. So the
//! order of changes does not matter, and a change that fails leaves nothing behind.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use pellucid_core::{Generator, Node, Part, Scene, Transform};
use pellucid_frame::{Image, Material, Mesh};
use serde::{Deserialize, Deserializer};

use super::geometry::Shapes;
use super::style::Pictures;
use super::{emitter, light, motion};
use crate::fault::{At, Built, ensure};
use crate::format::{Holder, Look, Members, Place, Table};

/// Which table of a scene file some keys come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The place and look keys of `[[object]]`: for a group, a loaded node or supplied geometry.
    Holder,
    /// `[[object]]`, for a built-in shape.
    Shape,
    /// `[[emitter]]`.
    Emitter,
    /// `[[light]]`.
    Light,
}

/// The keys of one node.
#[derive(Clone, Debug, Default)]
pub struct Keys {
    /// The textures, under the names that the keys give in place of paths.
    pub images: Vec<(String, Arc<Image>)>,
    /// The keys that every kind has.
    common: Holder,
    /// The whole table of a shape, an emitter or a light.
    table: Members,
}

impl Keys {
    /// Reads them from any self-describing value.
    pub fn read<'de, D: Deserializer<'de>>(kind: Kind, from: D) -> Result<Self, D::Error> {
        let mut table = Members::default();
        match kind {
            Kind::Holder => return Ok(Self { common: Holder::deserialize(from)?, ..Self::default() }),
            Kind::Shape => table.object = Some(vec![Deserialize::deserialize(from)?]),
            Kind::Emitter => table.emitter = Some(vec![Deserialize::deserialize(from)?]),
            Kind::Light => table.light = Some(vec![Deserialize::deserialize(from)?]),
        }
        let mut common = Holder::default();
        for object in table.object.iter().flatten() {
            common = Holder { billboard: object.billboard, place: object.place.clone(), look: object.look.clone() };
        }
        for emitter in table.emitter.iter().flatten() {
            (common.place, common.look) = (emitter.place.clone(), emitter.look.clone());
        }
        for light in table.light.iter().flatten() {
            common.place = light.place.clone();
        }
        Ok(Self { common, table, images: Vec::new() })
    }
}

/// Geometry that a program supplies, and the point in the node that its positions are measured from.
#[derive(Clone)]
pub enum Content {
    /// For a node that has parts, one in place of each. Otherwise they are its parts.
    Meshes(Vec<Arc<Mesh>>, DVec3),
    /// Gives the node's generator for a material.
    Generated(Arc<dyn Fn(Arc<Material>) -> Arc<dyn Generator> + Send + Sync>, DVec3),
}

/// All that one node is made from.
#[derive(Clone, Default)]
struct Entry {
    loaded: Node,
    keys: Keys,
    content: Option<Content>,
    hidden: bool,
}

/// A scene that is built and changed with the keys of scene files. Nodes are known by their place in it.
///
/// An error is a message, and leaves the scene as it was. A place that the scene lacks is a panic.
#[derive(Default)]
pub struct Editor {
    scene: Arc<Scene>,
    entries: Vec<Entry>,
    children: Vec<Vec<usize>>,
    shapes: Shapes,
}

impl Editor {
    /// Starts from a loaded scene.
    pub fn new(scene: Scene) -> Self {
        let mut editor = Self { scene: Arc::new(scene), ..Self::default() };
        editor.enter_new_nodes();
        editor
    }

    /// The scene as it is now. A clone is a snapshot that later changes leave alone.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    /// The nodes directly under one.
    pub fn children(&self, node: usize) -> &[usize] {
        &self.children[node]
    }

    /// Adds a node, with a model's nodes under it, and gives its place. The model's cameras are left out.
    pub fn add(
        &mut self,
        parent: Option<usize>,
        keys: Keys,
        content: Option<Content>,
        mut model: Scene,
    ) -> Result<usize, String> {
        let entry = Entry { loaded: Node { parent, ..Node::default() }, keys, content, hidden: false };
        // Whatever can fail does so here: the model's nodes only inherit what this one has.
        self.make(&entry).map_err(|fault| fault.to_string())?;
        model.nodes.iter_mut().for_each(|node| node.camera = None);
        let (place, scene) = (self.entries.len(), Arc::make_mut(&mut self.scene));
        scene.nodes.push(entry.loaded.clone());
        scene.append(model, Some(place));
        self.enter_new_nodes();
        self.change(place, |blank| *blank = entry).map(|()| place)
    }

    /// Replaces all of a node's keys, and its geometry if that is given. Its descendants take the look keys that they
    /// leave out from it.
    pub fn set(&mut self, node: usize, keys: Keys, content: Option<Content>) -> Result<(), String> {
        self.change(node, |entry| (entry.keys, entry.content) = (keys, content.or(entry.content.take())))
    }

    /// Replaces the geometry of a node.
    pub fn set_content(&mut self, node: usize, content: Content) -> Result<(), String> {
        self.change(node, |entry| entry.content = Some(content))
    }

    /// Hides or shows a node and its descendants. They keep their ids.
    pub fn set_hidden(&mut self, node: usize, hidden: bool) -> Result<(), String> {
        self.change(node, |entry| entry.hidden = hidden)
    }

    /// Draws a node once for each transform within it, or once.
    pub fn set_instances(&mut self, node: usize, instances: Option<Arc<[DAffine3]>>) -> Result<(), String> {
        self.change(node, |entry| entry.loaded.instances = instances)
    }

    /// Replaces a node's transform, and drops its position, rotation and scale keys.
    pub fn set_matrix(&mut self, node: usize, matrix: DAffine3) {
        let Entry { loaded, keys: Keys { common: Holder { place, .. }, .. }, .. } = &mut self.entries[node];
        (loaded.matrix, place.position, place.rotation, place.scale) = (Some(matrix), None, None, None);
        Arc::make_mut(&mut self.scene).nodes[node].matrix = Some(matrix);
    }

    fn enter_new_nodes(&mut self) {
        for (place, node) in self.scene.nodes.iter().enumerate().skip(self.entries.len()) {
            self.entries.push(Entry { loaded: node.clone(), ..Entry::default() });
            self.children.push(Vec::new());
            node.parent.iter().for_each(|&parent| self.children[parent].push(place));
        }
    }

    fn change(&mut self, node: usize, edit: impl FnOnce(&mut Entry)) -> Result<(), String> {
        let before = self.entries[node].clone();
        edit(&mut self.entries[node]);
        self.remake(node).map_err(|fault| {
            self.entries[node] = before;
            fault.to_string()
        })
    }

    fn remake(&mut self, top: usize) -> Built<()> {
        let (mut waiting, mut made) = (vec![(top, self.heritage(self.entries[top].loaded.parent))], Vec::new());
        while let Some((place, above)) = waiting.pop() {
            let heritage = above.below(&self.entries[place]);
            made.push((place, self.entries[place].node(&heritage, &mut self.shapes)?));
            waiting.extend(self.children[place].iter().map(|&child| (child, heritage.clone())));
        }
        let scene = Arc::make_mut(&mut self.scene);
        made.into_iter().for_each(|(place, node)| scene.nodes[place] = node);
        Ok(())
    }

    fn make(&mut self, entry: &Entry) -> Built<Node> {
        entry.node(&self.heritage(entry.loaded.parent).below(entry), &mut self.shapes)
    }

    fn heritage(&self, node: Option<usize>) -> Heritage {
        let line: Vec<_> = std::iter::successors(node, |&node| self.entries[node].loaded.parent).collect();
        line.into_iter().rev().fold(Heritage::default(), |above, node| above.below(&self.entries[node]))
    }
}

/// What a node has, from itself and its ancestors, and hands down.
#[derive(Clone, Default)]
struct Heritage {
    look: Look,
    images: Vec<(String, Arc<Image>)>,
    hidden: bool,
}

impl Heritage {
    fn below(&self, entry: &Entry) -> Self {
        let mut look = entry.keys.common.look.clone();
        look.inherit(&self.look);
        Self { look, images: [&entry.keys.images[..], &self.images].concat(), hidden: self.hidden || entry.hidden }
    }
}

impl Entry {
    fn node(&self, Heritage { look, images, hidden }: &Heritage, shapes: &mut Shapes) -> Built<Node> {
        let Keys { common, table, .. } = &self.keys;
        let pictures = Pictures::supplied(table, look, images)?;
        let style = pictures.style(look.clone())?;
        let mut node = placed(&self.loaded, &common.place)?;
        node.billboard = common.billboard.map(|billboard| billboard.0).or(node.billboard);
        if !look.given().is_empty() {
            node.parts.iter_mut().for_each(|part| part.material = Arc::new(style.over(&part.material)));
        }
        for object in table.object.iter().flatten() {
            let plain = object.model.is_none() && object.members.given().is_empty();
            ensure(plain, "models and members are added one by one, with a parent")?;
            node.parts = shapes.parts(object, look, &pictures)?;
        }
        for table in table.emitter.iter().flatten() {
            node.generator = Some(Arc::new(emitter::build(table, look, &pictures)?));
        }
        for table in table.light.iter().flatten() {
            node.light = light::node(table)?.light;
        }
        match &self.content {
            Some(Content::Generated(generator, _)) => node.generator = Some(generator(Arc::new(style.material("")))),
            Some(Content::Meshes(meshes, _)) if node.parts.is_empty() => {
                let has_uvs = meshes.iter().all(|mesh| mesh.uv_sets() > 0 || mesh.primitive_count() == 0);
                ensure(has_uvs || common.look.texture.is_none(), "a mesh needs uvs to show a texture").at("texture")?;
                let material = Arc::new(style.material(""));
                node.parts = meshes.iter().map(|mesh| Part::new(mesh.clone(), material.clone())).collect();
            }
            Some(Content::Meshes(meshes, _)) => {
                node.parts.iter_mut().zip(meshes).for_each(|(part, mesh)| part.mesh = mesh.clone());
            }
            None => {}
        }
        if let Some(Content::Meshes(_, origin) | Content::Generated(_, origin)) = self.content
            && origin != DVec3::ZERO
        {
            let instances = node.instances.as_deref().unwrap_or(&[DAffine3::IDENTITY]).iter();
            node.instances = Some(instances.map(|place| *place * DAffine3::from_translation(origin)).collect());
        }
        if *hidden {
            // It keeps its parts, so that names still match and other parts keep their distinct colours.
            (node.instances, node.light) = (Some([].into()), None);
        }
        Ok(node)
    }
}

/// A node with what the place keys say instead of what it had.
fn placed(base: &Node, place: &Place) -> Built<Node> {
    ensure(place.copies.is_none(), "only a scene file has copies; give the part instances").at("copies")?;
    let Node { name, transform: given, rig, .. } = motion::node(place, &base.name)?;
    let mut node = Node { name, ..base.clone() };
    if place.rotation.is_some() || place.scale.is_some() {
        let own = node.rest_transform();
        node.matrix = None;
        let rotation = if place.rotation.is_some() { given.rotation } else { own.rotation };
        node.transform = Transform { rotation, scale: place.scale.map_or(own.scale, |_| given.scale), ..own };
    }
    if place.position.is_some() {
        node.transform.translation = given.translation;
        node.matrix.iter_mut().for_each(|matrix| matrix.translation = given.translation);
    }
    node.rig.spin = if place.spin.is_some() { rig.spin } else { node.rig.spin };
    node.rig.tracks = if place.keyframes.is_some() { rig.tracks } else { node.rig.tracks };
    Ok(node)
}
