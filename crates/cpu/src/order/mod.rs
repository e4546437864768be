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
pub use replay::replay_word;
pub use stack::Stack;
pub use weigh::Weigher;

use crate::simd::{F, Simd};

/// The margin of a rank that is not a depth, as a share of it. Equal ranks then tie.
pub const MARGIN_OF_RANK: f32 = 2.0 * f32::EPSILON;

#[inline(always)]
pub fn margin_of_rank<S: Simd>(rank: F<S>) -> F<S> {
    rank * MARGIN_OF_RANK
}
