//! Small scenes with known answers, each in every draw order. The reference renderer is held to them too.

use glam::{DAffine3, DMat3, DVec2, DVec3};
use pellucid_checks::build::*;
use pellucid_checks::picture::{Picture, render, shown};
use pellucid_checks::random::Random;
use pellucid_checks::reference;
use pellucid_frame::Projection::{Orthographic, Perspective};
use pellucid_frame::*;

pub const RED: [f32; 4] = [1.0, 0.0, 0.0, 0.5];
pub const BLUE: [f32; 4] = [0.0, 0.0, 1.0, 0.5];
pub const BLACK: [u8; 4] = [0, 0, 0, 255];

fn check(frame: &Frame, expected: impl Fn(u32, u32) -> Option<[u8; 4]>) {
    for frame in in_every_order(frame) {
        reference::render(&frame).picture.assert_each("the reference", 1, &expected);
        render(&frame).assert_each("the back end", 1, &expected);
    }
}

fn slope(z_per_x: f32) -> MeshData {
    grid([1, 1], |u, v| [4.0 * u - 2.0, 2.0 - 4.0 * v, (4.0 * u - 2.0) * z_per_x])
}

pub fn cut_out(material: Material) -> Material {
    Material { alpha_test: Some(AlphaTest { func: Compare::Gequal, value: 0.5 }), ..material }
}

#[test]
fn crossing_quads_are_ordered_on_each_side() {
    for (projection, samples) in [Perspective, Orthographic].into_iter().flat_map(|it| SAMPLES.map(|n| (it, n))) {
        let draws = vec![draw(slope(1.0), unlit(RED)), draw(slope(-1.0), unlit(BLUE))];
        let mut frame = Frame { draws, samples, ..stage([48, 32], projection) };
        // One of sixteen samples lies on its pixel's left edge.
        frame.view.center.x -= 1.0 / 32.0;
        check(&frame, |x, _| Some(shown(if x >= 24 { [0.5, 0.0, 0.25] } else { [0.25, 0.0, 0.5] })));
    }
}

#[test]
fn the_line_where_two_surfaces_cross_is_smoothed() {
    for (alpha, middle) in [(0.5, [0.375, 0.0, 0.375]), (1.0, [0.5, 0.0, 0.5])] {
        let draws =
            vec![draw(slope(1.0), unlit([1.0, 0.0, 0.0, alpha])), draw(slope(-1.0), unlit([0.0, 0.0, 1.0, alpha]))];
        check(&Frame { draws, ..stage([33, 20], Perspective) }, |x, _| (x == 16).then(|| shown(middle)));
    }
}

#[test]
fn a_cube_shows_inside_another() {
    let draws = vec![draw(cube(0.25), unlit([0.0, 1.0, 0.0, 0.5])), draw(cube(0.75), unlit([1.0, 0.0, 0.0, 0.2]))];
    check(&Frame { draws, ..stage([64, 64], Orthographic) }, |x, y| {
        let within = |range: std::ops::Range<u32>| range.contains(&x) && range.contains(&y);
        Some(shown(if within(24..40) { [0.24, 0.6, 0.0] } else { [if within(8..56) { 0.36 } else { 0.0 }, 0.0, 0.0] }))
    });
}

#[test]
fn twenty_six_layers_all_count() {
    let mut draws: Vec<_> = (0..26).map(|k| draw(square(2.0, k as f32 * 0.05), unlit([1.0, 1.0, 1.0, 0.1]))).collect();
    for seed in 0..4 {
        Random::new(seed).0.shuffle(&mut draws);
        render(&Frame { draws: draws.clone(), ..stage([20, 20], Perspective) }).assert_all("26 layers", [0.9354; 3]);
    }
}

#[test]
fn an_edge_through_a_column_covers_half_of_it_and_a_diagonal_leaves_no_seam() {
    let draws = vec![draw(rectangle([0.0, 0.0, 20.5, 20.0], 0.0), unlit(RED))];
    let red = |x| [0.5, 0.25, 0.0][usize::from(x >= 20) + usize::from(x > 20)];
    check(&Frame { draws, ..canvas([30, 20]) }, |x, _| Some(shown([red(x), 0.0, 0.0])));
}

#[test]
fn an_opaque_background_leaves_every_pixel_opaque() {
    let squared = Blend::new(Blend::OVER.color, Blend::OVER.color);
    for blend in [Blend::OVER, squared] {
        let draws = vec![draw(square(0.5, 0.0), Material { blend: Some(blend), ..unlit(RED) })];
        let frame = Frame { draws, background: [1.0; 4], ..stage([32, 32], Orthographic) };
        let inside = |x, y| (8..24).contains(&x) && (8..24).contains(&y);
        check(&frame, |x, y| Some(shown(if inside(x, y) { [1.0, 0.5, 0.5] } else { [1.0; 3] })));
        assert_eq!(render(&frame).share(|pixel| pixel[3] == 255), 1.0);
    }
}

