//! Powers and logarithms from polynomials, which round the same way on every level.

use super::*;

/// Lowest power first.
#[inline(always)]
fn polynomial<S: Simd, const TERMS: usize>(x: F<S>, coefficients: [f32; TERMS]) -> F<S> {
    let mut sum = x.simd.f(coefficients[TERMS - 1]);
    for &coefficient in coefficients[..TERMS - 1].iter().rev() {
        sum = sum.fma(x, coefficient);
    }
    sum
}

/// Clamps to 0..1 and encodes, to within a seventieth of an 8-bit step.
#[inline(always)]
pub fn encode_srgb<S: Simd>(linear: F<S>) -> F<S> {
    // A polynomial in the square root. Its even and odd powers are apart, so that neither has to wait for the root.
    const EVEN: [f32; 5] = [-0.044540253, -2.7987728, -20.245333, -26.641684, -2.8111546];
    const ODD: [f32; 4] = [1.6517934, 8.936721, 29.669018, 13.283935];
    let x = linear.unit();
    x.simd_gt(0.0031308).select(x.sqrt().fma(polynomial(x, ODD), polynomial(x, EVEN)), x * 12.92)
}

/// Clamps to 0..1 and decodes.
#[inline(always)]
pub fn decode_srgb<S: Simd>(encoded: F<S>) -> F<S> {
    let x = encoded.unit();
    x.simd_gt(0.04045).select(exp2(log2(x.fma(1.0 / 1.055, 0.055 / 1.055)) * 2.4), x * (1.0 / 12.92)).at_most(1.0)
}

/// Within 4 parts in a million, for powers from -120 to 120.
#[inline(always)]
pub fn exp2<S: Simd>(power: F<S>) -> F<S> {
    let power = power.at_least(-120.0).at_most(120.0);
    let whole = power.floor();
    let fraction = polynomial(power - whole, [1.0000036, 0.6929696, 0.24162124, 0.05171778, 0.01368399]);
    (fraction.bits() + (whole.int() << 23)).as_float()
}

/// Within a millionth, for normal positive numbers.
#[inline(always)]
pub fn log2<S: Simd>(x: F<S>) -> F<S> {
    use std::f32::consts::{FRAC_1_SQRT_2, LOG2_E};
    let exponent = (x.bits() - FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let mantissa = (x.bits() - (exponent << 23)).as_float();
    // The series of the inverse hyperbolic tangent.
    let t = (mantissa - 1.0) / (mantissa + 1.0);
    let series = polynomial(t * t, [2.0 * LOG2_E, 2.0 / 3.0 * LOG2_E, 2.0 / 5.0 * LOG2_E, 2.0 / 7.0 * LOG2_E]);
    series.fma(t, exponent.float())
}
