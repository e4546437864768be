//! Why the GPU gave no picture.

/// A value, or why the GPU gave none.
pub type Result<T> = std::result::Result<T, Error>;

/// Why the GPU gave no picture.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No driver offers an adapter.
    #[error("no GPU was found: install its Vulkan, Metal or Direct3D 12 driver, or use the cpu back end")]
    NoAdapter,
    /// The driver stopped, or the GPU was removed or reset.
    #[error("the GPU stopped working: {0}")]
    Lost(String),
    /// The driver had no memory to give.
    #[error("the GPU is out of memory")]
    OutOfMemory,
    /// Something that cannot be split is beyond the adapter's limits.
    #[error("this GPU holds at most {limit} {what}, and the frame has {needed}; the cpu back end has no such limit")]
    TooLarge {
        /// What is counted.
        what: &'static str,
        /// How many the frame has.
        needed: u64,
        /// How many fit.
        limit: u64,
    },
    /// The driver ended a shader's loops before they were done.
    #[error("this GPU's driver gave up on a pixel with too many layers; the cpu back end has no such limit")]
    CutShort,
    /// The driver or wgpu turned a request down.
    #[error("the GPU refused the work: {0}")]
    Refused(String),
}

impl Error {
    pub(crate) fn unless_within(what: &'static str, needed: u64, limit: u64) -> Result<()> {
        if needed <= limit { Ok(()) } else { Err(Self::TooLarge { what, needed, limit }) }
    }
}

impl From<wgpu::Error> for Error {
    fn from(error: wgpu::Error) -> Self {
        match error {
            wgpu::Error::OutOfMemory { .. } => Self::OutOfMemory,
            other => Self::Refused(other.to_string()),
        }
    }
}
