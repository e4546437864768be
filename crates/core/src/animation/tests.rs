use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2};
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Vec3};
use pellucid_frame::{Material, Mesh, MeshData, Topology};

use super::*;
use crate::{Node, Part, Scene, Transform};

fn track(property: Property, interpolation: Interpolation, times: &[f64], values: &[f64]) -> Arc<Track> {
    Arc::new(Track { property, interpolation, times: times.to_vec(), values: values.to_vec() })
}

fn slide(duration: f64) -> Arc<Track> {
    track(Property::Translation, Interpolation::Linear, &[0.0, duration], &[0.0, 0.0, 0.0, 8.0, 0.0, 0.0])
}

fn scene(nodes: Vec<Node>, tracks: Vec<(usize, Arc<Track>)>) -> Scene {
    Scene { nodes, clips: vec![Clip { name: String::new(), tracks }], ..Scene::default() }
}

fn pose(scene: &Scene, time: f64) -> Pose {
    Pose::new(scene, Some(0), time, |_, world| world)
}

#[track_caller]
fn assert_near(actual: DVec3, expected: [f64; 3]) {
    assert!(actual.abs_diff_eq(expected.into(), 1e-5), "{actual} is not {expected:?}");
}

/// Points at (1, 0, 0), enough of them to span several threads' runs.
fn points(deformer: impl Fn(usize) -> Deformer) -> Part {
    let count = 10_000;
    let data = MeshData {
        topology: Topology::Points,
        indices: (0..count as u32).collect(),
        positions: vec![[1.0, 0.0, 0.0]; count],
        normals: vec![[0.6, 0.8, 0.0]; count],
        tangents: vec![[0.8, -0.6, 0.0, 1.0]; count],
        ..MeshData::default()
    };
    Part { deformer: Some(Arc::new(deformer(count))), ..Part::new(Mesh::new(data).unwrap(), Material::default()) }
}

/// A skinned node, which is itself far off, and then its joints.
fn skinned(joints: &[Transform], weights: [f32; 4]) -> Scene {
    let influences = |count| vec![vec![Influences { joints: [0, 1, 2, 3], weights }; count]];
    let list = (1..=joints.len()).map(|node| Joint { node, inverse_bind: DAffine3::IDENTITY }).collect();
    let body = Node {
        transform: Transform { translation: DVec3::splat(100.0), ..Transform::default() },
        parts: vec![points(|count| Deformer { influences: influences(count), targets: Vec::new() })],
        rig: Rig { skin: Some(Skin { joints: list, offset: 0 }), ..Rig::default() },
        ..Node::default()
    };
    let joints = joints.iter().map(|&transform| Node { transform, ..Node::default() });
    scene([body].into_iter().chain(joints).collect(), Vec::new())
}

/// The last vertex's position, normal and tangent in the world.
fn last_vertex(scene: &Scene, node: usize, time: f64) -> [DVec3; 3] {
    let (mesh, world) = pose(scene, time).shape(scene, node, &scene.nodes[node].parts[0]);
    let last = mesh.positions().len() - 1;
    let vector = |numbers: &[f32]| Vec3::from_slice(numbers).as_dvec3();
    let [normal, tangent] = [&mesh.normals()[last][..], &mesh.tangents()[last]].map(|v| world.matrix3 * vector(v));
    [world.transform_point3(vector(&mesh.positions()[last])), normal, tangent]
}

#[test]
fn steps_hold_the_earlier_key_and_ends_hold() {
    let steps = track(Property::Weights, Interpolation::Step, &[f64::from(0.1f32), 0.2, 0.3], &[1.0, 2.0, 3.0]);
    assert_eq!([0.0, 0.19, 0.2, 9.0].map(|time| steps.sample(time).unwrap()[0]), [1.0, 1.0, 2.0, 3.0]);
    let rounded_up = track(Property::Weights, Interpolation::Step, &[0.0, f64::from(0.1f32)], &[1.0, 2.0]);
    assert_eq!(rounded_up.sample(0.1), Some(vec![2.0]));
}

#[test]
fn a_spline_reproduces_a_cubic() {
    // t³ and its slope 3t² at 1 and 3. The outer tangents must not matter.
    let cubic = track(Property::Weights, Interpolation::CubicSpline, &[1.0, 3.0], &[99.0, 1.0, 3.0, 27.0, 27.0, 99.0]);
    assert_eq!([0.0, 1.5, 2.0, 4.0].map(|time| cubic.sample(time).unwrap()[0]), [1.0, 3.375, 8.0, 27.0]);
}

#[test]
fn rotations_take_the_short_arc_at_an_even_pace() {
    let keys = [0.0, 0.0, 0.0, 2.0, 0.0, 0.0, -FRAC_1_SQRT_2, -FRAC_1_SQRT_2];
    let turn = track(Property::Rotation, Interpolation::Linear, &[0.0, 3.0], &keys);
    assert_near(DQuat::from_slice(&turn.sample(1.0).unwrap()) * DVec3::X, [0.75f64.sqrt(), 0.5, 0.0]);
}

