//! Moves between vectors and words that have a bit for each lane.

use fearless_simd::{i16x16, i32x8};

use super::*;

/// For each byte: the numbers of its set bits, and for each bit how many are set beneath it.
static POSITIONS: [[u8; 8]; 256] = tables()[0];
#[cfg(target_arch = "x86_64")]
pub(super) static RANKS: [[u8; 8]; 256] = tables()[1];

const fn tables() -> [[[u8; 8]; 256]; 2] {
    let (mut tables, mut entry) = ([[[0; 8]; 256]; 2], 0);
    while entry < 256 * 8 {
        let (byte, bit) = (entry / 8, entry % 8);
        let rank = (byte & ((1_usize << bit) - 1)).count_ones();
        (tables[0][byte][rank as usize], tables[1][byte][bit]) = (bit as u8, rank as u8);
        entry += 1;
    }
    tables
}

/// The numbers of a mask's set bits, lowest first.
pub fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then_some(mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}

/// The same for a byte, in the first lanes.
#[inline(always)]
pub fn positions<S: Simd>(simd: S, byte: u8) -> i32x8<S> {
    const LANES: usize = 8;
    let positions = POSITIONS[usize::from(byte)];
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        return x86::widen(avx2, positions).simd_into(simd);
    }
    each!(k < LANES, i32::from(positions[k])).simd_into(simd)
}

/// The lanes in 16 bits, with saturation. The second and third quarters change places, which is the cheap way on x86.
#[inline(always)]
pub fn narrow<S: Simd>(values: I<S>) -> i16x16<S> {
    let (low, high) = values.split();
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = values.simd.level().as_avx2() {
        return x86::narrow(avx2, low.into(), high.into()).simd_into(values.simd);
    }
    let ((a, b), (c, d)) = (low.split(), high.split());
    a.saturating_narrow(c).combine(b.saturating_narrow(d))
}

/// The sign bits of the first halves of two vectors, and then those of their second halves.
#[inline(always)]
pub fn signs<S: Simd>(first: i16x16<S>, second: i16x16<S>) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = first.simd.level().as_avx2() {
        return x86::signs(avx2, first.into(), second.into());
    }
    let ((a, b), (c, d)) = (first.split(), second.split());
    a.saturating_narrow(c).combine(b.saturating_narrow(d)).simd_lt(0).to_bitmask() as i32
}

/// The first values, one in each of these lanes. The other lanes hold any of the values, and all hold the first if there
/// are no lanes.
#[inline(always)]
pub fn expand<S: Simd>(simd: S, packed: &[f32; LANES], lanes: u16) -> F<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(expanded) = x86::expand(simd.level(), packed, lanes) {
        return expanded.simd_into(simd);
    }
    F::simd_from(simd, *packed).expand_merge(M::from_bitmask(simd, lanes.into()), packed[0])
}

/// The values that lanes from 0 to 15 name.
#[inline(always)]
pub fn pick<S: Simd>(values: &F<S>, lanes: I<S>) -> F<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(picked) = x86::pick(lanes.simd.level(), (*values).into(), lanes.into()) {
        return picked.simd_into(lanes.simd);
    }
    values.swizzle_dyn((lanes * 0x0404_0404 + 0x0302_0100).to_bytes())
}
