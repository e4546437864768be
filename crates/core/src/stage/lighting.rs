//! The lights and the environment of a frame.

use std::f32::consts::PI;

use glam::{DAffine3, Mat3, Vec3};
use pellucid_frame::{Environment, Light, LightKind};

use crate::camera::{Cloud, Compass};
use crate::{Error, RenderOptions, Scene, Surroundings};

/// A light of π shows white as white. One that gives the scene more than this is taken to be in physical units.
const GLARE: f32 = 4.0 * PI;
/// What the brightest of such lights is brought down to.
const COMFORTABLE: f32 = 1.25 * PI;

/// A scene's lights, each with its node.
#[derive(Debug)]
pub(super) struct Lights(Vec<(usize, Light)>);

impl Lights {
    /// Unless an exposure is given, lights that would burn the picture out are dimmed together, as a camera would do.
    pub fn new(scene: &Scene, options: &RenderOptions, world: &[DAffine3], cloud: &Cloud) -> Self {
        let nodes = scene.nodes.iter().enumerate();
        let mut lights = Self(nodes.filter_map(|(index, node)| Some((index, node.light?))).collect());
        let strengths = lights.placed(world).into_iter().map(|light| {
            let distance = light.position.distance(cloud.middle()).max(cloud.radius() / 2.0) as f32;
            Vec3::from(light.color).max_element()
                / if light.kind == LightKind::Directional { 1.0 } else { distance * distance }
        });
        let brightest = strengths.fold(0.0, f32::max);
        if options.exposure.is_none() && brightest > GLARE {
            lights.0.iter_mut().for_each(|(_, light)| light.color = light.color.map(|c| c * COMFORTABLE / brightest));
        }
        lights
    }

    /// The lights in world space. A node's scale changes neither strength nor range.
    pub fn placed(&self, world: &[DAffine3]) -> Vec<Light> {
        let place = |&(node, light): &(usize, Light)| {
            let position = world[node].transform_point3(light.position);
            let direction = world[node].transform_vector3(light.direction.as_dvec3()).normalize_or_zero().as_vec3();
            position.is_finite().then_some(Light { position, direction, ..light })
        };
        self.0.iter().filter_map(place).collect()
    }

    /// The light from all around: what the options ask for, else the studio if there is no other light.
    pub fn environment(&self, options: &RenderOptions, compass: &Compass) -> Result<Environment, Error> {
        let [red, green, blue, _] = options.ambient.map_or([0.0; 4], |color| color.linear());
        Ok(match (&options.environment_map, &options.environment) {
            (Some(map), _) => {
                let turn = Mat3::from_rotation_y(-options.environment_rotation.unwrap_or(0.0).to_radians() as f32);
                Environment::Map(map.clone(), turn * compass.upright().as_mat3())
            }
            (None, Some(Surroundings::File(path))) => return Err(Error::unloaded("environment", path)),
            (None, Some(Surroundings::Studio)) => Environment::Studio,
            (None, None) if self.0.is_empty() && options.ambient.is_none() => Environment::Studio,
            (None, _) => Environment::Uniform([red, green, blue]),
        })
    }
}
