//! Bounds on the depths and ranks of sixteen triangles.

use super::{LEAST_RANK, Pass};
use crate::grid::TILE;
use crate::plan::{DepthMap, DrawPlan, LEAST_DEPTH, MARGIN_OF_RANK, ROUNDING, Rank, Route};
use crate::shade::in_view;
use crate::simd::*;

/// The plane of a rank with its margin, and the greatest and least rank.
type Ranking<S> = ([F<S>; 4], [F<S>; 2]);

/// What bounds the ranks of sixteen triangles within a block, margins included.
#[derive(Clone, Copy)]
pub struct Ranks<S: Simd> {
    /// The rank in the middle of the tile's first block, its steps across and down, and how far it may be from that.
    pub middle: F<S>,
    pub across: F<S>,
    pub down: F<S>,
    pub half: F<S>,
    /// Over the whole triangle. These are positive numbers.
    pub nearest: F<S>,
    pub farthest: F<S>,
}

impl<S: Simd> Ranks<S> {
    #[inline(always)]
    pub fn new<const N: usize>(([start, across, down, margin], [nearest, farthest]): Ranking<S>) -> Self {
        // A block's samples lie within these many pixels of its middle.
        let reach = if N == 1 { 1.5 } else { 2.0 };
        Self {
            middle: (across + down).fma(1.5, start),
            across,
            down,
            half: (across.abs() + down.abs()).fma(reach, margin * 1.5),
            nearest: nearest.at_most(f32::MAX).at_least(LEAST_RANK),
            farthest: farthest.at_least(LEAST_RANK).at_most(f32::MAX),
        }
    }
}

/// The greatest and least depth of any covered sample, margins included, from the corners' depths and the plane.
#[inline(always)]
pub fn depth_range<S: Simd>(draw: &DrawPlan, corners: [F<S>; 3], [_, across, down, margin]: [F<S>; 4]) -> [F<S>; 2] {
    let DepthMap { scale, offset } = draw.depth;
    // A covered sample lies at most a hundredth of a pixel outside the corners.
    let slack = (across.abs() + down.abs()).fma(0.01, margin * 2.0);
    let [a, b, c] = each!(k < 3, corners[k].fma(scale, offset));
    [a.max(b).max(c) + slack, a.min(b).min(c) - slack]
}

/// A rank that is not the depth, for the triangles whose places start at `first`.
#[inline(always)]
pub fn even_rank<S: Simd>(draw: &DrawPlan, first: usize, vertices: [I<S>; 3]) -> Option<Ranking<S>> {
    let simd = vertices[0].simd;
    let rank = match draw.route {
        Route::Ranked(Rank::Sequence) => (((simd.lanes() + first as i32).min(1 << 21) << 7) + 0x1000_0000).as_float(),
        Route::Ranked(Rank::FaceCenter) => nearness_of_center(draw, vertices),
        _ => return None,
    };
    let range = [rank * (1.0 + 2.0 * MARGIN_OF_RANK), rank * (1.0 - 2.0 * MARGIN_OF_RANK)];
    Some(([rank, simd.f(0.0), simd.f(0.0), rank * MARGIN_OF_RANK], range))
}

/// How far rounding may have moved a depth plane, whose steps are for subpixels: that of the stored coordinates, and
/// that of the arithmetic since. The farthest corner's depth is 0 where it is not known.
#[inline(always)]
pub fn rounding_margin<S: Simd, const N: usize>(
    pass: &Pass<N>,
    draw: &DrawPlan,
    [start, across, down]: [F<S>; 3],
    [nearest, farthest]: [F<S>; 2],
) -> F<S> {
    const STORED: f32 = 2.0 * ROUNDING;
    const COMPUTED: f32 = 6.0 * ROUNDING;
    let (simd, placement, scale) = (start.simd, &draw.placement, &pass.plan.depth);
    let tilt = across.abs() + down.abs();
    let (on_axis, local, computed) = if scale.perspective {
        let on_axis = across.fma(
            scale.axis[0] - (pass.origin[0] << 8) as f32,
            down.fma(scale.axis[1] - (pass.origin[1] << 8) as f32, start),
        );
        (
            on_axis,
            tilt.fma(256.0 * TILE as f32, start).at_most(nearest).at_least(0.0),
            tilt.fma(scale.breadth + scale.subpixel_focal, nearest),
        )
    } else {
        (
            simd.f(1.0),
            simd.f(1.0),
            tilt.fma(scale.breadth + scale.subpixel_focal * placement.reach, nearest + placement.reach),
        )
    };
    // Only movement along the surface's normal counts.
    let normal = each!(k < 3, along([across, down, on_axis], each!(row < 3, placement.rows[row][k])).abs());
    // A triangle's own coordinates may be far smaller than the mesh's.
    let range = if scale.perspective { placement.spread / farthest } else { simd.f(f32::MAX) };
    let magnitude = each!(k < 3, (range + placement.pivot[k].abs()).at_most(placement.magnitude[k]));
    (dot(normal, magnitude) * local).fma(STORED, computed * COMPUTED)
}

/// One over the distance from the eye to each primitive's centre.
#[inline(always)]
fn nearness_of_center<S: Simd>(draw: &DrawPlan, vertices: [I<S>; 3]) -> F<S> {
    let (positions, pivot) = (&draw.draw.mesh.padded().positions, draw.placement.pivot);
    let [a, b, c] = each!(k < 3, gather(positions, vertices[k] * 3));
    let shares = if draw.triangles_per_primitive() == 1 { [1.0 / 3.0; 3] } else { [0.5, 0.0, 0.5] };
    let center =
        in_view(&draw.placement, each!(k < 3, along([a[k] - pivot[k], b[k] - pivot[k], c[k] - pivot[k]], shares)));
    inverse_sqrt(dot(center, center).at_least(1e-30)).at_least(LEAST_DEPTH)
}
