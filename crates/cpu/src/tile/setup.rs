//! Sets up sixteen triangles at once: exact edges for coverage, and planes for depth and shading.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::{Contents, Pass};
use crate::front::{Corners, Footprint, Piece};
use crate::plan::{DepthMap, DrawPlan, LEAST_DEPTH, ROUNDING, Rank, Route};
use crate::shade::in_view;
use crate::simd::*;

/// The bit of a record's first vertex that marks a triangle seen from behind.
pub const BACK_FACING: i32 = i32::MIN;

/// A triangle whose area is above this many times its width plus height fills blocks well enough to be shaded by them.
const FAT: f32 = 2.5;

/// What a triangle's fragments need. A plane is its value at the tile's first pixel, and its steps across and down.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Record {
    /// The plane of depth, and how far rounding may have moved it: depths tie where those margins meet.
    pub depth: Quad,
    /// For each corner, a plane proportional to its perspective-correct weight, and the bits of its vertex number.
    pub corners: [Quad; 3],
}

/// One edge of sixteen triangles. A pixel's sample `s` is inside where `a * x + b * y + c[s] >= 0`.
#[derive(Clone, Copy)]
pub struct Edge<S: Simd> {
    pub a: I<S>,
    pub b: I<S>,
    pub c: [I<S>; 4],
    /// `-1 / a`, and hugely negative for a level edge.
    pub slope: F<S>,
}

pub struct Batch<S: Simd> {
    pub edges: [Edge<S>; 3],
    /// The first row of the window that each may touch, and how many.
    pub top: I<S>,
    pub rows: I<S>,
    /// What stands for depth in ordering, where the draw's rank is not depth.
    pub rank: F<S>,
    /// A bit for each triangle that may show, for those of them that are large, and for those with a very long edge.
    pub live: u64,
    pub large: u64,
    pub long: u64,
}

impl<S: Simd> Batch<S> {
    pub fn blank(simd: S) -> Self {
        let (zero, rank) = (simd.i(0), simd.f(0.0));
        Self {
            edges: [Edge { a: zero, b: zero, c: [zero; 4], slope: rank }; 3],
            top: zero,
            rows: zero,
            rank,
            live: 0,
            large: 0,
            long: 0,
        }
    }

    /// Takes the first sixteen of `places`, and tells whether any may show.
    #[inline(never)]
    pub fn set_up<const N: usize>(
        &mut self,
        pass: &Pass<N>,
        draw: &DrawPlan,
        contents: &Contents,
        places: Range<usize>,
        records: &mut [Record],
    ) -> bool {
        let (simd, first, screen) = (self.top.simd, places.start, pass.front.vertices(draw));
        let pieces = contents.pieces_within(first..places.end.min(first + LANES));
        prefetch_ahead(draw, screen, &contents.triangles[first..], places.len());
        kernel!(simd, {
            let triangle = simd.load(&contents.triangles[first..]);
            let mut corners = Corners::gather(draw, screen, triangle);
            for (place, piece) in pieces {
                corners.replace(simd.lanes().simd_eq((place - first) as i32), piece);
            }
            corners.widen(draw, triangle);
            let mut footprint = Footprint::new(pass.plan, &corners);
            let girth = (footprint.right - footprint.left) + (footprint.bottom - footprint.top);
            let (window, origin) = (pass.window, pass.origin);
            let live = footprint
                .confine(each!(k < 2, origin[k] + window.start[k]), each!(k < 2, origin[k] + window.end[k] - 1));
            self.live = (live & simd.first(places.len())).to_bitmask();
            if self.live == 0 {
                return false;
            }
            self.large =
                self.live & footprint.area.abs().simd_gt((girth + 8).float() * (FAT * 2.0 * 65536.0)).to_bitmask();
            (self.top, self.rows) = (footprint.top - origin[1], footprint.bottom - footprint.top + 1);
            self.set_edges(pass, &footprint);
            write_records(pass, draw, &corners, &footprint, (first, pieces), records);
            match draw.route {
                Route::Ranked(Rank::Sequence) => {
                    self.rank = (((simd.lanes() + first as i32).min(1 << 21) << 7) + 0x1000_0000).as_float()
                }
                Route::Ranked(Rank::FaceCenter) => self.rank = nearness_of_center(draw, corners.vertex),
                _ => {}
            }
            true
        })
    }

