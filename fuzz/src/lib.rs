//! What the fuzz targets share.

use std::sync::Once;

use pellucid_core::{Offset, RenderOptions, Scene, Section};
use pellucid_io::{LoadOptions, Loaded, Result, Source};

/// Opens bytes as a file, whose name matters only for a scene file, with all work on this thread, so that coverage is the same each time.
pub fn open(bytes: &[u8], options: &LoadOptions) -> Result<Source> {
    static POOL: Once = Once::new();
    POOL.call_once(|| rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap());
    Source::from_bytes("input.toml", bytes, options)
}

/// Makes a frame, with the figure options that the bits of `choice` pick. It may be refused, but its camera is finite.
pub fn stage(scene: &Scene, choice: usize) {
    let on = |bit: u32| (choice >> bit & 1 == 1).then_some(true);
    let plane = Section { normal: [1.0, 1.0, 0.0].into(), offset: Offset::Share(0.5) };
    let section = Vec::from_iter(on(1).and(Some(plane)));
    let (edges, outline, caps, time) = (on(0), on(0), on(1), on(2).map(|_| 0.7));
    let options = RenderOptions { edges, outline, caps, section, time, ..RenderOptions::default() };
    if let Ok(frame) = pellucid_core::prepare(scene, &options, 0) {
        let view = frame.view;
        assert!(view.eye.is_finite() && view.rotation.is_finite() && view.focal.is_finite(), "{view:?}");
        assert!(view.near < view.far, "{view:?}");
    }
}

/// Loads bytes. They may be refused, but whatever loads must be fit to draw.
pub fn check(load: fn(&Source) -> Result<Loaded>, bytes: &[u8], options: &LoadOptions) {
    let loaded = match open(bytes, options).and_then(|source| load(&source)) {
        Ok(loaded) => loaded,
        Err(error) => return assert!(!error.cause.contains("changed while"), "two passes disagree: {error}"),
    };
    stage(&loaded.scene, bytes.len());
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
