//! What must not change a picture: draw order, threads, the vector level, and what was drawn before.

use std::sync::Arc;

use glam::Mat3;
use pellucid_checks::build::*;
use pellucid_checks::picture::{render, render_on};
use pellucid_checks::random::{Random, Shape};
use pellucid_checks::reference;
use pellucid_cpu::{CpuBackend, SimdLevel};
use pellucid_frame::*;

use crate::properties::{any_state, layers, lit_shapes, waves};

#[test]
fn shuffling_draws_and_triangles_changes_nothing_but_ties() {
    for seed in 0..16 {
        let mut random = Random::new(seed);
        let mut frame = random.stage();
        layers(&mut random, &mut frame, Shape::Mixed, 60);
        frame.draws[2].state.blend = random.pick(&[Blend::OVER, Blend::ADD, Blend::MULTIPLY]);
        let (first, near_ties) = (render(&frame), reference::render(&frame).doubtful);
        frame.draws =
            frame.draws.iter().map(|draw| reordered(draw, |primitives| random.0.shuffle(primitives))).collect();
        random.0.shuffle(&mut frame.draws);
        let expected = |x, y| (!near_ties[(y * frame.size[0] + x) as usize]).then(|| first.at(x, y));
        render(&frame).assert_each(&format!("seed {seed}"), 1, expected);
    }
}

/// A bit of everything, over several tiles.
pub fn busy_frame(seed: u64) -> Frame {
    let mut random = Random::new(seed);
    let mut frame = random.stage();
    frame.size = frame.size.map(|side| side * 2);
    (frame.view.focal, frame.view.center) = (frame.view.focal * 2.0, frame.view.center * 2.0);
    frame.order = random.pick(&[Order::Exact, Order::Exact, Order::Exact, Order::FaceCenters, Order::Listed]);
    frame.blend_space = random.pick(&[BlendSpace::Linear, BlendSpace::Linear, BlendSpace::Srgb]);
    frame.background[3] = random.pick(&[0.0, 1.0]);
    layers(&mut random, &mut frame, Shape::Mixed, 40);
    lit_shapes(&mut random, &mut frame);
    if seed.is_multiple_of(3) {
        any_state(&mut random, &mut frame);
    }
    frame.environment = match seed % 4 {
        0 => Environment::Uniform([0.3; 3]),
        1 => {
            let sky: Vec<_> = (0..32).map(|_| random.point().abs().as_vec3().to_array()).collect();
            let map = EnvironmentMap::from_equirectangular([8, 4], &sky).unwrap();
            Environment::Map(Arc::new(map), Mat3::from_rotation_y(1.0))
        }
        _ => Environment::Studio,
    };
    let mut material =
        Material { clearcoat: random.pick(&[0.0, 0.8]), transmission: random.pick(&[0.0, 0.9]), ..random.material() };
    for map in [Map::Color, Map::Normal, Map::MetalRoughness, Map::Emissive, Map::Occlusion] {
        material = with_map(material, map, waves(&mut random, [37, 64]), random.sampler());
    }
    frame.draws.push(draw(sphere(0.9, 20), material));
    for topology in [Topology::Lines, Topology::Points] {
        let mesh = MeshData { topology, ..random.soup(&frame, Shape::Mixed, 10) };
        frame.draws.push(Draw { width: 2.5, ..draw(mesh, unlit(random.color())) });
    }
    frame
}

#[test]
fn every_vector_level_and_thread_count_gives_the_same_bytes() {
    let pools = [1, 2, 7].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    // Kept from frame to frame, so that anything left in their scratch memory would show.
    let mut backends: Vec<_> = SimdLevel::available().into_iter().map(|level| CpuBackend::new(Some(level))).collect();
    for seed in 0..16 {
        let frame = busy_frame(seed);
        let first = render_on(&mut CpuBackend::new(None), &frame);
        assert!(first.share(|pixel| pixel != first.at(0, 0)) > 0.3, "seed {seed} shows next to nothing");
        for (backend, pool) in backends.iter_mut().zip(pools.iter().cycle().skip(seed as usize)) {
            let what = format!("seed {seed} on {} with {} threads", backend.level(), pool.current_num_threads());
            pool.install(|| render_on(backend, &frame)).assert_matches(&what, 0, &first);
        }
    }
}

#[test]
fn a_tile_that_threads_share_gives_the_same_floats() {
    let mut random = Random::new(1);
    let mut frame = Frame { size: [40, 30], ..random.stage() };
    frame.draws = (0..3).map(|_| random.confetti(&frame, Shape::Mixed, 4000)).collect();
    let on = |threads| {
        let (pool, mut pixels) = (rayon::ThreadPoolBuilder::new().num_threads(threads).build(), vec![[0.0; 4]; 1200]);
        pool.unwrap().install(|| CpuBackend::new(None).render_linear(&frame, &mut pixels));
        pixels
    };
    let first = on(1);
    assert!(first.iter().any(|pixel| *pixel != first[0]));
    assert!(on(2) == first && on(7) == first);
}

#[test]
fn every_vector_level_gives_the_same_floats() {
    for seed in 16..24 {
        let frame = busy_frame(seed);
        let on = |level| {
            let (mut backend, mut pixels) =
                (CpuBackend::new(Some(level)), vec![[f32::NAN; 4]; (frame.size[0] * frame.size[1]) as usize]);
            backend.render_linear(&frame, &mut pixels);
            (pixels, backend.surfaces(&frame, 0.5))
        };
        let first = on(SimdLevel::Portable);
        SimdLevel::available().into_iter().for_each(|level| assert!(on(level) == first, "seed {seed} on {level}"));
    }
}