    #[inline(always)]
    fn set_edges<const N: usize>(&mut self, pass: &Pass<N>, footprint: &Footprint<S>) {
        /// Further inside or outside than this, the whole tile is.
        const FAR: f32 = 1e9;
        /// Beyond this height in subpixels, a float can misplace the end of a span.
        const LONG: i32 = 1 << 16;
        let (simd, Footprint { x, y, area, .. }) = (self.top.simd, footprint);
        let (flip, mut height) = (area.bits() >> 31, simd.i(0));
        for (k, edge) in self.edges.iter_mut().enumerate() {
            let next = if k == 2 { 0 } else { k + 1 };
            let (a, b) = (((y[k] - y[next]) ^ flip) - flip, ((x[next] - x[k]) ^ flip) - flip);
            // A sample exactly on an edge belongs to the triangle whose left or top edge that is.
            let bias = (a + a - b.simd_gt(0).to_vector() - 1) >> 31;
            // The exact value takes 48 bits, so it is divided by 256 in three parts: pixels, sixteenths and the rest.
            let (dx, dy) = ((pass.origin[0] << 8) - x[k], (pass.origin[1] << 8) - y[k]);
            let roughly = a.float().fma((dx >> 8).float(), b.float() * (dy >> 8).float());
            let pixels =
                roughly.abs().simd_lt(FAR).select(a * (dx >> 8) + b * (dy >> 8), simd.f(FAR).copysign(roughly).int());
            let sixteenths =
                a * ((dx >> 4) & 15) + b * ((dy >> 4) & 15) + ((a * (dx & 15) + b * (dy & 15) + bias) >> 4);
            for (c, [right, down]) in edge.c.iter_mut().zip(pass.offsets) {
                *c = pixels + (if N == 1 { sixteenths } else { sixteenths + a * right + b * down } >> 4);
            }
            (edge.a, edge.b, edge.slope) = (a, b, -1.0 / (a.float() + 1e-9));
            height = height.max(a.abs());
        }
        self.long = height.simd_gt(LONG).to_bitmask();
    }
}

/// The indices of the triangles two batches on, and the vertices of the next batch.
#[inline(always)]
fn prefetch_ahead(draw: &DrawPlan, screen: &[Quad], triangles: &[i32], count: usize) {
    let mesh = draw.draw.mesh.padded();
    if count <= LANES || draw.triangles_per_primitive() != 1 {
        return;
    }
    // Neighbours in the list mostly share cache lines, so every other one is enough.
    for &triangle in triangles[2 * LANES..3 * LANES].iter().step_by(2) {
        prefetch(&mesh.indices, 3 * triangle as usize);
    }
    for &triangle in triangles[LANES..2 * LANES].iter().step_by(2) {
        if let Some(&[first, _, last]) = mesh.indices.as_chunks().0.get(triangle as usize) {
            for vertex in [first as usize, last as usize] {
                prefetch(screen, vertex);
                if draw.lit && !mesh.normals.is_empty() {
                    prefetch(&mesh.normals, vertex);
                }
                if !mesh.colors.is_empty() {
                    prefetch(&mesh.colors, vertex);
                }
            }
        }
    }
}

