//! Picture files to texels.

mod bmp;
mod encoded;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use pellucid_frame::Image;
use rayon::prelude::*;

use self::encoded::Encoded;
use crate::{ErrorKind, LoadOptions, Result, Source};

/// The most texels in all the textures of one model.
pub const MAX_TOTAL_TEXELS: u64 = 1 << 31;
/// What a texel takes once it is drawn: itself, and its share of a mip chain.
const BYTES_PER_TEXEL: u64 = 15;
/// Memory that is not worth asking for in advance.
const ALWAYS_AT_HAND: u64 = 256 << 20;

/// Where an encoded image is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageData<'a> {
    /// In a file that the model names; see [`Source::open_reference`].
    Reference(&'a str),
    /// Within the model.
    Embedded {
        /// What messages call it, such as `image 3`.
        name: &'a str,
        /// The content of a picture file.
        bytes: &'a [u8],
    },
}

/// A PNG, JPEG, BMP, TGA, WebP or GIF image to decode. Its content tells the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageRequest<'a> {
    /// Where it is.
    pub data: ImageData<'a>,
    /// Texels of exactly this 8-bit sRGB colour become clear.
    pub color_key: Option<[u8; 3]>,
}

impl<'a> ImageRequest<'a> {
    /// A file that the model names.
    pub fn reference(reference: &'a str) -> Self {
        Self { data: ImageData::Reference(reference), color_key: None }
    }

    /// Bytes within the model, which messages call `name`.
    pub fn embedded(name: &'a str, bytes: &'a [u8]) -> Self {
        Self { data: ImageData::Embedded { name, bytes }, color_key: None }
    }
}

/// As [`Image::new`], but texels of exactly the key's 8-bit sRGB colour become clear.
pub fn color_keyed(size: [u32; 2], mut texels: Vec<[u8; 4]>, key: Option<[u8; 3]>) -> Option<Image> {
    if let Some(key) = key {
        texels.iter_mut().filter(|texel| texel[..3] == key).for_each(|texel| texel[3] = 0);
    }
    Image::new(size, texels)
}

/// Linear light, top row first. Every value is finite and not negative.
#[derive(Clone, Debug, PartialEq)]
pub struct FloatImage {
    /// Width and height.
    pub size: [u32; 2],
    /// Red, green and blue, row by row.
    pub pixels: Vec<[f32; 3]>,
}

/// Reads a Radiance HDR or OpenEXR file, or any texture format as sRGB.
pub fn load_float_image(path: impl AsRef<Path>) -> Result<FloatImage> {
    Source::open(path, &LoadOptions::default())?.to_float_image()
}

impl Source {
    /// Decodes one image.
    pub fn image(&self, request: ImageRequest<'_>) -> Result<Arc<Image>> {
        let encoded = self.fetch(request.data)?;
        self.reserve_texels(encoded.texels())?;
        encoded.decode(request.color_key).map(Arc::new)
    }

    /// Decodes images in parallel, after checking all their sizes. One that is missing or damaged gives a warning and `None`.
    pub fn images(&self, requests: &[ImageRequest<'_>]) -> Result<Vec<Option<Arc<Image>>>> {
        let (mut distinct, mut places, mut files) = (Vec::new(), Vec::new(), HashMap::new());
        for request in requests {
            let place = self.fetch(request.data).and_then(|encoded| {
                // A file is decoded once, however its name is spelled.
                let is_file = matches!(request.data, ImageData::Reference(_));
                let key = is_file.then(|| (encoded.file().to_owned(), request.color_key));
                let place = key.map_or(distinct.len(), |key| *files.entry(key).or_insert(distinct.len()));
                if place == distinct.len() {
                    self.reserve_texels(encoded.texels())?;
                    distinct.push((encoded, request.color_key));
                }
                Ok(place)
            });
            places.push(self.optional(place)?);
        }
        // The longest first, so that no thread is left with a long one at the end.
        let mut queue: Vec<_> = distinct.into_iter().enumerate().collect();
        queue.sort_by_key(|(_, (encoded, _))| Reverse(encoded.effort()));
        let decode = |(place, (encoded, color_key)): (usize, (Encoded<'_>, _))| (place, encoded.decode(color_key));
        let decoded: BTreeMap<_, _> = queue.into_iter().par_bridge().map(decode).collect();
        let images = decoded.into_values().map(|image| self.optional(image.map(Arc::new)));
        let images = images.collect::<Result<Vec<_>>>()?;
        Ok(places.into_iter().map(|place| images[place?].clone()).collect())
    }

    /// Counts the texels of an image against [`MAX_TOTAL_TEXELS`] and the memory at hand, for a loader's own decoder.
    pub fn reserve_texels(&self, texels: u64) -> Result<()> {
        let total = self.texels().fetch_add(texels, Ordering::Relaxed).saturating_add(texels);
        if total > MAX_TOTAL_TEXELS {
            let cause = format!("the textures together are larger than the limit of {MAX_TOTAL_TEXELS} texels");
            return Err(self.error(cause).of_kind(ErrorKind::Refused));
        }
        // A tiny file can hold a huge flat picture. Asking for the room, which touches none of it, turns a later abort
        // under a memory cap into an error now.
        let (bytes, mut room) = (total * BYTES_PER_TEXEL, Vec::<u8>::new());
        if bytes > ALWAYS_AT_HAND && room.try_reserve_exact(bytes.try_into().unwrap_or(usize::MAX)).is_err() {
            let cause = format!("there is not enough memory: the textures need at least {} MiB", bytes >> 20);
            return Err(self.error(cause).of_kind(ErrorKind::Refused));
        }
        std::hint::black_box(room);
        Ok(())
    }

    /// Decodes this file itself as linear light; see [`load_float_image`].
    pub fn to_float_image(&self) -> Result<FloatImage> {
        Encoded::inspect(self.path(), None, self.bytes()?)?.decode_float()
    }

    fn fetch<'a>(&self, data: ImageData<'a>) -> Result<Encoded<'a>> {
        match data {
            ImageData::Embedded { name, bytes } => Encoded::inspect(self.path(), Some(name), Cow::Borrowed(bytes)),
            ImageData::Reference(reference) => {
                let file = self.open_reference(reference)?;
                Encoded::inspect(file.path(), None, Cow::Owned(file.bytes()?.into_owned()))
            }
        }
    }
}
