//! Moves between records of four words and vectors of sixteen lanes.
//!
//! Four vectors hold sixteen quads: quarter `j` of vector `k` is the quad of lane `4 * j + k`. In that arrangement a
//! transpose never crosses a quarter, which is the cheap kind of shuffle on every level.

use bytemuck::Pod;
use fearless_simd::{f32x4, u8x64, u32x16};

use super::*;

pub type Quad = [f32; 4];

/// For each lane, how many words into an array its quads start.
///
/// Loads take their addresses from memory, where a vector arrives late. Making these a pass ahead hides that.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Places {
    words: [u32; LANES],
    /// None is above this.
    last: u32,
}

impl Places {
    /// Moves back any place from which a quad `reach` words further on would run past the end of `array`.
    #[inline(always)]
    pub fn new<S: Simd, T>(words: I<S>, array: &[T], reach: usize) -> Self {
        let last = (size_of_val(array) / 4).saturating_sub(reach + 4).min(u32::MAX as usize) as u32;
        Self { words: words.bitcast::<u32x16<S>>().min(last).into(), last }
    }

    #[inline(always)]
    pub fn word(&self, lane: usize) -> usize {
        self.words[lane] as usize
    }

    /// The quads that lie `offset` words on from the places.
    #[inline(always)]
    pub fn within<'a, T: Pod>(&'a self, array: &'a [T], offset: u32) -> Scattered<'a> {
        assert!(u64::from(self.last) + u64::from(offset) + 4 <= size_of_val(array) as u64 / 4);
        Scattered { places: self, first: array.as_ptr().cast::<f32>().wrapping_add(offset as usize) }
    }

    #[inline(always)]
    pub fn quads<S: Simd, T: Pod>(&self, simd: S, array: &[T], offset: u32) -> [F<S>; 4] {
        // Afresh for each call, or the compiler keeps all sixteen places and spills them.
        let scattered = in_memory(self).within(array, offset);
        each!(k < 4, scattered.vector(simd, k))
    }
}

/// Sixteen quads that are known to lie within a borrowed array.
#[derive(Clone, Copy)]
pub struct Scattered<'a> {
    places: &'a Places,
    first: *const f32,
}

impl Scattered<'_> {
    #[inline(always)]
    #[expect(unsafe_code, reason = "sixteen bounds checks would cost more than the loads")]
    pub fn vector<S: Simd>(self, simd: S, k: usize) -> F<S> {
        let quads = each!(j < 4, {
            // SAFETY: no place is above the last, which `within` checked; and any bits are a float.
            unsafe { self.first.add(self.places.word(4 * j + k)).cast::<Quad>().read_unaligned() }
        });
        #[cfg(target_arch = "x86_64")]
        if let (Some(avx2), None) = (simd.level().as_avx2(), simd.level().as_avx512()) {
            let halves =
                each!(n < 2, fearless_simd::f32x8::simd_from(simd, x86::join(avx2, quads[2 * n], quads[2 * n + 1])));
            return halves[0].combine(halves[1]);
        }
        let quads = each!(j < 4, f32x4::simd_from(simd, quads[j]));
        quads[0].combine(quads[1]).combine(quads[2].combine(quads[3]))
    }
}

/// For each lane, the quad that starts `word[lane]` words into `records`. A place past the end reads the last quad.
#[inline(always)]
pub fn gather_quads<S: Simd, T: Pod>(records: &[T], word: I<S>) -> [F<S>; 4] {
    Places::new(word, records, 0).quads(word.simd, records, 0)
}

/// The same reference, which the compiler can no longer see through. It then stores a vector once and loads its lanes,
/// which is several times faster than extracting them.
#[inline(always)]
#[cfg_attr(
    target_arch = "x86_64",
    expect(unsafe_code, reason = "`black_box` would also make it reload everything else")
)]
pub fn in_memory<T>(value: &T) -> &T {
    cfg_select! {
        target_arch = "x86_64" => {
            let mut address = std::ptr::from_ref(value);
            // SAFETY: the assembly is empty, so the address is still that of `value`.
            unsafe {
                std::arch::asm!("/* {0} */", inout(reg) address, options(nostack, preserves_flags, readonly));
                &*address
            }
        }
        _ => value,
    }
}

