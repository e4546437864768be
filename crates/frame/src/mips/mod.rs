//! Mip chains: an image at every power-of-two reduction, in the form that a back end filters.

use std::sync::{Arc, Mutex, PoisonError};

use crate::{Image, Wrap, decode_srgb};

/// The value of a full channel in a [`MipChain`].
pub const FULL: i16 = i16::MAX;

/// How a chain is made from an image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MipRecipe {
    /// Decodes red, green and blue from sRGB.
    pub decode_srgb: bool,
    /// Multiplies colour by alpha, so that invisible texels add nothing. The reader divides again after filtering.
    pub weighted: bool,
    /// Adjusts each smaller level's alpha so that the same share of it reaches this value.
    pub cutoff: Option<f32>,
    /// Fills the apron, across and down.
    pub wrap: [Wrap; 2],
    /// Whether there are levels below the full-size one.
    pub reduced: bool,
}

/// One level: `height + 2` rows of `width + 2` texels, whose outermost ring is the apron that the wrap modes give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MipLevel {
    /// Where the apron's top left texel is in [`MipChain::texels`].
    pub start: u32,
    /// Texels across, without the apron.
    pub width: u32,
    /// Texels down, without the apron.
    pub height: u32,
}

/// Levels from full size down to one texel. Each side halves, rounding down, as in OpenGL.
#[derive(Debug)]
pub struct MipChain {
    /// Largest first.
    pub levels: Vec<MipLevel>,
    /// RGBA from 0 to [`FULL`].
    pub texels: Vec<[i16; 4]>,
}

/// The chains made so far from one image.
#[derive(Debug, Default)]
pub(crate) struct MipCache(Mutex<Vec<(MipRecipe, Arc<MipChain>)>>);

impl Image {
    /// The chain for a recipe, which is made on first use and then kept.
    pub fn mip_chain(&self, recipe: MipRecipe) -> Arc<MipChain> {
        let cache = || self.mips.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, chain)) = cache().iter().find(|(known, _)| *known == recipe) {
            return chain.clone();
        }
        let chain = Arc::new(build(self, recipe));
        cache().push((recipe, chain.clone()));
        chain
    }
}

fn build(image: &Image, recipe: MipRecipe) -> MipChain {
    let [mut width, mut height] = image.size();
    let mut level: Vec<[f32; 4]> = (image.texels().iter())
        .map(|texel| {
            let [r, g, b, a] = texel.map(|c| f32::from(c) / 255.0);
            let weight = if recipe.weighted { a } else { 1.0 };
            let [r, g, b] = [r, g, b].map(|c| weight * if recipe.decode_srgb { decode_srgb(c) } else { c });
            [r, g, b, a]
        })
        .collect();
    let mut chain = MipChain { levels: Vec::new(), texels: Vec::new() };
    loop {
        chain.levels.push(MipLevel { start: chain.texels.len() as u32, width, height });
        let wrap = |at: u32, side: u32, mode| {
            if mode == Wrap::Repeat { (at + side - 1) % side } else { at.clamp(1, side) - 1 }
        };
        for (y, x) in (0..height + 2).flat_map(|y| (0..width + 2).map(move |x| (y, x))) {
            let texel = level[(wrap(y, height, recipe.wrap[1]) * width + wrap(x, width, recipe.wrap[0])) as usize];
            chain.texels.push(texel.map(|c| (c * f32::from(FULL)).round() as i16));
        }
        if !recipe.reduced || width * height == 1 {
            return chain;
        }
        let (across, down) = ((width / 2).max(1), (height / 2).max(1));
        let at = |x: u32, y: u32| glam::Vec4::from(level[(y.min(height - 1) * width + x.min(width - 1)) as usize]);
        let mean = |x, y| ((at(x, y) + at(x + 1, y) + at(x, y + 1) + at(x + 1, y + 1)) / 4.0).to_array();
        level = (0..across * down).map(|k| mean(k % across * 2, k / across * 2)).collect();
        (width, height) = (across, down);
    }
}
