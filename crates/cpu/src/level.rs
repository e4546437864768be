//! The vector instruction sets that the kernels are compiled for.

use std::fmt;
use std::str::FromStr;

use fearless_simd::Level;

use crate::engine::{AnyEngine, Engine};

/// A vector instruction set. Every level gives the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SimdLevel {
    /// What every processor of the target has. On 64-bit Arm that is the same as [`SimdLevel::Neon`].
    Portable,
    /// 64-bit Arm.
    Neon,
    /// x86-64 with AVX2 and FMA.
    Avx2,
    /// x86-64 with Ice Lake's AVX-512 or later.
    Avx512,
}

/// A name that is not a [`SimdLevel`]'s.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a vector level: use portable, neon, avx2 or avx512")]
pub struct UnknownLevel(String);

impl SimdLevel {
    const ALL: [Self; 4] = [Self::Portable, Self::Neon, Self::Avx2, Self::Avx512];

    /// The levels that this machine has, slowest first.
    pub fn available() -> Vec<Self> {
        let detected = Level::new();
        let has = |level: &Self| match level {
            Self::Portable => true,
            #[cfg(target_arch = "aarch64")]
            Self::Neon => detected.as_neon().is_some(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => detected.as_avx2().is_some(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => detected.as_avx512().is_some(),
            _ => false,
        };
        Self::ALL.into_iter().filter(has).collect()
    }

    pub(crate) fn best(cap: Option<Self>) -> Self {
        Self::available().into_iter().rfind(|&level| cap.is_none_or(|cap| level <= cap)).unwrap_or(Self::Portable)
    }

    /// The kernels for this level, which the machine has.
    pub(crate) fn engine(self) -> Box<dyn AnyEngine> {
        fn on<S: fearless_simd::Simd>(token: Option<S>) -> Box<dyn AnyEngine> {
            Box::new(Engine::new(token.expect("the level was detected")))
        }
        let detected = Level::new();
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => on(detected.as_avx512()),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => on(detected.as_avx2()),
            #[cfg(target_arch = "x86_64")]
            _ => on(detected.as_sse2()),
            #[cfg(target_arch = "aarch64")]
            _ => on(detected.as_neon()),
            #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
            _ => on(Some(fearless_simd::Fallback::new())),
        }
    }

    /// The name that `PELLUCID_SIMD` takes.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Neon => "neon",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for SimdLevel {
    type Err = UnknownLevel;

    fn from_str(name: &str) -> Result<Self, UnknownLevel> {
        let named = |level: &Self| level.name().eq_ignore_ascii_case(name.trim());
        Self::ALL.into_iter().find(named).ok_or_else(|| UnknownLevel(name.to_owned()))
    }
}
