//! How much quality to give up so that a moving picture keeps up. The order of fragments is never part of it.

use std::time::Duration;

/// A quality in which to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rung {
    /// The share of the full width and height.
    pub scale: f64,
    /// Whether it has the samples that were asked for, rather than one.
    pub smooth: bool,
    /// The most milliseconds that a frame may take. The coarser the picture, the less a step down is worth.
    limit: f64,
}

impl Rung {
    pub const SHARP: Self = Self { scale: 1.0, smooth: true, limit: 14.0 };

    const fn draft(scale: f64, limit: f64) -> Self {
        Self { scale, smooth: false, limit }
    }
}

const LADDER: [Rung; 6] = [
    Rung::SHARP,
    Rung::draft(1.0, 14.0),
    Rung::draft(0.7, 26.0),
    Rung::draft(0.5, 30.0),
    Rung::draft(0.35, 60.0),
    Rung::draft(0.25, f64::INFINITY),
];
/// The least by which a step up is taken to slow a frame.
const LEAST_STEP: f64 = 1.3;
/// The frames in a row that must be slow before a step down, unless one is far too slow.
const SLOW_FRAMES: u32 = 3;
/// The frames in a row that must be quick before the first step up.
const QUICK_FRAMES: u32 = 15;

#[derive(Debug, Default)]
pub(crate) struct Pace {
    place: usize,
    slow: u32,
    quick: u32,
    /// Steps up since the last quick sharp frame. Each doubles the wait for the next, so that quality does not flicker.
    climbs: u32,
}

impl Pace {
    pub fn rung(&self) -> Rung {
        LADDER[self.place]
    }

    /// Learns from a frame that was drawn on any rung.
    pub fn record(&mut self, rung: Rung, cost: Duration) {
        let milliseconds = cost.as_secs_f64() * 1e3;
        if rung != self.rung() {
            if milliseconds <= rung.limit {
                *self = Self::default();
            }
            return;
        }
        let has_room = self.place > 0 && milliseconds * LEAST_STEP < LADDER[self.place - 1].limit;
        self.slow = if milliseconds > rung.limit { self.slow + 1 } else { 0 };
        self.quick = if has_room { self.quick + 1 } else { 0 };
        if self.slow >= SLOW_FRAMES || milliseconds > 4.0 * rung.limit {
            *self = Self { place: self.place + 1, climbs: self.climbs, ..Self::default() };
        } else if self.quick >= QUICK_FRAMES << self.climbs {
            *self = Self { place: self.place - 1, climbs: (self.climbs + 1).min(7), ..Self::default() };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rungs of some frames that cost `fixed` milliseconds, and `filled` more at full size with one sample.
    fn run(pace: &mut Pace, frames: usize, fixed: f64, filled: f64) -> Vec<Rung> {
        let frame = |_| {
            let rung = pace.rung();
            let milliseconds = fixed + filled * rung.scale.powi(2) * if rung.smooth { 2.0 } else { 1.0 };
            pace.record(rung, Duration::from_secs_f64(milliseconds / 1e3));
            rung
        };
        (0..frames).map(frame).collect()
    }

    #[test]
    fn a_light_scene_stays_sharp_through_a_hiccup() {
        let mut pace = Pace::default();
        run(&mut pace, 2, 30.0, 0.0);
        assert!(run(&mut pace, 100, 1.0, 5.0).iter().all(|rung| *rung == Rung::SHARP));
    }

    #[test]
    fn a_heavy_scene_drops_quickly_and_recovers_when_it_gets_lighter() {
        let mut pace = Pace::default();
        assert_eq!(run(&mut pace, 7, 5.0, 80.0)[6].scale, 0.5);
        assert_eq!(run(&mut pace, 120, 1.0, 2.0)[119], Rung::SHARP);
    }

    #[test]
    fn a_scene_between_two_rungs_seldom_changes_quality() {
        let rungs = run(&mut Pace::default(), 1000, 0.0, 9.0);
        assert!(rungs.iter().filter(|rung| rung.smooth).count() <= 7 * SLOW_FRAMES as usize);
        assert!(rungs.iter().all(|rung| rung.scale == 1.0));
    }
}
