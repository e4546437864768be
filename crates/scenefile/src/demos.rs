//! The built-in scenes: ordinary scene files, embedded with their textures.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use pellucid_io::{Error, ErrorKind, LoadOptions, Loaded, Result, Source};

use crate::build::Files;
use crate::text;

/// A built-in scene.
#[derive(Debug)]
pub struct Demo {
    /// What follows `demo:`.
    pub name: &'static str,
    /// What it shows, in one line.
    pub summary: &'static str,
    /// Its scene file.
    pub text: &'static str,
    /// The files that it refers to, each with its name.
    pub textures: &'static [(&'static str, &'static [u8])],
}

macro_rules! demo {
    ($name:literal, $summary:literal $(, $file:literal)*) => {
        Demo {
            name: $name,
            summary: $summary,
            text: include_str!(concat!("../demos/", $name, ".toml")),
            textures: &[$(($file, include_bytes!(concat!("../demos/", $file)))),*],
        }
    };
}

/// Every built-in scene.
#[rustfmt::skip]
pub static DEMOS: &[Demo] = &[
    demo!("cube", "A turning see-through cube with plain, graded and textured faces", "stained-glass.png", "rings.png"),
    demo!("windows", "Five tinted windows among crates, from a moving camera",
        "window.png", "crate.png", "floor.png", "shadow.png"),
    demo!("cutout", "The alpha test, and blending with a constant colour", "flower.png", "captions.png", "letter.obj"),
    demo!("two-quads", "Two translucent quads that turn opposite ways in one plane"),
    demo!("crossing", "Two panes through a ring and each other, which no sort can draw",
        "pane.png", "night-floor.png"),
    demo!("trees", "Colour-keyed plants as billboards and crossed quads",
        "pine.bmp", "oak.bmp", "maple.bmp", "flowers.bmp", "grass.png", "soil.png", "glow.png"),
    demo!("fountain", "Water, additive sparks and smoke passing through a pane of glass",
        "night-floor.png", "pool.png", "pane.png", "glow.png", "smoke.png"),
];

impl Demo {
    /// The built-in scene of a name, with or without `demo:`, in any letter case.
    pub fn find(name: &str) -> Result<&'static Self> {
        let name = without_prefix(name).unwrap_or(name);
        DEMOS.iter().find(|demo| demo.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = DEMOS.iter().map(|demo| demo.name).collect();
            let cause = format!("no such built-in scene; there are {}", names.join(", "));
            Error::new(format!("demo:{name}"), cause).of_kind(ErrorKind::Missing)
        })
    }

    /// The built-in scene that an input names, if it starts with `demo:`.
    pub fn from_input(input: &Path) -> Option<Result<&'static Self>> {
        input.to_str().and_then(without_prefix).map(Self::find)
    }

    /// Loads it, reading no file.
    pub fn load(&self) -> Result<Loaded> {
        text::load(Files { source: &self.source()?, embedded: self.textures })
    }

    pub(crate) fn source(&self) -> Result<Source> {
        Source::from_bytes(format!("demo:{}", self.name), self.text, &LoadOptions::default())
    }

    /// Writes `NAME.toml` and its textures into a folder, which is made if need be, and returns their paths in that order.
    ///
    /// A file that is already there with the same content is left alone. If one differs, nothing is written.
    pub fn write_to(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let folder = folder.as_ref();
        let mut files = vec![(folder.join(format!("{}.toml", self.name)), self.text.as_bytes())];
        files.extend(self.textures.iter().map(|(name, bytes)| (folder.join(name), *bytes)));
        let (present, absent): (Vec<_>, Vec<_>) = files.iter().partition(|(path, _)| path.symlink_metadata().is_ok());
        if let Some((path, _)) = present.iter().find(|(path, bytes)| !holds(path, bytes)) {
            let cause = "this file is already there and is not overwritten; choose another folder";
            return Err(Error::new(path, cause).of_kind(ErrorKind::Refused));
        }
        fs::create_dir_all(folder).map_err(|error| Error::system(folder, error))?;
        for (path, bytes) in absent {
            let written = File::create_new(path).and_then(|mut file| file.write_all(bytes));
            written.map_err(|error| Error::system(path, error))?;
        }
        Ok(files.into_iter().map(|(path, _)| path).collect())
    }
}

fn without_prefix(input: &str) -> Option<&str> {
    input.split_once(':').filter(|(prefix, _)| prefix.eq_ignore_ascii_case("demo")).map(|(_, name)| name)
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    let same_size = path.metadata().is_ok_and(|file| file.is_file() && file.len() == bytes.len() as u64);
    same_size && fs::read(path).is_ok_and(|content| content == bytes)
}
