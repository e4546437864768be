use std::time::Instant;

use pellucid::{RenderOptions, Renderer, Result};
use serde::Serialize;

use super::{json, milliseconds};
use crate::arguments::Inputs;

/// The frames that are timed unless an option says otherwise.
const FRAMES: u32 = 20;

/// Time loading, and each frame from the loaded scene to finished pixels, after one to warm up
#[derive(Debug, clap::Args)]
#[command(mut_arg("frames", |flag| flag.help(format!("The number of frames (default: {FRAMES})"))))]
#[command(after_help = "\
Examples:
  pellucid bench model.glb --opacity 0.3 --turntable
  PELLUCID_SIMD=avx2 pellucid bench demo:fountain --threads 1 --json")]
pub struct Bench {
    /// Print JSON, with every frame's time
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    options: RenderOptions,
}

#[derive(Serialize)]
struct Report {
    load_ms: f64,
    frame_ms: Vec<f64>,
    backend: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    adapter: Option<String>,
    simd: &'static str,
    threads: usize,
    size: [u32; 2],
}

impl Bench {
    pub fn run(&self) -> Result<String> {
        let mut renderer = Renderer::for_options(&self.options)?;
        let start = Instant::now();
        let scene = self.inputs.load(&renderer)?.scene;
        let frames = self.options.frames.or(scene.options.frames).or(Some(FRAMES));
        let mut shot = renderer.shot(&scene, &RenderOptions { frames, ..self.options.clone() })?;
        let (load_ms, size) = (milliseconds(start.elapsed()), shot.size());
        let frame_ms = shot.time_frames()?.into_iter().map(milliseconds).collect();
        let (simd, threads) = (renderer.simd().name(), renderer.threads());
        let adapter = renderer.adapter().map(|adapter| adapter.name);
        let backend = if adapter.is_some() { "gpu" } else { "cpu" };
        let report = Report { load_ms, frame_ms, backend, adapter, simd, threads, size };
        Ok(if self.json { json(&report) } else { report.text() })
    }
}

impl Report {
    fn text(self) -> String {
        let Self { load_ms, mut frame_ms, backend, adapter, simd, threads, size: [width, height] } = self;
        let detail = adapter.map_or_else(|| format!("({simd})"), |name| format!("on {name}"));
        frame_ms.sort_by(f64::total_cmp);
        let count = frame_ms.len();
        let median = f64::midpoint(frame_ms[(count - 1) / 2], frame_ms[count / 2]);
        let (least, most, rate) = (frame_ms[0], frame_ms[count - 1], 1000.0 / median);
        format!(
            "load     {load_ms:.2} ms\n\
             frame    {median:.2} ms, or {rate:.1} a second (median of {count}, from {least:.2} to {most:.2})\n\
             size     {width}x{height}\n\
             backend  {backend} {detail}\n\
             threads  {threads}\n"
        )
    }
}
