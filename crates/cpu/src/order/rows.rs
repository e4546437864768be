//! A block's fragments, laid out in rows of at most one for each pixel.

use super::Lines;
use crate::plan::Purpose;
use crate::simd::*;
use crate::tile::{Blending, Block, Fragments, Pass, Patches, covered_pixels};

/// The bits of a fragment's code that hold its triangle's place in the contents. Each of the others is a covered sample.
pub const PLACE: i32 = (1 << 28) - 1;

/// A patch with this many pixels takes a whole row. The fragments of the others fill the rows from the first on.
const DENSE: u32 = 8;

/// A quad for each pixel of a block, arranged as [`gather_quads`] gives them.
type QuadRow = [Lanes; 4];

/// A block's fragments. The first row is clear, and is what the key of an uncovered sample points at.
#[derive(Default)]
pub struct Rows {
    pub codes: Vec<Lanes>,
    pub colors: Vec<QuadRow>,
    pub extras: Vec<QuadRow>,
    /// The rows after the first.
    pub count: usize,
    /// The bits of a key that hold its row.
    pub mask: i32,
}

impl Rows {
    /// Lays out the fragments of a block's patches.
    #[inline(never)]
    pub fn pile<S: Simd, const N: usize>(
        &mut self,
        pass: &Pass<N>,
        (lines, patches): (&Lines, &Patches),
        fragments: &Fragments,
        block: &Block<S>,
    ) {
        let (simd, rows) = (block.x.simd, self);
        kernel!(simd, {
            let (mut whole, mut depths) = (0, simd.i(0));
            for turn in lines.of(block.number) {
                let pixels = covered_pixels::<_, N>(lines.coverage(turn).0) as u16;
                let is_dense = pixels.count_ones() >= DENSE;
                whole += usize::from(is_dense);
                depths += (simd.i(if is_dense { 0 } else { pixels.into() }) >> simd.lanes()) & 1;
            }
            rows.count = whole + depths.reduce_max() as usize;
            rows.mask = (rows.count + 1).next_power_of_two() as i32 - 1;
            // A gather of codes reads a little past them.
            grow(&mut rows.codes, rows.count + 2, Lanes::default());
            grow(&mut rows.colors, rows.count + 1, QuadRow::default());
            if rows.extras.len() < rows.colors.len() {
                rows.extras.resize(rows.colors.len(), QuadRow::default());
            }
            rows.codes[whole + 1..=rows.count].fill(Lanes::default());
            let (mut next_whole, mut next) = (1, [whole + 1; LANES]);
            for turn in lines.of(block.number) {
                let mut code = simd.i(lines.place(turn, patches) as i32);
                for (s, covered) in lines.coverage(turn).masks::<S, N>(simd).into_iter().enumerate() {
                    code |= simd.i(1 << (28 + s)).only(covered);
                }
                let (colors, mut extras) =
                    (stored(transpose(fragments.colors.of(simd, lines.source(turn)))), QuadRow::default());
                if pass.blending != Blending::Plain {
                    let words = fragments.extras.of(simd, lines.source(turn));
                    // Only a probe keeps the fragments that failed the alpha test.
                    code = code.only(words[3].bits().simd_gt(0) | M::splat(simd, pass.plan.purpose == Purpose::Probe));
                    extras = stored(transpose(words));
                }
                let pixels = covered_pixels::<_, N>(lines.coverage(turn).0) as u16;
                if pixels.count_ones() >= DENSE {
                    (rows.codes[next_whole].0, rows.colors[next_whole]) = (code.into(), colors);
                    if pass.blending != Blending::Plain {
                        rows.extras[next_whole] = extras;
                    }
                    next_whole += 1;
                    continue;
                }
                for lane in set_bits(pixels.into()).map(|lane| lane % LANES) {
                    let row = next[lane];
                    (rows.codes[row].0[lane], next[lane]) = (in_memory(&code)[lane], row + 1);
                    *quad_mut(&mut rows.colors[row], lane) = *quad(in_memory(&colors), lane);
                    if pass.blending != Blending::Plain {
                        *quad_mut(&mut rows.extras[row], lane) = *quad(in_memory(&extras), lane);
                    }
                }
            }
        })
    }

    /// The quad in `colors` or `extras` of the fragment with this key.
    #[inline(always)]
    pub fn quad(&self, quads: &[QuadRow], key: i32, lane: usize) -> Quad {
        *quad(&quads[(key & self.mask) as usize], lane)
    }

    #[inline(always)]
    pub fn place(&self, key: i32, lane: usize) -> usize {
        (self.codes[(key & self.mask) as usize].0[lane] & PLACE) as usize
    }

    #[inline(always)]
    pub fn places<S: Simd>(&self, keys: I<S>) -> I<S> {
        gather(&self.codes, ((keys & self.mask) << 4) + keys.simd.lanes())[0].bits() & PLACE
    }

    /// The first words of the quads of the fragments with these keys.
    #[inline(always)]
    pub fn words<S: Simd>(&self, keys: I<S>) -> I<S> {
        let lane = keys.simd.lanes();
        ((keys & self.mask) << 6) + (((lane & 3) << 4) + (lane & !3))
    }
}

#[inline(always)]
fn quad(row: &QuadRow, lane: usize) -> &Quad {
    &bytemuck::cast_ref::<_, [Quad; LANES]>(row)[lane % 4 * 4 + lane / 4]
}

#[inline(always)]
fn quad_mut(row: &mut QuadRow, lane: usize) -> &mut Quad {
    &mut bytemuck::cast_mut::<_, [Quad; LANES]>(row)[lane % 4 * 4 + lane / 4]
}

#[inline(always)]
fn stored<S: Simd>(quads: [F<S>; 4]) -> QuadRow {
    each!(k < 4, Lanes(quads[k].bits().into()))
}
