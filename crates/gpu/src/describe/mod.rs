//! Turns a frame's plan into the tables that the shaders read.

mod draw;
mod look;

use std::collections::HashMap;

use glam::{DMat3, DVec2, DVec4, Vec3};
use pellucid_frame::plan::{Plan, Purpose, Surroundings};
use pellucid_frame::{Environment, Mesh};

use crate::constants::{Compose, Feature, Product};
use crate::layout::{self, MOST_PLANES, NONE};
use crate::resident::Loader;

/// What it takes to draw a frame whose tables are on the GPU.
#[derive(Clone, Copy, Debug)]
pub struct Outline {
    pub product: Product,
    /// Sample positions in sixteenths of a pixel.
    pub offsets: &'static [[i32; 2]],
    pub triangles: u64,
    pub features: u32,
    pub has_states: bool,
    pub has_glass: bool,
    /// Whether any draw hides what is behind it.
    pub hides: bool,
}

impl Outline {
    pub fn color_stride(&self) -> u32 {
        1 + u32::from(self.has_glass)
    }
}

pub struct Tables<'a> {
    plan: &'a Plan<'a>,
    pub outline: Outline,
    pub draws: Vec<layout::Draw>,
    pub materials: Vec<layout::Material>,
    pub maps: Vec<layout::BoundMap>,
    pub levels: Vec<layout::Level>,
    pub lamps: Vec<layout::Lamp>,
    pub frame: layout::Frame,
    pub arrays: Loader<'a>,
    pub texels: Loader<'a>,
    /// Where things that draws share are listed: materials and chains by address, and maps by their set and mesh.
    known_materials: HashMap<*const pellucid_frame::Material, u32>,
    known_chains: HashMap<*const pellucid_frame::mips::MipChain, u32>,
    known_maps: HashMap<(usize, *const Mesh), u32>,
}

impl<'a> Tables<'a> {
    pub fn new(plan: &'a Plan<'a>, product: Product, arrays: Loader<'a>, texels: Loader<'a>) -> Self {
        let features = if product == Product::Surfaces { Feature::Surfaces as u32 } else { 0 };
        let offsets = plan.offsets;
        let mut tables = Self {
            plan,
            outline: Outline {
                product,
                offsets,
                triangles: 0,
                features,
                has_states: false,
                has_glass: false,
                hides: false,
            },
            draws: Vec::with_capacity(plan.draws.len()),
            materials: Vec::new(),
            maps: Vec::new(),
            levels: Vec::new(),
            lamps: plan.lighting.lamps.iter().map(look::lamp).collect(),
            frame: bytemuck::Zeroable::zeroed(),
            arrays,
            texels,
            known_materials: HashMap::new(),
            known_chains: HashMap::new(),
            known_maps: HashMap::new(),
        };
        tables.add_draws();
        let composes = |way: Compose| tables.draws.iter().any(|draw| draw.compose == way as u32);
        (tables.outline.has_states, tables.outline.has_glass) = (composes(Compose::Blend), composes(Compose::Glass));
        tables.outline.hides = tables.draws.iter().any(|draw| draw.hides != 0);
        tables.add_frame();
        tables.add_surroundings();
        tables
    }

    fn add_frame(&mut self) {
        let (plan, frame, depth) = (self.plan, self.plan.frame, &self.plan.depth);
        let view = &frame.view;
        let step = DVec2::new(1.0, -1.0) / (256.0 * view.focal);
        let lean = -view.skew * step.y / view.focal.x;
        let for_seen =
            |plane: &DVec4| DVec4::new(plane.x * step.x, plane.x * lean + plane.y * step.y, -plane.z, plane.w);
        let (given, mut planes) = (plan.clip_planes(), [[0.0; 4]; MOST_PLANES]);
        planes.iter_mut().zip(&given).for_each(|(plane, given)| *plane = for_seen(given).as_vec4().to_array());
        let count = given.len().min(MOST_PLANES);

        // The hardware's depth runs from 1 at the near plane to 0 at the far one.
        let clip_depth = if depth.perspective {
            DVec2::new(-1.0 / view.far, 1.0) * view.near / (1.0 - view.near / view.far)
        } else {
            let [near, far] = [0.0, 1.0].map(|window| depth.of_distance(depth.of_window(window).into()));
            DVec2::new(-1.0, far) / (far - near)
        };
        let backdrop = frame.backdrop.as_ref().filter(|_| plan.purpose == Purpose::Picture);
        self.frame = layout::Frame {
            background: if plan.purpose == Purpose::Picture { plan.background } else { [0.0; 4] },
            planes,
            to_world: rows(view.rotation.transpose()),
            unproject: [step.x as f32, lean as f32, step.y as f32],
            perspective: depth.perspective.into(),
            axis: depth.axis,
            origin: depth.origin as f32,
            breadth: depth.breadth,
            clip_depth: clip_depth.as_vec2().to_array(),
            near: view.near.max(f32::MIN.into()) as f32,
            far: view.far.min(f32::MAX.into()) as f32,
            mirrored: (view.focal.x * view.focal.y < 0.0).into(),
            clear_depth: plan.clear_depth,
            hiding_scale: 0.5 / depth.of_window(0.0),
            plane_count: count as u32,
            section_bits: (1 << count) - (1 << (given.len() - frame.section_planes.len())),
            draw_count: self.draws.len() as u32,
            triangle_count: self.outline.triangles as u32,
            lamp_count: self.lamps.len() as u32,
            width: frame.size[0],
            backdrop: backdrop.map_or(NONE, |image| self.arrays.place(image, image.texels())),
            blend_space: plan.blend_space as u32,
            tone_curve: frame.tone_curve as u32,
            exposure: frame.exposure,
            color_stride: self.outline.color_stride(),
            sample_share: 1.0 / plan.offsets.len() as f32,
            product: self.outline.product as u32,
            threshold: if let Purpose::Surfaces { threshold } = plan.purpose { threshold } else { 0.0 },
            ..self.frame
        };
    }

    fn add_surroundings(&mut self) {
        let padded = |triple: [f32; 3]| Vec3::from(triple).extend(0.0).to_array();
        match (&self.plan.lighting.surroundings, &self.plan.frame.environment) {
            _ if self.outline.features & Feature::Lit as u32 == 0 => {}
            (Surroundings::Even(radiance), _) => self.frame.matte_terms[0] = padded(*radiance),
            (Surroundings::Studio, _) => self.frame.is_studio = 1,
            (Surroundings::Map { levels, rows, .. }, Environment::Map(map, _)) => {
                self.outline.features |= Feature::Panorama as u32;
                self.frame.panorama = self.add_chain(map, &map.specular);
                (self.frame.panorama_last_level, self.frame.panorama_peak) = (levels.last(), map.peak);
                (self.frame.to_panorama, self.frame.matte_terms) = (rows.map(padded), map.diffuse.map(padded));
            }
            _ => {}
        }
    }
}

fn rows(matrix: DMat3) -> [[f32; 4]; 3] {
    [0, 1, 2].map(|k| matrix.row(k).as_vec3().extend(0.0).to_array())
}
