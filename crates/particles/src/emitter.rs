//! An effect that plays to a schedule.
//!
//! Steps lie on a fixed grid of times and each particle has its own random numbers, so its state at a step is a pure
//! function of the seed. A frame needs only the particles born within one life of it: those that the last frame left
//! are stepped on, and the others are run from their birth. The part of a step that remains is applied to a copy.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use glam::DAffine3;
use pellucid_core::{Generator, Part};
use pellucid_frame::{Bounds, Material, View};
use rayon::prelude::*;

use crate::block::{Block, LANES};
use crate::geometry::{self, Visible};
use crate::schedule::{self, Stream};
use crate::{Effect, Kind, Particle, STEPS_PER_SECOND, Schedule};

/// The most particles that an emitter may hold at once.
pub const MAX_PARTICLES: usize = 1 << 23;
const MAX_LIFE: f64 = 3600.0;
/// Bounds the work of reaching any time from nothing.
const MAX_PARTICLE_SECONDS: f64 = 5e7;
const MAX_BURSTS: usize = 1024;
const MAX_ATTRACTORS: usize = 64;

/// Why an emitter cannot run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages explain each case")]
pub enum EmitterError {
    #[error("particles must live for more than 0 seconds and at most {MAX_LIFE}, not {0}")]
    Life(f32),
    #[error("times must be finite, the rate 0 or more, and a burst's interval above 0")]
    Timing,
    #[error("an emitter has at most {MAX_BURSTS} bursts and {MAX_ATTRACTORS} attractors")]
    TooComplex,
    #[error(
        "up to {count:.0} particles at once are over the limit of {limit:.0} for this life span; lower the rate or set a maximum count"
    )]
    TooMany { count: f64, limit: f64 },
}

/// Particles whose state depends only on the seed and the time.
#[derive(Debug)]
pub struct Emitter<K> {
    effect: Effect<K>,
    streams: Vec<Stream>,
    capacity: usize,
    share_of_limit: f64,
    runs: Mutex<Vec<Run>>,
    /// Framing asks once for each pose.
    bounds: OnceLock<Bounds>,
}

/// A block of one stream's particles, as it stands at one step.
#[derive(Debug)]
struct Run {
    stream: usize,
    first: i64,
    step: i64,
    lanes: Range<usize>,
    block: Box<Block>,
}

fn step_at(time: f64) -> i64 {
    (time * STEPS_PER_SECOND).floor() as i64
}

fn time_of(step: i64) -> f64 {
    step as f64 / STEPS_PER_SECOND
}

impl<K: Kind> Emitter<K> {
    /// Checks that the schedule makes sense and is within the limits.
    pub fn new(effect: Effect<K>, schedule: &Schedule) -> Result<Self, EmitterError> {
        let life = f64::from(effect.kind.longest_life());
        if !(life > 0.0 && life <= MAX_LIFE) {
            return Err(EmitterError::Life(life as f32));
        }
        let mut times = schedule.bursts.iter().map(|burst| burst.time).chain(schedule.start).chain(schedule.stop);
        let mut intervals = schedule.bursts.iter().filter_map(|burst| burst.every);
        let timed = times.all(f64::is_finite) && intervals.all(|every| every.is_normal() && every > 0.0);
        if !timed || !(0.0..f64::INFINITY).contains(&schedule.rate) {
            return Err(EmitterError::Timing);
        }
        if schedule.bursts.len() > MAX_BURSTS || effect.forces.attractors.len() > MAX_ATTRACTORS {
            return Err(EmitterError::TooComplex);
        }
        let streams = schedule.streams();
        let count: f64 = streams.iter().map(|stream| stream.most_within(life)).sum();
        let count = schedule.max_count.map_or(count, |most| count.min(most as f64));
        let limit = (MAX_PARTICLE_SECONDS / life).min(MAX_PARTICLES as f64);
        // Even a few particles take up a whole block.
        let share_of_limit = count.max((streams.len() * LANES) as f64) / limit;
        if share_of_limit > 1.0 {
            return Err(EmitterError::TooMany { count: share_of_limit * limit, limit });
        }
        Ok(Self {
            effect,
            streams,
            capacity: count as usize,
            share_of_limit,
            runs: Mutex::default(),
            bounds: OnceLock::new(),
        })
    }

