//! How much one file may ask for. Each limit is checked before the memory that it guards is taken.

use std::cell::Cell;

pub use pellucid_core::{MAX_DRAWS, MAX_PRIMITIVES};

use crate::fault::{Fault, Result};

/// The most nodes, and the most meshes.
pub const MAX_NODES: usize = 1 << 20;
/// The most accessors, and the most buffer views.
pub const MAX_ACCESSORS: usize = 1 << 22;
/// The most elements in any other list of the document, such as its materials or one mesh's primitives.
pub const MAX_LIST: usize = 1 << 18;
/// The most levels of nodes.
pub const MAX_DEPTH: usize = 10_000;
/// The most sets of texture coordinates, and of four joints, that are read from one primitive.
pub const MAX_SETS: usize = 8;
/// The bytes of geometry and animation that any file may decode to.
pub const DECODED_BYTES: usize = 256 << 20;
/// What each byte of the model and its buffers adds to [`DECODED_BYTES`].
pub const DECODED_BYTES_PER_INPUT_BYTE: usize = 64;

/// Refuses a count that is above its limit.
pub(crate) fn check(count: usize, limit: usize, what: &str) -> Result<()> {
    if count > limit {
        return Err(Fault::TooLarge(format!("{count} {what} are more than the limit of {limit}")));
    }
    Ok(())
}

/// The memory that a file may decode to. Compression, accessors of zeros and data that is used many times all let a
/// small file describe a great deal.
pub(crate) struct Allowance {
    input: usize,
    spent: Cell<usize>,
}

impl Allowance {
    pub fn for_input(bytes: usize) -> Self {
        Self { input: bytes, spent: Cell::new(0) }
    }

    pub fn spend(&self, count: usize, bytes_each: usize) -> Result<()> {
        let limit = DECODED_BYTES.saturating_add(self.input.saturating_mul(DECODED_BYTES_PER_INPUT_BYTE));
        self.spent.set(self.spent.get().saturating_add(count.saturating_mul(bytes_each)));
        if self.spent.get() > limit {
            return Err(Fault::TooLarge(format!(
                "the model would decode to more than {} MiB, which is the limit for a file of {} bytes",
                limit >> 20,
                self.input
            )));
        }
        Ok(())
    }
}
