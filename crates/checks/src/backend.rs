//! The one place that chooses the back end which the tests hold to their answers.

use pellucid_cpu::CpuBackend;

/// The back end under test, on the best vector level that `PELLUCID_SIMD` allows.
pub fn backend() -> CpuBackend {
    CpuBackend::new(std::env::var("PELLUCID_SIMD").ok().map(|name| name.parse().expect("PELLUCID_SIMD names a level")))
}
