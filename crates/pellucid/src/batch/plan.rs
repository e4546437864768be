//! What a batch has left to do, once all that can be refused beforehand has been.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use pellucid_core::{RenderOptions, Scene};
use pellucid_io::numbered_path;
use pellucid_scenefile::is_model;
use rayon::prelude::*;

use super::{Batch, Job, Record, Report, names};
use crate::{Error, Renderer, Result};

/// The report's name in the output's folder, unless another is given.
const REPORT: &str = ".pellucid-batch.jsonl";

/// What a batch has left to do.
#[derive(Debug)]
pub struct Plan {
    /// The inputs that are not yet drawn.
    pub jobs: Vec<Job>,
    /// The records of those that an earlier run drew, and whose files and settings have not changed since.
    pub done: Vec<Record>,
    /// Where each job's record belongs.
    pub report: Report,
}

impl Batch {
    /// Finds the models in `inputs` and checks their outputs' names. It writes nothing unless that succeeds.
    ///
    /// With `resume`, jobs that the report shows to be done are left out.
    pub fn plan(&self, renderer: &Renderer, inputs: &[PathBuf], report: Option<&Path>, resume: bool) -> Result<Plan> {
        self.check_pattern()?;
        let format = self.output.check()?;
        for (_, view) in self.sides()? {
            RenderOptions { view: view.or(self.options.view), ..self.options.clone() }.check()?;
        }
        renderer.with_pictures(&Scene::default(), &self.options)?;
        let jobs = names::jobs(inputs)?;
        let path = report.map_or_else(|| self.folder().join(REPORT), Path::to_owned);
        let earlier = Report::read(&path)?;
        let current = |job: &Job| earlier.get(&self.key(job)).filter(|record| resume && self.is_current(job, record));
        let (records, frames): (Vec<_>, Vec<_>) =
            renderer.pool.install(|| jobs.par_iter().map(|job| (current(job), self.frames(renderer, job))).unzip());
        self.check_names(&jobs, &frames, &path)?;

        let ours: HashSet<_> = earlier.values().flat_map(|record| &record.outputs).map(Path::new).collect();
        let (mut strangers, mut folders) = (HashSet::new(), HashSet::new());
        for ((job, &frames), _) in jobs.iter().zip(&frames).zip(&records).filter(|(_, record)| record.is_none()) {
            for picture in self.pictures(job, if format.is_animated() { 1 } else { frames }) {
                folders.extend(picture.parent().map(|folder| Path::new(".").join(folder)));
                strangers.extend(picture.canonicalize().ok().filter(|_| !ours.contains(&*picture)));
            }
        }
        self.check_textures(renderer, &jobs, &records, &strangers)?;

        let report = Report::open(path, folders)?;
        let left = jobs.into_iter().zip(&records).filter(|(_, record)| record.is_none()).map(|(job, _)| job);
        Ok(Plan { jobs: left.collect(), done: records.into_iter().flatten().cloned().collect(), report })
    }

    /// Only a scene file can say how many frames it has.
    fn frames(&self, renderer: &Renderer, job: &Job) -> u32 {
        let own = || renderer.load_all(&[&job.input], &self.loading).ok()?.scene.options.frames;
        self.options.frames.or_else(|| if is_model(&job.input) { None } else { own() }).unwrap_or(1)
    }

    fn pictures(&self, job: &Job, frames: u32) -> impl Iterator<Item = PathBuf> {
        let views = self.sides().unwrap_or_default().into_iter().map(|(view, _)| self.path_of(job, view));
        views.flat_map(move |path| (0..frames).map(move |frame| numbered_path(&path, frame, frames)))
    }

    /// Letter case is ignored, as many file systems ignore it.
    fn check_names(&self, jobs: &[Job], frames: &[u32], report: &Path) -> Result<()> {
        let folded = |path: &Path| path.to_string_lossy().to_lowercase();
        // With as many frames each, two jobs that share a name share the first.
        let alike = frames.windows(2).all(|pair| pair[0] == pair[1]);
        let mut owners = HashMap::from([(folded(report), Path::new("the report"))]);
        for (job, &frames) in jobs.iter().zip(frames) {
            for picture in self.pictures(job, if alike { frames.min(2) } else { frames }) {
                if let Some(other) = owners.insert(folded(&picture), &job.input) {
                    let [one, two, picture] = [other, &job.input, &picture].map(Path::display);
                    let advice = "tell them apart with {name}, {path} or {ext} in the output's name";
                    return Err(Error::Call(format!("{one} and {two} would both be written to {picture}; {advice}")));
                }
            }
        }
        Ok(())
    }

    /// A job spares its own files, but one input's picture could replace another's texture. Only the inputs that may
    /// read from where a file would be replaced are loaded to find out.
    fn check_textures(
        &self,
        renderer: &Renderer,
        jobs: &[Job],
        records: &[Option<&Record>],
        replaced: &HashSet<PathBuf>,
    ) -> Result<()> {
        let folders: HashSet<_> = replaced.iter().flat_map(|file| file.ancestors()).collect();
        let holds_one = |folder: &Path| folder.canonicalize().is_ok_and(|folder| folders.contains(&*folder));
        let rooted = self.loading.root.as_deref().is_some_and(holds_one);
        let may_read = |job: &Job| rooted || holds_one(&Path::new(".").join(job.input.with_file_name("")));
        for (job, record) in jobs.iter().zip(records).filter(|(job, _)| !replaced.is_empty() && may_read(job)) {
            let files = match record {
                Some(record) => record.read.iter().map(PathBuf::from).collect(),
                None => renderer.load_all(&[&job.input], &self.loading).map(|loaded| loaded.files).unwrap_or_default(),
            };
            if let Some(file) = files.iter().find(|file| replaced.contains(*file)) {
                let [file, input] = [file, &job.input].map(|path| path.display());
                return Err(Error::Call(format!("{file} belongs to {input}, so it is not overwritten")));
            }
        }
        Ok(())
    }
}
