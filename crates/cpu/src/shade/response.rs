//! How a surface answers light: glTF's metal-roughness model and its extensions, from factors and maps.

use pellucid_frame::{Map, Material};

use super::environment::rebound;
use super::{Job, Shaded, Shader, Texels};
use crate::plan::Compose;
use crate::plan::look::{COAT_REFLECTANCE, SMOOTHEST};
use crate::simd::*;

/// How sixteen fragments of a surface, or of its coat, answer light.
#[derive(Clone, Copy)]
pub struct Response<S: Simd> {
    pub diffuse: [F<S>; 3],
    /// The reflectance head on, and at a grazing angle.
    pub facing: [F<S>; 3],
    pub grazing: F<S>,
    /// The greatest reflectance of the non-metal part, head on and grazing, which the diffuse colour loses.
    pub dielectric: [F<S>; 2],
    pub roughness: F<S>,
    /// See [`rebound`].
    pub rebound: F<S>,
    /// The share of the light from all around that arrives.
    pub open: F<S>,
    /// The diffuse colour that passes through glass instead.
    pub passing: [F<S>; 3],
    pub alpha: F<S>,
    pub kept: M<S>,
}

impl<S: Simd> Response<S> {
    pub fn blank(simd: S) -> Self {
        let (zero, none, kept) = (simd.f(0.0), [simd.f(0.0); 3], M::splat(simd, true));
        Self {
            diffuse: none,
            facing: none,
            grazing: zero,
            dielectric: [zero; 2],
            roughness: zero,
            rebound: zero,
            open: zero,
            passing: none,
            alpha: zero,
            kept,
        }
    }
}

impl<S: Simd> Shader<S> {
    /// Fills the responses of the rows whose base colours these are.
    #[inline(never)]
    pub(super) fn respond(&mut self, job: &Job, painted: &[Shaded<S>]) {
        let (simd, material) = (self.simd, &*job.draw.draw.material);
        let (maps, [surface, coat]) = (Maps { simd, job, texels: &self.texels }, &mut self.layers);
        let reflectance = ((material.ior - 1.0) / (material.ior + 1.0)).powi(2);
        kernel!(simd, {
            for (row, (base, out)) in painted.iter().zip(&mut surface.responses).enumerate() {
                let color = each!(k < 3, base.color[k]);
                match material.specular_glossiness {
                    Some(factors) => maps.specular_glossiness(factors, row, color, out),
                    None => maps.metal_roughness(material, reflectance, row, color, out),
                }
                out.open = (maps.varied(1.0, Map::Occlusion, row, 0) - 1.0).fma(material.occlusion_strength, 1.0);
                (out.alpha, out.kept, out.rebound) = (base.color[3], base.kept, rebound(out.roughness));
                if job.draw.compose == Compose::Glass {
                    let passing = maps.varied(material.transmission, Map::Transmission, row, 0);
                    out.passing = each!(k < 3, out.diffuse[k] * passing);
                    out.diffuse = each!(k < 3, out.diffuse[k] - out.passing[k]);
                }
                if material.clearcoat > 0.0 {
                    let (coat, strength) =
                        (&mut coat.responses[row], maps.varied(material.clearcoat, Map::Clearcoat, row, 0));
                    (coat.facing, coat.grazing, coat.open) = ([strength * COAT_REFLECTANCE; 3], strength, out.open);
                    coat.roughness =
                        resolvable(maps.varied(material.clearcoat_roughness, Map::ClearcoatRoughness, row, 1));
                }
            }
        })
    }
}

/// What a draw's maps hold for a run.
#[derive(Clone, Copy)]
pub struct Maps<'a, S: Simd> {
    pub simd: S,
    pub job: &'a Job<'a>,
    pub texels: &'a [Texels<S>],
}

impl<S: Simd> Maps<'_, S> {
    /// A factor, times one channel of its map if it has one.
    #[inline(always)]
    pub fn varied(&self, factor: f32, map: Map, row: usize, channel: usize) -> F<S> {
        match self.job.textures().place(map) {
            Some(place) => self.texels[place][row][channel] * factor,
            None => self.simd.f(factor),
        }
    }

    #[inline(always)]
    fn metal_roughness(
        &self,
        material: &Material,
        reflectance: f32,
        row: usize,
        base: [F<S>; 3],
        out: &mut Response<S>,
    ) {
        let metal = self.varied(material.metallic, Map::MetalRoughness, row, 2);
        let strength = self.varied(material.specular, Map::Specular, row, 3);
        let facing = each!(
            k < 3,
            self.varied(reflectance * material.specular_color[k], Map::SpecularColor, row, k).at_most(1.0) * strength
        );
        out.diffuse = each!(k < 3, base[k] * (1.0 - metal));
        out.facing = each!(k < 3, mix(facing[k], base[k], metal));
        (out.grazing, out.dielectric) = (mix(strength, self.simd.f(1.0), metal), [greatest(facing), strength]);
        out.roughness = resolvable(self.varied(material.roughness, Map::MetalRoughness, row, 1));
    }

    #[inline(always)]
    fn specular_glossiness(&self, factors: [f32; 4], row: usize, base: [F<S>; 3], out: &mut Response<S>) {
        (out.diffuse, out.facing) = (base, each!(k < 3, self.varied(factors[k], Map::SpecularGlossiness, row, k)));
        (out.grazing, out.dielectric) = (self.simd.f(1.0), [greatest(out.facing), self.simd.f(1.0)]);
        out.roughness = resolvable(1.0 - self.varied(factors[3], Map::SpecularGlossiness, row, 3));
    }
}

#[inline(always)]
fn resolvable<S: Simd>(roughness: F<S>) -> F<S> {
    roughness.at_least(SMOOTHEST).at_most(1.0)
}

#[inline(always)]
pub fn greatest<S: Simd>(color: [F<S>; 3]) -> F<S> {
    color[0].at_least(color[1]).at_least(color[2])
}
