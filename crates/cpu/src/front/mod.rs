//! The stages before the tiles: vertices to the picture, and triangles to the lists of the tiles that they touch.

mod bin;
mod clip;
mod corners;
mod project;

use std::ops::Range;

pub use bin::Bins;
pub use clip::Piece;
pub use corners::{Corners, Footprint};
use rayon::prelude::*;

use crate::plan::{DrawPlan, Plan};
use crate::simd::{LANES, Quad, Simd};

/// The front stages' results, kept between frames for their memory.
#[derive(Default)]
pub struct Front {
    /// For each vertex: x and y in subpixels from the first pixel's centre, depth, and a bit for each plane that it is outside.
    screen: Vec<Quad>,
    bins: Vec<Bins>,
    used_bins: usize,
}

/// Part of one draw's vertices or triangles.
struct Stretch {
    draw: usize,
    range: Range<usize>,
}

impl Front {
    pub fn run<S: Simd>(&mut self, simd: S, plan: &Plan, tiles: [usize; 2]) {
        let planes = plan.clip_planes();
        if self.screen.len() < plan.vertex_count() {
            self.screen = pellucid_frame::on_huge_pages(bytemuck::zeroed_vec(plan.vertex_count()));
        }
        let mut rest = &mut self.screen[..];
        let shares = share_out(plan, DrawPlan::vertex_count);
        let lengths = shares.iter().map(|share| share.iter().map(|stretch| stretch.range.len()).sum());
        let outputs: Vec<_> = lengths.filter_map(|length| rest.split_off_mut(..length)).collect();
        shares.par_iter().zip(outputs).with_max_len(1).for_each(|(share, mut screen)| {
            for Stretch { draw, range } in share {
                project::project(simd, plan, &plan.draws[*draw], &planes, range.start, &mut screen[..range.len()]);
                screen = &mut screen[range.len()..];
            }
        });

        let shares = share_out(plan, DrawPlan::triangle_count);
        self.used_bins = shares.len();
        if self.bins.len() < shares.len() {
            self.bins.resize_with(shares.len(), Bins::default);
        }
        let screen = &self.screen;
        shares.par_iter().zip(&mut self.bins).with_max_len(1).for_each(|(share, bins)| {
            bins.reset(tiles);
            for Stretch { draw, range } in share {
                bins.add(simd, plan, *draw, &screen[plan.draws[*draw].first_vertex..], &planes, range.clone());
            }
        });
    }

    pub fn vertices(&self, draw: &DrawPlan) -> &[Quad] {
        &self.screen[draw.first_vertex..]
    }

    /// In drawing order.
    pub fn bins(&self) -> &[Bins] {
        &self.bins[..self.used_bins]
    }
}

/// Cuts the draws' vertices or triangles, in order, into a few even shares for each thread.
fn share_out<'a>(plan: &Plan<'a>, count: impl Fn(&DrawPlan<'a>) -> usize) -> Vec<Vec<Stretch>> {
    const SHARES_PER_THREAD: usize = 4;
    const SMALLEST_SHARE: usize = 2048;
    let total: usize = plan.draws.iter().map(|draw| count(draw).next_multiple_of(LANES)).sum();
    let size =
        total.div_ceil(SHARES_PER_THREAD * rayon::current_num_threads()).max(SMALLEST_SHARE).next_multiple_of(LANES);
    let (mut shares, mut share, mut room) = (Vec::new(), Vec::new(), size);
    for (index, draw) in plan.draws.iter().enumerate() {
        let (mut start, end) = (0, count(draw));
        while start < end {
            let length = room.min(end - start);
            share.push(Stretch { draw: index, range: start..start + length });
            start += length;
            room -= length.next_multiple_of(LANES);
            if room == 0 {
                shares.push(std::mem::take(&mut share));
                room = size;
            }
        }
    }
    shares.extend((!share.is_empty()).then_some(share));
    shares
}
