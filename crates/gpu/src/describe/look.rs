//! The tables of materials, maps, mip levels and lamps.

use std::any::Any;
use std::sync::Arc;

use pellucid_frame::mips::MipChain;
use pellucid_frame::plan::{DrawPlan, Lamp};
use pellucid_frame::{Filter, Material};

use super::Tables;
use crate::layout;

impl<'a> Tables<'a> {
    pub(super) fn add_material(&mut self, material: &Arc<Material>) -> u32 {
        *self.known_materials.entry(Arc::as_ptr(material)).or_insert_with(|| {
            self.materials.push(layout::Material {
                specular_glossiness: material.specular_glossiness.unwrap_or_default(),
                emissive: material.emissive,
                has_glossiness: material.specular_glossiness.is_some().into(),
                specular_color: material.specular_color,
                specular: material.specular,
                attenuation_color: material.attenuation_color,
                inverse_attenuation_distance: material.attenuation_distance.recip().clamp(0.0, 1e30),
                metallic: material.metallic,
                roughness: material.roughness,
                normal_scale: material.normal_scale,
                occlusion_strength: material.occlusion_strength,
                ior: material.ior,
                clearcoat: material.clearcoat,
                clearcoat_roughness: material.clearcoat_roughness,
                clearcoat_normal_scale: material.clearcoat_normal_scale,
                transmission: material.transmission,
                thickness: material.thickness,
                unused: [0; 2],
            });
            self.materials.len() as u32 - 1
        })
    }

    /// A bit for each map of a draw, and where the first is listed.
    pub(super) fn add_maps(&mut self, planned: &DrawPlan<'a>) -> (u32, u32) {
        let (textures, mesh) = (&self.plan.textures[planned.textures], &planned.draw.mesh);
        if textures.bound.is_empty() {
            return (0, 0);
        }
        let is_bound = |&&map: &&_| textures.place(map).is_some();
        let bits = planned.draw.material.maps.keys().filter(is_bound).map(|&map| 1 << map as u32).sum();
        let next = self.maps.len() as u32;
        let first = *self.known_maps.entry((planned.textures, Arc::as_ptr(mesh))).or_insert(next);
        for map in textures.bound.iter().filter(|_| first == next) {
            let (transform, sampler) = (map.transform.unwrap_or_default(), map.sampler);
            let described = layout::BoundMap {
                transform: transform.matrix2.to_cols_array(),
                shift: transform.translation.to_array(),
                wrap: sampler.wrap.map(|wrap| wrap as u32),
                uvs: self.arrays.place(mesh, mesh.uvs(map.uv_set)),
                first_level: self.add_chain(&map.chain, &map.chain),
                last_level: map.levels.last(),
                magnify: sampler.magnify as u32,
                minify: sampler.minify as u32,
                mip: sampler.mip.unwrap_or(Filter::Nearest) as u32,
                weighted: map.weighted.into(),
                unused: 0,
            };
            self.maps.push(described);
        }
        (bits, first)
    }

    /// Where a chain's first level is listed.
    pub(super) fn add_chain(&mut self, owner: &Arc<impl Any + Send + Sync>, chain: &'a MipChain) -> u32 {
        *self.known_chains.entry(chain).or_insert_with(|| {
            let (first, start) = (self.levels.len() as u32, self.texels.place(owner, &chain.texels));
            self.levels.extend(chain.levels.iter().map(|level| layout::Level {
                size: [level.width, level.height],
                start: start.wrapping_add(level.start),
                pitch: level.width + 2,
            }));
            first
        })
    }
}

pub(super) fn lamp(lamp: &Lamp) -> layout::Lamp {
    let far = layout::Lamp { axis: lamp.axis, color: lamp.color, ..bytemuck::Zeroable::zeroed() };
    lamp.near.as_ref().map_or(far, |near| layout::Lamp {
        is_near: 1,
        position: near.position,
        inverse_range_squared: near.inverse_range_squared,
        cone: near.cone,
        ..far
    })
}
