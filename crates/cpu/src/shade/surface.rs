//! glTF's metal-roughness surface, with its extensions: from base colour, maps and light to a lit fragment.

use pellucid_frame::{BlendSpace, Map, Material, ToneCurve};

use super::environment::{map_place, reflected_shares, surroundings};
use super::lighting::{Gathered, Spot, add_lamps, schlick, to_eye};
use super::{Job, RUN, Row, Shaded, Shader, Texels, composed};
use crate::plan::look::{COAT_REFLECTANCE, DESATURATION, KNEE, SMOOTHEST};
use crate::plan::{Compose, Surroundings};
use crate::simd::*;

/// Scratch memory for lighting a run: the surface's, or its coat's.
#[derive(Clone, Copy)]
pub struct Layer<S: Simd> {
    pub spots: [Spot<S>; RUN],
    /// What an environment map holds in the mirror direction.
    reflections: Texels<S>,
}

impl<S: Simd> Layer<S> {
    pub fn blank(simd: S) -> Self {
        let zero = simd.f(0.0);
        Self {
            spots: [Spot { normal: [zero; 3], to_eye: [zero; 3], facing: zero, roughness: zero }; RUN],
            reflections: [[zero; 4]; RUN],
        }
    }
}

/// How sixteen fragments answer light.
struct Response<S: Simd> {
    diffuse: [F<S>; 3],
    facing: [F<S>; 3],
    grazing: F<S>,
    /// The greatest reflectance of the non-metal part, head on and grazing, which the diffuse colour loses.
    dielectric: [F<S>; 2],
}

impl<S: Simd> Shader<S> {
    /// Turns base colours into lit fragments.
    pub(super) fn light(&mut self, job: &Job, rows: &[Row<S>], shaded: &mut [Shaded<S>]) {
        let material = &job.draw.draw.material;
        self.find_spots(job, rows, 0);
        self.light_base(job, shaded);
        if material.emissive != [0.0; 3] || material.is_glass() || material.clearcoat > 0.0 {
            if material.clearcoat > 0.0 {
                self.find_spots(job, rows, 1);
            }
            self.add_extras(job, shaded);
        }
        develop(job, shaded);
    }

    /// Completes a layer's spots, whose normals are known.
    #[inline(never)]
    fn find_spots(&mut self, job: &Job, rows: &[Row<S>], layer: usize) {
        let (simd, material, lighting) = (self.simd, &job.draw.draw.material, &job.plan.lighting);
        let (factor, map, channel) = match (layer, material.specular_glossiness) {
            (0, Some([.., glossiness])) => (glossiness, Map::SpecularGlossiness, 3),
            (0, None) => (material.roughness, Map::MetalRoughness, 1),
            _ => (material.clearcoat_roughness, Map::ClearcoatRoughness, 1),
        };
        let (texels, origin) = (job.textures().place(map).map(|place| &self.texels[place]), job.origin);
        let (layer, places) = (&mut self.layers[layer], &mut self.sampling.places);
        let spots = &mut layer.spots;
        kernel!(simd, {
            for (number, (row, spot)) in rows.iter().zip(spots).enumerate() {
                let value = varied(simd, factor, texels, number, channel);
                spot.roughness =
                    if map == Map::SpecularGlossiness { 1.0 - value } else { value }.at_least(SMOOTHEST).at_most(1.0);
                spot.to_eye = to_eye(lighting, row.x + origin[0] as f32, row.y + origin[1] as f32);
                spot.facing = dot(spot.normal, spot.to_eye);
                if let Surroundings::Map { rows, levels, .. } = &lighting.surroundings {
                    places[number] = map_place(spot, rows, levels);
                }
            }
        });
        if let Surroundings::Map { map, levels, .. } = &lighting.surroundings {
            self.sampling.sample_places(&map.specular, levels, &mut layer.reflections[..rows.len()]);
        }
    }

