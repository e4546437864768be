//! The text form of an option's value. Flags and documents both go through it, so they accept the same things.

use std::path::PathBuf;

use glam::DVec3;
use schemars::{Schema, json_schema};

use crate::error::suggestion;

/// A type that an option can have.
pub(crate) trait Value: Clone + Send + Sync + 'static {
    /// Every value's name, for a type with a few.
    const NAMES: &[&str] = &[];

    fn parse(text: &str) -> Result<Self, String>;

    /// What parses as this value.
    fn text(&self) -> String;

    fn schema() -> Schema {
        match Self::NAMES {
            [] => json_schema!({ "type": "string" }),
            names => json_schema!({ "type": "string", "enum": names }),
        }
    }
}

/// Numbers with commas or spaces between them, and perhaps brackets around.
pub(crate) fn numbers(text: &str) -> Option<Vec<f64>> {
    let inner = text.trim().trim_start_matches(['[', '(']).trim_end_matches([']', ')']);
    inner.split([',', ' ']).filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect()
}

/// A name as pellucid spells it, from any letter case, with `_` or a space for `-`, or as OpenGL's `GL_FUNC_ADD`.
pub fn plain_name(text: &str) -> String {
    let word = text.trim().to_lowercase().replace(['_', ' '], "-");
    word.trim_start_matches("gl-").trim_start_matches("func-").into()
}

/// The place of a name in a list, however it is spelt.
pub(crate) fn position(text: &str, names: &[&str]) -> Result<usize, String> {
    let word = plain_name(text);
    names.iter().position(|name| *name == word).ok_or_else(|| {
        format!("{text:?} is not one of {}{}", names.join(", "), suggestion(&word, names.iter().copied()))
    })
}

impl Value for f64 {
    fn parse(text: &str) -> Result<Self, String> {
        text.trim().parse().map_err(|_| format!("{text:?} is not a number"))
    }

    fn text(&self) -> String {
        self.to_string()
    }

    fn schema() -> Schema {
        json_schema!({ "type": "number" })
    }
}

impl Value for u32 {
    fn parse(text: &str) -> Result<Self, String> {
        text.trim().parse().map_err(|_| format!("{text:?} is not a whole number from 0 to {}", u32::MAX))
    }

    fn text(&self) -> String {
        self.to_string()
    }

    fn schema() -> Schema {
        json_schema!({ "type": "integer", "minimum": 1 })
    }
}

impl Value for bool {
    fn parse(text: &str) -> Result<Self, String> {
        let digit = ["0", "1"].into_iter().position(|digit| digit == text.trim());
        Ok(digit.map_or_else(|| position(text, &["false", "true"]), Ok)? == 1)
    }

    fn text(&self) -> String {
        self.to_string()
    }

    fn schema() -> Schema {
        json_schema!({ "type": "boolean" })
    }
}

impl Value for String {
    fn parse(text: &str) -> Result<Self, String> {
        Ok(text.to_owned())
    }

    fn text(&self) -> String {
        self.clone()
    }

    fn schema() -> Schema {
        json_schema!({ "type": ["string", "integer"] })
    }
}

impl Value for PathBuf {
    fn parse(text: &str) -> Result<Self, String> {
        Ok(text.into())
    }

    fn text(&self) -> String {
        self.to_string_lossy().into()
    }
}

/// A picture's size.
impl Value for [u32; 2] {
    fn parse(text: &str) -> Result<Self, String> {
        let sides = text.split_once(['x', 'X', '×', ',']);
        let size = sides.and_then(|(width, height)| Some([width.trim().parse().ok()?, height.trim().parse().ok()?]));
        size.ok_or_else(|| format!("{text:?} is not a width and height in pixels, such as 1280x720"))
    }

    fn text(&self) -> String {
        format!("{}x{}", self[0], self[1])
    }

    fn schema() -> Schema {
        let side = <u32 as Value>::schema();
        json_schema!({ "type": ["array", "string"], "items": side, "minItems": 2, "maxItems": 2 })
    }
}

impl Value for DVec3 {
    fn parse(text: &str) -> Result<Self, String> {
        match numbers(text).as_deref() {
            Some(&[x, y, z]) => Ok(Self::new(x, y, z)),
            _ => axis(text).ok_or_else(|| format!("{text:?} is not three numbers, such as 1,0,-2.5")),
        }
    }

    fn text(&self) -> String {
        format!("{},{},{}", self.x, self.y, self.z)
    }

    fn schema() -> Schema {
        json_schema!({ "type": ["array", "string"], "items": { "type": "number" }, "minItems": 3, "maxItems": 3 })
    }
}

/// The direction that `x`, `+y` or `-Z` names.
pub(crate) fn axis(text: &str) -> Option<DVec3> {
    let text = text.trim();
    let (sign, name) = text.strip_prefix('-').map_or((1.0, text.trim_start_matches('+')), |name| (-1.0, name));
    position(name, &["x", "y", "z"]).ok().map(|index| DVec3::AXES[index] * sign + DVec3::ZERO)
}
