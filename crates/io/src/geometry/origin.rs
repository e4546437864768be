//! A point to measure positions from, so that 32-bit floats keep the detail of a model that is far from zero.

use glam::DVec3;

/// How many of a file's first positions decide its origin.
pub(crate) const ORIGIN_SAMPLE: usize = 1024;

/// Nearer to zero than this many times their spread, positions keep 14 bits of detail as they are.
const FAR: f64 = 1024.0;

/// A point to measure positions from: zero, unless the sample is far from zero for its size.
/// Medians keep a few stray vertices from deciding.
pub fn origin_near(sample: &[DVec3]) -> DVec3 {
    let finite = || sample.iter().filter(|position| position.as_vec3().is_finite());
    let center = DVec3::from(std::array::from_fn(|axis| median(finite().map(|position| position[axis]))));
    let spread = median(finite().map(|&position| (position - center).abs().max_element()).filter(|&far| far > 0.0));
    if spread.is_normal() && center.abs().max_element() > FAR * spread {
        // A round number in binary, so that subtracting it is exact.
        let step = spread.log2().ceil().exp2();
        Some((center / step).round() * step).filter(|origin| origin.is_finite()).unwrap_or(center)
    } else {
        DVec3::ZERO
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    let middle = values.len().saturating_sub(1) / 2;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(middle, f64::total_cmp).1 }
}
