//! The one place that chooses the back end which the tests hold to their answers.

use std::env;
use std::sync::LazyLock;

use pellucid_cpu::CpuBackend;
use pellucid_frame::{Frame, Layers, Probe, Surfaces};
use pellucid_gpu::{Gpu, GpuBackend};

/// A back end under test. Any error fails the test.
#[expect(missing_docs, clippy::large_enum_variant, reason = "the names say it, and a test holds one or two")]
pub enum Backend {
    Cpu(CpuBackend),
    Gpu(GpuBackend),
}

/// The GPU if `PELLUCID_BACKEND` is `gpu`; otherwise the CPU, on the best vector level that `PELLUCID_SIMD` allows.
pub fn backend() -> Backend {
    match env::var("PELLUCID_BACKEND").as_deref() {
        Ok("gpu") => Backend::Gpu(GpuBackend::new(gpu())),
        Ok("cpu") | Err(_) => Backend::Cpu(cpu()),
        Ok(other) => panic!("PELLUCID_BACKEND is cpu or gpu, not {other}"),
    }
}

/// The machine's GPU, which all tests share so that each shader is compiled once.
pub fn gpu() -> Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open().expect("the tests need a GPU driver"));
    GPU.clone()
}

fn cpu() -> CpuBackend {
    CpuBackend::new(env::var("PELLUCID_SIMD").ok().map(|name| name.parse().expect("PELLUCID_SIMD names a level")))
}

#[expect(missing_docs, reason = "these are the back ends' own methods")]
impl Backend {
    pub fn render(&mut self, frame: &Frame, pixels: &mut [[u8; 4]]) {
        match self {
            Self::Cpu(cpu) => cpu.render(frame, pixels),
            Self::Gpu(gpu) => gpu.render(frame, pixels).unwrap_or_else(|error| panic!("{error}")),
        }
    }

    pub fn render_linear(&mut self, frame: &Frame, pixels: &mut [[f32; 4]]) {
        match self {
            Self::Cpu(cpu) => cpu.render_linear(frame, pixels),
            Self::Gpu(gpu) => gpu.render_linear(frame, pixels).unwrap_or_else(|error| panic!("{error}")),
        }
    }

    pub fn surfaces(&mut self, frame: &Frame, threshold: f32) -> Surfaces {
        match self {
            Self::Cpu(cpu) => cpu.surfaces(frame, threshold),
            Self::Gpu(gpu) => gpu.surfaces(frame, threshold).unwrap_or_else(|error| panic!("{error}")),
        }
    }

    /// Only the CPU gives layers and probes. Tests hold them to the pictures of the back end under test.
    pub fn layers(&mut self, frame: &Frame) -> Layers {
        cpu().layers(frame)
    }

    pub fn probe(&mut self, frame: &Frame, pixel: [u32; 2]) -> Probe {
        cpu().probe(frame, pixel)
    }
}
