//! The scene model, and how a scene becomes a flat frame for a back end.

pub mod animation;
mod scene;

pub use scene::{Billboard, Camera, Generator, Lens, Node, Part, Scene, Transform};
