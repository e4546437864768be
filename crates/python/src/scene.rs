//! A scene that Python changes and draws. A drawing call takes a snapshot, so other threads may go on changing it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use bytemuck::{cast_slice, pod_collect_to_vec};
use pellucid::glam::{DAffine3, DMat4};
use pellucid::{Editor, Keys, Kind, RenderOptions, Renderer, json_line};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::engine;
use crate::frame::{Drawn, unpack};
use crate::geometry::{Geometry, Vertices, moved};
use crate::keywords::Reading;
use crate::model::Model;
use crate::options::{self, Output};

#[pyclass(module = "pellucid._native")]
pub struct Scene {
    editor: Editor,
    /// The files that it came from, which no output may replace.
    files: Vec<PathBuf>,
    /// Whether it has shapes or emitters, which are made on several threads.
    builds: bool,
}

#[pymethods]
impl Scene {
    #[new]
    fn new(model: Option<&Model>) -> Self {
        let loaded = model.map(|model| model.loaded.clone()).unwrap_or_default();
        Self { editor: Editor::new(loaded.scene), files: loaded.files, builds: false }
    }

    fn add(
        this: &Bound<'_, Self>,
        kind: &str,
        keys: &Bound<'_, PyDict>,
        parent: Option<usize>,
        geometry: Option<&Geometry>,
        model: Option<&Model>,
    ) -> PyResult<usize> {
        let (keys, content) = (read_keys(kind, keys)?, geometry.map(|geometry| geometry.0.clone()));
        let loaded = model.map(|model| model.loaded.clone()).unwrap_or_default();
        let mut scene = this.try_borrow_mut()?;
        scene.builds |= matches!(kind, "shape" | "emitter");
        let node = scene.edit(this.py(), |editor| editor.add(parent, keys, content, loaded.scene))?;
        scene.files.extend(loaded.files);
        Ok(node)
    }

    fn set(
        this: &Bound<'_, Self>,
        node: usize,
        kind: &str,
        keys: &Bound<'_, PyDict>,
        geometry: Option<&Geometry>,
    ) -> PyResult<()> {
        let (keys, content) = (read_keys(kind, keys)?, geometry.map(|geometry| geometry.0.clone()));
        this.try_borrow_mut()?.edit(this.py(), |editor| editor.set(node, keys, content))
    }

    fn set_geometry(&mut self, py: Python<'_>, node: usize, geometry: &Geometry) -> PyResult<()> {
        self.edit(py, |editor| editor.set_content(node, geometry.0.clone()))
    }

    fn set_hidden(&mut self, py: Python<'_>, node: usize, hidden: bool) -> PyResult<()> {
        self.edit(py, |editor| editor.set_hidden(node, hidden))
    }

    /// From 4x4 matrices of 64-bit floats, row by row.
    fn set_instances(&mut self, py: Python<'_>, node: usize, matrices: Option<&[u8]>) -> PyResult<()> {
        let instances = matrices.map(|bytes| pod_collect_to_vec(bytes).into_iter().map(affine).collect());
        self.edit(py, |editor| editor.set_instances(node, instances))
    }

    fn set_matrix(&mut self, node: usize, rows: [f64; 16]) {
        self.editor.set_matrix(node, affine(rows));
    }

    fn matrix(&self, node: usize) -> [f64; 16] {
        let node = &self.editor.scene().nodes[node];
        DMat4::from(node.matrix.unwrap_or_else(|| node.transform.matrix())).transpose().to_cols_array()
    }

    fn name(&self, node: usize) -> &str {
        self.editor.scene().name_of(pellucid::Scene::id_of(node)).unwrap_or_default()
    }

    /// The first node with a name of its own.
    fn find(&self, name: &str) -> Option<usize> {
        self.editor.scene().nodes.iter().position(|node| node.name == name)
    }

    fn parent(&self, node: usize) -> Option<usize> {
        self.editor.scene().nodes[node].parent
    }

    fn children(&self, node: usize) -> Vec<usize> {
        self.editor.children(node).to_vec()
    }

    fn __len__(&self) -> usize {
        self.editor.scene().nodes.len()
    }

