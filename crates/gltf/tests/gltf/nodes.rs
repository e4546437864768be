use std::f64::consts::{FRAC_PI_2, FRAC_PI_6};

use glam::DVec3;
use pellucid_core::animation::Pose;
use pellucid_core::{Camera, Lens, Scene};
use pellucid_frame::LightKind;
use pellucid_io::LoadOptions;
use serde_json::json;

use crate::fixture::*;

fn outline(scene: &Scene) -> Vec<(&str, Option<usize>)> {
    scene.nodes.iter().map(|node| (node.name.as_str(), node.parent)).collect()
}

#[test]
fn nodes_come_parents_first_in_the_scenes_order() {
    let mut file = File::triangle();
    let nodes = json!([{"name": "leaf"}, {"name": "last"}, {"name": "root", "children": [3, 0]}, {"mesh": 0}, {"name": "unused"}]);
    file.set("nodes", nodes).set("meshes/0/name", "mesh");
    // The second list repeats a root and names a child, as some exporters do.
    for roots in [json!([2, 1]), json!([0, 2, 2, 1])] {
        let expected = [("root", None), ("mesh", Some(0)), ("leaf", Some(0)), ("last", None)];
        assert_eq!(outline(&file.set("scenes/0/nodes", roots).scene()), expected);
    }
}

#[test]
fn matrices_are_column_major_and_rotations_are_normalised() {
    let mut file = File::triangle();
    let sheared = json!({"matrix": [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 10, 20, 30, 1], "children": [1]});
    file.set("nodes", json!([sheared, {"rotation": [0, 0, 3, 3], "scale": [2, 1, 1], "translation": [0, 0, 1]}]));
    let pose = Pose::new(&file.scene(), None, 0.0, |_, world| world);
    assert!(pose.world[1].transform_point3(DVec3::X).abs_diff_eq(DVec3::new(12.0, 22.0, 31.0), 1e-12));
}

#[test]
fn a_scene_is_chosen_by_default_name_or_number() {
    let mut file = File::triangle();
    file.set("nodes", json!([{"name": "a"}, {"name": "b"}])).set("scenes/1", json!({"name": "Night", "nodes": [1]}));
    let shown = |file: &File, scene: Option<&str>| {
        let loaded = file.load_with(&LoadOptions { scene: scene.map(Into::into), ..LoadOptions::default() });
        loaded.map_or_else(|error| error.cause, |loaded| loaded.scene.nodes.iter().map(|node| &*node.name).collect())
    };
    assert_eq!([None, Some("night"), Some("1")].map(|scene| shown(&file, scene)), ["a", "b", "b"]);
    assert_eq!(shown(&file, Some("day")), r#"there is no scene "day"; the file has 0 "", 1 "Night""#);
    assert_eq!(shown(file.set("scene", 1), None), "b");
    assert_eq!(shown(file.set("scene", ()).set("scenes", json!([])), None), "ab");
}

#[test]
fn a_file_of_meshes_alone_shows_them() {
    assert_eq!(corners(&File::triangle().set("nodes", ()).set("scenes", ()).part()), TRIANGLE);
}

#[test]
fn an_invisible_node_hides_its_descendants() {
    let mut file = File::triangle();
    file.set(
        "nodes",
        json!([{"children": [1], "extensions": {"KHR_node_visibility": {"visible": false}}}, {"mesh": 0}]),
    );
    assert_eq!(file.scene().nodes[1].parts.len(), 0);
}

#[test]
fn instances_scale_then_rotate_then_move() {
    let mut file = File::triangle();
    let translation = file.accessor("VEC3", F32, &[[0f32; 3], [0.0, 0.0, 5.0]]);
    let scale = file.accessor("VEC3", F32, &[[1f32; 3], [3.0, 1.0, 1.0]]);
    let rotation = file.accessor("VEC4", I8, &[[0i8, 0, 0, 127], [0, 0, 90, 90]]);
    let attributes = json!({"TRANSLATION": translation, "ROTATION": rotation, "SCALE": scale});
    let scene = file.set("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes", attributes).scene();
    let instances = scene.nodes[0].instances.as_ref().unwrap();
    assert_eq!((instances.len(), instances[0]), (2, glam::DAffine3::IDENTITY));
    assert!(instances[1].transform_point3(DVec3::X).abs_diff_eq(DVec3::new(0.0, 3.0, 5.0), 1e-12));
}

#[test]
fn cameras_keep_their_lens_and_known_distances() {
    let camera =
        |camera| File::triangle().set("nodes/0/camera", 0).set("cameras/0", camera).scene().nodes[0].camera.unwrap();
    let wide = camera(json!({"type": "perspective", "perspective": {"yfov": FRAC_PI_2, "znear": 0, "zfar": 0}}));
    assert!(
        matches!(wide, Camera { lens: Lens::Perspective { fov }, near: None, far: None } if (fov - 90.0).abs() < 1e-4)
    );
    let flat = camera(json!({"type": "orthographic", "orthographic": {"xmag": 9, "ymag": 2, "znear": 0.5, "zfar": 8}}));
    assert_eq!(flat, Camera { lens: Lens::Orthographic { height: 4.0 }, near: Some(0.5), far: Some(8.0) });
}

#[test]
fn a_light_shines_along_minus_z_with_its_colour_times_its_intensity() {
    let spot = json!({"type": "spot", "color": [1, 0.5, 0], "intensity": 4, "range": 7, "spot": {"innerConeAngle": FRAC_PI_6}});
    let mut file = File::triangle();
    file.set("extensions/KHR_lights_punctual/lights/0", spot).set("nodes/0/extensions/KHR_lights_punctual/light", 0);
    let light = file.scene().nodes[0].light.unwrap();
    assert_eq!((light.color, light.range, light.direction), ([4.0, 2.0, 0.0], 7.0, glam::Vec3::NEG_Z));
    assert!(
        matches!(light.kind, LightKind::Spot { inner, outer } if (inner - 30.0).abs() + (outer - 45.0).abs() < 1e-4)
    );
}
