//! Decodes the images that the planned materials show.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Affine2, Vec2};
use pellucid_frame::{Filter, Image, Sampler, Texture, Wrap};
use pellucid_io::{ImageRequest, Source};

use crate::buffers::Buffers;
use crate::fault::{Result, Within, invalid};
use crate::plan::Plan;
use crate::schema::{self, Document, TextureInfo, Whole};
use crate::{ktx2, material, uri};

/// The textures that have an image, by their index in the file.
pub struct Textures(BTreeMap<Whole, (Arc<Image>, Sampler)>);

/// Where an image's bytes are. Images that agree in this are decoded once.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin<'a> {
    Uri(&'a str),
    View(Whole),
}

/// One of the images that a texture offers.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    image: Whole,
    origin: Origin<'a>,
    basis: bool,
}

enum Fetched<'a> {
    File(String),
    Bytes { name: String, bytes: Cow<'a, [u8]> },
}

impl Textures {
    pub fn load(plan: &Plan<'_>, buffers: &Buffers<'_>, source: &Source) -> Result<Self> {
        let document = plan.document;
        let mut wanted = BTreeSet::new();
        for &index in plan.materials.iter().flatten() {
            for (_, info) in material::slots(&document.materials[index.0]) {
                document.textures.at(info.index).within("material", index)?;
                wanted.insert(info.index);
            }
        }
        let describe = |index: Whole| {
            let texture = &document.textures[index.0];
            let sampler = texture.sampler.map_or(Ok(Sampler::default()), |it| document.samplers.at(it).map(sampler))?;
            Ok((index, sampler, candidates(document, texture)?))
        };
        let waiting = wanted.into_iter().map(|index| describe(index).within("texture", index));
        let mut waiting = waiting.collect::<Result<Vec<_>>>()?;

        // A texture's fallback is decoded only in a later round, once its first choice has failed.
        let (mut textures, mut images) = (BTreeMap::new(), BTreeMap::new());
        while !waiting.is_empty() {
            let next = waiting.iter().filter_map(|(_, _, candidates)| candidates.last().copied());
            let round: BTreeMap<_, _> =
                next.filter(|it| !images.contains_key(&it.origin)).map(|it| (it.origin, it)).collect();
            images.extend(decode(round.into_values().collect(), buffers, source)?);
            waiting.retain_mut(|(index, sampler, candidates)| {
                let Some(tried) = candidates.pop() else { return false };
                let image: &Option<Arc<Image>> = &images[&tried.origin];
                textures.extend(image.clone().map(|image| (*index, (image, *sampler))));
                image.is_none()
            });
        }
        Ok(Self(textures))
    }

    /// `None` if its image is missing or damaged.
    pub fn get(&self, info: &TextureInfo) -> Option<Texture> {
        let (image, sampler) = self.0.get(&info.index)?.clone();
        let change = &info.extensions.transform;
        let (scale, offset) = (change.scale.map_or(Vec2::ONE, Vec2::from), change.offset.unwrap_or_default());
        // The angle is counter-clockwise in a picture whose V runs down.
        let transform =
            Affine2::from_scale_angle_translation(scale, -change.rotation.unwrap_or_default(), offset.into());
        let transform = if transform.is_finite() { transform } else { Affine2::IDENTITY };
        Some(Texture { image, sampler, uv_set: change.tex_coord.unwrap_or(info.tex_coord).0, transform })
    }
}

/// The first choice comes last.
fn candidates<'a>(document: &'a Document, texture: &schema::Texture) -> Result<Vec<Candidate<'a>>> {
    let offers =
        [(texture.source, false), (texture.extensions.basis.source, true), (texture.extensions.webp.source, false)];
    let candidate = |image: Whole, basis: bool| {
        let schema::Image { uri, buffer_view } = document.images.at(image)?;
        let origin = buffer_view.map(Origin::View).or(uri.as_deref().map(Origin::Uri));
        let origin = origin.ok_or_else(|| invalid!("image {image} has neither a URI nor a buffer view"))?;
        Ok(Candidate { image, origin, basis })
    };
    offers.into_iter().filter_map(|(image, basis)| Some(candidate(image?, basis))).collect()
}

fn decode<'a>(
    round: Vec<Candidate<'a>>,
    buffers: &Buffers<'_>,
    source: &Source,
) -> Result<Vec<(Origin<'a>, Option<Arc<Image>>)>> {
    let fetched = crate::in_parallel(&round, |candidate| fetch(candidate, buffers, source))?;
    let requests = |basis: bool| -> (Vec<Origin<'a>>, Vec<ImageRequest<'_>>) {
        let chosen = round.iter().zip(&fetched).filter(|(candidate, _)| candidate.basis == basis);
        chosen.map(|(candidate, fetched)| (candidate.origin, fetched.request())).unzip()
    };
    let [(plain, plain_requests), (basis, basis_requests)] = [false, true].map(requests);
    let (plain_images, basis_images) =
        rayon::join(|| source.images(&plain_requests), || ktx2::images(&basis_requests, source));
    Ok(plain.into_iter().zip(plain_images?).chain(basis.into_iter().zip(basis_images?)).collect())
}

fn fetch<'a>(candidate: &Candidate<'_>, buffers: &'a Buffers<'_>, source: &Source) -> Result<Fetched<'a>> {
    let bytes = match candidate.origin {
        Origin::View(view) => buffers.view(view).map(Cow::Borrowed),
        Origin::Uri(uri) => match uri::data(uri) {
            Some(bytes) => bytes.map(Cow::Owned),
            None => return Ok(Fetched::File(uri::path(uri, source))),
        },
    };
    Ok(Fetched::Bytes { name: format!("image {}", candidate.image), bytes: bytes.within("image", candidate.image)? })
}

impl Fetched<'_> {
    fn request(&self) -> ImageRequest<'_> {
        match self {
            Self::File(path) => ImageRequest::reference(path),
            Self::Bytes { name, bytes } => ImageRequest::embedded(name, bytes),
        }
    }
}

/// The numbers are OpenGL's. One that is left out or unknown means trilinear filtering, or repeating.
fn sampler(sampler: &schema::Sampler) -> Sampler {
    use Filter::{Linear, Nearest};
    let (minify, mip) = match sampler.min_filter.unwrap_or_default().0 {
        9728 => (Nearest, None),
        9729 => (Linear, None),
        9984 => (Nearest, Some(Nearest)),
        9985 => (Linear, Some(Nearest)),
        9986 => (Nearest, Some(Linear)),
        _ => (Linear, Some(Linear)),
    };
    let wrap = [sampler.wrap_s, sampler.wrap_t].map(|code| match code.unwrap_or_default().0 {
        33071 => Wrap::ClampToEdge,
        33648 => Wrap::MirroredRepeat,
        _ => Wrap::Repeat,
    });
    Sampler { magnify: if sampler.mag_filter == Some(Whole(9728)) { Nearest } else { Linear }, minify, mip, wrap }
}
