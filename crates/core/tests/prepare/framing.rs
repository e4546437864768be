use glam::{DAffine3, DVec3};
use pellucid_core::{Node, Scene, Stage, Transform};
use pellucid_frame::{Bounds, Frame, Mesh};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::scenes::*;

/// The scene fills 90% of the picture one way, which leaves this at each side.
const BORDER: f64 = 0.05;

fn border(seen: Bounds) -> f64 {
    seen.min.truncate().min(1.0 - seen.max.truncate()).min_element()
}

fn holds_depth(frame: &Frame) -> bool {
    0.0 <= frame.view.near && frame.view.near < seen(frame).min.z && seen(frame).max.z < frame.view.far
}

fn frames(scene: &Scene, line: &str) -> Vec<Frame> {
    let stage = Stage::new(scene, &flags(line)).unwrap();
    (0..stage.frames()).map(|index| stage.frame(index).unwrap()).collect()
}

fn clouds() -> impl Strategy<Value = Scene> {
    let unit = || prop::array::uniform3(-1.0_f32..1.0);
    (prop::collection::vec(unit(), 12..40), unit(), unit(), -6..7, 0..8).prop_map(
        |(positions, shape, place, size, away)| {
            let scale = (DVec3::from(shape.map(f64::from)).abs() + 0.2) * 10_f64.powi(size);
            let translation = DVec3::from(place.map(f64::from)) * 10_f64.powi(size + away);
            let transform = Transform { translation, scale, ..Transform::default() };
            scene([Node { transform, ..node("cloud", points(positions), alpha(1.0), [0.0; 3]) }])
        },
    )
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_fitted_camera_is_tight_and_centred_at_any_scale_offset_and_aspect(
        scene in clouds(), width in 200..1000, height in 200..1000, orthographic: bool,
    ) {
        let frame = frame(&scene, &format!("--size {width}x{height} --orthographic={orthographic}"));
        let seen = seen(&frame);
        prop_assert!((border(seen) - BORDER).abs() < 1e-4, "{seen:?}");
        prop_assert!((seen.center().truncate() - 0.5).abs().max_element() < 0.005, "{seen:?}");
        prop_assert!(holds_depth(&frame));
    }

    #[test]
    fn a_turntable_fits_from_every_side_at_one_distance(scene in clouds(), orthographic: bool) {
        let frames = frames(&scene, &format!("--turntable --frames 50 --orthographic={orthographic}"));
        let least = frames.iter().map(|frame| border(seen(frame))).fold(1.0, f64::min);
        prop_assert!((least - BORDER).abs() < 0.01, "{least}");
        prop_assert!(frames.iter().all(|frame| holds_depth(frame) && frame.view.focal == frames[0].view.focal));
    }
}

#[test]
fn a_cube_from_the_front_stands_where_arithmetic_puts_it() {
    assert_near(frame(&one_cube(), "--view front --fov 90").view.eye, [0.0, 0.0, 1.0 + 1.0 / 0.9]);
    assert_near(frame(&one_cube(), "--view front --fov 90 --size 50x100").view.eye, [0.0, 0.0, 1.0 + 2.0 / 0.9]);
    assert_near(frame(&one_cube(), "--view front --fov 90 --target 0,1,0").view.eye, [0.0, 1.0, 1.0 + 2.0 / 0.9]);
}

#[test]
fn an_eye_alone_looks_at_the_middle_through_a_fitted_lens() {
    let frame = frame(&scene([cube_node("cube", [5.0, 0.0, 0.0])]), "--eye 5,0,21");
    assert_near(seen(&frame).min.with_x(0.0), [0.0, BORDER, 20.0]);
    assert_near(seen(&frame).center(), [0.5, 0.5, 21.0]);
}

#[test]
fn near_and_far_hold_with_the_eye_inside() {
    for line in ["--eye 0,0,0", "--eye 0,0,-0.999 --target 0,0,-2"] {
        let view = frame(&one_cube(), line).view;
        let wall = view.project(DVec3::NEG_Z).z;
        assert!(0.0 < view.near && view.near < wall / 100.0 && wall < view.far, "{view:?}");
    }
}

#[test]
fn what_is_not_drawn_is_not_framed() {
    let mut data = cube_data();
    data.positions.push([500.0; 3]);
    let mut lost = cube_node("lost", [0.0; 3]);
    lost.matrix = Some(DAffine3::NAN);
    let cluttered =
        scene([node("cube", Mesh::new(data).unwrap(), alpha(1.0), [0.0; 3]), cube_node("far", [90.0; 3]), lost]);
    assert_eq!(frame(&cluttered, "--hide far").view, frame(&one_cube(), "").view);
}

#[test]
fn scenes_without_size_still_get_a_usable_camera() {
    let of = |positions| scene([node("points", points(positions), alpha(1.0), [0.0; 3])]);
    for scene in [Scene::default(), of(vec![[3.0; 3]]), of(vec![[0.0; 3], [0.0, 0.0, 1.0]])] {
        for line in ["", "--view front", "--view front --orthographic", "--eye 0,0,5", "--turntable --view top"] {
            let frame = frame(&scene, line);
            let view = frame.view;
            assert!(view.eye.is_finite() && view.focal.is_finite() && view.focal.y > 0.0, "{line}: {view:?}");
            assert!(holds_depth(&frame) && view.near < view.far, "{line}: {view:?}");
        }
    }
}

#[test]
fn an_animation_is_framed_whole_and_a_frame_alone_equals_it_in_a_run() {
    let mut hub = Node::default();
    hub.rig.spin = DVec3::Z * 90.0;
    let orbit = scene([hub, Node { parent: Some(0), ..cube_node("moon", [6.0, 0.0, 0.0]) }]);
    let run = frames(&orbit, "--frames 40 --fps 10");
    let least = run.iter().map(|frame| border(seen(frame))).fold(1.0, f64::min);
    assert!((least - BORDER).abs() < 0.01 && run.iter().all(holds_depth), "{least}");
    assert_near(run[10].draws[0].transform.translation, [0.0, 6.0, 0.0]);
    let alone = frame(&orbit, "--time 2.5");
    assert_eq!((alone.view, alone.draws[0].transform), (run[25].view, run[25].draws[0].transform));
}

#[test]
fn the_eye_stands_clear_of_a_speck_at_any_distance() {
    for distance in [0.0, 1e9, 1e21, 1e38] {
        let view = frame(&scene([node("speck", points(vec![[0.0; 3]]), alpha(1.0), [distance; 3])]), "").view;
        let depth = view.project([distance; 3].into()).z;
        assert!(0.0 < view.near && view.near < depth && depth < view.far, "{view:?}");
    }
}