#[inline(always)]
fn write_records<S: Simd, const N: usize>(
    pass: &Pass<N>,
    draw: &DrawPlan,
    corners: &Corners<S>,
    footprint: &Footprint<S>,
    (first, pieces): (usize, &[(usize, Piece)]),
    records: &mut [Record],
) {
    /// Thinner than this, in subpixels, snapping changes a triangle beyond recognition.
    const SLIVER: f32 = 4.0;
    let (simd, origin, depth) = (footprint.area.simd, each!(k < 2, (pass.origin[k] << 8) as f32), corners.depth);
    // Planes come from the unsnapped corners, which keeps the surfaces of one plane hundreds of times closer together.
    let sides = each!(k < 2, (footprint.x[k + 1] - footprint.x[0]).abs() + (footprint.y[k + 1] - footprint.y[0]).abs());
    let thinness = sides[0].max(sides[1]).float() / footprint.area.abs();
    let is_sliver = thinness.simd_gt(1.0 / SLIVER);
    let x = each!(k < 3, is_sliver.select(footprint.x[k].float(), corners.x[k]) - origin[0]);
    let y = each!(k < 3, is_sliver.select(footprint.y[k].float(), corners.y[k]) - origin[1]);

    let ([x1, x2], [y1, y2]) = (each!(k < 2, x[k + 1] - x[0]), each!(k < 2, y[k + 1] - y[0]));
    let ([rise1, rise2], scale) = (each!(k < 2, depth[k + 1] - depth[0]), 1.0 / determinant(x1, y1, x2, y2));
    let (across, down) = (determinant(rise1, y1, rise2, y2) * scale, determinant(x1, rise1, x2, rise2) * scale);
    let start = across.fma(-x[0], down.fma(-y[0], depth[0]));
    let margin = rounding_margin(pass, draw, [start, across, down], depth[0].max(depth[1]).max(depth[2]));
    // A covered sample may lie just outside the unsnapped triangle, where errors at its corners grow.
    let margin = is_sliver.select((across.abs() + down.abs()).fma(1.5, margin), margin * thinness.fma(2.0, 1.0));
    let mut plane = [start, across * 256.0, down * 256.0, margin];
    let DepthMap { scale, offset } = draw.depth;
    if (scale, offset) != (1.0, 0.0) {
        plane = [
            start.fma(scale, offset),
            plane[1] * scale,
            plane[2] * scale,
            margin.fma(scale.abs(), 4.0 * ROUNDING * offset.abs()),
        ];
    }
    let quads: &mut [Quad] = bytemuck::cast_slice_mut(records);
    store_quads(plane, quads, 4);

    let mut weights = each!(k < 3, {
        let (from, to) = ((k + 1) % 3, (k + 2) % 3);
        let nearness = if pass.plan.depth.perspective { depth[k] } else { simd.f(1.0) };
        let (a, b) = ((y[from] - y[to]) * nearness, (x[to] - x[from]) * nearness);
        [a.fma(-x[from], b * -y[from]), a * 256.0, b * 256.0]
    });
    for (place, piece) in pieces {
        let (lane, of_piece) = (simd.lanes().simd_eq((place - first) as i32), weights);
        for (k, plane) in weights.iter_mut().enumerate() {
            *plane = each!(
                c < 3,
                lane.select(along(each!(n < 3, of_piece[n][c]), each!(n < 3, piece.weights[n][k])), plane[c])
            );
        }
    }
    let vertices = [
        corners.vertex[0] | simd.i(BACK_FACING).only(footprint.is_back_facing(draw)),
        corners.vertex[1],
        corners.vertex[2],
    ];
    each!(
        k < 3,
        store_quads([weights[k][0], weights[k][1], weights[k][2], vertices[k].as_float()], &mut quads[k + 1..], 4)
    );
}

/// How far rounding may have moved a depth plane, whose steps are for subpixels: that of the stored coordinates, and
/// that of the arithmetic since.
#[inline(always)]
fn rounding_margin<S: Simd, const N: usize>(
    pass: &Pass<N>,
    draw: &DrawPlan,
    [start, across, down]: [F<S>; 3],
    nearest: F<S>,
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
            tilt.fma(256.0 * super::TILE as f32, start).at_most(nearest).at_least(0.0),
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
    (along(normal, placement.magnitude) * local).fma(STORED, computed * COMPUTED)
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
