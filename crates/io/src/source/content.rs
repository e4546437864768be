//! A file's bytes, on disk or in memory.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;

use crate::{Error, ErrorKind, Result};

/// What one thread reads at a time, so that all of them share the page faults of a large file.
const PIECE: usize = 4 << 20;

#[derive(Debug)]
pub(super) enum Content {
    Disk { file: File, size: usize },
    Memory(Vec<u8>),
}

impl Content {
    /// Opens `path`, which messages call `name`.
    pub fn open(path: &Path, name: &Path) -> Result<Self> {
        let failed = |error| Error::system(name, error);
        // Before opening, which on a pipe would wait for ever.
        let metadata = path.metadata().map_err(failed)?;
        if metadata.is_dir() {
            return Err(Error::new(name, "this is a folder, not a file"));
        }
        if !metadata.is_file() {
            return Err(Error::new(name, "this is not a regular file").of_kind(ErrorKind::Refused));
        }
        let file = File::open(path).map_err(failed)?;
        let size = file.metadata().map_err(failed)?.len();
        Ok(Self::Disk { file, size: usize::try_from(size).map_err(|_| Error::new(name, "the file is too large"))? })
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Disk { size, .. } => *size,
            Self::Memory(bytes) => bytes.len(),
        }
    }

    pub fn all(&self) -> io::Result<Cow<'_, [u8]>> {
        match self {
            Self::Memory(bytes) => Ok(Cow::Borrowed(bytes)),
            Self::Disk { file, size } => {
                let mut bytes = bytemuck::try_zeroed_vec(*size).map_err(|()| io::ErrorKind::OutOfMemory)?;
                bytes.par_chunks_mut(PIECE).enumerate().try_for_each(|(k, piece)| read_at(file, k * PIECE, piece))?;
                Ok(Cow::Owned(bytes))
            }
        }
    }

    pub fn range<'a>(&'a self, range: Range<usize>, buffer: &'a mut Vec<u8>) -> io::Result<&'a [u8]> {
        let range = range.start.min(self.size())..range.end.min(self.size());
        match self {
            Self::Memory(bytes) => Ok(&bytes[range]),
            Self::Disk { file, .. } => {
                buffer.resize(range.len(), 0);
                read_at(file, range.start, buffer)?;
                Ok(buffer)
            }
        }
    }
}

#[cfg(unix)]
fn read_at(file: &File, offset: usize, buffer: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset as u64)
}

#[cfg(windows)]
fn read_at(file: &File, offset: usize, buffer: &mut [u8]) -> io::Result<()> {
    let mut done = 0;
    while done < buffer.len() {
        match std::os::windows::fs::FileExt::seek_read(file, &mut buffer[done..], (offset + done) as u64)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => done += count,
        }
    }
    Ok(())
}

/// What a file is, if its first bytes show that it only stands where the real one should be.
pub(super) fn impostor(head: &[u8]) -> Option<&'static str> {
    let text = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head).trim_ascii_start().to_ascii_lowercase();
    let has = |words: &str| memchr::memmem::find(&text, words.as_bytes()).is_some();
    if head.is_empty() {
        Some("the file is empty")
    } else if text.starts_with(b"version https://git-lfs") {
        Some("this is a Git LFS pointer, not the file itself; fetch that with `git lfs pull`")
    } else if text.starts_with(b"<") && (has("<!doctype html") || has("<html") || has("<head") || has("<body")) {
        Some("this is a saved web page (HTML), not the file itself; download the raw file instead")
    } else {
        None
    }
}
