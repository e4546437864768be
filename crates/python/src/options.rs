//! Render options, cameras and output settings from Python's values.

use std::path::PathBuf;

use clap::ValueEnum;
use pellucid::glam::{DMat3, DMat4};
use pellucid::{Channel, LoadOptions, OutputOptions, RenderOptions};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::Deserialize;

use crate::error::{raise, wrong};
use crate::keywords::Reading;
use crate::pictures::{Image, Panorama};

/// The options that say nothing about a camera that is given by matrices.
const REPLACED_BY_MATRICES: [&str; 7] = ["eye", "up", "view", "fov", "orthographic", "height", "zoom"];

/// The options of some keywords, from which those that hold native objects are removed.
pub fn read(keywords: &Bound<'_, PyDict>) -> PyResult<RenderOptions> {
    let calibrated = take::<Calibrated>(keywords, "camera")?.map(|camera| camera.get().0);
    let backdrop_image = take::<Image>(keywords, "backdrop")?.map(|image| image.get().0.clone());
    let environment_map = take::<Panorama>(keywords, "environment")?.map(|map| map.get().0.clone());
    let reading = Reading { inner_keys_are_text: true, ..Reading::default() };
    let options = RenderOptions::deserialize(reading.of(keywords))?;
    if let Some(rival) = calibrated.and_then(|_| REPLACED_BY_MATRICES.into_iter().find(|name| options.is_given(name))) {
        return Err(wrong(rival, "cannot be given together with a camera's matrices"));
    }
    Ok(RenderOptions { calibrated, backdrop_image, environment_map, ..options })
}

fn take<'py, T: pyo3::PyClass>(keywords: &Bound<'py, PyDict>, key: &str) -> PyResult<Option<Bound<'py, T>>> {
    let found = keywords.get_item(key)?.and_then(|value| value.cast_into::<T>().ok());
    found.map(|value| keywords.del_item(key).map(|()| value)).transpose()
}

/// The root, the glTF scene and the glTF variant.
pub type Loading = (Option<PathBuf>, Option<String>, Option<String>);

pub fn loading((root, scene, variant): Loading) -> LoadOptions {
    LoadOptions { root, scene, variant }
}

pub fn channels(names: &[String]) -> PyResult<Vec<Channel>> {
    names.iter().map(|name| choice("outputs", name)).collect()
}

fn choice<T: ValueEnum>(argument: &str, name: &str) -> PyResult<T> {
    T::from_str(&name.replace('_', "-"), true).map_err(|_| {
        let known = T::value_variants().iter().filter_map(|value| Some(value.to_possible_value()?.get_name().into()));
        wrong(argument, format!("{name:?} is not one of {}", known.collect::<Vec<String>>().join(", ")))
    })
}

/// A camera that is given by matrices, each as its rows.
#[pyclass(frozen, module = "pellucid._native")]
pub struct Calibrated(pellucid::Calibrated);

#[pymethods]
impl Calibrated {
    #[staticmethod]
    fn opencv(k: [f64; 9], rotation: [f64; 9], translation: [f64; 3]) -> PyResult<Self> {
        let [k, rotation] = [k, rotation].map(|rows| DMat3::from_cols_array(&rows).transpose());
        pellucid::Calibrated::opencv(k, rotation, translation.into()).map(Self).map_err(raise)
    }

    #[staticmethod]
    fn opengl(view: [f64; 16], projection: [f64; 16]) -> PyResult<Self> {
        let [view, projection] = [view, projection].map(|rows| DMat4::from_cols_array(&rows).transpose());
        pellucid::Calibrated::opengl(view, projection).map(Self).map_err(raise)
    }
}

/// A file to write, and what goes into it.
#[pyclass(frozen, module = "pellucid._native")]
pub struct Output(pub pellucid::Output);

#[pymethods]
impl Output {
    #[new]
    fn new(
        path: PathBuf,
        show: &str,
        outputs: Vec<String>,
        alpha_threshold: f32,
        bit_depth: i64,
        quality: Option<i64>,
    ) -> PyResult<Self> {
        let usual = OutputOptions::default();
        let quality = match quality {
            None => usual.quality,
            Some(quality @ 1..=100) => quality as u8,
            Some(quality) => return Err(wrong("quality", format!("must be from 1 to 100, not {quality}"))),
        };
        if ![8, 16].contains(&bit_depth) {
            return Err(wrong("bit_depth", format!("must be 8 or 16, not {bit_depth}")));
        }
        let encoding = OutputOptions { sixteen_bit: bit_depth == 16, quality, ..usual };
        let (show, beside) = (choice("show", show)?, channels(&outputs)?);
        Ok(Self(pellucid::Output { path, show, alpha_threshold, beside, encoding }))
    }
}
