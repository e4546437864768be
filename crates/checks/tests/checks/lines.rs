//! Lines and points: their size, and their place in the order.

use pellucid_checks::build::*;
use pellucid_checks::picture::{render, shown};
use pellucid_checks::random::Random;
use pellucid_checks::reference::to_linear;
use pellucid_frame::Projection::Perspective;
use pellucid_frame::{Draw, Frame, Material, MeshData, Samples, Topology};

use crate::cases::{BLACK, BLUE, RED};

fn marks(topology: Topology, positions: Vec<[f32; 3]>, width: f32, color: [f32; 4]) -> Draw {
    // Lit, since without normals they must be drawn unlit all the same.
    Draw { width, ..draw(MeshData { topology, ..triangles(positions) }, Material { color, ..Material::default() }) }
}

#[test]
fn a_point_is_a_square_of_its_width_at_any_distance() {
    for (z, samples) in [3.0, 0.0, -40.0].into_iter().zip(SAMPLES) {
        let draws = vec![marks(Topology::Points, vec![[0.0, 0.0, z]], 6.0, RED)];
        let inside = |x, y| (7..13).contains(&x) && (7..13).contains(&y);
        let frame = Frame { draws, samples, ..stage([20, 20], Perspective) };
        render(&frame)
            .assert_each("a point", 1, |x, y| Some(if inside(x, y) { shown([0.5, 0.0, 0.0]) } else { BLACK }));
    }
}

#[test]
fn a_point_just_outside_the_picture_reaches_into_it() {
    let frame =
        Frame { draws: vec![marks(Topology::Points, vec![[-2.0, -4.0, 0.0]], 8.0, [1.0; 4])], ..canvas([8, 8]) };
    render(&frame).assert_each("a point", 0, |x, _| Some(if x < 2 { [255; 4] } else { BLACK }));
}

#[test]
fn a_line_covers_its_length_times_its_width() {
    for seed in 0..20 {
        let mut random = Random::new(seed);
        let (way, width) = (glam::Vec2::from_angle(random.0.f32() * 6.3) * 25.0, random.pick(&[1.0, 2.5, 7.0]));
        let ends = vec![[32.0 - way.x, -32.0 - way.y, 0.0], [32.0 + way.x, way.y - 32.0, 1.0]];
        let draws = vec![marks(Topology::Lines, ends, width, RED)];
        let picture = render(&Frame { draws, samples: Samples::Sixteen, ..canvas([64, 64]) });
        let area: f64 = picture.pixels.iter().map(|pixel| to_linear(f64::from(pixel[0]) / 255.0) / 0.5).sum();
        assert!((area / f64::from(50.0 * width) - 1.0).abs() < 0.04, "seed {seed}: {area} at width {width}");
        assert_eq!(picture.share(|pixel| pixel[0] > 188), 0.0, "seed {seed}: a sample was hit twice");
    }
}

#[test]
fn a_line_passes_through_a_sheet_in_order() {
    let line = marks(Topology::Lines, vec![[-2.0, 0.0, -2.0], [2.0, 0.0, 2.0]], 4.0, RED);
    let frame = Frame { draws: vec![line, draw(square(2.0, 0.0), unlit(BLUE))], ..stage([40, 20], Perspective) };
    for frame in in_every_order(&frame) {
        render(&frame).assert_each("a line", 1, |x, y| match (x, y) {
            (..20, 8..12) => Some(shown([0.25, 0.0, 0.5])),
            (20.., 8..12) => Some(shown([0.5, 0.0, 0.25])),
            _ => Some(shown([0.0, 0.0, 0.5])),
        });
    }
}

#[test]
fn a_line_from_behind_the_eye_is_cut_at_the_near_plane() {
    let line = marks(Topology::Lines, vec![[0.5, 0.0, 0.0], [0.5, 0.0, 20.0]], 2.0, [1.0; 4]);
    let behind = marks(Topology::Points, vec![[0.0, 0.0, 6.0]], 5.0, [1.0; 4]);
    let frame = Frame { draws: vec![line, behind], ..stage([40, 20], Perspective) };
    render(&frame)
        .assert_each("a line", 0, |x, y| Some(if x >= 30 && (9..11).contains(&y) { [255; 4] } else { BLACK }));
}

#[test]
fn a_lifted_line_shows_whole_on_its_own_tilted_surface() {
    let line = Draw { lift: 3.0, ..marks(Topology::Lines, vec![[-2.0, 0.0, 0.0], [2.0, 0.0, 0.0]], 4.0, [1.0; 4]) };
    let slope = grid([1, 1], |u, v| [4.0 * u - 2.0, 4.0 * v - 2.0, 4.0 * v - 2.0]);
    let frame = Frame { draws: vec![line, draw(slope, unlit([0.0, 0.0, 0.0, 1.0]))], ..stage([40, 20], Perspective) };
    render(&frame).assert_each("a line", 0, |_, y| Some(if (8..12).contains(&y) { [255; 4] } else { BLACK }));
}
