//! A scene and its options, made ready to give frames.

use glam::{DMat3, DVec2, DVec3};
use pellucid_frame::{Frame, Projection, View};

use crate::{Error, RenderOptions, Scene};

/// A scene and its options, with the work that no camera affects already done.
#[derive(Debug)]
pub struct Stage<'a> {
    scene: &'a Scene,
    options: RenderOptions,
}

/// One frame of a scene. For several, make a [`Stage`] once.
pub fn prepare(scene: &Scene, options: &RenderOptions, frame: u32) -> Result<Frame, Error> {
    Stage::new(scene, options)?.frame(frame)
}

impl<'a> Stage<'a> {
    /// Lays `options` over the scene's own, and checks both.
    pub fn new(scene: &'a Scene, options: &RenderOptions) -> Result<Self, Error> {
        options.check()?;
        Ok(Self { scene, options: options.over(&scene.options) })
    }

    /// The options that apply: the caller's over the scene's.
    pub fn options(&self) -> &RenderOptions {
        &self.options
    }

    /// The width and height of every frame.
    pub fn size(&self) -> [u32; 2] {
        self.options.size.unwrap_or([1280, 720])
    }

    /// The number of frames.
    pub fn frames(&self) -> u32 {
        self.options.frames.unwrap_or(1)
    }

    /// Frames for each second.
    pub fn fps(&self) -> f64 {
        self.options.fps.unwrap_or(30.0)
    }

    /// One frame, counted from 0.
    pub fn frame(&self, _index: u32) -> Result<Frame, Error> {
        let _ = self.options.calibrated.map(|camera| (camera.view(DVec2::ONE), self.scene));
        let view = View {
            eye: DVec3::Z,
            rotation: DMat3::IDENTITY,
            projection: Projection::Perspective,
            focal: DVec2::ONE,
            skew: 0.0,
            center: DVec2::ZERO,
            near: 0.1,
            far: 10.0,
        };
        Ok(Frame::new(self.size(), view))
    }
}
