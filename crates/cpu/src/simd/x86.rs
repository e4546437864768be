//! The few instructions of AVX2 and AVX-512 that the portable vectors do not offer.

use std::arch::asm;
use std::arch::x86_64::*;

use bytemuck::cast;
use fearless_simd::{Level, kernel};

use super::{Quad, each};

type Words = [i32; 16];

/// Defines a function from what it does on each of the two levels. It gives `None` on any other.
macro_rules! on_both {
    (fn $name:ident($($argument:ident: $kind:ty),*) -> $result:ty { avx512 => $wide:block avx2 => $narrow:block }) => {
        #[inline(always)]
        pub fn $name(level: Level, $($argument: $kind),*) -> Option<$result> {
            kernel!(#[inline(always)] fn wide(level: Avx512, $($argument: $kind),*) -> $result { $wide });
            kernel!(#[inline(always)] fn narrow(level: Avx2, $($argument: $kind),*) -> $result { $narrow });
            match (level.as_avx512(), level.as_avx2()) {
                (Some(avx512), _) => Some(wide(avx512, $($argument),*)),
                (_, Some(avx2)) => Some(narrow(avx2, $($argument),*)),
                _ => None,
            }
        }
    };
}

on_both! {
    fn zip_quarters(a: [f32; 16], b: [f32; 16]) -> [[f32; 16]; 2] {
        avx512 => { cast([_mm512_unpacklo_ps(cast(a), cast(b)), _mm512_unpackhi_ps(cast(a), cast(b))]) }
        avx2 => {
            let ([a0, a1], [b0, b1]): ([__m256; 2], [__m256; 2]) = (cast(a), cast(b));
            let low = [_mm256_unpacklo_ps(a0, b0), _mm256_unpacklo_ps(a1, b1)];
            cast([low, [_mm256_unpackhi_ps(a0, b0), _mm256_unpackhi_ps(a1, b1)]])
        }
    }
}

on_both! {
    fn high_products(a: Words, b: Words) -> Words {
        avx512 => { cast(_mm512_mulhi_epu16(cast(a), cast(b))) }
        avx2 => {
            let ([a0, a1], [b0, b1]): ([__m256i; 2], [__m256i; 2]) = (cast(a), cast(b));
            cast([_mm256_mulhi_epu16(a0, b0), _mm256_mulhi_epu16(a1, b1)])
        }
    }
}

on_both! {
    fn pick(values: [f32; 16], lanes: Words) -> [f32; 16] {
        avx512 => { cast(_mm512_permutexvar_ps(cast(lanes), cast(values))) }
        avx2 => {
            let (values, lanes): ([__m256; 2], [__m256i; 2]) = (cast(values), cast(lanes));
            cast(each!(k < 2, {
                let [low, high] = each!(n < 2, _mm256_permutevar8x32_ps(values[n], lanes[k]));
                _mm256_blendv_ps(low, high, cast(_mm256_slli_epi32::<28>(lanes[k])))
            }))
        }
    }
}

on_both! {
    fn expand(packed: &[f32; 16], lanes: u16) -> [f32; 16] {
        avx512 => { cast(_mm512_permutexvar_ps(_mm512_maskz_expand_epi32(lanes, cast(std::array::from_fn::<_, 16, _>(|lane| lane as i32))), cast(*packed))) }
        avx2 => {
            let (starts, masks) = ([0, (lanes as u8).count_ones() as usize], lanes.to_le_bytes());
            cast(each!(k < 2, {
                let ranks = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(cast(super::bits::RANKS[usize::from(masks[k])])));
                let words: [f32; 8] = *packed[starts[k]..].first_chunk().expect("a byte has at most eight bits");
                _mm256_permutevar8x32_ps(cast(words), ranks)
            }))
        }
    }
}

kernel!(
    /// A blend of a broadcast. Left alone, the compiler inserts the second quad, which on AMD's processors competes
    /// with the shuffles that always follow.
    #[inline(always)]
    #[expect(unsafe_code, reason = "only assembly hides the broadcast from the compiler")]
    pub fn join(level: Avx2, first: Quad, second: Quad) -> [f32; 8] {
        let (mut low, mut both) = (_mm256_zextps128_ps256(cast(first)), _mm256_set_m128(cast(second), cast(second)));
        // SAFETY: the assembly is empty.
        unsafe {
            asm!("/* {0} {1} */", inout(ymm_reg) low, inout(ymm_reg) both, options(pure, nomem, nostack, preserves_flags));
        }
        cast(_mm256_blend_ps::<0x0f>(both, low))
    }
);

kernel!(
    #[inline(always)]
    pub fn widen(level: Avx2, bytes: [u8; 8]) -> [i32; 8] {
        cast(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(cast(bytes))))
    }
);

kernel!(
    #[inline(always)]
    pub fn narrow(level: Avx2, low: [i32; 8], high: [i32; 8]) -> [i16; 16] {
        cast(_mm256_packs_epi32(cast(low), cast(high)))
    }
);

kernel!(
    #[inline(always)]
    pub fn signs(level: Avx2, first: [i16; 16], second: [i16; 16]) -> i32 {
        _mm256_movemask_epi8(_mm256_packs_epi16(cast(first), cast(second)))
    }
);
