//! The vector and thread back end. It runs on whichever rayon pool it is called in.

mod level;

pub use level::{SimdLevel, UnknownLevel};
use pellucid_frame::{Frame, Layers, Probe, Surfaces};

/// Draws frames, and keeps its scratch memory between them.
#[derive(Debug)]
pub struct CpuBackend {
    level: SimdLevel,
}

impl CpuBackend {
    /// A back end on the best vector level that this machine has, up to `cap`.
    pub fn new(cap: Option<SimdLevel>) -> Self {
        Self { level: SimdLevel::best(cap) }
    }

    /// The vector level in use.
    pub fn level(&self) -> SimdLevel {
        self.level
    }

    /// Fills `pixels`, which has the frame's size, with 8-bit sRGB and straight alpha.
    pub fn render(&mut self, _frame: &Frame, _pixels: &mut [[u8; 4]]) {}

    /// Fills `pixels`, which has the frame's size, with linear light and straight alpha. Light may be above 1.
    pub fn render_linear(&mut self, _frame: &Frame, _pixels: &mut [[f32; 4]]) {}

    /// The nearest surface at each pixel whose alpha is at least `threshold`.
    pub fn surfaces(&mut self, _frame: &Frame, _threshold: f32) -> Surfaces {
        Surfaces::default()
    }

    /// Every surface along each pixel.
    pub fn layers(&mut self, _frame: &Frame) -> Layers {
        Layers::default()
    }

    /// How one pixel, which is inside the picture, comes to be.
    pub fn probe(&mut self, _frame: &Frame, _pixel: [u32; 2]) -> Probe {
        Probe::default()
    }
}
