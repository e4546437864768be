use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use pellucid::{Output, RenderOptions, Renderer, Result, Show};

use crate::arguments::{Encoding, Inputs};

/// Draw one picture or an animation
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  pellucid render model.glb -o model.png
  pellucid render model.glb --opacity 0.3 --background transparent -o in.png
  pellucid render skin.glb liver.glb --part-opacity '*skin*=0.2' -o body.png
  pellucid render part.stl --edges --view isometric --orthographic -o part.png
  pellucid render model.glb --eye 2,1,-3 --target 0,0.5,0 --fov 40 -o shot.jpg
  pellucid render model.glb --turntable --size 640x480 -o spin.gif
  pellucid render demo:fountain --frames 90 -o 'frames/{frame}.png'
  pellucid render model.glb --show depth -o depth.exr")]
pub struct Render {
    /// The file to write: .png, .jpg, .webp or .exr, numbered if there are several frames; or .apng, .gif or .mp4,
    /// which last as long as the motion unless --frames is given
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: PathBuf,
    /// What the picture is of (default: color). An EXR file holds the values themselves
    #[arg(long, value_name = "WHAT", help_heading = "Output", ignore_case = true)]
    show: Option<Show>,
    /// The least alpha at which a surface counts for depth, normal and id (default: 0.01)
    #[arg(long, value_name = "A", help_heading = "Output", allow_negative_numbers = true)]
    alpha_threshold: Option<f32>,
    #[command(flatten)]
    encoding: Encoding,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    options: RenderOptions,
}

impl Render {
    pub fn run(&self) -> Result<String> {
        let output = Output {
            show: self.show.unwrap_or_default(),
            alpha_threshold: self.alpha_threshold.unwrap_or(Output::ALPHA_THRESHOLD),
            ..self.encoding.output(&self.output, &self.inputs)
        };
        output.check()?;
        let mut renderer = Renderer::for_options(&self.options)?;
        let loaded = self.inputs.load(&renderer)?;
        let mut bar = None;
        renderer.write(&loaded.scene, &self.options, &output.sparing(&loaded.files), |done, frames| {
            if frames > 1 {
                bar.get_or_insert_with(|| progress_bar(frames)).set_position(done.into());
            }
        })?;
        Ok(String::new())
    }
}

/// It shows only if standard error is a terminal, and clears itself when dropped.
fn progress_bar(frames: u32) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40.cyan/dim} {pos}/{len} frames, {eta} left");
    let style = style.expect("the template is valid").progress_chars("━╸─");
    ProgressBar::new(frames.into()).with_style(style).with_finish(ProgressFinish::AndClear)
}
