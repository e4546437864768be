//! The statements of an MTL file, as they are written.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};

use crate::text::{self, Parsed, Words};
use crate::{Result, Source};

/// What a texture statement varies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slot {
    Color,
    Opacity,
    Emissive,
    Specular,
    Roughness,
    Metallic,
    Normal,
    /// Heights, or as many exporters use it, normals.
    Bump,
}

/// A texture statement.
#[derive(Debug)]
pub(super) struct MapStatement {
    pub file: String,
    pub scale: Vec2,
    pub offset: Vec2,
    pub clamp: bool,
    /// `-bm`.
    pub strength: f32,
    /// `-imfchan`: 0 to 3 for red to alpha.
    pub channel: Option<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Definition {
    pub name: String,
    pub diffuse: Option<Vec3>,
    pub specular: Option<Vec3>,
    pub emissive: Option<Vec3>,
    pub exponent: Option<f32>,
    pub ior: Option<f32>,
    pub dissolve: Option<f32>,
    pub transparency: Option<f32>,
    pub illumination: Option<f32>,
    pub roughness: Option<f32>,
    pub metallic: Option<f32>,
    pub clearcoat: Option<f32>,
    pub clearcoat_roughness: Option<f32>,
    pub maps: BTreeMap<Slot, MapStatement>,
}

impl Definition {
    pub fn normal_map(&self) -> Option<&MapStatement> {
        self.maps.get(&Slot::Normal).or(self.maps.get(&Slot::Bump))
    }
}

/// A model is drawn without what cannot be read here, so the first such line gives a warning, not an error.
pub(super) fn parse(library: &Source) -> Result<Vec<Definition>> {
    let Some((start, bytes)) =
        library.optional(text::start(library).and_then(|start| Ok((start, library.bytes()?))))?
    else {
        return Ok(Vec::new());
    };
    let text = text::join_continued_lines(&bytes[start..]);
    let (mut words, mut definitions, mut first_fault) = (Words::new(&text), Vec::new(), None);
    while words.find_word() {
        let keyword = words.word().to_ascii_lowercase();
        if keyword == b"newmtl" {
            definitions.push(Definition { name: words.name(), ..Definition::default() });
        } else if let Some(Err(fault)) = definitions.last_mut().map(|last| statement(&keyword, &mut words, last)) {
            first_fault.get_or_insert(fault);
        }
        words.skip_line();
    }
    if let Some(fault) = first_fault {
        library.optional::<()>(Err(text::locate(library, start, &fault)))?;
    }
    Ok(definitions)
}

fn statement(keyword: &[u8], words: &mut Words<'_>, definition: &mut Definition) -> Parsed<()> {
    match keyword {
        b"kd" => definition.diffuse = Some(color(words)?),
        b"ks" => definition.specular = Some(color(words)?),
        b"ke" => definition.emissive = Some(color(words)?),
        b"ns" => definition.exponent = Some(number(words)?),
        b"ni" => definition.ior = Some(number(words)?),
        b"tr" => definition.transparency = Some(number(words)?),
        b"illum" => definition.illumination = Some(number(words)?),
        b"pr" => definition.roughness = Some(number(words)?),
        b"pm" => definition.metallic = Some(number(words)?),
        b"pc" => definition.clearcoat = Some(number(words)?),
        b"pcr" => definition.clearcoat_roughness = Some(number(words)?),
        b"d" => {
            if words.clone().word() == b"-halo" {
                words.word();
            }
            definition.dissolve = Some(number(words)?);
        }
        _ => definition.maps.extend(slot(keyword).and_then(|slot| Some((slot, map(words)?)))),
    }
    Ok(())
}

fn slot(keyword: &[u8]) -> Option<Slot> {
    Some(match keyword {
        b"map_kd" => Slot::Color,
        b"map_d" | b"map_opacity" => Slot::Opacity,
        b"map_ke" | b"map_emissive" => Slot::Emissive,
        b"map_ks" => Slot::Specular,
        b"map_pr" => Slot::Roughness,
        b"map_pm" => Slot::Metallic,
        b"norm" | b"map_kn" => Slot::Normal,
        b"bump" | b"map_bump" => Slot::Bump,
        _ => return None,
    })
}

fn number(words: &mut Words<'_>) -> Parsed<f32> {
    Some(words.number()? as f32).filter(|value| value.is_finite()).ok_or_else(|| words.fault("a number is not finite"))
}

/// One number stands for a grey.
fn color(words: &mut Words<'_>) -> Parsed<Vec3> {
    let red = number(words)?;
    Ok(if words.has_more() { Vec3::new(red, number(words)?, number(words)?) } else { Vec3::splat(red) })
}

/// Options, and then a file name that may hold spaces. Options may follow the name too.
fn map(words: &mut Words<'_>) -> Option<MapStatement> {
    let (scale, offset) = (Vec2::ONE, Vec2::ZERO);
    let mut map = MapStatement { file: String::new(), scale, offset, clamp: false, strength: 1.0, channel: None };
    while option(words, &mut map) {}
    let line = words.name();
    let mut rest = Words::new(line.as_bytes());
    let mut end = line.len();
    while rest.find_word() {
        let word = rest.word();
        let after = rest.offset();
        if word.is_empty() {
            rest.take(b'#');
        } else if word.contains(&b'.') && (!rest.has_more() || option(&mut rest, &mut map)) {
            while option(&mut rest, &mut map) {}
            end = after;
            break;
        }
    }
    map.file = line[..end].trim_end_matches('"').to_owned();
    (!map.file.is_empty()).then_some(map)
}

/// Reads an option, if one comes next.
fn option(words: &mut Words<'_>, map: &mut MapStatement) -> bool {
    let mut ahead = words.clone();
    match &ahead.word().to_ascii_lowercase()[..] {
        b"-s" => map.scale = Vec2::from_slice(&numbers(&mut ahead, [1.0; 3])),
        b"-o" => map.offset = Vec2::from_slice(&numbers(&mut ahead, [0.0; 3])),
        b"-bm" => [map.strength] = numbers(&mut ahead, [1.0]),
        b"-clamp" => map.clamp = ahead.word().eq_ignore_ascii_case(b"on"),
        b"-imfchan" => {
            map.channel = ahead.word().first().and_then(|name| b"rgbm".iter().position(|known| known == name))
        }
        b"-t" | b"-mm" | b"-boost" | b"-texres" => _ = numbers(&mut ahead, [0.0; 3]),
        b"-blendu" | b"-blendv" | b"-cc" | b"-type" | b"-colorspace" => _ = ahead.word(),
        _ => return false,
    }
    *words = ahead;
    true
}

/// As many numbers as there are, in place of the first defaults.
fn numbers<const N: usize>(words: &mut Words<'_>, defaults: [f32; N]) -> [f32; N] {
    defaults.map(|default| {
        let mut ahead = words.clone();
        number(&mut ahead).inspect(|_| *words = ahead).unwrap_or(default)
    })
}
