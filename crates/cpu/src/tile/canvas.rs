//! Sums a tile's samples, and rounds them once into pixels.

use pellucid_frame::BlendSpace;

use super::Target;
use super::block::Block;
use crate::grid::{BLOCKS, TILE, TILE_PIXELS};
use crate::plan::Plan;
use crate::simd::*;

pub struct Canvas<S: Simd> {
    simd: S,
    /// For each block, the sum over its samples of colour times alpha, and of alpha.
    sums: Box<[[F<S>; 4]; BLOCKS]>,
    /// A bit for each block that has a sum. The others show the background.
    summed: u64,
    /// Whether the samples take several passes, of which a block may be empty in only some.
    has_passes: bool,
}

impl<S: Simd> Canvas<S> {
    pub fn new(simd: S) -> Self {
        Self { simd, sums: Box::new([[simd.f(0.0); 4]; BLOCKS]), summed: 0, has_passes: false }
    }

    pub fn clear(&mut self, plan: &Plan) {
        (self.summed, self.has_passes) = (0, plan.offsets.len() > 4);
    }

    /// Adds the sum of one pass's samples.
    #[inline(always)]
    pub fn add(&mut self, block: &Block<S>, color: [F<S>; 4]) {
        let number = block.number % BLOCKS;
        let sum = &mut self.sums[number];
        *sum = if self.summed >> number & 1 == 0 { color } else { each!(k < 4, sum[k] + color[k]) };
        self.summed |= 1 << number;
    }

    /// Adds a block that has no ranked fragment.
    #[inline(always)]
    pub fn add_target<const N: usize>(&mut self, plan: &Plan, target: &Target<S>, block: &Block<S>) {
        if target.is_shown(block) || self.has_passes {
            let mut sum = target.colors::<N>(plan, block, 0);
            if target.is_mixed(block) {
                for sample in 1..N {
                    let colors = target.colors::<N>(plan, block, sample);
                    sum = each!(k < 4, sum[k] + colors[k]);
                }
            } else {
                sum = each!(k < 4, sum[k] * N as f32);
            }
            self.add(block, transpose(sum));
        }
    }

    /// Fills a tile of 8-bit sRGB pixels with straight alpha.
    #[inline(never)]
    pub fn to_bytes(&self, plan: &Plan, pixels: &mut [[u8; 4]; TILE_PIXELS]) {
        let (simd, pixels) = (self.simd, bytemuck::cast_mut::<_, [[u8; 16]; TILE_PIXELS / 4]>(pixels));
        kernel!(simd, {
            let mut store = |number: usize, words: [i32; LANES]| {
                let rows: [[u8; 16]; 4] = bytemuck::cast(words.map(i32::to_le));
                each!(row < 4, pixels[(number % BLOCKS / 8 * 4 + row) * (TILE / 4) + number % 8] = rows[row]);
            };
            if let Some(number) = set_bits(!self.summed).next() {
                let background = self.bytes(plan, number).into();
                set_bits(!self.summed).for_each(|number| store(number, background));
            }
            for number in set_bits(self.summed) {
                store(number, self.bytes(plan, number).into());
            }
        })
    }

    /// Fills a tile of linear pixels with straight alpha.
    #[inline(never)]
    pub fn to_linear(&self, plan: &Plan, pixels: &mut [Quad; TILE_PIXELS]) {
        kernel!(self.simd, {
            let mut block = [[0.0; 4]; LANES];
            for number in 0..BLOCKS {
                let mut color = self.straight(plan, number);
                if plan.blend_space == BlendSpace::Srgb {
                    for channel in &mut color[..3] {
                        *channel = decode_srgb(*channel);
                    }
                }
                store_quads(color, &mut block, 1);
                for (row, quads) in block.chunks(4).enumerate() {
                    pixels[(number / 8 * 4 + row) * TILE + number % 8 * 4..][..4].copy_from_slice(quads);
                }
            }
        })
    }

    #[inline(always)]
    fn bytes(&self, plan: &Plan, number: usize) -> I<S> {
        let (color, is_linear) = (self.straight(plan, number), plan.blend_space == BlendSpace::Linear);
        let encoded = if is_linear { each!(k < 3, encode_srgb(color[k])) } else { each!(k < 3, color[k].unit()) };
        let [red, green, blue, alpha] =
            each!(k < 4, if k < 3 { encoded[k % 3] } else { color[3] }.fma(255.0, 0.5).int());
        red | (green << 8) | (blue << 16) | (alpha << 24)
    }

    /// A block's mean colour, no longer multiplied by its alpha.
    #[inline(always)]
    fn straight(&self, plan: &Plan, number: usize) -> [F<S>; 4] {
        let (simd, share) = (self.simd, 1.0 / plan.offsets.len() as f32);
        let [red, green, blue, alpha] = if self.summed >> number & 1 != 0 {
            each!(k < 4, self.sums[number % BLOCKS][k] * share)
        } else {
            each!(k < 4, simd.f(plan.background[k]))
        };
        if plan.background[3] >= 1.0 {
            return [red, green, blue, simd.f(1.0)];
        }
        // Added light has no alpha of its own, and takes as much as it needs to show.
        let alpha = alpha.at_least(red).at_least(green).at_least(blue).unit();
        let scale = (1.0 / alpha).only(alpha.simd_gt(1e-12));
        [red * scale, green * scale, blue * scale, alpha]
    }
}
