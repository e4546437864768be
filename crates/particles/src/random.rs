//! Random numbers that belong to one particle, so that no order of work can change them.

use std::f32::consts::TAU;

use glam::Vec3;

/// A SplitMix64 sequence.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    /// The sequence for one seed.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// An unrelated sequence for each `key`.
    pub fn branch(&self, key: u64) -> Self {
        Self(Self(self.clone().bits() ^ key).bits())
    }

    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Evenly from 0 up to 1.
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// Evenly from `-reach` up to `reach`.
    pub fn spread(&mut self, reach: f32) -> f32 {
        (2.0 * self.unit() - 1.0) * reach
    }

    /// A unit vector, evenly from those within `degrees` of +Z.
    pub fn in_cone(&mut self, degrees: f32) -> Vec3 {
        let drop = self.unit() * 2.0 * (degrees.to_radians() / 2.0).sin().powi(2);
        let radius = (drop * (2.0 - drop)).sqrt();
        let (sin, cos) = (TAU * self.unit()).sin_cos();
        Vec3::new(radius * cos, radius * sin, 1.0 - drop)
    }

    /// A point, evenly from the ball of radius 1.
    pub fn in_ball(&mut self) -> Vec3 {
        loop {
            let point = self.in_cube();
            if point.length_squared() <= 1.0 {
                return point;
            }
        }
    }

    /// A point, evenly from the cube from -1 to 1.
    pub fn in_cube(&mut self) -> Vec3 {
        Vec3::new(self.spread(1.0), self.spread(1.0), self.spread(1.0))
    }
}
