//! Shading normals: from the vertices or the face, bent by a normal map.

use pellucid_frame::{Map, Topology};

use super::weights::Weights;
use super::{Job, Shader};
use crate::simd::*;

impl<S: Simd> Shader<S> {
    #[inline(never)]
    pub(super) fn find_normals(&mut self, job: &Job, count: usize) {
        let (simd, material, mesh) = (self.simd, &job.draw.draw.material, job.draw.draw.mesh.padded());
        let (textures, to_view) = (job.textures(), job.draw.placement.normal_rows);
        let bumps = [(Map::Normal, material.normal_scale), (Map::ClearcoatNormal, material.clearcoat_normal_scale)];
        let layers = if material.clearcoat > 0.0 { 2 } else { 1 };
        kernel!(simd, {
            for (layer, (map, strength)) in self.layers.iter_mut().zip(bumps).take(layers) {
                let bump = textures.place(map);
                for (row, (spot, weights)) in layer.spots[..count].iter_mut().zip(&self.weights).enumerate() {
                    let mut normal = if !mesh.normals.is_empty() {
                        weights.interpolate(&mesh.normals)
                    } else if mesh.topology == Topology::Triangles {
                        let [_, second, third] = sides(weights, job);
                        cross(second, third)
                    } else {
                        spot.normal = [simd.f(0.0), simd.f(0.0), simd.f(1.0)];
                        continue;
                    };
                    if let Some(place) = bump {
                        let (unit, texel) = (normalize(normal), &self.texels[place][row]);
                        let (tangent, bitangent) = tangents(weights, job, place, unit);
                        let (right, up) =
                            (texel[0].fma(2.0 * strength, -strength), texel[1].fma(2.0 * strength, -strength));
                        normal = each!(
                            k < 3,
                            tangent[k].fma(right, bitangent[k].fma(up, unit[k] * texel[2].fma(2.0, -1.0)))
                        );
                    }
                    let normal = normalize(each!(k < 3, along(normal, to_view[k])));
                    let flip = simd.i(i32::MIN).only(weights.is_back);
                    spot.normal = each!(k < 3, (normal[k].bits() ^ flip).as_float());
                }
            }
        })
    }
}

/// The triangle's sides, scaled so that their products neither overflow nor vanish, whatever the mesh's units.
#[inline(always)]
fn sides<S: Simd>(weights: &Weights<S>, job: &Job) -> [[F<S>; 3]; 3] {
    let (steps, scale) = (weights.steps(&job.draw.draw.mesh.padded().positions), job.draw.placement.side_scale);
    each!(n < 3, each!(k < 3, steps[n][k] * scale))
}

/// The directions of a normal map's red and green, in the mesh's space.
#[inline(always)]
fn tangents<S: Simd>(weights: &Weights<S>, job: &Job, place: usize, normal: [F<S>; 3]) -> ([F<S>; 3], [F<S>; 3]) {
    let mesh = job.draw.draw.mesh.padded();
    let (tangent, handedness) = if mesh.tangents.is_empty() {
        let ([_, second, third], [_, to_second, to_third]) =
            (sides(weights, job), weights.steps(&mesh.uvs[job.textures().bound[place].uv_set]));
        let winding = normal[0].simd.f(1.0).copysign(to_second[0] * to_third[1] - to_third[0] * to_second[1]);
        let tangent = each!(k < 3, (second[k] * to_third[1] - third[k] * to_second[1]) * winding);
        // Green points up the image, which is the way that v falls.
        (tangent, -winding * dot(cross(second, third), normal))
    } else {
        let [x, y, z, handedness] = weights.interpolate(&mesh.tangents);
        ([x, y, z], handedness)
    };
    let lean = -dot(tangent, normal);
    let tangent = normalize(each!(k < 3, normal[k].fma(lean, tangent[k])));
    let (bitangent, sign) = (cross(normal, tangent), lean.simd.f(1.0).copysign(handedness));
    (tangent, each!(k < 3, bitangent[k] * sign))
}
