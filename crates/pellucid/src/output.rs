//! Pictures and animations to files.

use std::path::{Path, PathBuf};

use pellucid_core::{MAX_FRAMES, RenderOptions, Scene};
use pellucid_io::{AnimationWriter, OutputFormat, OutputOptions, check_output, numbered_path, write_picture};

use crate::renderer::picture_files;
use crate::shot::check_threshold;
use crate::show::{Drawn, Precision};
use crate::{Channel, Error, Picture, Renderer, Result, Shot, Show};

/// The length of an animation whose motion has no end of its own: a turntable, or particles.
const ENDLESS_SECONDS: f64 = 4.0;
/// The longest animation whose length nobody asked for.
const LONGEST_SECONDS: f64 = 60.0;

/// A file to write, and what goes into it.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    /// Its extension picks the format. Frames of a still format are numbered, at `{frame}` if the name has that.
    pub path: PathBuf,
    /// What the picture is of.
    pub show: Show,
    /// The least alpha at which a surface counts for depth, normals and ids.
    pub alpha_threshold: f32,
    /// What else is written for each frame, beside its picture.
    pub beside: Vec<Channel>,
    /// The encoders' settings, and the files that must not be overwritten.
    pub encoding: OutputOptions,
}

impl Output {
    /// The default [`Output::alpha_threshold`]: any surface that can be seen counts.
    pub const ALPHA_THRESHOLD: f32 = 0.01;

    /// The scene's colours, with default settings.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let (show, beside, encoding) = Default::default();
        Self { path: path.into(), show, alpha_threshold: Self::ALPHA_THRESHOLD, beside, encoding }
    }

    /// Never overwrites these files, such as [`Loaded::files`](crate::Loaded::files).
    pub fn sparing(mut self, files: &[PathBuf]) -> Self {
        self.encoding.inputs.extend_from_slice(files);
        self
    }

    /// Never overwrites the environment and backdrop files that apply. [`Renderer::write`] sees to this by itself.
    pub fn sparing_pictures(self, scene: &Scene, options: &RenderOptions) -> Self {
        self.sparing(&picture_files(scene, options))
    }

    /// Finds, before any work is done, a path or a setting that cannot be used.
    pub fn check(&self) -> Result<OutputFormat> {
        check_threshold(self.alpha_threshold)?;
        let format = self.check_path(&self.path)?;
        if let Some(file) = self.path.ancestors().skip(1).find(|folder| folder.exists() && !folder.is_dir()) {
            return Err(Error::Call(format!("{:?} cannot be written: {file:?} is not a folder", self.path)));
        }
        if self.encoding.sixteen_bit && !matches!(format, OutputFormat::Png | OutputFormat::Apng) {
            return Err(Error::option("bit-depth", "only PNG and APNG files can have 16 bits a channel"));
        }
        Ok(format)
    }

    fn check_path(&self, path: &Path) -> Result<OutputFormat> {
        check_output(path, &self.encoding).map_err(|error| Error::Call(error.to_string()))
    }
}

impl Renderer {
    /// Draws every frame into `output`, and lists the files written. Each frame is written while the next is drawn.
    ///
    /// `progress` hears how many of how many frames are done. If no option gives their number, an APNG, GIF or MP4
    /// file plays the scene's motion once, up to a minute; a turntable or particles last four seconds.
    pub fn write(
        &mut self,
        scene: &Scene,
        options: &RenderOptions,
        output: &Output,
        mut progress: impl FnMut(u32, u32),
    ) -> Result<Vec<PathBuf>> {
        let output = output.clone().sparing_pictures(scene, options);
        let format = output.check()?;
        let mut options = self.with_pictures(scene, options)?;
        if format.is_animated() && options.frames.or(scene.options.frames).is_none() {
            options.frames = Some(self.shot(scene, &options)?.natural_frames());
        }
        let precision = match format {
            OutputFormat::Exr => Precision::TrueValues,
            _ if format.wants_float(&output.encoding) => Precision::Float,
            _ => Precision::Bytes,
        };
        let mut shot = self.shot(scene, &options)?;
        let frames = shot.frames();
        let with_data = 0..if output.beside.is_empty() { 0 } else { frames };
        with_data.clone().try_for_each(|frame| output.check_beside(&numbered_path(&output.path, frame, frames)))?;
        let Shot { renderer: Self { pool, backend, stop, .. }, stage, .. } = &mut shot;
        if output.beside.contains(&Channel::Layers) {
            backend.check_layers()?;
        }
        if !format.is_animated() {
            (0..frames)
                .try_for_each(|frame| output.check_path(&numbered_path(&output.path, frame, frames)).map(drop))?;
        }
        let mut writer = AnimationWriter::create(&output.path, stage.size(), frames, stage.fps(), &output.encoding)?;
        let mut draw = |index, into: &mut Drawn| match (output.show, precision) {
            _ if index == frames => Ok(()),
            (Show::Color, Precision::Bytes) => into.draw_in_turn(backend, stage, index),
            (show, _) => into.draw(backend, stage.frame(index)?, show, output.alpha_threshold, precision),
        };
        let (mut ready, mut next) = (Drawn::default(), Drawn::default());
        progress(0, frames);
        pool.install(|| draw(0, &mut ready))?;
        for index in 1..=frames {
            stop.check()?;
            let (written, drawn) = pool.join(|| writer.push(ready.lend()), || draw(index, &mut next));
            written?;
            drawn?;
            std::mem::swap(&mut ready, &mut next);
            progress(index, frames);
        }
        let mut written = pool.install(|| writer.finish())?;
        for frame in with_data {
            written.extend(shot.write_beside(frame, &numbered_path(&output.path, frame, frames), &output)?);
        }
        Ok(written)
    }

    /// Writes a picture that is already drawn, with the output's encoding.
    pub fn save(&self, picture: &Picture, output: &Output) -> Result<()> {
        output.check()?;
        Ok(self.pool.install(|| write_picture(&output.path, picture.lend(), &output.encoding))?)
    }
}

impl Shot<'_> {
    fn natural_frames(&self) -> u32 {
        let (period, turns) = (self.stage.period(), self.stage.options().turntable == Some(true));
        let seconds = match period {
            0.0 if turns || self.scene.nodes.iter().any(|node| node.generator.is_some()) => ENDLESS_SECONDS,
            // A turn lasts a whole number of plays, so that both loop.
            _ if turns => period * (ENDLESS_SECONDS / period).ceil(),
            _ => period,
        };
        ((seconds.min(LONGEST_SECONDS) * self.fps()).round() as u32).clamp(1, MAX_FRAMES)
    }
}
