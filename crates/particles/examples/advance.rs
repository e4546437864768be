//! Times one frame's advance of a million live particles on two threads, births and deaths included.
//!
//! `cargo run --release -p pellucid-particles --example advance`

use std::error::Error;
use std::time::Instant;

use glam::Vec3;
use pellucid_particles::{Attractor, Curve, Effect, Emitter, Forces, Particle, Region, Schedule, Spray};

const FRAMES: usize = 120;

fn main() -> Result<(), Box<dyn Error>> {
    rayon::ThreadPoolBuilder::new().num_threads(2).build_global()?;
    let mut effect = Effect::new(Spray {
        mean: Particle { velocity: Vec3::new(0.0, 9.0, 0.0), life: 2.0, ..Particle::default() },
        region: Region::Disc,
        extent: Vec3::ONE,
        cone: 20.0,
        life_spread: 0.25,
        weight_spread: 0.2,
        ..Spray::default()
    });
    let attractors = vec![Attractor { position: Vec3::new(2.0, 3.0, 0.0), strength: 4.0, radius: 0.5 }];
    effect.forces = Forces { gravity: Vec3::new(0.0, -9.8, 0.0), wind: Vec3::X, drag: 0.2, attractors };
    effect.curves.weight = Curve::new(&[(0.0, 1.0), (1.0, 0.5)])?;
    let emitter = Emitter::new(effect, &Schedule { rate: 501_000.0, ..Schedule::default() })?;

    let timed = |frame: usize| {
        let start = Instant::now();
        emitter.advance(frame as f64 / 60.0);
        start.elapsed().as_secs_f64() * 1e3
    };
    let first = timed(0);
    let mut times: Vec<f64> = (1..=FRAMES).map(timed).collect();
    times.sort_by(f64::total_cmp);
    let (median, live) = (times[FRAMES / 2], emitter.particles(FRAMES as f64 / 60.0).len());
    println!("{live} live particles: {median:.2} ms a frame; {first:.0} ms to reach a time from nothing");
    if live < 1_000_000 { Err("fewer than a million are alive".into()) } else { Ok(()) }
}
