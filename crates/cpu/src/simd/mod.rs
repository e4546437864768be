//! Sixteen-lane vectors, on which every kernel is written once.
//!
//! Only operations that round the same way on every level are used, which is what makes the bytes the same.
//!
//! A function that takes vectors is `#[inline(always)]`, and so compiled with the features of the [`kernel!`] that calls
//! it. Closures are not, so kernels use [`each!`] and plain loops where other code would use `map`.

mod bits;
mod curves;
mod quads;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use bits::{expand, narrow, pick, positions, set_bits, signs};
pub use curves::{decode_srgb, encode_srgb, exp2, log2};
pub use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x16, i32x16, mask32x16};
pub use quads::{
    Places, Quad, bytes, gather, gather_quads, high_products, in_memory, prefetch, spread, store_quads, transpose,
    twice,
};

pub const LANES: usize = 16;

pub type F<S> = f32x16<S>;
pub type I<S> = i32x16<S>;
pub type M<S> = mask32x16<S>;

/// A vector's worth of words in memory, for code that needs to see them as plain data.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [i32; LANES]);

/// Compiles a function's body for the level's instruction set.
macro_rules! kernel {
    ($simd:expr, $body:block) => {
        $simd.vectorize(
            #[inline(always)]
            move || {
                // An aligned local aligns the stack frame, so that spilled vectors do not straddle cache lines.
                let anchor = std::mem::MaybeUninit::<$crate::simd::Lanes>::uninit();
                $crate::simd::in_memory(&anchor);
                $body
            },
        )
    };
}

/// An array of an expression's values for each index.
macro_rules! each {
    ($k:ident < 2, $value:expr) => { each!(@ $k, $value; 0 1) };
    ($k:ident < 3, $value:expr) => { each!(@ $k, $value; 0 1 2) };
    ($k:ident < 4, $value:expr) => { each!(@ $k, $value; 0 1 2 3) };
    ($k:ident < $count:ident, $value:expr) => {{
        let mut all = [{ let $k: usize = 0; $value }; $count];
        #[allow(clippy::needless_range_loop, reason = "the index is the expression's argument")]
        for $k in 1..$count {
            all[$k] = $value;
        }
        all
    }};
    (@ $k:ident, $value:expr; $($index:literal)*) => { [$({ let $k: usize = $index; $value }),*] };
}

pub(crate) use {each, kernel};

/// Vectors from scalars.
pub trait Splat: Simd {
    #[inline(always)]
    fn f(self, value: f32) -> F<Self> {
        F::splat(self, value)
    }

    #[inline(always)]
    fn i(self, value: i32) -> I<Self> {
        I::splat(self, value)
    }

    /// Each lane's own number.
    #[inline(always)]
    fn lanes(self) -> I<Self> {
        [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15].simd_into(self)
    }

    /// The first `count` lanes.
    #[inline(always)]
    fn first(self, count: usize) -> M<Self> {
        self.lanes().simd_lt(count.min(LANES) as i32)
    }

    /// The first sixteen values.
    #[inline(always)]
    fn load(self, values: &[i32]) -> I<Self> {
        I::from_slice(self, &values[..LANES])
    }
}

impl<S: Simd> Splat for S {}

/// Float operations under the names that kernels use.
pub trait Floats<S: Simd>: Sized {
    /// `self * factor + addend`, rounded once.
    fn fma(self, factor: impl SimdInto<F<S>, S>, addend: impl SimdInto<F<S>, S>) -> Self;
    /// The greater value; `floor` where `self` is not a number.
    fn at_least(self, floor: impl SimdInto<F<S>, S>) -> Self;
    /// The lesser value; `ceiling` where `self` is not a number.
    fn at_most(self, ceiling: impl SimdInto<F<S>, S>) -> Self;
    /// Clamped to 0..1.
    fn unit(self) -> Self;
    /// Rounded towards zero. Levels differ on values that do not fit.
    fn int(self) -> I<S>;
    fn bits(self) -> I<S>;
    /// Zero outside the mask.
    fn only(self, mask: M<S>) -> Self;
}

impl<S: Simd> Floats<S> for F<S> {
    #[inline(always)]
    fn fma(self, factor: impl SimdInto<F<S>, S>, addend: impl SimdInto<F<S>, S>) -> Self {
        let (factor, addend) = (factor.simd_into(self.simd), addend.simd_into(self.simd));
        if is_portable(self.simd.level()) {
            emulated_fma(self, factor, addend)
        } else {
            self.mul_add_precise(factor, addend)
        }
    }

    // On x86 the plain instructions already return their second operand for a NaN.
    #[inline(always)]
    fn at_least(self, floor: impl SimdInto<F<S>, S>) -> Self {
        if cfg!(target_arch = "x86_64") { self.max(floor) } else { self.max_precise(floor) }
    }

