//! Finds where each element's records lie, in pieces that threads can read independently.

use std::collections::VecDeque;
use std::ops::Range;

use super::header::{Element, Encoding, Header};
use super::records;
use crate::text::{self, BLOCK, Words};
use crate::{Error, Result, Source};

/// Whole records.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub bytes: Range<usize>,
    pub count: usize,
}

/// Walks through the file, one element after another.
pub(super) struct Splitter<'a> {
    source: &'a Source,
    /// In a binary file, where the next element begins.
    pub position: usize,
    /// In a text file, the lines that are left: one record each.
    lines: VecDeque<Piece>,
    buffer: Vec<u8>,
}

impl<'a> Splitter<'a> {
    pub fn new(source: &'a Source, header: &Header) -> Result<Self> {
        let blocks = if header.encoding == Encoding::Text { text::blocks(source, header.end)? } else { Vec::new() };
        let count = |text: &[u8], bytes| Ok(Piece { bytes, count: skip_lines(text, usize::MAX).0 });
        let lines = text::map_ranges(source, blocks.into_iter().map(|bytes| (bytes.clone(), bytes)), count)?.into();
        Ok(Self { source, position: header.end, lines, buffer: Vec::new() })
    }

    /// The pieces of the next element, or an error if the file is too short for it.
    pub fn split(&mut self, element: &Element) -> Result<Vec<Piece>> {
        let (mut pieces, mut found) = (Vec::new(), 0);
        while found < element.count && !element.properties.is_empty() {
            let wanted = element.count - found;
            let piece = match (element.encoding, element.fixed_size()) {
                (Encoding::Text, _) => self.take_lines(wanted)?,
                (_, Some(size)) => self.take_fixed(size, wanted),
                (_, None) => self.take_varying(element, wanted)?,
            };
            let piece = piece.ok_or_else(|| self.cut_off(element, found))?;
            (found, self.position) = (found + piece.count, piece.bytes.end);
            pieces.push(piece);
        }
        Ok(pieces)
    }

    /// Lines beyond the header's counts mean that those are wrong, as after editing by hand.
    pub fn warn_of_surplus(&self) {
        let surplus: usize = self.lines.iter().map(|piece| piece.count).sum();
        if surplus > 0 {
            self.source.warn(format!("it has more lines than its header counts; the last {surplus} are left out"));
        }
    }

    fn take_lines(&mut self, wanted: usize) -> Result<Option<Piece>> {
        let Some(block) = self.lines.front_mut().filter(|block| block.count > wanted) else {
            return Ok(self.lines.pop_front());
        };
        let start = block.bytes.start;
        block.bytes.start += skip_lines(self.source.range(block.bytes.clone(), &mut self.buffer)?, wanted).1;
        block.count -= wanted;
        Ok(Some(Piece { bytes: start..block.bytes.start, count: wanted }))
    }

    fn take_fixed(&self, size: usize, wanted: usize) -> Option<Piece> {
        let count = wanted.min(BLOCK.div_ceil(size)).min((self.source.size() - self.position) / size);
        (count > 0).then(|| Piece { bytes: self.position..self.position + count * size, count })
    }

    fn take_varying(&mut self, element: &Element, wanted: usize) -> Result<Option<Piece>> {
        let mut length = BLOCK;
        loop {
            let bytes = self.source.range(self.position..self.position + length, &mut self.buffer)?;
            let (count, used) = records::measure(element, bytes, wanted);
            if count > 0 || bytes.len() < length {
                return Ok((count > 0).then(|| Piece { bytes: self.position..self.position + used, count }));
            }
            length *= 2;
        }
    }

    fn cut_off(&self, element: &Element, found: usize) -> Error {
        let Element { name, count, .. } = element;
        self.source
            .error(format!("the file is cut off: its header counts {count} {name} records, and it holds {found}"))
    }
}

/// Moves over up to `most` records of text, and gives their number and their length.
fn skip_lines(text: &[u8], most: usize) -> (usize, usize) {
    let (mut words, mut count) = (Words::new(text), 0);
    while count < most && records::find_record(&mut words) {
        words.skip_line();
        count += 1;
    }
    (count, words.offset())
}
