//! Every sample of a surface is hit once: no cracks and no double hits, at any size and through any clipping.

use glam::{DAffine3, DVec2, DVec3, DVec4};
use pellucid_checks::build::*;
use pellucid_checks::picture::{assert_matches_reference, render, shown};
use pellucid_checks::random::{Random, Shape};
use pellucid_frame::Projection::{Orthographic, Perspective};
use pellucid_frame::{Draw, Frame, MeshData};

use crate::cases::{BLACK, BLUE, RED};

/// Each layer of this over black moves a pixel by several levels, even at one sample of sixteen.
const VEIL: [f32; 4] = [1.0, 1.0, 1.0, 0.5];

fn assert_one_layer(what: &str, frame: &Frame) {
    render(frame).assert_each(what, 0, |_, _| Some(shown([0.5; 3])));
}

#[test]
fn a_jittered_sheet_has_no_cracks_or_double_hits() {
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let mut frame = Frame { background: [0.0, 0.0, 0.0, 1.0], ..random.stage() };
        let cells = [(); 2].map(|()| random.pick(&[2, 5, 20, 60, 170]));
        let size = DVec2::from(frame.size.map(f64::from));
        let mesh = grid(cells, |u, v| {
            let jitter = random.point().truncate() * 0.2 / DVec2::from(cells.map(f64::from));
            let place = ((DVec2::new(u.into(), v.into()) + jitter) * 1.3 - 0.15) * size;
            unproject(&frame.view, place, random.within(4.0..6.0)).as_vec3().to_array()
        });
        frame.draws.push(draw(mesh, unlit(VEIL)));
        assert_one_layer(&format!("seed {seed}"), &frame);
    }
}

#[test]
fn samples_on_edges_and_corners_go_by_the_top_left_rule() {
    for seed in 0..40 {
        let mut random = Random::new(seed);
        let mut frame = Frame { samples: random.pick(&SAMPLES), ..canvas([48, 40]) };
        let [right, down] = random.pick(frame.samples.offsets()).map(|offset| 0.5 + offset as f32 / 16.0);
        for k in 0..30 {
            let (x, y, reach) = (random.0.i32(0..48), random.0.i32(0..40), random.pick(&[1, 2, 6, 40]));
            let mut step = |from: i32| (from + random.0.i32(-2..=2) * reach) as f32;
            let corners = (0..3).map(|_| [step(x) + right, -step(y) - down, k as f32 * 0.1]).collect();
            frame.draws.push(draw(triangles(corners), unlit(random.color())));
        }
        assert_matches_reference(&format!("seed {seed}"), 1, &frame);
    }
}

#[test]
fn from_inside_a_closed_mesh_every_sample_is_hit_once() {
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let mut frame = Frame { samples: random.pick(&SAMPLES), ..stage([61, 47], Perspective) };
        (frame.view.eye, frame.view.rotation) = (random.point() * 0.3, random.rotation());
        frame.view.focal = DVec2::splat(random.pick(&[8.0, 30.0, 300.0]));
        (frame.view.near, frame.view.far) = (random.pick(&[1e-6, 1e-3, 0.02]), random.pick(&[10.0, f64::INFINITY]));
        let mesh = if seed % 2 == 0 { cube(1.0) } else { sphere(1.0, random.pick(&[4, 9, 50])) };
        frame.draws.push(draw(mesh, unlit(VEIL)));
        assert_one_layer(&format!("seed {seed}"), &frame);
    }
}

#[test]
fn triangles_far_larger_than_the_view_keep_their_edges() {
    for (half, projection) in [30.0, 1e3, 1e5, 1e7].into_iter().flat_map(|it| [(it, Perspective), (it, Orthographic)]) {
        let what = format!("{half} across, {projection:?}");
        let mut frame = Frame { draws: vec![draw(square(half, 0.0), unlit(VEIL))], ..stage([70, 50], projection) };
        assert_one_layer(&what, &frame);
        let corners = vec![[-half, -half * 0.75, 0.0], [half, half * 0.75, 0.0], [-half, half, 0.0]];
        frame.draws = vec![draw(triangles(corners), unlit(VEIL))];
        assert_matches_reference(&what, 1, &frame);
    }
}

