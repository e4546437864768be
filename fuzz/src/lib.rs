//! What the fuzz targets share.

use std::sync::Once;

use pellucid_io::{LoadOptions, Loaded, Result, Source};

/// Opens bytes as a file, with all work on this thread, so that coverage is the same each time.
pub fn open(bytes: &[u8], options: &LoadOptions) -> Result<Source> {
    static POOL: Once = Once::new();
    POOL.call_once(|| rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap());
    Source::from_bytes("input", bytes, options)
}

/// Loads bytes. They may be refused, but whatever loads must be fit to draw.
pub fn check(load: fn(&Source) -> Result<Loaded>, bytes: &[u8], options: &LoadOptions) {
    let loaded = match open(bytes, options).and_then(|source| load(&source)) {
        Ok(loaded) => loaded,
        Err(error) => return assert!(!error.cause.contains("changed while"), "two passes disagree: {error}"),
    };
    for (number, node) in loaded.scene.nodes.iter().enumerate() {
        assert!(node.parent.is_none_or(|parent| parent < number) && node.transform.translation.is_finite());
        for part in &node.parts {
            let (mesh, material) = (&part.mesh, &part.material);
            assert!(mesh.colors().as_flattened().iter().chain(&material.color).all(|c| (0.0..=1.0).contains(c)));
            assert!(mesh.normals().as_flattened().iter().chain(mesh.uvs(0).as_flattened()).all(|c| c.is_finite()));
            assert!([material.roughness, material.metallic, material.specular].iter().all(|c| (0.0..=1.0).contains(c)));
            assert!(material.emissive.iter().all(|c| c.is_finite()));
            assert!(material.maps.values().all(|texture| texture.transform.is_finite()));
        }
    }
}
