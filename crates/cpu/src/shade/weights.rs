//! Where fragments lie within their triangles, and the vertex attributes there.

use bytemuck::Pod;
use glam::DAffine3;

use super::Row;
use crate::plan::{DrawPlan, Placement};
use crate::simd::*;
use crate::tile::{BACK_FACING, Record};

/// Perspective-correct barycentric coordinates of sixteen fragments.
#[derive(Clone, Copy)]
pub struct Weights<S: Simd> {
    /// Of the second and third corner.
    shares: [F<S>; 2],
    /// How those change for one pixel across, and down.
    slopes: [[F<S>; 2]; 2],
    vertices: [I<S>; 3],
    pub is_back: M<S>,
    /// The vertices, if all lanes have the same triangle. A broadcast then does for a gather, with the same result.
    shared: Option<[usize; 3]>,
}

#[inline(never)]
pub fn weigh<S: Simd>(records: &[Record], rows: &[Row<S>], with_slopes: bool, weights: &mut [Weights<S>]) {
    let simd = rows[0].x.simd;
    kernel!(simd, {
        for (row, out) in rows.iter().zip(weights) {
            let first = row.record[0];
            if row.record.simd_eq(first).all_true() {
                let corners = &records[first as usize].corners;
                out.shared = Some(each!(k < 3, (corners[k][3].to_bits() as i32 & !BACK_FACING) as usize));
                out.is_back = M::splat(simd, corners[0][3].is_sign_negative());
                out.solve(each!(k < 3, each!(c < 3, simd.f(corners[k][c]))), row, with_slopes);
            } else {
                let corners = each!(k < 3, gather(records, (row.record << 4) + 4 * (k as i32 + 1)));
                out.shared = None;
                out.is_back = corners[0][3].bits().simd_lt(0);
                out.vertices = [corners[0][3].bits() & !BACK_FACING, corners[1][3].bits(), corners[2][3].bits()];
                out.solve(each!(k < 3, each!(c < 3, corners[k][c])), row, with_slopes);
            }
        }
    })
}

impl<S: Simd> Weights<S> {
    pub fn blank(simd: S) -> Self {
        let zeros = [simd.f(0.0); 2];
        Self {
            shares: zeros,
            slopes: [zeros; 2],
            vertices: [simd.i(0); 3],
            is_back: M::splat(simd, false),
            shared: None,
        }
    }

    #[inline(always)]
    fn solve(&mut self, planes: [[F<S>; 3]; 3], row: &Row<S>, with_slopes: bool) {
        let values = each!(k < 3, planes[k][1].fma(row.x, planes[k][2].fma(row.y, planes[k][0])));
        let scale = 1.0 / (values[0] + values[1] + values[2]);
        // A pixel's centre may lie outside a triangle that covers one of its samples. Carrying on past the edge hides the
        // seam between neighbours, but far past the edge of a sliver it would give wild values.
        self.shares = each!(k < 2, (values[k + 1] * scale).at_least(-1.0).at_most(2.0));
        if with_slopes {
            self.slopes = each!(axis < 2, {
                let fall = -(planes[0][axis + 1] + planes[1][axis + 1] + planes[2][axis + 1]);
                each!(k < 2, self.shares[k].fma(fall, planes[k + 1][axis + 1]) * scale)
            });
        }
    }

    /// An attribute at the first corner, and its steps from there to the second and to the third.
    #[inline(always)]
    pub fn steps<const WIDTH: usize>(&self, attribute: &[[f32; WIDTH]]) -> [[F<S>; WIDTH]; 3]
    where
        [f32; WIDTH]: Pod,
    {
        match self.shared {
            Some(vertices) => self.shared_steps(attribute, vertices),
            None => self.gathered_steps(attribute),
        }
    }

    #[inline(always)]
    fn shared_steps<const WIDTH: usize>(&self, attribute: &[[f32; WIDTH]], vertices: [usize; 3]) -> [[F<S>; WIDTH]; 3] {
        let (simd, [a, b, c]) = (self.is_back.token(), each!(k < 3, &attribute[vertices[k]]));
        [each!(k < WIDTH, simd.f(a[k])), each!(k < WIDTH, simd.f(b[k] - a[k])), each!(k < WIDTH, simd.f(c[k] - a[k]))]
    }

    #[inline(always)]
    fn gathered_steps<const WIDTH: usize>(&self, attribute: &[[f32; WIDTH]]) -> [[F<S>; WIDTH]; 3]
    where
        [f32; WIDTH]: Pod,
    {
        let [a, b, c] = each!(k < 3, gather(attribute, self.vertices[k] * WIDTH as i32));
        [each!(k < WIDTH, a[k]), each!(k < WIDTH, b[k] - a[k]), each!(k < WIDTH, c[k] - a[k])]
    }

    #[inline(always)]
    pub fn at<const WIDTH: usize>(&self, [first, second, third]: [[F<S>; WIDTH]; 3]) -> [F<S>; WIDTH] {
        each!(k < WIDTH, self.shares[0].fma(second[k], self.shares[1].fma(third[k], first[k])))
    }

    /// How an attribute changes for one pixel across (0) or down (1).
    #[inline(always)]
    pub fn slope(&self, [_, second, third]: [[F<S>; 2]; 3], axis: usize) -> [F<S>; 2] {
        each!(k < 2, self.slopes[axis][0].fma(second[k], self.slopes[axis][1] * third[k]))
    }

    #[inline(always)]
    pub fn interpolate<const WIDTH: usize>(&self, attribute: &[[f32; WIDTH]]) -> [F<S>; WIDTH]
    where
        [f32; WIDTH]: Pod,
    {
        // Not through `steps`: joining the branches there would send three times as many vectors through memory.
        match self.shared {
            Some(vertices) => self.at(self.shared_steps(attribute, vertices)),
            None => self.at(self.gathered_steps(attribute)),
        }
    }

    /// In view space.
    #[inline(always)]
    pub fn position(&self, draw: &DrawPlan) -> [F<S>; 3] {
        let [first, second, third] = self.steps(&draw.draw.mesh.padded().positions);
        in_view(&draw.placement, self.at([each!(k < 3, first[k] - draw.placement.pivot[k]), second, third]))
    }
}

/// `position - pivot` in view space.
#[inline(always)]
pub fn in_view<S: Simd>(placement: &Placement, local: [F<S>; 3]) -> [F<S>; 3] {
    let DAffine3 { matrix3, translation } = &placement.to_view;
    each!(k < 3, along(local, matrix3.row(k).as_vec3().to_array()) + translation[k] as f32)
}
