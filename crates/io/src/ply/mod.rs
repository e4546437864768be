//! PLY files.

use crate::{Loaded, Result, Source};

/// Loads an open PLY file.
pub fn load(source: &Source) -> Result<Loaded> {
    Err(source.error("PLY cannot be read yet"))
}
