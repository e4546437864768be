use std::time::Duration;

use pellucid::{RenderOptions, Result};
use pellucid_viewer::Viewer;

use super::json;
use crate::arguments::Inputs;

/// Open a window in which to orbit, look inside and compare methods. Press ? there for its keys
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  pellucid view demo:crossing
  pellucid view model.glb --opacity 0.3
  pellucid view scene.toml --transparency as-drawn --size 800x600")]
pub struct View {
    /// Orbit for this long, close the window, and print its timings as JSON
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    bench: Option<Duration>,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    options: RenderOptions,
}

impl View {
    pub fn run(&self) -> Result<String> {
        let (inputs, loading) = (self.inputs.paths.clone(), self.inputs.options());
        let viewer = Viewer { inputs, loading, options: self.options.clone() };
        match self.bench {
            Some(time) => viewer.bench(time).map(|timings| json(&timings)),
            None => viewer.run().map(|()| String::new()),
        }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or("not a number of seconds")
}
