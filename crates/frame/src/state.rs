//! OpenGL's per-fragment state: blending, the alpha test, the depth test and culling.

/// What a source or destination colour is multiplied by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "these are OpenGL's names")]
pub enum Factor {
    Zero,
    One,
    SrcColor,
    OneMinusSrcColor,
    DstColor,
    OneMinusDstColor,
    SrcAlpha,
    OneMinusSrcAlpha,
    DstAlpha,
    OneMinusDstAlpha,
    ConstantColor,
    OneMinusConstantColor,
    ConstantAlpha,
    OneMinusConstantAlpha,
    SrcAlphaSaturate,
}

/// How the two products combine. `Min` and `Max` ignore the factors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "these are OpenGL's names")]
pub enum Equation {
    Add,
    Subtract,
    ReverseSubtract,
    Min,
    Max,
}

/// The factors and equation for the colour channels, or for alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlendFunction {
    /// Multiplies the fragment.
    pub source: Factor,
    /// Multiplies what lies behind it.
    pub destination: Factor,
    /// Combines the two.
    pub equation: Equation,
}

impl BlendFunction {
    /// The sum of the two products.
    pub const fn sum(source: Factor, destination: Factor) -> Self {
        Self { source, destination, equation: Equation::Add }
    }
}

/// How a fragment combines with what lies behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blend {
    /// For red, green and blue.
    pub color: BlendFunction,
    /// For alpha.
    pub alpha: BlendFunction,
    /// The linear colour that the constant factors read.
    pub constant: [f32; 4],
}

impl Blend {
    const COVER: BlendFunction = BlendFunction::sum(Factor::One, Factor::OneMinusSrcAlpha);
    const KEEP: BlendFunction = BlendFunction::sum(Factor::Zero, Factor::One);
    const REPLACE: BlendFunction = BlendFunction::sum(Factor::One, Factor::Zero);

    /// The fragment replaces what lies behind it.
    pub const OFF: Self = Self::new(Self::REPLACE, Self::REPLACE);
    /// Ordinary transparency with straight alpha.
    pub const OVER: Self = Self::new(BlendFunction::sum(Factor::SrcAlpha, Factor::OneMinusSrcAlpha), Self::COVER);
    /// Transparency for colours that are already multiplied by their alpha.
    pub const PREMULTIPLIED: Self = Self::new(Self::COVER, Self::COVER);
    /// Adds light, weighted by alpha, and hides nothing.
    pub const ADD: Self = Self::new(BlendFunction::sum(Factor::SrcAlpha, Factor::One), Self::KEEP);
    /// Tints what lies behind, as a filter does.
    pub const MULTIPLY: Self = Self::new(BlendFunction::sum(Factor::DstColor, Factor::Zero), Self::KEEP);

    /// A blend whose constant colour is clear black, as in OpenGL.
    pub const fn new(color: BlendFunction, alpha: BlendFunction) -> Self {
        Self { color, alpha, constant: [0.0; 4] }
    }

    /// Whether the fragment simply replaces what lies behind it.
    pub fn is_off(&self) -> bool {
        (self.color, self.alpha) == (Self::REPLACE, Self::REPLACE)
    }
}

/// A comparison of a fragment's value, on the left, with a reference or stored value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "these are OpenGL's names")]
pub enum Compare {
    Never,
    Less,
    Equal,
    Lequal,
    Greater,
    Notequal,
    Gequal,
    Always,
}

impl Compare {
    /// Whether a value passes when it is less than, equal to, and greater than the other.
    pub const fn passes(self) -> [bool; 3] {
        let bits = self as u8;
        [bits & 1 != 0, bits & 2 != 0, bits & 4 != 0]
    }
}

/// Discards fragments by their alpha.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AlphaTest {
    /// A fragment stays if `alpha func value` holds.
    pub func: Compare,
    /// The reference value.
    pub value: f32,
}

/// The depth test and write. Depths within the tie band count as equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DepthState {
    /// With the test off, depth is not written either.
    pub test: bool,
    /// Left out, it is `Lequal` in exact order, so that the later of two tied surfaces shows, and otherwise `Less`.
    pub func: Option<Compare>,
    /// Whether a fragment that passes stores its depth.
    pub write: bool,
    /// The window depths of the near and far planes. Each is clamped to 0..1, and they may be reversed.
    pub range: [f32; 2],
}

impl Default for DepthState {
    fn default() -> Self {
        Self { test: true, func: None, write: true, range: [0.0, 1.0] }
    }
}

/// Which triangles are left out. A transform that mirrors swaps front and back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cull {
    /// Both sides are drawn.
    #[default]
    None,
    /// Those that face away.
    Back,
    /// Those that face the eye.
    Front,
}

/// All the state of one draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    /// How fragments combine with what lies behind them.
    pub blend: Blend,
    /// Comes before the depth test; a fragment that fails writes nothing.
    pub alpha_test: Option<AlphaTest>,
    /// The depth test and write.
    pub depth: DepthState,
    /// Which triangles are left out.
    pub cull: Cull,
}
