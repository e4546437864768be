//! MTL libraries, as metal-roughness materials.

mod maps;
mod parse;
mod pixels;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::Vec3;
use pellucid_frame::{Map, Material, decode_srgb};

use self::maps::Textures;
use self::parse::{Definition, Slot};
use crate::{Result, Source};

/// What exporters write after `usemtl` for no material.
const NO_MATERIAL: [&str; 4] = ["(null)", "none", "default", "off"];

/// The material for each name, where a library defines it. Only those, and their textures, are loaded.
pub(super) fn load(model: &Source, libraries: &[String], names: &[String]) -> Result<Vec<Option<Arc<Material>>>> {
    let mut materials = vec![None; names.len()];
    let (mut references, mut opened, mut complete) = (HashSet::new(), HashSet::new(), true);
    for reference in libraries.iter().flat_map(|line| file_names(line)).filter(|&name| references.insert(name)) {
        let Some(library) = model.optional(model.open_reference(reference))? else {
            complete = false;
            continue;
        };
        if !opened.insert(library.path().to_owned()) {
            continue;
        }
        let definitions = parse::parse(&library)?;
        let exact: HashMap<_, _> = definitions.iter().map(|known| (known.name.as_str(), known)).collect();
        let loose: HashMap<_, _> = definitions.iter().map(|known| (known.name.to_lowercase(), known)).collect();
        let find = |name: &str| exact.get(name).or_else(|| loose.get(&before_comment(name).to_lowercase())).copied();
        let wanted = materials.iter_mut().zip(names).filter(|(material, _)| material.is_none());
        let found: Vec<_> = wanted.filter_map(|(material, name)| Some((material, find(name)?))).collect();
        let mut textures = Textures::load(&library, found.iter().map(|(_, definition)| *definition))?;
        for (material, definition) in found {
            *material = Some(Arc::new(convert(&library, definition, &mut textures)?));
        }
    }
    let undefined = names.iter().zip(&materials).filter(|(_, material)| material.is_none()).map(|(name, _)| name);
    let undefined: Vec<_> = undefined.filter(|name| !NO_MATERIAL.contains(&name.to_lowercase().as_str())).collect();
    match undefined[..] {
        [name] if complete => model.warn(format!("no MTL file defines the material \"{name}\"")),
        [name, ref more @ ..] if complete => {
            model.warn(format!("no MTL file defines the material \"{name}\" and {} more", more.len()));
        }
        _ => {}
    }
    Ok(materials)
}

/// `mtllib` takes several names, and a name may hold spaces, so a name ends only at `.mtl`.
fn file_names(line: &str) -> Vec<&str> {
    let ends = line.to_ascii_lowercase().match_indices(".mtl").map(|(at, _)| at + 4).collect::<Vec<_>>();
    let ends = ends.into_iter().filter(|&end| line[end..].starts_with([' ', '\t', '"'])).chain([line.len()]);
    let mut start = 0;
    let names = ends.map(|end| line[std::mem::replace(&mut start, end)..end].trim_matches([' ', '\t', '"']));
    names.take_while(|name| !name.starts_with('#')).filter(|name| !name.is_empty()).collect()
}

/// A name may hold a `#`, as in "Material #25", so this is only a second try.
fn before_comment(name: &str) -> &str {
    name.split('#').next().unwrap_or(name).trim_end()
}

fn convert<'a>(library: &Source, definition: &'a Definition, textures: &mut Textures<'a>) -> Result<Material> {
    let maps = textures.maps(definition)?;
    let mapped = |slot| textures.has(definition, slot);
    // Exporters often leave a colour black, or leave it out, when a texture replaces it.
    let factor = |color: Option<Vec3>, slot, default| match color.filter(|color| color.max_element() > 0.0) {
        None if definition.maps.contains_key(&slot) && (mapped(slot) || slot == Slot::Color) => Vec3::ONE,
        _ => linear(color.unwrap_or(Vec3::splat(default))),
    };
    let alpha = alpha(definition);
    if alpha == 0.0 {
        library.warn(format!("the material \"{}\" has \"d 0\", so it is invisible", definition.name));
    }
    // A Blinn-Phong exponent n has about the highlight of a microfacet width of sqrt(2 / (n + 2)), which is roughness².
    let from_exponent = definition.exponent.map(|exponent| (2.0 / (exponent.max(0.0) + 2.0)).powf(0.25));
    let unit = |value: Option<f32>| value.map(|value| value.clamp(0.0, 1.0));
    let default = Material::default();
    Ok(Material {
        name: definition.name.clone(),
        color: factor(definition.diffuse, Slot::Color, 0.8).min(Vec3::ONE).extend(alpha).into(),
        // Some programs write `illum 0` on everything, so it counts only where a texture carries the shading.
        unlit: definition.illumination == Some(0.0) && mapped(Slot::Color),
        emissive: factor(definition.emissive, Slot::Emissive, 0.0).into(),
        // Ks 0.5 is how exporters write an ordinary non-metal.
        specular: definition.specular.map_or(1.0, |color| (2.0 * color.max_element()).clamp(0.0, 1.0)),
        roughness: unit(mapped(Slot::Roughness).then_some(1.0).or(definition.roughness).or(from_exponent))
            .unwrap_or(default.roughness),
        metallic: unit(mapped(Slot::Metallic).then_some(1.0).or(definition.metallic)).unwrap_or(0.0),
        clearcoat: unit(definition.clearcoat).unwrap_or(0.0),
        clearcoat_roughness: unit(definition.clearcoat_roughness).unwrap_or(0.0),
        ior: definition.ior.filter(|&ior| ior > 1.01).unwrap_or(default.ior),
        normal_scale: definition
            .normal_map()
            .filter(|_| maps.contains_key(&Map::Normal))
            .map_or(1.0, |map| map.strength),
        maps,
        ..default
    })
}

/// `d` is opacity and `Tr` its opposite, but some programs write opacity as `Tr`: so `d` wins, and a lone `Tr 1` is opaque.
fn alpha(definition: &Definition) -> f32 {
    let opposite = definition.transparency.filter(|&transparency| transparency < 1.0).map(|clear| 1.0 - clear);
    definition.dissolve.or(opposite).unwrap_or(1.0).clamp(0.0, 1.0)
}

/// An sRGB colour in linear light. One brighter than white keeps its hue and scale.
fn linear(color: Vec3) -> Vec3 {
    let scale = color.max_element().max(1.0);
    (color.max(Vec3::ZERO) / scale).map(decode_srgb) * scale
}
