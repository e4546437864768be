use std::path::PathBuf;

use pellucid::{RenderOptions, Renderer, Result};

use crate::arguments::{Contents, Encoding, Inputs};
use crate::terminal::{self, progress_bar};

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
  pellucid render model.glb --show depth -o depth.exr
  pellucid render model.glb --outputs depth,id,layers,camera -o view.png")]
pub struct Render {
    /// The file to write: .png, .jpg, .webp or .exr, numbered if there are several frames; or .apng, .gif or .mp4,
    /// which last as long as the motion unless --frames is given
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: PathBuf,
    #[command(flatten)]
    contents: Contents,
    #[command(flatten)]
    encoding: Encoding,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    options: RenderOptions,
}

impl Render {
    pub fn run(&self) -> Result<String> {
        let output = self.contents.fill(self.encoding.output(&self.output, &self.inputs));
        let format = output.check()?;
        let mut renderer = Renderer::for_options(&self.options)?;
        let loaded = self.inputs.load(&renderer)?;
        let frames = self.options.frames.or(loaded.scene.options.frames);
        if self.options.turntable == Some(true) && frames.is_none() && !format.is_animated() {
            terminal::tell("warning: this is only the turntable's first frame; give --frames, or write a GIF or MP4");
        }
        let mut bar = None;
        renderer.write(&loaded.scene, &self.options, &output.sparing(&loaded.files), |done, frames| {
            if frames > 1 {
                bar.get_or_insert_with(|| progress_bar(frames.into(), "frames")).set_position(done.into());
            }
        })?;
        Ok(String::new())
    }
}
