//! The ready-made kind of particle: an average one, and how far each may stray from it.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, Vec4};
use pellucid_frame::{BlendSpace, decode_srgb};

use crate::{Kind, Particle, Random};

/// The shape in which particles are born. Each reaches 1 from its centre until [`Spray::extent`] scales it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Region {
    /// The centre alone.
    #[default]
    Point,
    /// Inside a box.
    Box,
    /// Inside a sphere.
    Ball,
    /// On a sphere.
    Sphere,
    /// Inside a circle in the XZ plane.
    Disc,
    /// On a circle in the XZ plane.
    Ring,
}

impl Region {
    fn pick(self, random: &mut Random) -> Vec3 {
        match self {
            Self::Point => Vec3::ZERO,
            Self::Box => random.in_cube(),
            Self::Ball => random.in_ball(),
            Self::Sphere => random.in_cone(180.0),
            Self::Disc => Self::Ring.pick(random) * random.unit().sqrt(),
            Self::Ring => {
                let (sin, cos) = (TAU * random.unit()).sin_cos();
                Vec3::new(cos, 0.0, sin)
            }
        }
    }
}

/// Particles scattered about an average one. Each spread is the most that a value strays either way.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spray {
    /// The average particle.
    pub mean: Particle,
    /// The shape around its position in which particles are born.
    pub region: Region,
    /// How far the region reaches along each axis.
    pub extent: Vec3,
    /// Turns the velocity by up to this many degrees.
    pub cone: f32,
    /// Changes the length of the velocity.
    pub speed_spread: f32,
    /// The radii of an ellipsoid, a point of which is added to the velocity.
    pub velocity_spread: Vec3,
    /// In seconds.
    pub life_spread: f32,
    /// Of the weight.
    pub weight_spread: f32,
    /// Of the size.
    pub size_spread: f32,
    /// Of the sRGB-encoded red, green and blue, and of alpha, each by itself.
    pub color_spread: Vec4,
    /// In degrees.
    pub angle_spread: f32,
    /// In degrees a second.
    pub spin_spread: f32,
}

impl Spray {
    fn velocity(&self, random: &mut Random) -> Vec3 {
        let (axis, speed) = self.mean.velocity.normalize_and_length();
        let axis = if speed > 0.0 { axis } else { Vec3::Y };
        let direction =
            if self.cone == 0.0 { axis } else { Quat::from_rotation_arc(Vec3::Z, axis) * random.in_cone(self.cone) };
        direction * (speed + random.spread(self.speed_spread)) + random.in_ball() * self.velocity_spread
    }

    fn color(&self, random: &mut Random) -> Vec4 {
        let mut color = self.mean.color;
        let tint = self.color_spread.truncate();
        if tint != Vec3::ZERO {
            let encoded = Vec4::from(BlendSpace::Srgb.convert(color.into())).truncate() + random.in_cube() * tint;
            color = encoded.clamp(Vec3::ZERO, Vec3::ONE).map(decode_srgb).extend(color.w);
        }
        color.with_w((color.w + random.spread(self.color_spread.w)).clamp(0.0, 1.0))
    }
}

impl Kind for Spray {
    fn spawn(&self, random: &mut Random) -> Particle {
        let mean = &self.mean;
        Particle {
            age: 0.0,
            life: mean.life + random.spread(self.life_spread),
            weight: mean.weight + random.spread(self.weight_spread),
            size: (mean.size + random.spread(self.size_spread)).max(0.0),
            angle: mean.angle + random.spread(self.angle_spread),
            spin: mean.spin + random.spread(self.spin_spread),
            position: mean.position + self.region.pick(random) * self.extent,
            velocity: self.velocity(random),
            color: self.color(random),
        }
    }

    fn longest_life(&self) -> f32 {
        self.mean.life + self.life_spread.abs()
    }
}
