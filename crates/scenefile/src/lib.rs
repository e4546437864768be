//! Scene files, the built-in scenes, and the one [`load`] that picks the format for any input.
//!
//! ```
//! let text = "[[object]]\nshape = 'sphere'\ncolor = '#ff000080'";
//! let loaded = pellucid_scenefile::parse(text, &Default::default())?;
//! assert_eq!(loaded.scene.nodes[0].name, "sphere");
//! # Ok::<(), pellucid_io::Error>(())
//! ```

mod build;
mod demos;
mod fault;
mod format;
mod input;
mod shapes;
mod text;

pub use build::{Content, Editor, Keys, Kind};
pub use demos::{DEMOS, Demo};
pub use input::{EXTENSIONS, is_model, load, load_source};
use pellucid_io::{LoadOptions, Loaded, Result, Source};
use schemars::Schema;
use schemars::generate::SchemaSettings;

/// What messages call a scene that is not in a file.
const UNNAMED: &str = "scene.toml";

/// Loads a scene file's text. Its paths start from [`LoadOptions::root`]; without one, it can read no file.
pub fn parse(text: &str, options: &LoadOptions) -> Result<Loaded> {
    load_source(&Source::from_bytes(UNNAMED, text, options)?)
}

/// The JSON Schema by which editors complete and check scene files.
pub fn schema() -> Schema {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<format::SceneFile>()
}
