//! Errors that gather their place in the document on the way out.

use std::fmt::Display;

use pellucid_io::{Error, ErrorKind, Source};

pub type Result<T> = std::result::Result<T, Fault>;

#[derive(Clone, Debug)]
pub enum Fault {
    /// The document is wrong.
    Invalid(String),
    /// It asks for more than a limit allows.
    TooLarge(String),
    /// An error that already names its file.
    File(Box<Error>),
}

impl Fault {
    pub fn into_error(self, source: &Source) -> Error {
        match self {
            Self::Invalid(cause) => source.error(cause),
            Self::TooLarge(cause) => source.error(cause).of_kind(ErrorKind::Refused),
            Self::File(error) => *error,
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::File(Box::new(error))
    }
}

/// A [`Fault::Invalid`] from a format string.
macro_rules! invalid {
    ($($message:tt)*) => { $crate::fault::Fault::Invalid(format!($($message)*)) };
}

/// Returns a [`Fault::Invalid`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::fault::invalid!($($message)*));
        }
    };
}

pub(crate) use {ensure, invalid};

pub trait Within {
    /// Starts a fault's message with a place such as `mesh 3`.
    fn within(self, kind: &str, which: impl Display) -> Self;
}

impl<T> Within for Result<T> {
    fn within(self, kind: &str, which: impl Display) -> Self {
        self.map_err(|fault| match fault {
            Fault::Invalid(cause) => Fault::Invalid(format!("{kind} {which}: {cause}")),
            Fault::TooLarge(cause) => Fault::TooLarge(format!("{kind} {which}: {cause}")),
            file => file,
        })
    }
}
