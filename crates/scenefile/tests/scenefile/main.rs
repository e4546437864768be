//! Scene files, from their text to frames and pixels.

mod demos;
mod errors;
mod files;
mod motion;
mod pictures;
mod shapes;
mod state;

use std::{fs, thread};

use pellucid_core::{RenderOptions, Scene, prepare};
use pellucid_cpu::CpuBackend;
use pellucid_frame::{Frame, Material};
use pellucid_io::{LoadOptions, Loaded, Result};
use tempfile::TempDir;

/// Loads on a stack like that of a renderer's threads: unoptimised, the deepest nesting outgrows a test's own.
fn on_full_stack(load: impl FnOnce() -> Result<Loaded> + Send) -> Result<Loaded> {
    thread::scope(|scope| thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, load).unwrap().join().unwrap())
}

fn parse(text: &str) -> Result<Loaded> {
    on_full_stack(|| pellucid_scenefile::parse(text, &LoadOptions::default()))
}

#[track_caller]
fn scene(text: &str) -> Scene {
    parse(text).unwrap_or_else(|error| panic!("{error}")).scene
}

#[track_caller]
fn frame_at(text: &str, time: f64) -> Frame {
    prepare(&scene(text), &RenderOptions { time: Some(time), ..RenderOptions::default() }, 0).unwrap()
}

fn materials(scene: &Scene) -> Vec<&Material> {
    scene.nodes.iter().flat_map(|node| &node.parts).map(|part| &*part.material).collect()
}

fn render(scene: &Scene, options: &RenderOptions) -> Vec<[u8; 4]> {
    let frame = prepare(scene, options, 0).unwrap();
    let mut pixels = vec![[0; 4]; (frame.size[0] * frame.size[1]) as usize];
    CpuBackend::new(None).render(&frame, &mut pixels);
    pixels
}

/// A temporary folder of files.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    fn load(&self, name: &str) -> Result<Loaded> {
        on_full_stack(|| pellucid_scenefile::load(self.0.path().join(name), &LoadOptions::default()))
    }
}

/// A 24-bit BMP whose top row is red then black, and whose bottom row is green then blue.
fn bitmap() -> Vec<u8> {
    let header = [70u32, 0, 54, 40, 2, 2, 1 | 24 << 16, 0, 16, 0, 0, 0, 0].map(u32::to_le_bytes);
    [b"BM", header.as_flattened(), &[0, 255, 0, 255, 0, 0, 0, 0], &[0, 0, 255, 0, 0, 0, 0, 0]].concat()
}
