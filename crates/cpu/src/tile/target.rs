//! What a tile's samples hold beneath the ranked fragments. One sample of one block is a vector.

use pellucid_frame::{BlendSpace, Compare, decode_srgb};

use super::Pass;
use super::block::{Block, slot};
use crate::grid::{BLOCKS, TILE, TILE_PIXELS};
use crate::plan::{Plan, Purpose};
use crate::simd::*;

/// Where the background is among the colours. A backdrop has a colour there for each pixel.
const BACKGROUND: usize = 4 * TILE_PIXELS;

pub struct Target<S: Simd> {
    /// The far end of each depth's margin.
    depths: Box<[F<S>; 4 * BLOCKS]>,
    /// The first quad of the record of the triangle that shows, or [`NOTHING`].
    owners: Box<[I<S>; 4 * BLOCKS]>,
    /// Where each sample's colour is.
    sources: Box<[I<S>; 4 * BLOCKS]>,
    /// A triangle's colour in a pixel is under the first sample that it owns: a tile of slots for each.
    pub colors: Box<[Quad; BACKGROUND + TILE_PIXELS]>,
    has_backdrop: bool,
    /// A bit for each block that has sources, and for each whose samples' sources differ.
    shown: u64,
    mixed: u64,
    /// A bit for each block that a triangle may have been stored in.
    pub drawn: u64,
    /// The least of each block's depths, and a bit for each block where that is out of date.
    farthest: [Lanes; BLOCKS / LANES],
    stale: u64,
}

pub const NOTHING: i32 = -1;

impl<S: Simd> Target<S> {
    pub fn new(simd: S) -> Self {
        Self {
            depths: Box::new([simd.f(0.0); 4 * BLOCKS]),
            owners: Box::new([simd.i(NOTHING); 4 * BLOCKS]),
            sources: Box::new([simd.i(0); 4 * BLOCKS]),
            colors: bytemuck::zeroed_box(),
            has_backdrop: false,
            shown: 0,
            mixed: 0,
            drawn: 0,
            farthest: Default::default(),
            stale: 0,
        }
    }

    #[inline(never)]
    pub fn clear<const N: usize>(&mut self, pass: &Pass<N>) {
        let (simd, plan) = (self.depths[0].simd, pass.plan);
        self.has_backdrop = plan.frame.backdrop.is_some() && matches!(plan.purpose, Purpose::Picture | Purpose::Probe);
        (self.shown, self.mixed, self.drawn, self.stale) = (0, 0, 0, 0);
        self.colors[BACKGROUND] = plan.background;
        kernel!(simd, {
            if pass.has_depth {
                self.farthest = [Lanes::default(); BLOCKS / LANES];
                self.depths[..N * BLOCKS].fill(simd.f(plan.clear_depth));
                self.owners[..N * BLOCKS].fill(simd.i(NOTHING));
            }
            if self.has_backdrop {
                lay_backdrop(plan, pass.origin, &mut self.colors[BACKGROUND..]);
                for block in 0..BLOCKS {
                    self.show::<N>(block, [simd.i(NOTHING); N], [simd.i(0); N]);
                }
            }
        })
    }

    #[inline(always)]
    pub fn simd(&self) -> S {
        self.depths[0].simd
    }

    #[inline(always)]
    pub fn depths<const N: usize>(&self, block: usize) -> &[F<S>; N] {
        &self.depths.as_chunks().0[block % BLOCKS]
    }

    #[inline(always)]
    pub fn owners<const N: usize>(&self, block: usize) -> &[I<S>; N] {
        &self.owners.as_chunks().0[block % BLOCKS]
    }

    /// Gives the covered samples of a block that pass the depth test to a triangle, and returns their pixels. The block must
    /// then be marked.
    #[inline(always)]
    pub fn store<const N: usize>(
        &mut self,
        block: usize,
        covered: [M<S>; N],
        fragment: &Depths<S, N>,
        func: Compare,
        writes: bool,
        owner: i32,
    ) -> M<S> {
        let block = block % BLOCKS;
        let shows = fragment.passing(func, covered, self.depths(block));
        let owners = &mut self.owners.as_chunks_mut::<N>().0[block];
        // Read through another name, or the compiler makes masked stores, which are very slow on some processors.
        let earlier = *in_memory(owners);
        *owners = each!(s < N, shows[s].select(fragment.margin.simd.i(owner), earlier[s]));
        if writes {
            self.write_depths(block, shows, fragment);
        }
        (shows[0] | shows[1 % N]) | (shows[2 % N] | shows[3 % N])
    }

    #[inline(always)]
    pub fn write_depths<const N: usize>(&mut self, block: usize, samples: [M<S>; N], fragment: &Depths<S, N>) {
        let depths = &mut self.depths.as_chunks_mut::<N>().0[block % BLOCKS];
        let stored = *in_memory(depths);
        *depths = each!(s < N, samples[s].select(fragment.samples[s] - fragment.margin, stored[s]));
    }

    /// Notes blocks in which triangles may have been stored.
    #[inline(always)]
    pub fn mark(&mut self, blocks: u64) {
        (self.drawn, self.stale) = (self.drawn | blocks, self.stale | blocks);
    }

