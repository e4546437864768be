use std::sync::Arc;

use pellucid_frame::{Blend, Cull};
use pellucid_io::{ErrorKind, LoadOptions};
use pellucid_scenefile::{is_model, load};
use serde_json::json;

use crate::{Folder, bitmap, materials};

const OBJ: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
const STL: &str =
    "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n";
const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n\
                   element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";

/// An opaque, one-sided, metal triangle, and a camera.
fn gltf() -> String {
    let model = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "materials": [{}],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "cameras": [{ "type": "perspective", "perspective": { "yfov": 1, "znear": 1 } }],
        "nodes": [{ "mesh": 0, "camera": 0 }],
        "scenes": [{ "nodes": [0] }],
    });
    model.to_string()
}

fn including(reference: &str) -> String {
    format!("[[object]]\nmodel = '{reference}'\n")
}

#[test]
fn every_format_loads_by_itself_and_as_a_model_in_any_letter_case() {
    for (name, content) in [("a.OBJ", OBJ), ("a.Stl", STL), ("a.ply", PLY), ("a.GLTF", &gltf())] {
        let folder = Folder::new().with(name, content).with("scene.toml", including(name));
        for input in [name, "scene.toml"] {
            let scene = folder.load(input).unwrap().scene;
            let parts = scene.nodes.iter().flat_map(|node| &node.parts);
            assert_eq!(parts.map(|part| part.mesh.primitive_count()).sum::<usize>(), 1, "{name}");
        }
        assert!(is_model(name));
    }
    assert!(!is_model("Cargo.toml") && !is_model("a.mtl") && !is_model("obj"));
}

#[test]
fn an_unknown_or_mislabelled_file_is_named_for_what_it_is() {
    let cases: [(&str, &[u8], &str); 6] = [
        ("a.xyz", b"1 2 3", "pellucid reads .gltf"),
        ("a.obj", PLY.as_bytes(), "rename it to end in .ply"),
        ("a.stl", b"glTF\x02\0\0\0 and more", "rename it to end in .glb"),
        ("a.glb", b"PK\x03\x04", "ZIP archive"),
        ("a.toml", b"\xff\xfe[\0[\0", "UTF-8"),
        ("a.toml", b"", "empty"),
    ];
    for (name, content, words) in cases {
        let error = Folder::new().with(name, content).load(name).unwrap_err();
        assert!(error.cause.contains(words) && error.file.ends_with(name), "{error}");
    }
}

#[test]
fn look_keys_override_a_model_for_that_object_alone() {
    let text = format!("{0}color = '#ff000080'\ncopies = [[0, 0, 0], [1, 0, 0]]\n{0}", including("a.gltf"));
    let scene = Folder::new().with("a.gltf", gltf()).with("s.toml", text).load("s.toml").unwrap().scene;
    let [tinted, copy, plain] = scene.nodes.iter().flat_map(|node| &node.parts).collect::<Vec<_>>()[..] else {
        panic!()
    };
    assert!(Arc::ptr_eq(&tinted.material, &copy.material) && Arc::ptr_eq(&tinted.mesh, &plain.mesh));
    let (tinted, plain) = (&tinted.material, &plain.material);
    assert_eq!((tinted.color, tinted.metallic), ([1.0, 0.0, 0.0, 128.0 / 255.0], 1.0));
    assert_eq!((tinted.blend, tinted.solid, tinted.cull), (Some(Blend::OVER), false, Cull::None));
    assert_eq!((plain.color, plain.solid, plain.cull), ([1.0; 4], true, Cull::Back));
    assert!(scene.nodes.iter().all(|node| node.camera.is_none()));
}

#[test]
fn paths_start_from_the_file_that_holds_them() {
    let folder = Folder::new()
        .with(
            "top.toml",
            format!("[render]\nbackdrop = 'parts/a.bmp'\n{}opacity = 0.5", including("parts\\Inner.toml")),
        )
        .with(
            "parts/inner.toml",
            "[render]\nsize = [1, 1]\n[[object]]\nshape = 'quad'\ntexture = 'a.bmp'\nopacity = 0.5",
        )
        .with("parts/a.bmp", bitmap());
    let loaded = folder.load("top.toml").unwrap();
    let material = materials(&loaded.scene)[0];
    assert_eq!((material.maps.len(), material.color[3], loaded.files.len()), (1, 0.25, 3));
    assert_eq!(loaded.scene.options.backdrop, Some(folder.0.path().join("parts/a.bmp")));
    assert_eq!(loaded.scene.options.size, None);
}