    /// All the light at one row of a layer.
    #[inline(always)]
    fn gather_light(&self, job: &Job, layer: usize, row: usize, dielectric: [F<S>; 2]) -> Gathered<S> {
        let (simd, lighting, layer) = (self.simd, &job.plan.lighting, &self.layers[layer]);
        let (spot, none) = (&layer.spots[row], [simd.f(0.0); 3]);
        let mut sum = Gathered { diffuse: none, facing: none, grazing: none };
        if !matches!(lighting.surroundings, Surroundings::Dark) {
            let [matte, mirror] = surroundings(&lighting.surroundings, spot, &layer.reflections[row]);
            let shares = reflected_shares(spot.roughness, schlick(spot.facing.abs()));
            let mut shares = [1.0 - dielectric[0].fma(shares[0], dielectric[1] * shares[1]), shares[0], shares[1]];
            if let Some(texels) = self.map(job, Map::Occlusion) {
                let open = (texels[row][0] - 1.0).fma(job.draw.draw.material.occlusion_strength, 1.0);
                shares = each!(k < 3, shares[k] * open);
            }
            sum.diffuse = each!(k < 3, matte[k] * shares[0]);
            sum.facing = each!(k < 3, mirror[k] * shares[1]);
            sum.grazing = each!(k < 3, mirror[k] * shares[2]);
        }
        let position = if lighting.needs_positions { self.weights[row].position(job.draw) } else { none };
        add_lamps(lighting, spot, &position, dielectric, &mut sum);
        sum
    }

    /// Leaves the reflected light as the colour, and for glass what passes through as the extra.
    #[inline(never)]
    fn light_base(&self, job: &Job, shaded: &mut [Shaded<S>]) {
        let (simd, material) = (self.simd, &*job.draw.draw.material);
        let is_glass = job.draw.compose == Compose::Glass;
        let reflectance = ((material.ior - 1.0) / (material.ior + 1.0)).powi(2);
        kernel!(simd, {
            for (row, out) in shaded.iter_mut().enumerate() {
                let mut response = self.response(job, material, reflectance, row, each!(k < 3, out.color[k]));
                if is_glass {
                    let [facing, grazing] = response.dielectric;
                    let passing = varied(simd, material.transmission, self.map(job, Map::Transmission), row, 0);
                    let spot = &self.layers[0].spots[row];
                    let shares = reflected_shares(spot.roughness, schlick(spot.facing.abs()));
                    let unreflected = (1.0 - facing.fma(shares[0], grazing * shares[1])).unit();
                    out.extra = each!(k < 3, response.diffuse[k] * passing * unreflected);
                    response.diffuse = each!(k < 3, response.diffuse[k] * (1.0 - passing));
                }
                let light = self.gather_light(job, 0, row, response.dielectric);
                for k in 0..3 {
                    let reflected = response.facing[k].fma(light.facing[k], response.grazing * light.grazing[k]);
                    out.color[k] = response.diffuse[k].fma(light.diffuse[k], reflected);
                }
            }
        })
    }

    #[inline(always)]
    fn response(&self, job: &Job, material: &Material, reflectance: f32, row: usize, base: [F<S>; 3]) -> Response<S> {
        let simd = self.simd;
        if let Some(factors) = material.specular_glossiness {
            let facing = each!(k < 3, varied(simd, factors[k], self.map(job, Map::SpecularGlossiness), row, k));
            return Response {
                diffuse: base,
                facing,
                grazing: simd.f(1.0),
                dielectric: [greatest(facing), simd.f(1.0)],
            };
        }
        let metal = varied(simd, material.metallic, self.map(job, Map::MetalRoughness), row, 2);
        let strength = varied(simd, material.specular, self.map(job, Map::Specular), row, 3);
        let tints = self.map(job, Map::SpecularColor);
        let facing =
            each!(k < 3, varied(simd, reflectance * material.specular_color[k], tints, row, k).at_most(1.0) * strength);
        Response {
            diffuse: each!(k < 3, base[k] * (1.0 - metal)),
            facing: each!(k < 3, mix(facing[k], base[k], metal)),
            grazing: mix(strength, simd.f(1.0), metal),
            dielectric: [greatest(facing), strength],
        }
    }

