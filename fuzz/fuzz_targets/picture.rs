#![no_main]

use pellucid_io::{ImageRequest, LoadOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let model = pellucid_fuzz::open(b"model", &LoadOptions::default()).unwrap();
    let _ = model.image(ImageRequest { color_key: Some([0; 3]), ..ImageRequest::embedded("image", bytes) });
});
