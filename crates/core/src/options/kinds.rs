//! The types that only options have.

use std::path::PathBuf;

use glam::DVec3;
use pellucid_frame::{Samples, ToneCurve};
use schemars::{Schema, json_schema};

use super::value::{Value, axis, numbers, position};

/// Lets an enum be an option's value, by its variants' names.
macro_rules! names {
    ($kind:ident { $($variant:ident = $name:literal),+ $(,)? }) => {
        impl Value for $kind {
            const NAMES: &[&str] = &[$($name),+];

            fn parse(text: &str) -> Result<Self, String> {
                Ok([$(Self::$variant),+][position(text, Self::NAMES)?])
            }

            fn text(&self) -> String {
                match self {
                    $(Self::$variant => $name.into()),+
                }
            }
        }
    };
}

/// How translucent surfaces are put in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Transparency {
    /// Every fragment at every sample, by depth.
    #[default]
    Exact,
    /// Triangles, by the distance from the eye to their centres.
    SortedFaces,
    /// Objects, by the distance from the eye to their centres.
    SortedObjects,
    /// Sorted objects, each drawn twice: its back faces, then its front faces.
    BackFacesFirst,
    /// Not at all: plain OpenGL, each draw in turn with exactly its own state.
    AsDrawn,
}

names!(Transparency {
    Exact = "exact",
    SortedFaces = "sorted-faces",
    SortedObjects = "sorted-objects",
    BackFacesFirst = "back-faces-first",
    AsDrawn = "as-drawn",
});

impl Transparency {
    /// Every method, with the exact one first.
    pub const ALL: [Self; 5] =
        [Self::Exact, Self::SortedFaces, Self::SortedObjects, Self::BackFacesFirst, Self::AsDrawn];

    /// The name by which an option asks for it.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// What draws the frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// The processor's cores and vector units.
    #[default]
    Cpu,
    /// A graphics adapter.
    Gpu,
}

names!(Backend { Cpu = "cpu", Gpu = "gpu" });
names!(ToneCurve { Neutral = "neutral", None = "none" });

impl Value for Samples {
    const NAMES: &[&str] = &["1", "4", "8", "16"];

    fn parse(text: &str) -> Result<Self, String> {
        Ok([Self::One, Self::Four, Self::Eight, Self::Sixteen][position(text, Self::NAMES)?])
    }

    fn text(&self) -> String {
        (*self as u8).to_string()
    }

    fn schema() -> Schema {
        json_schema!({ "enum": [1, 4, 8, 16] })
    }
}

/// The side from which a fitted camera looks. With +Y up the front is +Z; with +Z up it is -Y. The right is +X.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are the sides")]
pub enum Side {
    /// From the front, a little to the right and above.
    #[default]
    ThreeQuarter,
    /// At equal angles to the front, the right and the top.
    Isometric,
    Front,
    Back,
    Left,
    Right,
    Top,
    Bottom,
}

names!(Side {
    ThreeQuarter = "three-quarter",
    Isometric = "isometric",
    Front = "front",
    Back = "back",
    Left = "left",
    Right = "right",
    Top = "top",
    Bottom = "bottom",
});

/// Where light from all around comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Surroundings {
    /// The built-in studio.
    Studio,
    /// Nowhere, but for the ambient colour.
    None,
    /// A panorama, which the caller loads into [`RenderOptions::environment_map`](super::RenderOptions).
    File(PathBuf),
}

impl Value for Surroundings {
    fn parse(text: &str) -> Result<Self, String> {
        Ok(position(text, &["studio", "none"])
            .map_or(Self::File(text.into()), |k| [Self::Studio, Self::None][k].clone()))
    }

    fn text(&self) -> String {
        match self {
            Self::Studio => "studio".into(),
            Self::None => "none".into(),
            Self::File(path) => path.text(),
        }
    }
}

