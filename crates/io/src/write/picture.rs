//! Pixels in memory, and their conversions to what each format holds.

use std::borrow::Cow;

use bytemuck::Pod;
use pellucid_frame::{BlendSpace, decode_srgb};
use rayon::prelude::*;

use super::Failure;
use crate::geometry::{CHUNK, deal};

/// RGBA with straight alpha, top row first.
#[derive(Clone, Copy, Debug)]
pub enum Pixels<'a> {
    /// 8-bit sRGB.
    Srgb(&'a [[u8; 4]]),
    /// Linear light. Formats other than EXR clamp it to 0..1.
    Linear(&'a [[f32; 4]]),
}

/// Pixels with their size.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    /// Width and height.
    pub size: [u32; 2],
    /// Row by row.
    pub pixels: Pixels<'a>,
}

impl<'a> Picture<'a> {
    /// 8-bit sRGB with straight alpha.
    pub fn srgb(size: [u32; 2], pixels: &'a [[u8; 4]]) -> Self {
        Self { size, pixels: Pixels::Srgb(pixels) }
    }

    /// Linear light with straight alpha.
    pub fn linear(size: [u32; 2], pixels: &'a [[f32; 4]]) -> Self {
        Self { size, pixels: Pixels::Linear(pixels) }
    }

    pub(super) fn check(&self) -> Result<(), Failure> {
        let count = match self.pixels {
            Pixels::Srgb(pixels) => pixels.len(),
            Pixels::Linear(pixels) => pixels.len(),
        };
        let [width, height] = self.size;
        if count == 0 || count as u64 != u64::from(width) * u64::from(height) {
            return Err(format!("{count} pixels do not make a picture of {width}x{height}").into());
        }
        Ok(())
    }

    pub(super) fn rgba8(&self) -> Cow<'a, [[u8; 4]]> {
        match self.pixels {
            Pixels::Srgb(pixels) => Cow::Borrowed(pixels),
            Pixels::Linear(pixels) => encoded(pixels, |c| (c * 255.0 + 0.5) as u8).into(),
        }
    }

    /// Big-endian, as PNG holds it.
    pub(super) fn rgba16(&self) -> Vec<[[u8; 2]; 4]> {
        match self.pixels {
            Pixels::Srgb(pixels) => pixels.iter().map(|p| p.map(|c| [c, c])).collect(),
            Pixels::Linear(pixels) => encoded(pixels, |c| ((c * 65535.0 + 0.5) as u16).to_be_bytes()),
        }
    }

    /// On white, mixed as a viewer would show the PNG on a white page.
    pub(super) fn rgb8(&self) -> Vec<[u8; 3]> {
        let on_white = |&[r, g, b, a]: &[u8; 4]| {
            [r, g, b].map(|c| u8::MAX - ((u16::from(u8::MAX - c) * u16::from(a) + 127) / 255) as u8)
        };
        self.rgba8().par_iter().with_min_len(CHUNK).map(on_white).collect()
    }

    /// One pixel in linear light, multiplied by its alpha.
    #[inline]
    pub(super) fn premultiplied(&self, index: usize) -> [f32; 4] {
        let [r, g, b, a] = match self.pixels {
            Pixels::Linear(pixels) => pixels[index],
            Pixels::Srgb(pixels) => {
                let [r, g, b, a] = pixels[index].map(|c| f32::from(c) / 255.0);
                [decode_srgb(r), decode_srgb(g), decode_srgb(b), a]
            }
        };
        [r * a, g * a, b * a, a]
    }
}

/// The curve is costly, so a run of equal pixels, as in a background, goes through it once.
fn encoded<T: Pod + Send>(pixels: &[[f32; 4]], round: impl Fn(f32) -> T + Sync) -> Vec<[T; 4]> {
    let mut all = bytemuck::zeroed_vec(pixels.len());
    all.par_chunks_mut(CHUNK).zip(pixels.par_chunks(CHUNK)).for_each(|(mut places, pixels)| {
        for run in pixels.chunk_by(|a, b| a == b) {
            deal(&mut places, run.len()).fill(BlendSpace::Srgb.convert(run[0]).map(&round));
        }
    });
    all
}
