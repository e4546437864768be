//! A frame's lights in view space.

use std::f32::consts::PI;

use super::Levels;
use crate::{Environment, EnvironmentMap, Frame, Light, LightKind, Projection};

/// A frame's lights.
pub struct Lighting<'a> {
    pub lamps: Vec<Lamp>,
    /// Whether any lamp is near enough for a fragment's position to matter.
    pub needs_positions: bool,
    pub surroundings: Surroundings<'a>,
    /// The x and y of the way to the eye, whose z is 1: at the picture's first pixel, and their steps across and down.
    pub to_eye: [[f32; 3]; 2],
}

pub struct Lamp {
    /// Towards the light.
    pub axis: [f32; 3],
    /// Divided by π.
    pub color: [f32; 3],
    pub near: Option<NearLamp>,
}

pub struct NearLamp {
    pub position: [f32; 3],
    pub inverse_range_squared: f32,
    /// Turn the cosine from the axis into the share of the cone's light.
    pub cone: [f32; 2],
}

impl<'a> Lighting<'a> {
    pub fn new(frame: &'a Frame) -> Self {
        let view = &frame.view;
        let lamp = |light: &Light| {
            let cone = match light.kind {
                LightKind::Spot { inner, outer } => {
                    let (inner, outer) = (inner.to_radians().cos(), outer.to_radians().cos());
                    let scale = 1.0 / (inner - outer).max(0.001);
                    [scale, -outer * scale]
                }
                _ => [0.0, 1.0],
            };
            let position = (view.rotation * (light.position - view.eye)).as_vec3().to_array();
            Lamp {
                axis: (view.rotation * -light.direction.as_dvec3()).as_vec3().to_array(),
                color: light.color.map(|channel| channel / PI),
                near: (light.kind != LightKind::Directional).then(|| NearLamp {
                    position,
                    inverse_range_squared: 1.0 / (light.range * light.range),
                    cone,
                }),
            }
        };
        let y = glam::DVec3::new(0.5 - view.center.y, 0.0, 1.0) / view.focal.y;
        let x = (glam::DVec3::new(view.center.x - 0.5, -1.0, 0.0) - y * view.skew) / view.focal.x;
        let to_eye = if view.projection == Projection::Perspective {
            [x, y].map(|row| row.as_vec3().to_array())
        } else {
            [[0.0; 3]; 2]
        };
        Self {
            lamps: frame.lights.iter().map(lamp).collect(),
            needs_positions: frame.lights.iter().any(|light| light.kind != LightKind::Directional),
            surroundings: Surroundings::new(frame),
            to_eye,
        }
    }
}

pub enum Surroundings<'a> {
    Dark,
    Even([f32; 3]),
    Studio,
    Map {
        map: &'a EnvironmentMap,
        levels: Levels,
        /// From view space to the map's.
        rows: [[f32; 3]; 3],
    },
}

impl<'a> Surroundings<'a> {
    pub fn new(frame: &'a Frame) -> Self {
        match &frame.environment {
            Environment::Uniform([0.0, 0.0, 0.0]) => Self::Dark,
            Environment::Uniform(radiance) => Self::Even(*radiance),
            Environment::Studio => Self::Studio,
            Environment::Map(map, rotation) => {
                let rows = (frame.view.rotation.as_mat3() * rotation.transpose()).to_cols_array_2d();
                Self::Map { map, levels: Levels::of(&map.specular), rows }
            }
        }
    }
}