/// A value for the parts whose names match a pattern, written `PATTERN=VALUE`.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule<T> {
    /// A node's or material's name, in which `*` stands for any text and `?` for any one character.
    pub pattern: String,
    /// What those parts get.
    pub value: T,
}

impl<T> Rule<T> {
    /// Gives `value` to the parts that match `pattern`.
    pub fn new(pattern: impl Into<String>, value: T) -> Self {
        Self { pattern: pattern.into(), value }
    }
}

impl<T: Value> Value for Rule<T> {
    fn parse(text: &str) -> Result<Self, String> {
        let (pattern, value) = text.rsplit_once('=').ok_or_else(|| format!("{text:?} is not PATTERN=VALUE"))?;
        Ok(Self::new(pattern.trim(), T::parse(value)?))
    }

    fn text(&self) -> String {
        format!("{}={}", self.pattern, self.value.text())
    }

    fn schema() -> Schema {
        json_schema!({ "type": ["string", "object"], "additionalProperties": T::schema() })
    }
}

/// A plane that cuts away everything on the side that its normal points to.
///
/// It parses from `x` or `-x` (through the middle of the scene), `x=1.5` or `-x=1.5` (where x is 1.5), `x=25%` (a
/// quarter of the way across the scene), or a normal in place of the axis: `1,1,0` or `1,1,0=25%`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    /// Points to the side that is cut away.
    pub normal: DVec3,
    /// Where the plane lies along the normal.
    pub offset: Offset,
}

/// Where a section plane lies along its normal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Offset {
    /// This far from the origin, in scene units.
    Distance(f64),
    /// This share of the way across the scene: 0 cuts everything away, and 1 nothing.
    Share(f64),
}

impl Value for Section {
    fn parse(text: &str) -> Result<Self, String> {
        let (direction, place) = text.split_once('=').unwrap_or((text, "50%"));
        let (normal, backwards) = match (axis(direction), numbers(direction).as_deref()) {
            (Some(normal), _) => (normal, normal.min_element() < 0.0),
            (_, Some(&[x, y, z])) => (DVec3::new(x, y, z), false),
            _ => return Err(format!("{text:?} is not a plane, such as x, -z, y=1.5, y=25% or 1,1,0=50%")),
        };
        // After an axis, the place is a coordinate: x=1 and -x=1 are one plane, with opposite sides cut away.
        let offset = match (place.trim().strip_suffix('%'), backwards) {
            (Some(percent), false) => Offset::Share(f64::parse(percent)? / 100.0),
            (Some(percent), true) => Offset::Share(1.0 - f64::parse(percent)? / 100.0),
            (None, false) => Offset::Distance(f64::parse(place)?),
            (None, true) => Offset::Distance(-f64::parse(place)?),
        };
        Ok(Self { normal, offset })
    }

    fn text(&self) -> String {
        let written = |direction: &str, backwards: bool| match (self.offset, backwards) {
            (Offset::Distance(distance), false) => format!("{direction}={distance}"),
            (Offset::Distance(distance), true) => format!("{direction}={}", 0.0 - distance),
            (Offset::Share(share), _) => {
                // The fewest digits that give this share again: 7%, where 0.07 * 100 is 7.000000000000001.
                let percent = if backwards { 100.0 - share * 100.0 } else { share * 100.0 };
                let mut texts = (0..20).map(|digits| format!("{direction}={percent:.digits$}%"));
                texts.find(|text| Self::parse(text) == Ok(*self)).unwrap_or_else(|| format!("{direction}={percent}%"))
            }
        };
        let name = ["x", "y", "z", "-x", "-y", "-z"].into_iter().find(|name| axis(name) == Some(self.normal));
        let short = name.map(|name| written(name, name.starts_with('-')));
        short.filter(|text| Self::parse(text) == Ok(*self)).unwrap_or_else(|| written(&self.normal.text(), false))
    }

    fn schema() -> Schema {
        json_schema!({ "type": ["string", "array"], "items": { "type": "number" }, "minItems": 3, "maxItems": 3 })
    }
}
