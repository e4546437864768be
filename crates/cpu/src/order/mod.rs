//! Puts the ranked fragments of a block in exact order, and blends them.
//!
//! There are two ways. A [`Stack`] sorts every sample's fragments, and serves any triangle and any blend state.
//! A [`Weigher`] serves only large triangles with plain blends, and saves most of that work, because those come roughly
//! in order and each overlaps few others in depth.

mod blend;
mod findings;
mod network;
mod replay;
mod stack;
mod ties;
mod weigh;

pub use findings::Findings;
pub use network::Sorter;
pub use replay::{replay_in_turn, replay_word};
pub use stack::Stack;
pub use weigh::Weigher;
