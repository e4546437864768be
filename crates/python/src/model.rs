//! A loaded file, which pickles with all that it refers to.

use std::path::PathBuf;
use std::sync::Arc;

use pellucid::{Bundle, Loaded, Origin};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyType;

use crate::engine;
use crate::options::{Loading, loading};

/// A [`Bundle`]'s files and links.
type Packed = (Vec<(PathBuf, PyBackedBytes)>, Vec<((PathBuf, String), PathBuf)>);

#[pyclass(frozen, module = "pellucid._native")]
pub struct Model {
    pub loaded: Loaded,
    input: PathBuf,
    options: Loading,
    bundle: Arc<Bundle>,
}

#[pymethods]
impl Model {
    /// Loads `input`, unless its `data` or a pickle's `bundle` is given.
    #[new]
    #[pyo3(signature = (input, options, data = None, bundle = None))]
    fn new(
        py: Python<'_>,
        input: PathBuf,
        options: Loading,
        data: Option<&[u8]>,
        bundle: Option<Packed>,
    ) -> PyResult<Self> {
        let origin = match (data, bundle) {
            (Some(data), _) => Origin::Memory(data.to_vec()),
            (_, Some((files, links))) => Origin::Bundle(Arc::new(Bundle {
                files: files.into_iter().map(|(path, bytes)| (path, bytes.to_vec())).collect(),
                links: links.into_iter().collect(),
            })),
            _ => Origin::Disk,
        };
        engine::run(py, None, move |renderer| {
            let (loaded, bundle) = renderer.load_bundled(&input, origin, &loading(options.clone()))?;
            Ok(Self { loaded, input, options, bundle })
        })
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.loaded.warnings.iter().map(ToString::to_string).collect()
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyType>, Bound<'py, PyAny>)> {
        let Self { input, options, bundle, .. } = this.get();
        let packed = (Vec::from_iter(&bundle.files), Vec::from_iter(&bundle.links));
        Ok((this.get_type(), (input, options, None::<bool>, packed).into_pyobject(this.py())?.into_any()))
    }
}
