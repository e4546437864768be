//! A file that takes its name only once it is whole.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::source::folder_of;
use crate::{Error, ErrorKind, Result};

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
        let made = builder.prefix(".pellucid-").suffix(".tmp").make_in(folder_of(&target), |at| File::create_new(at));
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
