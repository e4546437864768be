//! How particles are born, move and look.

use std::fmt::Debug;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use pellucid_frame::Material;

use crate::{Curve, Random};

/// One particle, before its [`Curves`] apply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    /// In the space of the node that holds it.
    pub position: Vec3,
    /// In units a second.
    pub velocity: Vec3,
    /// Seconds since birth. [`Kind::spawn`] leaves it at 0.
    pub age: f32,
    /// The age at which it is gone.
    pub life: f32,
    /// Multiplies gravity; below 0 it rises.
    pub weight: f32,
    /// The side of its billboard.
    pub size: f32,
    /// Linear with straight alpha. It multiplies the material's.
    pub color: Vec4,
    /// How far its billboard is turned at birth, in degrees counter-clockwise.
    pub angle: f32,
    /// How fast its billboard turns, in degrees a second.
    pub spin: f32,
}

impl Default for Particle {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            velocity: Vec3::ZERO,
            age: 0.0,
            life: 1.0,
            weight: 1.0,
            size: 0.1,
            color: Vec4::ONE,
            angle: 0.0,
            spin: 0.0,
        }
    }
}

/// A kind of particle. Its methods run on many threads, and must depend on nothing but their arguments.
pub trait Kind: Debug + Send + Sync {
    /// A new particle.
    fn spawn(&self, random: &mut Random) -> Particle;

    /// The longest that a particle lives, in seconds. Longer lives are cut to this.
    fn longest_life(&self) -> f32;

    /// Changes a particle's motion after the forces have moved it for `seconds`: to bounce or swirl, say.
    #[inline]
    #[expect(unused_variables, reason = "the names document the arguments")]
    fn steer(&self, position: &mut Vec3, velocity: &mut Vec3, age: f32, seconds: f32) {}
}

/// A point that pulls particles by the inverse square of their distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attractor {
    /// Where it is.
    pub position: Vec3,
    /// The acceleration at distance 1, were the radius 0. Below 0 it repels.
    pub strength: f32,
    /// The pull fades to nothing within about this distance, so that close passes stay tame.
    pub radius: f32,
}

/// What accelerates particles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Forces {
    /// An acceleration that each particle's weight multiplies.
    pub gravity: Vec3,
    /// An acceleration that is the same for all.
    pub wind: Vec3,
    /// Left alone, velocity falls by a factor of e in `1 / drag` seconds.
    pub drag: f32,
    /// Points that pull or push.
    pub attractors: Vec<Attractor>,
}

/// What multiplies each property over a particle's life.
#[derive(Clone, Debug, PartialEq)]
pub struct Curves {
    /// Multiplies the distance that it moves.
    pub speed: Curve<f32>,
    /// Multiplies its weight.
    pub weight: Curve<f32>,
    /// Multiplies its size.
    pub size: Curve<f32>,
    /// Multiplies its linear colour and alpha.
    pub color: Curve<Vec4>,
}

impl Default for Curves {
    fn default() -> Self {
        let one = || Curve::constant(1.0);
        Self { speed: one(), weight: one(), size: one(), color: Curve::constant(Vec4::ONE) }
    }
}

/// What is drawn for each particle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Style {
    /// A square of its size that faces the camera and shows the material's textures.
    #[default]
    Billboards,
    /// A point of the material's width.
    Points,
    /// A line of the material's width from where it was before.
    Streaks {
        /// How long before.
        seconds: f32,
    },
}

/// How particles are born, move and look.
#[derive(Clone, Debug)]
pub struct Effect<K> {
    /// Makes each particle.
    pub kind: K,
    /// Picks the random numbers.
    pub seed: u64,
    /// What accelerates them.
    pub forces: Forces,
    /// How they change over life.
    pub curves: Curves,
    /// What is drawn for each.
    pub style: Style,
    /// Their look and state.
    pub material: Arc<Material>,
}

impl<K: Kind> Effect<K> {
    /// Unlit billboards on which no force acts.
    pub fn new(kind: K) -> Self {
        let material = Arc::new(Material { unlit: true, ..Material::default() });
        Self { kind, seed: 0, forces: Forces::default(), curves: Curves::default(), style: Style::default(), material }
    }

    /// The particle with a given number in one stream of births.
    pub(crate) fn spawn(&self, stream: usize, serial: i64) -> Particle {
        let mut random = Random::new(self.seed).branch(stream as u64).branch(serial.cast_unsigned());
        let particle = self.kind.spawn(&mut random);
        Particle { life: particle.life.max(0.0).min(self.kind.longest_life()), ..particle }
    }
}
