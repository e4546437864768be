use std::f32::consts::PI;
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Vec3};
use pellucid_core::animation::{Clip, Interpolation, Property, Track};
use pellucid_core::{Billboard, Counts, Generator, MAX_DRAWS, MAX_PRIMITIVES, Node, Part, Scene, Transform, prepare};
use pellucid_frame::{
    Blend, Bounds, Compare, Cull, DepthState, Environment, Frame, Light, LightKind, Material, Order, View,
};

use crate::scenes::*;

/// A near and a far translucent quad, an opaque one, and a culled translucent one in between.
fn panes() -> Scene {
    let pane = |material, z| node("pane", quad(), material, [0.0, 0.0, z]);
    scene([
        pane(alpha(0.5), 2.0),
        pane(alpha(0.5), -2.0),
        pane(alpha(1.0), 3.0),
        pane(Material { cull: Cull::Back, ..alpha(0.5) }, 0.0),
    ])
}

/// Moves node 0 from the origin to `end` in two seconds.
fn slide(name: &str, end: [f64; 3]) -> Clip {
    let (times, values) = (vec![0.0, 2.0], [[0.0; 3], end].concat());
    let track = Track { property: Property::Translation, interpolation: Interpolation::Linear, times, values };
    Clip { name: name.into(), tracks: vec![(0, Arc::new(track))] }
}

fn lit(kind: LightKind, strength: f32) -> Scene {
    let light = Light { kind, position: DVec3::ZERO, direction: Vec3::NEG_Z, color: [strength; 3], range: 20.0 };
    let transform = Transform {
        rotation: DQuat::from_rotation_y(90_f64.to_radians()),
        scale: DVec3::splat(2.0),
        ..at([10.0, 0.0, 0.0])
    };
    scene([cube_node("cube", [0.0; 3]), Node { light: Some(light), transform, ..Node::default() }])
}

#[test]
fn opacity_blends_what_was_opaque_and_keeps_other_blends() {
    let solid = Material { solid: true, cull: Cull::Back, ..alpha(1.0) };
    let glow = Material { blend: Some(Blend::ADD), ..alpha(1.0) };
    let scene = scene([node("solid", cube(), solid, [0.0; 3]), node("glow", cube(), glow, [0.0; 3])]);
    let states =
        |line| frame(&scene, line).draws.iter().map(|d| (d.opacity, d.state.blend, d.state.cull)).collect::<Vec<_>>();
    assert_eq!(states(""), [(1.0, Blend::OFF, Cull::Back), (1.0, Blend::ADD, Cull::None)]);
    assert_eq!(states("--opacity 0.25"), [(0.25, Blend::OVER, Cull::None), (0.25, Blend::ADD, Cull::None)]);
    assert_eq!(states("--opacity 1"), [(1.0, Blend::OFF, Cull::None), (1.0, Blend::ADD, Cull::None)]);
    assert!(frame(&scene, "--unlit").draws.iter().all(|draw| draw.material.unlit));
}

#[test]
fn each_method_arranges_the_draws_its_own_way() {
    let by = |method: &str| frame(&panes(), &format!("--eye 0,0,9 --transparency {method}"));
    let writes = |frame: &Frame| frame.draws.iter().map(|draw| frame.writes_depth(draw)).collect::<Vec<_>>();
    for (method, order) in [("exact", Order::Exact), ("sorted-faces", Order::FaceCenters), ("as-drawn", Order::Listed)]
    {
        let frame = by(method);
        assert_eq!((frame.order, ids(&frame), frame.plain_textures), (order, vec![1, 2, 3, 4], method == "as-drawn"));
    }
    assert_eq!(writes(&by("as-drawn")), [true; 4]);
    let sorted = by("sorted-objects");
    assert_eq!(
        (sorted.order, ids(&sorted), writes(&sorted)),
        (Order::Listed, vec![3, 2, 4, 1], vec![true, false, false, false])
    );
    let twice = by("back-faces-first");
    let culls: Vec<_> = twice.draws.iter().map(|draw| draw.state.cull).collect();
    assert_eq!(ids(&twice), [3, 2, 2, 4, 1, 1]);
    assert_eq!(culls, [Cull::None, Cull::Front, Cull::Back, Cull::Back, Cull::Front, Cull::Back]);
}

