//! Python's keywords as a serde document, so that they are read by the declarations that read scene files.

use std::cell::RefCell;
use std::fmt::{self, Display};
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};
use serde::de::value::SeqDeserializer;
use serde::de::{self, DeserializeSeed, IntoDeserializer, MapAccess, Visitor};

use crate::pictures::Image;

/// Deeper than any table, and shallow enough for a list that holds itself.
const MAX_DEPTH: usize = 16;
/// The most characters of a message, which may quote a whole array.
const MAX_MESSAGE: usize = 600;

/// How to read some keywords, and the pictures met on the way.
#[derive(Default)]
pub struct Reading {
    /// Whether the keys of inner dictionaries are the user's own text, such as the names of parts.
    pub inner_keys_are_text: bool,
    /// Each under the name that stands for it in the document.
    pub images: RefCell<Vec<(String, Arc<pellucid::Image>)>>,
}

impl Reading {
    pub fn of<'a, 'py>(&'a self, keywords: &Bound<'py, PyDict>) -> Value<'a, 'py> {
        Value { object: keywords.as_any().clone(), reading: self, depth: 0 }
    }
}

pub struct Value<'a, 'py> {
    object: Bound<'py, PyAny>,
    reading: &'a Reading,
    depth: usize,
}

#[derive(Debug)]
pub struct Fault {
    message: String,
    of_type: bool,
}

impl Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.message.fmt(formatter)
    }
}

impl std::error::Error for Fault {}

impl de::Error for Fault {
    fn custom<T: Display>(message: T) -> Self {
        Self { message: message.to_string(), of_type: false }
    }

    fn invalid_type(found: de::Unexpected, expected: &dyn de::Expected) -> Self {
        Self { message: format!("expected {expected}, not {found}"), of_type: true }
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Self::custom(pellucid_core::unknown_key(key, known))
    }
}

impl From<PyErr> for Fault {
    fn from(error: PyErr) -> Self {
        de::Error::custom(error)
    }
}

impl From<Fault> for PyErr {
    fn from(Fault { message, of_type }: Fault) -> Self {
        let message = message[..message.floor_char_boundary(MAX_MESSAGE)].to_owned();
        if of_type { PyTypeError::new_err(message) } else { PyValueError::new_err(message) }
    }
}

impl<'a, 'py> Value<'a, 'py> {
    fn inner(&self, object: Bound<'py, PyAny>) -> Self {
        Self { object, depth: self.depth + 1, ..*self }
    }
}

impl<'de> IntoDeserializer<'de, Fault> for Value<'_, '_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> de::Deserializer<'de> for Value<'_, '_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let object = &self.object;
        if self.depth > MAX_DEPTH {
            Err(de::Error::custom("this is nested too deeply"))
        } else if let Ok(flag) = object.cast::<PyBool>() {
            visitor.visit_bool(flag.is_true())
        } else if let Ok(number) = object.cast::<PyFloat>() {
            visitor.visit_f64(number.value())
        } else if object.is_instance_of::<PyInt>() {
            visitor.visit_i64(object.extract()?)
        } else if let Ok(text) = object.cast::<PyString>() {
            visitor.visit_str(text.to_str()?)
        } else if object.is_instance_of::<PyTuple>() || object.is_instance_of::<PyList>() {
            let items: Vec<_> = object.try_iter()?.collect::<PyResult<_>>()?;
            SeqDeserializer::new(items.into_iter().map(|item| self.inner(item))).deserialize_any(visitor)
        } else if let Ok(table) = object.cast::<PyDict>() {
            let entries: Vec<_> = table.iter().filter(|(_, value)| !value.is_none()).collect();
            visitor.visit_map(Table { entries: entries.into_iter(), pending: None, table: &self })
        } else if let Ok(image) = object.cast::<Image>() {
            let image = image.get().0.clone();
            let name = format!("{:p}", Arc::as_ptr(&image));
            self.reading.images.borrow_mut().push((name.clone(), image));
            visitor.visit_string(name)
        } else if object.hasattr("tolist")? {
            self.inner(object.call_method0("tolist")?).deserialize_any(visitor)
        } else if let Some(path) = object.extract::<PathBuf>().ok().as_ref().and_then(|path| path.to_str()) {
            visitor.visit_str(path)
        } else {
            Err(de::Error::invalid_type(de::Unexpected::Other(&object.get_type().name()?.to_string()), &visitor))
        }
    }

    /// A keyword that is `None` is left out altogether.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

struct Table<'t, 'a, 'py> {
    entries: std::vec::IntoIter<(Bound<'py, PyAny>, Bound<'py, PyAny>)>,
    pending: Option<(String, Bound<'py, PyAny>)>,
    table: &'t Value<'a, 'py>,
}

impl<'de> MapAccess<'de> for Table<'_, '_, '_> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Fault> {
        let Some((key, value)) = self.entries.next() else { return Ok(None) };
        let key = key.str()?.to_str()?.to_owned();
        let is_text = self.table.depth > 0 && self.table.reading.inner_keys_are_text;
        let spelt = if is_text { key.clone() } else { key.replace('_', "-") };
        self.pending = Some((key, value));
        // Python has a TypeError for an unknown keyword.
        let unknown = |fault: Fault| Fault { message: fault.message.replace('-', "_"), of_type: true };
        seed.deserialize(spelt.into_deserializer()).map(Some).map_err(unknown)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        let (key, value) = self.pending.take().ok_or_else(|| <Fault as de::Error>::custom("a value has no key"))?;
        let named = |fault: Fault| Fault { message: format!("{key}: {fault}"), ..fault };
        seed.deserialize(self.table.inner(value)).map_err(named)
    }
}