#[test]
fn a_missing_texture_is_a_warning_and_a_fault_within_names_its_own_file() {
    let folder = Folder::new()
        .with("bare.toml", "[[object]]\nshape = 'quad'\ntexture = 'gone.png'")
        .with("top.toml", including("bad.toml"))
        .with("bad.toml", "\n\nobjekt = 1");
    assert!(folder.load("bare.toml").unwrap().warnings[0].message.contains("gone.png"));
    let error = folder.load("top.toml").unwrap_err();
    assert!(error.file.ends_with("bad.toml") && error.line == Some(3), "{error}");
}

#[test]
fn references_stay_within_the_root() {
    let texture = "[[object]]\nshape = 'quad'\ntexture = '../a.bmp'";
    for text in [&including("../a.obj"), texture, "[render]\nbackdrop = '../a.bmp'"] {
        let folder = Folder::new().with("a.obj", OBJ).with("a.bmp", bitmap()).with("in/s.toml", text);
        let error = folder.load("in/s.toml").unwrap_err();
        assert!(error.kind == ErrorKind::Refused && error.cause.contains("--root"), "{error}");
        let widened = LoadOptions { root: Some(folder.0.path().into()), ..LoadOptions::default() };
        assert_eq!(load(folder.0.path().join("in/s.toml"), &widened).unwrap().files.len(), 2);
    }
}

#[test]
fn a_file_that_includes_itself_is_refused() {
    let folder = Folder::new()
        .with("self.toml", including("./SELF.toml"))
        .with("a.toml", including("sub/b.toml"))
        .with("sub/b.toml", including("../a.toml"));
    for name in ["self.toml", "a.toml"] {
        assert!(folder.load(name).unwrap_err().cause.contains("includes itself"));
    }
}

#[test]
fn exponential_inclusion_and_copies_are_refused() {
    let doubling = (0..50).fold(Folder::new().with("50.toml", "[[object]]\nshape = 'quad'"), |folder, level| {
        folder.with(&format!("{level}.toml"), including(&format!("{}.toml", level + 1)).repeat(2))
    });
    assert_eq!(materials(&doubling.load("42.toml").unwrap().scene).len(), 256);
    let copies = format!("copies = [{}]\n", "[0, 0, 0], ".repeat(300));
    let nested = format!("[[object]]\n{copies}[[object.object]]\n{copies}");
    let doubling = doubling
        .with("nodes.toml", format!("{nested}[[object.object.object]]\nshape = 'quad'\n{copies}"))
        .with("triangles.toml", format!("{nested}shape = 'sphere'\nsegments = 256"));
    for name in ["0.toml", "nodes.toml", "triangles.toml"] {
        let error = doubling.load(name).unwrap_err();
        assert!(error.kind == ErrorKind::Refused && error.cause.contains("limit"), "{error}");
    }
}

#[test]
fn inputs_keep_their_ids_cameras_and_options() {
    let folder = Folder::new()
        .with("a.stl", STL)
        .with("b.gltf", gltf())
        .with("inner.toml", "inputs = ['a.stl']\n[render]\nopacity = 0.5\nfov = 20")
        .with("outer.toml", "inputs = ['inner.toml', 'b.gltf']\n[render]\nfov = 40\n[[object]]\nshape = 'cube'");
    let loaded = folder.load("outer.toml").unwrap();
    let (scene, alone) = (loaded.scene, folder.load("a.stl").unwrap().scene);
    assert_eq!((scene.options.opacity, scene.options.fov, scene.up), (Some(0.5), Some(40.0), alone.up));
    assert_eq!((&scene.nodes[0].name, scene.nodes.last().unwrap().name.as_str()), (&alone.nodes[0].name, "cube"));
    assert!(scene.nodes.iter().any(|node| node.camera.is_some()));
    assert_eq!(loaded.files.len(), 4);
}

#[test]
fn inputs_can_neither_loop_nor_multiply_nor_be_lost() {
    let folder = Folder::new()
        .with("loop.toml", "inputs = ['loop.toml']")
        .with("twice.toml", "inputs = ['demo:two-quads', 'DEMO:two-quads']")
        .with("placed.toml", including("twice.toml"));
    for (name, cause) in
        [("loop.toml", "already an input"), ("twice.toml", "already an input"), ("placed.toml", "not a model")]
    {
        let error = folder.load(name).unwrap_err();
        assert!(error.cause.contains(cause), "{error}");
    }
}
