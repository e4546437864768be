use pellucid::{RenderOptions, Renderer, Result};

use super::json;
use crate::arguments::Inputs;

/// List one pixel's fragments, their tests and the blend arithmetic
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  pellucid probe demo:crossing --pixel 640,360
  pellucid probe demo:windows --pixel 600,380 --transparency as-drawn --json")]
pub struct Probe {
    /// The column and row, counted from 0 at the top left
    #[arg(long, value_name = "X,Y", value_parser = pixel, allow_hyphen_values = true)]
    pixel: [u32; 2],
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    options: RenderOptions,
}

impl Probe {
    pub fn run(&self) -> Result<String> {
        let mut renderer = Renderer::for_options(&self.options)?;
        let scene = self.inputs.load(&renderer)?.scene;
        let explanation = renderer.shot(&scene, &self.options)?.probe(0, self.pixel)?;
        Ok(if self.json { json(&explanation) } else { format!("{explanation}\n") })
    }
}

fn pixel(text: &str) -> Result<[u32; 2], &'static str> {
    let place = text.split_once(',').and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    place.ok_or("a pixel is two whole numbers from 0, such as 640,360")
}