#[test]
fn a_clear_background_gives_straight_alpha_and_edges_keep_their_colour() {
    let draws = vec![draw(rectangle([3.5, 2.5, 40.0, 40.0], 0.0), unlit([0.5; 4]))];
    check(&Frame { draws, background: [0.0; 4], ..canvas([20, 20]) }, |x, y| match (x, y) {
        (4.., 3..) => Some([188, 188, 188, 128]),
        (3, 3..) | (4.., 2) => Some([188, 188, 188, 64]),
        (3, 2) => Some([188, 188, 188, 32]),
        _ => Some([0; 4]),
    });
}

#[test]
fn added_light_on_a_clear_background_can_be_seen() {
    let draws = vec![draw(square(2.0, 0.0), Material { blend: Some(Blend::ADD), ..unlit([1.0, 0.5, 0.0, 0.4]) })];
    // Over black, (1, 0.5, 0) at alpha 0.4 is again the light that was added.
    check(&Frame { draws, background: [0.0; 4], ..stage([9, 9], Perspective) }, |_, _| Some([255, 188, 0, 102]));
}

#[test]
fn invisible_texels_never_show() {
    let disc =
        image(
            [64, 64],
            |x, y| if x.abs_diff(32).pow(2) + y.abs_diff(32).pow(2) < 625 { [255, 255, 0, 255] } else { [0; 4] },
        );
    let blended = with_map(unlit([1.0; 4]), Map::Color, disc, Sampler::default());
    for (material, width) in [(blended.clone(), 8.0), (blended.clone(), 150.0), (cut_out(blended), 8.0)] {
        let draws = vec![draw(rectangle([1.3, 1.6, 1.3 + width, 1.6 + width], 0.0), material)];
        let frame = Frame { draws, background: [1.0, 1.0, 0.0, 1.0], ..canvas([width as u32 + 3; 2]) };
        check(&frame, |_, _| Some([255, 255, 0, 255]));
        assert!(render(&Frame { plain_textures: true, ..frame }).share(|pixel| pixel[0] < 250) > 0.0);
    }
}

#[test]
fn a_cut_out_keeps_its_coverage_with_distance() {
    let mut random = Random::new(4);
    let speckle = image([256, 256], |_, _| [255, 255, 255, if random.chance(0.25) { 255 } else { 0 }]);
    let material = cut_out(with_map(unlit([1.0; 4]), Map::Color, speckle, Sampler::default()));
    for (width, shift) in [(256, 0.0), (64, 0.0), (16, 0.0), (100, 0.0), (45, 0.3), (23, 0.6)] {
        let (from, to) = (-shift, width as f32 + shift);
        let draws = vec![draw(rectangle([from, from, to, to], 0.0), material.clone())];
        let covered = render(&Frame { draws, ..canvas([width; 2]) }).share(|pixel| pixel != BLACK);
        assert!((covered - 0.25).abs() < 0.06, "{width} pixels wide, it covers {covered}");
    }
}

#[test]
fn one_mesh_interleaves_with_a_sheet() {
    let corners = |mesh: MeshData| mesh.indices.iter().map(|&k| mesh.positions[k as usize]).collect::<Vec<_>>();
    let pair = [rectangle([0.0, 0.0, 8.0, 8.0], 1.0), rectangle([8.0, 0.0, 16.0, 8.0], -1.0)];
    let sheet = draw(rectangle([0.0, 0.0, 16.0, 8.0], 0.0), unlit(BLUE));
    let draws = vec![sheet, draw(triangles(pair.map(corners).concat()), unlit(RED))];
    check(&Frame { draws, ..canvas([16, 8]) }, |x, _| {
        Some(shown(if x < 8 { [0.5, 0.0, 0.25] } else { [0.25, 0.0, 0.5] }))
    });
}

/// A green quad 2 from the eye whose right half is cut out, before a red one at 4 with id 2.
pub fn hole() -> Frame {
    let half = image([2, 1], |x, _| [0, 255, 0, if x == 0 { 255 } else { 0 }]);
    let green = cut_out(with_map(unlit([1.0; 4]), Map::Color, half, Sampler::default()));
    let red = Draw { id: 2, ..draw(square(2.0, 1.0), unlit([1.0, 0.0, 0.0, 1.0])) };
    Frame { draws: vec![draw(square(0.4, 3.0), green), red], ..stage([32, 32], Perspective) }
}

