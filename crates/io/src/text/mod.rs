//! Text files as blocks of whole lines, which threads read and parse independently.
//!
//! Parsers work on bytes, so stray encodings in comments do no harm, and they know only byte offsets: lines are counted
//! once there is an error to report.

mod words;

use std::ops::Range;

use rayon::prelude::*;

pub(crate) use self::words::{Fault, Parsed, Words, is_line_end, quoted};
use crate::{Error, Result, Source};

/// About how many bytes a thread takes at a time: they stay in its cache from reading to parsing.
pub(crate) const BLOCK: usize = if cfg!(feature = "tiny-blocks") { 96 } else { 256 << 10 };

/// What it means when a second pass over a file disagrees with the first.
pub(crate) const CHANGED: &str = "the file changed while it was being read";

/// Where the text begins, after any byte-order mark.
pub(crate) fn start(source: &Source) -> Result<usize> {
    match source.head()?[..] {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Err(source.error("this is UTF-16 text; save it as UTF-8")),
        [0xef, 0xbb, 0xbf, ..] => Ok(3),
        _ => Ok(0),
    }
}

/// Cuts the file from `start` on into blocks. No cut follows a backslash, which may continue its line.
pub(crate) fn blocks(source: &Source, mut start: usize) -> Result<Vec<Range<usize>>> {
    let (mut blocks, mut buffer) = (Vec::new(), Vec::new());
    while start < source.size() {
        let (mut end, mut last_printed) = (start + BLOCK, b'\\');
        while end < source.size() {
            let window = source.range(end..end + 1024, &mut buffer)?;
            let cut = window.iter().position(|&byte| {
                last_printed = if byte > b' ' { byte } else { last_printed };
                is_line_end(byte) && last_printed != b'\\'
            });
            end += cut.map_or(window.len(), |cut| cut + 1);
            if cut.is_some() {
                break;
            }
        }
        blocks.push(start..end.min(source.size()));
        start = end;
    }
    Ok(blocks)
}

/// Reads and parses ranges of the file in parallel, each with a state of its own. Of several errors, the first is given.
pub(crate) fn map_ranges<S: Send, T: Send>(
    source: &Source,
    jobs: impl IntoIterator<Item = (Range<usize>, S)>,
    parse: impl Fn(&[u8], S) -> Parsed<T> + Sync,
) -> Result<Vec<T>> {
    let jobs: Vec<_> = jobs.into_iter().collect();
    let run = |buffer: &mut Vec<u8>, (range, state): (Range<usize>, S)| {
        Ok((range.start, parse(source.range(range, buffer)?, state)))
    };
    let results: Vec<Result<_>> = jobs.into_par_iter().map_init(Vec::new, run).collect();
    let located = |(start, parsed): (usize, Parsed<T>)| parsed.map_err(|fault| locate(source, start, &fault));
    results.into_iter().map(|result| result.and_then(located)).collect()
}

/// The error for a fault in text that begins `start` bytes into the file.
pub(crate) fn locate(source: &Source, start: usize, fault: &Fault) -> Error {
    let line = fault.offset.and_then(|offset| line_at(source, start + offset).ok());
    Error { line, ..source.error(&fault.cause) }
}

fn line_at(source: &Source, offset: usize) -> Result<usize> {
    let (mut feeds, mut returns, mut buffer) = (0, 0, Vec::new());
    for start in (0..offset).step_by(BLOCK) {
        let text = source.range(start..offset.min(start + BLOCK), &mut buffer)?;
        feeds += memchr::memchr_iter(b'\n', text).count();
        returns += memchr::memchr_iter(b'\r', text).count();
    }
    Ok(1 + if feeds > 0 { feeds } else { returns })
}

/// Blanks out each backslash that ends a line, and that line's end. Offsets stay as they were.
pub(crate) fn join_continued_lines(text: &[u8]) -> std::borrow::Cow<'_, [u8]> {
    let mut joined = std::borrow::Cow::Borrowed(text);
    for at in memchr::memchr_iter(b'\\', text) {
        let blanks = text[at + 1..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let line_end = match text[at + 1 + blanks..] {
            [b'\r', b'\n', ..] => 2,
            [b'\r' | b'\n', ..] => 1,
            _ => continue,
        };
        // A comment may well end in a Windows folder.
        let line = &text[memchr::memrchr2(b'\n', b'\r', &text[..at]).map_or(0, |end| end + 1)..at];
        if !line.trim_ascii_start().starts_with(b"#") {
            joined.to_mut()[at..=at + blanks + line_end].fill(b' ');
        }
    }
    joined
}
