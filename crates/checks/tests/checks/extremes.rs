//! Numbers that no sane file holds. They may draw anything, but never panic, harm other draws or vary with the machine.

use std::sync::Arc;

use pellucid_checks::build::*;
use pellucid_checks::picture::{render, render_on};
use pellucid_checks::random::{Random, Shape};
use pellucid_cpu::{CpuBackend, SimdLevel};
use pellucid_frame::*;

use crate::cases::RED;
use crate::properties::waves;

const FINITE: [f32; 12] = [0.0, -0.0, 1e-44, 1e-30, 1e-12, 1e6, -3e9, 5e12, -1e20, 1e30, f32::MAX, f32::MIN];

fn spoil(random: &mut Random, numbers: &mut [f32]) {
    let share = random.pick(&[0.0, 0.1, 0.5]);
    for number in numbers {
        if random.chance(share) {
            *number = random.pick(&FINITE);
        }
    }
}

fn spoilt_draw(random: &mut Random, frame: &Frame) -> Draw {
    let topology = random.pick(&[Topology::Triangles, Topology::Triangles, Topology::Lines, Topology::Points]);
    let mut mesh = MeshData { topology, ..random.soup(frame, Shape::Mixed, 12) };
    let mut vectors = || mesh.positions.iter().map(|_| random.point().as_vec3().to_array()).collect::<Vec<_>>();
    (mesh.normals, mesh.uvs) = (vectors(), vec![vectors().into_iter().map(|[u, v, _]| [u, v]).collect()]);
    spoil(random, mesh.positions.as_flattened_mut());
    spoil(random, mesh.normals.as_flattened_mut());
    spoil(random, mesh.uvs[0].as_flattened_mut());
    let mut material = Material {
        roughness: random.pick(&[0.0, 0.5, 1.0]),
        transmission: random.pick(&[0.0, 0.0, 1.0]),
        emissive: [random.pick(&[0.0, 0.0, 1e30]); 3],
        unlit: random.chance(0.3),
        ..random.material()
    };
    for map in [Map::Color, Map::Normal] {
        if random.0.bool() {
            material = with_map(material, map, waves(random, [5, 16]), random.sampler());
        }
    }
    let mut draw = Draw { width: random.pick(&[0.0, 1.0, 3.0, 1e9]), ..draw(mesh, material) };
    draw.transform.matrix3.x_axis *= random.pick(&[1.0, 1.0, 1.0, 0.0, 1e-200, 1e200]);
    draw.transform.translation += random.pick(&[0.0, 0.0, 0.0, 1e300]);
    if random.chance(0.3) {
        draw.state = random.state();
    }
    draw
}

fn spoilt_frame(seed: u64) -> Frame {
    let mut random = Random::new(seed);
    let mut frame = random.stage();
    frame.order = random.pick(&[Order::Exact, Order::Exact, Order::FaceCenters, Order::Listed]);
    frame.blend_space = random.pick(&[BlendSpace::Linear, BlendSpace::Srgb]);
    (frame.view.near, frame.view.far) = (random.pick(&[0.1, 1e-30]), random.pick(&[100.0, 1e300, f64::INFINITY]));
    frame.lights = vec![random.light()];
    let sky = EnvironmentMap::from_equirectangular([2, 1], &[[0.2; 3], [3.0; 3]]).unwrap();
    let sky = Environment::Map(Arc::new(sky), glam::Mat3::IDENTITY);
    frame.environment = if random.0.bool() { sky } else { Environment::Studio };
    frame.draws = (0..4).map(|_| spoilt_draw(&mut random, &frame)).collect();
    frame
}

#[test]
fn any_finite_numbers_give_the_same_bytes_on_every_vector_level() {
    let mut backends: Vec<_> = SimdLevel::available().into_iter().map(|level| CpuBackend::new(Some(level))).collect();
    for seed in 0..30 {
        let frame = spoilt_frame(seed);
        let first = render_on(&mut CpuBackend::new(None), &frame);
        assert_eq!(first.share(|pixel| pixel[3] == 255), 1.0, "seed {seed} has holes in an opaque background");
        for backend in &mut backends {
            render_on(backend, &frame).assert_matches(&format!("seed {seed} on {}", backend.level()), 0, &first);
        }
    }
}

#[test]
fn any_finite_numbers_leave_no_nan_in_light_or_surfaces() {
    let mut backend = pellucid_checks::backend();
    for seed in 0..100 {
        let frame = spoilt_frame(seed);
        let mut light = vec![[0.0; 4]; (frame.size[0] * frame.size[1]) as usize];
        backend.render_linear(&frame, &mut light);
        let surfaces = backend.surfaces(&frame, 0.01);
        let outputs = [light.as_flattened(), &surfaces.depth, surfaces.normal.as_flattened()];
        for (what, numbers) in ["light", "depth", "normals"].into_iter().zip(outputs) {
            assert!(!numbers.iter().any(|number| number.is_nan()), "seed {seed} has NaN in its {what}");
        }
    }
}

#[test]
fn a_stray_triangle_far_away_does_not_blur_the_order_of_the_rest_of_its_mesh() {
    for (far, alpha) in [1e4, 1e7, 1e30].into_iter().flat_map(|far| [(far, 0.5), (far, 1.0)]) {
        let mut behind = square(2.0, 0.0);
        behind.positions.extend([[far, far, -far], [far, 0.0, -far], [far, far, 0.0]]);
        behind.indices.extend([4, 5, 6]);
        behind.uvs.clear();
        // In a tie, the later would be on top.
        let draws = vec![draw(square(2.0, 0.001), unlit(RED)), draw(behind, unlit([0.0, 0.0, 1.0, alpha]))];
        render(&Frame { draws, ..stage([40, 40], Projection::Perspective) })
            .assert_all(&format!("{far:e} away, at alpha {alpha}"), [0.5, 0.0, f64::from(alpha) / 2.0]);
    }
}
