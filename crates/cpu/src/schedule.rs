//! Hands the parts of a picture out to threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::front::Front;
use crate::grid::{Part, TILE, tiles};

/// A tile is split into about as many parts as it has shares of the work. A share is one in this many of all of it,
const SHARES: usize = 16;
/// unless that is so little that splitting costs more than it saves.
const LEAST_WORK: usize = 8192;

pub struct Schedule {
    size: [u32; 2],
    /// The numbers of the tiles that are split, in order, and their parts. These go first.
    heavy: Vec<usize>,
    parts: Vec<Part>,
    /// How many neighbours in a row go to one thread. They share vertices, and cache lines of the picture.
    stride: usize,
    next: AtomicUsize,
}

impl Schedule {
    pub fn of_whole_tiles(size: [u32; 2]) -> Self {
        let [columns, rows] = tiles(size);
        let stride = (columns * rows / (128 * rayon::current_num_threads())).clamp(1, 4);
        Self { size, heavy: Vec::new(), parts: Vec::new(), stride, next: AtomicUsize::new(0) }
    }

    /// Splits the tiles that would keep the other threads waiting. Rounding may differ in a part, so to give the same
    /// bytes this does not depend on how many threads there are.
    pub fn new(size: [u32; 2], front: &Front) -> Self {
        let (mut schedule, [columns, rows]) = (Self::of_whole_tiles(size), tiles(size));
        let total: usize = front.bins().iter().map(|bins| bins.work).sum();
        let share = (total / SHARES).max(LEAST_WORK);
        let parts_of = |tile: usize| {
            let parts = front.bins().iter().map(|bins| bins.lists[tile].work).sum::<usize>() / share;
            (parts > 1).then_some((tile, parts))
        };
        let candidates = (0..if total > share { columns * rows } else { 0 }).into_par_iter();
        for (tile, parts) in
            candidates.with_min_len(32_768 / front.bins().len().max(1)).filter_map(parts_of).collect::<Vec<_>>()
        {
            schedule.heavy.push(tile);
            Part::whole(size, [tile % columns, tile / columns]).split(parts, &mut schedule.parts);
        }
        schedule
    }

    /// The part that holds a pixel.
    pub fn part_at(&self, pixel: [u32; 2]) -> Part {
        let holds = |part: &&Part| {
            let Part { origin, window } = part;
            (0..2).all(|k| (window.start[k]..window.end[k]).contains(&(pixel[k] as i32 - origin[k] as i32)))
        };
        self.parts.iter().find(holds).copied().unwrap_or(Part::whole(self.size, pixel.map(|side| side as usize / TILE)))
    }

    /// Draws parts until none is left. Any number of threads may do so at once.
    pub fn work(&self, mut draw: impl FnMut(Part)) {
        let [columns, rows] = tiles(self.size);
        loop {
            let turn = self.next.fetch_add(1, Ordering::Relaxed);
            let Some(turn) = turn.checked_sub(self.parts.len()) else {
                draw(self.parts[turn]);
                continue;
            };
            // The next thread takes the row below, which has another lock.
            let (first, row) = (turn / rows * self.stride, turn % rows);
            if first >= columns {
                return;
            }
            for column in first..columns.min(first + self.stride) {
                if self.heavy.binary_search(&(row * columns + column)).is_err() {
                    draw(Part::whole(self.size, [column, row]));
                }
            }
        }
    }
}
