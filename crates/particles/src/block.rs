//! Particles in blocks of arrays, and the kernel that moves them.
//!
//! Particles never act on each other, so a block can run through any number of steps by itself, in cache, on any
//! thread. Every loop here has a fixed length and no branch, which the compiler turns into vector code; Rust never
//! fuses or reorders float arithmetic, so the results are the same at any vector width.

use std::array::from_fn;
use std::ops::Range;

use glam::{Vec3, Vec4};

use crate::{Attractor, Effect, Kind, Particle};

/// Particles in a block.
pub(crate) const LANES: usize = 256;

type Lanes = [f32; LANES];

/// What changes as particles move.
#[derive(Clone, Debug)]
pub(crate) struct Motion {
    position: [Lanes; 3],
    velocity: [Lanes; 3],
}

impl Motion {
    #[inline]
    pub(crate) fn position(&self, lane: usize) -> Vec3 {
        Vec3::from(from_fn(|axis| self.position[axis][lane]))
    }

    #[inline]
    fn velocity(&self, lane: usize) -> Vec3 {
        Vec3::from(from_fn(|axis| self.velocity[axis][lane]))
    }

    #[inline]
    fn set(&mut self, lane: usize, position: Vec3, velocity: Vec3) {
        for axis in 0..3 {
            (self.position[axis][lane], self.velocity[axis][lane]) = (position[axis], velocity[axis]);
        }
    }
}

/// What is settled at birth. A lane with no life is empty.
#[derive(Clone, Debug)]
pub(crate) struct Traits {
    birth: [f64; LANES],
    life: Lanes,
    weight: Lanes,
    size: Lanes,
    angle: Lanes,
    spin: Lanes,
    color: [Vec4; LANES],
}

/// A fixed number of particles, born or not yet.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub(crate) traits: Traits,
    pub(crate) motion: Motion,
    /// When the last of them is gone.
    pub(crate) end: f64,
}

impl Block {
    pub(crate) fn empty() -> Box<Self> {
        let zeros = [0.0; LANES];
        let (birth, color) = ([0.0; LANES], [Vec4::ZERO; LANES]);
        let traits = Traits { birth, life: zeros, weight: zeros, size: zeros, angle: zeros, spin: zeros, color };
        Box::new(Self { traits, motion: Motion { position: [zeros; 3], velocity: [zeros; 3] }, end: f64::MIN })
    }

    pub(crate) fn set(&mut self, lane: usize, birth: f64, particle: Particle) {
        let traits = &mut self.traits;
        (traits.birth[lane], traits.life[lane], traits.weight[lane]) = (birth, particle.life, particle.weight);
        (traits.size[lane], traits.angle[lane], traits.spin[lane]) = (particle.size, particle.angle, particle.spin);
        traits.color[lane] = particle.color;
        self.motion.set(lane, particle.position, particle.velocity);
        self.end = self.end.max(birth + f64::from(particle.life));
    }

    /// Moves every particle from one time to another, which may be earlier.
    pub(crate) fn advance<K: Kind>(&mut self, effect: &Effect<K>, from: f64, to: f64) {
        self.traits.advance(&mut self.motion, effect, from, to);
    }
}

impl Traits {
    /// The lanes within a range that have not died by `time`.
    pub(crate) fn living(&self, lanes: Range<usize>, time: f64) -> impl Iterator<Item = usize> {
        lanes.filter(move |&lane| self.age(lane, time) < self.life[lane])
    }

    pub(crate) fn particle(&self, motion: &Motion, lane: usize, time: f64) -> Particle {
        Particle {
            position: motion.position(lane),
            velocity: motion.velocity(lane),
            age: self.age(lane, time),
            life: self.life[lane],
            weight: self.weight[lane],
            size: self.size[lane],
            color: self.color[lane],
            angle: self.angle[lane],
            spin: self.spin[lane],
        }
    }

    /// 0 until birth, so that a particle that is born within a step moves for only the rest of it.
    #[inline]
    fn age(&self, lane: usize, time: f64) -> f32 {
        let age = (time - self.birth[lane]) as f32;
        if age > 0.0 { age } else { 0.0 }
    }

    /// One step. Forces are taken at its middle, which is exact for gravity and wind and keeps orbits closed.
    pub(crate) fn advance<K: Kind>(&self, motion: &mut Motion, effect: &Effect<K>, from: f64, to: f64) {
        let (forces, span) = (&effect.forces, (to - from) as f32);
        let [mut age, mut seconds, mut share] = [[0.0; LANES]; 3];
        for k in 0..LANES {
            age[k] = self.age(k, to);
            let (least, most) = (-self.age(k, from), age[k]);
            let span = if span < most { span } else { most };
            seconds[k] = if span > least { span } else { least };
            share[k] = (age[k] - 0.5 * seconds[k]) / (self.life[k] + f32::MIN_POSITIVE);
        }
        let (weight, speed) = (effect.curves.weight.at_each(&share), effect.curves.speed.at_each(&share));

        let mut acceleration = [[0.0; LANES]; 3];
        for (axis, acceleration) in acceleration.iter_mut().enumerate() {
            let (gravity, wind) = (forces.gravity[axis], forces.wind[axis]);
            for k in 0..LANES {
                acceleration[k] = gravity * (weight[k] * self.weight[k]) + wind;
            }
        }
        for attractor in &forces.attractors {
            attract(attractor, motion, &seconds, &speed, &mut acceleration);
        }

        // The closed form of motion under drag, with exp(-x) as 1 / (1 + x + x²/2 + x³/6), which is stable for any drag.
        let [mut kept, mut coasted, mut pushed] = [[0.0; LANES]; 3];
        for k in 0..LANES {
            let x = (forces.drag * seconds[k]).clamp(-1.0, 1e6);
            let series = 1.0 + x * (0.5 + x * (1.0 / 6.0));
            kept[k] = 1.0 / (1.0 + x * series);
            coasted[k] = seconds[k] * (series * kept[k]);
            pushed[k] = seconds[k] * seconds[k] * ((0.5 + x * (1.0 / 3.0 + x * (1.0 / 6.0))) * kept[k]);
        }
        for ((position, velocity), acceleration) in
            motion.position.iter_mut().zip(&mut motion.velocity).zip(&acceleration)
        {
            for k in 0..LANES {
                position[k] += speed[k] * (velocity[k] * coasted[k] + acceleration[k] * pushed[k]);
                velocity[k] = velocity[k] * kept[k] + acceleration[k] * coasted[k];
            }
        }

        // This loop compiles to nothing for a kind that does not steer.
        for k in 0..LANES {
            if seconds[k] > 0.0 {
                let (mut position, mut velocity) = (motion.position(k), motion.velocity(k));
                effect.kind.steer(&mut position, &mut velocity, age[k], seconds[k]);
                motion.set(k, position, velocity);
            }
        }
    }
}

fn attract(attractor: &Attractor, motion: &Motion, seconds: &Lanes, speed: &Lanes, acceleration: &mut [Lanes; 3]) {
    let softening = (attractor.radius * attractor.radius).max(1e-12);
    for k in 0..LANES {
        let offset = attractor.position - (motion.position(k) + motion.velocity(k) * (0.5 * seconds[k] * speed[k]));
        let square = offset.length_squared() + softening;
        let pull = offset * (attractor.strength / (square * square.sqrt()));
        acceleration[0][k] += pull.x;
        acceleration[1][k] += pull.y;
        acceleration[2][k] += pull.z;
    }
}
