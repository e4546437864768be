//! From options and a scene's cameras to a view.

mod calibrated;

pub use calibrated::Calibrated;
