//! Loads any bytes as glTF, and poses whatever loads.

#![no_main]

use pellucid_core::animation::Pose;
use pellucid_io::{LoadOptions, Source};

/// Rewrites a GLB's chunk lengths, so that a mutation which adds or removes bytes still gets past the container.
fn mend_lengths(bytes: &mut [u8]) {
    let Some(tag) = bytes.windows(4).position(|word| word == b"BIN\0").filter(|&tag| tag >= 24) else { return };
    for (at, length) in [(8, bytes.len()), (12, tag - 24), (tag - 4, bytes.len() - tag - 4)] {
        bytes[at..at + 4].copy_from_slice(&(length as u32).to_le_bytes());
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    mend_lengths(&mut bytes);
    let Ok(source) = Source::from_bytes("fuzz.glb", bytes, &LoadOptions::default()) else { return };
    let Ok(pellucid_io::Loaded { scene, .. }) = pellucid_gltf::load(&source) else { return };
    let pose = Pose::new(&scene, scene.clips.len().checked_sub(1), 0.7, |_, world| world);
    for (index, node) in scene.nodes.iter().enumerate() {
        node.parts.iter().for_each(|part| drop(pose.shape(&scene, index, part)));
    }
});
