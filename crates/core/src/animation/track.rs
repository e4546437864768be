//! One property's keys, and its value between them.

use glam::DQuat;

/// Files hold times in single precision, so a time within this share of a key's counts as reaching it.
const TIME_SLACK: f64 = f32::EPSILON as f64;

/// What a track changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// Three numbers a key.
    Translation,
    /// A quaternion a key: x, y, z, w.
    Rotation,
    /// Three numbers a key.
    Scale,
    /// One number a key for each morph target.
    Weights,
}

/// What happens between keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// The earlier key holds.
    Step,
    /// A straight line, or the shortest arc.
    Linear,
    /// A Hermite spline. Each key is an in-tangent, a value and an out-tangent.
    CubicSpline,
}

impl Interpolation {
    /// How many values of the property make one key.
    pub const fn values_per_key(self) -> usize {
        if matches!(self, Self::CubicSpline) { 3 } else { 1 }
    }
}

/// One property over time. A track whose numbers do not fill its keys changes nothing.
#[derive(Clone, Debug)]
pub struct Track {
    /// What it changes.
    pub property: Property,
    /// What happens between keys.
    pub interpolation: Interpolation,
    /// In seconds, rising.
    pub times: Vec<f64>,
    /// The keys' numbers in turn.
    pub values: Vec<f64>,
}

impl Track {
    /// The time of the last key.
    pub fn duration(&self) -> f64 {
        self.times.last().copied().unwrap_or_default()
    }

    /// How many numbers make one value, or `None` if the numbers do not fill the keys.
    pub fn width(&self) -> Option<usize> {
        let values = self.times.len() * self.interpolation.values_per_key();
        let width = match self.property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::Weights => self.values.len().checked_div(values)?,
        };
        (!self.values.is_empty() && self.values.len() == values * width).then_some(width)
    }

    /// The value at a time. The first key holds before it, and the last after it. Rotations have unit length.
    pub fn sample(&self, time: f64) -> Option<Vec<f64>> {
        let (width, per_key) = (self.width()?, self.interpolation.values_per_key());
        let numbers = |place: usize| &self.values[place * width..][..width];
        let value = |key: usize| numbers(key * per_key + per_key / 2);

        let reached = self.times.partition_point(|&key| key <= time + time.abs() * TIME_SLACK);
        let (before, after) = (reached.saturating_sub(1), reached.min(self.times.len() - 1));
        let (from, to, span) = (value(before), value(after), self.times[after] - self.times[before]);
        let t = if span > 0.0 { ((time - self.times[before]) / span).clamp(0.0, 1.0) } else { 0.0 };

        let rotates = self.property == Property::Rotation;
        let mixed: Vec<f64> = match self.interpolation {
            Interpolation::Step => from.to_vec(),
            Interpolation::Linear if rotates => unit(from).slerp(unit(to), t).to_array().to_vec(),
            Interpolation::Linear => from.iter().zip(to).map(|(from, to)| from + (to - from) * t).collect(),
            Interpolation::CubicSpline => {
                let (leaving, arriving) = (numbers(before * 3 + 2), numbers(after * 3));
                let (ease, bend) = (t * t * (3.0 - 2.0 * t), span * t * (1.0 - t));
                let at =
                    |k: usize| from[k] + (to[k] - from[k]) * ease + bend * (leaving[k] * (1.0 - t) - arriving[k] * t);
                (0..width).map(at).collect()
            }
        };
        Some(if rotates { unit(&mixed).to_array().to_vec() } else { mixed })
    }
}

fn unit(numbers: &[f64]) -> DQuat {
    glam::DVec4::from_slice(numbers).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

/// Where a time falls in a loop. The end of a lap shows the last key, not the first.
pub(super) fn looped(time: f64, duration: f64) -> f64 {
    if duration <= 0.0 {
        return time;
    }
    let within = time.rem_euclid(duration);
    if time >= duration && within <= duration * TIME_SLACK { duration } else { within }
}
