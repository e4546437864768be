//! The command, run as a user runs it.

mod animation;
mod batch;
mod beside;
mod data;
mod failures;
mod reference;
mod render;
mod reports;
mod sandbox;
