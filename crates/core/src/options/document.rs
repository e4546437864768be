//! Options from serde documents: a value is written out as the text of its flag, and parsed as that is.

use std::fmt;
use std::marker::PhantomData;

use schemars::{Schema, json_schema};
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::value::Value;

/// What a document may hold for an option.
enum Item {
    Number(String),
    Text(String),
    List(Vec<Item>),
}

impl Item {
    fn text(&self) -> String {
        match self {
            Self::Number(text) | Self::Text(text) => text.clone(),
            Self::List(items) => items.iter().map(Self::text).collect::<Vec<_>>().join(","),
        }
    }
}

/// Converts within the visit, so that a format can tell where the failure was.
struct Reader<T, F>(F, PhantomData<T>);

impl<T, F: FnOnce(Item) -> Result<T, String>> Reader<T, F> {
    fn finish<E: Error>(self, item: Item) -> Result<T, E> {
        self.0(item).map_err(E::custom)
    }
}

impl<'de, T, F: FnOnce(Item) -> Result<T, String>> Visitor<'de> for Reader<T, F> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a number, a string or a list")
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<T, E> {
        self.finish(Item::Text(value.to_string()))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<T, E> {
        self.finish(Item::Number(value.to_string()))
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<T, E> {
        self.finish(Item::Number(value.to_string()))
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<T, E> {
        self.finish(Item::Number(value.to_string()))
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<T, E> {
        self.finish(Item::Text(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<T, A::Error> {
        let items = std::iter::from_fn(|| list.next_element().transpose()).collect::<Result<_, _>>()?;
        self.finish(Item::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<T, A::Error> {
        let entries = std::iter::from_fn(|| table.next_entry::<String, Item>().transpose());
        let rules = entries.map(|entry| entry.map(|(key, value)| Item::Text(format!("{key}={}", value.text()))));
        self.finish(Item::List(rules.collect::<Result<_, _>>()?))
    }
}

fn read<'de, D: Deserializer<'de>, T>(from: D, convert: impl FnOnce(Item) -> Result<T, String>) -> Result<T, D::Error> {
    from.deserialize_any(Reader(convert, PhantomData))
}

impl<'de> Deserialize<'de> for Item {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read(deserializer, Ok)
    }
}

pub(crate) fn one<'de, D: Deserializer<'de>, T: Value>(deserializer: D) -> Result<T, D::Error> {
    read(deserializer, |item| T::parse(&item.text()))
}

/// What an option holds: at most one value, or a list.
pub(super) trait Slot: Sized {
    fn is_given(&self) -> bool;
    fn texts(&self) -> Vec<String>;
    fn over(&self, base: &Self) -> Self;
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error>;
    fn schema() -> Schema;
}

impl<T: Value> Slot for Option<T> {
    fn is_given(&self) -> bool {
        self.is_some()
    }

    fn texts(&self) -> Vec<String> {
        self.iter().map(T::text).collect()
    }

    fn over(&self, base: &Self) -> Self {
        self.as_ref().or(base.as_ref()).cloned()
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        one(deserializer).map(Some)
    }

    fn schema() -> Schema {
        T::schema()
    }
}

impl<T: Value> Slot for Vec<T> {
    fn is_given(&self) -> bool {
        !self.is_empty()
    }

    fn texts(&self) -> Vec<String> {
        self.iter().map(T::text).collect()
    }

    fn over(&self, base: &Self) -> Self {
        [base.as_slice(), self].concat()
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // A list of numbers is one value, such as a plane's normal.
        read(deserializer, |item| match item {
            Item::List(items) if !matches!(items.first(), Some(Item::Number(_))) => {
                items.iter().map(|item| T::parse(&item.text())).collect()
            }
            item => Ok(vec![T::parse(&item.text())?]),
        })
    }

    fn schema() -> Schema {
        json_schema!({ "anyOf": [T::schema(), { "type": "array", "items": T::schema() }] })
    }
}
