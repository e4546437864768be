use glam::Vec3;
use pellucid_particles::{Effect, Kind, Particle, Random, System};

use crate::{assert_near, plain};

#[derive(Debug)]
struct Bouncing;

impl Kind for Bouncing {
    fn spawn(&self, random: &mut Random) -> Particle {
        Particle {
            position: Vec3::new(random.unit(), 1.0, 0.0),
            velocity: Vec3::NEG_Y,
            life: 9.0,
            ..Particle::default()
        }
    }

    fn longest_life(&self) -> f32 {
        5.0
    }

    fn steer(&self, position: &mut Vec3, velocity: &mut Vec3, _age: f32, _seconds: f32) {
        if position.y < 0.0 {
            (position.y, velocity.y) = (-position.y, -velocity.y);
        }
    }
}

#[test]
fn a_kind_steers_its_particles_and_limits_their_life() {
    let mut system = System::new(Effect::new(Bouncing));
    system.emit(300);
    system.update(3.0);
    assert_eq!(system.particles().filter(|particle| (particle.position.y - 2.0).abs() < 1e-4).count(), 300);
    system.update(2.0);
    assert_eq!(system.particles().count(), 0);
}

#[test]
fn a_changed_force_acts_from_then_on() {
    let mut system = System::new(plain(Vec3::X, 10.0));
    system.emit(1);
    system.update(1.0);
    system.effect.forces.gravity = Vec3::new(0.0, -2.0, 0.0);
    system.emit(1);
    system.update(2.0);
    let particles: Vec<_> = system.particles().collect();
    assert_near(particles[0].position, Vec3::new(3.0, -4.0, 0.0), 1e-4);
    assert_near(particles[1].position, Vec3::new(2.0, -4.0, 0.0), 1e-4);
    assert_eq!((particles[0].age, particles[1].age, system.time()), (3.0, 2.0, 3.0));
}

#[test]
fn after_a_reset_the_same_particles_come_in_any_batches() {
    let mut system = System::new(Effect::new(Bouncing));
    system.emit(1000);
    system.update(0.5);
    let first: Vec<_> = system.particles().collect();
    system.reset();
    [0, 1, 255, 0, 256, 3, 485].into_iter().for_each(|count| system.emit(count));
    [0.0, -1.0, f64::NAN, 0.5].into_iter().for_each(|seconds| system.update(seconds));
    assert!(first.len() == 1000 && system.particles().eq(first));
}
