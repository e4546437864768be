//! The sRGB curve, and the two spaces in which fragments blend.

/// An sRGB-encoded value in linear light.
pub fn decode_srgb(encoded: f32) -> f32 {
    let x = f64::from(encoded);
    (if x <= 0.04045 { x / 12.92 } else { ((x + 0.055) / 1.055).powf(2.4) }) as f32
}

/// Linear light as an sRGB-encoded value.
pub fn encode_srgb(linear: f32) -> f32 {
    let x = f64::from(linear);
    (if x <= 0.003_130_8 { x * 12.92 } else { 1.055 * x.powf(1.0 / 2.4) - 0.055 }) as f32
}

/// The numbers that blending works on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BlendSpace {
    /// Linear light, which is how light adds up.
    #[default]
    Linear,
    /// sRGB-encoded values clamped at every layer, as in a classic 8-bit framebuffer.
    Srgb,
}

impl BlendSpace {
    /// A linear colour as this space holds it. Alpha is the same in both.
    pub fn convert(self, [red, green, blue, alpha]: [f32; 4]) -> [f32; 4] {
        match self {
            Self::Linear => [red, green, blue, alpha],
            Self::Srgb => [encode_srgb(red), encode_srgb(green), encode_srgb(blue), alpha],
        }
    }
}
