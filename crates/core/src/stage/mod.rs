//! A scene and its options, made ready to give frames.

mod billboard;
mod cast;
mod lighting;
mod method;
mod motion;

use std::borrow::Cow;
use std::sync::Arc;

use glam::DVec3;
use pellucid_frame::{Bounds, Draw, Environment, Frame, Image, View};

use self::billboard::Facing;
pub(crate) use self::cast::Cast;
use self::cast::Moment;
pub use self::cast::{MAX_DRAWS, MAX_PRIMITIVES};
use self::lighting::Lights;
use self::motion::Motion;
use crate::animation::Pose;
use crate::camera::{CameraPath, Cloud, Compass, Setting};
use crate::figure::{Edges, Sections, backdrop};
use crate::{Color, Error, RenderOptions, Scene};

const DEFAULT_SIZE: [u32; 2] = [1280, 720];
/// The default background: a page's, which the tone curve keeps every lit surface short of.
const WHITE: Color = Color::hex(0xffffff);
/// The default where a part would vanish on white.
const GREY: Color = Color::hex(0xa4a8ae);
const DEFAULT_FPS: f64 = 30.0;

/// A scene and its options, with the work that is the same for every frame already done.
#[derive(Debug)]
pub struct Stage<'a> {
    options: RenderOptions,
    size: [u32; 2],
    cast: Cast<'a>,
    motion: Motion<'a>,
    /// The pose at time 0.
    start: Pose,
    /// The draws, if neither time nor the camera changes them.
    still: Option<Vec<Draw>>,
    /// Around what the camera frames.
    bounds: Bounds,
    compass: Compass,
    camera: CameraPath,
    edges: Option<Edges>,
    sections: Sections,
    lights: Lights,
    environment: Environment,
    background: [f32; 4],
    backdrop: Option<Arc<Image>>,
}

/// One frame of a scene, counted from 0. For several, make a [`Stage`] once.
pub fn prepare(scene: &Scene, options: &RenderOptions, frame: u32) -> Result<Frame, Error> {
    Stage::new(scene, options)?.frame(frame)
}

impl<'a> Stage<'a> {
    /// Lays `options` over the scene's own, checks both, styles the parts and places the camera.
    pub fn new(scene: &'a Scene, options: &RenderOptions) -> Result<Self, Error> {
        let merged = options.over(&scene.options);
        options.check()?;
        if let Err(error) = merged.check() {
            return Err(if scene.options.check().is_ok() { error } else { error.in_scene() });
        }
        Self::build(scene, merged).map_err(|error| match error {
            Error::Option { option, .. } if !options.is_given(option) && scene.options.is_given(option) => {
                error.in_scene()
            }
            error => error,
        })
    }

    fn build(scene: &'a Scene, options: RenderOptions) -> Result<Self, Error> {
        if let (Some(path), None) = (&options.backdrop, &options.backdrop_image) {
            return Err(Error::unloaded("backdrop", path));
        }
        let size = options.size.or(options.backdrop_image.as_ref().map(|image| image.size())).unwrap_or(DEFAULT_SIZE);
        let backdrop = options.backdrop_image.as_ref().map(|image| backdrop::cover(image, size)).transpose()?;
        let compass = Compass::new(options.up.or(scene.up));
        let cast = Cast::new(scene, &options)?;
        let background = options.background.unwrap_or_else(|| if cast.has_flat_white() { GREY } else { WHITE });
        let motion = Motion::new(scene, &options)?;
        let start = motion.pose(0.0, None);

        let first = (!motion.needs_survey(&options)).then(|| cast.draws(&start, None, None));
        let cloud = match &first {
            Some(draws) => Cloud::new(draws.into(), cast.generator_corners(&start)),
            None => motion.survey(&cast, &options, &compass),
        };
        let camera =
            CameraPath::new(&Setting { scene, options: &options, size, cloud: &cloud, world: &start.world }, &compass)?;
        let sections = Sections::new(&options.section, &cloud);
        let lights = Lights::new(scene, &options, &start.world, &cloud);
        let environment = lights.environment(&options, &compass)?;
        let bounds = cloud.bounds;

        let edges = Edges::new(&options, background, cast.meshes());
        let follows_camera = motion.has_billboards || options.outline == Some(true) || cast.has_generators();
        let mut still = first.filter(|_| motion.period == 0.0 && !follows_camera);
        if let Some(draws) = still.as_mut().filter(|_| edges.is_some() || options.caps == Some(true)) {
            // Creases and caps are the same from everywhere, so any view serves.
            let view = &camera.view(0, &start.world, &compass)?;
            let moment = Moment { time: 0.0, view, options: &options, edges: edges.as_ref(), sections: &sections };
            *draws = cast.draws(&start, None, Some(moment));
        }
        let background = background.linear();
        Ok(Self {
            options,
            size,
            cast,
            motion,
            start,
            still,
            bounds,
            compass,
            camera,
            edges,
            sections,
            lights,
            environment,
            background,
            backdrop,
        })
    }

