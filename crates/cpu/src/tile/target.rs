//! What a tile's samples hold beneath the ranked fragments. A pixel's samples lie side by side.

use pellucid_frame::{BlendSpace, Compare, decode_srgb};

use super::{Pass, TILE, TILE_PIXELS};
use crate::plan::{Plan, Purpose};
use crate::simd::*;

const SAMPLES: usize = 4 * TILE_PIXELS;

#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(align(64))]
pub struct Samples {
    /// The far end of each depth's margin.
    pub depth: [f32; SAMPLES],
    /// The place in the contents of an opaque triangle that is still to be shaded, or [`Target::NOTHING`], or what
    /// [`Target::shaded`] gives.
    pub owner: [i32; SAMPLES],
    pub color: [Quad; SAMPLES],
}

pub struct Target {
    pub samples: Box<Samples>,
    /// Until there is a need to store them, every depth passes and every colour is the background.
    pub has_depth: bool,
    pub has_color: bool,
}

impl Target {
    pub const NOTHING: i32 = -1;

    /// Turns a place in the contents into the mark of a sample that already has its colour, and back.
    #[inline(always)]
    pub const fn shaded(place: i32) -> i32 {
        -2 - place
    }

    pub fn new() -> Self {
        Self { samples: bytemuck::zeroed_box(), has_depth: false, has_color: false }
    }

    #[inline(never)]
    pub fn clear<S: Simd, const N: usize>(&mut self, simd: S, pass: &Pass<N>, is_drawn_to: bool) {
        let (plan, samples) = (pass.plan, &mut *self.samples);
        let has_backdrop = plan.frame.backdrop.is_some() && matches!(plan.purpose, Purpose::Picture | Purpose::Probe);
        (self.has_depth, self.has_color) = (is_drawn_to || plan.always_tests, is_drawn_to || has_backdrop);
        let (has_depth, has_color) = (self.has_depth, self.has_color);
        kernel!(simd, {
            if has_depth {
                samples.depth[..N * TILE_PIXELS].fill(plan.clear_depth);
                samples.owner[..N * TILE_PIXELS].fill(Self::NOTHING);
            }
            if has_backdrop {
                lay_backdrop::<N>(plan, pass.origin, &mut samples.color);
            } else if has_color {
                samples.color[..N * TILE_PIXELS].fill(plan.background);
            }
        })
    }

    /// The stored depths of these pixels' samples.
    #[inline(always)]
    pub fn depths<S: Simd, const N: usize>(&self, x: I<S>, y: I<S>) -> [F<S>; N] {
        let words = gather(&self.samples.depth, ((y << TILE.ilog2()) + x) << N.ilog2());
        each!(s < N, words[s])
    }

    /// The colour of one sample of these pixels, as quads.
    #[inline(always)]
    pub fn colors<S: Simd, const N: usize>(&self, plan: &Plan, x: I<S>, y: I<S>, sample: usize) -> [F<S>; 4] {
        if self.has_color {
            gather_quads(&self.samples.color, (((y << TILE.ilog2()) + x) << (4 * N).ilog2()) + 4 * sample as i32)
        } else {
            [F::block_splat(plan.background.simd_into(x.simd)); 4]
        }
    }
}

fn lay_backdrop<const N: usize>(plan: &Plan, origin: [i32; 2], colors: &mut [Quad]) {
    static DECODED: std::sync::LazyLock<[f32; 256]> =
        std::sync::LazyLock::new(|| std::array::from_fn(|byte| decode_srgb(byte as f32 / 255.0)));
    let Some(image) = &plan.frame.backdrop else { return };
    let ([width, height], decoded) = (image.size().map(|side| side as usize), &*DECODED);
    for (pixel, samples) in colors.as_chunks_mut::<N>().0[..TILE_PIXELS].iter_mut().enumerate() {
        let (x, y) = (origin[0] as usize + pixel % TILE, origin[1] as usize + pixel / TILE);
        let texel = if x < width && y < height { image.texels()[y * width + x] } else { [0; 4] };
        let alpha = f32::from(texel[3]) / 255.0;
        let value = |byte: u8| {
            if plan.blend_space == BlendSpace::Linear { decoded[usize::from(byte)] } else { f32::from(byte) / 255.0 }
        };
        let straight = [value(texel[0]), value(texel[1]), value(texel[2]), 1.0];
        *samples = [each!(k < 4, straight[k] * alpha + plan.background[k] * (1.0 - alpha)); N];
    }
}

/// OpenGL's depth test, in which depths whose margins meet are equal. Surfaces that tie have nearly the same margin, so
/// the fragment's stands for the stored one's.
#[inline(always)]
pub fn passes_depth<S: Simd>(func: Compare, depth: F<S>, margin: F<S>, stored: F<S>) -> M<S> {
    let reaches = (depth + margin).simd_ge(stored);
    if func == Compare::Lequal {
        return reaches;
    }
    let is_nearer = margin.fma(-3.0, depth).simd_gt(stored);
    let [nearer, tied, farther] = each!(k < 3, M::splat(depth.simd, func.passes()[k]));
    (is_nearer & nearer) | (reaches & !is_nearer & tied) | (!reaches & farther)
}