    /// Emission, the volume behind glass, and the clear coat.
    #[inline(never)]
    fn add_extras(&self, job: &Job, shaded: &mut [Shaded<S>]) {
        let (simd, material) = (self.simd, &*job.draw.draw.material);
        let glass_depth = material.thickness * job.draw.placement.mean_scale / material.attenuation_distance;
        let absorbs = job.draw.compose == Compose::Glass && glass_depth > 0.0;
        kernel!(simd, {
            for (row, out) in shaded.iter_mut().enumerate() {
                let mut color = each!(
                    k < 3,
                    out.color[k] + varied(simd, material.emissive[k], self.map(job, Map::Emissive), row, k)
                );
                if absorbs {
                    let depth = varied(simd, glass_depth, self.map(job, Map::Thickness), row, 1);
                    for (through, left) in out.extra.iter_mut().zip(material.attenuation_color) {
                        *through *= exp2(log2(simd.f(left.clamp(1e-30, 1.0))) * depth).at_most(1.0);
                    }
                }
                if material.clearcoat > 0.0 {
                    let strength = varied(simd, material.clearcoat, self.map(job, Map::Clearcoat), row, 0);
                    let light = self.gather_light(job, 1, row, [simd.f(COAT_REFLECTANCE), simd.f(1.0)]);
                    let reflected =
                        schlick(self.layers[1].spots[row].facing.abs()).fma(1.0 - COAT_REFLECTANCE, COAT_REFLECTANCE);
                    let beneath = reflected.fma(-strength, 1.0);
                    color = each!(
                        k < 3,
                        light.facing[k].fma(COAT_REFLECTANCE, light.grazing[k]).fma(strength, color[k] * beneath)
                    );
                    out.extra = each!(k < 3, out.extra[k] * beneath);
                }
                out.color = [color[0], color[1], color[2], out.color[3]];
            }
        })
    }
}

/// Exposure, the tone curve and the blend space.
#[inline(never)]
fn develop<S: Simd>(job: &Job, shaded: &mut [Shaded<S>]) {
    let (frame, space, compose) =
        (job.plan.frame, job.plan.blend_space, job.draw.is_ranked().then_some(job.draw.compose));
    let (exposure, tone_curve) = (frame.exposure, frame.tone_curve);
    kernel!(shaded[0].kept.token(), {
        for out in shaded {
            // The upper limit keeps an overflow from turning every later sum at the sample into a NaN.
            let (mut color, alpha) =
                (each!(k < 3, (out.color[k] * exposure).at_least(0.0).at_most(1e12)), out.color[3]);
            if tone_curve == ToneCurve::Neutral {
                color = neutral(color);
            }
            if space == BlendSpace::Srgb {
                color = each!(k < 3, encode_srgb(color[k]));
            }
            out.color = match compose {
                Some(Compose::Glass) => {
                    let through =
                        if space == BlendSpace::Srgb { each!(k < 3, encode_srgb(out.extra[k])) } else { out.extra };
                    out.extra = each!(k < 3, through[k].unit().fma(alpha, 1.0 - alpha));
                    let cover = (out.extra[0] + out.extra[1] + out.extra[2]).fma(-1.0 / 3.0, 1.0).unit();
                    [color[0] * alpha, color[1] * alpha, color[2] * alpha, cover]
                }
                Some(compose) => composed(compose, [color[0], color[1], color[2], alpha]),
                None => [color[0], color[1], color[2], alpha],
            };
        }
    })
}

/// Khronos PBR Neutral.
#[inline(always)]
fn neutral<S: Simd>(color: [F<S>; 3]) -> [F<S>; 3] {
    let least = color[0].min(color[1]).min(color[2]).min(0.08);
    let offset = (least * least).fma(-6.25, least);
    let color = each!(k < 3, color[k] - offset);
    let is_bright = greatest(color).simd_gt(KNEE);
    if !is_bright.any_true() {
        return color;
    }
    let peak = greatest(color).max(KNEE);
    let new_peak = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + (1.0 - 2.0 * KNEE));
    let scale = new_peak / (peak * (peak - new_peak).fma(DESATURATION, 1.0));
    each!(k < 3, is_bright.select((color[k] - peak).fma(scale, new_peak), color[k]))
}

/// A factor, times one channel of its map if it has one.
#[inline(always)]
fn varied<S: Simd>(simd: S, factor: f32, texels: Option<&Texels<S>>, row: usize, channel: usize) -> F<S> {
    match texels {
        Some(texels) => texels[row][channel] * factor,
        None => simd.f(factor),
    }
}

#[inline(always)]
fn greatest<S: Simd>(color: [F<S>; 3]) -> F<S> {
    color[0].at_least(color[1]).at_least(color[2])
}
