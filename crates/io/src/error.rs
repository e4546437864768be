//! What went wrong, and in which file.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

/// A value, or why a file could not be read or written.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The kinds of failure that a caller may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The file is not there.
    Missing,
    /// It is outside the root, not a regular file, past a limit, or an input that would be overwritten.
    Refused,
    /// Its content, or its name's extension, cannot be used.
    Invalid,
    /// The operating system or another program failed.
    System,
}

/// Why a file could not be read or written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// What kind of failure it is.
    pub kind: ErrorKind,
    /// The file at fault.
    pub file: PathBuf,
    /// The line in a text file, counted from 1.
    pub line: Option<usize>,
    /// The cause, in words.
    pub cause: String,
}

impl Error {
    /// A file whose content cannot be used.
    pub fn new(file: impl Into<PathBuf>, cause: impl Display) -> Self {
        Self { kind: ErrorKind::Invalid, file: file.into(), line: None, cause: cause.to_string() }
    }

    /// A failure that the operating system reported.
    pub fn system(file: impl Into<PathBuf>, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::new(file, "no such file").of_kind(ErrorKind::Missing),
            _ => Self::new(file, error).of_kind(ErrorKind::System),
        }
    }

    /// The same error, of another kind.
    pub fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// The same error, at a line counted from 1.
    pub fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_located(f, &self.file, self.line, &self.cause)
    }
}

impl std::error::Error for Error {}

/// Something that was left out or mended while the rest loaded.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Warning {
    /// The file that it concerns.
    pub file: PathBuf,
    /// The line in a text file, counted from 1.
    pub line: Option<usize>,
    /// What happened, in words.
    pub message: String,
}

impl Warning {
    /// A warning about a whole file.
    pub fn new(file: impl Into<PathBuf>, message: impl Display) -> Self {
        Self { file: file.into(), line: None, message: message.to_string() }
    }
}

impl From<Error> for Warning {
    fn from(Error { file, line, cause, .. }: Error) -> Self {
        Self { file, line, message: cause }
    }
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_located(f, &self.file, self.line, &self.message)
    }
}

/// Messages quote strangers' files, so control characters are escaped before they can reach a terminal.
fn write_located(f: &mut fmt::Formatter<'_>, file: &Path, line: Option<usize>, message: &str) -> fmt::Result {
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    format!("{}{line}: {message}", file.display()).chars().try_for_each(|c| match c.is_control() && c != '\n' {
        true => c.escape_default().fmt(f),
        false => c.fmt(f),
    })
}
