//! Scene files, the built-in scenes, and the one [`load`] that picks the format for any input.

mod demos;
mod input;

pub use demos::{DEMOS, Demo};
pub use input::{EXTENSIONS, is_model, load, load_source};
