//! From look keys to materials.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::{Affine2, Vec2};
use pellucid_frame::{
    AlphaTest, Blend, BlendFunction, Compare, Cull, DepthState, Equation, Factor, Image, Map, Material, Sampler,
    Texture,
};

use super::Files;
use crate::fault::{At, Built, Fault, required};
use crate::format::{self, Either, Look, Members, Named, OrDefault};

/// A picture's path, and its colour key.
type Picture<'a> = (&'a str, Option<[u8; 3]>);
type TextureKey = Either<String, format::Texture>;

/// Every picture that one scene file names. One that is missing or damaged has given a warning.
pub(super) struct Pictures<'a>(HashMap<Picture<'a>, Option<Arc<Image>>>);

impl<'a> Pictures<'a> {
    /// Decodes them all at once, in parallel.
    pub(super) fn load(members: &'a Members, files: Files<'_>) -> Built<Self> {
        let mut wanted = BTreeSet::new();
        gather(members, &mut wanted);
        let requests: Vec<_> = wanted.iter().map(|(path, color_key)| files.image(path, *color_key)).collect();
        let images = files.source.images(&requests).map_err(|error| Fault::of_reference(error, files.source))?;
        Ok(Self(wanted.into_iter().zip(images).collect()))
    }

    /// The pictures of some members and one more look, from those that a program supplies by name.
    pub(super) fn supplied(members: &'a Members, look: &'a Look, images: &[(String, Arc<Image>)]) -> Built<Self> {
        let mut wanted: BTreeSet<_> = textures(look).filter_map(|(.., key)| picture(key)).collect();
        gather(members, &mut wanted);
        let find = |(name, color_key): Picture<'a>| {
            let found = images.iter().find(|(known, _)| known == name);
            let (_, image) = found.ok_or_else(|| Fault::new(format!("no picture was supplied for {name:?}")))?;
            let keyed = color_key.map(|key| pellucid_io::color_keyed(image.size(), image.texels().to_vec(), Some(key)));
            Ok(((name, color_key), keyed.map_or(Some(image.clone()), |image| image.map(Arc::new))))
        };
        wanted.into_iter().map(find).collect::<Built<_>>().map(Self)
    }

    /// Checks a look, and finds its textures.
    pub(super) fn style(&self, look: Look) -> Built<Style> {
        let mut maps = Vec::new();
        for (field, map, key) in textures(&look) {
            if let Some(image) = &self.0[&required(picture(key), "path").at(field)?] {
                maps.push((map, texture(key, image.clone())));
            }
        }
        Ok(Style { look, maps })
    }
}

fn gather<'a>(members: &'a Members, wanted: &mut BTreeSet<Picture<'a>>) {
    let objects = || members.object.iter().flatten();
    let faces = objects().flat_map(|object| &object.faces).flat_map(|faces| faces.in_order()).flatten();
    let looks = objects().map(|object| &object.look).chain(faces.map(|face| &face.look));
    let looks = looks.chain(members.emitter.iter().flatten().map(|emitter| &emitter.look));
    wanted.extend(looks.flat_map(textures).filter_map(|(.., key)| picture(key)));
    objects().for_each(|object| gather(&object.members, wanted));
}

fn textures(look: &Look) -> impl Iterator<Item = (&'static str, Map, &TextureKey)> {
    let keys = [
        ("texture", Map::Color, &look.texture),
        ("normal_texture", Map::Normal, &look.normal_texture),
        ("emissive_texture", Map::Emissive, &look.emissive_texture),
    ];
    keys.into_iter().filter_map(|(field, map, key)| Some((field, map, key.as_ref()?)))
}

fn picture(key: &TextureKey) -> Option<Picture<'_>> {
    match key {
        Either::Short(path) => Some((path, None)),
        Either::Table(table) => {
            let color_key = table.color_key.map(|color| color.bytes()).map(|[red, green, blue, _]| [red, green, blue]);
            Some((table.path.as_ref()?, color_key))
        }
    }
}

fn texture(key: &TextureKey, image: Arc<Image>) -> Texture {
    let (plain, default) = (Texture::new(image), Sampler::default());
    let Either::Table(table) = key else { return plain };
    let (minify, mip) = named(table.min_filter, (default.minify, default.mip));
    let wrap = table.wrap.map_or(default.wrap, |modes| modes.0.0.map(|mode| mode.0));
    let scale = table.scale.map_or(Vec2::ONE, |scale| scale.0.floats().into());
    let offset = table.offset.map_or(Vec2::ZERO, |offset| offset.floats().into());
    Texture {
        sampler: Sampler { magnify: named(table.mag_filter, default.magnify), minify, mip, wrap },
        transform: Affine2::from_translation(offset) * Affine2::from_scale(scale),
        ..plain
    }
}

