//! From a glTF material to ours. A factor outside its range is clamped to it.

use pellucid_frame::{AlphaTest, Compare, Cull, Map, Material};

use crate::schema::{self, AlphaMode, Slot, TextureInfo};
use crate::textures::Textures;

/// Far above any real strength, tint or size, and small enough that products of a few stay finite.
const HUGE: f32 = 1e9;

/// The textures that affect how a material looks. The others are never decoded.
pub fn slots(material: &schema::Material) -> impl Iterator<Item = (Map, &TextureInfo)> {
    let (pbr, extensions) = (&material.pbr_metallic_roughness, &material.extensions);
    let schema::MaterialExtensions { specular, clearcoat: coat, transmission, volume, .. } = extensions;
    let (color, surface) = match &extensions.specular_glossiness {
        Some(old) => (&old.diffuse_texture, (Map::SpecularGlossiness, &old.specular_glossiness_texture)),
        None => (&pbr.base_color_texture, (Map::MetalRoughness, &pbr.metallic_roughness_texture)),
    };
    let lit = extensions.unlit.is_none();
    let glows = lit && material.emissive_factor.is_some_and(|factor| factor != [0.0; 3]);
    let [coated, glass, thick] = [coat.clearcoat_factor, transmission.transmission_factor, volume.thickness_factor]
        .map(|factor| lit && factor.is_some_and(|factor| factor > 0.0));
    let all: [(Map, &Slot, bool); _] = [
        (Map::Color, color, true),
        (surface.0, surface.1, lit),
        (Map::Normal, &material.normal_texture, lit),
        (Map::Occlusion, &material.occlusion_texture, lit),
        (Map::Emissive, &material.emissive_texture, glows),
        (Map::Specular, &specular.specular_texture, lit),
        (Map::SpecularColor, &specular.specular_color_texture, lit),
        (Map::Clearcoat, &coat.clearcoat_texture, coated),
        (Map::ClearcoatRoughness, &coat.clearcoat_roughness_texture, coated),
        (Map::ClearcoatNormal, &coat.clearcoat_normal_texture, coated),
        (Map::Transmission, &transmission.transmission_texture, glass),
        (Map::Thickness, &volume.thickness_texture, glass && thick),
    ];
    all.into_iter().filter_map(|(map, slot, shows)| Some((map, slot.as_deref().filter(|_| shows)?)))
}

pub fn convert(material: &schema::Material, textures: &Textures) -> Material {
    let (pbr, extensions) = (&material.pbr_metallic_roughness, &material.extensions);
    let schema::MaterialExtensions { specular, clearcoat: coat, transmission, volume, .. } = extensions;
    let old = extensions.specular_glossiness.as_ref();
    let normal_scale = |slot: &Slot| slot.as_ref().and_then(|info| info.scale).unwrap_or(1.0).clamp(-HUGE, HUGE);
    let strength = amount(extensions.emission.emissive_strength, 1.0);
    let cutoff = AlphaTest { func: Compare::Gequal, value: amount(material.alpha_cutoff, 0.5) };
    let mut converted = Material {
        name: material.name.clone().unwrap_or_default(),
        color: fractions(old.map_or(pbr.base_color_factor, |old| old.diffuse_factor)),
        unlit: extensions.unlit.is_some(),
        solid: material.alpha_mode != Some(AlphaMode::Blend),
        maps: slots(material).filter_map(|(map, info)| Some((map, textures.get(info)?))).collect(),
        metallic: if old.is_some() { 0.0 } else { fraction(pbr.metallic_factor, 1.0) },
        roughness: fraction(pbr.roughness_factor, 1.0),
        normal_scale: normal_scale(&material.normal_texture),
        occlusion_strength: fraction(material.occlusion_texture.as_ref().and_then(|info| info.strength), 1.0),
        emissive: material.emissive_factor.unwrap_or_default().map(|channel| channel.clamp(0.0, HUGE) * strength),
        // 0 is the extension's way to say that the index is infinite.
        ior: extensions.refraction.ior.map_or(1.5, |ior| if ior == 0.0 { HUGE } else { ior.clamp(1.0, HUGE) }),
        specular: fraction(specular.specular_factor, 1.0),
        specular_color: specular.specular_color_factor.unwrap_or([1.0; 3]).map(|channel| channel.clamp(0.0, HUGE)),
        specular_glossiness: old.map(|old| {
            let [red, green, blue] = fractions(old.specular_factor);
            [red, green, blue, fraction(old.glossiness_factor, 1.0)]
        }),
        clearcoat: fraction(coat.clearcoat_factor, 0.0),
        clearcoat_roughness: fraction(coat.clearcoat_roughness_factor, 0.0),
        clearcoat_normal_scale: normal_scale(&coat.clearcoat_normal_texture),
        transmission: fraction(transmission.transmission_factor, 0.0),
        thickness: amount(volume.thickness_factor, 0.0),
        attenuation_color: fractions(volume.attenuation_color),
        attenuation_distance: volume.attenuation_distance.filter(|&distance| distance > 0.0).unwrap_or(f32::INFINITY),
        alpha_test: (material.alpha_mode == Some(AlphaMode::Mask)).then_some(cutoff),
        cull: if material.double_sided { Cull::None } else { Cull::Back },
        ..Material::default()
    };
    // These factors are usually 1 and leave the choice to their texture. Without it, all would glow or be metal.
    if material.emissive_texture.is_some() && !converted.maps.contains_key(&Map::Emissive) {
        converted.emissive = [0.0; 3];
    }
    if pbr.metallic_roughness_texture.is_some() && !converted.maps.contains_key(&Map::MetalRoughness) {
        converted.metallic = 0.0;
    }
    converted
}

fn fraction(given: Option<f32>, default: f32) -> f32 {
    given.unwrap_or(default).clamp(0.0, 1.0)
}

/// White if left out.
fn fractions<const N: usize>(given: Option<[f32; N]>) -> [f32; N] {
    given.unwrap_or([1.0; N]).map(|channel| channel.clamp(0.0, 1.0))
}

fn amount(given: Option<f32>, default: f32) -> f32 {
    given.unwrap_or(default).clamp(0.0, HUGE)
}
