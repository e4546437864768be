//! What is wrong with a scene file, and where.

use std::fmt::Display;
use std::ops::Range;

use pellucid_core::unknown_key;
use pellucid_io::{Error, ErrorKind, Source};
use toml::de::{DeTable, DeValue};

use crate::format::key_of;

/// The most characters of a line that are shown on either side of a fault's start.
const REACH: usize = 60;

/// One step from a table or list to a value within it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Field(&'static str),
    Index(usize),
}

impl From<&'static str> for Step {
    fn from(field: &'static str) -> Self {
        Self::Field(field)
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// A failure while building. It learns its place as it passes up through the tables that hold it.
#[derive(Debug)]
pub(crate) enum Fault {
    /// In the file being built, with the innermost step first.
    Here { kind: ErrorKind, cause: String, steps: Vec<Step> },
    /// In a file that it refers to.
    Elsewhere(Error),
}

pub(crate) type Built<T> = Result<T, Fault>;

impl Fault {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self::Here { kind: ErrorKind::Invalid, cause: cause.to_string(), steps: Vec::new() }
    }

    pub(crate) fn over_limit(cause: impl Display) -> Self {
        Self::Here { kind: ErrorKind::Refused, cause: cause.to_string(), steps: Vec::new() }
    }

    /// A failure to follow one of `source`'s references.
    pub(crate) fn of_reference(error: Error, source: &Source) -> Self {
        if error.file == source.path() && error.line.is_none() {
            Self::Here { kind: error.kind, cause: error.cause, steps: Vec::new() }
        } else {
            Self::Elsewhere(error)
        }
    }

    /// Shows the line at fault, if the text spells it out.
    pub(crate) fn into_error(self, source: &Source, text: &str) -> Error {
        match self {
            Self::Elsewhere(error) => error,
            Self::Here { kind, ref cause, ref steps } => {
                let quoted = locate(text, steps).map(|span| quote(source, text, span, cause));
                quoted.unwrap_or_else(|| source.error(self.to_string())).of_kind(kind)
            }
        }
    }
}

impl Display for Fault {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Elsewhere(error) => error.fmt(formatter),
            Self::Here { cause, steps, .. } if steps.is_empty() => cause.fmt(formatter),
            Self::Here { cause, steps, .. } => write!(formatter, "{}: {cause}", describe(steps)),
        }
    }
}

/// Says where a failure is.
pub(crate) trait At {
    fn at(self, step: impl Into<Step>) -> Self;
}

impl<T> At for Built<T> {
    fn at(mut self, step: impl Into<Step>) -> Self {
        if let Err(Fault::Here { steps, .. }) = &mut self {
            steps.push(step.into());
        }
        self
    }
}

pub(crate) fn ensure(holds: bool, cause: impl Display) -> Built<()> {
    if holds { Ok(()) } else { Err(Fault::new(cause)) }
}

/// The value of a key that a table cannot do without.
pub(crate) fn required<T>(value: Option<T>, key: &str) -> Built<T> {
    value.ok_or_else(|| Fault::new(format!("this needs the key {key:?}")))
}

/// Builds each item of a list that may be left out.
pub(crate) fn each<'a, T, U>(items: &'a Option<Vec<T>>, mut build: impl FnMut(&'a T) -> Built<U>) -> Built<Vec<U>> {
    items.iter().flatten().enumerate().map(|(index, item)| build(item).at(index)).collect()
}

/// Text that is not TOML. The parser's message says nothing of the slips that are hard to see.
pub(crate) fn of_syntax(error: &toml::de::Error, source: &Source, text: &str) -> Error {
    const SLIPS: [(&[&str], &str); 4] = [
        (&["\u{a0}"], "this line has a no-break space, which is not a space in TOML"),
        (&["\u{201c}", "\u{201d}", "\u{2018}", "\u{2019}"], "this line has curly quotes; write straight ones"),
        (&["= #", "=#"], "# starts a comment, so a colour needs quotes"),
        (&["\\"], "a backslash starts an escape; write a path with / or within single quotes"),
    ];
    let Some(span) = error.span() else { return source.error(error.message()) };
    let start = text[..text.floor_char_boundary(span.start)].rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let slip = SLIPS.iter().find(|(signs, _)| signs.iter().any(|sign| line.contains(sign)));
    let cause = slip.map_or_else(|| error.message().into(), |(_, advice)| format!("{} ({advice})", error.message()));
    quote(source, text, span, &cause)
}

/// A key or value that does not belong.
pub(crate) fn of_content(error: &toml::de::Error, source: &Source, text: &str) -> Error {
    let message = error.message();
    // `[render]` is read by serde's derive, whose message quotes the key and then every known one.
    let cause = match message.strip_prefix("unknown field `").and_then(|rest| rest.split_once("`, expected")) {
        Some((key, known)) => unknown_key(key, &known.split('`').skip(1).step_by(2).collect::<Vec<_>>()),
        None if message == "invalid type: map, expected a sequence" => {
            "expected a list; a table in a list has double brackets, as in [[object]]".into()
        }
        None => message.into(),
    };
    error.span().map_or_else(|| source.error(&cause), |span| quote(source, text, span, &cause))
}

fn describe(steps: &[Step]) -> String {
    let word = |step: &Step| match step {
        Step::Field(field) => format!(".{}", key_of(field)),
        Step::Index(index) => format!("[{index}]"),
    };
    steps.iter().rev().map(word).collect::<String>().trim_start_matches('.').to_owned()
}

/// The innermost value on the way that the text spells out.
fn locate(text: &str, steps: &[Step]) -> Option<Range<usize>> {
    let root = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
    let values = steps.iter().rev().scan(&root, |value, step| {
        let next = match *step {
            Step::Field(field) => value.get(key_of(field)),
            Step::Index(index) => value.get(index),
        }?;
        *value = next.get_ref();
        Some(next.span())
    });
    values.last()
}

/// An error that shows its line, with carets under the span.
fn quote(source: &Source, text: &str, span: Range<usize>, cause: &str) -> Error {
    let (before, after) = text.split_at(text.floor_char_boundary(span.start));
    let number = before.matches('\n').count() + 1;
    let shown = |c: char| if c.is_control() { ' ' } else { c };
    let mut left: Vec<char> = before.chars().rev().take_while(|c| *c != '\n').take(REACH).map(shown).collect();
    left.reverse();
    let right = || after.char_indices().take_while(|(_, c)| !matches!(c, '\r' | '\n')).take(REACH);
    let line: String = left.iter().copied().chain(right().map(|(_, c)| shown(c))).collect();
    let carets = "^".repeat(right().filter(|(offset, _)| *offset < span.len()).count().max(1));
    let (gutter, indent) = (" ".repeat(number.to_string().len()), " ".repeat(left.len()));
    source.error(format!("{cause}\n {number} | {line}\n {gutter} | {indent}{carets}")).at_line(number)
}
