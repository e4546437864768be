//! A line of JSON for each job, from which a later run knows what is done.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use pellucid_core::RenderOptions;
use serde::{Deserialize, Serialize};

use super::{Batch, Job};
use crate::{Error, FileError, Result};

/// How every record starts.
const OPENING: &[u8] = b"{\"input\":";

/// What became of one input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The input's path.
    pub input: String,
    /// Whether all its outputs were written.
    pub ok: bool,
    /// If not, why.
    pub error: Option<String>,
    /// What was left out or mended.
    pub warnings: Vec<String>,
    /// The files written.
    pub outputs: Vec<String>,
    /// The files read.
    pub read: Vec<String>,
    /// The time that it took.
    pub seconds: f64,
    /// The outputs' pattern for this input. Of several records with one pattern, the last counts.
    pub pattern: String,
    /// A digest of the settings, and of the size and date of every file read or written.
    pub stamp: String,
}

/// A file of records that only ever grows, so that a killed run loses at most the line that it was writing.
#[derive(Debug)]
pub struct Report {
    path: PathBuf,
    file: File,
    /// Where an earlier run may have left temporary files.
    littered: HashSet<PathBuf>,
    opened: SystemTime,
}

impl Report {
    /// The last record for each pattern. A file that holds anything else is refused.
    pub(super) fn read(path: &Path) -> Result<HashMap<String, Record>> {
        let bytes = match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(HashMap::new()),
            Ok(file) if !file.is_file() => return Err(Error::option("report", format!("{path:?} is not a file"))),
            _ => fs::read(path).map_err(|error| FileError::system(path, error))?,
        };
        let lines = || bytes.split(|byte| *byte == b'\n');
        if !lines().all(|line| line.starts_with(OPENING) || OPENING.starts_with(line)) {
            return Err(Error::option("report", format!("{path:?} holds something other than a batch's report")));
        }
        let records = lines().filter_map(|line| serde_json::from_slice::<Record>(line).ok());
        Ok(records.map(|record| (record.pattern.clone(), record)).collect())
    }

    pub(super) fn open(path: PathBuf, mut littered: HashSet<PathBuf>) -> Result<Self> {
        let mut open = || {
            fs::create_dir_all(path.with_file_name(""))?;
            match fs::read(&path) {
                Ok(bytes) if bytes.last().is_some_and(|byte| *byte != b'\n') => {
                    let whole = bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
                    File::options().write(true).open(&path)?.set_len(whole as u64)?;
                }
                Ok(_) => {}
                Err(_) => littered.clear(),
            }
            File::options().create(true).append(true).open(&path)
        };
        let file = open().map_err(|error| FileError::system(&path, error))?;
        Ok(Self { path, file, littered, opened: SystemTime::now() })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Adds a line.
    pub fn add(&mut self, record: &Record) -> Result<()> {
        let written = self.file.write_all(crate::json_line(record).as_bytes());
        Ok(written.map_err(|error| FileError::system(&self.path, error))?)
    }

    /// Removes the temporary files of an earlier run that was killed: those that nothing has touched during this one.
    pub fn finish(self) {
        self.littered.iter().for_each(|folder| pellucid_io::remove_temporary_files(folder, self.opened));
    }
}

impl Batch {
    pub(super) fn key(&self, job: &Job) -> String {
        self.path_of(job, "{view}")
    }

    pub(super) fn blank_record(&self, job: &Job) -> Record {
        Record { input: job.input.display().to_string(), pattern: self.key(job), ..Record::default() }
    }

    /// Whether drawing the job again would give what is there.
    pub(super) fn is_current(&self, job: &Job, record: &Record) -> bool {
        // The same path leads to another file from another folder, or once a link has changed.
        let same_file = |file: PathBuf| record.read.contains(&file.display().to_string());
        let same_input =
            record.input == job.input.to_string_lossy() && job.input.canonicalize().map_or(true, same_file);
        record.ok && same_input && record.stamp == self.stamp(record)
    }

    pub(super) fn stamp(&self, record: &Record) -> String {
        let options =
            RenderOptions { threads: None, environment_map: None, backdrop_image: None, ..self.options.clone() };
        let mut digest = DefaultHasher::new();
        format!("{:?}", (env!("CARGO_PKG_VERSION"), Self { options, ..self.clone() })).hash(&mut digest);
        for file in record.read.iter().chain(&record.outputs) {
            fs::metadata(file).ok().map(|file| (file.len(), file.modified().ok())).hash(&mut digest);
        }
        format!("{:016x}", digest.finish())
    }
}
