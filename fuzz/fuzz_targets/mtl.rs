#![no_main]

use std::sync::LazyLock;

use pellucid_io::{LoadOptions, OutputOptions, Picture};
use tempfile::TempDir;

const MODEL: &[u8] = b"mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\nusemtl b\nf 3 2 1\n";

/// Holds the library, and textures for it to name. They are a level down, so that `..` stays in this folder too.
static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    let texels = [[9, 9, 9, 255], [200, 90, 0, 255], [128, 128, 255, 99]];
    for (name, size, texels) in [("a.png", [2, 1], &texels[..2]), ("t/b c.png", [1, 3], &texels[..])] {
        let path = folder.path().join("model").join(name);
        pellucid_io::write_picture(path, Picture::srgb(size, texels), &OutputOptions::default()).unwrap();
    }
    folder
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let root = FOLDER.path().join("model");
    std::fs::write(root.join("m.mtl"), bytes).unwrap();
    pellucid_fuzz::check(pellucid_io::obj::load, MODEL, &LoadOptions { root: Some(root), ..Default::default() });
});
