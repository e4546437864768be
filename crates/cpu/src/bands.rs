//! A picture that threads write parts of tiles into.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::grid::{Part, TILE, TILE_PIXELS};
use crate::simd::prefetch;

/// Each row of tiles has a lock, which is held only while one is copied.
pub struct Bands<'a, P> {
    bands: Vec<Mutex<&'a mut [P]>>,
    width: usize,
}

impl<'a, P: Copy> Bands<'a, P> {
    pub fn new([width, height]: [u32; 2], pixels: &'a mut [P]) -> Self {
        let width = width as usize;
        assert_eq!(pixels.len(), width * height as usize, "the pixels must have the frame's size");
        Self { bands: pixels.chunks_mut((TILE * width).max(1)).map(Mutex::new).collect(), width }
    }

    /// Starts fetching a tile's pixels into the cache.
    pub fn prefetch(&self, part: Part) {
        let band = self.lock(part);
        for start in (part.origin[0]..band.len()).step_by(self.width) {
            (start..start + TILE).step_by(64 / size_of::<P>()).for_each(|pixel| prefetch(&band, pixel));
        }
    }

    fn lock(&self, part: Part) -> MutexGuard<'_, &'a mut [P]> {
        self.bands[part.origin[1] / TILE].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Copies a part from its tile, whose pixels are numbered row by row.
    #[inline(always)]
    pub fn write(&self, part: Part, tile: &[P; TILE_PIXELS]) {
        let [columns, rows] = [0, 1].map(|k| part.window.start[k] as usize..part.window.end[k] as usize);
        let mut band = self.lock(part);
        for y in rows {
            let (from, to) = (&tile[y * TILE..], &mut band[y * self.width + part.origin[0]..]);
            if columns.len() == TILE {
                to[..TILE].copy_from_slice(&from[..TILE]);
            } else {
                to[columns.clone()].copy_from_slice(&from[columns.clone()]);
            }
        }
    }
}
