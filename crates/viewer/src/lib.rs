//! The window of `pellucid view`.
//!
//! All that the user changes is a [`RenderOptions`], so whatever is on screen can be written back as a command or as
//! a scene file. Three threads exchange messages, and none waits for another:
//!
//! | Thread | Modules | Work |
//! |---|---|---|
//! | main | `window`, `ui`, `session`, `screen` | turns input into options, and shows the newest picture |
//! | loader | `loader` | reads the inputs, and again whenever one of their files is saved |
//! | easel | `easel`, `pace` | draws the newest options: in draft while they change, and sharp at rest |

mod bench;
mod easel;
mod export;
mod loader;
mod orbit;
mod pace;
mod screen;
mod session;
mod sight;
#[cfg(test)]
mod tests;
mod ui;
mod window;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use pellucid::glam::DVec3;
use pellucid::{Error, Explanation, LoadOptions, RenderOptions, Result};

pub use self::bench::Timings;
use self::easel::Drawn;
use self::loader::Model;

/// What a window opens with.
#[derive(Clone, Debug, Default)]
pub struct Viewer {
    /// Files, or `demo:NAME`.
    pub inputs: Vec<PathBuf>,
    /// How they are read.
    pub loading: LoadOptions,
    /// How they are drawn at first. The size is that of the picture within the window.
    pub options: RenderOptions,
}

impl Viewer {
    /// Opens the window, and returns once it is closed. Call it once, on the main thread.
    ///
    /// It fails if there is no display, or if the inputs cannot be drawn at first. Later errors show in the window.
    pub fn run(self) -> Result<()> {
        window::run(self, None).map(drop)
    }

    /// As [`Viewer::run`], but the camera orbits by itself for some time, and then the window closes.
    pub fn bench(self, time: Duration) -> Result<Timings> {
        window::run(self, Some(bench::Bench::new(time)))
    }
}

/// What the other threads tell the main one.
#[derive(Debug)]
enum Message {
    Loading,
    Loaded(Result<Arc<Model>>),
    Drawn(Box<Drawn>),
    NotDrawn(Arc<Model>, Error),
    Probed(Explanation),
    /// The surface under a double click.
    Picked(DVec3),
    /// What to tell the user.
    Saved(Result<String>),
}

/// Takes a message to the main thread.
type Post = Arc<dyn Fn(Message) + Send + Sync>;

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<std::thread::JoinHandle<()>> {
    let thread = std::thread::Builder::new().name(format!("pellucid-{name}")).spawn(work);
    thread.map_err(|error| Error::System(format!("threads cannot be started: {error}")))
}
