//! Tables whose keys are all optional, and which can share groups of keys.
//!
//! serde's own `flatten` buffers values, which loses their place in the file and cannot refuse an unknown key.

use std::fmt;
use std::marker::PhantomData;

use pellucid_core::unknown_key;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, Visitor};

/// What [`table!`] implements.
pub(crate) trait Table: Default {
    /// The name of every field, with `_` where its key has `-`.
    fn fields() -> Vec<&'static str>;

    /// Reads the next value if the field is this table's, and says whether it was.
    fn read<'de, A: MapAccess<'de>>(&mut self, field: &str, map: &mut A) -> Result<bool, A::Error>;

    /// The fields that have a value.
    fn given(&self) -> Vec<&'static str>;

    /// Takes the values that it leaves out from `base`.
    fn inherit(&mut self, base: &Self);
}

/// Declares a table: its own keys, then after `..` the tables whose keys it has too.
macro_rules! table {
    (
        $(#[$about:meta])* $visibility:vis struct $name:ident {
            $($(#[$doc:meta])+ $field:ident: $kind:ty,)*
            $(..$group:ident: $shared:ty,)*
        }
    ) => {
        $(#[$about])*
        #[derive(Clone, Debug, Default, schemars::JsonSchema)]
        #[schemars(deny_unknown_fields, rename_all = "kebab-case", transform = crate::format::table::make_optional)]
        $visibility struct $name {
            $($(#[$doc])+ #[schemars(required)] pub(crate) $field: Option<$kind>,)*
            $(#[schemars(flatten)] pub(crate) $group: $shared,)*
        }

        impl $crate::format::Table for $name {
            fn fields() -> Vec<&'static str> {
                [vec![$(stringify!($field).trim_start_matches("r#")),*], $(<$shared>::fields()),*].concat()
            }

            fn read<'de, A: serde::de::MapAccess<'de>>(&mut self, field: &str, map: &mut A) -> Result<bool, A::Error> {
                $(if field == stringify!($field).trim_start_matches("r#") {
                    self.$field = map.next_value()?;
                    return Ok(true);
                })*
                Ok($(self.$group.read(field, map)? ||)* false)
            }

            fn given(&self) -> Vec<&'static str> {
                let own = [$(self.$field.as_ref().map(|_| stringify!($field).trim_start_matches("r#"))),*];
                own.into_iter().flatten()$(.chain(self.$group.given()))*.collect()
            }

            fn inherit(&mut self, base: &Self) {
                $(self.$field = self.$field.take().or_else(|| base.$field.to_owned());)*
                $(self.$group.inherit(&base.$group);)*
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_map($crate::format::table::Reader(std::marker::PhantomData))
            }
        }
    };
}
pub(super) use table;

/// Fields are declared as required only to keep `null`, which TOML lacks, out of their schemas.
pub(super) fn make_optional(schema: &mut schemars::Schema) {
    schema.remove("required");
}

pub(super) struct Reader<T>(pub PhantomData<T>);

impl<'de, T: Table> Visitor<'de> for Reader<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let keys: Vec<_> = T::fields().into_iter().take(4).map(key_of).collect();
        write!(formatter, "a table, with keys such as {}", keys.join(", "))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
        let (mut table, fields) = (T::default(), T::fields());
        while let Some(field) = map.next_key_seed(Key(&fields))? {
            table.read(field, &mut map)?;
        }
        Ok(table)
    }
}

/// Finds a key's field within the visit, so that a format can tell where an unknown one was.
struct Key<'a>(&'a [&'static str]);

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = &'static str;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a key")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<Self::Value, E> {
        let spells = |field: &&str| field.chars().map(|c| if c == '_' { '-' } else { c }).eq(key.chars());
        self.0.iter().copied().find(spells).ok_or_else(|| E::custom(unknown_key(key, self.0)))
    }
}

/// How a field is written in a file.
pub(crate) fn key_of(field: &str) -> String {
    field.replace('_', "-")
}