    /// The 32-bit vertices of each of a node's meshes in turn.
    fn vertices(&self, node: usize) -> Vec<u8> {
        let parts = &self.editor.scene().nodes[node].parts;
        parts.iter().map(|part| cast_slice(part.mesh.positions())).collect::<Vec<&[u8]>>().concat()
    }

    /// A node's meshes with other vertices.
    fn moved(this: &Bound<'_, Self>, node: usize, vertices: Vertices) -> PyResult<Geometry> {
        let parts = this.try_borrow()?.editor.scene().nodes[node].parts.clone();
        engine::run(this.py(), None, move |_| moved(&parts, &vertices))
    }

    /// A frame, and the seconds that the renderer took, as a caller in Rust would see them.
    fn render(
        this: &Bound<'_, Self>,
        keywords: &Bound<'_, PyDict>,
        frame: u32,
        outputs: Vec<String>,
        alpha_threshold: f32,
    ) -> PyResult<(Drawn, f64)> {
        let (options, channels) = (options::read(keywords)?, options::channels(&outputs)?);
        let start = Instant::now();
        let drawn = Self::run(this, options.threads, move |renderer, scene| {
            Ok(unpack(renderer.shot(scene, &options)?.capture(frame, &channels, alpha_threshold)?, &channels))
        })?;
        Ok((drawn, start.elapsed().as_secs_f64()))
    }

    /// Every frame of each of some keywords.
    fn render_many(
        this: &Bound<'_, Self>,
        shots: Vec<Bound<'_, PyDict>>,
        outputs: Vec<String>,
        alpha_threshold: f32,
    ) -> PyResult<Vec<Drawn>> {
        let shots: Vec<RenderOptions> = shots.iter().map(options::read).collect::<PyResult<_>>()?;
        let channels = options::channels(&outputs)?;
        Self::run(this, shots.first().and_then(|shot| shot.threads), move |renderer, scene| {
            let captures = renderer.capture_all(scene, &shots, &channels, alpha_threshold)?;
            Ok(captures.into_iter().map(|capture| unpack(capture, &channels)).collect())
        })
    }

    fn save(this: &Bound<'_, Self>, keywords: &Bound<'_, PyDict>, output: &Output) -> PyResult<Vec<PathBuf>> {
        let (options, output) = (options::read(keywords)?, output.0.clone().sparing(&this.try_borrow()?.files));
        Self::run(this, options.threads, move |renderer, scene| renderer.write(scene, &options, &output, |_, _| {}))
    }

    fn probe(this: &Bound<'_, Self>, keywords: &Bound<'_, PyDict>, frame: u32, pixel: [u32; 2]) -> PyResult<String> {
        let options = options::read(keywords)?;
        Self::run(this, options.threads, move |renderer, scene| {
            Ok(json_line(&renderer.shot(scene, &options)?.probe(frame, pixel)?))
        })
    }

    fn info(this: &Bound<'_, Self>) -> PyResult<String> {
        Self::run(this, None, |_, scene| Ok(json_line(&scene.summary())))
    }
}

impl Scene {
    fn edit<T: Send>(
        &mut self,
        py: Python<'_>,
        edit: impl FnOnce(&mut Editor) -> Result<T, String> + Send,
    ) -> PyResult<T> {
        let editor = &mut self.editor;
        if self.builds { engine::install(py, || edit(editor))? } else { edit(editor) }.map_err(PyValueError::new_err)
    }

    fn run<T: Send + 'static>(
        this: &Bound<'_, Self>,
        threads: Option<u32>,
        job: impl FnOnce(&mut Renderer, &pellucid::Scene) -> pellucid::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let scene = Arc::clone(this.try_borrow()?.editor.scene());
        engine::run(this.py(), threads, move |renderer| job(renderer, &scene))
    }
}

/// Reading may run Python code, which may let another thread in, so the scene is borrowed only afterwards.
fn read_keys(kind: &str, keywords: &Bound<'_, PyDict>) -> PyResult<Keys> {
    let kind = match kind {
        "shape" => Kind::Shape,
        "emitter" => Kind::Emitter,
        "light" => Kind::Light,
        _ => Kind::Holder,
    };
    let reading = Reading::default();
    let mut keys = Keys::read(kind, reading.of(keywords))?;
    keys.images = reading.images.take();
    Ok(keys)
}

fn affine(rows: [f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&rows).transpose())
}