#[test]
fn a_track_whose_numbers_do_not_fill_its_keys_changes_nothing() {
    for (times, values) in [(&[][..], &[][..]), (&[0.0], &[]), (&[], &[1.0]), (&[0.0, 1.0], &[1.0; 5])] {
        for property in [Property::Scale, Property::Rotation, Property::Weights] {
            assert_eq!(track(property, Interpolation::Linear, times, values).sample(0.5), None);
        }
    }
}

#[test]
fn clips_loop_and_their_end_shows_the_last_key() {
    let looping = scene(vec![Node::default()], vec![(0, slide(2.0))]);
    let places = [0.0, 0.5, 2.0, 2.5, 4.0, -0.5].map(|time| pose(&looping, time).world[0].translation.x);
    assert_eq!(places, [0.0, 2.0, 8.0, 2.0, 8.0, 6.0]);
    let rounded_down = scene(vec![Node::default()], vec![(0, slide(f64::from(0.7f32)))]);
    assert_eq!(pose(&rounded_down, 0.7).world[0].translation.x, 8.0);
}

#[test]
fn own_tracks_and_spin_play_without_a_clip_and_carry_children() {
    let rig = Rig { spin: DVec3::new(0.0, 0.0, 30.0), tracks: vec![slide(2.0)], ..Rig::default() };
    let child = Node { parent: Some(0), matrix: Some(DAffine3::from_translation(DVec3::X)), ..Node::default() };
    let scene = scene(vec![Node { rig, ..Node::default() }, child], Vec::new());
    assert_near(Pose::new(&scene, None, 3.0, |_, world| world).world[1].translation, [4.0, 1.0, 0.0]);
}

#[test]
fn a_track_replaces_one_part_of_a_matrix() {
    let node = Node { matrix: Some(DAffine3::from_scale(DVec3::splat(2.0))), ..Node::default() };
    let scene = scene(vec![node], vec![(0, slide(2.0))]);
    assert_near(pose(&scene, 1.0).world[0].transform_point3(DVec3::Y), [4.0, 2.0, 0.0]);
}

#[test]
fn morph_weights_come_from_the_clip_or_else_the_node() {
    let target = |count| MorphTarget {
        positions: (0..count).map(|vertex| [0.0, if vertex == count - 1 { 4.0 } else { 0.0 }, 0.0]).collect(),
        normals: vec![[-1.2, 0.0, 0.0]; count],
        ..MorphTarget::default()
    };
    let part = points(|count| Deformer { influences: Vec::new(), targets: vec![target(count)] });
    let node = Node { parts: vec![part], rig: Rig { weights: [0.25].into(), ..Rig::default() }, ..Node::default() };
    let grow = track(Property::Weights, Interpolation::Linear, &[0.0, 1.0], &[0.0, 1.0]);
    let scene = scene(vec![node.clone(), node], vec![(0, grow)]);
    let [position, normal, _] = last_vertex(&scene, 0, 0.5);
    assert_near(position, [1.0, 2.0, 0.0]);
    assert_near(normal, [0.0, 1.0, 0.0]);
    assert_near(last_vertex(&scene, 1, 0.5)[0], [1.0, 1.0, 0.0]);
}

#[test]
fn a_skin_blends_its_joints_and_ignores_its_own_node() {
    let turned = Transform { rotation: DQuat::from_rotation_z(FRAC_PI_2), ..Transform::default() };
    // The weights add up to 4, and the last names a joint that is not there.
    let scene = skinned(&[Transform::default(), turned], [2.0, 2.0, 0.0, 7.0]);
    let [position, normal, tangent] = last_vertex(&scene, 0, 0.0);
    assert_near(position, [0.5, 0.5, 0.0]);
    assert_near(normal, [-0.2 * FRAC_1_SQRT_2, 1.4 * FRAC_1_SQRT_2, 0.0]);
    assert_near(tangent, [1.4 * FRAC_1_SQRT_2, 0.2 * FRAC_1_SQRT_2, 0.0]);
}

#[test]
fn a_far_stretched_and_mirrored_skeleton_keeps_precision_normals_and_winding() {
    let far = DVec3::new(5e6 + 0.125, 0.0, 0.0);
    let joint = Transform { translation: far, scale: DVec3::new(1.0, -0.75, 1.0), ..Transform::default() };
    let scene = skinned(&[joint], [1.0, 0.0, 0.0, 0.0]);
    let [position, normal, _] = last_vertex(&scene, 0, 0.0);
    assert_near(position, [5e6 + 1.125, 0.0, 0.0]);
    assert_near(normal, DVec3::new(0.6, 0.8 / -0.75, 0.0).normalize().into());
    assert!(pose(&scene, 0.0).shape(&scene, 0, &scene.nodes[0].parts[0]).1.matrix3.determinant() < 0.0);
}

#[test]
fn shifted_clips_and_skins_follow_their_nodes() {
    let mut scene = skinned(&[Transform::default()], [1.0, 0.0, 0.0, 0.0]);
    scene.clips[0].tracks.push((1, slide(2.0)));
    scene.nodes.splice(0..0, [Node::default(), Node::default()]);
    scene.clips[0].shift(2);
    scene.nodes[2].rig.shift(2);
    assert_near(last_vertex(&scene, 2, 1.0)[0], [5.0, 0.0, 0.0]);
}
