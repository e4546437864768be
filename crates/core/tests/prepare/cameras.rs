use glam::{DMat3, DMat4, DQuat, DVec3, DVec4};
use pellucid_core::{Calibrated, Camera, Lens, Node, RenderOptions, Scene, Transform, prepare};
use pellucid_frame::{Projection, View};

use crate::scenes::{assert_near, at, cube_node, flags, frame, one_cube, refusal, scene};

/// A cube, a camera on +Z, and a scaled orthographic one on +X.
fn filmed() -> Scene {
    let camera = |name: &str, lens, transform| {
        let camera = Some(Camera { lens, near: Some(0.5), far: Some(50.0) });
        Node { name: name.into(), camera, transform, ..Node::default() }
    };
    let turned = Transform {
        rotation: DQuat::from_rotation_y(90_f64.to_radians()),
        scale: DVec3::splat(3.0),
        ..at([8.0, 0.0, 0.0])
    };
    scene([
        cube_node("cube", [0.0; 3]),
        camera("main", Lens::Perspective { fov: 90.0 }, at([0.0, 0.0, 5.0])),
        camera("side", Lens::Orthographic { height: 4.0 }, turned),
    ])
}

fn through(camera: Calibrated) -> View {
    prepare(&one_cube(), &RenderOptions { calibrated: Some(camera), ..flags("--size 640x480") }, 0).unwrap().view
}

#[test]
fn a_given_camera_is_followed_exactly() {
    let view = frame(&one_cube(), "--size 200x100 --eye 0,0,5 --target 0,0,0 --fov 90 --near 0.25 --far 7").view;
    assert_near(view.project(DVec3::new(1.0, 2.0, 0.0)), [110.0, 30.0, 5.0]);
    assert_eq!((view.near, view.far), (0.25, 7.0));
    let view = frame(&one_cube(), "--size 200x100 --eye 0,0,5 --target 0,0,0 --height 4 --up x --zoom 2").view;
    assert_near(view.project(DVec3::new(0.5, 1.0, 2.0)), [50.0, 25.0, 3.0]);
}

#[test]
fn a_turntable_goes_from_z_towards_x_about_the_target() {
    let options = flags("--eye 1,2,5 --target 1,0,0 --fov 40 --turntable --frames 4");
    for (index, eye) in [[1.0, 2.0, 5.0], [6.0, 2.0, 0.0], [1.0, 2.0, -5.0], [-4.0, 2.0, 0.0]].into_iter().enumerate() {
        let view = prepare(&one_cube(), &options, index as u32).unwrap().view;
        assert_near(view.eye, eye);
        assert_near(view.project(DVec3::X), [640.0, 360.0, 29_f64.sqrt()]);
    }
    let z_up = flags("--eye 5,0,0 --target 0,0,0 --up z --turntable --frames 4");
    assert_near(prepare(&one_cube(), &z_up, 1).unwrap().view.eye, [0.0, 5.0, 0.0]);
}

#[test]
fn the_first_camera_is_the_default_and_another_can_be_chosen() {
    let view = frame(&filmed(), "--size 100x100").view;
    assert_near(view.project(DVec3::X), [60.0, 50.0, 5.0]);
    assert_eq!((view.near, view.far), (0.5, 50.0));
    for choice in ["side", "SIDE", "1"] {
        let view = frame(&filmed(), &format!("--size 100x100 --camera {choice}")).view;
        assert_near(view.project(DVec3::new(0.0, 1.0, 1.0)), [25.0, 25.0, 8.0]);
    }
    assert!(refusal(&filmed(), "--camera sied").to_string().contains("did you mean \"side\""));
}

#[test]
fn a_flag_replaces_only_its_own_part_of_a_files_camera() {
    let view = frame(&filmed(), "--size 100x100 --eye 100,0,0").view;
    assert_near(view.project(DVec3::Y * 10.0), [50.0, 45.0, 100.0]);
    assert!(view.far > 101.0);
    let view = frame(&filmed(), "--size 100x100 --target 5,0,5").view;
    assert_near(view.project(DVec3::new(5.0, 1.0, 5.0)), [50.0, 40.0, 5.0]);
    let view = frame(&filmed(), "--near 60").view;
    assert!(view.near == 60.0 && view.far > 60.0);
    assert!(frame(&filmed(), "--view back").view.eye.z < -1.0);
}

