//! Outputs on their way to NumPy, and back again to files.

use std::path::PathBuf;

use bytemuck::{Pod, pod_collect_to_vec};
use pellucid::{Capture, Channel, Layer, OutputOptions, json_line};
use pellucid_io::Picture;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyDict, PyTuple};
use rayon::prelude::*;

use crate::engine;

/// Memory that `numpy.asarray` makes an array of, without a copy. The array keeps it alive, and only that touches it.
#[pyclass(frozen, module = "pellucid._native")]
pub struct Memory {
    _owner: Box<dyn Send + Sync>,
    address: usize,
    shape: Vec<usize>,
    dtype: &'static str,
}

impl Memory {
    /// `shape` is that of the array of `values`, which have `inner` numbers each.
    fn new<T: Pod + Send + Sync>(mut values: Vec<T>, dtype: &'static str, shape: &[usize], inner: &[usize]) -> Self {
        assert_eq!(values.len(), shape.iter().product::<usize>(), "NumPy would read past the end");
        let address = values.as_mut_ptr().expose_provenance();
        Self { _owner: Box::new(values), address, shape: [shape, inner].concat(), dtype }
    }
}

#[pymethods]
impl Memory {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let interface = PyDict::new(py);
        interface.set_item(intern!(py, "version"), 3)?;
        interface.set_item(intern!(py, "typestr"), self.dtype)?;
        interface.set_item(intern!(py, "shape"), PyTuple::new(py, &self.shape)?)?;
        interface.set_item(intern!(py, "data"), (self.address, false))?;
        Ok(interface)
    }
}

/// A frame's arrays by name, and its camera as JSON.
pub type Drawn = (Vec<(&'static str, Memory)>, String);

pub fn unpack(Capture { camera, color, linear, surfaces, layers }: Capture, channels: &[Channel]) -> Drawn {
    let [width, height] = camera.size.map(|side| side as usize);
    let (grid, mut arrays) = (&[height, width], Vec::new());
    arrays.extend(color.map(|picture| ("color", Memory::new(picture.into_pixels(), "u1", grid, &[4]))));
    arrays.extend(linear.map(|picture| ("linear", Memory::new(picture.into_pixels(), "f4", grid, &[4]))));
    if let Some(surfaces) = surfaces {
        let all = [
            (Channel::Depth, ("depth", Memory::new(surfaces.depth, "f4", grid, &[]))),
            (Channel::Normal, ("normal", Memory::new(surfaces.normal, "f4", grid, &[3]))),
            (Channel::Id, ("id", Memory::new(surfaces.id, "u4", grid, &[]))),
        ];
        arrays.extend(all.into_iter().filter(|(channel, _)| channels.contains(channel)).map(|(_, array)| array));
    }
    if let Some(pellucid::Layers { offsets, layers }) = layers {
        fn column<T: Send>(layers: &[Layer], field: fn(&Layer) -> T) -> Vec<T> {
            layers.par_iter().with_min_len(1 << 15).map(field).collect()
        }
        let rgb = |&Layer { color: [red, green, blue, _], .. }: &Layer| [red, green, blue];
        let list = &[layers.len()];
        arrays.extend([
            ("layer_offsets", Memory::new(offsets, "i8", &[width * height + 1], &[])),
            ("layer_depth", Memory::new(column(&layers, |layer| layer.depth), "f4", list, &[])),
            ("layer_id", Memory::new(column(&layers, |layer| layer.id), "u4", list, &[])),
            ("layer_color", Memory::new(column(&layers, rgb), "f4", list, &[3])),
            ("layer_alpha", Memory::new(column(&layers, |layer| layer.color[3]), "f4", list, &[])),
        ]);
    }
    (arrays, json_line(&camera))
}

/// RGBA pixels, the picture's size, and whether they are linear floats rather than sRGB bytes.
#[derive(FromPyObject)]
pub struct Pixels(PyBackedBytes, [u32; 2], bool);

impl Pixels {
    /// Floats keep 16 bits in a PNG file.
    fn lend<T>(&self, write: impl FnOnce(Picture, &OutputOptions) -> pellucid_io::Result<T>) -> pellucid::Result<T> {
        let options = &OutputOptions { sixteen_bit: self.2, ..OutputOptions::default() };
        Ok(match self {
            Self(bytes, size, true) => write(Picture::linear(*size, &pod_collect_to_vec(bytes)), options),
            Self(bytes, size, false) => write(Picture::srgb(*size, bytes.as_chunks().0), options),
        }?)
    }
}

#[pyfunction]
pub fn save_picture(py: Python<'_>, path: PathBuf, pixels: Pixels) -> PyResult<()> {
    engine::run(py, None, move |_| pixels.lend(|picture, options| pellucid_io::write_picture(path, picture, options)))
}

#[pyfunction]
pub fn encode_png(py: Python<'_>, pixels: Pixels) -> PyResult<Vec<u8>> {
    engine::run(py, None, move |_| pixels.lend(pellucid_io::encode_png))
}

#[pyfunction]
pub fn write_file(py: Python<'_>, path: PathBuf, content: &[u8]) -> PyResult<()> {
    py.detach(|| pellucid_io::write_file(path, content, &[])).map_err(crate::error::raise)
}
