//! Meshes, lines and points from arrays.

use std::sync::Arc;

use bytemuck::{Pod, cast_slice_mut, pod_read_unaligned};
use pellucid::glam::{DVec3, Vec3};
use pellucid::{Content, Mesh, MeshData, Part, Result, Topology};
use pellucid_core::corners::{at_corners, vertex_normals};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rayon::prelude::*;

use crate::engine;
use crate::error::refuse;

/// Elements that one thread takes at a time.
const CHUNK: usize = 1 << 14;
/// How many vertices decide the origin.
const ORIGIN_SAMPLE: usize = 64;

/// What a node draws.
#[pyclass(frozen, module = "pellucid._native")]
pub struct Geometry(pub Content);

/// The bytes of 32-bit points, or if `wide` of 64-bit ones.
#[derive(FromPyObject)]
pub struct Vertices(PyBackedBytes, bool);

impl Vertices {
    /// The points, measured from an origin near enough for 32 bits to keep their detail.
    pub fn read(&self) -> Result<(Vec<[f32; 3]>, DVec3)> {
        let (points, origin) = if let Self(bytes, true) = self {
            let points = bytes.par_chunks_exact(24).with_min_len(CHUNK);
            let point = |bytes| DVec3::from(pod_read_unaligned::<[f64; 3]>(bytes));
            let sample = bytes.chunks_exact(24).step_by(points.len() / ORIGIN_SAMPLE + 1).map(point);
            let origin = pellucid_io::origin_near(&sample.collect::<Vec<_>>());
            let mut narrow = Vec::with_capacity(points.len() + 1);
            narrow.par_extend(points.map(|bytes| (point(bytes) - origin).as_vec3().to_array()));
            (narrow, origin)
        } else {
            (elements(&self.0), DVec3::ZERO)
        };
        match points.par_iter().with_min_len(4 * CHUNK).position_first(|point| !Vec3::from(*point).is_finite()) {
            Some(row) => refuse("vertices", format!("row {row} is not finite")),
            None => Ok((points, origin)),
        }
    }
}

/// A copy, with the room that saves a mesh from copying it again to pad it.
pub fn elements<T: Pod>(bytes: &[u8]) -> Vec<T> {
    let count = bytes.len() / size_of::<T>();
    let mut elements = bytemuck::zeroed_vec(count + 3);
    elements.truncate(count);
    cast_slice_mut(&mut elements).copy_from_slice(&bytes[..count * size_of::<T>()]);
    elements
}

/// An array that is left out, or has one element for each of something.
pub fn one_for_each<T: Pod>(argument: &'static str, bytes: Option<&[u8]>, count: usize, of: &str) -> Result<Vec<T>> {
    match bytes.map(elements::<T>) {
        Some(values) if values.len() != count => {
            refuse(argument, format!("expected one for each of the {count} {of}, not {}", values.len()))
        }
        values => Ok(values.unwrap_or_default()),
    }
}

/// The fields of `pellucid._arrays.Arrays`.
#[derive(FromPyObject)]
pub struct Arrays {
    vertices: Vertices,
    /// In each face: 1 for points, 2 for segments, and more for convex polygons.
    corners: usize,
    /// Left out, each vertex is a point, or the end of a segment from the one before.
    indices: Option<PyBackedBytes>,
    normals: Option<PyBackedBytes>,
    smooth: bool,
    colors: Option<PyBackedBytes>,
    uvs: Option<PyBackedBytes>,
    /// Whether there is a colour for each face, rather than for each vertex.
    by_face: bool,
}

#[pyfunction]
pub fn mesh(py: Python<'_>, arrays: Arrays) -> PyResult<Geometry> {
    engine::run(py, None, move |_| {
        let (positions, origin) = arrays.vertices.read()?;
        Ok(Geometry(Content::Meshes(vec![checked(arrays.data(positions)?)?], origin)))
    })
}

