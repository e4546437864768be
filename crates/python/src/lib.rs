//! `pellucid._native`, on which `python/pellucid` builds the public interface.
//!
//! Arrays come in as bytes of a known type and go out through NumPy's array interface, so nothing here is unsafe or
//! tied to a version of NumPy. All parallel work goes through [`engine`], whose threads are renewed after a fork.
#![cfg(feature = "extension")]

mod batch;
mod colors;
mod engine;
mod error;
mod frame;
mod geometry;
mod keywords;
mod model;
mod options;
mod pictures;
mod scene;
mod sprites;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        batch::{Batch, Plan},
        colors::{colormap, linear_colors, scalar_colors, scalar_uvs},
        frame::{encode_png, save_picture, write_file},
        geometry::{Geometry, mesh},
        model::Model,
        options::{Calibrated, Output},
        pictures::{Image, Panorama},
        scene::Scene,
        sprites::billboards,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const ALPHA_THRESHOLD: f32 = pellucid::Output::ALPHA_THRESHOLD;

    /// Runs the command, and gives its exit status.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| pellucid_cli::run(arguments))
    }

    /// The JSON Schema of scene files, which lists the render options too.
    #[pyfunction]
    fn schema() -> String {
        pellucid::json_line(&pellucid_scenefile::schema())
    }
}