    /// How much it uses of the limits on particles and on their life spans, from 0 to 1.
    pub fn share_of_limit(&self) -> f64 {
        self.share_of_limit
    }

    /// The particles that are alive at a time: the flow's from oldest to newest, then each burst's.
    pub fn particles(&self, time: f64) -> Vec<Particle> {
        self.with_visible(time, |blocks| geometry::particles(&self.effect, blocks, time))
    }

    /// Runs the simulation to a time, without making anything to draw.
    pub fn advance(&self, time: f64) {
        self.with_visible(time, |_| ());
    }

    fn runs(&self) -> MutexGuard<'_, Vec<Run>> {
        self.runs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with_visible<T>(&self, time: f64, read: impl FnOnce(&[Visible]) -> T) -> T {
        // The lock is not held during parallel work: a waiting worker could steal a job that wants this emitter.
        let earlier = std::mem::take(&mut *self.runs());
        let runs = self.run_to(time, earlier);
        let visible =
            runs.iter().map(|run| Visible { block: &run.block, lanes: run.lanes.clone(), time: time_of(run.step) });
        let result = read(&visible.collect::<Vec<_>>());
        *self.runs() = runs;
        result
    }

    fn run_to(&self, time: f64, earlier: Vec<Run>) -> Vec<Run> {
        let life = f64::from(self.effect.kind.longest_life());
        let (since, target) = (time - life, step_at(time));
        let usable = earlier.into_iter().filter(|run| run.step <= target && run.step >= step_at(since));
        let mut earlier: HashMap<_, _> = usable.map(|run| ((run.stream, run.first), run)).collect();
        let mut wanted = Vec::new();
        let alive = schedule::newest(&self.streams, since, time, self.capacity);
        for (stream, serials) in alive.into_iter().enumerate().filter(|(_, serials)| !serials.is_empty()) {
            for first in (serials.start - serials.start.rem_euclid(LANES as i64)..serials.end).step_by(LANES) {
                let lanes = (serials.start - first).max(0) as usize..(serials.end - first).min(LANES as i64) as usize;
                wanted.push((stream, first, lanes, earlier.remove(&(stream, first))));
            }
        }
        let run = |(stream, first, lanes, run): (_, _, _, Option<Run>)| {
            let mut run = run.unwrap_or_else(|| self.start(stream, first, time_of(target) - life));
            for step in run.step..target {
                run.block.advance(&self.effect, time_of(step), time_of(step + 1));
            }
            Run { step: target, lanes, ..run }
        };
        // Short jobs, since new blocks cost far more than old ones and all lie at one end.
        wanted.into_par_iter().with_max_len(16).map(run).collect()
    }

    /// A block at the step before its first birth, or before `since` if that is later: older particles are never seen.
    fn start(&self, stream: usize, first: i64, since: f64) -> Run {
        let (mut block, births) = (Block::empty(), &self.streams[stream]);
        for (lane, serial) in (first..).take(LANES).enumerate() {
            block.set(lane, births.birth(serial), self.effect.spawn(stream, serial));
        }
        Run { stream, first, step: step_at(births.birth(first).max(since)).saturating_sub(1), lanes: 0..0, block }
    }

    /// Around one block of particles through their whole lives.
    fn sample_bounds(&self) -> Bounds {
        const STOPS: u32 = 64;
        let mut block = Block::empty();
        (0..LANES).for_each(|lane| block.set(lane, 0.0, self.effect.spawn(0, lane as i64)));
        let stride = f64::from(self.effect.kind.longest_life()) / f64::from(STOPS);
        (0..STOPS).map(|stop| f64::from(stop) * stride).fold(Bounds::EMPTY, |bounds, time| {
            let here = geometry::bounds(&self.effect, &Visible { block: &block, lanes: 0..LANES, time });
            block.advance(&self.effect, time, time + stride);
            bounds.union(here)
        })
    }
}

impl<K: Kind> Generator for Emitter<K> {
    fn parts(&self, time: f64, transform: &DAffine3, view: &View) -> Vec<Part> {
        self.with_visible(time, |blocks| geometry::parts(&self.effect, blocks, time, transform, view))
    }

    fn material(&self) -> Option<&Material> {
        Some(&self.effect.material)
    }

    fn bounds(&self) -> Bounds {
        *self.bounds.get_or_init(|| self.sample_bounds())
    }
}
