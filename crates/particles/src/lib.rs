//! Deterministic particle systems.
//!
//! An [`Effect`] says how particles are born, move and look. An [`Emitter`] plays one to a [`Schedule`], so that a seed
//! and a time fix its state. A [`System`] is stepped by hand. Both are a [`Generator`](pellucid_core::Generator).
//!
//! ```
//! use glam::Vec3;
//! use pellucid_particles::{Effect, Kind, Particle, Random, System};
//!
//! #[derive(Debug)]
//! struct Snow;
//!
//! impl Kind for Snow {
//!     fn spawn(&self, random: &mut Random) -> Particle {
//!         let position = Vec3::new(random.spread(5.0), 10.0, random.spread(5.0));
//!         Particle { position, life: 8.0, ..Particle::default() }
//!     }
//!
//!     fn longest_life(&self) -> f32 {
//!         8.0
//!     }
//! }
//!
//! let mut snow = System::new(Effect::new(Snow));
//! snow.emit(1000);
//! snow.effect.forces.gravity = Vec3::new(0.0, -2.0, 0.0);
//! snow.update(1.0);
//! assert!(snow.particles().all(|flake| (flake.position.y - 9.0).abs() < 1e-4));
//! snow.reset();
//! assert_eq!(snow.particles().count(), 0);
//! ```

mod block;
mod curve;
mod effect;
mod emitter;
mod geometry;
mod random;
mod schedule;
mod spray;
mod system;

pub use curve::{Curve, CurveError};
pub use effect::{Attractor, Curves, Effect, Forces, Kind, Particle, Style};
pub use emitter::{Emitter, EmitterError, MAX_PARTICLES};
pub use random::Random;
pub use schedule::{Burst, Schedule};
pub use spray::{Region, Spray};
pub use system::System;

/// Steps of the simulation in one second.
pub const STEPS_PER_SECOND: f64 = 60.0;