/// The four words that start `word[lane]` words into `records`, as four vectors.
#[inline(always)]
pub fn gather<S: Simd, T: Pod>(records: &[T], word: I<S>) -> [F<S>; 4] {
    transpose(gather_quads(records, word))
}

/// Writes each lane's four words to every `stride`th quad.
#[inline(always)]
#[expect(unsafe_code, reason = "the compiler keeps sixteen bounds checks where the stride varies")]
pub fn store_quads<S: Simd>(words: [F<S>; 4], quads: &mut [Quad], stride: u8) {
    let (stride, vectors) = (usize::from(stride), transpose(words));
    assert!((LANES - 1) * stride < quads.len());
    each!(k < 4, {
        let quarters = quarters(vectors[k]);
        // SAFETY: the last lane's place was checked above.
        each!(j < 4, *unsafe { quads.get_unchecked_mut((4 * j + k) * stride) } = quarters[j].into())
    });
}

#[inline(always)]
fn quarters<S: Simd>(vector: F<S>) -> [f32x4<S>; 4] {
    let (low, high) = vector.split();
    let ((a, b), (c, d)) = (low.split(), high.split());
    [a, b, c, d]
}

/// Turns sixteen quads into four vectors of words, or back.
#[inline(always)]
pub fn transpose<S: Simd>([a, b, c, d]: [F<S>; 4]) -> [F<S>; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (zip_quarters(a, c), zip_quarters(b, d));
    let ((first, second), (third, fourth)) = (zip_quarters(ac_low, bd_low), zip_quarters(ac_high, bd_high));
    [first, second, third, fourth]
}

/// Within each quarter, (a0, b0, a1, b1) and (a2, b2, a3, b3).
#[inline(always)]
fn zip_quarters<S: Simd>(a: F<S>, b: F<S>) -> (F<S>, F<S>) {
    #[cfg(target_arch = "x86_64")]
    if let Some([low, high]) = x86::zip_quarters(a.simd.level(), a.into(), b.into()) {
        return (low.simd_into(a.simd), high.simd_into(a.simd));
    }
    let (a, b) = (quarters(a), quarters(b));
    let (low, high) = (each!(j < 4, a[j].zip_low(b[j])), each!(j < 4, a[j].zip_high(b[j])));
    (low[0].combine(low[1]).combine(low[2].combine(low[3])), high[0].combine(high[1]).combine(high[2].combine(high[3])))
}

/// The upper half of the product of each pair of unsigned 16-bit numbers.
#[inline(always)]
pub fn high_products<S: Simd>(a: I<S>, b: I<S>) -> I<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(products) = x86::high_products(a.simd.level(), a.into(), b.into()) {
        return products.simd_into(a.simd);
    }
    let (a, b): (u32x16<S>, u32x16<S>) = (a.bitcast(), b.bitcast());
    ((((a & 0xffff) * (b & 0xffff)) >> 16) | (((a >> 16) * (b >> 16)) & 0xffff_0000)).bitcast()
}

/// Starts fetching an element into the cache. The index may be out of range.
#[inline(always)]
#[cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "the intrinsic takes a pointer"))]
pub fn prefetch<T>(array: &[T], index: usize) {
    let _address = array.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults and reads nothing that the program can see, and x86-64 always has SSE.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}

/// Each quarter's word number `word`, four times over.
#[inline(always)]
pub fn spread<S: Simd>(vector: F<S>, word: usize) -> F<S> {
    vector.swizzle_dyn_within_blocks(vector.simd.i(0x0302_0100 + 0x0404_0404 * word as i32).to_bytes())
}

/// The same sixteen byte indices in each quarter.
#[inline(always)]
pub fn bytes<S: Simd>(simd: S, indices: [u8; 16]) -> u8x64<S> {
    u8x64::block_splat(indices.simd_into(simd))
}

/// The lower half of each word, in both its halves.
#[inline(always)]
pub fn twice<S: Simd>(words: I<S>) -> I<S> {
    // Where the compiler sees the order, it makes two shuffles of it.
    static ORDER: [u8; 16] = [0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 8, 9, 12, 13, 12, 13];
    words.swizzle_dyn_within_blocks(bytes(words.simd, *in_memory(&ORDER)))
}
