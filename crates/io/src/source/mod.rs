//! A model file, and the only way to the files that it refers to.

mod bundle;
mod content;
mod locate;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pellucid_core::Scene;

pub use self::bundle::Bundle;
use self::bundle::Link;
use self::content::Content;
use self::locate::Root;
use crate::{Error, ErrorKind, Result, Warning};

/// Choices that apply while files load.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LoadOptions {
    /// A folder from which a model may read, besides its own. The command line calls it `--root`.
    pub root: Option<PathBuf>,
    /// The glTF scene, by name or number. Left out, it is the file's default.
    pub scene: Option<String>,
    /// The glTF material variant, by name or number.
    pub variant: Option<String>,
}

/// A scene, and what there is to say about its files.
#[derive(Clone, Debug, Default)]
pub struct Loaded {
    /// What the files hold.
    pub scene: Scene,
    /// What was left out or mended.
    pub warnings: Vec<Warning>,
    /// Every file that was read, by its canonical path: the ones to watch, and never to overwrite.
    pub files: Vec<PathBuf>,
}

/// An open file. It may be shared between threads.
#[derive(Debug)]
pub struct Source {
    path: PathBuf,
    content: Content,
    /// The canonical folder that references start from. Bytes in memory have none, unless a root is given.
    folder: Option<PathBuf>,
    shared: Arc<Shared>,
}

/// What a file has in common with those that it refers to.
#[derive(Debug)]
struct Shared {
    options: LoadOptions,
    root: Root,
    record: Mutex<Record>,
    texels: AtomicU64,
    /// Stands in for the file system.
    bundle: Option<Arc<Bundle>>,
}

/// Sets, so that threads cannot change the order and nothing is said twice.
#[derive(Debug, Default)]
struct Record {
    warnings: BTreeSet<Warning>,
    files: BTreeSet<PathBuf>,
    links: BTreeSet<Link>,
}

impl Source {
    /// Opens a regular file, and refuses one that is empty, a saved web page or a Git LFS pointer.
    pub fn open(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        let path = path.as_ref();
        let content = Content::open(path, path)?;
        let real = canonical(path)?;
        // A linked model's companions lie beside the link, as in a download cache, or else beside its target.
        let beside = canonical(folder_of(path))?;
        let folders = [beside].into_iter().chain(real.parent().map(Path::to_owned)).collect();
        let source = Self::first(path.to_owned(), content, folders, options)?;
        source.record().files.insert(real);
        Ok(source)
    }

    /// A file that is already in memory. It can refer only to files under [`LoadOptions::root`], if that is given.
    pub fn from_bytes(name: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>, options: &LoadOptions) -> Result<Self> {
        Self::first(name.into(), Content::Memory(bytes.into()), Vec::new(), options)
    }

    fn first(path: PathBuf, content: Content, mut folders: Vec<PathBuf>, options: &LoadOptions) -> Result<Self> {
        if let Some(root) = &options.root {
            let real = root.canonicalize().ok().filter(|real| real.is_dir());
            folders.push(real.ok_or_else(|| Error::new(root, "--root must be a folder that exists"))?);
        }
        let folder = folders.first().cloned();
        let (options, root) = (options.clone(), Root::new(folders));
        let shared =
            Arc::new(Shared { options, root, record: Mutex::default(), texels: AtomicU64::new(0), bundle: None });
        Self { path, content, folder, shared }.recognized()
    }

    fn recognized(self) -> Result<Self> {
        content::impostor(&self.head()?).map(|cause| self.error(cause)).map_or(Ok(self), Err)
    }

    /// Opens a file that this one names. The two share their root, their warnings and their list of files.
    ///
    /// Backslashes and letter case are mended, and a path that leads nowhere is looked for beside this file.
    /// The reference is a plain path: a URI's percent-encoding is for the caller to undo.
    pub fn open_reference(&self, reference: &str) -> Result<Self> {
        if let Some(bundle) = &self.shared.bundle {
            return bundle.follow(self, reference);
        }
        let found = self.shared.root.locate(self.folder.as_deref(), reference).map_err(|failure| {
            let (kind, cause) = failure.explain(reference);
            self.error(cause).of_kind(kind)
        })?;
        let path = match self.folder.as_ref().and_then(|folder| found.named.strip_prefix(folder).ok()) {
            Some(relative) => self.path.with_file_name("").join(relative),
            None => found.named.clone(),
        };
        let content = Content::open(&found.real, &path)?;
        let link = Link { from: self.path.clone(), reference: reference.into(), to: path.clone(), real: found.real };
        self.record().files.insert(link.real.clone());
        self.record().links.insert(link);
        let folder = found.named.parent().map(Path::to_owned);
        Self { path, content, folder, shared: self.shared.clone() }.recognized()
    }

    /// All of a file that this one names; see [`Source::open_reference`].
    pub fn read(&self, reference: &str) -> Result<Vec<u8>> {
        Ok(self.open_reference(reference)?.bytes()?.into_owned())
    }

    /// The path as the user would know it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's name without its folder and extension.
    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The file's extension in lower case, or nothing.
    pub fn extension(&self) -> String {
        extension(&self.path)
    }

    /// The options that it was opened with.
    pub fn options(&self) -> &LoadOptions {
        &self.shared.options
    }

    /// The file's length in bytes.
    pub fn size(&self) -> usize {
        self.content.size()
    }

    /// The first kilobyte, by which to tell the format.
    pub fn head(&self) -> Result<Vec<u8>> {
        Ok(self.range(0..1024, &mut Vec::new())?.to_vec())
    }

    /// The whole file. Each call reads it again.
    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        self.content.all().map_err(|error| Error::system(&self.path, error))
    }

    /// As much of a range as the file has. Large files are read piece by piece into a buffer that stays in the cache.
    pub(crate) fn range<'a>(&'a self, range: std::ops::Range<usize>, buffer: &'a mut Vec<u8>) -> Result<&'a [u8]> {
        self.content.range(range, buffer).map_err(|error| Error::system(&self.path, error))
    }

    /// An error about this file's content.
    pub fn error(&self, cause: impl Display) -> Error {
        Error::new(&self.path, cause)
    }

    /// Notes a warning about this file. A repeated one is kept once.
    pub fn warn(&self, message: impl Display) {
        self.record().warnings.insert(Warning::new(&self.path, message));
    }

    /// Turns the failure of something that the model can be drawn without into a warning. A refusal stays an error.
    pub fn optional<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if error.kind != ErrorKind::Refused => {
                self.record().warnings.insert(error.into());
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// A scene with all the warnings and files so far, those of related sources included.
    pub fn finish(&self, scene: Scene) -> Loaded {
        let record = self.record();
        Loaded {
            scene,
            warnings: record.warnings.iter().cloned().collect(),
            files: record.files.iter().cloned().collect(),
        }
    }

    /// How many texels this file and its relatives have asked for.
    pub(crate) fn texels(&self) -> &AtomicU64 {
        &self.shared.texels
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.shared.record.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A path's extension in lower case, or nothing.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

fn canonical(path: &Path) -> Result<PathBuf> {
    path.canonicalize().map_err(|error| Error::system(path, error))
}
