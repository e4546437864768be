//! Seeded random geometry, looks and state.

use std::array;
use std::f64::consts::TAU;
use std::ops::Range;

use glam::{DMat3, DQuat, DVec2, DVec3};
use pellucid_frame::{
    AlphaTest, Blend, BlendFunction, Compare, Cull, DepthState, Draw, Equation, Factor, Filter, Frame, Light,
    LightKind, Material, MeshData, Projection, Sampler, State, Wrap,
};

use crate::build::{SAMPLES, draw, stage, triangles, unlit, unproject};

/// Every blend factor.
#[rustfmt::skip]
pub const FACTORS: [Factor; 15] = [
    Factor::Zero, Factor::One, Factor::SrcColor, Factor::OneMinusSrcColor, Factor::DstColor, Factor::OneMinusDstColor,
    Factor::SrcAlpha, Factor::OneMinusSrcAlpha, Factor::DstAlpha, Factor::OneMinusDstAlpha, Factor::ConstantColor,
    Factor::OneMinusConstantColor, Factor::ConstantAlpha, Factor::OneMinusConstantAlpha, Factor::SrcAlphaSaturate,
];
/// Every blend equation.
pub const EQUATIONS: [Equation; 5] =
    [Equation::Add, Equation::Subtract, Equation::ReverseSubtract, Equation::Min, Equation::Max];
/// Every comparison.
#[rustfmt::skip]
pub const COMPARISONS: [Compare; 8] = [
    Compare::Never, Compare::Less, Compare::Equal, Compare::Lequal,
    Compare::Greater, Compare::Notequal, Compare::Gequal, Compare::Always,
];
/// Every wrap mode.
pub const WRAPS: [Wrap; 5] =
    [Wrap::Repeat, Wrap::MirroredRepeat, Wrap::ClampToEdge, Wrap::ClampToBorder, Wrap::MirrorClampToEdge];

/// Kinds of triangle, which a back end may draw by different paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// From a fraction of a pixel to a few.
    Tiny,
    /// Long, and about a pixel wide.
    Thin,
    /// A good part of the picture, and often partly outside it.
    Large,
    /// Those three, and sizes between.
    Mixed,
}

/// A seeded source of scenes.
pub struct Random(pub fastrand::Rng);

impl Random {
    /// The same seed gives the same scenes.
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// A number in a range.
    pub fn within(&mut self, range: Range<f64>) -> f64 {
        range.start + self.0.f64() * (range.end - range.start)
    }

