use glam::{DAffine3, DMat3, DQuat, DVec2, DVec3, Vec3, Vec4};
use pellucid_core::Generator;
use pellucid_frame::{Projection, Topology, View};
use pellucid_particles::{Curve, Style};

use crate::{assert_near, burst, plain};

fn view(rotation: DMat3) -> View {
    let (eye, focal, center) = (DVec3::ZERO, DVec2::ONE, DVec2::ZERO);
    View { eye, rotation, projection: Projection::Orthographic, focal, skew: 0.0, center, near: 0.0, far: 9.0 }
}

#[test]
fn billboards_face_the_camera_with_their_size_and_colour_at_that_age() {
    let mut effect = plain(Vec3::ZERO, 2.0);
    (effect.kind.mean.size, effect.kind.mean.spin) = (2.0, 90.0);
    effect.curves.size = Curve::new(&[(0.0, 1.0), (1.0, 3.0)]).unwrap();
    effect.curves.color = Curve::new(&[(0.0, Vec4::ONE), (1.0, Vec4::new(1.0, 0.0, 0.5, 0.0))]).unwrap();
    let node =
        DAffine3::from_scale_rotation_translation(DVec3::new(1.0, 2.0, 4.0), DQuat::from_rotation_z(1.0), DVec3::ZERO);
    let view = view(DMat3::from_rotation_y(0.7) * DMat3::from_rotation_x(0.4));
    let parts = burst(effect, 0.0, 1).parts(1.0, &node, &view);
    // The side is 2, doubled by the curve and again by the node's mean scale; the square has made a quarter turn.
    for (corner, [x, y]) in parts[0].mesh.positions().iter().zip([[4.0, -4.0], [4.0, 4.0], [-4.0, 4.0], [-4.0, -4.0]]) {
        let seen = view.rotation * node.transform_point3(Vec3::from(*corner).as_dvec3());
        assert_near(seen.as_vec3(), Vec3::new(x, y, 0.0), 1e-5);
    }
    assert_eq!(parts[0].mesh.colors(), [[1.0, 0.5, 0.75, 0.5]; 4]);
}

#[test]
fn streaks_start_at_the_earlier_position_but_not_before_birth() {
    let mut effect = plain(Vec3::X, 2.0);
    (effect.style, effect.forces.gravity) = (Style::Streaks { seconds: 0.25 }, Vec3::Y * 2.0);
    let emitter = burst(effect, 0.0, 1);
    for (time, from) in [(1.0, 0.75), (0.11, 0.0)] {
        let parts = emitter.parts(f64::from(time), &DAffine3::IDENTITY, &view(DMat3::IDENTITY));
        assert_eq!(parts[0].mesh.topology(), Topology::Lines);
        for (end, t) in parts[0].mesh.positions().iter().zip([from, time]) {
            assert_near(Vec3::from(*end), Vec3::new(t, t * t, 0.0), 1e-5);
        }
    }
}

#[test]
fn every_living_particle_is_one_point() {
    let mut effect = plain(Vec3::X, 2.0);
    effect.style = Style::Points;
    let emitter = burst(effect, 0.0, 40_000);
    let parts = |time| emitter.parts(time, &DAffine3::IDENTITY, &view(DMat3::IDENTITY));
    assert_eq!(parts(1.0).iter().map(|part| part.mesh.primitive_count()).sum::<usize>(), 40_000);
    assert!(parts(2.5).is_empty());
}

#[test]
fn bounds_hold_the_flight() {
    let mut effect = plain(Vec3::new(1.0, 10.0, 0.0), 2.0);
    effect.forces.gravity = Vec3::Y * -10.0;
    let bounds = burst(effect, 0.0, 1).bounds();
    assert_near(bounds.min.as_vec3(), Vec3::splat(-0.05), 1e-4);
    assert_near(bounds.max.as_vec3(), Vec3::new(2.05, 5.05, 0.05), 0.04);
}
