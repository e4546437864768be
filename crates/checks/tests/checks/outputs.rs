//! What a back end tells besides bytes: linear light, surfaces, layers and probes.

use glam::{DAffine3, Vec3, Vec4};
use pellucid_checks::build::*;
use pellucid_checks::picture::{difference, render};
use pellucid_checks::random::Random;
use pellucid_checks::{Backend, backend};
use pellucid_frame::Projection::{Orthographic, Perspective};
use pellucid_frame::*;

use crate::cases::{BLUE, RED, cut_out, hole};
use crate::invariance::busy_frame;

#[track_caller]
fn assert_near(got: [f32; 4], expected: [f32; 4]) {
    assert!(Vec4::from(got).abs_diff_eq(expected.into(), 1e-4), "{got:?} is not {expected:?}");
}

/// Red at alpha 0.5, 3 from the eye; blue at 0.5, at 2; opaque green at 4; hidden white at 5; a discarded sheet at 1.
fn five_sheets() -> Frame {
    let materials =
        [unlit(RED), unlit(BLUE), unlit([0.0, 1.0, 0.0, 1.0]), unlit([1.0, 1.0, 1.0, 0.5]), cut_out(unlit([0.2; 4]))];
    let sheet = |((material, z), id)| Draw { id, ..draw(square(2.0, z), material) };
    let draws = materials.into_iter().zip([2.0, 3.0, 1.0, 0.0, 4.0]).zip(1..).map(sheet).collect();
    Frame { draws, ..stage([7, 5], Perspective) }
}

#[test]
fn linear_output_is_unrounded_straight_and_may_pass_one() {
    let lamp = Material { color: [0.0, 0.0, 0.0, 1.0], emissive: [7.0, 0.001, 0.5], ..Material::default() };
    for (material, expected) in [(lamp, [7.0, 0.001, 0.5, 1.0]), (unlit([0.3, 0.2, 0.1, 0.6]), [0.3, 0.2, 0.1, 0.6])] {
        let draws = vec![draw(square(2.0, 0.0), material)];
        let frame = Frame { draws, background: [0.0; 4], tone_curve: ToneCurve::None, ..stage([5, 3], Perspective) };
        let mut pixels = [[f32::NAN; 4]; 15];
        backend().render_linear(&frame, &mut pixels);
        pixels.into_iter().for_each(|pixel| assert_near(pixel, expected));
    }
}

#[test]
fn through_a_hole_the_surface_behind_is_seen() {
    for frame in in_every_order(&hole()) {
        let surfaces = backend().surfaces(&frame, 0.5);
        for pixel in 0..32 * 32 {
            let (depth, id) = if pixel % 32 < 16 { (2.0, 1) } else { (4.0, 2) };
            assert_eq!(surfaces.id[pixel], id);
            assert!((surfaces.depth[pixel] - depth).abs() < 1e-5, "{} is not {depth}", surfaces.depth[pixel]);
        }
    }
}

#[test]
fn orthographic_depth_is_distance_and_nothing_is_zero() {
    let quad = |left: f32, z, id| Draw { id, ..draw(rectangle([left, 0.0, left + 1.0, 1.0], z), unlit([1.0; 4])) };
    let frame = Frame { draws: vec![quad(0.0, 4.0, u32::MAX), quad(1.0, 2.0, 7)], ..canvas([3, 1]) };
    let surfaces = backend().surfaces(&frame, 0.5);
    assert_eq!(surfaces.id, [u32::MAX, 7, 0]);
    assert!(Vec3::from_slice(&surfaces.depth).abs_diff_eq(Vec3::new(1.0, 3.0, 0.0), 1e-4), "{:?}", surfaces.depth);
    assert_eq!(surfaces.normal[2], [0.0; 3]);
}

#[test]
fn the_threshold_chooses_which_translucent_surfaces_count() {
    for (threshold, id) in [(0.1, 2), (0.5, 2), (0.6, 3)] {
        assert_eq!(backend().surfaces(&five_sheets(), threshold).id, [id; 35], "threshold {threshold}");
    }
}

