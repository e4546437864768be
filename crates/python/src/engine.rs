//! Where jobs run: on renderers that all of a process's Python threads share.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use pellucid::{RenderOptions, Renderer, Stop};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::error::raise;

/// How long a signal may wait for its handler.
const SIGNAL_DELAY: Duration = Duration::from_millis(50);
/// The most pools that are kept, each for another number of threads.
const POOLS: usize = 4;

/// The renderers on one pool of threads.
struct Family {
    threads: Option<u32>,
    /// Never draws; it has siblings.
    first: Renderer,
    idle: Vec<Renderer>,
}

/// The families of one process. It is locked only under the GIL, so never at the moment of a fork.
static FAMILIES: Mutex<(u32, Vec<Family>)> = Mutex::new((0, Vec::new()));

fn families<T>(_gil: Python<'_>, visit: impl FnOnce(&mut Vec<Family>) -> T) -> T {
    let (process, families) = &mut *FAMILIES.lock().unwrap_or_else(PoisonError::into_inner);
    if std::mem::replace(process, std::process::id()) != *process {
        // A fork has the pools but not their threads, and ending a pool would signal to those.
        std::mem::forget(std::mem::take(families));
    }
    visit(families)
}

fn take(py: Python<'_>, threads: Option<u32>) -> PyResult<Renderer> {
    families(py, |families| {
        if let Some(family) = families.iter_mut().find(|family| family.threads == threads) {
            return Ok(family.idle.pop().unwrap_or_else(|| family.first.sibling()));
        }
        let first = Renderer::for_options(&RenderOptions { threads, ..RenderOptions::default() }).map_err(raise)?;
        families.truncate(POOLS - 1);
        let renderer = first.sibling();
        families.insert(0, Family { threads, first, idle: Vec::new() });
        Ok(renderer)
    })
}

fn give_back(py: Python<'_>, threads: Option<u32>, renderer: Renderer) {
    families(py, |families| {
        families.iter_mut().find(|family| family.threads == threads).map(|f| f.idle.push(renderer))
    });
}

/// Runs a short job on the pool while holding the GIL.
pub fn install<T: Send>(py: Python<'_>, job: impl FnOnce() -> T + Send) -> PyResult<T> {
    let renderer = take(py, None)?;
    let result = renderer.install(job);
    give_back(py, None, renderer);
    Ok(result)
}

/// Runs a job on the pool without the GIL. If a signal's handler raises, the job is told to stop and left behind.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    threads: Option<u32>,
    job: impl FnOnce(&mut Renderer) -> pellucid::Result<T> + Send + 'static,
) -> PyResult<T> {
    supervise(py, threads, |renderer, job| renderer.spawn(job), job, || Ok(()))
}

/// As [`run`], for a job that waits for others on the pool and so needs a thread of its own. `tick` is called often.
pub fn run_beside<T: Send + 'static>(
    py: Python<'_>,
    threads: Option<u32>,
    job: impl FnOnce(&mut Renderer) -> pellucid::Result<T> + Send + 'static,
    tick: impl FnMut() -> PyResult<()>,
) -> PyResult<T> {
    supervise(py, threads, |renderer, job| drop(std::thread::spawn(|| job(renderer))), job, tick)
}

fn supervise<T: Send + 'static>(
    py: Python<'_>,
    threads: Option<u32>,
    start: impl FnOnce(Renderer, Box<dyn FnOnce(Renderer) + Send>),
    job: impl FnOnce(&mut Renderer) -> pellucid::Result<T> + Send + 'static,
    mut tick: impl FnMut() -> PyResult<()>,
) -> PyResult<T> {
    let (mut renderer, stop) = (take(py, threads)?, Stop::default());
    renderer.stop_with(stop.clone());
    let (sender, mut receiver) = mpsc::sync_channel(1);
    let reported = move |mut renderer: Renderer| {
        let outcome = catch_unwind(AssertUnwindSafe(|| job(&mut renderer)));
        // Nobody listens after an interruption.
        let _ = sender.send(outcome.map(|result| (result, renderer)));
    };
    start(renderer, Box::new(reported));
    loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(SIGNAL_DELAY)) {
            Ok(Ok((result, renderer))) => {
                give_back(py, threads, renderer);
                tick()?;
                return result.map_err(raise);
            }
            Ok(Err(_)) | Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("a fault in pellucid stopped this call; please report it"));
            }
            Err(RecvTimeoutError::Timeout) => py.check_signals().and_then(|()| tick()).inspect_err(|_| {
                stop.throw();
                // The frame in hand still has to end, and the next call should not queue behind it.
                families(py, |families| families.retain(|family| family.threads != threads));
            })?,
        }
    }
}