#[test]
fn exact_order_sees_reversed_depth_as_its_mirror_image() {
    let state = |range, func| DepthState { range, func: Some(func), ..DepthState::default() };
    let staged = |states: [DepthState; 2], method: &str| {
        let panes = scene(states.map(|depth| node("pane", quad(), Material { depth, ..alpha(0.5) }, [0.0; 3])));
        let frame = frame(&panes, &format!("--clear-depth 0.25 --transparency {method}"));
        ([0, 1].map(|draw| frame.draws[draw].state.depth), frame.clear_depth)
    };
    let reversed = [state([1.0, 0.0], Compare::Greater), state([1.0, 0.75], Compare::Gequal)];
    let mirrored = [state([0.0, 1.0], Compare::Less), state([0.0, 0.25], Compare::Lequal)];
    assert_eq!(staged(reversed, "exact"), (mirrored, 0.75));
    assert_eq!(staged(reversed, "as-drawn"), (reversed, 0.25));
    assert_eq!(staged([reversed[0], mirrored[0]], "exact"), ([reversed[0], mirrored[0]], 0.25));
}

#[test]
fn all_the_back_faces_of_an_object_go_before_any_front_face() {
    let parts = vec![Part::new(quad(), alpha(0.5)), Part::new(cube(), alpha(0.5))];
    let frame = frame(&scene([Node { parts, ..Node::default() }]), "--transparency back-faces-first");
    let culls: Vec<_> = frame.draws.iter().map(|draw| draw.state.cull).collect();
    assert_eq!(culls, [Cull::Front, Cull::Front, Cull::Back, Cull::Back]);
}

#[test]
fn a_spherical_billboard_ignores_its_rotation_and_carries_its_children() {
    let transform =
        Transform { rotation: DQuat::from_rotation_x(1.0), scale: DVec3::new(2.0, 3.0, 1.0), ..at([0.0, 1.0, 0.0]) };
    let sign = Node { billboard: Some(Billboard::Spherical), transform, ..Node::default() };
    let scene = scene([sign, Node { parent: Some(0), ..node("face", quad(), alpha(1.0), [0.0; 3]) }]);
    let draw = &frame(&scene, "--eye 9,0,0 --target 0,0,0 --fov 40").draws[0];
    assert_near(draw.transform.transform_point3(DVec3::new(1.0, 1.0, 0.0)), [0.0, 4.0, -2.0]);
}

#[test]
fn each_instance_of_an_axial_billboard_stays_put_and_turns_to_the_eye() {
    let instances =
        Some([DVec3::new(-3.0, 0.0, 0.0), DVec3::new(3.0, 0.0, 0.0)].map(DAffine3::from_translation).into());
    let trees = Node { billboard: Some(Billboard::Axial), instances, ..node("tree", quad(), alpha(1.0), [0.0; 3]) };
    let frame = frame(&scene([trees]), "--eye 0,7,4 --target 0,0,0");
    assert_eq!(ids(&frame), [1, 1]);
    for (draw, x) in frame.draws.iter().zip([-3.0, 3.0]) {
        assert_near(draw.transform.translation, [x, 0.0, 0.0]);
        assert_near(draw.transform.y_axis, [0.0, 1.0, 0.0]);
        assert_near(draw.transform.z_axis, [-x / 5.0, 0.0, 0.8]);
    }
}

/// One point that flies along -Z at a unit a second.
#[derive(Debug)]
struct Dart;

impl Generator for Dart {
    fn parts(&self, time: f64, _: &DAffine3, _: &View) -> Vec<Part> {
        vec![Part::new(points(vec![[0.0, 0.0, -time as f32]]), alpha(1.0))]
    }

    fn bounds(&self) -> Bounds {
        Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE }
    }
}

#[test]
fn generated_parts_are_styled_framed_and_never_clipped() {
    let scene = scene([Node { generator: Some(Arc::new(Dart)), transform: at([0.0, 5.0, 0.0]), ..Node::default() }]);
    let options = flags("--view front --fov 90 --time 10 --fps 0.5 --opacity 0.5 --point-size 7");
    let frame = prepare(&scene, &options, 20).unwrap();
    assert_near(corners(&frame.draws[0]).next().unwrap(), [0.0, 5.0, -50.0]);
    assert_near(frame.view.eye, [0.0, 5.0, 1.0 + 1.0 / 0.9]);
    assert_eq!((frame.draws[0].opacity, frame.draws[0].width), (0.5, 7.0));
    assert!(frame.view.far > seen(&frame).max.z);
}

#[test]
fn the_first_clip_plays_unless_another_or_none_is_chosen() {
    let scene = Scene { clips: vec![slide("walk", [4.0, 0.0, 0.0]), slide("jump", [0.0, 4.0, 0.0])], ..one_cube() };
    for (choice, place) in [("", [1.0, 0.0, 0.0]), ("--clip jump", [0.0, 1.0, 0.0]), ("--clip none", [0.0; 3])] {
        assert_near(frame(&scene, &format!("--time 0.5 {choice}")).draws[0].transform.translation, place);
    }
}

