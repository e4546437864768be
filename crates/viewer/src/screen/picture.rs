//! A picture of any size as the pixels of the viewport.

use std::ops::Range;

use pellucid::Picture;

use super::{Area, mix, over, packed};

/// The squares that show through a clear background.
const CHECKS: [u32; 2] = [0xc4_c6_ca, 0xe4_e6_e9];
const CHECK_SIDE: usize = 16;

pub(super) struct Stretch<'a> {
    picture: &'a Picture,
    viewport: &'a Area,
    /// Where each of the viewport's columns lies in the picture. Empty if the sizes are equal.
    columns: Vec<Between>,
}

/// A pixel, the next one, and the 256ths of the way to that.
type Between = (u32, u32, u32);

fn between(place: usize, places: usize, pixels: u32) -> Between {
    let center = ((2 * place as u64 + 1) * u64::from(pixels) * 128 / places as u64).saturating_sub(128) as u32;
    (center >> 8, ((center >> 8) + 1).min(pixels - 1), center & 0xff)
}

impl<'a> Stretch<'a> {
    pub fn new(picture: &'a Picture, viewport: &'a Area) -> Self {
        let places = if picture.size() == viewport.size() { 0 } else { viewport.columns.len() };
        Self { picture, viewport, columns: (0..places).map(|x| between(x, places, picture.size()[0])).collect() }
    }

    /// Fills some columns of one of the window's rows. All lie within the viewport.
    pub fn fill(&self, y: usize, columns: Range<usize>, row: &mut [u32], scratch: &mut Vec<u32>) {
        let ([width, height], y) = (self.picture.size(), y - self.viewport.rows.start);
        let line = |y: u32| &self.picture.pixels()[y as usize * width as usize..][..width as usize];
        let (first, row) = (columns.start - self.viewport.columns.start, &mut row[columns]);
        if self.columns.is_empty() {
            row.iter_mut().zip(&line(y as u32)[first..]).for_each(|(out, pixel)| *out = packed(*pixel));
        } else {
            let (above, below, share) = between(y, self.viewport.rows.len(), height);
            scratch.clear();
            scratch.extend(line(above).iter().zip(line(below)).map(|(a, b)| mix(packed(*a), packed(*b), share)));
            for (out, &(left, right, share)) in row.iter_mut().zip(&self.columns[first..]) {
                *out = mix(scratch[left as usize], scratch[right as usize], share);
            }
        }
        if row.iter().fold(u32::MAX, |all, pixel| all & pixel) >> 24 == 0xff {
            row.iter_mut().for_each(|pixel| *pixel &= 0xff_ffff);
        } else {
            (first..)
                .zip(row)
                .for_each(|(x, pixel)| *pixel = over(*pixel, CHECKS[(x / CHECK_SIDE + y / CHECK_SIDE) % 2]));
        }
    }
}
