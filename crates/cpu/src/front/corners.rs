//! Sixteen triangles' corners in the picture, and the pixels that they may cover.

use pellucid_frame::Topology;

use super::Piece;
use crate::plan::{DrawPlan, GUARD_BAND, MAX_WIDTH, Plan};
use crate::simd::*;

/// The corners of sixteen triangles.
#[derive(Clone, Copy)]
pub struct Corners<S: Simd> {
    pub vertex: [I<S>; 3],
    /// In subpixels from the first pixel's centre.
    pub x: [F<S>; 3],
    pub y: [F<S>; 3],
    pub depth: [F<S>; 3],
    pub outside: [I<S>; 3],
}

impl<S: Simd> Corners<S> {
    /// The corners of a line or point still lie on its vertices; see [`Corners::widen`].
    #[inline(always)]
    pub fn gather(draw: &DrawPlan, screen: &[Quad], triangle: I<S>) -> Self {
        let mesh = draw.draw.mesh.padded();
        let word = match mesh.topology {
            Topology::Triangles => triangle + triangle + triangle,
            Topology::Lines => triangle & !1,
            Topology::Points => triangle >> 1,
        };
        let [a, b, c, _] = gather(&mesh.indices, word);
        let vertex = match mesh.topology {
            Topology::Triangles => [a.bits(), b.bits(), c.bits()],
            Topology::Lines => [a.bits(), (triangle & 1).simd_eq(0).select(a, b).bits(), b.bits()],
            Topology::Points => [a.bits(); 3],
        };
        let corners = each!(k < 3, gather(screen, vertex[k] << 2));
        Self {
            vertex,
            x: each!(k < 3, corners[k][0]),
            y: each!(k < 3, corners[k][1]),
            depth: each!(k < 3, corners[k][2]),
            outside: each!(k < 3, corners[k][3].bits()),
        }
    }

    /// Puts a piece in place of the whole triangle in some lanes.
    #[inline(always)]
    pub fn replace(&mut self, lanes: M<S>, piece: &Piece) {
        let simd = lanes.token();
        self.x = each!(k < 3, lanes.select(simd.f(piece.screen[k][0]), self.x[k]));
        self.y = each!(k < 3, lanes.select(simd.f(piece.screen[k][1]), self.y[k]));
        self.depth = each!(k < 3, lanes.select(simd.f(piece.screen[k][2]), self.depth[k]));
    }

    /// Spreads the corners of lines and points into halves of their rectangles.
    #[inline(always)]
    pub fn widen(&mut self, draw: &DrawPlan, triangle: I<S>) {
        let topology = draw.draw.mesh.topology();
        if topology == Topology::Triangles {
            return;
        }
        let (simd, is_first) = (triangle.simd, (triangle & 1).simd_eq(0));
        let half = simd.f(draw.draw.width.min(MAX_WIDTH) * 128.0);
        let side = [-half, half, is_first.select(half, -half)];
        if topology == Topology::Points {
            let down = [-half, -side[2], half];
            (self.x, self.y) = (each!(k < 3, self.x[k] + side[k]), each!(k < 3, self.y[k] + down[k]));
        } else {
            let [dx, dy, _] = normalize([self.x[2] - self.x[0], self.y[2] - self.y[0], simd.f(0.0)]);
            (self.x, self.y) = (each!(k < 3, dy.fma(side[k], self.x[k])), each!(k < 3, dx.fma(-side[k], self.y[k])));
        }
    }
}

/// Sixteen triangles on the subpixel grid.
#[derive(Clone, Copy)]
pub struct Footprint<S: Simd> {
    pub x: [I<S>; 3],
    pub y: [I<S>; 3],
    /// Twice the area in subpixels, with an exact sign: positive where the corners run clockwise in the picture.
    pub area: F<S>,
    /// The first and last column and row in which the box around a triangle holds a sample.
    pub left: I<S>,
    pub right: I<S>,
    pub top: I<S>,
    pub bottom: I<S>,
}

impl<S: Simd> Footprint<S> {
    #[inline(always)]
    pub fn new(plan: &Plan, corners: &Corners<S>) -> Self {
        let [width, height] = plan.frame.size;
        let (x, y) = (each!(k < 3, snap(corners.x[k], width)), each!(k < 3, snap(corners.y[k], height)));
        let area =
            determinant((x[1] - x[0]).float(), (y[1] - y[0]).float(), (x[2] - x[0]).float(), (y[2] - y[0]).float());
        let ((left, right), (top, bottom)) = (pixel_range(x, plan.offsets.len()), pixel_range(y, plan.offsets.len()));
        Self { x, y, area, left, right, top, bottom }
    }

    /// Narrows the box to these columns and rows, and tells which triangles still may cover a sample.
    #[inline(always)]
    pub fn confine(&mut self, first: [i32; 2], last: [i32; 2]) -> M<S> {
        (self.left, self.right) = (self.left.max(first[0]), self.right.min(last[0]));
        (self.top, self.bottom) = (self.top.max(first[1]), self.bottom.min(last[1]));
        ((self.right - self.left) | (self.bottom - self.top)).simd_gt(-1) & self.area.abs().simd_gt(0.0)
    }

    /// Which triangles have an area above this many times the width plus the height of their box.
    #[inline(always)]
    pub fn is_fatter(&self, fatness: f32) -> M<S> {
        let girth = (self.right - self.left) + (self.bottom - self.top) + 8;
        self.area.abs().simd_gt(girth.float() * (fatness * 2.0 * 65536.0))
    }

    #[inline(always)]
    pub fn is_back_facing(&self, draw: &DrawPlan) -> M<S> {
        match (draw.draw.mesh.topology(), draw.placement.mirrored) {
            (Topology::Triangles, false) => self.area.simd_gt(0.0),
            (Topology::Triangles, true) => self.area.simd_lt(0.0),
            _ => M::splat(self.area.simd, false),
        }
    }
}

/// Clipping keeps corners within the guard band; the clamp only keeps the integers small when its arithmetic overflowed.
#[inline(always)]
fn snap<S: Simd>(subpixels: F<S>, side: u32) -> I<S> {
    const REACH: f32 = GUARD_BAND as f32 + MAX_WIDTH / 2.0 + 8.0;
    subpixels.at_least(-256.0 * REACH).at_most(256.0 * (side as f32 + REACH)).round_ties_even().int()
}

/// Along one axis the samples lie evenly, so a range that falls between two of them comes out empty.
#[inline(always)]
fn pixel_range<S: Simd>(corners: [I<S>; 3], samples: usize) -> (I<S>, I<S>) {
    let pitch = 256 >> samples.trailing_zeros();
    let phase = if samples == 16 { 0 } else { pitch / 2 };
    // From the pixel's edge, less the first sample's place.
    let (low, high) = (corners[0].min(corners[1]).min(corners[2]), corners[0].max(corners[1]).max(corners[2]));
    let (first, last) = ((low + (128 - phase + pitch - 1)) & -pitch, (high + (128 - phase)) & -pitch);
    (first >> 8, first.simd_gt(last).select(low.simd.i(-1 << 20), last >> 8))
}
