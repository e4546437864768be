//! Sends each frame to the back end that the options chose. Neither ever stands in for the other.

#[cfg_attr(not(feature = "gpu"), path = "no_gpu.rs")]
mod gpu;

use pellucid_core::{Backend, Stage};
use pellucid_cpu::{CpuBackend, SimdLevel};
use pellucid_frame::{Frame, Layers, Probe, Surfaces};

use self::gpu::{Driver, OpenGpu};
use crate::{Error, Result};

/// The GPU that a renderer draws on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Adapter {
    /// With the interface to it, such as `Apple M2 (Metal)`.
    pub name: String,
    /// Whether the driver is software that only plays a GPU, which is far slower than the CPU back end.
    pub is_emulated: bool,
}

#[derive(Debug)]
pub(crate) struct Backends {
    cpu: CpuBackend,
    driver: Driver,
    /// It stays open while the CPU is chosen, and keeps its geometry and textures.
    gpu: Option<OpenGpu>,
    chosen: Backend,
}

impl Backends {
    pub fn new(cap: Option<SimdLevel>) -> Self {
        Self { cpu: CpuBackend::new(cap), driver: Driver::default(), gpu: None, chosen: Backend::Cpu }
    }

    /// With scratch memory of its own, on the same vector level and GPU.
    pub fn sibling(&self) -> Self {
        Self { driver: self.driver.sibling(), ..Self::new(Some(self.level())) }
    }

    /// Starts a shot. The GPU's drivers load only now, and a GPU that has failed is opened again.
    pub fn choose(&mut self, backend: Backend) -> Result<()> {
        if backend == Backend::Gpu {
            self.gpu = Some(self.driver.open(self.gpu.take())?);
        }
        self.chosen = backend;
        Ok(())
    }

    pub fn level(&self) -> SimdLevel {
        self.cpu.level()
    }

    pub fn adapter(&self) -> Option<Adapter> {
        self.gpu.as_ref().filter(|_| self.chosen == Backend::Gpu).map(OpenGpu::adapter)
    }

    fn run<I, T>(
        &mut self,
        input: I,
        on_cpu: impl FnOnce(&mut CpuBackend, I) -> T,
        on_gpu: impl FnOnce(&mut OpenGpu, I) -> Result<T>,
    ) -> Result<T> {
        match (self.chosen, &mut self.gpu) {
            (Backend::Gpu, Some(gpu)) => on_gpu(gpu, input),
            _ => Ok(on_cpu(&mut self.cpu, input)),
        }
    }

    pub fn render(&mut self, frame: &Frame, pixels: &mut [[u8; 4]]) -> Result<()> {
        self.run(pixels, |cpu, pixels| cpu.render(frame, pixels), |gpu, pixels| gpu.render(frame, pixels))
    }

    /// As `render`, for a caller that will ask for the next frame next. A GPU starts on that one already.
    pub fn render_in_turn(&mut self, stage: &Stage, index: u32, pixels: &mut [[u8; 4]]) -> Result<()> {
        match (self.chosen, &mut self.gpu) {
            (Backend::Gpu, Some(gpu)) => gpu.render_in_turn(stage, index, pixels),
            _ => self.render(&stage.frame(index)?, pixels),
        }
    }

    pub fn render_linear(&mut self, frame: &Frame, pixels: &mut [[f32; 4]]) -> Result<()> {
        self.run(pixels, |cpu, pixels| cpu.render_linear(frame, pixels), |gpu, pixels| gpu.render_linear(frame, pixels))
    }

    pub fn surfaces(&mut self, frame: &Frame, threshold: f32) -> Result<Surfaces> {
        self.run(frame, |cpu, frame| cpu.surfaces(frame, threshold), |gpu, frame| gpu.surfaces(frame, threshold))
    }

    /// Fails unless the chosen back end gives layers.
    pub fn check_layers(&self) -> Result<()> {
        match self.chosen {
            Backend::Cpu => Ok(()),
            Backend::Gpu => Err(Error::option("backend", "only cpu gives the layers output")),
        }
    }

    pub fn layers(&mut self, frame: &Frame) -> Result<Layers> {
        self.check_layers().map(|()| self.cpu.layers(frame))
    }

    /// A probe explains a pixel rather than draws it, so the CPU's serves either back end.
    pub fn probe(&mut self, frame: &Frame, pixel: [u32; 2]) -> Probe {
        self.cpu.probe(frame, pixel)
    }
}
