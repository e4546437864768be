//! Reads out what a draw for [`Purpose::Surfaces`](crate::plan::Purpose::Surfaces) left in the target.

use super::Worker;
use super::target::NOTHING;
use crate::grid::{BLOCKS, TILE, TILE_PIXELS, corner};
use crate::plan::Plan;
use crate::simd::*;

/// As [`pellucid_frame::Surfaces`], for one tile.
#[derive(bytemuck::Zeroable)]
pub struct SurfaceTile {
    pub depth: [f32; TILE_PIXELS],
    pub normal: [[f32; 3]; TILE_PIXELS],
    pub id: [u32; TILE_PIXELS],
}

impl<S: Simd> Worker<S> {
    /// Fills the tile, unless no triangle reached it, and tells whether it did.
    pub fn read_surfaces(&self, plan: &Plan, tile: &mut SurfaceTile) -> bool {
        if self.target.drawn == 0 {
            return false;
        }
        let id_of = |owner| self.contents.runs[self.owners.run_of(owner)].of(plan).0.draw.id;
        let only_id = (self.contents.runs.len() == 1).then(|| id_of(0));
        for block in 0..BLOCKS {
            let (owners, [left, top]) = (self.target.owners::<1>(block)[0].to_array(), corner(block));
            let colors = &self.target.colors[block * LANES..][..LANES];
            each!(
                row < 4,
                each!(column < 4, {
                    let (lane, pixel) = (4 * row + column, (top + row) * TILE + left + column);
                    let ([x, y, z, distance], id) = match owners[lane] {
                        NOTHING => ([0.0; 4], 0),
                        owner => (colors[lane], only_id.unwrap_or_else(|| id_of(owner))),
                    };
                    (tile.depth[pixel], tile.normal[pixel], tile.id[pixel]) = (distance, [x, y, z], id);
                })
            );
        }
        true
    }
}
