//! Colours as people type them.

use std::borrow::Cow;
use std::str::FromStr;

use pellucid_frame::{decode_srgb, encode_srgb};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer};

use crate::error::suggestion;
use crate::options::value::{self, Value};

/// sRGB red, green and blue with straight alpha, each from 0 to 1.
///
/// It parses from `#rrggbb`, `#rrggbbaa`, a CSS name, `transparent`, or three or four numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub [f32; 4]);

impl Color {
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0.0, 0.0, 0.0);
    /// Opaque white.
    pub const WHITE: Self = Self::rgb(1.0, 1.0, 1.0);
    /// Nothing at all.
    pub const TRANSPARENT: Self = Self([0.0; 4]);

    /// An opaque colour.
    pub const fn rgb(red: f32, green: f32, blue: f32) -> Self {
        Self([red, green, blue, 1.0])
    }

    /// An opaque colour from `0xrrggbb`.
    pub const fn hex(digits: u32) -> Self {
        let [_, red, green, blue] = digits.to_be_bytes();
        Self::rgb(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0)
    }

    /// The colour of some 8-bit values.
    pub fn from_bytes(bytes: [u8; 4]) -> Self {
        Self(bytes.map(|byte| f32::from(byte) / 255.0))
    }

    /// The colour nearest to some linear light.
    pub fn from_linear([red, green, blue, alpha]: [f32; 4]) -> Self {
        Self([encode_srgb(red), encode_srgb(green), encode_srgb(blue), alpha].map(|channel| channel.clamp(0.0, 1.0)))
    }

    /// The same colour in linear light, as materials and frames hold it.
    pub fn linear(self) -> [f32; 4] {
        let [red, green, blue, alpha] = self.0;
        [decode_srgb(red), decode_srgb(green), decode_srgb(blue), alpha]
    }

    /// The nearest 8-bit values.
    pub fn bytes(self) -> [u8; 4] {
        self.0.map(|channel| (channel * 255.0).round() as u8)
    }

    pub(crate) fn is_valid(self) -> bool {
        self.0.iter().all(|channel| (0.0..=1.0).contains(channel))
    }
}

impl FromStr for Color {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let color = match value::numbers(text).as_deref() {
            Some(&[red, green, blue]) => Self::rgb(red as f32, green as f32, blue as f32),
            Some(&[red, green, blue, alpha]) => Self([red, green, blue, alpha].map(|channel| channel as f32)),
            // As in SVG and Matplotlib.
            None if text.eq_ignore_ascii_case("none") => Self::TRANSPARENT,
            // A short number such as 255 would otherwise read as hexadecimal digits.
            Some(_) if text.len() < 6 => return Err(format!("a colour has 3 or 4 numbers, and {text:?} does not")),
            _ => Self(csscolorparser::parse(text).map_err(|_| unknown(text))?.to_array()),
        };
        let problem = || format!("a colour's numbers go from 0 to 1, unlike {text:?}; for 0 to 255, write rgb(R,G,B)");
        if color.is_valid() { Ok(color) } else { Err(problem()) }
    }
}

fn unknown(text: &str) -> String {
    let names = csscolorparser::NAMED_COLORS.keys().map(|name| name.as_str()).chain(["transparent"]);
    let hint = suggestion(text, names);
    format!("{text:?} is not a colour (#rrggbb, #rrggbbaa, a CSS name, or 3 or 4 numbers from 0 to 1){hint}")
}

impl Value for Color {
    fn parse(text: &str) -> Result<Self, String> {
        text.parse()
    }

    fn text(&self) -> String {
        match u32::from_be_bytes(self.bytes()) {
            _ if Self::from_bytes(self.bytes()) != *self => self.0.map(|channel| channel.to_string()).join(","),
            digits if self.0[3] == 1.0 => format!("#{:06x}", digits >> 8),
            digits => format!("#{digits:08x}"),
        }
    }

    fn schema() -> Schema {
        let channel = json_schema!({ "type": "number", "minimum": 0, "maximum": 1 });
        json_schema!({ "type": ["string", "array"], "items": channel, "minItems": 3, "maxItems": 4 })
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        crate::options::document::one(deserializer)
    }
}

impl JsonSchema for Color {
    fn schema_name() -> Cow<'static, str> {
        "Color".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        <Self as Value>::schema()
    }
}
