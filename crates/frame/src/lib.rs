//! The contract between a scene and a back end: a flat, immutable [`Frame`] goes in and pixels come out.
//!
//! Space is right-handed with +Y up. Picture row 0 is the top, and pixel (x, y) covers x..x+1 and y..y+1.
//! Texture coordinate (0, 0) is an image's top left corner. Colours are linear with straight alpha.

mod bounds;
mod color;
pub mod environment;
mod frame;
mod light;
mod material;
mod mesh;
pub mod mips;
mod output;
mod pages;
pub mod plan;
mod state;
mod texture;
mod view;

pub use bounds::Bounds;
pub use color::{BlendSpace, decode_srgb, encode_srgb};
pub use environment::{Environment, EnvironmentMap};
pub use frame::{Draw, Frame, MAX_PICTURE_SIDE, MAX_SECTION_PLANES, Order, Samples, ToneCurve};
pub use light::{Light, LightKind};
pub use material::{Map, Material};
pub use mesh::{Mesh, MeshData, MeshError, Topology};
pub use output::{Fate, Layer, Layers, Probe, ProbedFragment, ProbedSample, Surfaces};
pub use pages::on_huge_pages;
pub use state::{AlphaTest, Blend, BlendFunction, Compare, Cull, DepthState, Equation, Factor, State};
pub use texture::{Filter, Image, Sampler, Texture, Wrap};
pub use view::{Projection, View};
