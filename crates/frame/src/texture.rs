//! Images, and how a material reads them.

use std::sync::Arc;

use glam::Affine2;

use crate::mips::MipCache;

/// 8-bit RGBA texels with straight alpha, top row first.
#[derive(Debug)]
pub struct Image {
    size: [u32; 2],
    texels: Vec<[u8; 4]>,
    translucent: bool,
    pub(crate) mips: MipCache,
}

impl Image {
    /// The most texels along either side.
    pub const MAX_SIDE: u32 = 16384;

    /// `None` if a side is 0 or above [`Image::MAX_SIDE`], or if the texels do not fill the size.
    pub fn new(size: [u32; 2], texels: Vec<[u8; 4]>) -> Option<Self> {
        let fits = size.iter().all(|side| (1..=Self::MAX_SIDE).contains(side));
        (fits && texels.len() == (size[0] * size[1]) as usize).then(|| {
            let translucent = texels.iter().fold(u8::MAX, |least, texel| least & texel[3]) < u8::MAX;
            Self { size, texels, translucent, mips: MipCache::default() }
        })
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The texels, row by row.
    pub fn texels(&self) -> &[[u8; 4]] {
        &self.texels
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
