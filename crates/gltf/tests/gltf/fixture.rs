//! Builds small glTF files.

use base64::Engine;
use pellucid_core::{Part, Scene};
use pellucid_io::{Error, LoadOptions, Loaded, Source};
use serde_json::{Value, json};

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const U32: u32 = 5125;
pub const F32: u32 = 5126;

pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

#[derive(Clone, Debug)]
pub struct File {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl File {
    /// One node with one mesh of one primitive.
    pub fn with_positions(positions: &[[f32; 3]]) -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}}]}],
            "buffers": [{"byteLength": 0}],
        });
        let mut file = Self { json, binary: Vec::new() };
        file.attribute("POSITION", "VEC3", F32, positions);
        file
    }

    pub fn triangle() -> Self {
        Self::with_positions(&TRIANGLE)
    }

    /// Sets the value at a path such as `nodes/0/name`, making what leads to it.
    pub fn set(&mut self, path: &str, value: impl Into<Value>) -> &mut Self {
        let mut place = &mut self.json;
        for step in path.split('/') {
            place = match step.parse::<usize>() {
                Ok(index) => {
                    let mut items = place.as_array().cloned().unwrap_or_default();
                    items.resize(items.len().max(index + 1), json!({}));
                    *place = items.into();
                    &mut place[index]
                }
                Err(_) => &mut place[step],
            };
        }
        *place = value.into();
        self
    }

    /// The same within the first primitive.
    pub fn primitive(&mut self, path: &str, value: impl Into<Value>) -> &mut Self {
        self.set(&format!("meshes/0/primitives/0/{path}"), value)
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let index = self.json[list].as_array().map_or(0, Vec::len);
        self.set(&format!("{list}/{index}"), item);
        index
    }

    pub fn view<T: bytemuck::Pod>(&mut self, data: &[T]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": size_of_val(data)});
        self.binary.extend(bytemuck::cast_slice(data));
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.set("buffers/0/byteLength", self.binary.len()).push("bufferViews", view)
    }

    pub fn accessor<T: bytemuck::Pod>(&mut self, element: &str, component: u32, data: &[T]) -> usize {
        let view = self.view(data);
        self.push(
            "accessors",
            json!({"bufferView": view, "type": element, "componentType": component, "count": data.len()}),
        )
    }

    pub fn attribute<T: bytemuck::Pod>(&mut self, name: &str, element: &str, component: u32, data: &[T]) -> usize {
        let accessor = self.accessor(element, component, data);
        self.primitive(&format!("attributes/{name}"), accessor);
        accessor
    }

    pub fn indices(&mut self, indices: &[u16]) -> &mut Self {
        let accessor = self.accessor("SCALAR", U16, indices);
        self.primitive("indices", accessor)
    }

    /// A texture of one texel, in the binary chunk.
    pub fn texture(&mut self, texel: [u8; 4]) -> usize {
        let view = self.view(&png(texel));
        let image = self.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
        self.push("textures", json!({"source": image}))
    }

    pub fn glb(&self) -> Vec<u8> {
        glb(self.json.to_string().as_bytes(), &self.binary)
    }

    /// As JSON text, with the buffer in a data URI.
    pub fn gltf(&self) -> String {
        self.clone().set("buffers/0/uri", data_uri(&self.binary)).json.to_string()
    }

    pub fn load_with(&self, options: &LoadOptions) -> Result<Loaded, Error> {
        pellucid_gltf::load(&Source::from_bytes("model.glb", self.glb(), options)?)
    }

    #[track_caller]
    pub fn scene(&self) -> Scene {
        let loaded = load(self.glb()).unwrap();
        assert_eq!(loaded.warnings, []);
        loaded.scene
    }

    /// The first node's first part.
    #[track_caller]
    pub fn part(&self) -> Part {
        self.scene().nodes[0].parts[0].clone()
    }

    #[track_caller]
    pub fn assert_refused(&self, words: &str) {
        assert_refused(self.glb(), words);
    }
}

pub fn load(bytes: impl Into<Vec<u8>>) -> Result<Loaded, Error> {
    pellucid_gltf::load(&Source::from_bytes("model.glb", bytes, &LoadOptions::default())?)
}

#[track_caller]
pub fn assert_refused(bytes: impl Into<Vec<u8>>, words: &str) {
    let Err(error) = load(bytes) else { panic!("loaded, where an error about {words:?} is due") };
    let message = error.to_string();
    assert!(message.starts_with("model.glb: ") && message.contains(words), "{message:?} does not say {words:?}");
}

pub fn glb(json: &[u8], binary: &[u8]) -> Vec<u8> {
    let mut json = json.to_vec();
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + json.len() + binary.len()), word(json.len()), *b"JSON"];
    [header.as_flattened(), &json, &word(binary.len()), b"BIN\0", binary].concat()
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes))
}

pub fn png(texel: [u8; 4]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&texel).unwrap();
    bytes
}

/// The position at each index in turn, which does not depend on how vertices are numbered.
pub fn corners(part: &Part) -> Vec<[f32; 3]> {
    part.mesh.indices().iter().map(|&index| part.mesh.positions()[index as usize]).collect()
}

/// Vertices whose x is their number.
pub fn row(count: usize) -> Vec<[f32; 3]> {
    (0..count).map(|k| [k as f32, 0.0, 0.0]).collect()
}
