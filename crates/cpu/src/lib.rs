//! The vector and thread back end. It runs on whichever rayon pool it is called in.
//!
//! A frame goes through [`pellucid_frame::plan`], [`front`], and then for each tile [`tile`], [`shade`] and [`order`].
#![allow(rustdoc::private_intra_doc_links, reason = "the overview is for readers of the source")]

mod bands;
mod engine;
mod front;
mod grid;
mod layers;
mod level;
mod order;
mod pages;
mod schedule;
mod shade;
mod simd;
mod tile;

use std::fmt;

use engine::AnyEngine;
pub use level::{SimdLevel, UnknownLevel};
use pellucid_frame::{Frame, Layers, Probe, Surfaces, plan};

/// Draws frames, and keeps its scratch memory between them.
pub struct CpuBackend {
    level: SimdLevel,
    engine: Box<dyn AnyEngine>,
}

impl fmt::Debug for CpuBackend {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("CpuBackend").field("level", &self.level).finish_non_exhaustive()
    }
}

impl CpuBackend {
    /// A back end on the best vector level that this machine has, up to `cap`.
    pub fn new(cap: Option<SimdLevel>) -> Self {
        let level = SimdLevel::best(cap);
        Self { level, engine: level.engine() }
    }

    /// The vector level in use.
    pub fn level(&self) -> SimdLevel {
        self.level
    }

    /// Fills `pixels`, which has the frame's size, with 8-bit sRGB and straight alpha.
    pub fn render(&mut self, frame: &Frame, pixels: &mut [[u8; 4]]) {
        self.engine.render(frame, pixels);
    }

    /// Fills `pixels`, which has the frame's size, with linear light and straight alpha. Light may be above 1.
    pub fn render_linear(&mut self, frame: &Frame, pixels: &mut [[f32; 4]]) {
        self.engine.render_linear(frame, pixels);
    }

    /// The nearest surface at each pixel whose alpha is at least `threshold`.
    pub fn surfaces(&mut self, frame: &Frame, threshold: f32) -> Surfaces {
        self.engine.surfaces(frame, threshold)
    }

    /// Every surface along each pixel.
    pub fn layers(&mut self, frame: &Frame) -> Layers {
        self.engine.layers(frame)
    }

    /// How one pixel, which is inside the picture, comes to be.
    pub fn probe(&mut self, frame: &Frame, pixel: [u32; 2]) -> Probe {
        self.engine.probe(frame, pixel)
    }
}
