use glam::{DVec3, Mat4, Vec3};
use pellucid_core::Scene;
use pellucid_core::animation::Pose;
use serde_json::{Value, json};

use crate::fixture::*;

/// Where the second vertex of a node's first part is.
pub fn vertex(scene: &Scene, node: usize, clip: Option<usize>, time: f64) -> DVec3 {
    let (mesh, world) = Pose::new(scene, clip, time, |_, world| world).shape(scene, node, &scene.nodes[node].parts[0]);
    world.transform_point3(Vec3::from(mesh.positions()[1]).as_dvec3())
}

fn animate(file: &mut File, target: Value, interpolation: &str, output: usize) {
    let input = file.accessor("SCALAR", F32, &[0f32, 2.0]);
    let samplers = json!([{"input": input, "output": output, "interpolation": interpolation}]);
    file.push(
        "animations",
        json!({"name": interpolation, "samplers": samplers, "channels": [{"sampler": 0, "target": target}]}),
    );
}

/// A triangle with a morph target and two sets of joints. The joints lie outside the scene, under a raised node.
pub fn rigged() -> File {
    let mut file = File::triangle();
    file.attribute("JOINTS_0", "VEC4", U8, &[[0u8; 4]; 3]);
    let weights = file.attribute("WEIGHTS_0", "VEC4", U8, &[[51u8, 0, 0, 0]; 3]);
    file.set(&format!("accessors/{weights}/normalized"), true);
    file.attribute("JOINTS_1", "VEC4", U16, &[[0u16, 1, 0, 0]; 3]);
    file.attribute("WEIGHTS_1", "VEC4", F32, &[[0f32, 0.8, 0.0, 0.0]; 3]);
    let lift = file.accessor("VEC3", F32, &[[0f32, 0.0, 4.0]; 3]);
    let binds = [Mat4::IDENTITY, Mat4::from_translation(Vec3::X * 5.0)].map(|matrix| matrix.to_cols_array());
    let binds = file.accessor("MAT4", F32, &binds);
    file.primitive("targets/0/POSITION", lift).set("meshes/0/weights", json!([0.5]));
    file.set(
        "nodes",
        json!([{"mesh": 0, "skin": 0, "scale": [9, 9, 9]}, {}, {}, {"children": [2, 1], "translation": [0, 1, 0]}]),
    );
    file.set("skins/0", json!({"joints": [1, 2], "inverseBindMatrices": binds}));
    let rise = file.accessor("VEC3", F32, &[[0f32; 3], [0.0, 10.0, 0.0]]);
    animate(&mut file, json!({"node": 1, "path": "translation"}), "LINEAR", rise);
    let swell = file.accessor("SCALAR", F32, &[0f32, 0.0, 0.0, 0.0, 1.0, 0.0]);
    animate(&mut file, json!({"node": 0, "path": "weights"}), "CUBICSPLINE", swell);
    file
}

#[track_caller]
fn assert_near(actual: DVec3, expected: [f64; 3]) {
    assert!(actual.abs_diff_eq(expected.into(), 1e-5), "{actual} is not {expected:?}");
}

#[test]
fn skins_and_morph_targets_follow_the_chosen_clip() {
    let scene = rigged().scene();
    assert_eq!(
        scene.clips.iter().map(|clip| (&*clip.name, clip.duration())).collect::<Vec<_>>(),
        [("LINEAR", 2.0), ("CUBICSPLINE", 2.0)]
    );
    // x: 1 + 0.8 × 5. y: the raised parent, and a fifth of the first joint's rise. z: the morph weight × 4.
    assert_near(vertex(&scene, 0, None, 1.0), [5.0, 1.0, 2.0]);
    assert_near(vertex(&scene, 0, Some(0), 1.0), [5.0, 2.0, 2.0]);
    assert_near(vertex(&scene, 0, Some(1), 0.5), [5.0, 1.0, 4.0 * (3.0 / 16.0 - 2.0 / 64.0)]);
}

#[test]
fn a_nodes_weights_replace_its_meshs() {
    assert_near(vertex(&rigged().set("nodes/0/weights", json!([1])).scene(), 0, None, 0.0), [5.0, 1.0, 4.0]);
}

#[test]
fn quantised_rotations_step() {
    let mut file = File::triangle();
    let turn = file.accessor("VEC4", I16, &[[0i16, 0, 0, 32767], [0, 0, 23170, 23170]]);
    animate(&mut file, json!({"node": 0, "path": "rotation"}), "STEP", turn);
    let scene = file.set(&format!("accessors/{turn}/normalized"), true).scene();
    assert_near(vertex(&scene, 0, Some(0), 1.9), [1.0, 0.0, 0.0]);
    assert_near(vertex(&scene, 0, Some(0), 2.0), [0.0, 1.0, 0.0]);
}

#[test]
fn channels_of_other_scenes_and_of_extensions_are_skipped() {
    let mut file = File::triangle();
    let values = file.accessor("VEC3", F32, &[[2f32; 3]; 2]);
    file.set("nodes/1", json!({}));
    animate(&mut file, json!({"node": 1, "path": "scale"}), "LINEAR", values);
    animate(&mut file, json!({"path": "pointer"}), "LINEAR", values);
    assert_eq!(file.scene().clips.iter().map(|clip| clip.tracks.len()).collect::<Vec<_>>(), [0, 0]);
}

#[test]
fn broken_tracks_and_skins_are_refused() {
    rigged()
        .set("animations/1/samplers/0/output", 0)
        .assert_refused("animation 1: sampler 0: its 9 numbers do not fill");
    rigged().set("skins/0/joints/2", 3).assert_refused("skin 0: it has 2 inverse bind matrices for 3 joints");
    for (times, words) in [([2f32, 1.0], "its times do not rise"), ([0.0, f32::NAN], "is not finite")] {
        let mut file = rigged();
        let input = file.accessor("SCALAR", F32, &times);
        file.set("animations/0/samplers/0/input", input).assert_refused(words);
    }
}