pub(super) fn named<T>(value: Option<Named<T>>, default: T) -> T {
    value.map_or(default, |named| named.0)
}

/// A look whose textures are loaded.
#[derive(Debug)]
pub(super) struct Style {
    look: Look,
    maps: Vec<(Map, Texture)>,
}

impl Style {
    /// The default material in this style.
    pub(super) fn material(&self, name: &str) -> Material {
        self.restyle(&Material { name: name.into(), ..Material::default() }, false)
    }

    /// A model's material, with what this style says in place of its own.
    pub(super) fn over(&self, base: &Material) -> Material {
        self.restyle(base, true)
    }

    fn restyle(&self, base: &Material, of_model: bool) -> Material {
        let (look, mut material) = (&self.look, base.clone());
        let color = look.color.map(|color| color.linear());
        let opacity = color.map_or(1.0, |color| color[3]) * look.opacity.or_f32(1.0);
        material.color = color.unwrap_or(base.color);
        material.color[3] = base.color[3] * opacity;
        if of_model && opacity < 1.0 {
            make_see_through(&mut material, opacity);
        }
        material.maps.extend(self.maps.iter().cloned());
        if look.blend.is_some() || look.alpha_test.is_some() || look.texture.is_some() {
            material.solid = false;
        }

        material.unlit = look.unlit.unwrap_or(base.unlit);
        material.metallic = look.metallic.or_f32(base.metallic);
        material.roughness = look.roughness.or_f32(base.roughness);
        material.transmission = look.transmission.or_f32(base.transmission);
        material.ior = look.ior.or_f32(base.ior);
        material.clearcoat = look.clearcoat.or_f32(base.clearcoat);
        if look.metallic.is_some() || look.roughness.is_some() {
            material.specular_glossiness = None;
        }
        let emissive = look.emissive.map(|color| color.linear()).or(look.emissive_texture.as_ref().map(|_| [1.0; 4]));
        let emissive = emissive.map_or(base.emissive, |[red, green, blue, _]| [red, green, blue]);
        material.emissive = emissive.map(|channel| channel * look.emissive_strength.or_f32(1.0));

        material.blend = look.blend.as_ref().map(blend).or(material.blend);
        material.alpha_test = look.alpha_test.as_ref().map(alpha_test).or(material.alpha_test);
        material.depth = look.depth.as_ref().map_or(base.depth, depth);
        material.cull = named(look.cull, material.cull);
        material.width = look.width.map(|width| width.0 as f32).or(base.width);
        material
    }
}

/// A model's surfaces may have been made opaque or cut out, and one-sided.
fn make_see_through(material: &mut Material, opacity: f32) {
    material.solid = false;
    material.cull = Cull::None;
    material.blend = material.blend.filter(|blend| !blend.is_off()).or(Some(Blend::OVER));
    if let Some(test) = &mut material.alpha_test {
        test.value *= opacity;
    }
}

fn blend(key: &Either<Named<Blend>, format::Blend>) -> Blend {
    let table = match key {
        Either::Short(preset) => return preset.0,
        Either::Table(table) => table,
    };
    let color = BlendFunction {
        source: named(table.source, Factor::One),
        destination: named(table.destination, Factor::Zero),
        equation: named(table.equation, Equation::Add),
    };
    let alpha = BlendFunction {
        source: named(table.alpha_source, color.source),
        destination: named(table.alpha_destination, color.destination),
        equation: named(table.alpha_equation, color.equation),
    };
    Blend { color, alpha, constant: table.constant.map_or([0.0; 4], |color| color.linear()) }
}

fn alpha_test(key: &Either<format::Number, format::AlphaTest>) -> AlphaTest {
    let (func, value) = match key {
        Either::Short(value) => (None, Some(*value)),
        Either::Table(table) => (table.func, table.value),
    };
    AlphaTest { func: named(func, Compare::Greater), value: value.or_f32(0.0).clamp(0.0, 1.0) }
}

fn depth(table: &format::Depth) -> DepthState {
    let default = DepthState::default();
    DepthState {
        test: table.test.unwrap_or(default.test),
        func: table.func.map(|func| func.0),
        write: table.write.unwrap_or(default.write),
        range: table.range.map_or(default.range, |range| range.floats().map(|end| end.clamp(0.0, 1.0))),
    }
}
