//! The GPU back end, on Vulkan, Metal or Direct3D 12.
//!
//! The hardware's rasteriser only says which samples a triangle covers. Every fragment that may show is shaded once and
//! kept in a list for its pixel; compute shaders then sort each list and replay it with OpenGL's depth test and
//! blending. So one mechanism serves every state and method, and needs none of an adapter's optional features.
//!
//! A frame is planned as for the CPU, then [`describe`] turns the plan into tables, and each [`window`] of the picture
//! goes through the [`stages`]. A window whose fragments do not fit is drawn again, with more memory or in parts.
#![allow(rustdoc::private_intra_doc_links, reason = "the overview is for readers of the source")]

mod backend;
mod bindings;
mod constants;
mod describe;
mod device;
mod error;
mod flight;
mod layout;
mod memory;
mod resident;
mod stages;
mod window;

pub use backend::{GpuBackend, Started};
pub use device::Gpu;
pub use error::{Error, Result};
