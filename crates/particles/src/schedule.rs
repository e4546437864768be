//! When particles are born. Every count here is a closed form of the time, so nothing depends on what came before.

use std::ops::Range;

/// Many particles at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Burst {
    /// In seconds.
    pub time: f64,
    /// How many.
    pub count: u32,
    /// Repeats it at this interval from then on.
    pub every: Option<f64>,
}

/// When particles are born.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schedule {
    /// Births each second, evenly spaced.
    pub rate: f64,
    /// When that flow starts. Left out, it has always run, so it is in full flow at time 0.
    pub start: Option<f64>,
    /// When that flow stops.
    pub stop: Option<f64>,
    /// Births besides the flow.
    pub bursts: Vec<Burst>,
    /// Only this many of the newest particles are kept.
    pub max_count: Option<usize>,
}

impl Schedule {
    pub(crate) fn streams(&self) -> Vec<Stream> {
        let origin = self.start.unwrap_or(0.0);
        let first = if self.start.is_some() { 0 } else { -ENDLESS };
        let end = self.stop.map_or(ENDLESS, |stop| (((stop - origin) * self.rate).ceil() as i64).min(ENDLESS));
        let pulses = if self.rate > 0.0 { first..end.max(first) } else { 0..0 };
        let flow = Stream { origin, frequency: self.rate, count: 1, pulses };
        let bursts = self.bursts.iter().map(|burst| {
            let count = i64::from(burst.count.max(1));
            let pulses = if burst.every.is_some() { ENDLESS / count } else { 1 } * i64::from(burst.count > 0);
            Stream { origin: burst.time, frequency: burst.every.map_or(1.0, f64::recip), count, pulses: 0..pulses }
        });
        std::iter::once(flow).chain(bursts).collect()
    }
}

/// More births than any run reaches, yet far from overflow.
const ENDLESS: i64 = 1 << 60;

/// Evenly spaced pulses of births. Particles are numbered in order of birth, from 0 at `origin`.
#[derive(Clone, Debug)]
pub(crate) struct Stream {
    origin: f64,
    frequency: f64,
    count: i64,
    pulses: Range<i64>,
}

impl Stream {
    /// The number of the first particle that is born after `time`.
    fn next_after(&self, time: f64) -> i64 {
        let pulse = ((time - self.origin) * self.frequency).floor() as i64;
        pulse.saturating_add(1).clamp(self.pulses.start, self.pulses.end) * self.count
    }

    pub(crate) fn birth(&self, serial: i64) -> f64 {
        self.origin + serial.div_euclid(self.count) as f64 / self.frequency
    }

    /// The most that are born in any stretch of `seconds`.
    pub(crate) fn most_within(&self, seconds: f64) -> f64 {
        (seconds * self.frequency).ceil().max(1.0).min((self.pulses.end - self.pulses.start) as f64) * self.count as f64
    }
}

/// For each stream, the particles born after `since` and by `time`, less the oldest if there are over `limit` in all.
pub(crate) fn newest(streams: &[Stream], since: f64, time: f64, limit: usize) -> Vec<Range<i64>> {
    let born = |since| streams.iter().map(move |stream| stream.next_after(since)..stream.next_after(time));
    let total = |since| born(since).map(|serials| serials.end - serials.start).fold(0, i64::saturating_add);
    let limit = limit as i64;
    if total(since) <= limit {
        return born(since).collect();
    }
    let (mut too_early, mut fitting) = (since, time);
    for _ in 0..f64::MANTISSA_DIGITS {
        let middle = too_early.midpoint(fitting);
        *(if total(middle) > limit { &mut too_early } else { &mut fitting }) = middle;
    }
    // Those born at the very cut share the room that is left.
    let mut room = limit - total(fitting);
    let widen = |(kept, all): (Range<i64>, Range<i64>)| {
        let more = room.min(kept.start - all.start);
        room -= more;
        kept.start - more..kept.end
    };
    born(fitting).zip(born(too_early)).map(widen).collect()
}
