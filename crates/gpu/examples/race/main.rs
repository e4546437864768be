//! Times the back end beside unsorted hardware blending and depth peeling, on one adapter.
//!
//! All three end with 8-bit pixels in the program's memory. The baselines have the easier job: their draw calls are
//! recorded once, their shading is simpler, and peeling is told in advance how many layers each frame has.

mod baseline;
mod parts;

use std::error::Error;
use std::path::PathBuf;
use std::time::Instant;

use baseline::Baseline;
use clap::Parser;
use pellucid_core::{RenderOptions, Stage};
use pellucid_gpu::{Gpu, GpuBackend};
use pellucid_io::{LoadOptions, OutputOptions, Picture, write_picture};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// Draws the frame with a number.
type Method<'a> = dyn FnMut(usize, &mut [[u8; 4]]) -> Result<()> + 'a;

/// Time exact transparency, unsorted blending and depth peeling on a scene that does not move
#[derive(Parser)]
struct Arguments {
    input: PathBuf,
    /// Save each method's last frame as PREFIX-METHOD.png
    #[arg(long, value_name = "PREFIX")]
    pictures: Option<String>,
    #[command(flatten)]
    options: RenderOptions,
}

fn main() -> Result<()> {
    let Arguments { input, pictures, options } = Arguments::parse();
    let scene = pellucid_scenefile::load(&input, &LoadOptions::default())?.scene;
    let stage = Stage::new(&scene, &options)?;
    let frames = (0..stage.frames()).map(|index| stage.frame(index)).collect::<std::result::Result<Vec<_>, _>>()?;
    let gpu = Gpu::open()?;
    let (mut exact, baseline) = (GpuBackend::new(gpu.clone()), Baseline::new(&gpu, &frames[0])?);
    let layers = frames.iter().map(|frame| baseline.count_layers(frame)).collect::<Result<Vec<_>>>()?;

    let mut pixels = vec![[0; 4]; stage.size().iter().product::<u32>() as usize];
    let mut median_ms = |method: &str, draw: &mut Method| -> Result<f64> {
        draw(0, &mut pixels)?;
        let mut times = Vec::new();
        for index in 0..frames.len() {
            let start = Instant::now();
            draw(index, &mut pixels)?;
            times.push(start.elapsed().as_secs_f64() * 1e3);
        }
        gpu.check()?;
        if let Some(prefix) = &pictures {
            let picture = Picture::srgb(stage.size(), &pixels);
            write_picture(format!("{prefix}-{method}.png"), picture, &OutputOptions::default())?;
        }
        times.sort_by(f64::total_cmp);
        Ok(times[times.len() / 2])
    };
    let exact = median_ms("exact", &mut |index, pixels| Ok(exact.render(&frames[index], pixels)?))?;
    let unsorted = median_ms("unsorted", &mut |index, pixels| baseline.unsorted(&frames[index], pixels))?;
    let peeled = median_ms("peeled", &mut |index, pixels| baseline.peeled(&frames[index], layers[index], pixels))?;
    println!("{}", gpu.name());
    println!(
        "exact {exact:8.2} ms   unsorted {unsorted:8.2} ms   peeled {peeled:9.2} ms in {:3} layers   \
         {:5.2}x unsorted's time   {:6.2}x peeling's speed",
        layers.iter().max().unwrap_or(&0),
        exact / unsorted,
        peeled / exact,
    );
    Ok(())
}
