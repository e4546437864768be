use std::f32::consts::TAU;

use glam::{Vec3, Vec4};
use pellucid_frame::{decode_srgb, encode_srgb};
use pellucid_particles::{Attractor, Curve, Region};

use crate::{assert_near, burst, plain};

#[test]
fn gravity_and_wind_give_a_parabola_between_steps_too() {
    let mut effect = plain(Vec3::new(1.0, 8.0, 0.0), 3.0);
    effect.kind.mean.weight = 0.5;
    (effect.forces.gravity, effect.forces.wind) = (Vec3::new(0.0, -10.0, 0.0), Vec3::new(0.0, 0.0, 2.0));
    let emitter = burst(effect, 0.123, 1);
    for age in [0.0, 0.004, 0.5, 2.345] {
        let (particle, t) = (emitter.particles(0.123 + age)[0], age as f32);
        assert_near(particle.position, Vec3::new(t, 8.0 * t - 2.5 * t * t, t * t), 1e-4);
        assert_near(particle.velocity, Vec3::new(1.0, 8.0 - 5.0 * t, 2.0 * t), 1e-4);
    }
}

#[test]
fn drag_of_any_strength_leads_to_the_terminal_velocity() {
    for drag in [0.1, 2.0, 30.0, 1e4] {
        let mut effect = plain(Vec3::new(4.0, 0.0, 0.0), 3.0);
        (effect.forces.gravity, effect.forces.drag) = (Vec3::new(0.0, -10.0, 0.0), drag);
        let particle = burst(effect, 0.0, 1).particles(2.0)[0];
        let coasted = (1.0 - (-2.0 * drag).exp()) / drag;
        assert_near(particle.position, Vec3::new(4.0 * coasted, -10.0 * (2.0 - coasted) / drag, 0.0), 1e-3);
        assert_near(particle.velocity, Vec3::new(4.0 * (-2.0 * drag).exp(), -10.0 * coasted, 0.0), 1e-3);
    }
}

#[test]
fn an_attractor_holds_a_circular_orbit() {
    // v² = strength / r, so at radius 2 and speed 1 a lap takes 4π seconds.
    let mut effect = plain(Vec3::Z, 100.0);
    effect.forces.attractors.push(Attractor { position: Vec3::new(2.0, 0.0, 0.0), strength: 2.0, radius: 0.0 });
    let emitter = burst(effect, 0.0, 1);
    assert_near(emitter.particles(f64::from(TAU))[0].position, Vec3::new(4.0, 0.0, 0.0), 2e-3);
    assert_near(emitter.particles(f64::from(10.0 * TAU))[0].position, Vec3::ZERO, 1e-2);
}

#[test]
fn curves_scale_speed_and_weight() {
    let fading = Curve::new(&[(0.0, 1.0), (1.0, 0.0)]).unwrap();
    let mut slowing = plain(Vec3::X, 2.0);
    slowing.curves.speed = fading.clone();
    assert_near(burst(slowing, 0.0, 1).particles(1.0)[0].position, Vec3::X * 0.75, 1e-5);
    let mut lightening = plain(Vec3::ZERO, 2.0);
    (lightening.curves.weight, lightening.forces.gravity) = (fading, Vec3::Y);
    assert_near(burst(lightening, 0.0, 1).particles(1.0)[0].velocity, Vec3::Y * 0.75, 1e-5);
}

#[test]
fn a_curve_joins_its_keys_and_holds_its_ends() {
    let curve = Curve::new(&[(0.25, 2.0), (0.5, 4.0), (0.75, 1.0)]).unwrap();
    assert_eq!([0.0, 0.375, 0.5, 0.625, 1.0].map(|share| curve.at(share)), [2.0, 3.0, 4.0, 2.5, 1.0]);
    for keys in [&[][..], &[(0.5, 1.0), (0.5, 2.0)], &[(0.0, 1.0), (1.5, 2.0)], &[(f32::NAN, 1.0)]] {
        assert!(Curve::new(keys).is_err(), "{keys:?}");
    }
}

#[test]
fn regions_are_filled_evenly() {
    // The mean squared distance from the centre, by integration.
    let regions = [
        (Region::Point, 0.0),
        (Region::Box, 1.0),
        (Region::Ball, 0.6),
        (Region::Sphere, 1.0),
        (Region::Disc, 0.5),
        (Region::Ring, 1.0),
    ];
    for (region, expected) in regions {
        let mut effect = plain(Vec3::ZERO, 1.0);
        (effect.kind.region, effect.kind.extent) = (region, Vec3::splat(2.0));
        let points: Vec<_> = burst(effect, 0.0, 20_000).particles(0.0).iter().map(|p| p.position / 2.0).collect();
        let mean_square = points.iter().map(|point| point.length_squared()).sum::<f32>() / 20_000.0;
        assert!((mean_square - expected).abs() < 0.015, "{region:?}: {mean_square}");
        assert_near(points.iter().sum::<Vec3>() / 20_000.0, Vec3::ZERO, 0.02);
        assert!(!matches!(region, Region::Disc | Region::Ring) || points.iter().all(|point| point.y == 0.0));
    }
}

#[test]
fn spreads_reach_their_limits_and_no_further() {
    let mut effect = plain(Vec3::new(3.0, 0.0, 4.0), 2.0);
    let spray = &mut effect.kind;
    (spray.cone, spray.speed_spread, spray.life_spread) = (30.0, 1.0, 0.5);
    (spray.size_spread, spray.weight_spread) = (0.05, 0.25);
    (spray.mean.color, spray.color_spread) =
        (Vec4::new(decode_srgb(0.5), 0.0, 0.0, 0.5), Vec4::new(0.2, 0.0, 0.0, 0.1));
    let particles = burst(effect, 0.0, 20_000).particles(0.0);
    let check = |value: &dyn Fn(&pellucid_particles::Particle) -> f32, least: f32, most: f32| {
        let (low, high) = particles.iter().map(value).fold((f32::MAX, f32::MIN), |(l, h), v| (l.min(v), h.max(v)));
        assert!((low - least).abs().max((high - most).abs()) < 0.02 * (most - least), "{low} to {high}");
    };
    check(&|p| p.velocity.angle_between(Vec3::new(3.0, 0.0, 4.0)).to_degrees(), 0.0, 30.0);
    check(&|p| p.velocity.length(), 4.0, 6.0);
    check(&|p| p.life, 1.5, 2.5);
    check(&|p| p.size, 0.05, 0.15);
    check(&|p| p.weight, 0.75, 1.25);
    check(&|p| encode_srgb(p.color.x), 0.3, 0.7);
    check(&|p| p.color.w, 0.4, 0.6);
}
