//! Images, and how a material reads them.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use glam::Affine2;

use crate::mips::{MipCache, MipChain, MipRecipe};

/// 8-bit RGBA texels with straight alpha, top row first.
#[derive(Debug)]
pub struct Image {
    size: [u32; 2],
    translucent: bool,
    store: Mutex<Store>,
    /// The texels for good, once they have been lent out.
    lent: OnceLock<Texels>,
    pub(crate) mips: MipCache,
}

type Texels = Arc<Vec<[u8; 4]>>;

/// Where an image's texels are. Drawing reads only chains, so a chain that has lost nothing takes their place.
#[derive(Clone, Debug)]
enum Store {
    Bytes(Texels),
    Chain(Arc<MipChain>, MipRecipe),
}

impl Image {
    /// The most texels along either side.
    pub const MAX_SIDE: u32 = 16384;

    /// `None` if a side is 0 or above [`Image::MAX_SIDE`], or if the texels do not fill the size.
    pub fn new(size: [u32; 2], texels: Vec<[u8; 4]>) -> Option<Self> {
        let fits = size.iter().all(|side| (1..=Self::MAX_SIDE).contains(side));
        (fits && texels.len() == (size[0] * size[1]) as usize).then(|| {
            let shared = texels.iter().fold(u32::MAX, |bits, texel| bits & u32::from_le_bytes(*texel));
            let (translucent, store) = (shared >> 24 < 255, Mutex::new(Store::Bytes(texels.into())));
            Self { size, translucent, store, lent: OnceLock::new(), mips: MipCache::default() }
        })
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The number of texels.
    pub fn area(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// The texels, row by row. From then on they stay in memory beside the image's mip chains.
    pub fn texels(&self) -> &[[u8; 4]] {
        self.lent.get_or_init(|| self.texels_for_now())
    }

    pub(crate) fn texels_for_now(&self) -> Texels {
        let store = self.lent.get().map_or_else(|| self.store().clone(), |texels| Store::Bytes(texels.clone()));
        match store {
            Store::Bytes(texels) => texels,
            Store::Chain(chain, recipe) => chain.original(recipe).into(),
        }
    }

    /// Lets go of the 8-bit texels, if they can be had back from this chain.
    pub(crate) fn rely_on(&self, chain: &Arc<MipChain>, recipe: MipRecipe) {
        if !recipe.weighted {
            *self.store() = Store::Chain(chain.clone(), recipe);
        }
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether any texel has alpha below 1.
    pub fn is_translucent(&self) -> bool {
        self.translucent
    }
}

/// How neighbouring texels, or neighbouring mip levels, combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    /// The nearest one is taken.
    Nearest,
    /// They are mixed by distance.
    Linear,
}

/// What lies beyond texture coordinates 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "these are OpenGL's names")]
pub enum Wrap {
    Repeat,
    MirroredRepeat,
    ClampToEdge,
    /// The border is clear black.
    ClampToBorder,
    MirrorClampToEdge,
}

/// Filters and wrap modes. The default is trilinear and repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampler {
    /// Between texels that are larger than a pixel.
    pub magnify: Filter,
    /// Between texels that are smaller than a pixel.
    pub minify: Filter,
    /// Between mip levels. `None` reads only the full-size level.
    pub mip: Option<Filter>,
    /// Across and down.
    pub wrap: [Wrap; 2],
}

impl Default for Sampler {
    fn default() -> Self {
        Self { magnify: Filter::Linear, minify: Filter::Linear, mip: Some(Filter::Linear), wrap: [Wrap::Repeat; 2] }
    }
}

/// An image as one material reads it.
#[derive(Clone, Debug)]
pub struct Texture {
    /// The texels.
    pub image: Arc<Image>,
    /// Filters and wrap modes.
    pub sampler: Sampler,
    /// Which of the mesh's sets of coordinates to use. A mesh without that set is drawn without the texture.
    pub uv_set: usize,
    /// Applied to the coordinates first.
    pub transform: Affine2,
}

impl Texture {
    /// A trilinear, repeating texture on the first set of coordinates.
    pub fn new(image: Arc<Image>) -> Self {
        Self { image, sampler: Sampler::default(), uv_set: 0, transform: Affine2::IDENTITY }
    }
}
