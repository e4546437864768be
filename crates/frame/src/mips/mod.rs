//! Mip chains: an image at every power-of-two reduction, in the form that a back end filters.

mod coverage;
mod level;
mod reduce;

use std::sync::{Arc, Mutex, PoisonError};

use crate::{Image, Wrap, on_huge_pages};

/// The value of a full channel in a [`MipChain`].
pub const FULL: i16 = i16::MAX;

/// The most chains that one image keeps.
const CACHED: usize = 8;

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

impl MipRecipe {
    /// The simplest recipe that gives the same chain, so that equal chains are made once.
    fn simplified(self, image: &Image) -> Self {
        let apron = |mode| match mode {
            Wrap::MirroredRepeat | Wrap::MirrorClampToEdge => Wrap::ClampToEdge,
            other => other,
        };
        let matters = |cutoff: &f32| self.reduced && image.is_translucent() && *cutoff > 0.0 && *cutoff <= 1.0;
        Self {
            weighted: self.weighted && image.is_translucent(),
            cutoff: self.cutoff.filter(matters),
            wrap: self.wrap.map(apron),
            ..self
        }
    }
}

impl MipChain {
    /// A chain of clear black levels of these sizes.
    pub(crate) fn blank(sizes: impl Iterator<Item = [u32; 2]>) -> Self {
        let mut end = 0;
        let place = |[width, height]: [u32; 2]| {
            let level = MipLevel { start: end as u32, width, height };
            end = level.span().end;
            level
        };
        let levels = sizes.map(place).collect();
        Self { levels, texels: on_huge_pages(vec![[0; 4]; end]) }
    }

    fn build(image: &Image, recipe: MipRecipe) -> Self {
        let halve = |size: &[u32; 2]| (recipe.reduced && *size != [1, 1]).then(|| size.map(|side| (side / 2).max(1)));
        let Self { levels, mut texels } = Self::blank(std::iter::successors(Some(image.size()), halve));
        let source = image.texels_for_now();
        reduce::convert(&source, recipe, levels[0], &mut texels);
        for pair in levels.windows(2) {
            reduce::halve(pair[0], pair[1], &mut texels);
        }
        // Only now, so that every level is the mean of true alphas and not of adjusted ones.
        if let Some(cutoff) = recipe.cutoff {
            coverage::keep(&source, cutoff, recipe, &levels, &mut texels);
        }
        for level in &levels {
            level.fill_apron(&mut texels, |x, y| level.wrap([x, y], recipe.wrap));
        }
        Self { levels, texels }
    }

    /// The 8-bit texels that a chain which is not weighted was made from.
    ///
    /// On one thread, since it runs within a cell that a stolen job could need too.
    pub(crate) fn original(&self, recipe: MipRecipe) -> Vec<[u8; 4]> {
        let [color, alpha] = [recipe.decode_srgb, false].map(|decode_srgb| {
            let mut bytes = vec![0; FULL as usize + 1];
            (0..=u8::MAX).for_each(|byte| bytes[usize::from(reduce::widened(byte, decode_srgb))] = byte);
            bytes
        });
        let narrow =
            |&[r, g, b, a]: &[i16; 4]| [color[r as usize], color[g as usize], color[b as usize], alpha[a as usize]];
        let level = self.levels[0];
        let mut texels = Vec::with_capacity(level.width as usize * level.height as usize);
        (0..level.height as usize).for_each(|y| texels.extend(level.row(&self.texels, y).iter().map(narrow)));
        texels
    }
}

/// The chains made from one image, the most recently used last.
#[derive(Debug, Default)]
pub(crate) struct MipCache(Mutex<Vec<(MipRecipe, Arc<MipChain>)>>);

impl MipCache {
    /// The chain kept for a recipe, or else `fresh`, which is then kept.
    fn get_or(&self, recipe: MipRecipe, fresh: Option<Arc<MipChain>>) -> Option<Arc<MipChain>> {
        let mut chains = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = chains.iter().position(|(known, _)| *known == recipe);
        let chain = kept.map(|place| chains.remove(place).1).or(fresh)?;
        if chains.len() == CACHED {
            chains.remove(0);
        }
        chains.push((recipe, chain.clone()));
        Some(chain)
    }
}

impl Image {
    /// The chain for a recipe, which is made on first use. The eight most recently used are kept.
    pub fn mip_chain(&self, recipe: MipRecipe) -> Arc<MipChain> {
        let recipe = recipe.simplified(self);
        self.mips.get_or(recipe, None).unwrap_or_else(|| {
            // Built without the lock: a pool worker that waits in here may steal a job that needs the same image.
            let fresh = Arc::new(MipChain::build(self, recipe));
            let kept = self.mips.get_or(recipe, Some(fresh.clone())).unwrap_or(fresh);
            self.rely_on(&kept, recipe);
            kept
        })
    }
}
