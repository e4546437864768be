//! What a PLY header declares.

use crate::text::{self, Parsed, Words, quoted};
use crate::{Result, Source};

/// The longest header, in bytes.
const MAX_HEADER: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Type {
    fn named(name: &[u8]) -> Option<Self> {
        Some(match &name.to_ascii_lowercase()[..] {
            b"char" | b"int8" => Self::I8,
            b"uchar" | b"uint8" => Self::U8,
            b"short" | b"int16" => Self::I16,
            b"ushort" | b"uint16" => Self::U16,
            b"int" | b"int32" => Self::I32,
            b"uint" | b"uint32" => Self::U32,
            b"int64" => Self::I64,
            b"uint64" => Self::U64,
            b"float" | b"float32" => Self::F32,
            b"double" | b"float64" => Self::F64,
            _ => return None,
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}

#[derive(Debug)]
pub(super) struct Property {
    /// In lower case.
    pub name: String,
    /// The type of a list's length.
    pub list: Option<Type>,
    pub value: Type,
}

#[derive(Debug)]
pub(super) struct Element {
    /// In lower case.
    pub name: String,
    pub count: usize,
    pub encoding: Encoding,
    pub properties: Vec<Property>,
}

impl Element {
    /// The place of the first property that is a list, or is not, and has one of these names.
    pub fn find(&self, list: bool, names: &[&str]) -> Option<usize> {
        self.properties.iter().position(|known| known.list.is_some() == list && names.contains(&known.name.as_str()))
    }

    /// The bytes in a binary record, if it has no lists.
    pub fn fixed_size(&self) -> Option<usize> {
        self.properties.iter().map(|property| property.list.is_none().then(|| property.value.size())).sum()
    }
}

#[derive(Debug)]
pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// The files that `TextureFile` comments name.
    pub textures: Vec<String>,
    /// Where the records begin.
    pub end: usize,
}

impl Header {
    pub fn read(source: &Source) -> Result<Self> {
        let (start, mut buffer) = (text::start(source)?, Vec::new());
        let header = parse(source.range(start..MAX_HEADER, &mut buffer)?);
        let header = header.map_err(|fault| text::locate(source, start, &fault))?;
        Ok(Self { end: start + header.end, ..header })
    }
}

fn parse(text: &[u8]) -> Parsed<Header> {
    let mut words = Words::new(text);
    if !words.find_word() || !words.word().eq_ignore_ascii_case(b"ply") {
        return Err(words.fault("this is not a PLY file: it does not begin with \"ply\""));
    }
    // After lines that end in CR alone, a line feed is already the first byte of binary data.
    let lone_returns = matches!(text[words.offset()..], [b'\r', next, ..] if next != b'\n');
    let (mut encoding, mut elements, mut textures) = (None, Vec::<Element>::new(), Vec::new());
    while words.find_word() {
        match &words.word().to_ascii_lowercase()[..] {
            b"format" if encoding.is_none() => encoding = Some(format(&mut words)?),
            b"element" => {
                let encoding = encoding.ok_or_else(|| words.fault("there is no \"format\" line before this one"))?;
                elements.push(element(&mut words, encoding)?);
            }
            b"property" => {
                let element = elements.last_mut().ok_or_else(|| words.fault("a property comes before any element"))?;
                element.properties.push(property(&mut words)?);
            }
            b"comment" if words.word().eq_ignore_ascii_case(b"texturefile") => textures.push(words.name()),
            b"end_header" => {
                words.skip_line();
                if !(words.take(b'\r') && lone_returns) {
                    words.take(b'\n');
                }
                let encoding = encoding.ok_or_else(|| words.fault("the header has no \"format\" line"))?;
                return Ok(Header { encoding, elements, textures, end: words.offset() });
            }
            // Comments, which not every program marks as such.
            _ => {}
        }
        words.skip_line();
    }
    Err(text::Fault::new("the file is cut off, or its header is longer than the limit of 1 MiB: no \"end_header\""))
}

fn format(words: &mut Words<'_>) -> Parsed<Encoding> {
    match &words.word().to_ascii_lowercase()[..] {
        b"ascii" => Ok(Encoding::Text),
        b"binary_little_endian" => Ok(Encoding::LittleEndian),
        b"binary_big_endian" => Ok(Encoding::BigEndian),
        other => Err(unexpected(words, other, "a PLY format")),
    }
}

fn element(words: &mut Words<'_>, encoding: Encoding) -> Parsed<Element> {
    let (name, count) = (lower_case_word(words), words.word());
    let number = str::from_utf8(count).ok().and_then(|count| count.parse().ok());
    Ok(Element {
        name,
        count: number.ok_or_else(|| unexpected(words, count, "a count"))?,
        encoding,
        properties: Vec::new(),
    })
}

fn property(words: &mut Words<'_>) -> Parsed<Property> {
    let is_list = words.clone().word().eq_ignore_ascii_case(b"list");
    if is_list {
        words.word();
    }
    let mut next_type = || {
        let name = words.word();
        Type::named(name).ok_or_else(|| unexpected(words, name, "a PLY type"))
    };
    let (list, value) = (is_list.then(&mut next_type).transpose()?, next_type()?);
    Ok(Property { name: lower_case_word(words), list, value })
}

fn lower_case_word(words: &mut Words<'_>) -> String {
    String::from_utf8_lossy(words.word()).to_lowercase()
}

fn unexpected(words: &Words<'_>, word: &[u8], wanted: &str) -> Box<text::Fault> {
    match words.is_done() {
        true => words.fault("the file is cut off in its header"),
        false => words.fault(format!("{} is not {wanted}", quoted(word))),
    }
}
