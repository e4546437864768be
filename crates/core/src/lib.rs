//! The scene model, and how a scene becomes a flat frame for a back end.

pub mod animation;
mod camera;
mod color;
pub mod corners;
mod error;
mod figure;
mod options;
mod scene;
mod stage;
mod summary;

pub use camera::Calibrated;
pub use color::Color;
pub use error::{Error, nearest, unknown_key};
pub use figure::ListedPart;
pub use options::{
    Backend, MAX_FRAMES, MAX_PIXELS, Offset, RenderOptions, Rule, Section, Side, StateNames, Surroundings,
    Transparency, plain_name, toml_string,
};
pub use scene::{Billboard, Camera, Generator, Lens, Node, Part, Scene, Transform};
pub use stage::{MAX_DRAWS, MAX_PRIMITIVES, Stage, prepare};
pub use summary::{CameraSummary, ClipSummary, Counts, MaterialSummary, PartSummary, Summary};
