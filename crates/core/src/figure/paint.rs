//! A part's look and state after the options have had their say.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DAffine3;
use pellucid_frame::{Blend, Cull, Draw, Map, Material, Mesh, State, Topology};

use super::Style;
use super::edges::{DEFAULT_LINE_WIDTH, crease_cosine};
use super::smooth::smooth;
use crate::{Color, Part, RenderOptions};

const DEFAULT_POINT_SIZE: f64 = 3.0;
/// The share of what lies behind clear glass that shows when there is no light to draw glass by.
const UNLIT_GLASS: f32 = 0.75;
/// In linear light: 231 of 255.
const NEARLY_WHITE: f32 = 0.8;

/// A part, ready to be drawn anywhere.
#[derive(Debug)]
pub(crate) struct Painted {
    pub part: Part,
    state: State,
    opacity: f32,
    width: f32,
}

impl Painted {
    pub fn draw(&self, mesh: Arc<Mesh>, transform: DAffine3, id: u32) -> Draw {
        let Self { state, opacity, width, .. } = *self;
        Draw { mesh, material: self.part.material.clone(), transform, state, opacity, width, lift: 0.0, id }
    }

    /// Whether it is white, or nearly so, all over and with no shading.
    pub fn is_flat_white(&self) -> bool {
        let Part { mesh, material, .. } = &self.part;
        let is_white = |color: &[f32; 4]| color[..3].iter().all(|&channel| channel > NEARLY_WHITE);
        let unshaded = material.unlit || (mesh.topology() != Topology::Triangles && mesh.normals().is_empty());
        let plain = !material.maps.contains_key(&Map::Color);
        unshaded && plain && is_white(&material.color) && mesh.colors().iter().all(is_white)
    }
}

/// A material, and the bits of its new colour.
type Restyling = (*const Material, Option<[u32; 4]>);
/// A mesh, whether it is smoothed, and whether it loses its colours.
type Reshaping = (*const Mesh, bool, bool);

/// Applies styles. Parts that shared a material or a mesh still do afterwards.
pub(crate) struct Painter<'a> {
    options: &'a RenderOptions,
    /// Each entry keeps its original alive, so that no other can take its address.
    materials: HashMap<Restyling, [Arc<Material>; 2]>,
    meshes: HashMap<Reshaping, [Arc<Mesh>; 2]>,
}

impl<'a> Painter<'a> {
    pub fn new(options: &'a RenderOptions) -> Self {
        Self { options, materials: HashMap::new(), meshes: HashMap::new() }
    }

    pub fn paint(&mut self, part: &Part, style: &Style) -> Painted {
        let (options, material) = (self.options, &part.material);
        let Draw { state, .. } = Draw::new(part.mesh.clone(), material.clone(), DAffine3::IDENTITY, 1);
        let (state, opacity) = restate(state, material, style, options);
        let unlit = options.unlit == Some(true) && !material.unlit;
        let width = match part.mesh.topology() {
            Topology::Points => options.point_size.unwrap_or(DEFAULT_POINT_SIZE),
            _ => options.line_width.unwrap_or(DEFAULT_LINE_WIDTH),
        };
        let mut part = part.clone();
        if unlit || style.color.is_some() {
            let key = (Arc::as_ptr(material), style.color.map(|color| color.0.map(f32::to_bits)));
            let restyled = || [material.clone(), Arc::new(restyle(material, unlit, style.color))];
            part.material = self.materials.entry(key).or_insert_with(restyled)[1].clone();
        }
        let faceted = part.mesh.topology() == Topology::Triangles && part.mesh.normals().is_empty();
        let smoothed = options.smooth == Some(true) && faceted && part.deformer.is_none();
        let bleached = style.color.is_some() && !part.mesh.colors().is_empty();
        if smoothed || bleached {
            let crease = smoothed.then(|| crease_cosine(options));
            let reshaped = || [part.mesh.clone(), reshape(&part.mesh, crease, bleached)];
            let key = (Arc::as_ptr(&part.mesh), smoothed, bleached);
            part.mesh = self.meshes.entry(key).or_insert_with(reshaped)[1].clone();
        }
        Painted { part, state, opacity, width: material.width.unwrap_or(width as f32) }
    }
}

/// A material's own state after a style, and what its alpha is multiplied by.
pub(super) fn restate(mut state: State, material: &Material, style: &Style, options: &RenderOptions) -> (State, f32) {
    let mut opacity = style.opacity.unwrap_or(1.0) as f32 * style.color.map_or(1.0, |color| color.0[3]);
    let unlit = options.unlit == Some(true) && !material.unlit;
    if unlit {
        opacity *= glass_alpha(material);
    }
    if opacity < 1.0 && state.blend.is_off() {
        state.blend = Blend::OVER;
    }
    // Looking into a thing, or into its cut, shows the backs of its far faces.
    if style.opacity.is_some() || opacity < 1.0 || !options.section.is_empty() {
        state.cull = Cull::None;
    }
    let state = State {
        blend: style.blend.unwrap_or(state.blend),
        alpha_test: style.alpha_test.unwrap_or(state.alpha_test),
        depth: style.depth.unwrap_or(state.depth),
        cull: style.cull.unwrap_or(state.cull),
    };
    (state, opacity)
}

/// The alpha that stands in for a material's transmission where it is not drawn as glass.
pub(super) fn glass_alpha(material: &Material) -> f32 {
    if material.is_glass() { 1.0 - UNLIT_GLASS * material.transmission.min(1.0) } else { 1.0 }
}

/// A coloured part becomes plain paint, so that the colour reads as typed, but keeps its holes and its relief.
fn restyle(original: &Material, unlit: bool, color: Option<Color>) -> Material {
    let mut material = Material { unlit: unlit || original.unlit, ..original.clone() };
    let Some(color) = color else { return material };
    material.color[..3].copy_from_slice(&color.linear()[..3]);
    if let Some(texture) = material.maps.remove(&Map::Color).filter(|texture| texture.image.is_translucent()) {
        material.maps.entry(Map::Opacity).or_insert(texture);
    }
    material.maps.retain(|map, _| !matches!(map, Map::MetalRoughness | Map::SpecularGlossiness | Map::Emissive));
    let roughness = if material.is_glass() { material.roughness } else { Material::default().roughness };
    Material { metallic: 0.0, roughness, emissive: [0.0; 3], specular_glossiness: None, ..material }
}

/// The same mesh, smoothed up to a crease's cosine if one is given, and if `bleached`, with white vertex colours.
fn reshape(mesh: &Arc<Mesh>, crease: Option<f64>, bleached: bool) -> Arc<Mesh> {
    let mut data = crease.map_or_else(|| mesh.to_data(), |crease| smooth(mesh, crease));
    if bleached {
        data.colors.iter_mut().for_each(|color| color[..3].fill(1.0));
    }
    Mesh::new(data).map_or_else(|_| mesh.clone(), Arc::new)
}
