//! Surfaces in one plane show as one even colour with the later on top, and surfaces that are merely close do not.

use glam::{DAffine3, DMat3, DVec3, dvec3};
use pellucid_checks::build::*;
use pellucid_checks::picture::render;
use pellucid_checks::random::Random;
use pellucid_frame::{AlphaTest, Compare, Draw, Frame, Material, Projection};

/// A red and then a blue sheet that both fill the view, of different sizes and triangulations, in one tilted plane
/// but for `gap`, by which the blue one is farther. The plane is at any place, scale and turn.
fn sheets(seed: u64, alphas: [f32; 2], gap: f64) -> Frame {
    let mut random = Random::new(seed);
    let projection = random.pick(&[Projection::Perspective, Projection::Orthographic]);
    let mut frame = Frame { samples: random.pick(&SAMPLES), ..stage([50, 38], projection) };
    frame.view.focal *= 4.0;
    let tilt = DMat3::from_rotation_z(random.within(0.0..6.3))
        * DMat3::from_rotation_x(random.pick(&[0.0, 0.01, 0.3, 0.8, 1.1, 1.35]));
    let (scale, turn) = (random.pick(&[1.0, 1.0, 1e-3, 1e3]), random.rotation());
    let origin = random.point() * scale * random.pick(&[0.0, 10.0, 1e6]);
    let world = DAffine3::from_mat3_translation(turn * scale, origin);
    (frame.view.eye, frame.view.rotation) = (world.transform_point3(frame.view.eye), turn.transpose());
    (frame.view.near, frame.view.far) = (random.pick(&[1e-3, 0.1, 1.0]) * scale, random.pick(&[20.0, 1e4]) * scale);
    if projection == Projection::Orthographic {
        frame.view.focal /= scale;
    }
    for (color, gap) in [([1.0, 0.0, 0.0, alphas[0]], 0.0), ([0.0, 0.0, 1.0, alphas[1]], gap)] {
        let (half, cells) = (random.within(2.2..3.0), [(); 2].map(|()| random.pick(&[1, 1, 2, 7, 40, 150])));
        let placed =
            DAffine3::from_mat3_translation(tilt * DMat3::from_rotation_z(random.within(0.0..6.3)), DVec3::NEG_Z * gap);
        // Either the mesh holds the tilt, rounded to f32, or the transform does.
        let (baked, kept) = random.pick(&[(placed, DAffine3::IDENTITY), (DAffine3::IDENTITY, placed)]);
        let point =
            |u: f32, v: f32| baked.transform_point3(dvec3(f64::from(u) - 0.5, f64::from(v) - 0.5, 0.0) * 2.0 * half);
        let mesh = grid(cells, |u, v| point(u, v).as_vec3().to_array());
        frame.draws.push(Draw { transform: world * kept, ..draw(mesh, unlit(color)) });
    }
    frame
}

fn check(alphas: [f32; 2], gap: f64, expected: [f64; 3]) {
    (0..120).for_each(|seed| render(&sheets(seed, alphas, gap)).assert_all(&format!("seed {seed}"), expected));
}

#[test]
fn of_two_translucent_surfaces_the_later_is_on_top() {
    check([0.5, 0.5], 0.0, [0.25, 0.0, 0.5]);
}

#[test]
fn of_two_opaque_surfaces_the_later_shows() {
    check([1.0, 1.0], 0.0, [0.0, 0.0, 1.0]);
}

#[test]
fn a_translucent_surface_shows_on_an_opaque_one_in_either_order() {
    check([1.0, 0.5], 0.0, [0.5, 0.0, 0.5]);
    check([0.5, 1.0], 0.0, [0.5, 0.0, 0.5]);
}

#[test]
fn surfaces_a_five_thousandth_of_their_distance_apart_are_not_tied() {
    check([0.5, 0.5], 1e-3, [0.5, 0.0, 0.25]);
    check([1.0, 1.0], 1e-3, [1.0, 0.0, 0.0]);
    check([1.0, 0.5], 1e-3, [1.0, 0.0, 0.0]);
}

#[test]
fn many_tied_surfaces_stack_in_scene_order() {
    for (seed, count) in [(0, 5), (1, 20), (2, 70)] {
        let mut random = Random::new(seed);
        let (mut frame, mut expected) = (stage([40, 30], Projection::Perspective), DVec3::ZERO);
        for _ in 0..count {
            let (color, half) = (random.color(), random.within(4.0..5.0) as f32);
            let plane = |x: f32, y: f32| [x, y, 0.37 * x - 0.61 * y];
            let mesh = grid([random.pick(&[1, 3, 60]); 2], |u, v| plane((u - 0.5) * half, (v - 0.5) * half));
            frame.draws.push(draw(mesh, unlit(color)));
            expected = expected.lerp(glam::Vec4::from(color).truncate().as_dvec3(), color[3].into());
        }
        render(&frame).assert_all(&format!("{count} surfaces"), expected.to_array());
    }
}

#[test]
fn within_one_mesh_the_later_triangle_is_on_top() {
    let corners = [[-4.0, -2.0, -1.0], [4.0, -2.0, 1.0], [0.0, 6.0, 0.0]];
    let mut mesh = triangles([corners, [corners[1], corners[0], corners[2]]].concat());
    mesh.colors = [[crate::cases::RED; 3], [crate::cases::BLUE; 3]].concat();
    let frame = Frame { draws: vec![draw(mesh, unlit([1.0; 4]))], ..stage([30, 30], Projection::Perspective) };
    render(&frame).assert_all("two triangles", [0.25, 0.0, 0.5]);
}

#[test]
fn of_cut_outs_in_one_mesh_the_later_shows_wherever_it_starts() {
    let corners = [[-4.0, -2.0, -1.0], [4.0, -2.0, 1.0], [0.0, 6.0, 0.0]];
    let material = Material { alpha_test: Some(AlphaTest { func: Compare::Greater, value: 0.25 }), ..unlit([1.0; 4]) };
    for count in [6, 7, 8, 40] {
        let mut mesh = triangles((0..count).flat_map(|turn| [0, 1, 2].map(|k| corners[(turn + k) % 3])).collect());
        mesh.colors = [vec![crate::cases::RED; 3 * count - 3], vec![crate::cases::BLUE; 3]].concat();
        let frame = Frame { draws: vec![draw(mesh, material.clone())], ..stage([30, 30], Projection::Perspective) };
        render(&frame).assert_all(&format!("{count} triangles"), [0.0, 0.0, 1.0]);
    }
}

#[test]
fn surfaces_that_each_tie_only_with_the_next_lose_no_light() {
    // At some of these gaps neighbours tie and the outer two do not. White on white is white in any order.
    for (cells, step) in [1, 40].into_iter().flat_map(|cells| (0..24).map(move |step| (cells, step))) {
        let gap = 5e-7 * 1.25_f64.powi(step);
        let sheet = |k: u32| Draw {
            transform: DAffine3::from_translation(DVec3::NEG_Z * gap * f64::from(k)),
            ..draw(grid([cells; 2], |u, v| [4.0 * u - 2.0, 2.0 - 4.0 * v, 0.0]), unlit([1.0, 1.0, 1.0, 0.9]))
        };
        let frame = Frame { background: [1.0; 4], ..stage([24, 24], Projection::Perspective) };
        render(&Frame { draws: (0..3).map(sheet).collect(), ..frame }).assert_all(&format!("a gap of {gap}"), [1.0; 3]);
    }
}
