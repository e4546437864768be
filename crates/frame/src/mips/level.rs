//! Where a level's texels lie within a chain.

use std::ops::Range;

use rayon::prelude::*;

use super::MipLevel;
use crate::Wrap;

/// The fewest texels that are worth handing to another thread.
pub(super) const JOB: usize = 1 << 14;

impl MipLevel {
    fn stride(self) -> usize {
        self.width as usize + 2
    }

    /// The level's place in the chain, with its apron.
    pub(super) fn span(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.stride() * (self.height as usize + 2)
    }

    /// The place of a texel in the chain. The apron is at -1, and at the width or height.
    pub(super) fn index(self, [x, y]: [i32; 2]) -> usize {
        self.start as usize + (y + 1) as usize * self.stride() + (x + 1) as usize
    }

    /// One row, without its apron.
    pub(super) fn row(self, chain: &[[i16; 4]], y: usize) -> &[[i16; 4]] {
        &chain[self.index([0, y as i32])..][..self.width as usize]
    }

    /// The numbered rows, without their aprons, in texels that begin with this level's.
    pub(crate) fn rows_mut(
        self,
        from_start: &mut [[i16; 4]],
    ) -> impl ParallelIterator<Item = (usize, &mut [[i16; 4]])> {
        let rows = from_start[self.stride()..].par_chunks_exact_mut(self.stride()).take(self.height as usize);
        rows.with_min_len(JOB.div_ceil(self.stride())).map(move |row| &mut row[1..=self.width as usize]).enumerate()
    }

    /// The texel that wrap modes give for one at most a step outside the level; `None` for the border.
    pub(super) fn wrap(self, [x, y]: [i32; 2], [across, down]: [Wrap; 2]) -> Option<[i32; 2]> {
        let along = |at: i32, side: i32, mode| match mode {
            _ if (0..side).contains(&at) => Some(at),
            Wrap::Repeat => Some(at.rem_euclid(side)),
            Wrap::ClampToBorder => None,
            Wrap::ClampToEdge | Wrap::MirroredRepeat | Wrap::MirrorClampToEdge => Some(at.clamp(0, side - 1)),
        };
        Some([along(x, self.width as i32, across)?, along(y, self.height as i32, down)?])
    }

    /// Sets each texel of the apron to the one that `source` names, or to clear black.
    pub(crate) fn fill_apron(self, chain: &mut [[i16; 4]], source: impl Fn(i32, i32) -> Option<[i32; 2]>) {
        let (width, height) = (self.width as i32, self.height as i32);
        let rows = (-1..=width).flat_map(|x| [[x, -1], [x, height]]);
        let columns = (0..height).flat_map(|y| [[-1, y], [width, y]]);
        for [x, y] in rows.chain(columns) {
            chain[self.index([x, y])] = source(x, y).map_or([0; 4], |from| chain[self.index(from)]);
        }
    }
}
