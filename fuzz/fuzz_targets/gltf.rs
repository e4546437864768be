//! Loads any bytes as glTF, and makes a frame of whatever loads.

#![no_main]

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
    if let Ok(loaded) = pellucid_fuzz::open(&bytes, &Default::default()).and_then(|file| pellucid_gltf::load(&file)) {
        pellucid_fuzz::stage(&loaded.scene, bytes.len());
    }
});
