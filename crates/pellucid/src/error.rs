//! Everything that can go wrong, and whose fault it is.

/// A value, or why there is none.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be loaded, drawn or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be read, used or written.
    #[error(transparent)]
    File(#[from] pellucid_io::Error),
    /// The scene, or an option that it holds, cannot be drawn.
    #[error("{0}")]
    Scene(String),
    /// An option is impossible, or names something that the scene lacks.
    #[error("{option}: {problem}")]
    Option {
        /// The option's name as a flag, without dashes in front.
        option: &'static str,
        /// What is wrong with it.
        problem: String,
    },
    /// The call is wrong in another way, such as an output that would replace an input.
    #[error("{0}")]
    Call(String),
    /// The operating system refused something other than a file.
    #[error("{0}")]
    System(String),
}

impl Error {
    pub(crate) fn option(option: &'static str, problem: impl Into<String>) -> Self {
        Self::Option { option, problem: problem.into() }
    }

    /// Whether the call is at fault, rather than an input or the machine.
    pub fn is_usage(&self) -> bool {
        matches!(self, Self::Option { .. } | Self::Call(_))
    }
}

impl From<pellucid_core::Error> for Error {
    fn from(error: pellucid_core::Error) -> Self {
        match error {
            pellucid_core::Error::Option { option, problem } => Self::Option { option, problem },
            pellucid_core::Error::Scene(cause) => Self::Scene(cause),
        }
    }
}
