//! The GPU back end, as a renderer and its siblings use it.

use std::sync::{Arc, Mutex, PoisonError};

use pellucid_core::Stage;
use pellucid_frame::{Frame, Surfaces};
use pellucid_gpu::{Gpu, GpuBackend, Started};

use super::Adapter;
use crate::{Error, Result};

/// Siblings draw at the same time, so each takes less scratch memory than a renderer alone.
const SIBLING_BUDGET: u64 = 128 << 20;

impl From<pellucid_gpu::Error> for Error {
    fn from(error: pellucid_gpu::Error) -> Self {
        Self::System(error.to_string())
    }
}

/// Opens the GPU once for a renderer and all its siblings.
#[derive(Debug, Default)]
pub struct Driver {
    gpu: Arc<Mutex<Option<Gpu>>>,
    is_sibling: bool,
}

impl Driver {
    pub fn sibling(&self) -> Self {
        Self { gpu: self.gpu.clone(), is_sibling: true }
    }

    /// Ready for a new shot: the one that is given, unless it has failed.
    pub fn open(&self, earlier: Option<OpenGpu>) -> Result<OpenGpu> {
        if let Some(earlier) = earlier.filter(|earlier| earlier.backend.gpu().check().is_ok()) {
            return Ok(OpenGpu { ahead: None, ..earlier });
        }
        let mut shared = self.gpu.lock().unwrap_or_else(PoisonError::into_inner);
        let working = shared.take().filter(|gpu| gpu.check().is_ok());
        let gpu = shared.insert(working.map_or_else(Gpu::open, Ok)?).clone();
        let backend = if self.is_sibling { GpuBackend::with_budget(gpu, SIBLING_BUDGET) } else { GpuBackend::new(gpu) };
        Ok(OpenGpu { backend, ahead: None })
    }
}

#[derive(Debug)]
pub struct OpenGpu {
    backend: GpuBackend,
    /// The frame of this shot that is expected next, under its number.
    ahead: Option<(u32, Frame, Started)>,
}

impl OpenGpu {
    pub fn adapter(&self) -> Adapter {
        Adapter { name: self.backend.gpu().name(), is_emulated: self.backend.gpu().is_emulated() }
    }

    pub fn render(&mut self, frame: &Frame, pixels: &mut [[u8; 4]]) -> Result<()> {
        Ok(self.backend.render(frame, pixels)?)
    }

    pub fn render_in_turn(&mut self, stage: &Stage, index: u32, pixels: &mut [[u8; 4]]) -> Result<()> {
        let expected = self.ahead.take().filter(|ahead| ahead.0 == index);
        let mut start = |index| -> Result<_> {
            let frame = stage.frame(index)?;
            let started = self.backend.start(&frame)?;
            Ok((index, frame, started))
        };
        let (_, frame, started) = expected.map_or_else(|| start(index), Ok)?;
        self.ahead = (index + 1 < stage.frames()).then(|| start(index + 1)).transpose()?;
        Ok(self.backend.finish(started, &frame, pixels)?)
    }

    pub fn render_linear(&mut self, frame: &Frame, pixels: &mut [[f32; 4]]) -> Result<()> {
        Ok(self.backend.render_linear(frame, pixels)?)
    }

    pub fn surfaces(&mut self, frame: &Frame, threshold: f32) -> Result<Surfaces> {
        Ok(self.backend.surfaces(frame, threshold)?)
    }
}