    /// True with a probability.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.0.f64() < probability
    }

    /// One of some choices.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }

    /// A point of the cube from -1 to 1.
    pub fn point(&mut self) -> DVec3 {
        DVec3::from(array::from_fn(|_| self.within(-1.0..1.0)))
    }

    /// Any rotation.
    pub fn rotation(&mut self) -> DMat3 {
        DMat3::from_quat(DQuat::from_axis_angle(self.point().normalize(), self.within(0.0..TAU)))
    }

    /// A colour whose alpha is neither 0 nor 1.
    pub fn color(&mut self) -> [f32; 4] {
        [self.0.f32(), self.0.f32(), self.0.f32(), self.within(0.1..0.9) as f32]
    }

    /// An empty frame of some size, sample count, projection and opaque background, seen from any side of the origin.
    pub fn stage(&mut self) -> Frame {
        let projection = self.pick(&[Projection::Perspective, Projection::Perspective, Projection::Orthographic]);
        let mut frame = stage([self.0.u32(40..100), self.0.u32(40..80)], projection);
        frame.view.rotation = self.rotation();
        frame.view.eye = frame.view.rotation.row(2) * 5.0;
        frame.view.center += self.point().truncate() * 5.0;
        frame.samples = self.pick(&SAMPLES);
        frame.background = [self.0.f32(), self.0.f32(), self.0.f32(), 1.0];
        frame
    }

    /// Triangles all over a frame's view, around distance 5 and tilted so that they cross.
    pub fn soup(&mut self, frame: &Frame, shape: Shape, count: usize) -> MeshData {
        let size = DVec2::from(frame.size.map(f64::from));
        let triangle = |_| {
            let side = size.max_element();
            let (tiny, thin, large) = ([self.within(0.3..3.0); 2], [side / 2.0, 0.8], [side * 0.7; 2]);
            let between = [self.within(3.0..24.0), self.within(3.0..24.0)];
            let reach = DVec2::from(match shape {
                Shape::Tiny => tiny,
                Shape::Thin => thin,
                Shape::Large => large,
                Shape::Mixed => self.pick(&[tiny, tiny, tiny, tiny, thin, between, between, large]),
            });
            let (middle, turn) =
                (size * (self.point().truncate() * 0.55 + 0.5), DVec2::from_angle(self.within(0.0..TAU)));
            let (distance, tilt) = (self.within(4.0..6.0), self.point().truncate() * 1.2 / side);
            array::from_fn::<_, 3, _>(|_| {
                let offset = turn.rotate(self.point().truncate() * reach);
                unproject(&frame.view, middle + offset, distance + tilt.dot(offset)).as_vec3().to_array()
            })
        };
        triangles((0..count).flat_map(triangle).collect())
    }

    /// An unlit soup that blends over what is behind it, with a colour for each triangle.
    pub fn confetti(&mut self, frame: &Frame, shape: Shape, count: usize) -> Draw {
        let colors = (0..count).flat_map(|_| [self.color(); 3]).collect();
        draw(MeshData { colors, ..self.soup(frame, shape, count) }, unlit([1.0; 4]))
    }

    /// Any factors, equations and constant.
    pub fn blend(&mut self) -> Blend {
        let mut function = || BlendFunction {
            source: self.pick(&FACTORS),
            destination: self.pick(&FACTORS),
            equation: if self.chance(0.4) { Equation::Add } else { self.pick(&EQUATIONS) },
        };
        let (color, alpha) = (function(), function());
        Blend { color, alpha: self.pick(&[color, alpha]), constant: self.color() }
    }

    /// Any state, leaning to those that leave something to see.
    pub fn state(&mut self) -> State {
        let (any, preset) =
            (self.blend(), self.pick(&[Blend::OVER, Blend::PREMULTIPLIED, Blend::ADD, Blend::MULTIPLY]));
        let ends = [self.within(-0.2..1.2) as f32, self.within(-0.2..1.2) as f32];
        let depth = DepthState {
            test: self.chance(0.85),
            func: self.chance(0.6).then(|| self.pick(&COMPARISONS)),
            write: self.chance(0.7),
            range: self.pick(&[[0.0, 1.0], [0.0, 1.0], [0.0, 1.0], [1.0, 0.0], ends]),
        };
        State {
            blend: self.pick(&[any, any, any, preset, Blend::OFF]),
            alpha_test: self.chance(0.3).then(|| AlphaTest { func: self.pick(&COMPARISONS), value: self.color()[3] }),
            depth,
            cull: self.pick(&[Cull::None, Cull::None, Cull::Back, Cull::Front]),
        }
    }

    /// Any filters and wrap modes.
    pub fn sampler(&mut self) -> Sampler {
        let [magnify, minify, mip] = array::from_fn(|_| self.pick(&[Filter::Nearest, Filter::Linear]));
        Sampler { magnify, minify, mip: self.chance(0.67).then_some(mip), wrap: [self.pick(&WRAPS), self.pick(&WRAPS)] }
    }

    /// A lit, translucent metal or non-metal that may glow.
    pub fn material(&mut self) -> Material {
        let (partly, glow) = (self.0.f32(), self.point().abs().as_vec3() * 0.3);
        Material {
            color: self.color(),
            metallic: self.pick(&[0.0, 1.0, partly]),
            roughness: self.within(0.25..1.0) as f32,
            ior: self.pick(&[1.5, 1.5, 1.2, 2.4]),
            emissive: self.pick(&[[0.0; 3], glow.to_array()]),
            ..Material::default()
        }
    }

    /// A light of any kind that shines on the origin from 4 away.
    pub fn light(&mut self) -> Light {
        let (way, spot) =
            (self.point().normalize(), LightKind::Spot { inner: 5.0, outer: self.within(10.0..40.0) as f32 });
        let kind = self.pick(&[LightKind::Directional, LightKind::Point, spot]);
        let color = (self.point().abs() * if kind == LightKind::Directional { 3.0 } else { 40.0 }).as_vec3().to_array();
        Light { kind, position: way * -4.0, direction: way.as_vec3(), color, range: self.pick(&[f32::INFINITY, 5.0]) }
    }
}
