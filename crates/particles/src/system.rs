//! An effect that a program steps by hand.

use glam::DAffine3;
use pellucid_core::{Generator, Part};
use pellucid_frame::{Bounds, Material, View};
use rayon::prelude::*;

use crate::block::{Block, LANES};
use crate::geometry::{self, Visible};
use crate::{Effect, Kind, Particle, STEPS_PER_SECOND};

/// Particles that are born and move only when told to. The same calls give the same state on any number of threads.
///
/// As a [`Generator`] it shows its present state, whatever the frame's time.
#[derive(Clone, Debug)]
pub struct System<K> {
    /// May be changed between steps.
    pub effect: Effect<K>,
    /// Each with the number of its lanes that are filled.
    blocks: Vec<(Box<Block>, usize)>,
    emitted: i64,
    time: f64,
}

impl<K: Kind> System<K> {
    /// A system with no particles, at time 0.
    pub fn new(effect: Effect<K>) -> Self {
        Self { effect, blocks: Vec::new(), emitted: 0, time: 0.0 }
    }

    /// Adds `count` particles, born now.
    pub fn emit(&mut self, count: usize) {
        let filled = self.blocks.last().map_or(LANES, |(_, filled)| *filled);
        let open = self.blocks.len() - usize::from(filled < LANES);
        let (taken, effect) = (filled % LANES, &self.effect);
        self.blocks.resize_with(open + (taken + count).div_ceil(LANES), || (Block::empty(), 0));
        self.blocks[open..].par_iter_mut().enumerate().for_each(|(index, (block, filled))| {
            let end = (taken + count - index * LANES).min(LANES);
            for lane in *filled..end {
                block.set(lane, self.time, effect.spawn(0, self.emitted + (index * LANES + lane - taken) as i64));
            }
            *filled = end;
        });
        self.emitted += count as i64;
    }

    /// Moves on by `seconds`, in equal steps of about 1/60 s at most. A time that is not above 0 changes nothing.
    pub fn update(&mut self, seconds: f64) {
        if seconds.is_nan() || seconds <= 0.0 {
            return;
        }
        let (start, steps) = (self.time, (seconds * STEPS_PER_SECOND).round().max(1.0));
        let time_of = |step: u64| start + seconds * (step as f64 / steps);
        self.time += seconds;
        self.blocks.retain(|(block, _)| block.end > self.time);
        self.blocks.par_iter_mut().for_each(|(block, _)| {
            (0..steps as u64).for_each(|step| block.advance(&self.effect, time_of(step), time_of(step + 1)));
        });
    }

    /// Removes every particle and goes back to time 0, from where the same calls give the same particles again.
    pub fn reset(&mut self) {
        self.blocks.clear();
        (self.emitted, self.time) = (0, 0.0);
    }

    /// The seconds that have been stepped.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The living particles, oldest first.
    pub fn particles(&self) -> impl Iterator<Item = Particle> {
        self.visible().flat_map(|visible| visible.particles())
    }

    fn visible(&self) -> impl Iterator<Item = Visible<'_>> {
        self.blocks.iter().map(|(block, filled)| Visible { block, lanes: 0..*filled, time: self.time })
    }
}

impl<K: Kind> Generator for System<K> {
    fn parts(&self, _time: f64, transform: &DAffine3, view: &View) -> Vec<Part> {
        geometry::parts(&self.effect, &self.visible().collect::<Vec<_>>(), self.time, transform, view)
    }

    fn material(&self) -> Option<&Material> {
        Some(&self.effect.material)
    }

    fn bounds(&self) -> Bounds {
        self.visible().map(|visible| geometry::bounds(&self.effect, &visible)).fold(Bounds::EMPTY, Bounds::union)
    }
}
