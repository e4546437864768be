//! Choosing 255 colours for a whole animation, and mixing others from them in a fixed pattern.

use std::iter::repeat_with;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32};

use glam::{DVec3, IVec3};

/// The index of a see-through pixel, which is also the number of colours.
pub(super) const CLEAR: u8 = 255;
/// Colours are counted, and looked up, in cells of 4x4x4 levels.
const CELLS: usize = 1 << 18;
/// The bits of the hash under which a colour's mix is kept.
const RECENT_BITS: u32 = 16;
/// Which of eight colours, from dark to light, each pixel of a 4x4 tile takes.
const PATTERN: [[usize; 4]; 4] = [[0, 4, 1, 5], [6, 2, 7, 3], [1, 5, 0, 4], [7, 3, 6, 2]];

fn cell(color: IVec3) -> usize {
    let IVec3 { x, y, z } = color.clamp(IVec3::ZERO, IVec3::splat(255)) >> 2;
    (x << 12 | y << 6 | z) as usize
}

fn solid([r, g, b, a]: [u8; 4]) -> Option<IVec3> {
    (a >= 128).then(|| IVec3::new(r.into(), g.into(), b.into()))
}

/// The colours that fell in one cell, or in a group of cells.
#[derive(Clone, Copy, Default)]
struct Tally {
    sum: DVec3,
    count: f64,
}

impl Tally {
    fn plus(self, other: &Self) -> Self {
        Self { sum: self.sum + other.sum, count: self.count + other.count }
    }

    fn mean(&self) -> DVec3 {
        self.sum / self.count
    }
}

pub(super) struct Histogram {
    cells: Vec<Tally>,
    clear: bool,
}

impl Histogram {
    pub fn new() -> Self {
        Self { cells: vec![Tally::default(); CELLS], clear: false }
    }

    pub fn add(&mut self, pixels: &[[u8; 4]]) {
        for run in pixels.chunk_by(|a, b| a == b) {
            match solid(run[0]) {
                Some(color) => {
                    let (tally, count) = (&mut self.cells[cell(color)], run.len() as f64);
                    *tally = tally.plus(&Tally { sum: color.as_dvec3() * count, count });
                }
                None => self.clear = true,
            }
        }
    }

    pub fn has_clear_pixels(&self) -> bool {
        self.clear
    }
}

/// Cells that one palette colour stands for.
struct Group {
    cells: Vec<Tally>,
    total: Tally,
    /// The summed squared error of each channel.
    error: DVec3,
}

impl Group {
    fn new(cells: Vec<Tally>) -> Self {
        let total = cells.iter().fold(Tally::default(), Tally::plus);
        let offsets = cells.iter().map(|cell| (cell.mean() - total.mean(), cell.count));
        let error = offsets.map(|(offset, count)| offset * offset * count).sum();
        Self { cells, total, error }
    }

    /// Cuts through the mean, across the channel that errs most.
    fn split(self) -> [Self; 2] {
        let (channel, mean) = (self.error.max_position(), self.total.mean());
        let (low, high) = self.cells.into_iter().partition(|cell| cell.mean()[channel] < mean[channel]);
        [Self::new(low), Self::new(high)]
    }

    /// A flat colour that makes up most of the group, such as a background, is kept as it is.
    fn color(&self) -> IVec3 {
        let flat = self.cells.iter().find(|cell| 2.0 * cell.count > self.total.count);
        flat.unwrap_or(&self.total).mean().round().as_ivec3()
    }
}

pub(super) struct Palette<'a> {
    histogram: &'a Histogram,
    /// From dark to light.
    colors: Vec<IVec3>,
    /// For each cell, the nearest colour, or [`CLEAR`] until that is first wanted.
    nearest: Vec<AtomicU8>,
    /// The mixes of recent colours. Each index has its colour in the bits above it, so threads need no lock.
    recent: Vec<[AtomicU32; 8]>,
}

impl<'a> Palette<'a> {
    pub fn new(histogram: &'a Histogram) -> Self {
        let mut groups = vec![Group::new(histogram.cells.iter().filter(|cell| cell.count > 0.0).copied().collect())];
        for _ in 1..CLEAR {
            let divisible = groups.iter().enumerate().filter(|(_, group)| group.cells.len() > 1);
            let worst = divisible.max_by(|(_, a), (_, b)| a.error.element_sum().total_cmp(&b.error.element_sum()));
            let Some((index, _)) = worst else { break };
            let halves = groups.swap_remove(index).split();
            groups.extend(halves.into_iter().filter(|half| !half.cells.is_empty()));
        }
        let mut colors: Vec<IVec3> = groups.iter().map(Group::color).collect();
        colors.sort_by_key(|color| color.dot(IVec3::new(2, 7, 1)));
        let nearest = repeat_with(|| AtomicU8::new(CLEAR)).take(CELLS).collect();
        let recent = repeat_with(|| [const { AtomicU32::new(CLEAR as u32) }; 8]).take(1 << RECENT_BITS).collect();
        Self { histogram, colors, nearest, recent }
    }

    /// Red, green and blue for all 256 indices.
    pub fn table(&self) -> Vec<u8> {
        let mut table: Vec<u8> = self.colors.iter().flat_map(|color| color.to_array().map(|c| c as u8)).collect();
        table.resize(3 * 256, 0);
        table
    }

    pub fn dither_row(&self, y: usize, pixels: &[[u8; 4]], indices: &mut [u8]) {
        let (ranks, mut start) = (PATTERN[y % 4], 0);
        for run in pixels.chunk_by(|a, b| a == b) {
            for x in start..start + run.len() {
                indices[x] = if x >= start + 4 { indices[x - 4] } else { self.index(run[0], ranks[x % 4]) };
            }
            start += run.len();
        }
    }

    /// One of the colours that a pixel's is mixed from.
    fn index(&self, pixel: [u8; 4], rank: usize) -> u8 {
        let Some(color) = solid(pixel) else { return CLEAR };
        let key = u32::from_le_bytes(pixel) << 8;
        let slot = &self.recent[((key >> 8).wrapping_mul(0x9e37_79b1) >> (32 - RECENT_BITS)) as usize];
        let known = slot[rank].load(Relaxed) ^ key;
        if known < CLEAR.into() {
            return known as u8;
        }
        let mix = self.mix(color);
        slot.iter().zip(mix).for_each(|(word, index)| word.store(key | u32::from(index), Relaxed));
        mix[rank]
    }

    fn nearest(&self, cell: usize) -> u8 {
        let mut index = self.nearest[cell].load(Relaxed);
        if index == CLEAR {
            let corner = IVec3::new(cell as i32 >> 12, cell as i32 >> 6 & 63, cell as i32 & 63) * 4;
            let tally = &self.histogram.cells[cell];
            let color = if tally.count > 0.0 { tally.mean().round().as_ivec3() } else { corner + 2 };
            let keys = self.colors.iter().zip(0..).map(|(other, k)| other.distance_squared(color) << 8 | k);
            index = keys.min().unwrap_or(0) as u8;
            self.nearest[cell].store(index, Relaxed);
        }
        index
    }

    /// Eight colours whose mean is near the one wanted: each makes up for the error of those before it.
    fn mix(&self, color: IVec3) -> [u8; 8] {
        let mut owed = IVec3::ZERO;
        let mut mix = std::array::from_fn(|_| {
            let index = self.nearest(cell(color + owed));
            owed += color - self.colors[usize::from(index)];
            index
        });
        mix.sort_unstable();
        mix
    }
}
