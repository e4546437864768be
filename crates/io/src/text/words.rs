//! A cursor over the words and numbers of lines that end in LF, CRLF or CR.

use std::fmt::Display;

/// What is wrong in a block of bytes.
#[derive(Debug)]
pub(crate) struct Fault {
    /// Where in the block, if it is text.
    pub offset: Option<usize>,
    pub cause: String,
}

impl Fault {
    /// A fault that has no line.
    #[cold]
    pub fn new(cause: impl Display) -> Box<Self> {
        Box::new(Self { offset: None, cause: cause.to_string() })
    }
}

/// Boxed, so that success fits in registers.
pub(crate) type Parsed<T> = Result<T, Box<Fault>>;

pub(crate) fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// A word for a message, cut short if it is long.
pub(crate) fn quoted(word: &[u8]) -> String {
    format!("\"{}\"", String::from_utf8_lossy(&word[..word.len().min(40)]))
}

#[derive(Clone)]
pub(crate) struct Words<'a> {
    rest: &'a [u8],
    length: usize,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text, length: text.len() }
    }

    pub fn offset(&self) -> usize {
        self.length - self.rest.len()
    }

    /// Whether the text is used up.
    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    /// Moves over blanks and empty lines to the next word, if there is one.
    #[inline]
    pub fn find_word(&mut self) -> bool {
        while let [0..=b' ', rest @ ..] = self.rest {
            self.rest = rest;
        }
        !self.is_done()
    }

    /// Moves to the end of this line.
    #[inline]
    pub fn skip_line(&mut self) {
        if !matches!(self.rest, [b'\n' | b'\r', ..]) {
            self.rest = &self.rest[memchr::memchr2(b'\n', b'\r', self.rest).unwrap_or(self.rest.len())..];
        }
    }

    /// Moves over blanks, and tells whether the line goes on with anything but a comment.
    #[inline]
    pub fn has_more(&mut self) -> bool {
        loop {
            match self.rest {
                [] | [b'\n' | b'\r' | b'#', ..] => return false,
                [0..=b' ', rest @ ..] => self.rest = rest,
                _ => return true,
            }
        }
    }

    /// The next word of this line; empty at its end or at a comment.
    #[inline]
    pub fn word(&mut self) -> &'a [u8] {
        let length = if self.has_more() { self.rest.iter().take_while(|&&byte| byte > b' ').count() } else { 0 };
        let word;
        (word, self.rest) = self.rest.split_at(length);
        word
    }

    /// What is left of this line, without the blanks and quotes around it.
    pub fn name(&mut self) -> String {
        let before = self.rest;
        self.skip_line();
        let line = String::from_utf8_lossy(&before[..before.len() - self.rest.len()]);
        line.trim_matches(|c| c <= ' ' || c == '"').to_owned()
    }

    /// Moves over one byte, if it is this one.
    #[inline]
    pub fn take(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).map(|rest| self.rest = rest).is_some()
    }

    /// The digits right here, if there are any. A value too large for any index is held at 2^40.
    #[inline]
    pub fn digits(&mut self) -> Option<u64> {
        let (before, mut value) = (self.rest.len(), 0);
        while let [digit @ b'0'..=b'9', rest @ ..] = self.rest {
            value = (value * 10 + u64::from(digit - b'0')).min(1 << 40);
            self.rest = rest;
        }
        (self.rest.len() < before).then_some(value)
    }

    /// Whether a word ends right here.
    #[inline]
    pub fn at_word_end(&self) -> bool {
        matches!(self.rest, [] | [0..=b' ' | b'#', ..])
    }

    /// The next number of this line.
    #[inline]
    pub fn number(&mut self) -> Parsed<f64> {
        self.has_more();
        match fast_float2::parse_partial(self.rest) {
            Ok((value, length)) if self.rest.get(length).is_none_or(|&byte| byte <= b' ') => {
                self.rest = &self.rest[length..];
                Ok(value)
            }
            _ => self.unusual_number(),
        }
    }

    /// The next number of this line, if the line goes on.
    #[inline]
    pub fn optional_number(&mut self) -> Parsed<Option<f64>> {
        if self.has_more() { self.number().map(Some) } else { Ok(None) }
    }

    /// Three numbers.
    #[inline]
    pub fn vector(&mut self) -> Parsed<glam::DVec3> {
        Ok(glam::DVec3::new(self.number()?, self.number()?, self.number()?))
    }

    #[cold]
    fn unusual_number(&mut self) -> Parsed<f64> {
        let word = self.word();
        let tail = fast_float2::parse_partial::<f64, _>(word).map(|(value, length)| (value, &word[length..]));
        match tail {
            // Microsoft's C library prints 1.#INF, -1.#IND and nan(ind).
            Ok((_, [b'#', b'I' | b'Q' | b'S', ..])) if word.windows(3).any(|three| three == b"1.#") => Ok(f64::NAN),
            Ok((value, [b'(', ..])) if value.is_nan() => Ok(value),
            Ok((value, [b'#', ..])) => {
                self.skip_line();
                Ok(value)
            }
            Ok((_, [b',', b'0'..=b'9', ..])) => {
                Err(self.fault(format!("{} is not a number: decimals take a point, not a comma", quoted(word))))
            }
            _ if self.is_done() => Err(self.fault("the file is cut off where a number should be")),
            _ if word.is_empty() => Err(self.fault("the line ends where a number should be")),
            _ => Err(self.fault(format!("{} is not a number", quoted(word)))),
        }
    }

    /// A fault on this line.
    #[cold]
    pub fn fault(&self, cause: impl Display) -> Box<Fault> {
        Box::new(Fault { offset: Some(self.offset()), cause: cause.to_string() })
    }
}
