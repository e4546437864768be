//! What a triangle's fragments interpolate, set up once as a record of a few quads.
//!
//! A plane is its value at the tile's first pixel and its steps across and down. A quantity is one quad: its value at
//! the first corner, and a plane that gives the rest once it is divided by the plane of nearness. A quantity that is the
//! same at all corners thus stays exact. A direction needs no division, since it is normalised anyway. It is three quads,
//! one for each term of its components' planes, and is worked out before they are transposed.

use bytemuck::Pod;
use glam::DAffine3;
use pellucid_frame::Topology;

use super::{Job, Row};
use crate::front::Piece;
use crate::plan::look::THIN;
use crate::plan::{DrawPlan, Placement, Plan, Stored};
use crate::simd::*;

/// Sixteen triangles in the picture.
#[derive(Clone, Copy)]
pub struct Faces<S: Simd> {
    pub vertex: [I<S>; 3],
    /// In subpixels from the tile's first pixel.
    pub x: [F<S>; 3],
    pub y: [F<S>; 3],
    pub depth: [F<S>; 3],
    /// Twice the area.
    pub area: F<S>,
    /// The sign bit, for those seen from behind.
    pub back: I<S>,
}

/// For each corner, a plane proportional to its perspective-correct weight. They are negative on a back face, which turns
/// directions round and cancels for quantities.
type Weights<S> = [[F<S>; 3]; 3];

impl<S: Simd> Faces<S> {
    /// Writes sixteen records. `pieces` have the places from `first` on.
    #[inline(never)]
    pub fn write_records(
        &self,
        plan: &Plan,
        draw: &DrawPlan,
        first: usize,
        pieces: &[(usize, Piece)],
        records: &mut [Quad],
    ) {
        let (simd, layout, mesh) = (self.area.simd, draw.layout, draw.draw.mesh.padded());
        let is_smooth = |stored| matches!(stored, Stored::Smooth(_));
        let interpolates = layout.has_quantities || is_smooth(layout.normal) || is_smooth(layout.tangent);
        let mut out = Writer { records, stride: layout.stride, weights: [[simd.f(0.0); 3]; 3] };
        kernel!(simd, {
            if interpolates {
                out.weights = self.weights(plan, first, pieces);
            }
            if layout.has_quantities {
                let [start, across, down] = each!(c < 3, out.weights[0][c] + out.weights[1][c] + out.weights[2][c]);
                out.quad(0, [start, start, across, down]);
            }
            match layout.color {
                Stored::Absent => {}
                Stored::Flat(at) => {
                    let color = gather(draw.draw.mesh.padded_colors(draw.color_space), self.vertex[0] << 2);
                    out.quad(at, each!(k < 4, color[k].unit() * draw.color[k]));
                }
                Stored::Smooth(at) => out.quantities(at, &self.corners(draw.draw.mesh.padded_colors(draw.color_space))),
            }
            match layout.normal {
                Stored::Absent => {}
                Stored::Flat(at) => {
                    let [x, y, z] = self.face_normal(draw);
                    out.quad(at, [x, y, z, z]);
                }
                Stored::Smooth(at) => {
                    let (normals, rows) = (self.corners(&mesh.normals), &draw.placement.normal_rows);
                    out.directions(at, &each!(n < 3, each!(k < 3, along(normals[n], rows[k]))));
                }
            }
            if layout.tangent != Stored::Absent {
                self.write_tangents(plan, draw, &mut out);
            }
            if let Stored::Smooth(at) = layout.position {
                let (corners, placement) = (self.corners(&mesh.positions), &draw.placement);
                out.quantities(at, &each!(n < 3, in_view(placement, each!(k < 3, corners[n][k] - placement.pivot[k]))));
            }
            for (&set, at) in plan.textures[draw.textures].uv_sets.iter().zip((layout.uvs..).step_by(2)) {
                out.quantities(at, &self.corners(&mesh.uvs[set]));
            }
        })
    }

