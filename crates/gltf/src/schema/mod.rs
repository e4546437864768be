//! The parts of glTF's JSON that affect a picture, as the file gives them. Nothing here is checked yet.

mod data;
mod looks;
mod scene;
mod values;

use serde::Deserialize;

pub use data::*;
pub use looks::*;
pub use scene::*;
pub use values::{Kind, List, Whole};

use crate::limits::{MAX_ACCESSORS, MAX_NODES};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a glTF object")]
pub struct Document {
    pub asset: Option<Asset>,
    pub extensions_used: List<String>,
    pub extensions_required: List<String>,
    pub extensions: DocumentExtensions,
    pub scene: Option<Whole>,
    pub scenes: List<Scene>,
    pub nodes: List<Node, MAX_NODES>,
    pub cameras: List<Camera>,
    pub skins: List<Skin>,
    pub animations: List<Animation>,
    pub meshes: List<Mesh, MAX_NODES>,
    pub accessors: List<Accessor, MAX_ACCESSORS>,
    pub buffer_views: List<BufferView, MAX_ACCESSORS>,
    pub buffers: List<Buffer>,
    pub materials: List<Material>,
    pub textures: List<Texture>,
    pub samplers: List<Sampler>,
    pub images: List<Image>,
}

/// As much of a document as every version of glTF has in common.
#[derive(Deserialize)]
pub struct AnyVersion {
    pub asset: Option<Asset>,
}

#[derive(Deserialize)]
pub struct Asset {
    /// A string by the specification, and a number from some exporters.
    pub version: Option<serde_json::Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct DocumentExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub punctual: Lights,
    #[serde(rename = "KHR_materials_variants")]
    pub variants: Variants,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Lights {
    pub lights: List<Light>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Variants {
    pub variants: List<Variant>,
}

#[derive(Deserialize)]
pub struct Variant {
    pub name: Option<String>,
}

macro_rules! kinds {
    ($($kind:ty: $name:literal),* $(,)?) => { $(impl Kind for $kind { const NAME: &str = $name; })* };
}

kinds! {
    Accessor: "accessor",
    AnimationSampler: "sampler",
    Buffer: "buffer",
    BufferView: "buffer view",
    Camera: "camera",
    Image: "image",
    Light: "light",
    Material: "material",
    Mesh: "mesh",
    Node: "node",
    Sampler: "sampler",
    Scene: "scene",
    Skin: "skin",
    Texture: "texture",
}
