//! Values that change over a particle's life.

use std::ops::{Add, Mul, Sub};

/// Straight lines between keys, from birth at 0 to death at 1. The first and last keys hold beyond themselves.
///
/// It is kept as a sum of ramps, which needs no search and so runs on vectors.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve<T> {
    first: T,
    ramps: Vec<Ramp<T>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Ramp<T> {
    start: f32,
    steepness: f32,
    rise: T,
}

impl<T: Copy + Mul<f32, Output = T>> Ramp<T> {
    #[inline]
    fn at(&self, share: f32) -> T {
        self.rise * ((share - self.start) * self.steepness).clamp(0.0, 1.0)
    }
}

/// Why keys do not make a curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a curve needs 1 to {MAX_KEYS} keys, at rising places from 0 (birth) to 1 (death)")]
pub struct CurveError;

const MAX_KEYS: usize = 64;

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Curve<T> {
    /// The same value all through life.
    pub fn constant(value: T) -> Self {
        Self { first: value, ramps: Vec::new() }
    }

    /// A curve through keys, each a share of life and the value there.
    pub fn new(keys: &[(f32, T)]) -> Result<Self, CurveError> {
        let rising = keys.is_sorted_by(|earlier, later| later.0 - earlier.0 >= f32::MIN_POSITIVE);
        if !(1..=MAX_KEYS).contains(&keys.len()) || !rising || keys.iter().any(|key| !(0.0..=1.0).contains(&key.0)) {
            return Err(CurveError);
        }
        let ramp = |&[(start, from), (end, to)]: &[(f32, T); 2]| Ramp {
            start,
            steepness: 1.0 / (end - start),
            rise: to - from,
        };
        Ok(Self { first: keys[0].1, ramps: keys.array_windows().map(ramp).collect() })
    }

    /// The value at a share of life.
    pub fn at(&self, share: f32) -> T {
        self.ramps.iter().fold(self.first, |sum, ramp| sum + ramp.at(share))
    }

    /// The values at many shares of life.
    #[inline]
    pub(crate) fn at_each<const N: usize>(&self, shares: &[f32; N]) -> [T; N] {
        let mut values = [self.first; N];
        for ramp in &self.ramps {
            values.iter_mut().zip(shares).for_each(|(value, &share)| *value = *value + ramp.at(share));
        }
        values
    }
}
