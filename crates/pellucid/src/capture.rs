//! Several outputs of one frame together.

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{DMat3, DVec3};
use pellucid_core::{RenderOptions, Scene};
use pellucid_frame::{Layers, Projection, Surfaces, View};
use rayon::prelude::*;
use serde::Serialize;

use crate::{Error, LinearPicture, Picture, Renderer, Result, Shot};

/// The most triangles, over all the views that are drawn at once. Scratch memory grows with them.
const TRIANGLES_AT_ONCE: u64 = 1 << 24;

/// Something that a frame can give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Channel {
    /// The picture itself, which is always written
    #[cfg_attr(feature = "clap", value(alias = "colour"))]
    Color,
    /// NAME.linear.npy: linear light with straight alpha, as float32
    Linear,
    /// NAME.depth.npy: distance along the view axis, as float32
    Depth,
    /// NAME.normal.npy: unit normals in world space, as float32
    Normal,
    /// NAME.id.npy: the id of each pixel's part, as uint32
    Id,
    /// NAME.layers.npy and NAME.offsets.npy: every surface along each pixel
    Layers,
    /// NAME.camera.json: K, R and t as OpenCV has them
    Camera,
}

/// A frame's camera in OpenCV's terms: +Z is forward, +Y is down and pixel centres lie on integers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Calibration {
    /// The picture's width and height.
    pub size: [u32; 2],
    /// If so, a pixel is `K (x, y, 1)` for a point (x, y, z) before the camera, and otherwise `K (x/z, y/z, 1)`.
    pub orthographic: bool,
    /// The rows of the intrinsic matrix.
    #[serde(rename = "K")]
    pub intrinsics: [[f64; 3]; 3],
    /// The rows of the rotation from the world to the camera.
    #[serde(rename = "R")]
    pub rotation: [[f64; 3]; 3],
    /// Is added after the rotation.
    #[serde(rename = "t")]
    pub translation: [f64; 3],
    /// The nearest distance drawn.
    pub near: f64,
    /// The farthest distance drawn. JSON has `null` for infinity.
    pub far: f64,
}

impl Calibration {
    fn new(size: [u32; 2], View { eye, rotation, projection, focal, skew, center, near, far }: View) -> Self {
        let rotation = DMat3::from_diagonal(DVec3::new(1.0, -1.0, -1.0)) * rotation;
        Self {
            size,
            orthographic: projection == Projection::Orthographic,
            intrinsics: [[focal.x, 0.0 - skew, center.x - 0.5], [0.0, focal.y, center.y - 0.5], [0.0, 0.0, 1.0]],
            rotation: rotation.transpose().to_cols_array_2d(),
            translation: (DVec3::ZERO - rotation * eye).into(),
            near,
            far,
        }
    }
}

/// What was asked of one frame; see [`Shot::capture`].
#[derive(Clone, Debug)]
pub struct Capture {
    /// Always there.
    pub camera: Calibration,
    /// For [`Channel::Color`].
    pub color: Option<Picture>,
    /// For [`Channel::Linear`].
    pub linear: Option<LinearPicture>,
    /// For any of depth, normal and id.
    pub surfaces: Option<Surfaces>,
    /// For [`Channel::Layers`].
    pub layers: Option<Layers>,
}

impl Shot<'_> {
    /// Several outputs of one frame, which is prepared only once. `alpha_threshold` is as for [`Shot::surfaces`].
    pub fn capture(&mut self, frame: u32, channels: &[Channel], alpha_threshold: f32) -> Result<Capture> {
        crate::shot::check_threshold(alpha_threshold)?;
        let wants = |channel| channels.contains(&channel);
        self.with_frame(frame, |backend, frame| {
            let mut color = wants(Channel::Color).then(Picture::default);
            color.iter_mut().try_for_each(|picture| backend.render(&frame, picture.reuse(frame.size)))?;
            let mut linear = wants(Channel::Linear).then(LinearPicture::default);
            linear.iter_mut().try_for_each(|picture| backend.render_linear(&frame, picture.reuse(frame.size)))?;
            let nearest = [Channel::Depth, Channel::Normal, Channel::Id].into_iter().any(wants);
            let surfaces = nearest.then(|| backend.surfaces(&frame, alpha_threshold)).transpose()?;
            let layers = wants(Channel::Layers).then(|| backend.layers(&frame)).transpose()?;
            Ok(Capture { camera: Calibration::new(frame.size, frame.view), color, linear, surfaces, layers })
        })
    }
}

impl Renderer {
    /// Every frame of each of some shots of one scene, in order. Several are drawn at once, each with its own scratch
    /// memory, which scales better than splitting a small picture among many threads.
    pub fn capture_all(
        &mut self,
        scene: &Scene,
        shots: &[RenderOptions],
        channels: &[Channel],
        alpha_threshold: f32,
    ) -> Result<Vec<Capture>> {
        shots.iter().try_for_each(RenderOptions::check)?;
        let frames = |shot: usize| 0..shots[shot].frames.or(scene.options.frames).unwrap_or(1);
        let views: Vec<_> = (0..shots.len()).flat_map(|shot| frames(shot).map(move |frame| (shot, frame))).collect();
        let fitting = TRIANGLES_AT_ONCE / scene.counts().triangles.max(1);
        let (workers, next) = (views.len().min(self.threads()).min(fitting.max(1) as usize), AtomicUsize::new(0));
        let work = |renderer: &mut Renderer| -> Result<Vec<(usize, Capture)>> {
            let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let (mut places, mut captures) = (places.take_while(|place| *place < views.len()).peekable(), Vec::new());
            while let Some(own) = places.peek().map(|&place| views[place].0) {
                let mut shot = renderer.shot(scene, &shots[own])?;
                while let Some(place) = places.next_if(|&place| views[place].0 == own) {
                    captures.push((place, shot.capture(views[place].1, channels, alpha_threshold)?));
                }
            }
            Ok(captures)
        };
        let give_up = |_: &Error| next.store(views.len(), Ordering::Relaxed);
        let (pool, mut siblings) = (self.pool.clone(), Vec::from_iter((1..workers).map(|_| self.sibling())));
        let renderers: Vec<_> = siblings.iter_mut().chain([self]).collect();
        let lists = renderers.into_par_iter().with_max_len(1).map(|renderer| work(renderer).inspect_err(give_up));
        let mut captures: Vec<_> = pool.install(|| lists.collect::<Result<Vec<_>>>())?.into_iter().flatten().collect();
        captures.sort_by_key(|(place, _)| *place);
        Ok(captures.into_iter().map(|(_, capture)| capture).collect())
    }
}
