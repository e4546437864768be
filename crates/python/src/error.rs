//! Errors as Python's exceptions.

use std::fmt::Display;

use pellucid::{Error, ErrorKind};
use pyo3::PyErr;
use pyo3::exceptions::{PyFileNotFoundError, PyOSError, PyValueError};

pub fn raise(error: impl Into<Error>) -> PyErr {
    match error.into() {
        Error::Option { option, problem } => wrong(&option.replace('-', "_"), problem),
        Error::File(error) if error.kind == ErrorKind::Missing => PyFileNotFoundError::new_err(error.to_string()),
        Error::File(error) if error.kind == ErrorKind::System => PyOSError::new_err(error.to_string()),
        Error::System(cause) => PyOSError::new_err(cause),
        error => PyValueError::new_err(error.to_string()),
    }
}

/// A `ValueError` that names its argument.
pub fn wrong(argument: &str, problem: impl Display) -> PyErr {
    PyValueError::new_err(format!("{argument}: {problem}"))
}

/// The same, from within a job.
pub fn refuse<T>(argument: &'static str, problem: impl Display) -> pellucid::Result<T> {
    Err(Error::Option { option: argument, problem: problem.to_string() })
}
