//! The document's whole numbers and lists.

use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::fault::{Result, invalid};
use crate::limits::MAX_LIST;

/// An index, a count or a code. glTF lets it be written as `3`, `3.0` or `0.3e1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "f64")]
pub struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> std::result::Result<Self, String> {
        let whole = number >= 0.0 && number.fract() == 0.0;
        whole.then_some(Self(number as usize)).ok_or_else(|| format!("{number} is not a whole number from 0 up"))
    }
}

impl Display for Whole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An object that others refer to by its index.
pub trait Kind {
    /// What messages call it.
    const NAME: &str;
}

/// An array of objects. Its length is limited, because `{}` takes a hundred times more room once it is parsed.
pub struct List<T, const MAX: usize = MAX_LIST>(Box<[T]>);

impl<T: Kind, const MAX: usize> List<T, MAX> {
    pub fn at(&self, Whole(index): Whole) -> Result<&T> {
        self.0.get(index).ok_or_else(|| invalid!("{} {index} is out of range: the file has {}", T::NAME, self.0.len()))
    }
}

impl<T, const MAX: usize> Default for List<T, MAX> {
    fn default() -> Self {
        Self(Box::default())
    }
}

impl<T, const MAX: usize> Deref for List<T, MAX> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T, const MAX: usize> FromIterator<T> for List<T, MAX> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

impl<'de, T: Deserialize<'de>, const MAX: usize> Deserialize<'de> for List<T, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(ListVisitor(PhantomData))
    }
}

struct ListVisitor<T, const MAX: usize>(PhantomData<T>);

impl<'de, T: Deserialize<'de>, const MAX: usize> Visitor<'de> for ListVisitor<T, MAX> {
    type Value = List<T, MAX>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_unit<E>(self) -> std::result::Result<Self::Value, E> {
        Ok(List::default())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> std::result::Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = array.next_element()? {
            if items.len() == MAX {
                return Err(A::Error::custom(format!("a list is longer than the limit of {MAX}")));
            }
            items.push(item);
        }
        Ok(List(items.into()))
    }
}
