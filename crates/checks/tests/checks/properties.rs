//! Seeded random scenes against the reference renderer.

use std::sync::Arc;

use glam::{Affine2, DAffine3, DMat3, Vec2};
use pellucid_checks::build::*;
use pellucid_checks::picture::compare_with_reference;
use pellucid_checks::random::{Random, Shape};
use pellucid_frame::*;
use rayon::prelude::*;

fn check(seeds: u64, levels: u8, fill: impl Fn(&mut Random, &mut Frame) + Sync) {
    let doubts = (0..seeds).into_par_iter().map(|seed| {
        let mut random = Random::new(seed);
        let mut frame = random.stage();
        fill(&mut random, &mut frame);
        compare_with_reference(&format!("seed {seed}"), levels, &frame)
    });
    let unchecked = doubts.sum::<f64>() / seeds as f64;
    assert!(unchecked < 0.3, "rounding decides {unchecked} of the pixels, so too few were checked");
}

/// Three translucent draws and an opaque one.
pub fn layers(random: &mut Random, frame: &mut Frame, shape: Shape, count: usize) {
    frame.draws = [count, count / 4, count, count].map(|count| random.confetti(frame, shape, count)).into();
    frame.draws[1].state.blend = Blend::OFF;
}

#[test]
fn tiny_triangles() {
    check(16, 1, |random, frame| layers(random, frame, Shape::Tiny, 2500));
}

#[test]
fn thin_triangles() {
    check(16, 1, |random, frame| layers(random, frame, Shape::Thin, 150));
}

#[test]
fn large_triangles() {
    check(16, 1, |random, frame| layers(random, frame, Shape::Large, 12));
}

#[test]
fn many_large_triangles() {
    check(6, 1, |random, frame| {
        frame.samples = Samples::One;
        layers(random, frame, Shape::Large, 100);
        frame.draws.remove(1);
        frame.draws.iter_mut().for_each(|draw| draw.opacity = 0.3);
    });
}

#[test]
fn mixed_triangles() {
    check(24, 1, |random, frame| layers(random, frame, Shape::Mixed, 80));
}

#[test]
fn clear_backgrounds_backdrops_and_both_blend_spaces() {
    check(32, 1, |random, frame| {
        layers(random, frame, Shape::Mixed, 30);
        frame.blend_space = random.pick(&[BlendSpace::Linear, BlendSpace::Srgb]);
        frame.background[3] = random.pick(&[0.0, 0.0, 0.4, 1.0]);
        frame.backdrop = random.chance(0.3).then(|| image(frame.size, |_, _| random.0.u32(..).to_le_bytes()));
    });
}

#[test]
fn the_blend_presets_together() {
    check(32, 1, |random, frame| {
        frame.blend_space = random.pick(&[BlendSpace::Linear, BlendSpace::Srgb]);
        for blend in [Blend::OVER, Blend::ADD, Blend::MULTIPLY, Blend::PREMULTIPLIED, Blend::OFF] {
            let mut draw = random.confetti(frame, Shape::Mixed, 25);
            draw.state.blend = blend;
            frame.draws.extend(random.chance(0.7).then_some(draw));
        }
    });
}

pub fn any_state(random: &mut Random, frame: &mut Frame) {
    (frame.view.near, frame.view.far) = (2.5, 8.0);
    frame.clear_depth = random.pick(&[1.0, 1.0, 0.7, 0.0]);
    for _ in 0..6 {
        let (state, opacity) = (random.state(), random.pick(&[1.0, 1.0, 0.6]));
        let opacity = if state.blend.is_off() { 1.0 } else { opacity };
        frame.draws.push(Draw { state, opacity, ..random.confetti(frame, Shape::Mixed, 16) });
    }
}

fn check_any_state(order: Order, blend_space: BlendSpace) {
    check(60, 1, |random, frame| {
        (frame.order, frame.blend_space) = (order, blend_space);
        any_state(random, frame);
    });
}

#[test]
fn any_state_in_exact_order() {
    check_any_state(Order::Exact, BlendSpace::Srgb);
}

#[test]
fn any_state_in_linear_light() {
    check_any_state(Order::Exact, BlendSpace::Linear);
}

