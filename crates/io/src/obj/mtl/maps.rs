//! An MTL file's texture statements, as a material's maps.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use glam::{Affine2, Vec2};
use pellucid_frame::{Image, Map, Texture, Wrap};

use super::parse::{Definition, MapStatement, Slot};
use super::pixels;
use crate::{ImageRequest, Result, Source};

/// A file, and the channel of it that `-imfchan` picks.
type Scalar<'a> = (&'a str, Option<usize>);

/// An image that is made from files, by what it is made from.
#[derive(PartialEq, Eq, Hash)]
enum Recipe<'a> {
    Opacity(Scalar<'a>),
    Bump(Scalar<'a>),
    RoughnessAndMetal([Option<Scalar<'a>>; 2]),
}

/// The images of one library. Materials that use the same files share them.
pub(super) struct Textures<'a> {
    library: &'a Source,
    files: HashMap<&'a str, Arc<Image>>,
    made: HashMap<Recipe<'a>, Arc<Image>>,
}

impl<'a> Textures<'a> {
    /// Decodes, in parallel, all the files that some materials name.
    pub fn load(library: &'a Source, definitions: impl Iterator<Item = &'a Definition>) -> Result<Self> {
        let names: BTreeSet<&str> = definitions.flat_map(|known| known.maps.values()).map(|map| &*map.file).collect();
        let images = library.images(&names.iter().map(|name| ImageRequest::reference(name)).collect::<Vec<_>>())?;
        let files = names.into_iter().zip(images).filter_map(|(name, image)| Some((name, image?))).collect();
        Ok(Self { library, files, made: HashMap::new() })
    }

    /// Whether a material has a texture here, and it loaded.
    pub fn has(&self, definition: &Definition, slot: Slot) -> bool {
        self.get(definition, slot).is_some()
    }

    pub fn maps(&mut self, definition: &'a Definition) -> Result<BTreeMap<Map, Texture>> {
        let mut maps = BTreeMap::new();
        let plain = [Slot::Color, Slot::Emissive, Slot::Specular, Slot::Normal];
        for (slot, map) in plain.into_iter().zip([Map::Color, Map::Emissive, Map::SpecularColor, Map::Normal]) {
            maps.extend(self.get(definition, slot).map(|(statement, image)| (map, texture(statement, image))));
        }
        if let Some((statement, image)) = self.get(definition, Slot::Opacity) {
            // Exporters name the colour's own file to say that its alpha counts, which it already does.
            let is_color = self.get(definition, Slot::Color).is_some_and(|(color, _)| color.file == statement.file);
            if !is_color || statement.channel.is_some_and(|channel| channel < 3) {
                let image = self
                    .make(Recipe::Opacity(scalar(statement)), &image, || pixels::opacity(&image, statement.channel))?;
                maps.insert(Map::Opacity, texture(statement, image));
            }
        }
        if let Some((statement, image)) = self.get(definition, Slot::Bump).filter(|_| !maps.contains_key(&Map::Normal))
        {
            let image =
                self.make(Recipe::Bump(scalar(statement)), &image, || pixels::normals(&image, statement.channel))?;
            maps.insert(Map::Normal, texture(statement, image));
        }
        let pair = [Slot::Roughness, Slot::Metallic].map(|slot| self.get(definition, slot));
        if let Some((statement, largest)) = pair.iter().flatten().max_by_key(|(_, image)| image.area()) {
            let recipe = Recipe::RoughnessAndMetal(pair.each_ref().map(|map| map.as_ref().map(|map| scalar(map.0))));
            let sources =
                pair.each_ref().map(|map| map.as_ref().map(|(statement, image)| (&**image, statement.channel)));
            let image = self.make(recipe, largest, || pixels::roughness_and_metal(largest.size(), sources))?;
            maps.insert(Map::MetalRoughness, texture(statement, image));
        }
        Ok(maps)
    }

    fn get<'d>(&self, definition: &'d Definition, slot: Slot) -> Option<(&'d MapStatement, Arc<Image>)> {
        let statement = definition.maps.get(&slot)?;
        Some((statement, self.files.get(&*statement.file)?.clone()))
    }

    /// The image of a recipe, which has the size of `original`, and is `original` itself if `make` gives nothing.
    fn make(
        &mut self,
        recipe: Recipe<'a>,
        original: &Arc<Image>,
        make: impl FnOnce() -> Option<Image>,
    ) -> Result<Arc<Image>> {
        if let Some(image) = self.made.get(&recipe) {
            return Ok(image.clone());
        }
        let image = make();
        self.library.reserve_texels(image.as_ref().map_or(0, |image| image.area()))?;
        Ok(self.made.entry(recipe).or_insert(image.map_or_else(|| original.clone(), Arc::new)).clone())
    }
}

fn scalar(statement: &MapStatement) -> Scalar<'_> {
    (&statement.file, statement.channel)
}

fn texture(&MapStatement { scale, offset, clamp, .. }: &MapStatement, image: Arc<Image>) -> Texture {
    let mut texture = Texture::new(image);
    // The options are for coordinates that count upwards, and a mesh's count downwards.
    texture.transform =
        Affine2::from_scale_angle_translation(scale, 0.0, Vec2::new(offset.x, 1.0 - scale.y - offset.y));
    if clamp {
        texture.sampler.wrap = [Wrap::ClampToEdge; 2];
    }
    texture
}
