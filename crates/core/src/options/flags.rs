//! Options from command-line flags.

use std::ffi::OsStr;
use std::marker::PhantomData;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Command};

use super::value::Value;

/// Parses a [`Value`], and gives its names to help pages and shell completion.
#[derive(Clone)]
pub(super) struct Parser<T>(pub PhantomData<T>);

impl<T: Value> TypedValueParser for Parser<T> {
    type Value = T;

    fn parse_ref(&self, command: &Command, flag: Option<&Arg>, text: &OsStr) -> Result<T, clap::Error> {
        TypedValueParser::parse_ref(&T::parse, command, flag, text)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        (!T::NAMES.is_empty()).then(|| Box::new(T::NAMES.iter().map(PossibleValue::new)) as _)
    }
}

/// Lets a switch stand alone, and any other flag's value start with a minus sign.
pub(super) trait Shape {
    fn takes(self, placeholder: &'static str) -> Self;
}

impl Shape for Arg {
    fn takes(self, placeholder: &'static str) -> Self {
        match placeholder {
            "BOOL" => self.num_args(0..=1).require_equals(true).default_missing_value("true"),
            _ => self.allow_hyphen_values(true),
        }
        .value_name(placeholder)
    }
}
