//! Every transparency method on one scene, measured against the exact one.

mod sheet;

use std::time::Duration;

use pellucid_core::{RenderOptions, Scene, Transparency};

use crate::{Error, Picture, Renderer, Result};

/// One scene as every method draws it; see [`Renderer::compare`].
#[derive(Clone, Debug)]
pub struct Comparison {
    methods: Vec<Method>,
    fragments: Picture<u32>,
}

/// What one method drew, and how well.
#[derive(Clone, Debug)]
pub struct Method {
    /// Which it is.
    pub transparency: Transparency,
    /// What it drew.
    pub picture: Picture,
    /// At each pixel, the most levels by which a channel, weighted by alpha, differs from the exact picture's.
    pub errors: Picture<u8>,
    /// The least of three frame times.
    pub time: Duration,
}

impl Method {
    /// The greatest error that does not make a pixel wrong.
    pub const TOLERANCE: u8 = 2;

    /// The share of the picture's pixels that are wrong, from 0 to 1.
    pub fn wrong_share(&self) -> f64 {
        let errors = self.errors.pixels();
        errors.iter().filter(|error| **error > Self::TOLERANCE).count() as f64 / errors.len() as f64
    }

    /// The error of the worst pixel.
    pub fn worst_error(&self) -> u8 {
        self.errors.pixels().iter().copied().max().unwrap_or(0)
    }
}

impl Comparison {
    /// The size of each method's picture, unless the call gives one.
    pub const SIZE: [u32; 2] = [400, 300];
    /// The most pixels along either side of each method's picture.
    pub const MAX_SIDE: u32 = 4096;

    /// Every method, with the exact one first.
    pub fn methods(&self) -> &[Method] {
        &self.methods
    }
}

impl Renderer {
    /// Draws the first frame by every method.
    ///
    /// Five pictures stand side by side on a sheet, so a size that only the scene gives is scaled down to the width
    /// of [`Comparison::SIZE`].
    pub fn compare(&mut self, scene: &Scene, options: &RenderOptions) -> Result<Comparison> {
        let size = options.size.unwrap_or_else(|| scene.options.size.map_or(Comparison::SIZE, shrunk));
        if size.iter().any(|side| *side > Comparison::MAX_SIDE) {
            let problem = format!("each side of a compared picture must be at most {}", Comparison::MAX_SIDE);
            return Err(Error::option("size", problem));
        }
        let mut options = RenderOptions { size: Some(size), ..self.with_pictures(scene, options)? };
        let mut comparison = Comparison { methods: Vec::new(), fragments: Picture::default() };
        for transparency in Transparency::ALL {
            options.transparency = Some(transparency);
            let mut shot = self.shot(scene, &options)?;
            let (mut picture, mut time) = (Picture::default(), Duration::MAX);
            for _ in 0..3 {
                time = time.min(shot.timed(0, &mut picture)?);
            }
            if transparency == Transparency::Exact {
                comparison.fragments = shot.depth_complexity(0)?;
            }
            let exact = comparison.methods.first().map_or(&picture, |exact| &exact.picture);
            let errors = picture.errors(exact);
            comparison.methods.push(Method { transparency, picture, errors, time });
        }
        Ok(comparison)
    }
}

impl Picture {
    /// At each pixel, the most levels by which a channel, weighted by alpha, differs from that of a picture of the
    /// same size.
    pub fn errors(&self, exact: &Self) -> Picture<u8> {
        assert_eq!(self.size(), exact.size(), "pictures of different sizes cannot be compared");
        let pairs = self.pixels().iter().zip(exact.pixels());
        Picture::new(
            self.size(),
            pairs.map(|(&ours, &exact)| if ours == exact { 0 } else { error(ours, exact) }).collect(),
        )
    }
}

fn shrunk(size: [u32; 2]) -> [u32; 2] {
    let scale = (f64::from(Comparison::SIZE[0]) / f64::from(size[0].max(size[1]))).min(1.0);
    size.map(|side| (f64::from(side) * scale).round().max(1.0) as u32)
}

/// The colour of a pixel that is all but clear does not count for much.
fn error(one: [u8; 4], other: [u8; 4]) -> u8 {
    let weighted = |[r, g, b, a]: [u8; 4]| [r, g, b, 255].map(|c| ((u16::from(c) * u16::from(a) + 127) / 255) as u8);
    weighted(one).into_iter().zip(weighted(other)).map(|(one, other)| one.abs_diff(other)).fold(0, u8::max)
}
