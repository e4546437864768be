//! Sets up sixteen triangles at once: exact edges for coverage, and planes for depth and shading.

use std::ops::Range;

use pellucid_frame::Compare;

use super::block::Block;
use super::depth::{Ranks, depth_range, even_rank, rounding_margin};
use super::short::{SHORT, ShortEdges};
use super::{Contents, Pass, Planes, Target};
use crate::front::{Corners, Footprint};
use crate::grid::blocks_within;
use crate::plan::{DepthMap, DrawPlan, Plan, ROUNDING};
use crate::shade::Faces;
use crate::simd::*;

/// One edge of sixteen triangles. A pixel's sample `s` is inside where `a * x + b * y + c[s] >= 0`.
#[derive(Clone, Copy)]
pub struct Edge<S: Simd> {
    pub a: I<S>,
    pub b: I<S>,
    pub c: [I<S>; 4],
}

/// A triangle whose area is this many times the width plus the height of its box is likely to fill blocks.
const FAT: f32 = 3.5;

pub struct Batch<S: Simd> {
    /// A left edge, a right edge, and one that may be either or level.
    pub edges: [Edge<S>; 3],
    /// The first and last column and row of the window that each may touch.
    pub left: I<S>,
    pub right: I<S>,
    pub top: I<S>,
    pub bottom: I<S>,
    /// No depth of each, with its margin, is above this; infinite if the draw's test may pass what is hidden.
    pub nearest: F<S>,
    /// After [`Batch::drop_hidden`], the blocks of each one's box in which it may show.
    pub open: [u64; LANES],
    pub ranks: Ranks<S>,
    /// Where the sample lies that the first of each edge's `c` is for.
    pub first_shift: [f32; 2],
    faces: Faces<S>,
    /// A bit for each triangle that may show, and for those of them that are fat.
    pub live: u64,
    pub fat: u64,
    is_short: bool,
}

