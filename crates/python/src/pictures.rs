//! Textures, backdrops and panoramas.

use std::path::PathBuf;
use std::sync::Arc;

use pellucid::{RenderOptions, Scene, Surroundings};
use pellucid_frame::EnvironmentMap;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::engine;
use crate::error::wrong;

/// 8-bit sRGB texels with straight alpha.
#[pyclass(frozen, module = "pellucid._native")]
pub struct Image(pub Arc<pellucid::Image>);

#[pymethods]
impl Image {
    /// From rows of grey, grey and alpha, RGB or RGBA texels. `argument` is what an error calls it.
    #[new]
    fn new(argument: &str, bytes: &[u8], size: [u32; 2], channels: usize) -> PyResult<Self> {
        let texels = match channels {
            1 => bytes.iter().map(|&grey| [grey, grey, grey, u8::MAX]).collect(),
            2 => bytes.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect(),
            3 => bytes.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, u8::MAX]).collect(),
            _ => bytes.as_chunks().0.to_vec(),
        };
        let unfit = || wrong(argument, format!("each side must be from 1 to {}", pellucid::Image::MAX_SIDE));
        pellucid::Image::new(size, texels).map(|image| Self(Arc::new(image))).ok_or_else(unfit)
    }

    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> PyResult<Option<Self>> {
        Ok(load(py, RenderOptions { backdrop: Some(path), ..RenderOptions::default() })?.backdrop_image.map(Self))
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyType>, Bound<'py, PyAny>)> {
        let image = &this.get().0;
        let arguments = ("texture", image.texels().as_flattened(), image.size(), 4).into_pyobject(this.py())?;
        Ok((this.get_type(), arguments.into_any()))
    }
}

/// Light from all around, ready for shading.
#[pyclass(frozen, module = "pellucid._native")]
pub struct Panorama(pub Arc<EnvironmentMap>);

#[pymethods]
impl Panorama {
    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> PyResult<Option<Self>> {
        let environment = Some(Surroundings::File(path));
        Ok(load(py, RenderOptions { environment, ..RenderOptions::default() })?.environment_map.map(Self))
    }
}

fn load(py: Python<'_>, options: RenderOptions) -> PyResult<RenderOptions> {
    engine::run(py, None, move |renderer| renderer.with_pictures(&Scene::default(), &options))
}
