//! Pixels in memory.

use std::ops::Index;
use std::path::Path;

use pellucid_io::{OutputOptions, write_picture};

use crate::Result;

/// Pixels with their size. Unless stated otherwise they are 8-bit sRGB with straight alpha.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture<P = [u8; 4]> {
    size: [u32; 2],
    pixels: Vec<P>,
}

/// Linear light, which may be above 1, with straight alpha.
pub type LinearPicture = Picture<[f32; 4]>;

impl<P> Picture<P> {
    pub(crate) fn new(size: [u32; 2], pixels: Vec<P>) -> Self {
        debug_assert_eq!(pixels.len(), area(size));
        Self { size, pixels }
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The pixels, row by row from the top.
    pub fn pixels(&self) -> &[P] {
        &self.pixels
    }

    /// The pixels, without a copy.
    pub fn into_pixels(self) -> Vec<P> {
        self.pixels
    }

    /// The pixels, to change.
    pub fn pixels_mut(&mut self) -> &mut [P] {
        &mut self.pixels
    }
}

impl<P: Copy + Default> Picture<P> {
    /// Pixels of a size, all of which the caller will overwrite.
    pub(crate) fn reuse(&mut self, size: [u32; 2]) -> &mut [P] {
        if self.pixels.len() != area(size) {
            // Unlike `resize`, this leaves the new pages to be touched first by the threads that draw them.
            self.pixels = vec![P::default(); area(size)];
        }
        self.size = size;
        &mut self.pixels
    }
}

/// The pixel at `[x, y]`, counted from the top left.
impl<P> Index<[u32; 2]> for Picture<P> {
    type Output = P;

    fn index(&self, [x, y]: [u32; 2]) -> &P {
        let width = self.size[0] as usize;
        &self.pixels[y as usize * width..][..width][x as usize]
    }
}

impl Picture {
    /// Writes a PNG, JPEG, WebP or EXR file, by the path's extension. A failure leaves an earlier file whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(write_picture(path, self.lend(), &OutputOptions::default())?)
    }

    pub(crate) fn lend(&self) -> pellucid_io::Picture<'_> {
        pellucid_io::Picture::srgb(self.size, &self.pixels)
    }
}

impl LinearPicture {
    /// As [`Picture::save`], but a PNG has 16 bits a channel. Only EXR keeps light above 1.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(write_picture(path, self.lend(), &OutputOptions { sixteen_bit: true, ..OutputOptions::default() })?)
    }

    pub(crate) fn lend(&self) -> pellucid_io::Picture<'_> {
        pellucid_io::Picture::linear(self.size, &self.pixels)
    }
}

fn area([width, height]: [u32; 2]) -> usize {
    width as usize * height as usize
}
