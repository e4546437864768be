//! Where lit fragments face, and where they are.

use pellucid_frame::Map;

use super::lighting::Gaze;
use super::records::{Record, with_record};
use super::{Job, Row, Shaded, Shader};
use crate::plan::{Purpose, Stored};
use crate::simd::*;

impl<S: Simd> Shader<S> {
    /// Fills the spots of the surface, and of its coat if it has one.
    pub(super) fn find_spots(&mut self, job: &Job, rows: &[Row<S>]) {
        let material = &job.draw.draw.material;
        self.face_eye(job, rows);
        if material.clearcoat > 0.0 {
            self.layers[1].spots = self.layers[0].spots;
            self.bend(job, rows, 1, Map::ClearcoatNormal, material.clearcoat_normal_scale);
        }
        self.bend(job, rows, 0, Map::Normal, material.normal_scale);
    }

    #[inline(never)]
    fn face_eye(&mut self, job: &Job, rows: &[Row<S>]) {
        let job = *job;
        let (spots, stored, gaze) =
            (&mut self.layers[0].spots, job.draw.layout.normal, Gaze::new(&job.plan.lighting, job.origin));
        kernel!(self.simd, {
            // The way to the eye keeps the divider busy while the loads of the normal go on.
            for (row, spot) in rows.iter().zip(&mut *spots) {
                spot.to_eye = gaze.way_to_eye(row.x, row.y);
                match stored {
                    Stored::Smooth(at) => with_record!(job, row, record => {
                        let direction = record.direction(at, row);
                        spot.normal = each!(k < 3, direction[k]);
                    }),
                    Stored::Flat(at) => with_record!(job, row, record => {
                        let quad = record.quad(at);
                        spot.normal = each!(k < 3, quad[k]);
                    }),
                    Stored::Absent => {}
                }
            }
            for spot in &mut spots[..rows.len()] {
                if matches!(stored, Stored::Smooth(_)) {
                    spot.normal = normalize(spot.normal);
                }
                spot.facing = dot(spot.normal, spot.to_eye);
            }
        })
    }

    /// Applies a normal map, if the draw has it.
    #[inline(always)]
    fn bend(&mut self, job: &Job, rows: &[Row<S>], layer: usize, map: Map, strength: f32) {
        let Some(place) = job.textures().place(map) else { return };
        let (spots, texels) = (&mut self.layers[layer].spots, &self.texels[place]);
        kernel!(self.simd, {
            for ((row, spot), texel) in rows.iter().zip(spots).zip(texels) {
                let [x, y, z, side] = match job.draw.layout.tangent {
                    Stored::Smooth(at) => with_record!(job, row, record => record.direction(at, row)),
                    Stored::Flat(at) => with_record!(job, row, record => record.quad(at)),
                    Stored::Absent => continue,
                };
                let (normal, lean) = (spot.normal, -dot([x, y, z], spot.normal));
                let tangent = normalize(each!(k < 3, normal[k].fma(lean, [x, y, z][k])));
                let [right, up] = each!(k < 2, texel[k].fma(2.0 * strength, -strength));
                let (bitangent, up, out) =
                    (cross(normal, tangent), up * side.simd.f(1.0).copysign(side), texel[2].fma(2.0, -1.0));
                spot.normal = normalize(each!(k < 3, tangent[k].fma(right, bitangent[k].fma(up, normal[k] * out))));
                spot.facing = dot(spot.normal, spot.to_eye);
            }
        })
    }

    #[inline(never)]
    pub(super) fn find_positions(&mut self, job: &Job, rows: &[Row<S>], at: u8) {
        let positions = &mut self.positions;
        kernel!(self.simd, {
            for (row, position) in rows.iter().zip(positions) {
                *position = with_record!(job, row, record => record.quantities(at, row));
            }
        })
    }

    /// Replaces or joins the colour with where the fragment is.
    #[inline(never)]
    pub(super) fn locate(&self, job: &Job, shaded: &mut [Shaded<S>]) {
        let (near, far) = (job.plan.frame.view.near as f32, (job.plan.frame.view.far as f32).min(f32::MAX));
        let to_world = job.plan.frame.view.rotation.as_mat3().to_cols_array_2d();
        kernel!(self.simd, {
            for ((out, position), spot) in shaded.iter_mut().zip(&self.positions).zip(&self.layers[0].spots) {
                let distance = (-position[2]).at_least(near).at_most(far);
                if job.plan.purpose == Purpose::Layers {
                    (out.extra[0], out.extra[1]) = (distance, self.simd.i(job.draw.draw.id as i32).as_float());
                } else {
                    let [x, y, z] = each!(k < 3, along(spot.normal, to_world[k]));
                    let is_unit = dot([x, y, z], [x, y, z]).simd_gt(0.5);
                    out.color = [x.only(is_unit), y.only(is_unit), z.only(is_unit), distance];
                }
            }
        })
    }
}
