//! Which mip chains each draw reads.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Affine2;
use rayon::prelude::*;

use super::DrawPlan;
use crate::mips::{MipChain, MipLevel, MipRecipe};
use crate::{BlendSpace, Compare, Factor, Frame, Image, Map, Sampler, Texture};

const MAPS: usize = Map::Thickness as usize + 1;

/// For each level of a chain: its first word, words in a row, and its width and height as the bits of floats.
pub struct Levels(pub Vec<[u32; 4]>);

impl Levels {
    pub fn of(chain: &MipChain) -> Self {
        let describe = |level: &MipLevel| {
            [2 * level.start, 2 * (level.width + 2), (level.width as f32).to_bits(), (level.height as f32).to_bits()]
        };
        // The last comes twice, so that every level has a next one.
        Self(chain.levels.iter().chain(chain.levels.last()).map(describe).collect())
    }

    #[inline]
    pub fn last(&self) -> f32 {
        (self.0.len() - 2) as f32
    }

    fn metric(&self, transform: Affine2) -> [f32; 3] {
        let size = glam::Vec2::from(self.full_size());
        let (across, down) = (transform.x_axis * size, transform.y_axis * size);
        [across.dot(across), 2.0 * across.dot(down), down.dot(down)]
    }

    #[inline(always)]
    pub fn full_size(&self) -> [f32; 2] {
        [2, 3].map(|k| f32::from_bits(self.0[0][k]))
    }
}

/// One map, ready to read.
pub struct BoundMap {
    pub chain: Arc<MipChain>,
    pub levels: Levels,
    /// Gives the square of the texels that a step spans, from the products u², uv and v² of its coordinates.
    pub metric: [f32; 3],
    pub sampler: Sampler,
    pub uv_set: usize,
    /// Where that is in [`Textures::uv_sets`].
    pub uv_place: u8,
    /// Whether it reads the same texels with the same weights as the map before it.
    pub follows: bool,
    pub transform: Option<Affine2>,
    /// Whether colour is stored times alpha.
    pub weighted: bool,
}

/// The maps of one material as some draws use them.
#[derive(Default)]
pub struct Textures {
    pub bound: Vec<BoundMap>,
    /// The distinct sets of coordinates that they read.
    pub uv_sets: Vec<usize>,
    places: [Option<u8>; MAPS],
}

impl Textures {
    /// Where a map is in `bound`.
    #[inline(always)]
    pub fn place(&self, map: Map) -> Option<usize> {
        self.places[map as usize].map(usize::from)
    }

    /// Where the first map that bends normals is.
    pub fn bump(&self) -> Option<usize> {
        self.place(Map::Normal).or(self.place(Map::ClearcoatNormal))
    }

    /// Lists the distinct sets of maps and points each draw at its own. The first set is empty.
    pub fn assign(frame: &Frame, draws: &mut [DrawPlan]) -> Vec<Self> {
        type Wanted<'a> = Vec<(Map, &'a Texture, MipRecipe)>;
        let mut sets: Vec<Wanted> = vec![Vec::new()];
        let mut last_of_material = HashMap::new();
        for draw in draws.iter_mut().filter(|draw| !draw.draw.material.maps.is_empty()) {
            let (material, mesh) = (&draw.draw.material, &draw.draw.mesh);
            let applies = |&(&map, texture): &(&Map, &Texture)| {
                !mesh.uvs(texture.uv_set).is_empty() && (draw.lit || matches!(map, Map::Color | Map::Opacity))
            };
            let wanted: Wanted = material
                .maps
                .iter()
                .filter(applies)
                .map(|(&map, texture)| (map, texture, recipe(frame, draw, map, texture)))
                .collect();
            let known = last_of_material.entry(Arc::as_ptr(material)).or_insert(0);
            if !sets[*known].iter().map(|want| (want.0, want.2)).eq(wanted.iter().map(|want| (want.0, want.2))) {
                *known = sets.len();
                sets.push(wanted);
            }
            draw.textures = *known;
        }

        // Each chain is made once, and on all threads.
        let mut chains: HashMap<*const Image, Vec<(MipRecipe, usize)>> = HashMap::new();
        let mut jobs = Vec::new();
        let mut number = |texture: &Texture, recipe| {
            let of_image = chains.entry(Arc::as_ptr(&texture.image)).or_default();
            of_image.iter().find(|known| known.0 == recipe).map(|known| known.1).unwrap_or_else(|| {
                of_image.push((recipe, jobs.len()));
                jobs.push((texture.image.clone(), recipe));
                jobs.len() - 1
            })
        };
        let numbers: Vec<Vec<usize>> =
            sets.iter().map(|set| set.iter().map(|want| number(want.1, want.2)).collect()).collect();
        // A large image gives up its own texels once its chain is whole, so taking those in turn keeps the peak low.
        let large = jobs.iter().filter(|(image, recipe)| image.area() >= 1 << 22 && !recipe.weighted);
        large.for_each(|(image, recipe)| drop(image.mip_chain(*recipe)));
        let chains: Vec<_> = jobs.par_iter().map(|(image, recipe)| image.mip_chain(*recipe)).collect();

        let bind = |(set, numbers): (Wanted, Vec<usize>)| {
            let mut textures = Self::default();
            for ((map, texture, recipe), number) in set.into_iter().zip(numbers) {
                textures.places[map as usize] = Some(textures.bound.len() as u8);
                let uv_place = textures.uv_sets.iter().position(|&set| set == texture.uv_set).unwrap_or_else(|| {
                    textures.uv_sets.push(texture.uv_set);
                    textures.uv_sets.len() - 1
                });
                let transform = (texture.transform != Affine2::IDENTITY).then_some(texture.transform);
                let follows = textures.bound.last().is_some_and(|last| {
                    (last.uv_set, last.sampler, last.transform) == (texture.uv_set, texture.sampler, transform)
                        && last.chain.levels == chains[number].levels
                });
                let levels = Levels::of(&chains[number]);
                textures.bound.push(BoundMap {
                    chain: chains[number].clone(),
                    metric: levels.metric(texture.transform),
                    levels,
                    sampler: texture.sampler,
                    uv_set: texture.uv_set,
                    uv_place: uv_place as u8,
                    follows,
                    transform,
                    weighted: recipe.weighted,
                });
            }
            textures
        };
        sets.into_iter().zip(numbers).map(bind).collect()
    }
}

fn recipe(frame: &Frame, draw: &DrawPlan, map: Map, texture: &Texture) -> MipRecipe {
    let (state, sampler) = (&draw.draw.state, &texture.sampler);
    let has_holes = texture.image.is_translucent() || sampler.wrap.contains(&crate::Wrap::ClampToBorder);
    let mends = !frame.plain_textures && has_holes && matches!(map, Map::Color | Map::Opacity);
    let cuts_out = state.alpha_test.filter(|test| matches!(test.func, Compare::Greater | Compare::Gequal));
    let fades = !draw.solid && matches!(state.blend.color.source, Factor::SrcAlpha | Factor::SrcAlphaSaturate);
    // Half an 8-bit step stands for a cutoff of 0, which no texel could fall below.
    let cutoff = cuts_out.map(|test| (test.value / draw.color[3]).max(0.5 / 255.0));
    MipRecipe {
        decode_srgb: map.is_srgb() && draw.color_space == BlendSpace::Linear,
        weighted: mends && map == Map::Color && (fades || cuts_out.is_some()),
        cutoff: cutoff.filter(|&cutoff| mends && draw.solid && cutoff <= 1.0),
        wrap: sampler.wrap,
        reduced: sampler.mip.is_some(),
    }
}
