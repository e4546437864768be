//! Validated, immutable geometry.

use std::sync::OnceLock;

use glam::Vec3;
use rayon::prelude::*;

use crate::{BlendSpace, Bounds};

/// Elements that one thread checks at a time.
const CHUNK: usize = 1 << 16;

/// What a mesh's indices describe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Topology {
    /// Three indices each, counter-clockwise from the front.
    #[default]
    Triangles,
    /// Two indices each.
    Lines,
    /// One index each.
    Points,
}

impl Topology {
    /// The number of indices in one primitive.
    pub const fn corners(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
}

/// The arrays that make a [`Mesh`]. An attribute is either empty or has one element for each position.
#[derive(Clone, Debug, Default)]
pub struct MeshData {
    /// What the indices describe.
    pub topology: Topology,
    /// The vertices of each primitive in turn.
    pub indices: Vec<u32>,
    /// Where the vertices are.
    pub positions: Vec<[f32; 3]>,
    /// Without normals, triangles are shaded flat, and lines and points are unlit.
    pub normals: Vec<[f32; 3]>,
    /// As in glTF. Without them a normal map uses each triangle's own tangent.
    pub tangents: Vec<[f32; 4]>,
    /// Linear colours with straight alpha, which multiply the material's.
    pub colors: Vec<[f32; 4]>,
    /// Sets of texture coordinates.
    pub uvs: Vec<Vec<[f32; 2]>>,
}

/// Why arrays do not make a mesh.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages explain each case")]
pub enum MeshError {
    #[error("{count} {attribute} do not match {positions} positions")]
    AttributeCount { attribute: &'static str, count: usize, positions: usize },
    #[error("{count} indices do not divide into primitives of {corners}")]
    IndexCount { count: usize, corners: usize },
    #[error("index {index} is out of range: there are {positions} vertices")]
    IndexOutOfRange { index: u32, positions: usize },
    #[error("{count} {what} are more than the limit of {} for one mesh", Mesh::MAX_ELEMENTS)]
    TooLarge { what: &'static str, count: usize },
}

/// Geometry whose indices are in range and whose primitives are finite.
#[derive(Debug)]
pub struct Mesh {
    /// Every array that is not empty ends in one spare element (three, for indices); see [`Mesh::padded`].
    padded: MeshData,
    bounds: Bounds,
    dropped: usize,
    translucent: bool,
    flat_colors: bool,
    encoded_colors: OnceLock<Vec<[f32; 4]>>,
}

impl Mesh {
    /// The most vertices, and the most primitives, in one mesh.
    pub const MAX_ELEMENTS: usize = 1 << 27;

    /// Checks the arrays, and drops primitives that have a corner that is not finite.
    pub fn new(mut data: MeshData) -> Result<Self, MeshError> {
        check(&data)?;
        let (corners, before) = (data.topology.corners(), data.indices.len());
        let finite = |position: &[f32; 3]| Vec3::from(*position).is_finite();
        if !data.positions.par_iter().with_min_len(CHUNK).all(finite) {
            let whole = |primitive: &&[u32]| primitive.iter().all(|&index| finite(&data.positions[index as usize]));
            data.indices = data.indices.chunks(corners).filter(whole).flatten().copied().collect();
            let stand_in = data.positions.iter().copied().find(finite).unwrap_or_default();
            data.positions.iter_mut().filter(|position| !finite(position)).for_each(|position| *position = stand_in);
        }
        let dropped = (before - data.indices.len()) / corners;
        let bounds = data.indices.par_chunks(CHUNK).map(|indices| bounds_of(indices, &data.positions));
        let bounds = bounds.reduce(|| Bounds::EMPTY, Bounds::union);
        let translucent = data.colors.par_iter().with_min_len(CHUNK).any(|color| color[3] < 1.0);
        let is_flat = |primitive: &[u32]| {
            primitive.iter().all(|&index| data.colors[index as usize] == data.colors[primitive[0] as usize])
        };
        let flat_colors = !data.colors.is_empty() && data.indices.par_chunks(corners).with_min_len(CHUNK).all(is_flat);
        pad(&mut data.indices, 3);
        pad(&mut data.positions, 1);
        pad(&mut data.normals, 1);
        pad(&mut data.tangents, 1);
        pad(&mut data.colors, 1);
        data.uvs.iter_mut().for_each(|set| pad(set, 1));
        Ok(Self { padded: data, bounds, dropped, translucent, flat_colors, encoded_colors: OnceLock::new() })
    }

    /// A copy of the arrays, from which to make a changed mesh.
    pub fn to_data(&self) -> MeshData {
        MeshData {
            topology: self.topology(),
            indices: self.indices().to_vec(),
            positions: self.positions().to_vec(),
            normals: self.normals().to_vec(),
            tangents: self.tangents().to_vec(),
            colors: self.colors().to_vec(),
            uvs: (0..self.uv_sets()).map(|set| self.uvs(set).to_vec()).collect(),
        }
    }

    /// The arrays with spare elements at their ends, so that a back end can read 16 bytes at any element.
    pub fn padded(&self) -> &MeshData {
        &self.padded
    }

    /// The padded vertex colours as a blend space holds them.
    pub fn padded_colors(&self, space: BlendSpace) -> &[[f32; 4]] {
        match space {
            BlendSpace::Linear => &self.padded.colors,
            // On one thread: a pool worker that waited in here could steal a job that needs the same cell.
            BlendSpace::Srgb => {
                self.encoded_colors.get_or_init(|| self.padded.colors.iter().map(|&c| space.convert(c)).collect())
            }
        }
    }

    /// What the indices describe.
    pub fn topology(&self) -> Topology {
        self.padded.topology
    }

    /// The number of triangles, lines or points.
    pub fn primitive_count(&self) -> usize {
        self.indices().len() / self.topology().corners()
    }

    /// The vertices of each primitive in turn.
    pub fn indices(&self) -> &[u32] {
        unpadded(&self.padded.indices, 3)
    }

    /// Where the vertices are.
    pub fn positions(&self) -> &[[f32; 3]] {
        unpadded(&self.padded.positions, 1)
    }

    /// The normals, if any.
    pub fn normals(&self) -> &[[f32; 3]] {
        unpadded(&self.padded.normals, 1)
    }

    /// The tangents, if any.
    pub fn tangents(&self) -> &[[f32; 4]] {
        unpadded(&self.padded.tangents, 1)
    }

    /// The linear vertex colours, if any.
    pub fn colors(&self) -> &[[f32; 4]] {
        unpadded(&self.padded.colors, 1)
    }

    /// The number of sets of texture coordinates.
    pub fn uv_sets(&self) -> usize {
        self.padded.uvs.len()
    }

    /// One set of texture coordinates, if the mesh has it.
    pub fn uvs(&self, set: usize) -> &[[f32; 2]] {
        self.padded.uvs.get(set).map_or(&[], |uvs| unpadded(uvs, 1))
    }

    /// The box around the primitives.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// How many primitives were left out for a corner that is not finite.
    pub fn dropped(&self) -> usize {
        self.dropped
    }

    /// Whether any vertex colour has alpha below 1.
    pub fn has_translucent_colors(&self) -> bool {
        self.translucent
    }

    /// Whether there are vertex colours, and each primitive has the same one at all its corners.
    pub fn has_flat_colors(&self) -> bool {
        self.flat_colors
    }
}

fn check(data: &MeshData) -> Result<(), MeshError> {
    let (positions, corners) = (data.positions.len(), data.topology.corners());
    for (what, count) in [("vertices", positions), ("primitives", data.indices.len() / corners)] {
        if count > Mesh::MAX_ELEMENTS {
            return Err(MeshError::TooLarge { what, count });
        }
    }
    let attributes =
        [("normals", data.normals.len()), ("tangents", data.tangents.len()), ("colors", data.colors.len())];
    for (attribute, count) in attributes.into_iter().chain(data.uvs.iter().map(|set| ("uvs", set.len()))) {
        if count != 0 && count != positions {
            return Err(MeshError::AttributeCount { attribute, count, positions });
        }
    }
    if !data.indices.len().is_multiple_of(corners) {
        return Err(MeshError::IndexCount { count: data.indices.len(), corners });
    }
    match data.indices.par_chunks(CHUNK).filter_map(|indices| indices.iter().copied().max()).max() {
        Some(index) if index as usize >= positions => Err(MeshError::IndexOutOfRange { index, positions }),
        _ => Ok(()),
    }
}

fn bounds_of(indices: &[u32], positions: &[[f32; 3]]) -> Bounds {
    let points = indices.iter().map(|&index| glam::Vec3A::from(positions[index as usize]));
    let empty = (glam::Vec3A::INFINITY, glam::Vec3A::NEG_INFINITY);
    let (min, max) = points.fold(empty, |(min, max), point| (min.min(point), max.max(point)));
    Bounds { min: min.as_dvec3(), max: max.as_dvec3() }
}

fn pad<T: Copy + Default>(array: &mut Vec<T>, spare: usize) {
    if !array.is_empty() {
        array.reserve_exact(spare);
        array.resize(array.len() + spare, T::default());
    }
}

fn unpadded<T>(array: &[T], spare: usize) -> &[T] {
    &array[..array.len().saturating_sub(spare)]
}
