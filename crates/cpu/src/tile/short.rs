//! Coverage of triangles whose edges are short enough for 16-bit arithmetic, which takes half the registers.

use fearless_simd::{i16x16, i16x32, i32x8};

use super::coverage::Coverage;
use super::setup::Edge;
use crate::grid::{BLOCKS, corner};
use crate::simd::*;

/// No side of a short edge's box is longer than this, in subpixels.
pub const SHORT: i32 = 1 << 14;

/// The column and row of each block's pixels, in the halves of a word.
static PIXELS: [Lanes; BLOCKS] = {
    let (mut pixels, mut slot) = ([Lanes([0; LANES]); BLOCKS], 0);
    while slot < BLOCKS * LANES {
        let ([left, top], lane) = (corner(slot / LANES), slot % LANES);
        pixels[slot / LANES].0[lane] = (left + lane % 4 + ((top + lane / 4) << 16)) as i32;
        slot += 1;
    }
    pixels
};

/// Three edges of sixteen triangles.
pub struct ShortEdges<S: Simd, const N: usize> {
    /// `a` and `b`, in the halves of a word.
    slopes: [I<S>; 3],
    /// The first sample's `c`, and in both halves of a word what each other's adds to that.
    offsets: [[I<S>; N]; 3],
}

impl<S: Simd, const N: usize> ShortEdges<S, N> {
    #[inline(always)]
    pub fn new(edges: &[Edge<S>; 3]) -> Self {
        let slopes = each!(k < 3, (edges[k].a & 0xffff) | (edges[k].b << 16));
        let offsets =
            each!(k < 3, each!(s < N, if s == 0 { edges[k].c[0] } else { twice(edges[k].c[s] - edges[k].c[0]) }));
        Self { slopes, offsets }
    }

    #[inline(always)]
    pub fn cover(&self, lane: usize, block: usize) -> Coverage {
        let simd = self.slopes[0].simd;
        let pixels: i16x32<S> = simd.load(&PIXELS[block].0).bitcast();
        let values = each!(k < 3, {
            pixels.pairwise_dot_product(simd.i(self.slopes[k][lane]).bitcast::<i16x32<S>>()) + self.offsets[k][0][lane]
        });
        if N == 1 {
            return Coverage::full::<N>().without(Coverage::negative([values[0] | values[1] | values[2]]));
        }
        // A value that saturates is further from 0 than any offset.
        let values = each!(k < 3, narrow(values[k]));
        let outside = each!(s < 4, {
            let [first, second, third] = each!(k < 3, {
                let offset: i16x16<S> = i32x8::splat(simd, self.offsets[k][s % N][lane]).bitcast();
                if s == 0 { values[k] } else { values[k].saturating_add(offset) }
            });
            first | second | third
        });
        Coverage(each!(k < 2, !signs(outside[2 * k], outside[2 * k + 1])))
    }
}
