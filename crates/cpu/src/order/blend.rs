//! OpenGL's blend arithmetic.

use pellucid_frame::{Blend, BlendFunction, BlendSpace, Equation, Factor};

use crate::plan::{Compose, DrawPlan, Plan, Purpose};
use crate::simd::*;

/// One fragment blended onto each of sixteen samples.
#[derive(Clone, Copy)]
pub struct Blended<S: Simd> {
    pub source_factor: [F<S>; 4],
    pub destination_factor: [F<S>; 4],
    pub result: [F<S>; 4],
}

/// Whether a draw's state has the form `behind * (1 - cover) + light` with a cover for each channel, and never clamps.
pub fn is_tint(plan: &Plan, draw: &DrawPlan) -> bool {
    use Factor::*;
    let reads_destination =
        |factor| matches!(factor, DstColor | OneMinusDstColor | DstAlpha | OneMinusDstAlpha | SrcAlphaSaturate);
    let has_form = match draw.compose {
        Compose::Plain { .. } | Compose::Glass => true,
        Compose::Blend(Blend { color, alpha, constant }) => {
            color.equation == Equation::Add
                && (color.source == DstColor || !reads_destination(color.source))
                && !reads_destination(color.destination)
                && constant.iter().all(|&channel| channel >= 0.0)
                && (plan.background[3] >= 1.0 || alpha == Blend::OVER.alpha)
        }
    };
    has_form && plan.purpose == Purpose::Picture && plan.blend_space == BlendSpace::Linear
}

/// The light and alpha of fragments whose state [`is_tint`], and their covers.
#[inline(always)]
pub fn as_tint<S: Simd>(compose: &Compose, source: &[F<S>; 4], through: &[F<S>; 3]) -> ([F<S>; 4], [F<S>; 3]) {
    match compose {
        Compose::Plain { .. } => (*source, [source[3]; 3]),
        Compose::Glass => (*source, each!(k < 3, 1.0 - through[k])),
        Compose::Blend(state) => {
            let operands = Operands { source, destination: &[source[0].simd.f(0.0); 4], constant: &state.constant };
            let [[red, green, blue], _, kept] = operands.combine::<0, 3>(state.color, f32::MAX);
            let multiplies = M::splat(red.simd, state.color.source == Factor::DstColor);
            ([red, green, blue, source[3]], each!(k < 3, 1.0 - (kept[k] + source[k].only(multiplies))))
        }
    }
}

/// `through` is glass's transmittance.
#[inline(always)]
pub fn blend<S: Simd>(
    compose: &Compose,
    space: BlendSpace,
    source: &[F<S>; 4],
    through: &[F<S>; 3],
    destination: &[F<S>; 4],
) -> Blended<S> {
    let (one, uncovered) = (source[0].simd.f(1.0), 1.0 - source[3]);
    // Linear light may be brighter than white; alpha, and anything in a classic framebuffer, may not.
    let brightest = if space == BlendSpace::Srgb { 1.0 } else { f32::MAX };
    let ceiling = [brightest, brightest, brightest, 1.0];
    let destination_factor = match compose {
        Compose::Plain { .. } => [uncovered; 4],
        Compose::Glass => [through[0], through[1], through[2], uncovered],
        Compose::Blend(state) => return by_state(state, brightest, source, destination),
    };
    let result = each!(k < 4, destination[k].fma(destination_factor[k], source[k]).at_most(ceiling[k]));
    Blended { source_factor: [one; 4], destination_factor, result }
}

#[inline(always)]
fn by_state<S: Simd>(state: &Blend, brightest: f32, source: &[F<S>; 4], destination: &[F<S>; 4]) -> Blended<S> {
    let operands = Operands { source, destination, constant: &state.constant };
    let ([[red, green, blue], source_color, destination_color], [[alpha], [source_alpha], [destination_alpha]]) =
        (operands.combine::<0, 3>(state.color, brightest), operands.combine::<3, 1>(state.alpha, 1.0));
    Blended {
        source_factor: [source_color[0], source_color[1], source_color[2], source_alpha],
        destination_factor: [destination_color[0], destination_color[1], destination_color[2], destination_alpha],
        result: [red, green, blue, alpha],
    }
}

struct Operands<'a, S: Simd> {
    source: &'a [F<S>; 4],
    destination: &'a [F<S>; 4],
    constant: &'a [f32; 4],
}

impl<S: Simd> Operands<'_, S> {
    /// The result and the two factors, for `COUNT` channels from `FIRST` on.
    #[inline(always)]
    fn combine<const FIRST: usize, const COUNT: usize>(
        &self,
        function: BlendFunction,
        ceiling: f32,
    ) -> [[F<S>; COUNT]; 3] {
        let (new, old) =
            (each!(k < COUNT, self.source[FIRST + k].at_most(ceiling)), each!(k < COUNT, self.destination[FIRST + k]));
        let mut factors = [[new[0].simd.f(1.0); COUNT]; 2];
        let result = match function.equation {
            Equation::Min => each!(k < COUNT, new[k].at_most(old[k])),
            Equation::Max => each!(k < COUNT, new[k].at_least(old[k])),
            equation => {
                factors =
                    [self.factor::<FIRST, COUNT>(function.source), self.factor::<FIRST, COUNT>(function.destination)];
                let signs = each!(
                    n < 2,
                    if equation == [Equation::ReverseSubtract, Equation::Subtract][n] { -1.0 } else { 1.0 }
                );
                each!(k < COUNT, (new[k] * signs[0]).fma(factors[0][k], old[k] * signs[1] * factors[1][k]))
            }
        };
        [each!(k < COUNT, result[k].at_least(0.0).at_most(ceiling)), factors[0], factors[1]]
    }

    #[inline(always)]
    fn factor<const FIRST: usize, const COUNT: usize>(&self, factor: Factor) -> [F<S>; COUNT] {
        use Factor::*;
        let (simd, Self { source, destination, constant }) = (self.source[0].simd, self);
        let value = match factor {
            Zero | One => [simd.f(0.0); COUNT],
            SrcColor | OneMinusSrcColor => each!(k < COUNT, source[FIRST + k]),
            DstColor | OneMinusDstColor => each!(k < COUNT, destination[FIRST + k]),
            SrcAlpha | OneMinusSrcAlpha => [source[3]; COUNT],
            DstAlpha | OneMinusDstAlpha => [destination[3]; COUNT],
            ConstantColor | OneMinusConstantColor => each!(k < COUNT, simd.f(constant[FIRST + k])),
            ConstantAlpha | OneMinusConstantAlpha => [simd.f(constant[3]); COUNT],
            SrcAlphaSaturate if FIRST < 3 => [source[3].at_most(1.0 - destination[3]); COUNT],
            SrcAlphaSaturate => [simd.f(1.0); COUNT],
        };
        match factor {
            One
            | OneMinusSrcColor
            | OneMinusDstColor
            | OneMinusSrcAlpha
            | OneMinusDstAlpha
            | OneMinusConstantColor
            | OneMinusConstantAlpha => {
                each!(k < COUNT, (1.0 - value[k]).at_least(0.0))
            }
            _ => value,
        }
    }
}
