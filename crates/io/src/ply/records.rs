//! Reads records in any of PLY's encodings, and keeps the properties that are wanted.

use super::header::{Element, Encoding, Property, Type};
use crate::text::{self, Fault, Parsed, Words};

/// The most single values, and the most lists, that are kept from a record.
const VALUES: usize = 12;
const LISTS: usize = 2;

/// Where the values of a record come from.
trait Values {
    fn begin_record(&mut self) {}
    fn end_record(&mut self) {}
    fn next(&mut self, kind: Type) -> Parsed<f64>;
    fn fault(&self, cause: String) -> Box<Fault>;
}

impl Values for Words<'_> {
    fn begin_record(&mut self) {
        find_record(self);
    }

    fn end_record(&mut self) {
        self.skip_line();
    }

    #[inline]
    fn next(&mut self, _: Type) -> Parsed<f64> {
        self.number()
    }

    fn fault(&self, cause: String) -> Box<Fault> {
        Words::fault(self, cause)
    }
}

/// Moves to the next line that is neither empty nor a comment, if there is one.
pub(super) fn find_record(words: &mut Words<'_>) -> bool {
    while words.find_word() {
        let mut ahead = words.clone();
        if ahead.has_more() && !(ahead.take(b'c') && ahead.word() == b"omment") {
            return true;
        }
        words.skip_line();
    }
    false
}

struct Binary<'a, const BIG_ENDIAN: bool>(&'a [u8]);

impl<const BIG_ENDIAN: bool> Binary<'_, BIG_ENDIAN> {
    /// The next bytes, least significant first.
    #[inline]
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (bytes, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(if BIG_ENDIAN { std::array::from_fn(|k| bytes[N - 1 - k]) } else { *bytes })
    }

    #[inline]
    fn value(&mut self, kind: Type) -> Option<f64> {
        Some(match kind {
            Type::I8 => i8::from_le_bytes(self.take()?).into(),
            Type::U8 => u8::from_le_bytes(self.take()?).into(),
            Type::I16 => i16::from_le_bytes(self.take()?).into(),
            Type::U16 => u16::from_le_bytes(self.take()?).into(),
            Type::I32 => i32::from_le_bytes(self.take()?).into(),
            Type::U32 => u32::from_le_bytes(self.take()?).into(),
            Type::I64 => i64::from_le_bytes(self.take()?) as f64,
            Type::U64 => u64::from_le_bytes(self.take()?) as f64,
            Type::F32 => f32::from_le_bytes(self.take()?).into(),
            Type::F64 => f64::from_le_bytes(self.take()?),
        })
    }

    fn skip_record(&mut self, properties: &[Property]) -> Option<()> {
        for property in properties {
            let length = property.list.map_or(Some(1), |kind| Some(self.value(kind)? as usize))?;
            self.0 = self.0.get(length.checked_mul(property.value.size())?..)?;
        }
        Some(())
    }

    fn measure(mut self, properties: &[Property], most: usize) -> (usize, usize) {
        let (length, mut count, mut used) = (self.0.len(), 0, 0);
        while count < most && self.skip_record(properties).is_some() {
            (count, used) = (count + 1, length - self.0.len());
        }
        (count, used)
    }
}

impl<const BIG_ENDIAN: bool> Values for Binary<'_, BIG_ENDIAN> {
    #[inline]
    fn next(&mut self, kind: Type) -> Parsed<f64> {
        self.value(kind).ok_or_else(|| Fault::new(text::CHANGED))
    }

    fn fault(&self, cause: String) -> Box<Fault> {
        Fault::new(cause)
    }
}

/// How many whole binary records begin these bytes, up to `most`, and their length.
pub(super) fn measure(element: &Element, bytes: &[u8], most: usize) -> (usize, usize) {
    match element.encoding {
        Encoding::BigEndian => Binary::<true>(bytes).measure(&element.properties, most),
        _ => Binary::<false>(bytes).measure(&element.properties, most),
    }
}

/// What is kept of one record. The last place of each array takes what is not wanted.
pub(super) struct Record {
    /// NaN where the element has no such property.
    pub values: [f64; VALUES + 1],
    pub lists: [Vec<f64>; LISTS + 1],
}

/// Which place in a [`Record`] each of an element's properties goes to.
pub(super) struct Selection {
    encoding: Encoding,
    steps: Vec<(Option<Type>, Type, usize)>,
}

impl Selection {
    /// Takes the places, among the element's properties, of the values and the lists to keep.
    pub fn new(element: &Element, values: &[Option<usize>], lists: &[Option<usize>]) -> Self {
        let step = |(number, property): (usize, &Property)| {
            let (wanted, spare) = if property.list.is_some() { (lists, LISTS) } else { (values, VALUES) };
            (property.list, property.value, wanted.iter().position(|&at| at == Some(number)).unwrap_or(spare))
        };
        Self { encoding: element.encoding, steps: element.properties.iter().enumerate().map(step).collect() }
    }

    /// Gives each of `count` records, with its number, to `visit`, which may say what is wrong with it.
    pub fn read(
        &self,
        bytes: &[u8],
        count: usize,
        visit: impl FnMut(usize, &Record) -> Result<(), String>,
    ) -> Parsed<()> {
        match self.encoding {
            Encoding::Text => self.read_from(Words::new(bytes), count, visit),
            Encoding::LittleEndian => self.read_from(Binary::<false>(bytes), count, visit),
            Encoding::BigEndian => self.read_from(Binary::<true>(bytes), count, visit),
        }
    }

    fn read_from(
        &self,
        mut values: impl Values,
        count: usize,
        mut visit: impl FnMut(usize, &Record) -> Result<(), String>,
    ) -> Parsed<()> {
        let mut record = Record { values: [f64::NAN; VALUES + 1], lists: Default::default() };
        for number in 0..count {
            values.begin_record();
            for &(list, kind, place) in &self.steps {
                let Some(length_kind) = list else {
                    record.values[place] = values.next(kind)?;
                    continue;
                };
                let length = values.next(length_kind)?;
                if length != f64::from(length as u32) {
                    return Err(values.fault(format!("{length} is not the length of a list")));
                }
                let list = &mut record.lists[place];
                list.clear();
                for _ in 0..length as u32 {
                    list.push(values.next(kind)?);
                }
            }
            visit(number, &record).map_err(|cause| values.fault(cause))?;
            values.end_record();
        }
        Ok(())
    }
}

/// An element's red, green, blue and alpha.
pub(super) struct ColorProperties {
    pub places: [Option<usize>; 4],
    /// What brings each to the range 0..1.
    scales: [f64; 4],
}

impl ColorProperties {
    pub fn of(element: &Element) -> Self {
        let places = ["red", "green", "blue", "alpha"]
            .map(|name| element.find(false, &[name, &name[..1], &format!("diffuse_{name}")]));
        let scales = places.map(|place| match place.map(|place| element.properties[place].value) {
            Some(Type::F32 | Type::F64) => 1.0,
            Some(Type::U16) => 1.0 / 65535.0,
            _ => 1.0 / 255.0,
        });
        Self { places, scales }
    }

    pub fn are_present(&self) -> bool {
        self.places[..3].iter().all(Option::is_some)
    }

    /// Still sRGB, from the four values that were kept for [`ColorProperties::places`].
    #[inline]
    pub fn color(&self, values: &[f64]) -> [f32; 4] {
        std::array::from_fn(|k| (values[k] * self.scales[k]) as f32)
    }
}