#[test]
fn normals_are_in_world_space_on_the_side_that_is_seen() {
    for seed in 0..20 {
        let mut random = Random::new(seed);
        let mut frame = stage([9, 9], random.pick(&[Perspective, Orthographic]));
        frame.view.rotation = random.rotation();
        frame.view.eye = frame.view.rotation.row(2) * 5.0;
        let turn = random.rotation();
        let normals = if seed % 2 == 0 { vec![[0.0, 0.0, 1.0]; 4] } else { Vec::new() };
        let material = Material { unlit: random.0.bool(), ..Material::default() };
        let sheet = draw(MeshData { normals, ..square(1.0, 0.0) }, material);
        frame.draws = vec![Draw { transform: DAffine3::from_mat3(turn * 2.0), ..sheet }];
        let (surfaces, expected) =
            (backend().surfaces(&frame, 0.5), turn.z_axis * turn.z_axis.dot(frame.view.eye).signum());
        assert!(
            Vec3::from(surfaces.normal[40]).abs_diff_eq(expected.as_vec3(), 1e-3),
            "seed {seed}: {:?}",
            surfaces.normal[40]
        );
        assert!((surfaces.depth[40] - 5.0).abs() < 1e-3, "seed {seed}: depth {}", surfaces.depth[40]);
    }
}

#[test]
fn layers_list_every_surface_nearest_first() {
    let Layers { offsets, layers } = backend().layers(&five_sheets());
    assert_eq!(offsets, (0..=35).map(|pixel| pixel * 4).collect::<Vec<_>>());
    let expected = [(2.0, 2, BLUE), (3.0, 1, RED), (4.0, 3, [0.0, 1.0, 0.0, 1.0]), (5.0, 4, [1.0, 1.0, 1.0, 0.5])];
    for (layer, &(depth, id, color)) in layers.iter().zip(expected.iter().cycle()) {
        assert!((layer.depth - depth).abs() < 1e-4 && layer.id == id, "{layer:?}");
        assert_near(layer.color, color);
    }
}

#[test]
fn layers_composite_to_the_picture() {
    let mut random = Random::new(5);
    let mut frame = Frame { samples: Samples::One, ..random.stage() };
    crate::properties::layers(&mut random, &mut frame, pellucid_checks::random::Shape::Mixed, 60);
    let Layers { offsets, layers } = backend().layers(&frame);
    render(&frame).assert_each("the layers", 1, |x, y| {
        let pixel = (y * frame.size[0] + x) as usize;
        let list = &layers[offsets[pixel] as usize..offsets[pixel + 1] as usize];
        let over = |behind: Vec4, layer: &Layer| behind.lerp(layer.color.into(), layer.color[3]);
        let color = list.iter().rev().fold(Vec4::from(frame.background), over);
        Some(pellucid_checks::picture::shown(color.truncate().as_dvec3().to_array()))
    });
}

#[test]
fn a_probe_shows_each_test_and_each_blend() {
    let probe = backend().probe(&five_sheets(), [6, 4]);
    assert_eq!(probe.samples.len(), 4);
    for sample in probe.samples {
        let fate = |draw| sample.fragments.iter().find(|fragment| fragment.draw == draw).map(|fragment| fragment.fate);
        assert_eq!([fate(3), fate(4)], [Some(Fate::FailedDepthTest), Some(Fate::FailedAlphaTest)]);
        let blended = sample.fragments.iter().filter(|fragment| matches!(fragment.fate, Fate::Blended { .. }));
        assert_eq!(blended.map(|it| (it.draw, it.depth.round())).collect::<Vec<_>>(), [(2, 4.0), (0, 3.0), (1, 2.0)]);
        let Some(Fate::Blended { source_factor, destination, destination_factor, result }) = fate(1) else { panic!() };
        assert_near(source_factor, [0.5, 0.5, 0.5, 1.0]);
        assert_near(destination, [0.5, 0.5, 0.0, 1.0]);
        assert_near(destination_factor, [0.5; 4]);
        assert_near(result, [0.25, 0.25, 0.5, 1.0]);
        assert_near(sample.result, result);
    }
}

#[test]
fn a_probe_ends_in_the_rendered_pixel() {
    for seed in 0..12 {
        let (frame, mut random, mut backend) = (busy_frame(seed), Random::new(seed), backend());
        let picture = render(&frame);
        for [x, y] in (0..6).map(|_| frame.size.map(|side| random.0.u32(..side))) {
            let probe = backend.probe(&frame, [x, y]);
            // A probe is always the CPU's, which a GPU matches to a level.
            let allowed = u8::from(matches!(backend, Backend::Gpu(_)));
            assert!(difference(probe.pixel, picture.at(x, y)) <= allowed, "seed {seed} at ({x}, {y})");
            for sample in &probe.samples {
                let follow = |held, fragment: &ProbedFragment| match fragment.fate {
                    Fate::Blended { destination, result, .. } => {
                        assert_near(destination, held);
                        result
                    }
                    _ => held,
                };
                assert_near(sample.fragments.iter().fold(sample.background, follow), sample.result);
            }
        }
    }
}
