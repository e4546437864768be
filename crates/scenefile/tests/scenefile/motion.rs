use glam::{DVec2, DVec3, Vec3};
use pellucid_core::{RenderOptions, prepare};
use pellucid_frame::Projection;

use crate::{frame_at, scene};

/// Where the point (1, 0, 0) of each draw is.
fn tips(keys: &str, time: f64) -> Vec<DVec3> {
    let frame = frame_at(&format!("[[object]]\nshape = 'quad'\n{keys}"), time);
    frame.draws.iter().map(|draw| draw.transform.transform_point3(DVec3::X)).collect()
}

#[track_caller]
fn assert_near(actual: DVec3, expected: [f64; 3]) {
    assert!(actual.abs_diff_eq(expected.into(), 1e-5), "{actual} is not {expected:?}");
}

#[test]
fn scale_then_rotation_then_spin_then_position_then_the_group() {
    let keys = "scale = 2\nrotation = { axis = [0, 0, 5], degrees = 90 }\nspin = { axis = [1, 0, 0], degrees = 45 }
                position = [10, 0, 0]\nobject = [{ shape = 'quad', position = [1, 0, 0] }]";
    assert_near(tips(keys, 0.0)[0], [10.0, 2.0, 0.0]);
    assert_near(tips(keys, 2.0)[0], [10.0, 0.0, 2.0]);
    assert_near(tips(keys, 2.0)[1], [10.0, 0.0, 4.0]);
}

#[test]
fn keyframes_interpolate_and_loop() {
    let keys = "keyframes = [{ time = 0, position = [0, 0, 0] }, { time = 2, position = [0, 8, 0] }, { time = 4 }]";
    for (interpolation, time, height) in
        [("linear", 0.5, 2.0), ("linear", 3.0, 8.0), ("linear", 5.0, 4.0), ("step", 1.9, 0.0)]
    {
        assert_near(tips(&format!("{keys}\ninterpolation = '{interpolation}'"), time)[0], [1.0, height, 0.0]);
    }
    // From rest to rest, the curve is 3t² - 2t³.
    let eased = "keyframes = [{ time = 0, scale = 1 }, { time = 1, scale = 33 }]\ninterpolation = 'smooth'";
    assert_near(tips(eased, 0.25)[0], [6.0, 0.0, 0.0]);
}

#[test]
fn keys_of_0_and_360_degrees_make_a_whole_turn() {
    let keys = "keyframes = [{ time = 0, rotation.degrees = 0 }, { time = 12, rotation.degrees = 360 }]";
    assert_near(tips(keys, 1.0)[0], [0.75f64.sqrt(), 0.0, -0.5]);
    assert_near(tips(keys, 9.0)[0], [0.0, 0.0, 1.0]);
}

#[test]
fn copies_add_to_the_position_even_when_it_has_keys() {
    for place in ["position = [0, 1, 0]", "keyframes = [{ time = 0, position = [0, 1, 0] }]"] {
        let tips = tips(&format!("{place}\nscale = 2\ncopies = [[0, 0, 0], [0, 0, 5]]"), 0.0);
        assert_eq!(tips, [DVec3::new(2.0, 1.0, 0.0), DVec3::new(2.0, 1.0, 5.0)]);
    }
}

#[test]
fn each_copy_of_a_billboard_turns_in_its_own_place() {
    let keys = "billboard = 'axial'\ncopies = [[0, 0, 0], [-3, 0, 0]]\n[camera]\neye = [9, 4, 0]\ntarget = [0, 0, 0]";
    assert_near(tips(keys, 0.0)[0], [0.0, 0.0, -1.0]);
    assert_near(tips(keys, 0.0)[1], [-3.0, 0.0, -1.0]);
}

#[test]
fn a_flag_overrides_one_key_of_the_camera() {
    let scene = scene("[render]\nsize = [40, 20]\n[camera]\neye = [0, 0, 5]\ntarget = [0, 0, 0]\nheight = 2\nfar = 7");
    let view = prepare(&scene, &RenderOptions { eye: Some(DVec3::X), ..RenderOptions::default() }, 0).unwrap().view;
    assert_eq!((view.eye, view.projection, view.focal.y, view.far), (DVec3::X, Projection::Orthographic, 10.0, 7.0));
}

#[test]
fn a_moving_camera_keeps_its_target_in_the_middle() {
    let orbit = "[camera]\neye = [1, 2, 5]\ntarget = [1, 0, 0]\norbit = 45";
    let keys = "[camera]\nkeyframes = [{ time = 0, eye = [0, 0, 4], target = [0, 0, 0] },
                { time = 4, eye = [8, 2, 0], target = [2, 0, 0] }]";
    for (text, eye) in [(orbit, [6.0, 2.0, 0.0]), (keys, [4.0, 1.0, 2.0])] {
        let view = frame_at(text, 2.0).view;
        assert_near(view.eye, eye);
        assert!(view.project(DVec3::X).truncate().abs_diff_eq(DVec2::new(640.0, 360.0), 1e-6));
        assert!(view.rotation.row(0).y.abs() < 1e-9, "the horizon tilts");
    }
}

#[test]
fn an_emitter_follows_its_keys() {
    let text = "[[emitter]]
        position = [5, 0, 0]
        bursts = [{ time = 1, count = 3 }]
        life = 4
        velocity = [0, 0, 2]
        gravity = [0, -1, 0]
        weight = 2
        wind = [1, 0, 0]
        draw = 'points'
        color = '#ff000080'
        color-curve = ['white', { at = 0.25, value = 'white' }, '#ffffff00']";
    let draws = frame_at(text, 3.0).draws;
    assert_eq!((draws.len(), draws[0].mesh.primitive_count()), (1, 3));
    assert_near(draws[0].transform.transform_point3(Vec3::from(draws[0].mesh.positions()[0]).into()), [7.0, -4.0, 4.0]);
    assert!((draws[0].mesh.colors()[0][3] - 128.0 / 255.0 * 2.0 / 3.0).abs() < 1e-6);
    assert!(frame_at(text, 0.5).draws.is_empty());
}
