//! Numbers, lists of them, and values with a short form. Each is checked as it is read, where its place is known.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use glam::DVec3;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserialize, Deserializer, Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};

/// Stands for no limit. Squares of larger numbers overflow the single precision in which back ends work.
const HUGE: i64 = 1_000_000_000_000_000_000;

/// A finite number within a range, written as an integer or a float.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Number<const MIN: i64 = { -HUGE }, const MAX: i64 = HUGE>(pub f64);

/// From 0 to 1.
pub(crate) type Share = Number<0, 1>;
/// 0 or more.
pub(crate) type Amount = Number<0>;
/// A whole number within a range, which may be written as `3.0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Whole<const MIN: i64 = 0, const MAX: i64 = { u32::MAX as i64 }>(pub u32);

struct NumberReader {
    min: i64,
    max: i64,
    whole: bool,
}

impl Visitor<'_> for NumberReader {
    type Value = f64;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (self.min, self.max) {
            (min, max) if self.whole => write!(formatter, "a whole number from {min} to {max}"),
            (min, HUGE) if min == -HUGE => write!(formatter, "a finite number"),
            (min, HUGE) => write!(formatter, "a finite number, {min} or more"),
            (min, max) => write!(formatter, "a number from {min} to {max}"),
        }
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<f64, E> {
        let fits = (self.min as f64..=self.max as f64).contains(&value) && (!self.whole || value.fract() == 0.0);
        if fits { Ok(value) } else { Err(E::custom(format!("expected {}", &self as &dyn serde::de::Expected))) }
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<f64, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<f64, E> {
        self.visit_f64(value as f64)
    }
}

impl<'de, const MIN: i64, const MAX: i64> Deserialize<'de> for Number<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NumberReader { min: MIN, max: MAX, whole: false }).map(Self)
    }
}

impl<'de, const MIN: i64, const MAX: i64> Deserialize<'de> for Whole<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NumberReader { min: MIN, max: MAX, whole: true }).map(|value| Self(value as u32))
    }
}

/// Reads a key that may be left out, in single precision.
pub(crate) trait OrDefault {
    fn or_f32(self, default: f32) -> f32;
}

impl<const MIN: i64, const MAX: i64> OrDefault for Option<Number<MIN, MAX>> {
    fn or_f32(self, default: f32) -> f32 {
        self.map_or(default, |number| number.0 as f32)
    }
}

/// A list of exactly `N` values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Row<T, const N: usize>(pub [T; N]);

/// x, y and z.
pub(crate) type Vector = Row<Number, 3>;

impl Vector {
    pub(crate) fn get(self) -> DVec3 {
        DVec3::from(self.0.map(|number| number.0))
    }
}

impl<const N: usize, const MIN: i64, const MAX: i64> Row<Number<MIN, MAX>, N> {
    pub(crate) fn floats(self) -> [f32; N] {
        self.0.map(|number| number.0 as f32)
    }
}

/// Takes a list, and if `REPEAT`, also one value that stands for all its places.
struct RowReader<T, const N: usize, const REPEAT: bool>(PhantomData<T>);

impl<'de, T: Deserialize<'de> + Copy, const N: usize, const REPEAT: bool> RowReader<T, N, REPEAT> {
    fn repeat<E: Error>(self, value: impl IntoDeserializer<'de, E>) -> Result<[T; N], E> {
        if !REPEAT {
            return Err(E::custom(format!("expected a list of {N} values in square brackets")));
        }
        T::deserialize(value.into_deserializer()).map(|value| [value; N])
    }
}

/// The visits of single values, each passed to one method.
macro_rules! visit_scalars {
    ($method:ident) => {
        visit_scalars!($method: visit_f64(f64), visit_i64(i64), visit_u64(u64), visit_str(&str));
    };
    ($method:ident: $($visit:ident($kind:ty)),+) => {
        $(fn $visit<E: Error>(self, value: $kind) -> Result<Self::Value, E> {
            self.$method(value)
        })+
    };
}

impl<'de, T: Deserialize<'de> + Copy, const N: usize, const REPEAT: bool> Visitor<'de> for RowReader<T, N, REPEAT> {
    type Value = [T; N];

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}a list of {N} values", if REPEAT { "one value or " } else { "" })
    }

    visit_scalars!(repeat);

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<[T; N], A::Error> {
        let values = Vec::deserialize(SeqAccessDeserializer::new(list))?;
        values
            .try_into()
            .map_err(|values: Vec<T>| A::Error::custom(format!("expected {N} values, not {}", values.len())))
    }
}

impl<'de, T: Deserialize<'de> + Copy, const N: usize> Deserialize<'de> for Row<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RowReader::<T, N, false>(PhantomData)).map(Self)
    }
}

/// A list of `N` values, or one for them all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Each<T, const N: usize>(pub Row<T, N>);

impl<'de, T: Deserialize<'de> + Copy, const N: usize> Deserialize<'de> for Each<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RowReader::<T, N, true>(PhantomData)).map(|values| Self(Row(values)))
    }
}

/// A table, or a short form that is anything else.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(untagged, inline, description = "")]
pub(crate) enum Either<S, T> {
    Short(S),
    Table(T),
}

struct EitherReader<S, T>(PhantomData<(S, T)>);

impl<'de, S: Deserialize<'de>, T> EitherReader<S, T> {
    fn short<E: Error>(self, value: impl IntoDeserializer<'de, E>) -> Result<Either<S, T>, E> {
        S::deserialize(value.into_deserializer()).map(Either::Short)
    }
}

impl<'de, S: Deserialize<'de>, T: Deserialize<'de>> Visitor<'de> for EitherReader<S, T> {
    type Value = Either<S, T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a table or its short form")
    }

    visit_scalars!(short);
    visit_scalars!(short: visit_bool(bool));

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        S::deserialize(SeqAccessDeserializer::new(list)).map(Either::Short)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(table)).map(Either::Table)
    }
}

impl<'de, S: Deserialize<'de>, T: Deserialize<'de>> Deserialize<'de> for Either<S, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EitherReader(PhantomData))
    }
}

/// Gives a type a schema that is written out wherever it is used.
macro_rules! inline_schema {
    ([$($generics:tt)*] $kind:ty, |$generator:pat_param| $schema:expr) => {
        impl<$($generics)*> JsonSchema for $kind {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    };
}
pub(super) use inline_schema;

fn number_schema(kind: &str, min: i64, max: i64) -> Schema {
    let mut schema = json_schema!({ "type": kind });
    for (key, limit) in [("minimum", min), ("maximum", max)].into_iter().filter(|(_, limit)| limit.abs() < HUGE) {
        schema.insert(key.into(), limit.into());
    }
    schema
}

inline_schema!([const MIN: i64, const MAX: i64] Number<MIN, MAX>, |_| number_schema("number", MIN, MAX));
inline_schema!([const MIN: i64, const MAX: i64] Whole<MIN, MAX>, |_| number_schema("integer", MIN, MAX));
inline_schema!([T: JsonSchema, const N: usize] Row<T, N>, |generator| {
    json_schema!({ "type": "array", "items": generator.subschema_for::<T>(), "minItems": N, "maxItems": N })
});
inline_schema!([T: JsonSchema, const N: usize] Each<T, N>, |generator| {
    json_schema!({ "anyOf": [generator.subschema_for::<T>(), generator.subschema_for::<Row<T, N>>()] })
});
