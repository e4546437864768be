//! Batches, whole or job by job. Records cross as their lines of JSON.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::mpsc;

use pellucid::batch::{self, DEFAULT_MEMORY, Job, parse_memory};
use pellucid::json_line;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::engine;
use crate::error::{raise, wrong};
use crate::options::{self, Loading, Output};

#[pyclass(frozen, module = "pellucid._native")]
pub struct Batch(batch::Batch);

#[pymethods]
impl Batch {
    #[new]
    fn new(output: &Output, views: Vec<String>, keywords: &Bound<'_, PyDict>, loading: Loading) -> PyResult<Self> {
        let (options, loading) = (options::read(keywords)?, options::loading(loading));
        Ok(Self(batch::Batch { output: output.0.clone(), views, options, loading }))
    }

    fn plan(&self, py: Python<'_>, inputs: Vec<PathBuf>, report: Option<PathBuf>, resume: bool) -> PyResult<Plan> {
        let batch = self.0.clone();
        engine::run(py, batch.options.threads, move |renderer| {
            batch.plan(renderer, &inputs, report.as_deref(), resume).map(|plan| Plan(Some(plan)))
        })
    }

    /// Does a whole plan here, and calls `heard` with each record.
    fn run(&self, plan: &Bound<'_, Plan>, memory: Option<&str>, heard: &Bound<'_, PyAny>) -> PyResult<()> {
        let memory = memory.map_or(Ok(DEFAULT_MEMORY), parse_memory).map_err(|problem| wrong("memory", problem))?;
        let (batch, plan) = (self.0.clone(), plan.try_borrow_mut()?.0.take().ok_or_else(finished)?);
        let (sender, records) = mpsc::channel();
        engine::run_beside(
            heard.py(),
            batch.options.threads,
            move |renderer| batch.run(renderer, plan, memory, |record| drop(sender.send(json_line(record)))),
            || records.try_iter().try_for_each(|record| heard.call1((record,)).map(drop)),
        )
    }

    fn draw(&self, py: Python<'_>, input: PathBuf, path: String) -> PyResult<String> {
        let (batch, job) = (self.0.clone(), Job { input, path });
        engine::run(py, batch.options.threads, move |renderer| Ok(json_line(&batch.draw(renderer, &job))))
    }

    fn lost(&self, input: PathBuf, path: String, error: &str) -> String {
        json_line(&self.0.lost(&Job { input, path }, error))
    }
}

/// What a batch has left to do, until that is done.
#[pyclass(module = "pellucid._native")]
pub struct Plan(Option<batch::Plan>);

#[pymethods]
impl Plan {
    fn jobs(&self) -> Vec<(OsString, String)> {
        self.0.iter().flat_map(|plan| &plan.jobs).map(|job| (job.input.clone().into(), job.path.clone())).collect()
    }

    fn done(&self) -> Vec<String> {
        self.0.iter().flat_map(|plan| &plan.done).map(json_line).collect()
    }

    fn add(&mut self, record: &str) -> PyResult<()> {
        let record = serde_json::from_str(record).map_err(|error| wrong("record", error))?;
        self.0.as_mut().ok_or_else(finished)?.report.add(&record).map_err(raise)
    }

    fn finish(&mut self) {
        self.0.take().into_iter().for_each(|plan| plan.report.finish());
    }
}

fn finished() -> PyErr {
    PyValueError::new_err("this plan is finished")
}
