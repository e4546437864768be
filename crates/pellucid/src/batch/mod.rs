//! Many inputs, each drawn by itself.
//!
//! [`Batch::plan`] finds the jobs that are left, [`Batch::draw`] does one anywhere that sees the same files, and the
//! [`Report`] remembers each outcome. [`Batch::run`] puts those together on this machine; a cluster does so itself.

mod budget;
mod names;
mod plan;
mod report;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Mutex, mpsc};
use std::time::Instant;

use pellucid_core::{RenderOptions, Scene, Side};
use pellucid_io::{LoadOptions, Loaded};
use serde::Deserialize;
use serde::de::value::{self, MapDeserializer};

use self::budget::Budget;
pub use self::budget::{DEFAULT_MEMORY, parse_memory};
pub use self::plan::Plan;
pub use self::report::{Record, Report};
use crate::renderer::picture_files;
use crate::{Error, Output, Renderer, Result};

/// What to draw of each input, and where to put it.
#[derive(Clone, Debug)]
pub struct Batch {
    /// Its path is a pattern, in which `{name}`, `{path}`, `{ext}`, `{view}` and `{frame}` are filled in.
    pub output: Output,
    /// The sides from which each input is drawn, by name. With none, the options place the camera.
    pub views: Vec<String>,
    /// How each input is drawn.
    pub options: RenderOptions,
    /// How each input is loaded.
    pub loading: LoadOptions,
}

/// One input of a batch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    /// A file, or `demo:NAME`.
    pub input: PathBuf,
    /// What `{path}` stands for: the way to it from the folder that was given, or else its name, without extension.
    pub path: String,
}

impl Batch {
    /// Does the jobs of a plan on the renderer's threads, as many at once as are likely to fit into `memory` bytes.
    ///
    /// Each record goes into the report and then to `heard`.
    pub fn run(&self, renderer: &Renderer, plan: Plan, memory: u64, mut heard: impl FnMut(&Record)) -> Result<()> {
        let Plan { jobs, mut report, .. } = plan;
        let batch = &Self { options: renderer.with_pictures(&Scene::default(), &self.options)?, ..self.clone() };
        // One more than the cores, which another job can use while one waits for its files.
        let workers = jobs.len().min(renderer.threads() + usize::from(renderer.threads() > 1));
        let (queue, budget) = (&Mutex::new(jobs.into_iter()), &Budget::new(memory));
        // The workers only wait, for the budget or for the pool, which its own threads must not do.
        std::thread::scope(|scope| {
            let (sender, records) = mpsc::sync_channel(0);
            for (sender, mut renderer) in (0..workers).map(|_| (sender.clone(), renderer.sibling())) {
                scope.spawn(move || {
                    // The queue stays locked while a job waits, so that small ones cannot starve a large one.
                    let next = || queue.lock().ok().and_then(|mut jobs| jobs.next().map(|job| self.admit(budget, job)));
                    while let Some((job, mut share)) = next() {
                        let record = batch.draw_with(&mut renderer, &job, |scene| self.resize(&mut share, scene));
                        if share.is_large(workers) {
                            // Its scratch memory would outlast the share.
                            renderer = renderer.sibling();
                        }
                        drop(share);
                        if sender.send(record).is_err() {
                            break;
                        }
                    }
                });
            }
            drop(sender);
            for record in records {
                renderer.stop.check()?;
                report.add(&record)?;
                heard(&record);
            }
            Ok::<(), Error>(())
        })?;
        report.finish();
        Ok(())
    }

    /// Does one job. A failure is part of the record.
    pub fn draw(&self, renderer: &mut Renderer, job: &Job) -> Record {
        self.draw_with(renderer, job, |_| {})
    }

    /// The record of a job that failed where it could not say so itself.
    pub fn lost(&self, job: &Job, error: impl ToString) -> Record {
        Record { error: Some(error.to_string()), ok: false, ..self.blank_record(job) }
    }

    fn draw_with(&self, renderer: &mut Renderer, job: &Job, on_load: impl FnOnce(&Scene)) -> Record {
        let (start, mut record) = (Instant::now(), self.blank_record(job));
        let outcome = catch_unwind(AssertUnwindSafe(|| self.write(renderer, job, &mut record, on_load)));
        record.error = match outcome {
            Ok(Ok(())) => None,
            Ok(Err(error @ Error::File(_))) => Some(error.to_string()),
            Ok(Err(error)) => Some(format!("{}: {error}", job.input.display())),
            Err(_) => {
                *renderer = renderer.sibling();
                Some(format!("{}: a fault in pellucid stopped it", job.input.display()))
            }
        };
        record.seconds = (start.elapsed().as_secs_f64() * 1e4).round() / 1e4;
        record.ok = record.error.is_none();
        record.stamp = self.stamp(&record);
        record
    }

    fn write(
        &self,
        renderer: &mut Renderer,
        job: &Job,
        record: &mut Record,
        on_load: impl FnOnce(&Scene),
    ) -> Result<()> {
        let Loaded { scene, warnings, mut files } = renderer.load_all(&[&job.input], &self.loading)?;
        on_load(&scene);
        files.extend(picture_files(&scene, &self.options));
        record.warnings = warnings.iter().map(ToString::to_string).collect();
        record.read = files.iter().map(|file| file.display().to_string()).collect();
        let options = renderer.with_pictures(&scene, &self.options)?;
        for (name, side) in self.sides()? {
            let output = Output { path: self.path_of(job, name).into(), ..self.output.clone() }.sparing(&files);
            let options = RenderOptions { view: side.or(options.view), ..options.clone() };
            let written = renderer.write(&scene, &options, &output, |_, _| {})?;
            record.outputs.extend(written.iter().map(|file| file.display().to_string()));
        }
        Ok(())
    }

    /// Each view's name and side.
    fn sides(&self) -> Result<Vec<(&str, Option<Side>)>> {
        let side = |name: &str| -> Result<_> {
            let options = RenderOptions::deserialize(MapDeserializer::new([("view", name)].into_iter()));
            Ok(options.map_err(|error: value::Error| Error::option("views", error.to_string()))?.view)
        };
        match self.views.as_slice() {
            [] => Ok(vec![("", None)]),
            views => views.iter().map(|name| Ok((name.trim(), side(name)?))).collect(),
        }
    }
}
