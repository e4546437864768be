//! Values that are one of a few names, in any letter case and in OpenGL's spelling too.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use pellucid_core::animation::Interpolation;
use pellucid_core::{Billboard, StateNames, nearest, plain_name};
use pellucid_frame::{Blend, Compare, Cull, Equation, Factor, Filter, LightKind, Wrap};
use pellucid_particles::{Region, Style};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{Deserialize, Deserializer, Error, Visitor};

use super::values::inline_schema;
use crate::shapes::Shape;

pub(crate) trait Names: Copy + 'static {
    const NAMES: &[(&str, Self)];
}

/// A value that is written as its name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Named<T>(pub T);

impl<T: Names + PartialEq> Named<T> {
    pub(crate) fn name(self) -> &'static str {
        T::NAMES.iter().find(|(_, value)| *value == self.0).map_or("", |(name, _)| name)
    }
}

impl<'de, T: Names> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(NameReader(PhantomData)).map(Self)
    }
}

struct NameReader<T>(PhantomData<T>);

impl<T: Names> Visitor<'_> for NameReader<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "one of {}", names::<T>().join(", "))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        let word = plain_name(text);
        T::NAMES.iter().find(|(name, _)| *name == word).map(|(_, value)| *value).ok_or_else(|| {
            E::custom(match nearest(&word, names::<T>()) {
                Some(nearest) => format!("unknown value {text:?}; did you mean {nearest:?}?"),
                None => format!("unknown value {text:?}; the values here are {}", names::<T>().join(", ")),
            })
        })
    }
}

fn names<T: Names>() -> Vec<&'static str> {
    T::NAMES.iter().map(|(name, _)| *name).collect()
}

inline_schema!([T: Names] Named<T>, |_| json_schema!({ "type": "string", "enum": names::<T>() }));

macro_rules! names {
    ($($kind:ty { $($name:literal => $value:expr,)+ })+) => {
        $(impl Names for $kind {
            const NAMES: &[(&str, Self)] = &[$(($name, $value)),+];
        })+
    };
}

macro_rules! state_names {
    ($($kind:ty),+) => {
        $(impl Names for $kind {
            const NAMES: &[(&str, Self)] = <Self as StateNames>::NAMED;
        })+
    };
}

state_names!(Factor, Equation, Blend, Compare, Cull);

/// The filter within a mip level, and the one between levels.
pub(crate) type MinFilter = (Filter, Option<Filter>);

names! {
    Filter {
        "nearest" => Self::Nearest,
        "linear" => Self::Linear,
    }
    MinFilter {
        "nearest" => (Filter::Nearest, None),
        "linear" => (Filter::Linear, None),
        "nearest-mipmap-nearest" => (Filter::Nearest, Some(Filter::Nearest)),
        "linear-mipmap-nearest" => (Filter::Linear, Some(Filter::Nearest)),
        "nearest-mipmap-linear" => (Filter::Nearest, Some(Filter::Linear)),
        "linear-mipmap-linear" => (Filter::Linear, Some(Filter::Linear)),
    }
    Wrap {
        "repeat" => Self::Repeat,
        "mirrored-repeat" => Self::MirroredRepeat,
        "clamp-to-edge" => Self::ClampToEdge,
        "clamp-to-border" => Self::ClampToBorder,
        "mirror-clamp-to-edge" => Self::MirrorClampToEdge,
        "clamp" => Self::ClampToEdge,
    }
    Billboard {
        "spherical" => Self::Spherical,
        "axial" => Self::Axial,
    }
    Interpolation {
        "linear" => Self::Linear,
        "step" => Self::Step,
        "smooth" => Self::CubicSpline,
    }
    Shape {
        "quad" => Self::Quad,
        "crossed-quads" => Self::CrossedQuads,
        "disc" => Self::Disc,
        "cube" => Self::Cube,
        "sphere" => Self::Sphere,
        "cylinder" => Self::Cylinder,
        "cone" => Self::Cone,
        "torus" => Self::Torus,
    }
    LightKind {
        "directional" => Self::Directional,
        "point" => Self::Point,
        "spot" => Self::Spot { inner: 0.0, outer: 45.0 },
    }
    Region {
        "point" => Self::Point,
        "box" => Self::Box,
        "ball" => Self::Ball,
        "sphere" => Self::Sphere,
        "disc" => Self::Disc,
        "ring" => Self::Ring,
    }
    Style {
        "billboards" => Self::Billboards,
        "points" => Self::Points,
        "streaks" => Self::Streaks { seconds: 1.0 / 30.0 },
    }
}