#[test]
fn a_floor_runs_from_behind_the_eye_to_the_horizon() {
    for (half, cells) in [(1e4, 1), (1e6, 1), (1e4, 9)] {
        let mut frame = stage([64, 40], Perspective);
        frame.view.far = f64::INFINITY;
        frame.draws =
            vec![draw(grid([cells; 2], |u, v| [(2.0 * u - 1.0) * half, -0.1, (2.0 * v - 1.0) * half]), unlit(VEIL))];
        let expected = |_, y| (y != 20).then(|| if y > 20 { shown([0.5; 3]) } else { BLACK });
        render(&frame).assert_each(&format!("{half} across"), 0, expected);
    }
}

#[test]
fn near_far_and_section_planes_cut_where_they_should() {
    for seed in 0..40 {
        let mut random = Random::new(seed);
        let mut frame = random.stage();
        frame.draws = vec![
            random.confetti(&frame, Shape::Mixed, 25),
            draw(random.soup(&frame, Shape::Large, 2), unlit([1.0; 4])),
        ];
        if seed % 2 == 0 {
            (frame.view.near, frame.view.far) = (random.within(4.2..4.8), random.within(5.2..5.8));
        }
        let planes = random.pick(&[0, 1, 3, 8]);
        frame.section_planes =
            (0..planes).map(|_| random.point().normalize().extend(random.within(0.1..0.9))).collect();
        assert_matches_reference(&format!("seed {seed}"), 1, &frame);
    }
}

#[test]
fn a_section_plane_far_from_the_origin_is_smoothed_like_an_edge() {
    let origin = DVec3::new(5e6, -3e6, 1e6);
    let mut frame = canvas([16, 8]);
    frame.view.eye += origin;
    let sheet = draw(rectangle([0.0, 0.0, 16.0, 8.0], 0.0), unlit([1.0; 4]));
    frame.draws = vec![Draw { transform: DAffine3::from_translation(origin), ..sheet }];
    frame.section_planes = vec![DVec4::new(1.0, 0.0, 0.0, -origin.x - 6.5)];
    let covered = |x: u32| (f64::from(x) - 5.5).clamp(0.0, 1.0);
    render(&frame).assert_each("the cut", 1, |x, _| Some(shown([covered(x); 3])));
}

#[test]
fn any_picture_size_is_filled_to_its_last_pixel() {
    let sizes = [[1, 1], [1, 7], [3, 2], [17, 33], [63, 65], [129, 127], [20000, 3], [2, 20000], [32768, 1]];
    for (size, samples) in sizes.into_iter().flat_map(|size| SAMPLES.map(|samples| (size, samples))) {
        let [width, height] = size.map(|side| side as f32);
        let all = draw(rectangle([0.0, 0.0, width, height], 0.0), unlit(RED));
        let last = draw(rectangle([width - 1.0, height - 1.0, width, height], 1.0), unlit(BLUE));
        let expected = |x, y| Some(shown(if [x + 1, y + 1] == size { [0.25, 0.0, 0.5] } else { [0.5, 0.0, 0.0] }));
        let frame = Frame { draws: vec![last, all], samples, ..canvas(size) };
        render(&frame).assert_each(&format!("{size:?} at {samples:?}"), 1, expected);
    }
}

#[test]
fn geometry_with_no_area_or_out_of_sight_draws_nothing() {
    let meshes = [
        MeshData::default(),
        triangles(vec![[0.1, 0.1, 0.0]; 3]),
        triangles(vec![[-1.0, 0.0, 0.0], [0.0, 0.0, 0.0], [1.0, 0.0, 0.0]]),
        triangles(vec![[0.0, 0.0, 5.0], [1.0, 0.0, -3.0], [-1.0, 0.0, -3.0]]),
        triangles(vec![[3e38, 0.0, 0.0], [3e38, 3e38, 0.0], [1e38, 0.0, 0.0]]),
        square(1.0, 5.0),
        square(1.0, 9.0),
        square(500.0, -200.0),
    ];
    let mut draws: Vec<_> = meshes.into_iter().map(|mesh| draw(mesh, unlit(VEIL))).collect();
    draws.push(Draw { transform: DAffine3::from_scale(DVec3::ZERO), ..draw(cube(1.0), unlit(VEIL)) });
    for (k, draw) in draws.into_iter().enumerate() {
        let frame = Frame { draws: vec![draw], ..stage([20, 20], Perspective) };
        render(&frame).assert_each(&format!("mesh {k}"), 0, |_, _| Some(BLACK));
    }
}
