//! A scene that is ready to draw, and all that can be asked of its frames.

use std::time::{Duration, Instant};

use glam::DVec3;
use pellucid_core::{RenderOptions, Scene, Stage};
use pellucid_frame::{Frame, Layers, Surfaces, View};

use crate::backends::Backends;
use crate::show::{Drawn, Precision};
use crate::{Error, Explanation, LinearPicture, Output, Picture, Renderer, Result, Show, show};

/// A scene with its options, ready to draw; see [`Renderer::shot`].
///
/// Frames are counted from 0. Any frame may be asked for in any order, and on the CPU always gives the same bytes.
#[derive(Debug)]
pub struct Shot<'a> {
    pub(crate) renderer: &'a mut Renderer,
    pub(crate) scene: &'a Scene,
    pub(crate) stage: Stage<'a>,
}

impl Shot<'_> {
    /// Takes other options, and then draws what a new shot would. Threads and the back end stay as they are.
    ///
    /// No work is done again for a new time, number of samples or method, nor for a new size or place of a camera
    /// whose eye, target and lens are all given. After an error the shot is unchanged.
    pub fn restage(&mut self, options: &RenderOptions) -> Result<()> {
        let (options, scene, stage) = (self.renderer.with_pictures(self.scene, options)?, self.scene, &mut self.stage);
        Ok(self.renderer.pool.install(|| stage.restage(scene, &options))?)
    }

    /// The seconds in which the slowest of the clip, the spins and the keyframes repeats; 0 if there are none.
    pub fn period(&self) -> f64 {
        self.stage.period()
    }

    /// The width and height of every frame.
    pub fn size(&self) -> [u32; 2] {
        self.stage.size()
    }

    /// The number of frames.
    pub fn frames(&self) -> u32 {
        self.stage.frames()
    }

    /// Frames for each second.
    pub fn fps(&self) -> f64 {
        self.stage.fps()
    }

    /// The camera of a frame, resolved to pixels.
    pub fn view(&mut self, frame: u32) -> Result<View> {
        self.with_frame(frame, |_, frame| Ok(frame.view))
    }

    /// The point that the camera looks at in one of this shot's views.
    pub fn target(&self, view: &View) -> DVec3 {
        self.stage.target(view)
    }

    /// A frame in 8-bit sRGB.
    pub fn picture(&mut self, frame: u32) -> Result<Picture> {
        let mut picture = Picture::default();
        self.picture_into(frame, &mut picture).map(|()| picture)
    }

    /// As [`Shot::picture`], in the memory of an earlier one.
    pub fn picture_into(&mut self, frame: u32, picture: &mut Picture) -> Result<()> {
        self.with_frame(frame, |backend, frame| backend.render(&frame, picture.reuse(frame.size)))
    }

    /// A frame's colours, or colours that stand for something else, as an 8-bit file of it would hold them.
    pub fn shown(&mut self, frame: u32, show: Show) -> Result<Picture> {
        let mut drawn = Drawn::default();
        self.with_frame(frame, |backend, frame| {
            drawn.draw(backend, frame, show, Output::ALPHA_THRESHOLD, Precision::Bytes)
        })?;
        Ok(drawn.bytes)
    }

    /// A frame in linear light.
    pub fn linear(&mut self, frame: u32) -> Result<LinearPicture> {
        let mut picture = LinearPicture::default();
        self.with_frame(frame, |backend, frame| backend.render_linear(&frame, picture.reuse(frame.size)))?;
        Ok(picture)
    }

    /// The depth, normal and id of the nearest surface at each pixel whose alpha is at least `alpha_threshold`.
    ///
    /// [`Scene::name_of`] turns an id into a name.
    pub fn surfaces(&mut self, frame: u32, alpha_threshold: f32) -> Result<Surfaces> {
        check_threshold(alpha_threshold)?;
        self.with_frame(frame, |backend, frame| backend.surfaces(&frame, alpha_threshold))
    }

    /// Every surface along each pixel, nearest first.
    pub fn layers(&mut self, frame: u32) -> Result<Layers> {
        self.with_frame(frame, |backend, frame| backend.layers(&frame))
    }

    /// The number of fragments at the centre of each pixel, before the alpha and depth tests.
    pub fn depth_complexity(&mut self, frame: u32) -> Result<Picture<u32>> {
        self.with_frame(frame, show::count_fragments)
    }

    /// How the pixel at `[x, y]`, counted from the top left, gets its colour. The CPU works this out for either back end.
    pub fn probe(&mut self, frame: u32, pixel: [u32; 2]) -> Result<Explanation> {
        let ([x, y], [width, height], scene) = (pixel, self.size(), self.scene);
        if x >= width || y >= height {
            let problem = format!("{x},{y} is outside the picture, whose last pixel is {},{}", width - 1, height - 1);
            return Err(Error::option("pixel", problem));
        }
        self.with_frame(frame, |backend, frame| {
            Ok(Explanation::new(scene, &frame, pixel, &backend.probe(&frame, pixel)))
        })
    }

    /// How long each frame takes from the scene to finished 8-bit pixels, after one that warms the caches.
    pub fn time_frames(&mut self) -> Result<Vec<Duration>> {
        let mut picture = self.picture(0)?;
        (0..self.frames()).map(|frame| self.timed(frame, &mut picture)).collect()
    }

    pub(crate) fn timed(&mut self, frame: u32, picture: &mut Picture) -> Result<Duration> {
        let start = Instant::now();
        self.picture_into(frame, picture).map(|()| start.elapsed())
    }

    pub(crate) fn with_frame<T: Send>(
        &mut self,
        frame: u32,
        job: impl FnOnce(&mut Backends, Frame) -> Result<T> + Send,
    ) -> Result<T> {
        self.renderer.stop.check()?;
        let (Renderer { pool, backend, .. }, stage) = (&mut *self.renderer, &self.stage);
        pool.install(|| job(backend, stage.frame(frame)?))
    }
}

pub(crate) fn check_threshold(alpha: f32) -> Result<()> {
    match alpha {
        0.0..=1.0 => Ok(()),
        _ => Err(Error::option("alpha-threshold", format!("must be from 0 to 1, not {alpha}"))),
    }
}
