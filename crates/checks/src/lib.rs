//! What the tests of frames share: a reference renderer, small scenes, random scenes, and pictures to compare.

pub mod build;
pub mod picture;
pub mod random;
pub mod reference;