impl<S: Simd> Batch<S> {
    pub fn blank(simd: S) -> Self {
        let (zero, zeros) = (simd.i(0), [simd.f(0.0); 3]);
        let faces = Faces { vertex: [zero; 3], x: zeros, y: zeros, depth: zeros, area: zeros[0], back: zero };
        let edges = [Edge { a: zero, b: zero, c: [zero; 4] }; 3];
        Self {
            edges,
            left: zero,
            right: zero,
            top: zero,
            bottom: zero,
            nearest: zeros[0],
            open: [0; LANES],
            ranks: Ranks::new::<1>(([zeros[0]; 4], [zeros[0]; 2])),
            first_shift: [0.0; 2],
            faces,
            live: 0,
            fat: 0,
            is_short: false,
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
        planes: &mut Planes,
    ) -> bool {
        let (simd, first, screen) = (self.top.simd, places.start, pass.front.vertices(draw));
        let pieces = contents.pieces_within(first..places.end.min(first + LANES));
        prefetch_ahead(draw, screen, &contents.triangles[first..], places.len());
        kernel!(simd, {
            let triangle = simd.load(&contents.triangles[first..]);
            let mut corners = Corners::gather(draw, screen, triangle);
            let mut clipped = M::splat(simd, false);
            for (place, piece) in pieces {
                let lane = simd.lanes().simd_eq((place - first) as i32);
                corners.replace(lane, piece);
                clipped |= lane;
            }
            corners.widen(draw, triangle);
            let mut footprint = Footprint::new(pass.plan, &corners);
            let (window, origin, fat) = (pass.window, pass.origin, footprint.is_fatter(FAT).to_bitmask());
            let live = footprint
                .confine(each!(k < 2, origin[k] + window.start[k]), each!(k < 2, origin[k] + window.end[k] - 1));
            self.live = (live & simd.first(places.len())).to_bitmask();
            if self.live == 0 {
                return false;
            }
            (self.fat, self.first_shift) = (self.live & fat, pass.shifts[0]);
            (self.left, self.right) = (footprint.left - origin[0], footprint.right - origin[0]);
            (self.top, self.bottom) = (footprint.top - origin[1], footprint.bottom - origin[1]);
            (self.faces.vertex, self.faces.depth) = (corners.vertex, corners.depth);
            self.faces.back = simd.i(i32::MIN).only(footprint.is_back_facing(draw));
            let depth = self.set_faces(pass, draw, &corners, &footprint, clipped);
            let ends = depth_range(draw, corners.depth, depth);
            let can_hide = draw.depth.scale > 0.0 && matches!(draw.depth_func, Compare::Less | Compare::Lequal);
            self.nearest = if can_hide { ends[0].at_most(f32::INFINITY).at_least(0.0) } else { simd.f(f32::INFINITY) };
            let (rank, ends) = even_rank(draw, first, corners.vertex).unwrap_or((depth, ends));
            if draw.is_ranked() {
                self.ranks = Ranks::new::<N>((rank, ends));
            }
            planes.store(pass, first, depth, rank);
            self.set_edges(pass, &footprint);
            true
        })
    }

    /// Leaves out the triangles whose boxes are wholly hidden, and tells whether any are left.
    #[inline(never)]
    pub fn drop_hidden<const N: usize>(&mut self, target: &mut Target<S>) -> bool {
        let simd = self.top.simd;
        kernel!(simd, {
            target.survey::<N>();
            for lane in set_bits(self.live).map(|lane| lane % LANES) {
                self.open[lane] = self.blocks(lane) & target.open_to(simd, self.nearest[lane]);
                self.live &= !(u64::from(self.open[lane] == 0) << lane);
            }
            self.fat &= self.live;
            self.live != 0
        })
    }

    pub fn face_the_same_way(&self, one: usize, other: usize) -> bool {
        self.faces.back[one] == self.faces.back[other]
    }

    /// A bit for each block of a triangle's box.
    #[inline(always)]
    pub fn blocks(&self, lane: usize) -> u64 {
        blocks_within([self.left[lane], self.top[lane]], [self.right[lane], self.bottom[lane]])
    }

    #[inline(always)]
    pub fn short_edges<const N: usize>(&self) -> Option<ShortEdges<S, N>> {
        if self.is_short { Some(ShortEdges::new(&self.edges)) } else { None }
    }

    /// For each sample of a block's pixels, a number that is negative where it is outside a triangle.
    #[inline(always)]
    pub fn outside<const N: usize>(&self, lane: usize, block: &Block<S>) -> [I<S>; N] {
        let edges = &self.edges;
        let values = each!(k < 3, block.x * edges[k].a[lane] + block.y * edges[k].b[lane]);
        each!(s < N, {
            let [first, second, third] = each!(k < 3, values[k] + edges[k].c[s][lane]);
            first | second | third
        })
    }

    pub fn write_records(
        &self,
        plan: &Plan,
        draw: &DrawPlan,
        contents: &Contents,
        places: Range<usize>,
        records: &mut [Quad],
    ) {
        let pieces = contents.pieces_within(places.start..places.end.min(places.start + LANES));
        self.faces.write_records(plan, draw, places.start, pieces, records);
    }

    #[inline(always)]
    fn set_edges<const N: usize>(&mut self, pass: &Pass<N>, footprint: &Footprint<S>) {
        /// Further inside or outside than this, the whole tile is.
        const FAR: f32 = 1e9;
        let (simd, Footprint { x, y, area, .. }) = (self.top.simd, footprint);
        let flip = area.bits() >> 31;
        let mut sides = each!(k < 3, {
            let next = (k + 1) % 3;
            [((y[k] - y[next]) ^ flip) - flip, ((x[next] - x[k]) ^ flip) - flip, x[k], y[k]]
        });
        for [greater, lesser] in [[0, 1], [0, 2], [2, 1]] {
            let swaps = sides[lesser][0].simd_gt(sides[greater][0]);
            let (first, second) = (sides[greater], sides[lesser]);
            (sides[greater], sides[lesser]) =
                (each!(n < 4, swaps.select(second[n], first[n])), each!(n < 4, swaps.select(first[n], second[n])));
        }
        let length = sides[0][0].max(-sides[1][0]).max(sides[0][1].abs().max(sides[1][1].abs()).max(sides[2][1].abs()));
        // A short edge starts near enough to the tile for its exact value to fit 32 bits.
        let is_short = length.simd_gt(SHORT).to_bitmask() & self.live == 0;
        self.is_short = is_short;
        for (edge, [a, b, x, y]) in self.edges.iter_mut().zip(sides) {
            // A sample exactly on an edge belongs to the triangle whose left or top edge that is.
            let bias = (a + a - b.simd_gt(0).to_vector() - 1) >> 31;
            let (dx, dy) = ((pass.origin[0] << 8) - x, (pass.origin[1] << 8) - y);
            let (mut pixels, mut sixteenths) = (simd.i(0), (a * dx + b * dy + bias) >> 4);
            if !is_short {
                // The exact value takes 48 bits, so it is divided by 256 in three parts: pixels, sixteenths and the rest.
                let roughly = a.float().fma((dx >> 8).float(), b.float() * (dy >> 8).float());
                pixels = roughly
                    .abs()
                    .simd_lt(FAR)
                    .select(a * (dx >> 8) + b * (dy >> 8), simd.f(FAR).copysign(roughly).int());
                sixteenths =
                    a * ((dx >> 4) & 15) + b * ((dy >> 4) & 15) + ((a * (dx & 15) + b * (dy & 15) + bias) >> 4);
            }
            for (c, [right, down]) in edge.c.iter_mut().zip(pass.offsets) {
                *c = pixels + (if N == 1 { sixteenths } else { sixteenths + a * right + b * down } >> 4);
            }
            (edge.a, edge.b) = (a, b);
        }
    }

    /// Places the faces, and returns the planes of their depth with its margin.
    #[inline(always)]
    fn set_faces<const N: usize>(
        &mut self,
        pass: &Pass<N>,
        draw: &DrawPlan,
        corners: &Corners<S>,
        footprint: &Footprint<S>,
        clipped: M<S>,
    ) -> [F<S>; 4] {
        /// Thinner than this, in subpixels, snapping changes a triangle beyond recognition.
        const SLIVER: f32 = 4.0;
        let (origin, depth) = (each!(k < 2, (pass.origin[k] << 8) as f32), corners.depth);
        // Planes come from the unsnapped corners, which keeps the surfaces of one plane hundreds of times closer together.
        let sides =
            each!(k < 2, (footprint.x[k + 1] - footprint.x[0]).abs() + (footprint.y[k + 1] - footprint.y[0]).abs());
        let thinness = sides[0].max(sides[1]).float() / footprint.area.abs();
        let is_sliver = thinness.simd_gt(1.0 / SLIVER);
        let x = each!(k < 3, is_sliver.select(footprint.x[k].float(), corners.x[k]) - origin[0]);
        let y = each!(k < 3, is_sliver.select(footprint.y[k].float(), corners.y[k]) - origin[1]);

        let ([x1, x2], [y1, y2]) = (each!(k < 2, x[k + 1] - x[0]), each!(k < 2, y[k + 1] - y[0]));
        (self.faces.x, self.faces.y, self.faces.area) = (x, y, determinant(x1, y1, x2, y2));
        let ([rise1, rise2], scale) = (each!(k < 2, depth[k + 1] - depth[0]), 1.0 / self.faces.area);
        let (across, down) = (determinant(rise1, y1, rise2, y2) * scale, determinant(x1, rise1, x2, rise2) * scale);
        let start = across.fma(-x[0], down.fma(-y[0], depth[0]));
        let margin = rounding_margin(
            pass,
            draw,
            [start, across, down],
            [depth[0].max(depth[1]).max(depth[2]), depth[0].min(depth[1]).min(depth[2]).only(!clipped)],
        );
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
        plane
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