    /// Becomes what [`Stage::new`] would give. That costs next to nothing if only the time, the samples or the method
    /// change, or the size or place of a camera whose eye, target and lens are all given.
    pub fn restage(&mut self, scene: &'a Scene, options: &RenderOptions) -> Result<(), Error> {
        let merged = options.over(&scene.options);
        let keeps = self.cast.is_of(scene) && Self::lasting(&merged) == Self::lasting(&self.options);
        if !keeps || options.check().is_err() || merged.check().is_err() {
            return Self::new(scene, options).map(|stage| *self = stage);
        }
        if Self::is_placed(&merged) {
            let (size, cloud) =
                (merged.size.unwrap_or(self.size), Cloud::new(Cow::default(), self.bounds.corners().into()));
            let setting = Setting { scene, options: &merged, size, cloud: &cloud, world: &self.start.world };
            let camera = CameraPath::new(&setting, &self.compass)?;
            if size != self.size {
                self.backdrop = merged.backdrop_image.as_ref().map(|image| backdrop::cover(image, size)).transpose()?;
            }
            (self.camera, self.size) = (camera, size);
        }
        self.options = merged;
        Ok(())
    }

    /// Whether the camera owes nothing to the scene's vertices.
    fn is_placed(options: &RenderOptions) -> bool {
        let lens = if options.orthographic.unwrap_or(options.height.is_some()) { options.height } else { options.fov };
        options.eye.is_some() && options.target.is_some() && lens.is_some()
    }

    /// The options without what [`Stage::restage`] can change by itself.
    fn lasting(options: &RenderOptions) -> RenderOptions {
        let time = options.time.map(|_| 0.0);
        let mut lasting = RenderOptions { time, samples: None, transparency: None, ..options.clone() };
        if Self::is_placed(options) {
            let anywhere = Some(DVec3::ZERO);
            (lasting.eye, lasting.target, lasting.size) = (anywhere, anywhere, options.size.map(|_| [0; 2]));
            (lasting.fov, lasting.height, lasting.orthographic) = (Some(0.0), None, None);
        }
        lasting
    }

    /// The point that the camera looks at in a view of this stage, and that a turntable turns about.
    pub fn target(&self, view: &View) -> DVec3 {
        self.camera.target(view)
    }

    /// The options that apply: the caller's over the scene's.
    pub fn options(&self) -> &RenderOptions {
        &self.options
    }

    /// The width and height of every frame.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The number of frames.
    pub fn frames(&self) -> u32 {
        self.options.frames.unwrap_or(1)
    }

    /// Frames for each second.
    pub fn fps(&self) -> f64 {
        self.options.fps.unwrap_or(DEFAULT_FPS)
    }

    /// The seconds in which the slowest of the clip, the spins and the keyframes repeats; 0 if there are none.
    pub fn period(&self) -> f64 {
        self.motion.period
    }

    /// One frame, counted from 0. It does not depend on which others were asked for.
    pub fn frame(&self, index: u32) -> Result<Frame, Error> {
        let options = &self.options;
        let time = options.time.unwrap_or(0.0) + f64::from(index) / self.fps();
        // A camera on a moving node needs a pose, and billboards then need the camera.
        let moved = self.motion.period > 0.0 && (self.camera.is_mounted() || !self.motion.has_billboards);
        let mut pose = if moved { Cow::Owned(self.motion.pose(time, None)) } else { Cow::Borrowed(&self.start) };
        let mut view = self.camera.clipped(self.camera.view(index, &pose.world, &self.compass)?, self.bounds);
        let draws = self.still.clone().unwrap_or_else(|| {
            let facing = Facing::of(&view);
            if self.motion.has_billboards {
                pose = Cow::Owned(self.motion.pose(time, Some(&facing)));
            }
            let moment = Moment { time, view: &view, options, edges: self.edges.as_ref(), sections: &self.sections };
            self.cast.draws(&pose, Some(&facing), Some(moment))
        });
        if self.still.is_none() && self.camera.needs_bounds() {
            view = self.camera.clipped(view, self.bounds.union(Cloud::bounds_of(&draws)));
        }
        let mut frame = Frame {
            samples: options.samples.unwrap_or_default(),
            draws,
            blend_space: options.blend_space.unwrap_or_default(),
            background: self.background,
            backdrop: self.backdrop.clone(),
            clear_depth: options.clear_depth.unwrap_or(1.0) as f32,
            section_planes: self.sections.planes.clone(),
            lights: self.lights.placed(&pose.world),
            environment: self.environment.clone(),
            exposure: options.exposure.unwrap_or(1.0) as f32,
            tone_curve: options.tone_curve.unwrap_or_default(),
            ..Frame::new(self.size, view)
        };
        method::arrange(&mut frame, options.transparency.unwrap_or_default());
        Ok(frame)
    }
}