    #[inline(always)]
    fn at_most(self, ceiling: impl SimdInto<F<S>, S>) -> Self {
        if cfg!(target_arch = "x86_64") { self.min(ceiling) } else { self.min_precise(ceiling) }
    }

    #[inline(always)]
    fn unit(self) -> Self {
        self.at_least(0.0).at_most(1.0)
    }

    #[inline(always)]
    fn int(self) -> I<S> {
        self.to_int()
    }

    #[inline(always)]
    fn bits(self) -> I<S> {
        self.bitcast()
    }

    #[inline(always)]
    fn only(self, mask: M<S>) -> Self {
        self.bits().only(mask).as_float()
    }
}

/// Integer operations under the names that kernels use.
pub trait Ints<S: Simd>: Sized + Copy {
    /// The same values.
    fn float(self) -> F<S>;
    /// The same bits.
    fn as_float(self) -> F<S>;
    /// Zero outside the mask.
    fn only(self, mask: M<S>) -> Self;
    /// Writes the masked lanes side by side, and anything after them up to sixteen values. Returns how many are masked.
    fn pack_into(self, mask: M<S>, to: &mut [i32]) -> usize;
}

impl<S: Simd> Ints<S> for I<S> {
    #[inline(always)]
    fn float(self) -> F<S> {
        self.to_float()
    }

    #[inline(always)]
    fn as_float(self) -> F<S> {
        self.bitcast()
    }

    #[inline(always)]
    fn only(self, mask: M<S>) -> Self {
        self & mask.to_vector()
    }

    #[inline(always)]
    fn pack_into(self, mask: M<S>, to: &mut [i32]) -> usize {
        // By halves: a sixteen-lane compress goes through memory on AVX2, and stalls on reading it back.
        let (low, high) = self.split();
        let (low_mask, high_mask) = self.simd.split_mask32x16(mask);
        let (low_count, high_count) = (low_mask.to_bitmask().count_ones(), high_mask.to_bitmask().count_ones());
        let to = &mut to[..LANES];
        low.compress(low_mask).store_slice(&mut to[..8]);
        high.compress(high_mask).store_slice(&mut to[low_count as usize..][..8]);
        (low_count + high_count) as usize
    }
}

#[inline(always)]
fn is_portable(level: Level) -> bool {
    cfg_select! {
        target_arch = "x86_64" => level.as_avx2().is_none(),
        target_arch = "aarch64" => level.as_neon().is_none(),
        _ => { let _ = level; true }
    }
}

/// Out of line, because it takes a hundred instructions.
#[inline(never)]
fn emulated_fma<S: Simd>(a: F<S>, b: F<S>, c: F<S>) -> F<S> {
    a.mul_add_precise(b, c)
}

/// Makes a scratch array at least this long.
#[inline(always)]
pub fn grow<T: Clone>(scratch: &mut Vec<T>, length: usize, filler: T) {
    #[cold]
    #[inline(never)]
    fn resize<T: Clone>(scratch: &mut Vec<T>, length: usize, filler: T) {
        scratch.resize(length + length / 4, filler);
    }
    if scratch.len() < length {
        resize(scratch, length, filler);
    }
}

#[inline(always)]
pub fn dot<S: Simd>(a: [F<S>; 3], b: [F<S>; 3]) -> F<S> {
    a[0].fma(b[0], a[1].fma(b[1], a[2] * b[2]))
}

/// The dot product with one vector for all lanes.
#[inline(always)]
pub fn along<S: Simd>(a: [F<S>; 3], b: [f32; 3]) -> F<S> {
    a[0].fma(b[0], a[1].fma(b[1], a[2] * b[2]))
}

/// `a * d - b * c`, without the loss of precision when the products cancel. Its sign is exact.
#[inline(always)]
pub fn determinant<S: Simd>(a: F<S>, b: F<S>, c: F<S>, d: F<S>) -> F<S> {
    let product = b * c;
    a.fma(d, -product) + b.fma(-c, product)
}

#[inline(always)]
pub fn cross<S: Simd>(a: [F<S>; 3], b: [F<S>; 3]) -> [F<S>; 3] {
    each!(k < 3, a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3])
}

#[inline(always)]
pub fn inverse_sqrt<S: Simd>(x: F<S>) -> F<S> {
    1.0 / x.sqrt()
}

/// Zero stays zero.
#[inline(always)]
pub fn normalize<S: Simd>(v: [F<S>; 3]) -> [F<S>; 3] {
    let scale = inverse_sqrt(dot(v, v).at_least(1e-37));
    each!(k < 3, v[k] * scale)
}

#[inline(always)]
pub fn mix<S: Simd>(from: F<S>, to: F<S>, share: F<S>) -> F<S> {
    (to - from).fma(share, from)
}