#[test]
fn appended_scenes_keep_their_hierarchy_and_all_move() {
    let mut together = Scene::default();
    together.append(Scene { clips: vec![slide("a", [4.0, 0.0, 0.0])], up: Some(DVec3::Z), ..one_cube() }, None);
    let family =
        scene([cube_node("parent", [0.0; 3]), Node { parent: Some(0), ..cube_node("child", [0.0, 0.0, 1.0]) }]);
    together.append(Scene { clips: vec![slide("b", [0.0, 4.0, 0.0])], ..family }, Some(0));
    assert_eq!(together.up, Some(DVec3::Z));
    assert_near(frame(&together, "--time 1").draws[2].transform.translation, [2.0, 2.0, 1.0]);
    assert_near(frame(&together, "--time 1 --clip b").draws[2].transform.translation, [0.0, 2.0, 1.0]);
}

#[test]
fn lights_go_to_the_world_and_replace_the_studio() {
    assert!(matches!(frame(&one_cube(), "").environment, Environment::Studio));
    let scene = lit(LightKind::Directional, 3.0);
    let plain = frame(&scene, "");
    assert_near(plain.lights[0].position, [10.0, 0.0, 0.0]);
    assert_near(plain.lights[0].direction.as_dvec3(), [-1.0, 0.0, 0.0]);
    assert_eq!((plain.lights[0].color, plain.lights[0].range), ([3.0; 3], 20.0));
    assert!(matches!(plain.environment, Environment::Uniform([0.0, 0.0, 0.0])));
    assert!(matches!(frame(&scene, "--ambient red").environment, Environment::Uniform([1.0, 0.0, 0.0])));
    assert!(matches!(frame(&scene, "--environment studio").environment, Environment::Studio));
    assert!(refusal(&scene, "--environment sky.hdr").to_string().contains("sky.hdr"));
}

#[test]
fn physical_lights_are_dimmed_unless_an_exposure_is_given() {
    let (sun, bulb) = (lit(LightKind::Directional, 100_000.0), lit(LightKind::Point, 54_000.0));
    assert!((frame(&sun, "").lights[0].color[0] / PI - 1.25).abs() < 1e-4);
    assert!((frame(&bulb, "").lights[0].color[0] / 100.0 / PI - 1.25).abs() < 1e-4);
    assert_eq!(frame(&sun, "--exposure 1").lights[0].color[0], 100_000.0);
}

#[test]
fn a_summary_counts_instances_and_bounds_them() {
    let instances = Some([DVec3::ZERO, DVec3::X * 5.0].map(DAffine3::from_translation).into());
    let dots = Node { parent: Some(0), ..node("", points(vec![[0.0, 4.0, 0.0]; 3]), alpha(0.5), [0.0; 3]) };
    let summary = scene([Node { instances, ..cube_node("cubes", [0.0; 3]) }, dots]).summary();
    assert_eq!(summary.counts, Counts { triangles: 24, lines: 0, points: 3 });
    assert_eq!(summary.bounds, Some([[-1.0; 3], [6.0, 4.0, 1.0]]));
    assert_eq!(
        summary.parts.iter().map(|part| (part.id, &*part.name)).collect::<Vec<_>>(),
        [(1, "cubes"), (2, "cubes")]
    );
    assert_eq!(summary.materials.iter().map(|material| material.kind).collect::<Vec<_>>(), ["opaque", "blended"]);
}

#[test]
fn a_cycle_or_too_many_draws_is_bad_input() {
    let cycle = scene([Node { parent: Some(0), ..cube_node("loop", [0.0; 3]) }]);
    assert!(!refusal(&cycle, "").is_usage());
    assert_eq!(cycle.summary().bounds, None);
    let crowd = Node { instances: Some(vec![DAffine3::IDENTITY; 1024].into()), ..cube_node("crowd", [0.0; 3]) };
    assert!(refusal(&scene(vec![crowd; MAX_DRAWS / 1024 + 1]), "").to_string().contains("limit"));
    let cloud = node("cloud", points(vec![[0.0; 3]; 1 << 16]), alpha(1.0), [0.0; 3]);
    let clouds = Node { instances: Some(vec![DAffine3::IDENTITY; (MAX_PRIMITIVES >> 16) + 1].into()), ..cloud };
    assert!(refusal(&scene([clouds]), "").to_string().contains("points, with instances, are more than the limit"));
}