#[test]
fn any_state_by_face_centres() {
    check_any_state(Order::FaceCenters, BlendSpace::Srgb);
}

#[test]
fn any_state_as_listed() {
    check_any_state(Order::Listed, BlendSpace::Srgb);
}

#[test]
fn vertex_colours_are_perspective_correct() {
    check(32, 1, |random, frame| {
        frame.blend_space = random.pick(&[BlendSpace::Linear, BlendSpace::Srgb]);
        frame.view.skew = random.pick(&[0.0, 0.2]) * frame.view.focal.x;
        // Some of these reach behind the eye.
        let reach = random.pick(&[1.5, 7.0]);
        let mut mesh = triangles((0..18).map(|_| (random.point() * reach).as_vec3().to_array()).collect());
        mesh.colors = (0..18).map(|_| random.color()).collect();
        frame.draws.push(draw(mesh, unlit(random.color())));
    });
}

/// Waves that meet themselves at the edges, with a little noise. Alpha stays well above 0.
pub fn waves(random: &mut Random, size: [u32; 2]) -> Arc<Image> {
    let phases = [(); 4].map(|()| [random.within(0.0..6.3), random.within(0.0..6.3)]);
    image(size, |x, y| {
        let [u, v] =
            [(x, size[0]), (y, size[1])].map(|(at, side)| f64::from(at) / f64::from(side) * std::f64::consts::TAU);
        phases.map(|[across, down]| {
            (145.0 + 48.0 * ((u + across).sin() + (v + down).sin()) + random.within(-12.0..12.0)) as u8
        })
    })
}

#[test]
fn textures_of_any_size_filter_and_wrap() {
    check(120, 2, |random, frame| {
        frame.blend_space = random.pick(&[BlendSpace::Linear, BlendSpace::Srgb]);
        frame.plain_textures = random.0.bool();
        let size = [(); 2].map(|()| random.pick(&[1, 2, 7, 16, 37, 64, 128]));
        let mut material = with_map(unlit([1.0; 4]), Map::Color, waves(random, size), random.sampler());
        let (scale, shift) = (Vec2::splat(random.within(0.5..3.0) as f32), random.point().truncate().as_vec2());
        let texture = material.maps.get_mut(&Map::Color).unwrap();
        texture.transform = Affine2::from_scale_angle_translation(scale, random.0.f32() * 6.3, shift);
        let mesh = grid([random.pick(&[1, 1, 25]); 2], |u, v| [u * 1.8 - 0.9, 0.9 - v * 1.8, 0.0]);
        let turn = frame.view.rotation.transpose()
            * DMat3::from_axis_angle(random.point().normalize(), random.within(0.0..1.0));
        frame.draws.push(Draw { transform: DAffine3::from_mat3(turn), ..draw(mesh, material) });
    });
}

/// Smooth and flat shapes, stretched and sometimes mirrored, under a few lights.
pub fn lit_shapes(random: &mut Random, frame: &mut Frame) {
    frame.lights = (0..random.0.usize(1..5)).map(|_| random.light()).collect();
    frame.exposure = random.pick(&[1.0, 0.5, 2.0]);
    for mesh in [sphere(0.6, random.pick(&[12, 24])), cube(0.4), square(0.9, 0.0)] {
        let stretch = (random.point() * 0.3 + 1.0) * random.pick(&[1.0, -1.0]);
        let transform =
            DAffine3::from_mat3_translation(random.rotation() * DMat3::from_diagonal(stretch), random.point() * 0.4);
        let material = Material { solid: random.chance(0.4), ..random.material() };
        frame.draws.push(Draw { transform, ..draw(mesh, material) });
    }
}

#[test]
fn punctual_lights_follow_the_gltf_brdf() {
    check(48, 2, |random, frame| {
        // With more samples, a normal is carried past the outline to the pixel's centre, where it faces away.
        frame.samples = Samples::One;
        frame.tone_curve = random.pick(&[ToneCurve::Neutral, ToneCurve::None]);
        frame.blend_space = random.pick(&[BlendSpace::Linear, BlendSpace::Linear, BlendSpace::Srgb]);
        lit_shapes(random, frame);
    });
}
