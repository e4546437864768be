//! Loading that can be repeated in another process, where the files may not be.

use std::path::Path;
use std::sync::Arc;

use pellucid_io::{Bundle, LoadOptions, Loaded, Source};
use pellucid_scenefile::{Demo, load_source};

use crate::{Renderer, Result};

/// Where an input's bytes are.
#[derive(Clone, Debug)]
pub enum Origin {
    /// In the file that the input names, unless it is `demo:NAME`.
    Disk,
    /// Here. The input's name tells the format, and references start from [`LoadOptions::root`].
    Memory(Vec<u8>),
    /// In what an earlier load gave.
    Bundle(Arc<Bundle>),
}

impl Renderer {
    /// Loads an input with the backdrop and environment that it names, and keeps every file that this took.
    pub fn load_bundled(&self, input: &Path, origin: Origin, options: &LoadOptions) -> Result<(Loaded, Arc<Bundle>)> {
        let source = match (Demo::from_input(input), origin) {
            (Some(demo), _) => return Ok((self.pool.install(|| demo?.load())?, Arc::default())),
            (_, Origin::Disk) => Source::open(input, options),
            (_, Origin::Memory(bytes)) => Source::from_bytes(input, bytes, options),
            (_, Origin::Bundle(bundle)) => bundle.open(input, options),
        }?;
        let mut loaded = self.pool.install(|| load_source(&source))?;
        let bundle = Arc::new(self.pool.install(|| source.bundle())?);
        let own = &loaded.scene.options;
        let pictures = self.with_pictures_from(&loaded.scene, own, |path| bundle.open(path, options))?;
        loaded.scene.options = pictures;
        Ok((loaded, bundle))
    }
}
