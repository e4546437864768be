//! Scene files as TOML text.

use pellucid_io::{ErrorKind, Loaded, Result, Source};
use serde::Deserialize;
use toml::de::{DeTable, Deserializer};

use crate::build::{self, Files};
use crate::fault::{self, Built};
use crate::format::SceneFile;

/// The largest scene file. Larger meshes belong in model files.
const MAX_BYTES: usize = 16 << 20;

pub(crate) fn load(files: Files<'_>) -> Result<Loaded> {
    read(files.source, |file| build::scene(file, files)).map(|scene| files.source.finish(scene))
}

/// Parses a file and builds something from it. A fault in either step is shown in its line.
pub(crate) fn read<T>(source: &Source, build: impl FnOnce(&SceneFile) -> Built<T>) -> Result<T> {
    if source.size() > MAX_BYTES {
        let cause = format!("a scene file may be at most {} MiB; keep large meshes in model files", MAX_BYTES >> 20);
        return Err(source.error(cause).of_kind(ErrorKind::Refused));
    }
    let bytes = source.bytes()?;
    let text = String::from_utf8_lossy(&bytes);
    let text = text.trim_start_matches('\u{feff}');
    if text.contains('\0') {
        return Err(source.error("this is not UTF-8 text, which a scene file must be"));
    }
    let table = DeTable::parse(text).map_err(|error| fault::of_syntax(&error, source, text))?;
    // Before the other keys, which a later version may have changed.
    let version = table.get_ref().get("version").and_then(|value| value.get_ref().as_integer()?.as_str().parse().ok());
    version.map_or(Ok(()), build::check_version).map_err(|fault| fault.into_error(source, text))?;
    let file = SceneFile::deserialize(Deserializer::from(table));
    let file = file.map_err(|error| fault::of_content(&error, source, text))?;
    build(&file).map_err(|fault| fault.into_error(source, text))
}
