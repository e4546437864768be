use std::sync::Arc;

use glam::Vec2;
use pellucid_frame::{AlphaTest, Blend, Compare, Cull, Filter, Map, Material, Sampler, Wrap};
use pellucid_io::LoadOptions;
use serde_json::{Value, json};

use crate::fixture::*;

/// A triangle with this material, and with textures 0 to 11 whose red is their number.
pub fn with_material(material: Value) -> File {
    let mut file = File::triangle();
    file.attribute("TEXCOORD_0", "VEC2", F32, &[[0f32; 2]; 3]);
    for red in 0..12 {
        file.texture([red, 0, 0, 255]);
    }
    file.set("materials/0", material).primitive("material", 0);
    file
}

pub fn every_extension() -> Value {
    let texture = |index: usize| json!({"index": index});
    json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.1, 0.2, 0.3, 0.4], "metallicFactor": 0.5, "roughnessFactor": 0.6,
            "baseColorTexture": texture(0), "metallicRoughnessTexture": texture(1),
        },
        "normalTexture": {"index": 2, "scale": -2},
        "occlusionTexture": {"index": 3, "strength": 0.7},
        "emissiveTexture": texture(4),
        "emissiveFactor": [1, 0.5, 0],
        "extensions": {
            "KHR_materials_emissive_strength": {"emissiveStrength": 8},
            "KHR_materials_ior": {"ior": 1.33},
            "KHR_materials_specular": {
                "specularFactor": 0.8, "specularColorFactor": [2, 1, 0],
                "specularTexture": texture(5), "specularColorTexture": texture(6),
            },
            "KHR_materials_clearcoat": {
                "clearcoatFactor": 0.9, "clearcoatRoughnessFactor": 0.15, "clearcoatTexture": texture(7),
                "clearcoatRoughnessTexture": texture(8), "clearcoatNormalTexture": {"index": 9, "scale": 3},
            },
            "KHR_materials_transmission": {"transmissionFactor": 0.25, "transmissionTexture": texture(10)},
            "KHR_materials_volume": {
                "thicknessFactor": 4, "thicknessTexture": texture(11),
                "attenuationDistance": 5, "attenuationColor": [0, 1, 0.5],
            },
        },
    })
}

fn reds(material: &Material) -> Vec<(Map, u8)> {
    material.maps.iter().map(|(&map, texture)| (map, texture.image.texels()[0][0])).collect()
}

#[test]
fn the_default_material_is_a_rough_single_sided_metal() {
    let material = File::triangle().part().material;
    assert_eq!((material.color, material.metallic, material.roughness), ([1.0; 4], 1.0, 1.0));
    assert_eq!((material.cull, material.solid, material.emissive), (Cull::Back, true, [0.0; 3]));
}

#[test]
fn alpha_modes_decide_blending_and_the_alpha_test() {
    let state = |mode: &str, alpha: f32| {
        let pbr = json!({"baseColorFactor": [1, 1, 1, alpha]});
        let part = with_material(json!({"alphaMode": mode, "alphaCutoff": 1.1, "pbrMetallicRoughness": pbr})).part();
        (part.material.blend_on(&part.mesh), part.material.alpha_test, part.material.solid)
    };
    assert_eq!(state("OPAQUE", 0.5), (Blend::OFF, None, true));
    assert_eq!(state("MASK", 0.5), (Blend::OFF, Some(AlphaTest { func: Compare::Gequal, value: 1.1 }), true));
    assert_eq!(state("BLEND", 0.5), (Blend::OVER, None, false));
    assert_eq!(state("BLEND", 1.0), (Blend::OFF, None, false));
    assert_eq!(with_material(json!({"doubleSided": true})).part().material.cull, Cull::None);
}

#[test]
fn every_factor_and_texture_reaches_its_place() {
    use Map::*;
    let m = with_material(every_extension()).part().material;
    assert_eq!((m.color, m.metallic, m.roughness), ([0.1, 0.2, 0.3, 0.4], 0.5, 0.6));
    assert_eq!((m.normal_scale, m.occlusion_strength, m.emissive), (-2.0, 0.7, [8.0, 4.0, 0.0]));
    assert_eq!((m.ior, m.specular, m.specular_color), (1.33, 0.8, [2.0, 1.0, 0.0]));
    assert_eq!((m.clearcoat, m.clearcoat_roughness, m.clearcoat_normal_scale), (0.9, 0.15, 3.0));
    assert_eq!((m.transmission, m.thickness), (0.25, 4.0));
    assert_eq!((m.attenuation_distance, m.attenuation_color), (5.0, [0.0, 1.0, 0.5]));
    let core = [Color, MetalRoughness, Normal, Occlusion, Emissive];
    let extended = [Specular, SpecularColor, Clearcoat, ClearcoatRoughness, ClearcoatNormal, Transmission, Thickness];
    assert_eq!(reds(&m), core.into_iter().chain(extended).zip(0..).collect::<Vec<_>>());
}

