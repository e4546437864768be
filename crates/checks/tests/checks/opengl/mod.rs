//! Scenes of random state, drawn as listed, against Mesa's OpenGL.

mod driver;
mod replay;

use glam::{DAffine3, DMat3, DVec3};
use pellucid_checks::build::*;
use pellucid_checks::picture::{Picture, render};
use pellucid_checks::random::Random;
use pellucid_checks::reference;
use pellucid_frame::*;

use self::driver::Driver;
use crate::properties::waves;

const SIZE: [u32; 2] = [160, 120];

fn object(random: &mut Random) -> Draw {
    let is_textured = random.chance(0.45);
    let mut mesh = if is_textured || random.chance(0.7) { square(0.7, 0.0) } else { cube(0.4) };
    let (mut material, mut state) = (unlit(random.color()), random.state());
    let mut tilt = random.within(0.0..1.2);
    if random.chance(0.4) {
        mesh.colors = mesh.positions.iter().map(|_| random.color()).collect();
    } else if let Some(test) = state.alpha_test.as_mut().filter(|_| !is_textured && random.0.bool()) {
        test.value = material.color[3];
    }
    if is_textured {
        let sampler = random.sampler();
        // OpenGL leaves open how an odd side is halved.
        let sides: &[u32] = if sampler.mip.is_some() { &[2, 8, 32, 128] } else { &[1, 5, 16, 37, 100] };
        let size = [random.pick(sides), random.pick(sides)];
        material = with_map(material, Map::Color, waves(random, size), sampler);
        let (repeats, shift) = (random.within(0.5..3.0) as f32, random.point().as_vec3());
        mesh.uvs[0]
            .iter_mut()
            .for_each(|uv| *uv = [(uv[0] - 0.3) * repeats + shift.x, (uv[1] - 0.3) * repeats + shift.y]);
        // It also lets the mip level be estimated, so where a filter jumps with the level, the level is kept even.
        if sampler.mip == Some(Filter::Nearest) || sampler.magnify != sampler.minify {
            tilt = 0.0;
        }
    }
    let flip = random.pick(&[0.0, 0.0, std::f64::consts::PI]);
    let turn = DMat3::from_rotation_z(random.within(0.0..6.3)) * DMat3::from_rotation_x(tilt + flip);
    let transform =
        DAffine3::from_mat3_translation(turn * random.within(0.5..1.3), random.point() * DVec3::new(0.6, 0.4, 0.8));
    Draw { state, transform, ..draw(mesh, material) }
}

fn scene(seed: u64) -> Frame {
    let mut random = Random::new(seed);
    let mut frame = stage(SIZE, random.pick(&[Projection::Perspective, Projection::Orthographic]));
    (frame.samples, frame.order, frame.blend_space) = (Samples::One, Order::Listed, BlendSpace::Srgb);
    frame.plain_textures = true;
    (frame.view.near, frame.view.far) = (random.pick(&[2.0, 4.5]), random.pick(&[5.5, 9.0]));
    frame.clear_depth = random.pick(&[1.0, 1.0, 1.0, 0.6, 0.0]);
    frame.background = [random.0.f32(), random.0.f32(), random.0.f32(), 1.0];
    frame.draws = (0..random.0.usize(3..8)).map(|_| object(&mut random)).collect();
    // The same surface again, so that the depth functions meet equal depths.
    let mut again = frame.draws[0].clone();
    again.state = random.state();
    again.state.depth.range = frame.draws[0].state.depth.range;
    frame.draws.push(again);
    frame
}

fn assert_agrees_with_opengl(draw: fn(&Frame) -> Picture) {
    let driver = Driver::open(SIZE);
    let (mut failures, mut drawn) = (Vec::new(), 0.0);
    for seed in 0..400 {
        let frame = scene(seed);
        let (ours, theirs) = (draw(&frame), replay::render(&driver, &frame));
        let wrong = ours.share_unlike(2, &theirs);
        if wrong > 0.005 {
            failures.push(format!("seed {seed}: {:.2}%", 100.0 * wrong));
        }
        drawn += theirs.share(|pixel| pixel != theirs.at(0, 0)) / 400.0;
    }
    assert!(failures.is_empty(), "over 0.5% of a picture is more than 2 levels off: {failures:?}");
    assert!(drawn > 0.3, "the scenes cover only {drawn} of their pictures");
}

#[test]
#[ignore = "needs Mesa's EGL and OpenGL"]
fn the_back_end_agrees_with_opengl() {
    assert_agrees_with_opengl(render);
}

#[test]
#[ignore = "needs Mesa's EGL and OpenGL"]
fn the_reference_agrees_with_opengl() {
    assert_agrees_with_opengl(|frame| reference::render(frame).picture);
}
