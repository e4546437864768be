//! What the tests of frames share: a reference renderer, small scenes, random scenes, and pictures to compare.

mod backend;
pub mod build;
pub mod picture;
pub mod random;
pub mod reference;

pub use backend::{Backend, backend, gpu};
