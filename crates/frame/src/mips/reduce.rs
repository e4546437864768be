//! The full-size level from an image, and each smaller one from the one before, by a box filter.

use std::array;
use std::sync::LazyLock;

use glam::Vec4;
use rayon::prelude::*;

use super::{FULL, MipLevel, MipRecipe};
use crate::decode_srgb;

/// The nearest 15-bit value, which is another for each byte.
#[inline]
pub(super) fn widened(byte: u8, is_srgb: bool) -> u16 {
    match is_srgb {
        true => (decode_srgb(f32::from(byte) / 255.0) * f32::from(FULL)).round() as u16,
        // In a form that compiles to vectors.
        false => (u16::from(byte) * 257) >> 1,
    }
}

/// For each channel and byte, an sRGB texel that has only that channel.
static SRGB_CHANNELS: LazyLock<[[u64; 256]; 4]> = LazyLock::new(|| {
    let only = |channel: usize, byte: usize| {
        bytemuck::cast(array::from_fn::<_, 4, _>(|k| if k == channel { widened(byte as u8, k < 3) } else { 0 }))
    };
    array::from_fn(|channel| array::from_fn(|byte| only(channel, byte)))
});

/// Fills the first level.
pub(super) fn convert(image: &[[u8; 4]], recipe: MipRecipe, level: MipLevel, chain: &mut [[i16; 4]]) {
    level.rows_mut(chain).for_each(|(y, row)| {
        let source = &image[y * row.len()..];
        if recipe.decode_srgb {
            let [red, green, blue, alpha] = &*SRGB_CHANNELS;
            for (texel, bytes) in row.iter_mut().zip(source) {
                let [r, g, b, a] = bytes.map(usize::from);
                *texel = bytemuck::cast(red[r] | green[g] | blue[b] | alpha[a]);
            }
        } else {
            let channels = row.as_flattened_mut().iter_mut().zip(source.as_flattened());
            channels.for_each(|(channel, &byte)| *channel = widened(byte, false) as i16);
        }
        if recipe.weighted {
            for [color @ .., alpha] in row {
                // In 16 bits, and such that a full channel comes out as exactly alpha.
                let weight = *alpha as u32 * 2 + 1;
                *color = color.map(|channel| ((channel as u32 * weight + (1 << 15)) >> 16) as i16);
            }
        }
    });
}

/// Fills `coarse` from `fine`, which lies before it in the chain.
pub(super) fn halve(fine: MipLevel, coarse: MipLevel, chain: &mut [[i16; 4]]) {
    let (finer, rest) = chain.split_at_mut(coarse.start as usize);
    let finer = &*finer;
    if fine.width.is_multiple_of(2) && fine.height.is_multiple_of(2) {
        coarse.rows_mut(rest).for_each(|(y, row)| halve_even([2 * y, 2 * y + 1].map(|y| fine.row(finer, y)), row));
    } else {
        let across: Vec<_> = (0..coarse.width).map(|x| footprint(x, fine.width)).collect();
        coarse.rows_mut(rest).for_each(|(y, row)| {
            let down = footprint(y as u32, fine.height).map(|(y, weight)| (fine.row(finer, y), weight));
            halve_by_area(&down, &across, row);
        });
    }
}

fn halve_even([upper, lower]: [&[[i16; 4]]; 2], row: &mut [[i16; 4]]) {
    // All four channels at once. Two 15-bit values fit a 16-bit field, and four do after the pairs are halved.
    const ONES: u64 = 0x0001_0001_0001_0001;
    let halved = |sum: u64| (sum >> 1) & (ONES * 0x7fff);
    let sum = |pair: &[[i16; 4]; 2]| bytemuck::cast::<_, u64>(pair[0]) + bytemuck::cast::<_, u64>(pair[1]);
    for ((texel, upper), lower) in row.iter_mut().zip(upper.as_chunks().0).zip(lower.as_chunks().0) {
        *texel = bytemuck::cast(halved(halved(sum(upper)) + halved(sum(lower)) + ONES));
    }
}

fn halve_by_area(down: &[(&[[i16; 4]], f32); 3], across: &[[(usize, f32); 3]], row: &mut [[i16; 4]]) {
    let widen = |[r, g, b, a]: [i16; 4]| Vec4::new(f32::from(r), f32::from(g), f32::from(b), f32::from(a));
    let column = |x: usize| down.iter().fold(Vec4::ZERO, |sum, (row, weight)| sum + widen(row[x]) * *weight);
    for (texel, taps) in row.iter_mut().zip(across) {
        let mean = taps.iter().fold(Vec4::splat(0.5), |sum, &(x, weight)| sum + column(x) * weight);
        *texel = [mean.x as i16, mean.y as i16, mean.z as i16, mean.w as i16];
    }
}

/// The texels of a side that lie under texel `at` of its half, each with its share of that texel.
fn footprint(at: u32, side: u32) -> [(usize, f32); 3] {
    let half = side / 2;
    let shares = match side {
        1 => [1, 0, 0],
        _ if side.is_multiple_of(2) => [half, half, 0],
        _ => [half - at, half, at + 1],
    };
    array::from_fn(|k| ((2 * at as usize + k).min(side as usize - 1), shares[k] as f32 / side as f32))
}
