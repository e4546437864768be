//! OBJ files.

use crate::{Loaded, Result, Source};

/// Loads an open OBJ file.
pub fn load(source: &Source) -> Result<Loaded> {
    Err(source.error("OBJ cannot be read yet"))
}