#[test]
fn a_hole_in_a_cut_out_shows_what_is_behind() {
    check(&hole(), |x, _| Some(if x < 16 { [0, 255, 0, 255] } else { [255, 0, 0, 255] }));
}

#[test]
fn a_calibrated_camera_covers_exactly_the_pixels_that_it_should() {
    let mut frame = Frame { samples: Samples::One, ..stage([640, 480], Perspective) };
    frame.view.eye = DVec3::ZERO;
    frame.view.rotation = DMat3::from_diagonal(DVec3::new(1.0, -1.0, -1.0));
    frame.view.focal = DVec2::splat(500.0);
    frame.draws = vec![draw(square(0.201, 2.0), unlit([1.0; 4]))];
    let inside = |x, y| (270..=369).contains(&x) && (190..=289).contains(&y);
    render(&frame).assert_each("the square", 0, |x, y| Some(if inside(x, y) { [255; 4] } else { BLACK }));
}

#[test]
fn the_srgb_space_blends_as_a_classic_framebuffer_does() {
    use Factor::{One, OneMinusSrcAlpha, SrcAlpha};
    for (alpha, source, destination, expected) in [
        (0.4, SrcAlpha, OneMinusSrcAlpha, [102, 0, 153, 255]),
        (0.4, OneMinusSrcAlpha, SrcAlpha, [153, 0, 102, 255]),
        (0.5, One, OneMinusSrcAlpha, [255, 0, 128, 255]),
    ] {
        let function = BlendFunction::sum(source, destination);
        let red = Material { blend: Some(Blend::new(function, function)), ..unlit([1.0, 0.0, 0.0, alpha]) };
        let draws = vec![draw(square(2.0, 0.0), unlit([0.0, 0.0, 1.0, 1.0])), draw(square(2.0, 1.0), red)];
        check(&Frame { draws, blend_space: BlendSpace::Srgb, ..stage([8, 8], Perspective) }, |_, _| Some(expected));
    }
}

#[test]
fn only_the_srgb_space_clamps_at_every_layer() {
    let layer = |z, blend, color| draw(square(2.0, z), Material { blend: Some(blend), ..unlit(color) });
    let draws = vec![
        layer(0.0, Blend::ADD, [1.0; 4]),
        layer(0.5, Blend::ADD, [1.0; 4]),
        layer(1.0, Blend::OVER, [0.0, 0.0, 0.0, 0.75]),
    ];
    let frame = Frame { draws, ..stage([8, 8], Perspective) };
    check(&frame, |_, _| Some(shown([0.5; 3])));
    check(&Frame { blend_space: BlendSpace::Srgb, ..frame }, |_, _| Some([64, 64, 64, 255]));
}

#[test]
fn a_mirroring_transform_keeps_the_front_in_front() {
    for (cull, expected) in [(Cull::Back, 0.5), (Cull::Front, 0.0)] {
        for scale in [DVec3::ONE, DVec3::new(-1.0, 1.0, 1.0)] {
            let quad = draw(square(2.0, 0.0), Material { cull, ..unlit(RED) });
            let draws = vec![Draw { transform: DAffine3::from_scale(scale), ..quad }];
            check(&Frame { draws, ..stage([8, 8], Perspective) }, |_, _| Some(shown([expected, 0.0, 0.0])));
        }
    }
}

#[test]
fn every_byte_comes_out_as_it_went_in() {
    let ramp = image([256, 1], |x, _| [x as u8, 255 - x as u8, (x * 7) as u8, 255]);
    let expected = Picture { size: [256, 1], pixels: ramp.texels().to_vec() };
    let flat = |(x, texel): (usize, &[u8; 4])| {
        let color = texel.map(|byte| reference::to_linear(f64::from(byte) / 255.0) as f32);
        draw(rectangle([x as f32, 0.0, x as f32 + 1.0, 1.0], 0.0), unlit(color))
    };
    let textured = draw(
        rectangle([0.0, 0.0, 256.0, 1.0], 0.0),
        with_map(unlit([1.0; 4]), Map::Color, ramp.clone(), Sampler::default()),
    );
    for blend_space in [BlendSpace::Linear, BlendSpace::Srgb] {
        let empty = Frame { blend_space, ..canvas([256, 1]) };
        let draws = ramp.texels().iter().enumerate().map(flat).collect();
        render(&Frame { draws, ..empty.clone() }).assert_matches("flat colours", 0, &expected);
        render(&Frame { draws: vec![textured.clone()], ..empty.clone() }).assert_matches("a texture", 0, &expected);
        render(&Frame { backdrop: Some(ramp.clone()), ..empty }).assert_matches("a backdrop", 0, &expected);
    }
}
