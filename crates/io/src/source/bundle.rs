//! A model with the files that it refers to, as one value that can travel to another process.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::content::Content;
use super::locate::Root;
use super::{LoadOptions, Shared, Source};
use crate::{Error, ErrorKind, Result};

/// A reference that was followed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Link {
    pub from: PathBuf,
    pub reference: String,
    pub to: PathBuf,
    /// Where `to` is on disk.
    pub real: PathBuf,
}

/// Every file that one load read. Loading it again reads nothing from disk, and gives the same scene.
#[derive(Clone, Debug, Default)]
pub struct Bundle {
    /// The content of each file, by the path that messages give it.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// For a file and a reference in it, the file that this leads to.
    pub links: BTreeMap<(PathBuf, String), PathBuf>,
}

impl Bundle {
    /// Opens one of its files, whose references then lead only to others of them.
    pub fn open(self: &Arc<Self>, path: &Path, options: &LoadOptions) -> Result<Source> {
        let (options, root, bundle) = (options.clone(), Root::new(Vec::new()), Some(self.clone()));
        self.source(path, Arc::new(Shared { options, root, record: Default::default(), texels: 0.into(), bundle }))
    }

    pub(super) fn follow(&self, from: &Source, reference: &str) -> Result<Source> {
        let missing = || from.error(format!("cannot find \"{reference}\"")).of_kind(ErrorKind::Missing);
        self.source(self.links.get(&(from.path.clone(), reference.into())).ok_or_else(missing)?, from.shared.clone())
    }

    fn source(&self, path: &Path, shared: Arc<Shared>) -> Result<Source> {
        let bytes = self.files.get(path).ok_or_else(|| Error::new(path, "no such file").of_kind(ErrorKind::Missing))?;
        Source { path: path.to_owned(), content: Content::Memory(bytes.clone()), folder: None, shared }.recognized()
    }
}

impl Source {
    /// Reads this file again, with all that it and its relatives have referred to so far.
    pub fn bundle(&self) -> Result<Bundle> {
        if let Some(bundle) = &self.shared.bundle {
            return Ok(Bundle::clone(bundle));
        }
        let mut bundle =
            Bundle { files: [(self.path.clone(), self.bytes()?.into_owned())].into(), ..Bundle::default() };
        let links = self.record().links.clone();
        for Link { from, reference, to, real } in links {
            if !bundle.files.contains_key(&to) {
                let bytes = std::fs::read(real).map_err(|error| Error::system(&to, error))?;
                bundle.files.insert(to.clone(), bytes);
            }
            bundle.links.insert((from, reference), to);
        }
        Ok(bundle)
    }
}