    #[inline(always)]
    fn weights(&self, plan: &Plan, first: usize, pieces: &[(usize, Piece)]) -> Weights<S> {
        let (simd, Self { x, y, depth, area, .. }) = (self.area.simd, *self);
        let across = each!(k < 3, y[(k + 1) % 3] - y[(k + 2) % 3]);
        let down = each!(k < 3, x[(k + 2) % 3] - x[(k + 1) % 3]);
        let sign = (area.bits() & i32::MIN) ^ self.back;
        let mut planes = each!(k < 3, [across[k].fma(-x[(k + 1) % 3], down[k] * -y[(k + 1) % 3]), across[k], down[k]]);
        // With several samples, a pixel's centre may lie outside a triangle that covers it. Carrying on past the edge hides
        // the seam between neighbours, but a sliver would give wild values, so its slopes are damped as in ridge regression.
        if plan.offsets.len() > 1 {
            let (spread, third) = ((dot(across, across) + dot(down, down)) * (1.0 / 3.0), area * (1.0 / 3.0));
            let damping = (THIN - area * third / spread).at_least(0.0);
            if damping.simd_gt(0.0).any_true() {
                let (middle, pull) =
                    ([(x[0] + x[1] + x[2]) * (1.0 / 3.0), (y[0] + y[1] + y[2]) * (1.0 / 3.0)], damping / third);
                let share = pull.fma(spread + damping, area) * (1.0 / 3.0);
                planes = each!(k < 3, {
                    let (a, b) = (pull.fma(x[k] - middle[0], across[k]), pull.fma(y[k] - middle[1], down[k]));
                    [damping.simd_gt(0.0).select(a.fma(-middle[0], b.fma(-middle[1], share)), planes[k][0]), a, b]
                });
            }
        }
        // Any scale serves that keeps the squares of directions within a float's range.
        let nearness = if plan.depth.perspective { depth } else { [simd.f(1.0); 3] };
        let scale = ((1.0 / (nearness[0] * area.abs())).bits() ^ sign).as_float();
        let mut weights = each!(k < 3, {
            let scale = nearness[k] * scale;
            [planes[k][0] * scale, planes[k][1] * (scale * 256.0), planes[k][2] * (scale * 256.0)]
        });
        for (place, piece) in pieces {
            let (lane, of_piece) = (simd.lanes().simd_eq((place - first) as i32), weights);
            for (k, plane) in weights.iter_mut().enumerate() {
                let shares = each!(n < 3, piece.weights[n][k]);
                *plane = each!(c < 3, lane.select(along(each!(n < 3, of_piece[n][c]), shares), plane[c]));
            }
        }
        weights
    }

    #[inline(always)]
    fn corners<const WIDTH: usize>(&self, attribute: &[[f32; WIDTH]]) -> [[F<S>; WIDTH]; 3]
    where
        [f32; WIDTH]: Pod,
    {
        each!(n < 3, {
            let words = gather(attribute, self.vertex[n] * WIDTH as i32);
            each!(k < WIDTH, words[k])
        })
    }

    /// Two sides, scaled so that their products neither overflow nor vanish, whatever the mesh's units.
    #[inline(always)]
    fn sides(&self, draw: &DrawPlan) -> [[F<S>; 3]; 2] {
        let corners = self.corners(&draw.draw.mesh.padded().positions);
        each!(n < 2, each!(k < 3, (corners[n + 1][k] - corners[0][k]) * draw.placement.side_scale))
    }

    #[inline(always)]
    fn turned(&self, value: F<S>) -> F<S> {
        (value.bits() ^ self.back).as_float()
    }

    /// A unit vector in view space, on the side that is seen.
    #[inline(always)]
    fn face_normal(&self, draw: &DrawPlan) -> [F<S>; 3] {
        if draw.draw.mesh.topology() != Topology::Triangles {
            return each!(k < 3, self.area.simd.f([0.0, 0.0, 1.0][k]));
        }
        let [second, third] = self.sides(draw);
        let normal = cross(second, third);
        normalize(each!(k < 3, self.turned(along(normal, draw.placement.normal_rows[k]))))
    }

    /// The way of a normal map's red in view space, and a number whose sign tells the side of its green.
    #[inline(never)]
    fn write_tangents(&self, plan: &Plan, draw: &DrawPlan, out: &mut Writer<S>) {
        let (mesh, rows) = (draw.draw.mesh.padded(), draw.placement.tangent_rows());
        let mirror = if draw.placement.mirrored { -1.0 } else { 1.0 };
        kernel!(self.area.simd, {
            match (draw.layout.tangent, plan.textures[draw.textures].bump()) {
                (Stored::Smooth(at), _) => {
                    let corners = self.corners(&mesh.tangents);
                    let seen = each!(n < 3, {
                        let [x, y, z] = each!(k < 3, along(each!(c < 3, corners[n][c]), rows[k]));
                        [x, y, z, corners[n][3] * mirror]
                    });
                    out.directions(at, &seen);
                }
                (Stored::Flat(at), Some(map)) => {
                    let uvs = self.corners(&mesh.uvs[plan.textures[draw.textures].bound[map].uv_set]);
                    let ([second, third], [to_second, to_third]) =
                        (self.sides(draw), each!(n < 2, each!(k < 2, uvs[n + 1][k] - uvs[0][k])));
                    let winding =
                        self.area.simd.f(1.0).copysign(to_second[0] * to_third[1] - to_third[0] * to_second[1]);
                    let tangent = each!(k < 3, (second[k] * to_third[1] - third[k] * to_second[1]) * winding);
                    // Green points up the image, which is the way that v falls.
                    let mut side = winding * -mirror;
                    if !mesh.normals.is_empty() {
                        side *= dot(cross(second, third), self.corners(&mesh.normals)[0]);
                    }
                    let [x, y, z] = each!(k < 3, self.turned(along(tangent, rows[k])));
                    out.quad(at, [x, y, z, self.turned(side)]);
                }
                _ => {}
            }
        })
    }
}

