//! A file that takes its name only once it is whole.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::TempPath;

use crate::source::folder_of;
use crate::{Error, ErrorKind, Result};

const PREFIX: &str = ".pellucid-";
const SUFFIX: &str = ".tmp";

/// Dropping it removes the temporary file.
#[derive(Debug)]
pub(super) struct Destination {
    target: PathBuf,
    temporary: TempPath,
}

impl Destination {
    pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<(Self, File)> {
        let failed = |error| Error::new(path, format!("cannot be written: {error}")).of_kind(ErrorKind::System);
        // First the folder: `new/../model.png` leads to an input only once `new` is there.
        fs::create_dir_all(folder_of(path)).map_err(failed)?;
        let target = resolve(path, inputs)?;
        // `File::create_new` gives the permissions of any new file, where tempfile's own would be private.
        let mut builder = tempfile::Builder::new();
        let made = builder.prefix(PREFIX).suffix(SUFFIX).make_in(folder_of(&target), |at| File::create_new(at));
        let (file, temporary) = made.map_err(failed)?.into_parts();
        Ok((Self { target, temporary }, file))
    }

    /// Absolute.
    pub fn temporary(&self) -> &Path {
        &self.temporary
    }

    pub fn commit(self) -> Result<()> {
        let failed = |error| Error::system(&self.target, error);
        if let Ok(earlier) = self.target.metadata() {
            fs::set_permissions(&self.temporary, earlier.permissions()).map_err(failed)?;
        }
        self.temporary.persist(&self.target).map_err(|error| failed(error.error))
    }
}

/// Removes from a folder the temporary files that a killed process left, and that were last written before a time.
pub fn remove_temporary_files(folder: &Path, before: SystemTime) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let ours = entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
        if ours && entry.metadata().and_then(|file| file.modified()).is_ok_and(|written| written < before) {
            // One that cannot be removed does no harm.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// The file that writing to `path` would replace, through any links, if that is allowed.
pub(super) fn resolve(path: &Path, inputs: &[PathBuf]) -> Result<PathBuf> {
    let refused = |cause| Err(Error::new(path, cause).of_kind(ErrorKind::Refused));
    match path.canonicalize() {
        Err(_) => Ok(path.to_owned()),
        Ok(real) if !real.is_file() => refused("this is not a regular file, so it is not replaced"),
        Ok(real) if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == real)) => {
            refused("this is one of the inputs, so it is not overwritten")
        }
        Ok(real) => Ok(real),
    }
}
