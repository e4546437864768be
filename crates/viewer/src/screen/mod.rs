//! The window's pixels: the picture, with the widgets over it. Only what has changed is made again.

mod overlay;
mod picture;
mod triangles;

use std::ops::Range;

use rayon::prelude::*;

pub(crate) use self::overlay::Overlay;
use self::picture::Stretch;
use crate::sight::{Pictures, column};

/// What shows where there is no picture yet.
const BLANK: u32 = 0x16_18_1c;
/// The rows that one thread takes at a time.
const BAND: usize = 32;

/// A rectangle of pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Area {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Area {
    pub fn whole([width, height]: [usize; 2]) -> Self {
        Self { columns: 0..width, rows: 0..height }
    }

    /// The pixels of a rectangle in points that lie within a window.
    pub fn of(rect: egui::Rect, pixels_per_point: f32, size: [usize; 2]) -> Self {
        let edge = |points: f32, axis: usize| ((points * pixels_per_point).round() as usize).min(size[axis]);
        Self { columns: edge(rect.min.x, 0)..edge(rect.max.x, 0), rows: edge(rect.min.y, 1)..edge(rect.max.y, 1) }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.columns.len() as u32, self.rows.len() as u32]
    }
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}

/// What the window shows.
pub(crate) struct Layers<'a> {
    pub pictures: Option<&'a Pictures>,
    /// What the pictures are stretched over.
    pub viewport: &'a Area,
    pub divider: f32,
    pub overlay: &'a Overlay,
}

impl Layers<'_> {
    /// Fills an area of the window's pixels with `0xrrggbb`.
    pub fn compose(&self, area: &Area, window: &mut [u32]) {
        let (width, viewport) = (self.overlay.size()[0], self.viewport);
        let split = viewport.columns.start + column(self.divider, viewport.columns.len());
        let sides = match self.pictures {
            Some(Pictures { chosen, exact: Some(exact), .. }) => vec![(chosen, 0..split), (exact, split..width)],
            Some(Pictures { chosen, .. }) => vec![(chosen, 0..width)],
            None => Vec::new(),
        };
        let shown = overlap(&area.columns, &viewport.columns);
        let sides: Vec<_> = sides
            .into_iter()
            .map(|(picture, side)| (Stretch::new(picture, viewport), overlap(&side, &shown)))
            .collect();
        let bands = window[area.rows.start * width..area.rows.end * width].par_chunks_mut(BAND * width);
        bands.enumerate().for_each_init(Vec::new, |scratch, (band, rows)| {
            for (y, row) in (area.rows.start + band * BAND..).zip(rows.chunks_mut(width)) {
                let sides = if viewport.rows.contains(&y) { &sides[..] } else { &[] };
                if sides.is_empty() || shown != area.columns {
                    row[area.columns.clone()].fill(BLANK);
                }
                for (stretch, columns) in sides.iter().filter(|(_, columns)| !columns.is_empty()) {
                    stretch.fill(y, columns.clone(), row, scratch);
                }
                self.overlay.lay_over(y, &area.columns, row);
            }
        });
    }
}

/// Bytes in memory order as `0xaarrggbb`.
fn packed(pixel: [u8; 4]) -> u32 {
    let word = u32::from_le_bytes(pixel);
    (word & 0xff00_ff00) | (word & 0xff) << 16 | (word >> 16) & 0xff
}

/// Each of four bytes, `share` 256ths of the way from one word to another.
fn mix(from: u32, to: u32, share: u32) -> u32 {
    const EVEN: u32 = 0x00ff_00ff;
    let half =
        |shift: u32| ((from >> shift & EVEN) * (256 - share) + (to >> shift & EVEN) * share + 0x0080_0080) >> 8 & EVEN;
    half(0) | half(8) << 8
}

/// A packed pixel with straight alpha over an opaque one.
fn over(pixel: u32, behind: u32) -> u32 {
    let alpha = pixel >> 24;
    mix(behind, pixel, alpha + (alpha >> 7)) & 0xff_ffff
}
