//! Particles against closed forms, and against themselves by another route.

mod drawing;
mod emitters;
mod motion;
mod systems;

use glam::Vec3;
use pellucid_particles::{Burst, Effect, Emitter, Particle, Schedule, Spray};

/// Identical particles that start at the origin.
fn plain(velocity: Vec3, life: f32) -> Effect<Spray> {
    Effect::new(Spray { mean: Particle { velocity, life, ..Particle::default() }, ..Spray::default() })
}

/// `count` particles, all born at `time`.
fn burst(effect: Effect<Spray>, time: f64, count: u32) -> Emitter<Spray> {
    Emitter::new(effect, &Schedule { bursts: vec![Burst { time, count, every: None }], ..Schedule::default() }).unwrap()
}

#[track_caller]
fn assert_near(actual: Vec3, expected: Vec3, tolerance: f32) {
    assert!(actual.abs_diff_eq(expected, tolerance), "{actual} is not {expected}");
}
