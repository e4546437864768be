//! The bytes behind each buffer view.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use pellucid_io::Source;

use crate::fault::{Result, Within, invalid};
use crate::limits::Allowance;
use crate::schema::{BufferView, Document, Whole};
use crate::{meshopt, uri};

enum Bytes<'a> {
    Chunk(&'a [u8]),
    Owned(Arc<Vec<u8>>),
}

pub struct Buffers<'a> {
    pub document: &'a Document,
    /// One that failed is an error only to whoever needs it. `None` where no view reads it.
    buffers: Vec<Option<Result<Bytes<'a>>>>,
    /// Compressed views, each decoded by the first thread that asks. That uses no pool, so waiting for it is safe.
    decoded: HashMap<Whole, OnceLock<Result<Vec<u8>>>>,
    external_size: usize,
}

impl<'a> Buffers<'a> {
    pub fn load(document: &'a Document, binary: Option<&'a [u8]>, source: &Source) -> Result<Self> {
        let mut files: HashMap<PathBuf, Arc<Vec<u8>>> = HashMap::new();
        let mut read = |index: usize| match &document.buffers[index].uri {
            None => binary.filter(|_| index == 0).map(Bytes::Chunk).ok_or_else(|| invalid!("it has no data")),
            Some(uri) => match uri::data(uri) {
                Some(bytes) => Ok(Bytes::Owned(Arc::new(bytes?))),
                None => {
                    let file = source.open_reference(&uri::path(uri, source))?;
                    if !files.contains_key(file.path()) {
                        files.insert(file.path().to_owned(), Arc::new(file.bytes()?.into_owned()));
                    }
                    Ok(Bytes::Owned(files[file.path()].clone()))
                }
            },
        };
        let mut buffers: Vec<_> = document.buffers.iter().map(|_| None).collect();
        let mut decoded = HashMap::new();
        for (index, view) in document.buffer_views.iter().enumerate() {
            let [Whole(buffer), ..] = stored(view);
            if let Some(slot) = buffers.get_mut(buffer) {
                slot.get_or_insert_with(|| read(buffer).within("buffer", buffer));
            }
            if view.extensions.meshopt.is_some() {
                decoded.insert(Whole(index), OnceLock::new());
            }
        }
        Ok(Self { document, buffers, decoded, external_size: files.values().map(|bytes| bytes.len()).sum() })
    }

    /// The size of the files that hold buffers.
    pub fn external_size(&self) -> usize {
        self.external_size
    }

    /// Counts what the compressed views decode to.
    pub fn spend(&self, allowance: &Allowance) -> Result<()> {
        let mut compressed = self.document.buffer_views.iter().filter_map(|view| view.extensions.meshopt.as_ref());
        compressed.try_for_each(|meshopt| allowance.spend(meshopt.count.0, meshopt.byte_stride.0))
    }

    /// The length that [`Buffers::view`] gives, found without decoding.
    pub fn view_length(&self, index: Whole) -> Result<usize> {
        let view = self.document.buffer_views.at(index)?;
        let stored = self.stored_bytes(view).within("buffer view", index)?;
        let compressed = view.extensions.meshopt.as_ref();
        Ok(compressed.map_or(stored.len(), |meshopt| meshopt.count.0.saturating_mul(meshopt.byte_stride.0)))
    }

    pub fn view(&self, index: Whole) -> Result<&[u8]> {
        let view = self.document.buffer_views.at(index)?;
        let bytes = self.stored_bytes(view).and_then(|stored| match &view.extensions.meshopt {
            None => Ok(stored),
            Some(how) => {
                self.decoded[&index].get_or_init(|| meshopt::decode(stored, how)).as_deref().map_err(Clone::clone)
            }
        });
        bytes.within("buffer view", index)
    }

    fn stored_bytes(&self, view: &BufferView) -> Result<&[u8]> {
        let [buffer, Whole(start), Whole(length)] = stored(view);
        self.document.buffers.at(buffer)?;
        let bytes = match self.buffers[buffer.0].as_ref().expect("every buffer that a view names was read") {
            Ok(Bytes::Chunk(bytes)) => *bytes,
            Ok(Bytes::Owned(bytes)) => bytes.as_slice(),
            Err(fault) => return Err(fault.clone()),
        };
        let (end, size) = (start.saturating_add(length), bytes.len());
        bytes.get(start..end).ok_or_else(|| invalid!("it ends at byte {end}, but buffer {buffer} is cut off at {size}"))
    }
}

/// The buffer, offset and length of what the file holds for a view. A compressed view's fallback is never read.
fn stored(view: &BufferView) -> [Whole; 3] {
    match &view.extensions.meshopt {
        Some(meshopt) => [meshopt.buffer, meshopt.byte_offset, meshopt.byte_length],
        None => [view.buffer, view.byte_offset, view.byte_length],
    }
}
