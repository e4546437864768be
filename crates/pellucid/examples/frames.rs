//! Times each frame of a scene file through the Rust API, for the benchmark: `frames SCENE OUTPUT`.
//!
//! It prints JSON, which includes how long the threads were at work. That comes from Linux's `/proc`.

use std::error::Error;
use std::time::{Duration, Instant};

use pellucid::{Channel, Output, RenderOptions, Renderer};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The milliseconds for which this process's other threads have run or waited for a core, all added up.
fn busy_ms() -> Result<f64> {
    // A thread's account is up to date only once it has gone to sleep.
    std::thread::sleep(Duration::from_millis(5));
    let mut nanoseconds = 0.0;
    for thread in std::fs::read_dir("/proc/self/task")? {
        let folder = thread?.path();
        if !folder.ends_with(std::process::id().to_string()) {
            for field in std::fs::read_to_string(folder.join("schedstat"))?.split(' ').take(2) {
                nanoseconds += field.parse::<f64>()?;
            }
        }
    }
    Ok(nanoseconds / 1e6)
}

fn main() -> Result<()> {
    let [_, path, output] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: frames SCENE OUTPUT".into());
    };
    let channel = match output.as_str() {
        "color" => Channel::Color,
        "linear" => Channel::Linear,
        "depth" => Channel::Depth,
        "normal" => Channel::Normal,
        "id" => Channel::Id,
        "layers" => Channel::Layers,
        other => return Err(format!("there is no output called {other:?}").into()),
    };
    let mut renderer = Renderer::new()?;
    let (scene, threads) = (renderer.load(path)?.scene, renderer.threads());
    let mut shot = renderer.shot(&scene, &RenderOptions::default())?;
    let (frames, mut picture) = (shot.frames(), shot.picture(0)?);
    let mut frame_ms = |frame| -> Result<f64> {
        let start = Instant::now();
        match channel {
            Channel::Color => shot.picture_into(frame, &mut picture)?,
            _ => drop(shot.capture(frame, &[channel], Output::ALPHA_THRESHOLD)?),
        }
        Ok(start.elapsed().as_secs_f64() * 1e3)
    };
    frame_ms(0)?;
    let before = busy_ms()?;
    let frame_ms = (0..frames).map(frame_ms).collect::<Result<Vec<_>>>()?;
    let busy_ms = busy_ms()? - before;
    println!("{}", serde_json::json!({ "frame_ms": frame_ms, "busy_ms": busy_ms, "threads": threads }));
    Ok(())
}