struct Writer<'a, S: Simd> {
    records: &'a mut [Quad],
    stride: u8,
    weights: Weights<S>,
}

impl<S: Simd> Writer<'_, S> {
    #[inline(always)]
    fn quad(&mut self, at: u8, words: [F<S>; 4]) {
        store_quads(words, &mut self.records[at.into()..], self.stride);
    }

    #[inline(always)]
    fn quantities<const WIDTH: usize>(&mut self, at: u8, [first, second, third]: &[[F<S>; WIDTH]; 3]) {
        for k in 0..WIDTH {
            let steps = [second[k] - first[k], third[k] - first[k]];
            let [start, across, down] = each!(c < 3, self.weights[1][c].fma(steps[0], self.weights[2][c] * steps[1]));
            self.quad(at + k as u8, [first[k], start, across, down]);
        }
    }

    #[inline(always)]
    fn directions<const WIDTH: usize>(&mut self, at: u8, [first, second, third]: &[[F<S>; WIDTH]; 3]) {
        for term in 0..3 {
            let weights = each!(n < 3, self.weights[n][term]);
            let components = each!(k < WIDTH, dot(weights, [first[k], second[k], third[k]]));
            self.quad(at + term as u8, each!(k < 4, components[k.min(WIDTH - 1)]));
        }
    }
}

/// The records of a row's fragments.
pub trait Record<S: Simd> {
    fn quad(&self, at: u8) -> [F<S>; 4];

    fn direction(&self, at: u8, row: &Row<S>) -> [F<S>; 4];

    #[inline(always)]
    fn quantities<const WIDTH: usize>(&self, at: u8, row: &Row<S>) -> [F<S>; WIDTH] {
        let scale = 1.0 / on_plane(self.quad(0), row);
        each!(k < WIDTH, {
            let quad = self.quad(at + k as u8);
            on_plane(quad, row).fma(scale, quad[0])
        })
    }
}

#[inline(always)]
pub fn on_plane<S: Simd>([_, start, across, down]: [F<S>; 4], row: &Row<S>) -> F<S> {
    across.fma(row.x, down.fma(row.y, start))
}

impl<S: Simd> Record<S> for (S, &[Quad]) {
    #[inline(always)]
    fn quad(&self, at: u8) -> [F<S>; 4] {
        let quad = &self.1[usize::from(at)];
        each!(k < 4, self.0.f(quad[k]))
    }

    #[inline(always)]
    fn direction(&self, at: u8, row: &Row<S>) -> [F<S>; 4] {
        let [start, across, down] = each!(term < 3, &self.1[usize::from(at)..][..3][term]);
        each!(k < 4, row.x.fma(across[k], row.y.fma(down[k], start[k])))
    }
}

impl<S: Simd> Record<S> for (S, &[Quad], &Places) {
    #[inline(always)]
    fn quad(&self, at: u8) -> [F<S>; 4] {
        transpose(self.2.quads(self.0, self.1, 4 * u32::from(at)))
    }

    #[inline(always)]
    fn direction(&self, at: u8, row: &Row<S>) -> [F<S>; 4] {
        let terms = each!(term < 3, self.2.within(self.1, 4 * (u32::from(at) + term as u32)));
        transpose(each!(k < 4, {
            let [start, across, down] = each!(term < 3, terms[term].vector(self.0, k));
            spread(row.x, k).fma(across, spread(row.y, k).fma(down, start))
        }))
    }
}

impl Job<'_> {
    /// For [`Row::records`], from each record's first quad.
    #[inline(always)]
    pub fn places<S: Simd>(&self, records: I<S>) -> Places {
        Places::new(records << 2, self.records, 4 * (self.draw.layout.stride() - 1))
    }
}

/// Evaluates an expression with a row's [`Record`]. Where all lanes share one, broadcasts do for gathers.
macro_rules! with_record {
    ($job:expr, $row:expr, $record:ident => $value:expr) => {
        match $row.shared {
            Some(start) => {
                let $record = &($row.x.simd, &$job.records[start as usize..]);
                $value
            }
            None => {
                let $record = &($row.x.simd, $job.records, &$row.records);
                $value
            }
        }
    };
}

pub(super) use with_record;

/// `position - pivot` in view space.
#[inline(always)]
pub fn in_view<S: Simd>(placement: &Placement, local: [F<S>; 3]) -> [F<S>; 3] {
    let DAffine3 { matrix3, translation } = &placement.to_view;
    each!(k < 3, along(local, matrix3.row(k).as_vec3().to_array()) + translation[k] as f32)
}
