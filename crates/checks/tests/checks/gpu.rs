//! What only the GPU back end has: a memory budget, resident arrays, frames in flight and a device that can fail.
//!
//! All the other tests run on it with `PELLUCID_BACKEND=gpu`.

use pellucid_checks::build::*;
use pellucid_checks::gpu;
use pellucid_checks::picture::{Picture, filled, render_on};
use pellucid_checks::random::{Random, Shape};
use pellucid_cpu::CpuBackend;
use pellucid_frame::*;
use pellucid_gpu::{Error, Gpu, GpuBackend};

use crate::cases::{BLUE, RED};
use crate::invariance::busy_frame;
use crate::properties::layers;

fn on_gpu(backend: &mut GpuBackend, frame: &Frame) -> Picture {
    filled(frame, |pixels| backend.render(frame, pixels).unwrap())
}

fn fresh(frame: &Frame) -> Picture {
    on_gpu(&mut GpuBackend::new(gpu()), frame)
}

fn confetti(seed: u64, samples: Samples) -> Frame {
    let mut random = Random::new(seed);
    let mut frame = Frame { samples, ..random.stage() };
    layers(&mut random, &mut frame, Shape::Mixed, 60);
    frame
}

#[test]
#[ignore = "needs a GPU driver"]
fn a_bit_of_everything_looks_as_on_the_cpu() {
    let mut backend = GpuBackend::new(gpu());
    for seed in 0..8 {
        let frame = Frame { samples: Samples::Four, ..busy_frame(seed) };
        let unlike = on_gpu(&mut backend, &frame).share_unlike(2, &render_on(&mut CpuBackend::new(None), &frame));
        assert!(unlike < 0.003, "seed {seed}: {unlike} of the pixels differ");
    }
}

#[test]
#[ignore = "needs a GPU driver"]
fn a_tiny_budget_gives_the_same_picture() {
    for (seed, samples, budget) in [(0, Samples::Four, 10_000), (1, Samples::One, 30_000), (2, Samples::Eight, 200_000)]
    {
        let frame = confetti(seed, samples);
        let in_parts = on_gpu(&mut GpuBackend::with_budget(gpu(), budget), &frame);
        in_parts.assert_matches(&format!("seed {seed}"), 0, &fresh(&frame));
    }
}

#[test]
#[ignore = "needs a GPU driver"]
fn three_thousand_layers_on_a_pixel_are_kept_with_no_budget_at_all() {
    // Blue, the nearest, comes first. In any other order the picture would be redder.
    let sheet = |k: u32| {
        let color = if k < 1500 { [0.0, 0.0, 1.0, 0.001] } else { [1.0, 0.0, 0.0, 0.001] };
        draw(square(9.0, k as f32 / -1000.0), unlit(color))
    };
    let frame = Frame { draws: (0..3000).map(sheet).collect(), ..stage([3, 2], Projection::Perspective) };
    let through = 0.999_f64.powi(1500);
    let expected = [through * (1.0 - through), 0.0, 1.0 - through];
    on_gpu(&mut GpuBackend::with_budget(gpu(), 0), &frame).assert_all("3,000 layers", expected);
}

#[test]
#[ignore = "needs a GPU driver"]
fn frames_in_flight_do_not_mix_even_when_one_is_drawn_again() {
    for budget in [1 << 30, 100_000] {
        let mut backend = GpuBackend::with_budget(gpu(), budget);
        let frames = [3, 4, 5].map(|seed| confetti(seed, Samples::Four));
        let started = frames.each_ref().map(|frame| backend.start(frame).unwrap());
        for (frame, started) in frames.iter().zip(started) {
            let picture = filled(frame, |pixels| backend.finish(started, frame, pixels).unwrap());
            picture.assert_matches(&format!("{budget} bytes"), 0, &fresh(frame));
        }
    }
}

#[test]
#[ignore = "needs a GPU driver"]
fn meshes_and_textures_that_come_and_go_never_show_in_place_of_others() {
    let (mut backend, lasting) = (GpuBackend::new(gpu()), draw(square(2.0, 0.0), unlit(RED)));
    for step in 0..24 {
        let (green, blue) = (step % 2, step / 2 % 2);
        let texture = image([40, 40], |_, _| [0, 255 * green, 255 * blue, 255]);
        let material = with_map(unlit([1.0, 1.0, 1.0, 0.5]), Map::Color, texture, Sampler::default());
        let in_front = step % 3 == 0;
        let draws = vec![lasting.clone(), draw(square(2.0, if in_front { 1.0 } else { -1.0 }), material)];
        let [red, other] = if in_front { [0.25, 0.5] } else { [0.5, 0.25] };
        on_gpu(&mut backend, &Frame { draws, ..stage([8, 8], Projection::Perspective) })
            .assert_all(&format!("step {step}"), [red, other * f64::from(green), other * f64::from(blue)]);
    }
}

#[test]
#[ignore = "needs a GPU driver"]
fn a_texture_larger_than_a_page_is_read_to_its_last_row() {
    let stripes = image([2100, 2100], |_, y| if y < 2079 { [255, 0, 0, 255] } else { [0, 255, 0, 255] });
    let sampler = Sampler { mip: None, ..Sampler::default() };
    let draws =
        vec![draw(rectangle([0.0, 0.0, 4.0, 100.0], 0.0), with_map(unlit([1.0; 4]), Map::Color, stripes, sampler))];
    let expected = |_, y| Some(if y < 99 { [255, 0, 0, 255] } else { [0, 255, 0, 255] });
    fresh(&Frame { draws, ..canvas([4, 100]) }).assert_each("the stripes", 0, expected);
}

#[test]
#[ignore = "needs a GPU driver"]
fn a_lost_device_is_an_error() {
    let own = Gpu::open().unwrap();
    let frame = Frame { draws: vec![draw(square(2.0, 0.0), unlit(BLUE))], ..stage([2, 2], Projection::Perspective) };
    let mut backend = GpuBackend::new(own.clone());
    own.handles().0.destroy();
    for _ in 0..2 {
        let outcome = backend.render(&frame, &mut [[0; 4]; 4]);
        assert!(matches!(outcome, Err(Error::Lost(_))), "{outcome:?}");
    }
}

#[test]
#[ignore = "needs a GPU driver"]
fn more_triangles_than_can_be_numbered_are_refused_and_the_next_frame_is_drawn() {
    let sheet = draw(grid([512, 512], |u, v| [4.0 * u - 2.0, 4.0 * v - 2.0, 0.0]), unlit(BLUE));
    let mut frame = Frame { draws: vec![sheet; 2049], ..stage([2, 2], Projection::Perspective) };
    let mut backend = GpuBackend::new(gpu());
    let outcome = backend.render(&frame, &mut [[0; 4]; 4]);
    assert!(matches!(outcome, Err(Error::TooLarge { what: "triangles", .. })), "{outcome:?}");
    frame.draws.truncate(1);
    on_gpu(&mut backend, &frame).assert_all("one sheet", [0.0, 0.0, 0.5]);
}
