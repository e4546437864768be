//! From a path as an exporter wrote it to a file that the model may read.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::ErrorKind;

/// How many of a stray path's last components are tried beside the model.
const MAX_TAIL: usize = 4;

/// The folders that a model may read from.
#[derive(Debug)]
pub(super) struct Root {
    folders: Vec<PathBuf>,
    /// Each folder's entries by their lower-case names, so that many references cost one listing.
    listings: Mutex<HashMap<PathBuf, HashMap<String, OsString>>>,
}

pub(super) struct Found {
    /// With its folder canonical, and its own name still a link if it is one.
    pub named: PathBuf,
    /// Canonical.
    pub real: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Failure {
    Missing,
    Remote,
    Outside,
}

impl Failure {
    pub fn explain(self, reference: &str) -> (ErrorKind, String) {
        match self {
            Self::Missing => (ErrorKind::Missing, format!("cannot find \"{reference}\"")),
            Self::Remote => (
                ErrorKind::Missing,
                format!("\"{reference}\" is not fetched from the network; save it beside the model"),
            ),
            Self::Outside => (
                ErrorKind::Refused,
                format!(
                    "\"{reference}\" leads outside the model's folder; to allow that, give --root a folder that holds it"
                ),
            ),
        }
    }
}

impl Root {
    /// The folders are canonical.
    pub fn new(mut folders: Vec<PathBuf>) -> Self {
        folders.dedup();
        Self { folders, listings: Mutex::default() }
    }

    /// Follows a reference from `folder`, or failing that, looks for its last components there and in the root.
    pub fn locate(&self, folder: Option<&Path>, reference: &str) -> Result<Found, Failure> {
        let path = reference.replace('\\', "/");
        let path = path.strip_prefix("file://").unwrap_or(&path);
        let steps: Vec<&str> = path.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
        let as_written = match folder {
            _ if path.starts_with("//") || path.contains("://") => Err(Failure::Remote),
            None => Err(Failure::Missing),
            Some(_) if Path::new(path).is_absolute() => self.confine(Path::new(path)),
            Some(folder) => self.walk(folder, &steps),
        };
        as_written.or_else(|failure| {
            let named = steps.iter().rev().take(MAX_TAIL).take_while(|step| **step != "..").count();
            let tails = (steps.len() - named..steps.len()).map(|first| &steps[first..]);
            let starts = || folder.into_iter().chain(self.folders.iter().map(PathBuf::as_path));
            let mut tries = tails.flat_map(|tail| starts().map(move |start| self.walk(start, tail)));
            tries.find_map(Result::ok).ok_or(failure)
        })
    }

    /// Takes one step at a time, so that nothing outside the root is ever listed or probed.
    fn walk(&self, start: &Path, steps: &[&str]) -> Result<Found, Failure> {
        let mut found = Found { named: start.to_owned(), real: start.to_owned() };
        for step in steps {
            let here = found.real;
            let next = if *step == ".." { here.parent().unwrap_or(&here).to_owned() } else { here.join(step) };
            found = if self.folders.iter().any(|folder| folder.starts_with(&next)) {
                Found { named: next.clone(), real: next }
            } else if !self.holds(&next) {
                return Err(Failure::Outside);
            } else if next.symlink_metadata().is_ok() {
                self.confine(&next)?
            } else {
                self.confine(&here.join(self.in_any_case(&here, step).ok_or(Failure::Missing)?))?
            };
        }
        if self.holds(&found.real) { Ok(found) } else { Err(Failure::Outside) }
    }

    fn confine(&self, path: &Path) -> Result<Found, Failure> {
        let real = path.canonicalize().map_err(|_| Failure::Missing)?;
        let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
        let named = folder.zip(path.file_name()).map_or_else(|| real.clone(), |(folder, name)| folder.join(name));
        if self.holds(&real) { Ok(Found { named, real }) } else { Err(Failure::Outside) }
    }

    fn holds(&self, path: &Path) -> bool {
        self.folders.iter().any(|folder| path.starts_with(folder))
    }

    fn in_any_case(&self, folder: &Path, name: &str) -> Option<OsString> {
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        let listing = listings.entry(folder.to_owned()).or_insert_with(|| {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let mut names: Vec<OsString> = entries.map(|entry| entry.file_name()).collect();
            // Of names that differ only in case, the same one wins on every file system.
            names.sort();
            names.into_iter().map(|name| (name.to_string_lossy().to_lowercase(), name)).collect()
        });
        listing.get(&name.to_lowercase()).cloned()
    }
}
