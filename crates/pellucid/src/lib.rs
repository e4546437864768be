//! Renders 3D models with every transparent fragment in its exact order, on the CPU.
//!
//! ```
//! use pellucid::{RenderOptions, Renderer, Side};
//!
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! # std::fs::write("model.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")?;
//! let mut renderer = Renderer::new()?;
//! let model = renderer.load("model.obj")?;
//! let options = RenderOptions {
//!     size: Some([800, 600]),
//!     view: Some(Side::Front),
//!     opacity: Some(0.3),
//!     ..RenderOptions::default()
//! };
//! renderer.render(&model.scene, &options)?.save("model.png")?;
//! # assert!(std::fs::read("model.png")?.starts_with(b"\x89PNG"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Load files, or `demo:NAME` | [`Renderer::load`], [`Renderer::load_all`] |
//! | Build a scene in code | [`Scene`], [`Node`], [`Part`], [`Mesh`], [`Material`], [`particles`] |
//! | Draw one picture | [`Renderer::render`] |
//! | Draw many frames, float colour, depth, normals, ids or layers | [`Renderer::shot`] |
//! | Write a picture or an animation | [`Renderer::write`] |
//! | Draw many inputs, each by itself | [`batch`] |
//! | See why a pixel has its colour | [`Shot::probe`] |
//! | See what the classic methods get wrong | [`Renderer::compare`] |
//!
//! Space is right-handed with +Y up, angles are in degrees, times are in seconds, and picture row 0 is the top.
//! A [`Color`] is sRGB, as a person types it; the arrays in materials and meshes are linear. Alpha is straight.

mod backends;
pub mod batch;
mod beside;
mod canvas;
mod capture;
mod compare;
mod error;
mod explain;
mod output;
mod picture;
mod portable;
mod renderer;
mod shot;
mod show;
mod stop;

pub use glam;
pub use pellucid_core::{
    Backend, Billboard, Calibrated, Camera, Color, Counts, Generator, Lens, ListedPart, Node, Offset, Part,
    RenderOptions, Rule, Scene, Section, Side, StateNames, Summary, Surroundings, Transform, Transparency, animation,
    toml_string,
};
pub use pellucid_cpu::SimdLevel;
pub use pellucid_frame::{
    AlphaTest, Blend, BlendFunction, BlendSpace, Bounds, Compare, Cull, DepthState, Equation, Factor, Filter, Image,
    Layer, Layers, Light, LightKind, Map, Material, Mesh, MeshData, MeshError, Projection, Sampler, Samples, State,
    Surfaces, Texture, ToneCurve, Topology, View, Wrap,
};
pub use pellucid_io::{
    Bundle, Error as FileError, ErrorKind, LoadOptions, Loaded, OutputFormat, OutputOptions, Warning, write_file,
};
pub use pellucid_particles as particles;
pub use pellucid_scenefile::{Content, DEMOS, Demo, Editor, Keys, Kind};

pub use self::backends::Adapter;
pub use self::capture::{Calibration, Capture, Channel};
pub use self::compare::{Comparison, Method};
pub use self::error::{Error, Result};
pub use self::explain::{Arithmetic, Explanation, Fragment, History, Test};
pub use self::output::Output;
pub use self::picture::{LinearPicture, Picture};
pub use self::portable::Origin;
pub use self::renderer::Renderer;
pub use self::shot::Shot;
pub use self::show::Show;
pub use self::stop::Stop;

/// A report as one line of JSON, with its newline.
pub fn json_line(report: &impl serde::Serialize) -> String {
    serde_json::to_string(report).expect("reports have only text for keys") + "\n"
}
