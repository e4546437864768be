//! From inputs to jobs, and from jobs to the names of their outputs.

use std::path::{Path, PathBuf};

use pellucid_scenefile::is_model;
use walkdir::WalkDir;

use super::{Batch, Job};
use crate::{Error, Result};

const FIELDS: [&str; 5] = ["name", "path", "ext", "view", "frame"];

/// A job for each file, and for each model in and under each folder. Hidden files and folders are passed over.
pub(super) fn jobs(inputs: &[PathBuf]) -> Result<Vec<Job>> {
    let mut jobs = Vec::new();
    for input in inputs {
        if !input.is_dir() {
            let name = input.file_name().unwrap_or_default().to_string_lossy();
            let name = name.strip_prefix("demo:").filter(|_| !input.exists()).unwrap_or(&name);
            jobs.push(Job::new(input.clone(), Path::new(name)));
            continue;
        }
        let shown = |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        let before = jobs.len();
        for entry in WalkDir::new(input).min_depth(1).sort_by_file_name().into_iter().filter_entry(shown) {
            // A folder that cannot be listed becomes a job, whose failure is reported as any other.
            let path = match entry {
                Ok(entry) if entry.file_type().is_dir() || !is_model(entry.path()) => continue,
                Ok(entry) => entry.into_path(),
                Err(error) => error.path().unwrap_or(input).to_owned(),
            };
            jobs.push(Job::new(path.clone(), path.strip_prefix(input).unwrap_or(&path)));
        }
        if jobs.len() == before {
            return Err(pellucid_io::Error::new(input, "this folder has no glTF, GLB, OBJ, STL or PLY file").into());
        }
    }
    Ok(jobs)
}

impl Job {
    fn new(input: PathBuf, relative: &Path) -> Self {
        let mut steps: Vec<_> = relative.parent().into_iter().flatten().map(|step| step.to_string_lossy()).collect();
        // The stem of `...obj` would lead out of the output's folder.
        let stem = relative.file_stem().unwrap_or_default().to_string_lossy();
        steps.push(if stem.chars().all(|c| c == '.') { "_".into() } else { stem });
        // Frames are numbered after names are filled in.
        Self { input, path: steps.join("/").replace("{frame}", "(frame)") }
    }
}

impl Batch {
    fn pattern(&self) -> &str {
        self.output.path.to_str().unwrap_or_default()
    }

    pub(super) fn check_pattern(&self) -> Result<()> {
        let wrong = |problem: String| Err(Error::option("output", problem));
        if self.pattern().is_empty() {
            return wrong("the pattern must be UTF-8 text".into());
        }
        if !self.pattern().contains('{') && self.output.path.extension().is_none() {
            let example = self.output.path.join("{path}.png");
            return wrong(format!("this is a pattern of file names, not a folder; try {example:?}"));
        }
        let mut fields = self.pattern().split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        if let Some(field) = fields.find(|field| !FIELDS.contains(field)) {
            return wrong(format!("{{{field}}} is not one of {{{}}}", FIELDS.join("}, {")));
        }
        match (self.pattern().contains("{view}"), self.views.len()) {
            (true, 0) => wrong("{view} needs views".into()),
            (false, 2..) => wrong("several views need {view} in the name".into()),
            _ => Ok(()),
        }
    }

    /// The pattern with all but `{frame}` filled in. What is filled in is not read again.
    pub(super) fn path_of(&self, job: &Job, view: &str) -> String {
        let extension = job.input.extension().unwrap_or_default().to_string_lossy();
        let mut pieces = self.pattern().split('{');
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |path, piece| match piece.split_once('}') {
            Some(("name", rest)) => path + job.path.rsplit('/').next().unwrap_or_default() + rest,
            Some(("path", rest)) => path + &job.path + rest,
            Some(("ext", rest)) => path + &extension + rest,
            Some(("view", rest)) => path + view + rest,
            _ => path + "{" + piece,
        })
    }

    /// The innermost folder that holds every output.
    pub(super) fn folder(&self) -> &Path {
        let fixed = |folder: &&Path| !folder.as_os_str().as_encoded_bytes().contains(&b'{');
        self.output.path.ancestors().skip(1).find(fixed).unwrap_or(Path::new(""))
    }
}