#[test]
fn an_impossible_camera_in_a_file_is_bad_input() {
    let (mut adrift, mut blind) = (filmed(), filmed());
    adrift.nodes[1].transform.translation.x = f64::NAN;
    blind.nodes[1].camera = Some(Camera { lens: Lens::Perspective { fov: f64::INFINITY }, near: None, far: None });
    assert!(!refusal(&adrift, "").is_usage() && !refusal(&blind, "").is_usage());
}

#[test]
fn named_views_follow_the_up_axis() {
    let cases = [
        ("--view front", [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]),
        ("--view left", [0.0, 0.0, 1.0], [-1.0, 0.0, 0.0]),
        ("--view top", [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]),
        ("--eye 0,9,0", [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]),
        ("--view front --up z", [1.0, 0.0, 0.0], [0.0, -1.0, 0.0]),
        ("--view right --up z", [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]),
        ("--view bottom --up z", [1.0, 0.0, 0.0], [0.0, 0.0, -1.0]),
    ];
    for (line, right, back) in cases {
        let rotation = frame(&one_cube(), line).view.rotation;
        assert_near(rotation.row(0), right);
        assert_near(rotation.row(2), back);
    }
    assert_near(
        frame(&Scene { up: Some(DVec3::Z), ..one_cube() }, "--view front").view.rotation.row(1),
        [0.0, 0.0, 1.0],
    );
}

#[test]
fn opencv_matrices_project_as_they_multiply() {
    let k = DMat3::from_cols_array_2d(&[[500.0, 3.0, 319.5], [0.0, 450.0, 200.0], [0.0, 0.0, 1.0]]).transpose();
    let (rotation, translation) = (DMat3::from_axis_angle(DVec3::new(0.6, 0.0, 0.8), 0.7), DVec3::new(0.3, -0.2, 6.0));
    let view = through(Calibrated::opencv(k, rotation, translation).unwrap());
    let point = DVec3::new(0.4, 0.9, -0.5);
    let image = k * (rotation * point + translation);
    assert_near(view.project(point), [image.x / image.z + 0.5, image.y / image.z + 0.5, image.z]);
    assert!(view.near > 0.0 && view.near < 6.0 - 3_f64.sqrt() && view.far > 7.0);
    assert!(Calibrated::opencv(k.transpose(), rotation, translation).is_err());
    assert!(Calibrated::opencv(k, rotation * 2.0, translation).is_err());
}

#[test]
fn opengl_matrices_project_as_they_multiply() {
    let rows = |rows| DMat4::from_cols_array_2d(&rows).transpose();
    // glFrustum and glOrtho of left -1, right 3, bottom -2, top 1, near 2 and far 10.
    let frustum =
        rows([[1.0, 0.0, 0.5, 0.0], [0.0, 4.0 / 3.0, -1.0 / 3.0, 0.0], [0.0, 0.0, -1.5, -5.0], [0.0, 0.0, -1.0, 0.0]]);
    let ortho =
        rows([[0.5, 0.0, 0.0, -0.5], [0.0, 2.0 / 3.0, 0.0, 1.0 / 3.0], [0.0, 0.0, -0.25, -1.5], [0.0, 0.0, 0.0, 1.0]]);
    let pose = DMat4::from_rotation_translation(DQuat::from_rotation_x(0.4), DVec3::new(0.5, 0.25, -6.0));
    let point = DVec4::new(0.4, 0.9, -0.5, 1.0);
    for (projection, kind) in [(frustum, Projection::Perspective), (ortho, Projection::Orthographic)] {
        let (view, clip) = (through(Calibrated::opengl(pose, projection).unwrap()), projection * pose * point);
        let expected = [320.0 * (1.0 + clip.x / clip.w), 240.0 * (1.0 - clip.y / clip.w), -(pose * point).z];
        assert_near(view.project(point.truncate()), expected);
        assert_eq!((view.projection, view.near, view.far), (kind, 2.0, 10.0));
        assert!(Calibrated::opengl(pose, projection.transpose()).is_err());
    }
}
