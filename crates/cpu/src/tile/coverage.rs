//! Which samples of a block are covered, as bits.

use std::ops::{BitAnd, BitOr, Shl, Shr};

use crate::simd::*;

/// Each word has the [`signs`] of two samples after [`narrow`].
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Coverage(pub [i32; 2]);

impl Coverage {
    #[inline(always)]
    pub const fn full<const N: usize>() -> Self {
        Self(if N == 1 { [0x00ff_00ff, 0] } else { [-1; 2] })
    }

    /// The samples whose values are negative.
    #[inline(always)]
    pub fn negative<S: Simd, const N: usize>(values: [I<S>; N]) -> Self {
        let halves = each!(s < 4, narrow(if s < N { values[s % N] } else { values[0].simd.i(0) }));
        Self(each!(k < 2, if k < N { signs(halves[2 * k], halves[2 * k + 1]) } else { 0 }))
    }

    #[inline(always)]
    pub fn of<S: Simd, const N: usize>(masks: [M<S>; N]) -> Self {
        Self::negative(each!(s < N, masks[s].to_vector()))
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self(each!(k < 2, self.0[k] & other.0[k]))
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(each!(k < 2, self.0[k] & !other.0[k]))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0[0] | self.0[1] == 0
    }

    /// For each sample, the pixels in which it is covered.
    #[inline(always)]
    pub fn masks<S: Simd, const N: usize>(self, simd: S) -> [M<S>; N] {
        let lane = simd.lanes();
        let bit = (lane & 3) | ((lane & 4) << 2) | ((lane & 8) >> 1);
        each!(s < N, !(simd.i(self.0[s / 2]) & (simd.i(1 << (s % 2 * 8)) << bit)).simd_eq(0))
    }
}

/// From the words of sixteen coverages, or of one: a bit for each pixel that has a covered sample.
#[inline(always)]
pub fn covered_pixels<T, const N: usize>([low, high]: [T; 2]) -> T
where
    T: Copy + BitAnd<i32, Output = T> + BitOr<Output = T> + Shl<u32, Output = T> + Shr<u32, Output = T>,
{
    let rows = if N == 1 { low } else { ((low | high) | ((low | high) >> 8)) & 0x00ff_00ff };
    let apart = (rows | (rows << 4)) & 0x0f0f_0f0f;
    (apart | (apart >> 12)) & 0xffff
}
