//! The choice of a loader for any input.

use std::path::Path;

use pellucid_io::{Error, LoadOptions, Loaded, Result, Source};

use crate::build::Files;
use crate::{Demo, text};

/// The extensions that [`load`] reads, in lower case.
pub const EXTENSIONS: [&str; 6] = ["gltf", "glb", "obj", "stl", "ply", "toml"];

/// First bytes that leave no doubt, what they show, and the extensions that go with them.
const SIGNATURES: [(&[u8], &str, &[&str]); 10] = [
    (b"glTF\x02\0\0\0", "a binary glTF file", &["glb", "gltf"]),
    (b"ply\n", "a PLY file", &["ply"]),
    (b"ply\r", "a PLY file", &["ply"]),
    (b"\x89PNG", "a PNG picture", &[]),
    (b"\xff\xd8\xff", "a JPEG picture", &[]),
    (b"PK\x03\x04", "a ZIP archive (or a 3MF or USDZ file)", &[]),
    (b"\x1f\x8b\x08", "a gzip archive", &[]),
    (b"Kaydara FBX", "an FBX file", &[]),
    (b"BLENDER", "a Blender file", &[]),
    (b"ISO-10303-21", "a STEP file", &[]),
];

/// Loads a glTF, GLB, OBJ, STL, PLY or scene file by its extension, in any letter case, or `demo:NAME`.
pub fn load(input: impl AsRef<Path>, options: &LoadOptions) -> Result<Loaded> {
    let input = input.as_ref();
    match Demo::from_input(input) {
        Some(demo) => demo?.load(),
        None => load_source(&Source::open(input, options).map_err(suggest_demo)?),
    }
}

fn suggest_demo(error: Error) -> Error {
    match error.file.to_str().and_then(|name| Demo::find(name).ok()) {
        Some(demo) => Error { cause: format!("{}; the built-in scene is demo:{}", error.cause, demo.name), ..error },
        None => error,
    }
}

/// Loads an open file, or bytes in memory, by the extension of its name.
pub fn load_source(source: &Source) -> Result<Loaded> {
    let mislabelled = check_label(source);
    match source.extension().as_str() {
        // A binary STL's header may hold anything.
        "stl" => pellucid_io::stl::load(source).or_else(|error| mislabelled.and(Err(error))),
        extension => mislabelled.and_then(|()| match extension {
            "gltf" | "glb" => pellucid_gltf::load(source),
            "obj" => pellucid_io::obj::load(source),
            "toml" => text::load(Files { source, embedded: &[] }),
            "ply" => pellucid_io::ply::load(source),
            _ => Err(source.error(format!("the name does not tell the format; {}", formats()))),
        }),
    }
}

/// Whether a path's extension is that of a model: any that [`load`] reads but `toml`, which many other files share.
pub fn is_model(path: impl AsRef<Path>) -> bool {
    let extension = path.as_ref().extension().unwrap_or_default();
    EXTENSIONS.iter().any(|known| *known != "toml" && extension.eq_ignore_ascii_case(known))
}

fn check_label(source: &Source) -> Result<()> {
    let head = source.head()?;
    match SIGNATURES.iter().find(|(signature, ..)| head.starts_with(signature)) {
        Some((_, what, [])) => Err(source.error(format!("this is {what}; {}", formats()))),
        Some((_, what, extensions)) if !extensions.contains(&source.extension().as_str()) => {
            Err(source.error(format!("this is {what}; rename it to end in .{}", extensions[0])))
        }
        _ => Ok(()),
    }
}

fn formats() -> String {
    format!("pellucid reads .{}", EXTENSIONS.join(", ."))
}
