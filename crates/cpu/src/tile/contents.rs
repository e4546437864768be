//! A tile's triangles in drawing order, joined from the lists of all the shares.

use std::ops::Range;

use crate::front::{Front, Piece};
use crate::grid::{Window, block_bits};
use crate::plan::{DrawPlan, Plan};
use crate::simd::*;

/// Spare triangles after the last, for loads and prefetches that run past it.
const SPARE: usize = 4 * LANES;

/// A triangle's place in this list is also its rank among ties, unless its run was brought forward.
#[derive(Default)]
pub struct Contents {
    /// Each one's number within its draw.
    pub triangles: Vec<i32>,
    pub runs: Vec<Run>,
    /// The places that hold a piece of a triangle, in order.
    pieces: Vec<(usize, Piece)>,
    keys: Vec<u64>,
}

/// The places of one draw's triangles.
pub struct Run {
    pub draw: usize,
    pub places: Range<usize>,
}

impl Run {
    pub fn of<'a>(&self, plan: &'a Plan) -> (&'a DrawPlan<'a>, Range<usize>) {
        (&plan.draws[self.draw], self.places.clone())
    }
}

impl Contents {
    #[inline(never)]
    pub fn collect<S: Simd>(&mut self, simd: S, front: &Front, tile: usize, window: Window) {
        self.runs.clear();
        self.pieces.clear();
        let blocks = each!(k < 2, block_bits(window.start[k] / 4, (window.end[k] - 1) / 4));
        kernel!(simd, {
            let mut count = 0;
            for list in front.bins().iter().map(|bins| &bins.lists[tile].entries) {
                (0..list.len().min(20)).step_by(5).for_each(|entry| prefetch(list, entry));
            }
            for bins in front.bins() {
                for entry in
                    bins.lists[tile].entries.iter().filter(|entry| (0..2).all(|k| entry.blocks[k] & blocks[k] != 0))
                {
                    let start = count;
                    grow(&mut self.triangles, count + LANES + SPARE, 0);
                    if entry.lanes == 0 {
                        let piece = bins.pieces[entry.first as usize];
                        self.triangles[count] = piece.triangle;
                        self.pieces.push((count, piece));
                        count += 1;
                    } else {
                        let lanes = M::from_bitmask(simd, entry.lanes.into());
                        count += (simd.lanes() + entry.first as i32).pack_into(lanes, &mut self.triangles[count..]);
                    }
                    match self.runs.last_mut() {
                        Some(run) if run.draw == entry.draw as usize => run.places.end = count,
                        _ => self.runs.push(Run { draw: entry.draw as usize, places: start..count }),
                    }
                }
            }
        })
    }

    /// Puts a run's triangles roughly nearest first, unless some are clipped, and tells whether it did.
    pub fn bring_near_forward(&mut self, plan: &Plan, front: &Front, run: usize) -> bool {
        let (draw, places) = self.runs[run].of(plan);
        if draw.triangles_per_primitive() != 1 || !self.pieces_within(places.clone()).is_empty() {
            return false;
        }
        let (indices, screen, triangles) =
            (draw.draw.mesh.indices(), front.vertices(draw), &mut self.triangles[places]);
        let key = |&triangle: &i32| {
            u64::from(!screen[indices[3 * triangle as usize] as usize][2].to_bits()) << 32 | triangle as u64
        };
        self.keys.clear();
        self.keys.extend(triangles.iter().map(key));
        self.keys.sort_unstable();
        triangles.iter_mut().zip(&self.keys).for_each(|(triangle, &key)| *triangle = key as i32);
        true
    }

    pub fn pieces_within(&self, places: Range<usize>) -> &[(usize, Piece)] {
        let [start, end] = each!(k < 2, self.pieces.partition_point(|piece| piece.0 < [places.start, places.end][k]));
        &self.pieces[start..end]
    }

    /// The draw of the triangle at a place.
    pub fn draw_at<'a>(&self, plan: &'a Plan, place: usize) -> &'a DrawPlan<'a> {
        &plan.draws[self.runs[self.runs.partition_point(|run| run.places.end <= place)].draw]
    }
}
