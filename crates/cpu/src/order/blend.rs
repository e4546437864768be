//! OpenGL's blend arithmetic.

use pellucid_frame::{Blend, BlendSpace, Equation, Factor};

use crate::plan::Compose;
use crate::simd::*;

/// One fragment blended onto each of sixteen samples.
#[derive(Clone, Copy)]
pub struct Blended<S: Simd> {
    pub source_factor: [F<S>; 4],
    pub destination_factor: [F<S>; 4],
    pub result: [F<S>; 4],
}

/// `through` is glass's transmittance.
#[inline(always)]
pub fn blend<S: Simd>(
    compose: &Compose,
    space: BlendSpace,
    source: &[F<S>; 4],
    through: &[F<S>; 4],
    destination: &[F<S>; 4],
) -> Blended<S> {
    let (one, uncovered) = (source[0].simd.f(1.0), 1.0 - source[3]);
    // Linear light may be brighter than white; alpha, and anything in a classic framebuffer, may not.
    let brightest = if space == BlendSpace::Srgb { 1.0 } else { f32::MAX };
    let ceiling = [brightest, brightest, brightest, 1.0];
    let destination_factor = match compose {
        Compose::Plain { .. } => [uncovered; 4],
        Compose::Glass => [through[0], through[1], through[2], uncovered],
        Compose::Blend(state) => return by_state(state, ceiling, source, destination),
    };
    let result = each!(k < 4, destination[k].fma(destination_factor[k], source[k]).at_most(ceiling[k]));
    Blended { source_factor: [one; 4], destination_factor, result }
}

#[inline(always)]
fn by_state<S: Simd>(state: &Blend, ceiling: [f32; 4], source: &[F<S>; 4], destination: &[F<S>; 4]) -> Blended<S> {
    let mut blended = Blended { source_factor: *source, destination_factor: *source, result: *source };
    for k in 0..4 {
        let function = if k < 3 { state.color } else { state.alpha };
        let (new, old) = (source[k].at_most(ceiling[k]), destination[k]);
        let factors = match function.equation {
            Equation::Min | Equation::Max => [new.simd.f(1.0); 2],
            _ => each!(
                n < 2,
                factor([function.source, function.destination][n], k, source, destination, &state.constant)
            ),
        };
        let result = match function.equation {
            Equation::Add => new.fma(factors[0], old * factors[1]),
            Equation::Subtract => new.fma(factors[0], -(old * factors[1])),
            Equation::ReverseSubtract => new.fma(-factors[0], old * factors[1]),
            Equation::Min => new.at_most(old),
            Equation::Max => new.at_least(old),
        };
        [blended.source_factor[k], blended.destination_factor[k]] = factors;
        blended.result[k] = result.at_least(0.0).at_most(ceiling[k]);
    }
    blended
}

#[inline(always)]
fn factor<S: Simd>(
    factor: Factor,
    channel: usize,
    source: &[F<S>; 4],
    destination: &[F<S>; 4],
    constant: &[f32; 4],
) -> F<S> {
    use Factor::*;
    let simd = source[0].simd;
    let value = match factor {
        Zero | One => simd.f(0.0),
        SrcColor | OneMinusSrcColor => source[channel],
        DstColor | OneMinusDstColor => destination[channel],
        SrcAlpha | OneMinusSrcAlpha => source[3],
        DstAlpha | OneMinusDstAlpha => destination[3],
        ConstantColor | OneMinusConstantColor => simd.f(constant[channel]),
        ConstantAlpha | OneMinusConstantAlpha => simd.f(constant[3]),
        SrcAlphaSaturate if channel < 3 => source[3].at_most(1.0 - destination[3]),
        SrcAlphaSaturate => simd.f(1.0),
    };
    match factor {
        One
        | OneMinusSrcColor
        | OneMinusDstColor
        | OneMinusSrcAlpha
        | OneMinusDstAlpha
        | OneMinusConstantColor
        | OneMinusConstantAlpha => (1.0 - value).at_least(0.0),
        _ => value,
    }
}
