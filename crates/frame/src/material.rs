//! What a surface is made of: glTF's metal-roughness model, with OpenGL's state.

use std::collections::BTreeMap;

use crate::{AlphaTest, Blend, Cull, DepthState, Mesh, Texture};

/// What a texture varies. Each multiplies the material's factor of the same name, and reads the channels that glTF does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Map {
    /// sRGB colour and alpha.
    Color,
    /// Alpha multiplies the colour's alpha.
    Opacity,
    /// Green is roughness and blue is metalness.
    MetalRoughness,
    /// A tangent-space normal.
    Normal,
    /// Red dims the light from the environment.
    Occlusion,
    /// sRGB light given off.
    Emissive,
    /// Alpha is the strength of a non-metal's reflection.
    Specular,
    /// sRGB tint of a non-metal's reflection.
    SpecularColor,
    /// sRGB reflectance, and glossiness in alpha. Read only with [`Material::specular_glossiness`].
    SpecularGlossiness,
    /// Red is the strength of the coat.
    Clearcoat,
    /// Green is the roughness of the coat.
    ClearcoatRoughness,
    /// The coat's tangent-space normal.
    ClearcoatNormal,
    /// Red is the share of light that passes through.
    Transmission,
    /// Green is the thickness.
    Thickness,
}

impl Map {
    /// Whether red, green and blue are sRGB-encoded.
    pub const fn is_srgb(self) -> bool {
        matches!(self, Self::Color | Self::Emissive | Self::SpecularColor | Self::SpecularGlossiness)
    }
}

/// A surface's look and state. The default is a white, two-sided, half-rough non-metal.
#[derive(Clone, Debug)]
pub struct Material {
    /// The name that the file gave it.
    pub name: String,
    /// Linear base colour with straight alpha.
    pub color: [f32; 4],
    /// Shows the base colour exactly, without lighting.
    pub unlit: bool,
    /// Alpha serves only the alpha test and then counts as 1, as in glTF's `OPAQUE` and `MASK`.
    pub solid: bool,
    /// The textures.
    pub maps: BTreeMap<Map, Texture>,

    /// 0 for a non-metal, 1 for a metal.
    pub metallic: f32,
    /// 0 for a mirror, 1 for a matte surface.
    pub roughness: f32,
    /// Scales the sideways part of the normal map.
    pub normal_scale: f32,
    /// How much of the occlusion map applies.
    pub occlusion_strength: f32,
    /// Linear light given off, which may be above 1.
    pub emissive: [f32; 3],
    /// The index of refraction, which sets how much a non-metal reflects.
    pub ior: f32,
    /// The strength of a non-metal's reflection.
    pub specular: f32,
    /// The linear tint of a non-metal's reflection.
    pub specular_color: [f32; 3],
    /// Linear reflectance and glossiness, which replace `metallic` and `roughness`.
    pub specular_glossiness: Option<[f32; 4]>,
    /// The strength of a clear coat.
    pub clearcoat: f32,
    /// The roughness of the coat.
    pub clearcoat_roughness: f32,
    /// Scales the sideways part of the coat's normal map.
    pub clearcoat_normal_scale: f32,
    /// The share of diffuse light that passes through instead, tinted by the base colour and unrefracted.
    pub transmission: f32,
    /// The depth of the glass beneath the surface, in the mesh's units.
    pub thickness: f32,
    /// What white light turns into after `attenuation_distance` of glass.
    pub attenuation_color: [f32; 3],
    /// In world units.
    pub attenuation_distance: f32,

    /// Left out, it is [`Blend::OVER`] where anything has alpha below 1 and there is no alpha test, else off.
    pub blend: Option<Blend>,
    /// Discards fragments by their alpha.
    pub alpha_test: Option<AlphaTest>,
    /// The depth test and write.
    pub depth: DepthState,
    /// Which triangles are left out.
    pub cull: Cull,
    /// The width of lines and points in pixels. Left out, the render options decide.
    pub width: Option<f32>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            color: [1.0; 4],
            unlit: false,
            solid: false,
            maps: BTreeMap::new(),
            metallic: 0.0,
            roughness: 0.5,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            emissive: [0.0; 3],
            ior: 1.5,
            specular: 1.0,
            specular_color: [1.0; 3],
            specular_glossiness: None,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            clearcoat_normal_scale: 1.0,
            transmission: 0.0,
            thickness: 0.0,
            attenuation_color: [1.0; 3],
            attenuation_distance: f32::INFINITY,
            blend: None,
            alpha_test: None,
            depth: DepthState::default(),
            cull: Cull::None,
            width: None,
        }
    }
}

impl Material {
    /// Whether light passes through it as through glass. That needs [`Blend::OVER`].
    pub fn is_glass(&self) -> bool {
        self.transmission > 0.0 && !self.unlit
    }

    /// The blend that applies on a mesh: the one given, or the default that [`Material::blend`] describes.
    pub fn blend_on(&self, mesh: &Mesh) -> Blend {
        let textured = |map| self.maps.get(&map).is_some_and(|texture| texture.image.is_translucent());
        let has_alpha =
            self.color[3] < 1.0 || mesh.has_translucent_colors() || textured(Map::Color) || textured(Map::Opacity);
        let see_through = self.is_glass() || (has_alpha && !self.solid && self.alpha_test.is_none());
        self.blend.unwrap_or(if see_through { Blend::OVER } else { Blend::OFF })
    }
}
