//! Files as they are really saved read the same as clean ones.

use std::fs;
use std::path::Path;

use pellucid_frame::Map;
use pellucid_io::{Error, ErrorKind, LoadOptions, Loaded, Source};
use serde_json::json;

use crate::fixture::*;

fn open(path: &Path, options: &LoadOptions) -> Result<Loaded, Error> {
    pellucid_gltf::load(&Source::open(path, options)?)
}

#[test]
fn untidy_files_read_as_the_clean_one() {
    let file = File::triangle();
    let (text, uri) = (file.gltf(), data_uri(&file.binary));
    let json = file.json.to_string();
    let escaped: String = file.binary.iter().map(|byte| format!("%{byte:02x}")).collect();
    let forms: [Vec<u8>; _] = [
        format!("\u{feff}\r\n{}\r\n", text.replace(",\"", ",\r\n\t\"")).into(),
        text.replace("\"count\":3", "\"count\":0.3e1").replace("\"mesh\":0", "\"mesh\":0.0,\"name\":null").into(),
        text.replace("\"2.0\"", "2").into(),
        text.replace(&uri, &format!("{}\\n{}", &uri[..50], &uri[50..])).into(),
        text.replace(&uri, &format!("DATA:,{escaped}")).into(),
        [b"{\"extras\":\"caf\xe9\",", &text.as_bytes()[1..]].concat(),
        glb(format!("{json}\0\0\0\0{}", "\0".repeat(4 - json.len() % 4)).as_bytes(), &file.binary),
        [file.glb(), b"trailing bytes".to_vec()].concat(),
    ];
    for (number, form) in forms.into_iter().enumerate() {
        let loaded = load(form).unwrap_or_else(|error| panic!("form {number}: {error}"));
        assert_eq!(corners(&loaded.scene.nodes[0].parts[0]), TRIANGLE, "form {number}");
    }
}

#[test]
fn references_are_unescaped_and_mended() {
    let folder = tempfile::tempdir().unwrap();
    let (mut file, model) = (File::triangle(), folder.path().join("model.gltf"));
    fs::create_dir(folder.path().join("my maps")).unwrap();
    fs::write(folder.path().join("100%25.bin"), &file.binary).unwrap();
    fs::write(folder.path().join("my maps/Grün.png"), png([0, 255, 0, 255])).unwrap();
    file.set("materials/0/pbrMetallicRoughness/baseColorTexture/index", 0).primitive("material", 0);
    for (buffer, image) in [("100%2525.bin", "my%20maps/Gr%C3%BCn.png"), ("100%25.bin", ".\\My Maps\\grün.PNG")] {
        file.set("buffers/0/uri", buffer).set("images/0/uri", image).set("textures/0/source", 0);
        fs::write(&model, file.json.to_string()).unwrap();
        let loaded = open(&model, &LoadOptions::default()).unwrap();
        assert_eq!(loaded.scene.nodes[0].parts[0].material.maps[&Map::Color].image.texels(), [[0, 255, 0, 255]]);
        assert_eq!((loaded.warnings.len(), loaded.files.len()), (0, 3));
    }
}

#[test]
fn a_buffer_outside_the_folder_needs_a_wider_root() {
    let folder = tempfile::tempdir().unwrap();
    let (mut file, model) = (File::triangle(), folder.path().join("upload/model.gltf"));
    fs::create_dir(folder.path().join("upload")).unwrap();
    fs::write(folder.path().join("outside.bin"), &file.binary).unwrap();
    for uri in ["../outside.bin", "%2e%2e%2foutside.bin"] {
        fs::write(&model, file.set("buffers/0/uri", uri).json.to_string()).unwrap();
        let error = open(&model, &LoadOptions::default()).unwrap_err();
        assert!(error.kind == ErrorKind::Refused && error.cause.contains("--root"), "{error}");
        let wider = LoadOptions { root: Some(folder.path().into()), ..LoadOptions::default() };
        assert_eq!(corners(&open(&model, &wider).unwrap().scene.nodes[0].parts[0]), TRIANGLE);
    }
}

#[test]
fn a_missing_buffer_is_an_error_only_if_the_scene_needs_it() {
    let mut file = File::triangle();
    file.set("buffers/1/uri", "gone.bin").push("bufferViews", json!({"buffer": 1, "byteLength": 36}));
    assert_eq!(corners(&file.part()), TRIANGLE);
    file.set("accessors/0/bufferView", 1).assert_refused("gone.bin");
}

#[test]
fn an_unknown_extension_is_refused_by_name_only_if_it_is_required() {
    let mut file = File::triangle();
    let names = json!(["KHR_materials_unlit", "ACME_hair"]);
    let warnings = load(file.set("extensionsUsed", names.clone()).glb()).unwrap().warnings;
    assert!(warnings.len() == 1 && warnings[0].message.contains("ACME_hair"), "{warnings:?}");
    file.set("extensionsRequired", names).assert_refused("not supported: ACME_hair");
}
