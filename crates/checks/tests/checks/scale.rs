//! More of everything than a back end's scratch memory or small integers hold, and scenes of any size in any place.

use glam::{DAffine3, DVec2, DVec3, DVec4};
use pellucid_checks::build::*;
use pellucid_checks::picture::{Picture, assert_matches_reference, render, shown};
use pellucid_checks::random::{Random, Shape};
use pellucid_frame::*;

use crate::invariance::busy_frame;
use crate::properties::layers;

/// Sheets of `cells` by `cells` that each cover a canvas of 32 pixels, in shuffled order, and what they add up to.
fn deep_stack(count: usize, cells: u32, blend: Blend) -> (Frame, [f64; 3]) {
    let mut random = Random::new(count as u64);
    let (mut draws, mut sum) = (Vec::new(), [0.0; 3]);
    for place in 0..count {
        let [red, green, blue, _] = random.color();
        let color = [red, green, blue, if random.chance(8.0 / count as f64) { 0.3 } else { 1.0 / count as f32 }];
        sum = [0, 1, 2].map(|k| sum[k] + (f64::from(color[k]) - sum[k]) * f64::from(color[3]));
        let sheet = grid([cells; 2], |u, v| [32.0 * u, -32.0 * v, place as f32 / 1024.0]);
        draws.push(draw(sheet, Material { blend: Some(blend), ..unlit(color) }));
    }
    random.0.shuffle(&mut draws);
    (Frame { draws, ..canvas([32, 32]) }, sum)
}

#[test]
fn millions_of_fragments_in_one_small_square_are_all_kept() {
    for (count, cells, samples) in [(2500, 1, Samples::Four), (1200, 12, Samples::One), (600, 12, Samples::Eight)] {
        let (frame, sum) = deep_stack(count, cells, Blend::OVER);
        render(&Frame { samples, ..frame }).assert_all(&format!("{count} sheets of {cells} cells"), sum);
    }
}

#[test]
fn so_are_those_that_blend_from_the_back() {
    for (count, cells) in [(1200, 1), (600, 12)] {
        let (mut frame, sum) = deep_stack(count, cells, Blend::OVER);
        // It changes nothing, but no back end can blend it from the front.
        let most = BlendFunction { equation: Equation::Max, ..Blend::OVER.color };
        let black = Material { blend: Some(Blend::new(most, most)), ..unlit([0.0; 4]) };
        frame.draws.push(draw(rectangle([0.0, 0.0, 32.0, 32.0], 2.0), black));
        render(&frame).assert_all(&format!("{count} sheets of {cells} cells"), sum);
    }
}

#[test]
fn seventy_thousand_draws_keep_their_own_colour_and_state() {
    let shade = |x: u32, y: u32| [x as f32 / 280.0, y as f32 / 250.0, 1.0, 1.0];
    let share = |x: u32, y: u32| (x + 280 * y) as f32 / 70_000.0;
    let pixel = draw(rectangle([0.0, 0.0, 1.0, 1.0], 0.0), unlit([1.0; 4]));
    let place = |(x, y): (u32, u32)| {
        let function = BlendFunction::sum(Factor::ConstantAlpha, Factor::DstColor);
        let blend = Blend { constant: [share(x, y); 4], ..Blend::new(function, function) };
        let material = Material { blend: Some(blend), ..unlit(shade(x, y)) };
        let transform = DAffine3::from_translation(DVec3::new(x.into(), -f64::from(y), 0.0));
        Draw::new(pixel.mesh.clone(), material.into(), transform, 1)
    };
    let draws = (0..70_000).map(|k| (k % 280, k / 280)).map(place).collect();
    render(&Frame { draws, ..canvas([280, 250]) })
        .assert_each("the draws", 1, |x, y| Some(shown([0, 1, 2].map(|k| f64::from(shade(x, y)[k] * share(x, y))))));
}

#[test]
fn a_hundred_lights_all_shine() {
    let mut random = Random::new(1);
    let mut frame = Frame { samples: Samples::One, exposure: 0.02, ..random.stage() };
    frame.lights = (0..100).map(|_| random.light()).collect();
    frame.draws = vec![draw(sphere(0.8, 12), random.material())];
    assert_matches_reference("a hundred lights", 2, &frame);
}

#[test]
fn the_far_end_of_the_largest_picture_is_drawn_like_a_small_one() {
    for (seed, axis) in [0, 1, 0, 1].into_iter().enumerate() {
        let mut random = Random::new(seed as u64);
        let mut frame = random.stage();
        layers(&mut random, &mut frame, Shape::Mixed, 40);
        let (small, mut offset) = (render(&frame), [0; 2]);
        offset[axis] = MAX_PICTURE_SIDE - frame.size[axis];
        frame.size[axis] = MAX_PICTURE_SIDE;
        frame.view.center += DVec2::from(offset.map(f64::from));
        let (large, [width, height]) = (render(&frame), small.size);
        let pixels = (0..width * height).map(|k| large.at(offset[0] + k % width, offset[1] + k / width)).collect();
        // That far out a float holds 1/256 of a pixel and no more, so edges cross a few samples.
        let changed = Picture { size: small.size, pixels }.share_unlike(1, &small);
        assert!(changed < 0.05, "seed {seed}: {changed} of it changed");
    }
}

/// The same sight, with the world scaled about its origin and then moved.
fn relocated(frame: &Frame, scale: f64, shift: DVec3) -> Frame {
    let (mut frame, change) =
        (frame.clone(), DAffine3::from_translation(shift) * DAffine3::from_scale([scale; 3].into()));
    frame.draws.iter_mut().for_each(|draw| draw.transform = change * draw.transform);
    let view = &mut frame.view;
    (view.eye, view.near, view.far) = (change.transform_point3(view.eye), view.near * scale, view.far * scale);
    if view.projection == Projection::Orthographic {
        view.focal /= scale;
    }
    for light in frame.lights.iter_mut().filter(|light| light.kind != LightKind::Directional) {
        (light.position, light.range) = (change.transform_point3(light.position), light.range * scale as f32);
        light.color = light.color.map(|channel| channel * (scale * scale) as f32);
    }
    for plane in &mut frame.section_planes {
        plane.w = plane.w * scale - plane.truncate().dot(shift);
    }
    frame
}

#[test]
fn a_scene_looks_the_same_in_nanometres_in_light_seconds_and_far_from_the_origin() {
    for seed in 0..8 {
        let frame = Frame { section_planes: vec![DVec4::new(0.6, 0.0, 0.8, 0.7)], ..busy_frame(seed) };
        let usual = render(&frame);
        let survey = DVec3::new(5e5, 300.0, 6e6);
        for (scale, shift) in [(0.5_f64.powi(30), DVec3::ZERO), (2.0_f64.powi(30), DVec3::ZERO), (1.0, survey)] {
            let changed = render(&relocated(&frame, scale, shift)).share_unlike(2, &usual);
            assert!(changed < 0.002, "seed {seed}, scaled by {scale:e} and moved by {shift}: {changed} of it changed");
        }
    }
}