#[test]
fn specular_glossiness_replaces_its_fallback() {
    let old = json!({
        "diffuseFactor": [0.5, 0.5, 0.5, 1], "specularFactor": [0.1, 0.2, 0.3], "glossinessFactor": 0.75,
        "diffuseTexture": {"index": 7}, "specularGlossinessTexture": {"index": 8},
    });
    let pbr = every_extension()["pbrMetallicRoughness"].clone();
    let material = json!({"pbrMetallicRoughness": pbr, "extensions": {"KHR_materials_pbrSpecularGlossiness": old}});
    let material = with_material(material).part().material;
    assert_eq!((material.color, material.specular_glossiness), ([0.5, 0.5, 0.5, 1.0], Some([0.1, 0.2, 0.3, 0.75])));
    assert_eq!(reds(&material), [(Map::Color, 7), (Map::SpecularGlossiness, 8)]);
}

#[test]
fn images_that_cannot_show_are_not_read() {
    let mut file = with_material(every_extension());
    file.set("materials/0/extensions/KHR_materials_unlit", json!({})).set("images/2", json!({"uri": "missing.png"}));
    let material = file.part().material;
    assert!(material.unlit);
    assert_eq!(reds(&material), [(Map::Color, 0)]);
}

#[test]
fn textures_of_one_image_share_it_and_keep_their_own_samplers() {
    let mut file = with_material(every_extension());
    file.set("samplers/0", json!({"magFilter": 9728, "minFilter": 9985, "wrapS": 33648, "wrapT": 33071}));
    let material = file.set("textures/2", json!({"source": 0, "sampler": 0})).part().material;
    let (color, normal) = (&material.maps[&Map::Color], &material.maps[&Map::Normal]);
    assert!(Arc::ptr_eq(&color.image, &normal.image));
    let wrap = [Wrap::MirroredRepeat, Wrap::ClampToEdge];
    let given = Sampler { magnify: Filter::Nearest, minify: Filter::Linear, mip: Some(Filter::Nearest), wrap };
    assert_eq!((color.sampler, normal.sampler), (Sampler::default(), given));
}

#[test]
fn the_texture_transform_matches_the_extensions_example() {
    // It shows the lower left quadrant of the image, turned a quarter turn.
    let change = json!({"offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [0.5, 0.5], "texCoord": 2});
    let info = json!({"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": change}});
    let material = with_material(json!({"pbrMetallicRoughness": {"baseColorTexture": info}})).part().material;
    let texture = &material.maps[&Map::Color];
    assert_eq!(texture.uv_set, 2);
    assert!(texture.transform.transform_point2(Vec2::X).abs_diff_eq(Vec2::new(0.0, 0.5), 1e-6));
    assert!(texture.transform.transform_point2(Vec2::Y).abs_diff_eq(Vec2::new(0.5, 1.0), 1e-6));
}

#[test]
fn a_missing_texture_is_a_warning_and_leaves_no_glow_or_metal() {
    let mut file = with_material(every_extension());
    file.set("images/1", json!({"uri": "metal.png"})).set("images/4", json!({"uri": data_uri(b"not a picture")}));
    let loaded = load(file.glb()).unwrap();
    let material = &loaded.scene.nodes[0].parts[0].material;
    assert_eq!((material.maps.len(), material.metallic, material.emissive), (10, 0.0, [0.0; 3]));
    let said = |words: &str| loaded.warnings.iter().any(|warning| warning.message.contains(words));
    assert!(said("metal.png") && said("image 4"), "{:?}", loaded.warnings);
}

#[test]
fn an_extensions_image_comes_first_and_the_plain_one_stands_in() {
    let mut file = with_material(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
    file.set("textures/0/extensions/EXT_texture_webp/source", 5);
    assert_eq!(reds(&file.part().material), [(Map::Color, 5)]);
    for extension in ["EXT_texture_webp", "KHR_texture_basisu"] {
        file.set("textures/0/extensions", json!({extension: {"source": 5}})).set("images/5", json!({"uri": "gone"}));
        let loaded = load(file.glb()).unwrap();
        assert_eq!((reds(&loaded.scene.nodes[0].parts[0].material), loaded.warnings.len()), (vec![(Map::Color, 0)], 1));
    }
}

#[test]
fn a_variant_swaps_the_materials_that_it_maps() {
    let mut file = with_material(json!({"name": "plain"}));
    file.set("materials/1/name", "velvet")
        .set("extensions/KHR_materials_variants/variants", json!([{"name": "Day"}, {"name": "Night"}]));
    file.primitive("extensions/KHR_materials_variants/mappings/0", json!({"material": 1, "variants": [1]}));
    let name = |variant: Option<&str>| {
        let loaded = file.load_with(&LoadOptions { variant: variant.map(Into::into), ..LoadOptions::default() });
        loaded.map_or_else(|error| error.cause, |loaded| loaded.scene.nodes[0].parts[0].material.name.clone())
    };
    assert_eq!([None, Some("Day"), Some("night"), Some("1")].map(name), ["plain", "plain", "velvet", "velvet"]);
    assert_eq!(name(Some("Dusk")), r#"there is no variant "Dusk"; the file has 0 "Day", 1 "Night""#);
}
