//! The command, run as a user runs it.

mod animation;
mod batch;
mod beside;
mod conformance;
mod data;
mod failures;
#[cfg(feature = "gpu")]
mod gpu;
mod help;
mod render;
mod reports;
mod sandbox;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod view;
