//! STL files.

use crate::{Loaded, Result, Source};

/// Loads an open STL file.
pub fn load(source: &Source) -> Result<Loaded> {
    Err(source.error("STL cannot be read yet"))
}
