//! Lists for each tile the triangles that may touch it, in drawing order.

use std::ops::Range;

use glam::DVec4;
use pellucid_frame::{Cull, Topology};

use super::clip::{Piece, clip};
use super::{Corners, Footprint};
use crate::grid::{BLOCKS, TILE, block_bits};
use crate::plan::{DrawPlan, Plan};
use crate::simd::*;

/// Sixteen triangles that lie within this many tiles are listed together, a tile at a time.
const FEW_TILES: i32 = 36;

/// Some of sixteen consecutive triangles, or one piece.
#[derive(Clone, Copy)]
pub struct Entry {
    /// The draw's place in the plan.
    pub draw: u32,
    /// The first of the sixteen, or the piece's place in [`Bins::pieces`].
    pub first: u32,
    /// Which of the sixteen; none for a piece.
    pub lanes: u16,
    /// The columns and rows of the tile's blocks that they may touch.
    pub blocks: [u8; 2],
}

#[derive(Default)]
pub struct List {
    pub entries: Vec<Entry>,
    /// A rough measure of the work that they make, in blocks touched.
    pub work: usize,
}

/// The lists that one share of the triangles makes.
#[derive(Default)]
pub struct Bins {
    /// For each tile, row by row.
    pub lists: Vec<List>,
    pub pieces: Vec<Piece>,
    /// That of all the lists.
    pub work: usize,
    columns: usize,
}

impl Bins {
    pub(super) fn reset(&mut self, [columns, rows]: [usize; 2]) {
        self.lists.resize_with(columns * rows, List::default);
        for list in &mut self.lists {
            list.entries.clear();
            list.work = 0;
        }
        self.pieces.clear();
        (self.work, self.columns) = (0, columns);
    }

    #[inline(never)]
    pub(super) fn add<S: Simd>(
        &mut self,
        simd: S,
        plan: &Plan,
        index: usize,
        screen: &[Quad],
        planes: &[DVec4],
        triangles: Range<usize>,
    ) {
        let draw = &plan.draws[index];
        kernel!(simd, {
            for first in triangles.clone().step_by(LANES) {
                let triangle = simd.lanes() + first as i32;
                let corners = Corners::gather(draw, screen, triangle);
                let [a, b, c] = corners.outside;
                let present = simd.first(triangles.end - first) & (a & b & c).simd_eq(0);
                let is_whole = (a | b | c).simd_eq(0);
                let (footprint, shows) = footprint(plan, draw, corners, triangle);
                let (whole, clipped) = (present & is_whole & shows, (present & !is_whole).to_bitmask());
                let entry = Entry { draw: index as u32, first: first as u32, lanes: 0, blocks: [u8::MAX; 2] };
                if clipped == 0 && (!whole.any_true() || self.add_together(&footprint, whole, entry)) {
                    continue;
                }
                for lane in set_bits(whole.to_bitmask() | clipped) {
                    if clipped >> lane & 1 == 0 {
                        self.add_one(&footprint, lane, Entry { lanes: 1 << lane, ..entry });
                        continue;
                    }
                    let known = self.pieces.len();
                    let vertices = each!(k < 3, corners.vertex[k][lane] as usize);
                    clip(plan, draw, screen, planes, triangle[lane], vertices, &mut self.pieces);
                    for piece in known..self.pieces.len() {
                        self.add_piece(plan, draw, corners, Entry { first: piece as u32, ..entry });
                    }
                }
            }
        })
    }

    /// `size` is about how many blocks each of its triangles touches.
    #[inline(always)]
    fn push(&mut self, [column, row]: [usize; 2], entry: Entry, size: i32) {
        let list = &mut self.lists[row * self.columns + column];
        let work = (2 + size.min(BLOCKS as i32) as usize) * entry.lanes.count_ones().max(1) as usize;
        list.entries.push(entry);
        (list.work, self.work) = (list.work + work, self.work + work);
    }

