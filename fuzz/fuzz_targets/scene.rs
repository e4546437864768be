//! Loads any bytes as a scene file, and makes a frame of whatever loads.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = pellucid_fuzz::open(bytes, &Default::default());
    if let Ok(loaded) = file.and_then(|file| pellucid_scenefile::load_source(&file)) {
        pellucid_fuzz::stage(&loaded.scene, bytes.len());
    }
});
