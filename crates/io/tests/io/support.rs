//! Files to load, and plain views of what was loaded.

use std::path::PathBuf;

use glam::{DVec3, Vec3};
use pellucid_core::Part;
use pellucid_frame::Topology;
use pellucid_io::{LoadOptions, Loaded, OutputOptions, Picture, Result, Source};
use tempfile::TempDir;

/// Linear light of the sRGB value 0.5, and of 128/255.
pub const HALF: f32 = 0.214_041;
pub const BYTE_128: f32 = 0.215_861;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }

    pub fn names(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn open(&self, name: &str) -> Source {
        Source::open(self.path(name), &LoadOptions::default()).unwrap()
    }
}

/// Picks the loader by the extension.
pub fn load_source(source: &Source) -> Result<Loaded> {
    match source.extension().as_str() {
        "obj" => pellucid_io::obj::load(source),
        "stl" => pellucid_io::stl::load(source),
        _ => pellucid_io::ply::load(source),
    }
}

pub fn try_load(name: &str, bytes: impl AsRef<[u8]>) -> Result<Loaded> {
    load_source(&Source::from_bytes(name, bytes.as_ref(), &LoadOptions::default())?)
}

pub fn load(name: &str, bytes: impl AsRef<[u8]>) -> Loaded {
    try_load(name, bytes).unwrap()
}

/// The message with which a file is refused.
pub fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> String {
    try_load(name, bytes).map(|loaded| triangles(&loaded)).unwrap_err().to_string()
}

pub fn parts(loaded: &Loaded) -> Vec<&Part> {
    loaded.scene.nodes.iter().flat_map(|node| &node.parts).collect()
}

pub fn warnings(loaded: &Loaded) -> String {
    loaded.warnings.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}

/// An attribute at each corner in turn.
pub fn at_corners<T: Copy>(part: &Part, attribute: &[T]) -> Vec<T> {
    part.mesh.indices().iter().map(|&index| attribute[index as usize]).collect()
}

/// The corners of all primitives of one kind, where the file put them.
pub fn corners(loaded: &Loaded, topology: Topology) -> Vec<DVec3> {
    let origin = loaded.scene.nodes[0].transform.translation;
    let parts = parts(loaded).into_iter().filter(|part| part.mesh.topology() == topology);
    let positions = parts.flat_map(|part| at_corners(part, part.mesh.positions()));
    positions.map(|position| Vec3::from(position).as_dvec3() + origin).collect()
}

pub fn triangles(loaded: &Loaded) -> Vec<[DVec3; 3]> {
    corners(loaded, Topology::Triangles).as_chunks().0.to_vec()
}

/// Each triangle's area as seen from +Z, negative if it faces away.
pub fn areas(loaded: &Loaded) -> Vec<f64> {
    triangles(loaded).iter().map(|&[a, b, c]| (b - a).cross(c - a).z / 2.0).collect()
}

pub fn png(size: [u32; 2], texels: &[[u8; 4]]) -> Vec<u8> {
    pellucid_io::encode_png(Picture::srgb(size, texels), &OutputOptions::default()).unwrap()
}

pub fn binary_stl(header: &[u8], triangles: &[([[f32; 3]; 3], u16)]) -> Vec<u8> {
    let mut bytes = header.to_vec();
    bytes.resize(80, b' ');
    bytes.extend((triangles.len() as u32).to_le_bytes());
    for (corners, attribute) in triangles {
        bytes.extend([0.0; 3].iter().chain(corners.as_flattened()).flat_map(|value| value.to_le_bytes()));
        bytes.extend(attribute.to_le_bytes());
    }
    bytes
}

/// A PLY file from its declarations and its records, whose values each have a type: `B`, `h`, `i`, `f` or `d`.
pub fn ply(format: &str, declarations: &str, records: &[Vec<(char, f64)>]) -> Vec<u8> {
    let mut bytes = format!("ply\nformat {format} 1.0\n{declarations}\nend_header\n").into_bytes();
    for record in records {
        for &(kind, value) in record {
            let mut encoded = match kind {
                _ if format == "ascii" => format!("{value} ").into_bytes(),
                'B' => vec![value as u8],
                'h' => (value as i16).to_le_bytes().into(),
                'i' => (value as i32).to_le_bytes().into(),
                'f' => (value as f32).to_le_bytes().into(),
                _ => value.to_le_bytes().into(),
            };
            if format == "binary_big_endian" {
                encoded.reverse();
            }
            bytes.extend(encoded);
        }
        bytes.extend((format == "ascii").then_some(b'\n'));
    }
    bytes
}

pub const PLY_FORMATS: [&str; 3] = ["ascii", "binary_little_endian", "binary_big_endian"];

/// Values with the types that `kinds` gives in turn; its last one repeats.
pub fn record(kinds: &str, values: &[f64]) -> Vec<(char, f64)> {
    kinds.chars().chain(std::iter::repeat(kinds.chars().last().unwrap())).zip(values.iter().copied()).collect()
}

#[track_caller]
pub fn assert_near(actual: &[f32], expected: &[f32]) {
    let near = actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4);
    assert!(near, "{actual:?} is not {expected:?}");
}

#[track_caller]
pub fn assert_says(message: impl ToString, words: &str) {
    assert!(message.to_string().contains(words), "{:?} does not say {words:?}", message.to_string());
}