    /// Does nothing, and says so, if the triangles lie too far apart or are too large for their boxes to stand for them.
    #[inline(always)]
    fn add_together<S: Simd>(&mut self, footprint: &Footprint<S>, live: M<S>, entry: Entry) -> bool {
        let simd = live.token();
        let Footprint { left, right, top, bottom, .. } = *footprint;
        let (left, right) = (live.select(left, simd.i(i32::MAX)), right.only(live));
        let (top, bottom) = (live.select(top, simd.i(i32::MAX)), bottom.only(live));
        let blocks = [[left.reduce_min() / 4, right.reduce_max() / 4], [top.reduce_min() / 4, bottom.reduce_max() / 4]];
        let [columns, rows] = each!(axis < 2, each!(k < 2, blocks[axis][k] >> 3));
        let [left, right, top, bottom] = each!(k < 4, [left, right, top, bottom][k] >> TILE.ilog2());
        if (columns[1] - columns[0] + 1) * (rows[1] - rows[0] + 1) > FEW_TILES
            || ((right - left).min(bottom - top).simd_gt(1)).any_true()
        {
            return false;
        }
        let size = size(footprint, live.to_bitmask().trailing_zeros() as usize % LANES);
        for row in rows[0]..rows[1] + 1 {
            let misses_row = (row - top) | (bottom - row);
            for column in columns[0]..columns[1] + 1 {
                let lanes = (misses_row | (column - left) | (right - column)).simd_gt(-1).to_bitmask() as u16;
                if lanes != 0 {
                    let blocks = each!(
                        k < 2,
                        block_bits(blocks[k][0] - 8 * [column, row][k], blocks[k][1] - 8 * [column, row][k])
                    );
                    self.push([column, row].map(|side| side as usize), Entry { lanes, blocks, ..entry }, size);
                }
            }
        }
        true
    }

    #[inline(never)]
    fn add_piece<S: Simd>(&mut self, plan: &Plan, draw: &DrawPlan, mut corners: Corners<S>, entry: Entry) {
        let simd = corners.x[0].simd;
        kernel!(simd, {
            let piece = &self.pieces[entry.first as usize];
            corners.replace(simd.first(1), piece);
            let (footprint, shows) = footprint(plan, draw, corners, simd.i(piece.triangle));
            if shows.test(0) {
                self.add_one(&footprint, 0, entry);
            }
        })
    }

    /// Lists one triangle in the tiles that it comes within a pixel of.
    #[inline(never)]
    fn add_one<S: Simd>(&mut self, footprint: &Footprint<S>, lane: usize, entry: Entry) {
        const SIDE: i64 = 256 * TILE as i64;
        let tile = |pixel: &I<S>| i64::from(pixel[lane]) / TILE as i64;
        let (left, right) = (tile(&footprint.left), tile(&footprint.right));
        let (top, bottom) = (tile(&footprint.top), tile(&footprint.bottom));
        let (x, y) = (each!(k < 3, i64::from(footprint.x[k][lane])), each!(k < 3, i64::from(footprint.y[k][lane])));
        let size = size(footprint, lane);
        let sign = if footprint.area[lane] > 0.0 { 1 } else { -1 };
        let edges = each!(k < 3, {
            let (a, b) = (sign * (y[k] - y[(k + 1) % 3]), sign * (x[(k + 1) % 3] - x[k]));
            // Taken at the corner of a tile that lies furthest inside.
            let corner = |slope: i64| if slope > 0 { SIDE } else { -256 };
            [a * SIDE, b * SIDE, a * (corner(a) - x[k]) + b * (corner(b) - y[k])]
        });
        for row in top..bottom + 1 {
            for column in left..right + 1 {
                if edges.iter().fold(0, |outside, [a, b, c]| outside | (a * column + b * row + c)) >= 0 {
                    self.push([column, row].map(|side| side as usize), entry, size);
                }
            }
        }
    }
}

/// About how many blocks a triangle touches.
#[inline(always)]
fn size<S: Simd>(footprint: &Footprint<S>, lane: usize) -> i32 {
    (footprint.area[lane].abs() * (1.0 / (32.0 * 65536.0))) as i32
}

/// The footprint within the picture, and which triangles may show in it.
#[inline(always)]
fn footprint<S: Simd>(plan: &Plan, draw: &DrawPlan, mut corners: Corners<S>, triangle: I<S>) -> (Footprint<S>, M<S>) {
    corners.widen(draw, triangle);
    let mut footprint = Footprint::new(plan, &corners);
    let shows = footprint.confine([0, 0], each!(k < 2, plan.frame.size[k] as i32 - 1));
    let shows = match draw.draw.state.cull {
        Cull::Back => shows & !footprint.is_back_facing(draw),
        Cull::Front if draw.draw.mesh.topology() == Topology::Triangles => shows & footprint.is_back_facing(draw),
        _ => shows,
    };
    (footprint, shows)
}