impl Arrays {
    fn data(&self, positions: Vec<[f32; 3]>) -> Result<MeshData> {
        let (count, corners) = (positions.len(), self.corners);
        let (topology, faces) = match corners {
            1 => (Topology::Points, "points"),
            2 => (Topology::Lines, "segments"),
            _ => (Topology::Triangles, "faces"),
        };
        let mut indices: Vec<u32> = match &self.indices {
            Some(bytes) => elements(bytes),
            None if corners == 1 => (0..count as u32).collect(),
            None => (1..count as u32).flat_map(|end| [end - 1, end]).collect(),
        };
        let greatest = indices.par_chunks(4 * CHUNK).filter_map(|chunk| chunk.iter().copied().max()).max();
        if let Some(index) = greatest.filter(|&index| index as usize >= count) {
            return refuse(faces, format!("there is no vertex {index}: the {count} are counted from 0"));
        }
        let colored = if self.by_face { (indices.len() / corners, faces) } else { (count, "vertices") };
        let colors = one_for_each("colors", self.colors.as_deref(), colored.0, colored.1)?;
        let uvs = one_for_each("uvs", self.uvs.as_deref(), count, "vertices")?;
        let mut normals = one_for_each("normals", self.normals.as_deref(), count, "vertices")?;
        normals.iter_mut().for_each(|normal: &mut [f32; 3]| *normal = Vec3::from(*normal).normalize_or_zero().into());
        if corners > 3 {
            let fan = |face: &[u32]| (2..corners).flat_map(|k| [face[0], face[k - 1], face[k]]).collect::<Vec<_>>();
            indices = indices.par_chunks_exact(corners).with_min_len(CHUNK).flat_map_iter(fan).collect();
        }
        if self.smooth && self.normals.is_none() {
            normals = vertex_normals(&positions, &indices);
        }
        let uvs = if uvs.is_empty() { Vec::new() } else { vec![uvs] };
        let data = MeshData { topology, indices, positions, normals, colors, uvs, ..MeshData::default() };
        Ok(if self.by_face && !data.colors.is_empty() { with_own_corners(&data) } else { data })
    }
}

/// Gives every corner a vertex of its own, so that it can have its face's colour.
fn with_own_corners(data: &MeshData) -> MeshData {
    let corners = data.indices.len() / data.colors.len();
    MeshData {
        topology: data.topology,
        indices: (0..data.indices.len() as u32).collect(),
        positions: at_corners(&data.positions, &data.indices),
        normals: at_corners(&data.normals, &data.indices),
        tangents: Vec::new(),
        colors: data.colors.iter().flat_map(|&color| std::iter::repeat_n(color, corners)).collect(),
        uvs: data.uvs.iter().map(|set| at_corners(set, &data.indices)).collect(),
    }
}

/// Some parts with other vertices, which are listed part by part. Those that had normals get smooth ones.
pub fn moved(parts: &[Part], vertices: &Vertices) -> Result<Geometry> {
    let (positions, origin) = vertices.read()?;
    let count: usize = parts.iter().map(|part| part.mesh.positions().len()).sum();
    if positions.len() != count {
        return refuse("vertices", format!("expected as many as the part has, {count}, not {}", positions.len()));
    }
    let mut rest = &positions[..];
    let meshes = parts.iter().map(|part| {
        let mut data = MeshData { tangents: Vec::new(), ..part.mesh.to_data() };
        let own;
        (own, rest) = rest.split_at(data.positions.len());
        data.positions.copy_from_slice(own);
        if !data.normals.is_empty() && data.topology == Topology::Triangles {
            data.normals = vertex_normals(own, &data.indices);
        }
        checked(data)
    });
    Ok(Geometry(Content::Meshes(meshes.collect::<Result<_>>()?, origin)))
}

fn checked(data: MeshData) -> Result<Arc<Mesh>> {
    Mesh::new(data).map(Arc::new).or_else(|error| refuse("vertices", error))
}