    /// Brings what [`Target::open_to`] knows up to date.
    #[inline(always)]
    pub fn survey<const N: usize>(&mut self) {
        for block in set_bits(std::mem::take(&mut self.stale)) {
            // The bits of positive floats are in their order, and any others are below them all.
            let bits = each!(s < 4, self.depths::<N>(block)[s % N].bits());
            self.farthest[block / LANES % 4].0[block % LANES] =
                bits[0].min(bits[1]).min(bits[2].min(bits[3])).reduce_min();
        }
    }

    /// A bit for each block that is not known to be wholly nearer than a positive depth.
    #[inline(always)]
    pub fn open_to(&self, simd: S, depth: f32) -> u64 {
        let hidden =
            each!(k < 4, simd.load(&self.farthest[k].0).simd_gt(depth.to_bits() as i32).to_bitmask() << (LANES * k));
        !(hidden[0] | hidden[1] | hidden[2] | hidden[3])
    }

    /// Points each sample of a block that has an owner at the colours under the sample `first`, and the others at the
    /// background.
    #[inline(always)]
    pub fn show<const N: usize>(&mut self, block: usize, owners: [I<S>; N], first: [I<S>; N]) {
        let (simd, block) = (owners[0].simd, block % BLOCKS);
        let slots = simd.lanes() + (block * LANES) as i32;
        let background = slots.only(M::splat(simd, self.has_backdrop)) + BACKGROUND as i32;
        let sources =
            each!(s < N, owners[s].simd_gt(NOTHING).select(slots + (first[s] << TILE_PIXELS.ilog2()), background) << 2);
        let is_mixed = N > 1 && super::block::any(each!(s < N, !sources[s].simd_eq(sources[0])));
        self.sources.as_chunks_mut::<N>().0[block] = sources;
        (self.shown, self.mixed) = (self.shown | 1 << block, self.mixed | u64::from(is_mixed) << block);
    }

    /// Whether a block holds anything but the plain background.
    #[inline(always)]
    pub fn is_shown(&self, block: &Block<S>) -> bool {
        self.shown >> block.number & 1 != 0
    }

    /// Whether the samples of any pixel of a block differ.
    #[inline(always)]
    pub fn is_mixed(&self, block: &Block<S>) -> bool {
        self.mixed >> block.number & 1 != 0
    }

    /// The colour of one sample of a block, as quads.
    #[inline(always)]
    pub fn colors<const N: usize>(&self, plan: &Plan, block: &Block<S>, sample: usize) -> [F<S>; 4] {
        if self.is_shown(block) {
            gather_quads(&*self.colors, self.sources[block.number * N + sample])
        } else {
            [F::block_splat(plan.background.simd_into(block.x.simd)); 4]
        }
    }
}

fn lay_backdrop(plan: &Plan, origin: [i32; 2], colors: &mut [Quad]) {
    static DECODED: std::sync::LazyLock<[f32; 256]> =
        std::sync::LazyLock::new(|| std::array::from_fn(|byte| decode_srgb(byte as f32 / 255.0)));
    let Some(image) = &plan.frame.backdrop else { return };
    let ([width, height], decoded) = (image.size().map(|side| side as usize), &*DECODED);
    for (column, row) in (0..TILE_PIXELS).map(|pixel| (pixel % TILE, pixel / TILE)) {
        let (x, y) = (origin[0] as usize + column, origin[1] as usize + row);
        let texel = if x < width && y < height { image.texels()[y * width + x] } else { [0; 4] };
        let alpha = f32::from(texel[3]) / 255.0;
        let value = |byte: u8| {
            if plan.blend_space == BlendSpace::Linear { decoded[usize::from(byte)] } else { f32::from(byte) / 255.0 }
        };
        let straight = [value(texel[0]), value(texel[1]), value(texel[2]), 1.0];
        colors[slot(column as i32, row as i32) as usize] =
            each!(k < 4, straight[k] * alpha + plan.background[k] * (1.0 - alpha));
    }
}

/// The depths of a block's fragments.
#[derive(Clone, Copy)]
pub struct Depths<S: Simd, const N: usize> {
    pub samples: [F<S>; N],
    pub margin: F<S>,
}

impl<S: Simd, const N: usize> Depths<S, N> {
    /// From a plane for each pixel.
    #[inline(always)]
    pub fn new(shifts: &[[f32; 2]; N], [start, across, down, margin]: [F<S>; 4], block: &Block<S>) -> Self {
        let center = across.fma(block.x.float(), down.fma(block.y.float(), start));
        let samples =
            if N == 1 { [center; N] } else { each!(s < N, across.fma(shifts[s][0], down.fma(shifts[s][1], center))) };
        Self { samples, margin }
    }

    /// From one plane for all.
    #[inline(always)]
    pub fn on(shifts: &[[f32; 2]; N], plane: &Quad, block: &Block<S>) -> Self {
        Self::new(shifts, each!(k < 4, block.x.simd.f(plane[k])), block)
    }

    /// Those of the covered samples that pass the depth test.
    #[inline(always)]
    pub fn passing(&self, func: Compare, covered: [M<S>; N], stored: &[F<S>; N]) -> [M<S>; N] {
        if func == Compare::Lequal {
            return each!(s < N, covered[s] & passes_depth(Compare::Lequal, self.samples[s], self.margin, stored[s]));
        }
        each!(s < N, covered[s] & passes_depth(func, self.samples[s], self.margin, stored[s]))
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
