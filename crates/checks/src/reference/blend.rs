//! OpenGL's blend equation.

use glam::DVec4;
use pellucid_frame::{Blend, BlendFunction, BlendSpace, Equation, Factor};

use super::in_space;

/// What a sample holds after a fragment.
pub(super) fn apply(blend: &Blend, space: BlendSpace, source: DVec4, destination: DVec4) -> DVec4 {
    // Linear light may pass 1, but neither it nor a factor is ever negative.
    let brightest = if space == BlendSpace::Srgb { 1.0 } else { f64::INFINITY };
    let limit = |color: DVec4| color.clamp(DVec4::ZERO, DVec4::splat(brightest).with_w(1.0));
    let (source, constant) = (limit(source), limit(in_space(space, blend.constant)));
    let factor = |factor| match factor {
        Factor::Zero => DVec4::ZERO,
        Factor::One => DVec4::ONE,
        Factor::SrcColor => source,
        Factor::OneMinusSrcColor => 1.0 - source,
        Factor::DstColor => destination,
        Factor::OneMinusDstColor => 1.0 - destination,
        Factor::SrcAlpha => DVec4::splat(source.w),
        Factor::OneMinusSrcAlpha => DVec4::splat(1.0 - source.w),
        Factor::DstAlpha => DVec4::splat(destination.w),
        Factor::OneMinusDstAlpha => DVec4::splat(1.0 - destination.w),
        Factor::ConstantColor => constant,
        Factor::OneMinusConstantColor => 1.0 - constant,
        Factor::ConstantAlpha => DVec4::splat(constant.w),
        Factor::OneMinusConstantAlpha => DVec4::splat(1.0 - constant.w),
        Factor::SrcAlphaSaturate => DVec4::splat(source.w.min(1.0 - destination.w)).with_w(1.0),
    };
    let combine = |function: BlendFunction| {
        let (front, back) =
            (source * limit(factor(function.source)), destination * limit(factor(function.destination)));
        match function.equation {
            Equation::Add => front + back,
            Equation::Subtract => front - back,
            Equation::ReverseSubtract => back - front,
            Equation::Min => source.min(destination),
            Equation::Max => source.max(destination),
        }
    };
    limit(combine(blend.color).with_w(combine(blend.alpha).w))
}
