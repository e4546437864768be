//! Puts the ranked fragments of a block in exact order, and blends them.
//!
//! Its patches are put in [`Lines`] by their nearest ranks, and [`Swaps`] finds the few samples at which that order is
//! wrong. A [`Weigher`] allows for those as it blends plain and tinted patches. Any other block that has swaps, and any
//! that has too many, goes to a [`Stack`], which sorts every sample's fragments.

mod blend;
mod contests;
mod findings;
mod lineup;
mod network;
mod replay;
mod rows;
mod stack;
mod swaps;
mod ties;
mod weigh;

pub use blend::{as_tint, is_tint};
pub use findings::Findings;
pub use lineup::{BANDS, Lines, Lineup};
pub use network::Sorter;
pub use replay::{replay_in_turn, replay_word};
pub use stack::Stack;
pub use swaps::Swaps;
pub use weigh::Weigher;
