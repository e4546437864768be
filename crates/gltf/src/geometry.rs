//! From a glTF primitive to a mesh and its deformer.

use std::ops::RangeInclusive;
use std::sync::Arc;

use pellucid_core::animation::{Deformer, Influences, MorphTarget};
use pellucid_frame::{Mesh, MeshData, Topology};
use rayon::prelude::*;

use crate::accessor::{self, Array, Component, Selection};
use crate::buffers::Buffers;
use crate::draco::Decoded;
use crate::fault::{Result, Within, ensure, invalid};
use crate::limits::{self, Allowance, MAX_SETS};
use crate::schema::{Attributes, Draco, Primitive, Whole};

/// Indices that one thread scans at a time.
const CHUNK: usize = 1 << 16;

const POSITION: &str = "POSITION";

/// A primitive without its material. Equal ones share a mesh.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Geometry<'a> {
    attributes: &'a Attributes,
    indices: Option<Whole>,
    mode: Mode,
    targets: &'a [Attributes],
    draco: Option<&'a Draco>,
}

/// A geometry, and the first mesh that has it, for messages.
pub struct Wanted<'a> {
    pub geometry: Geometry<'a>,
    pub mesh: Whole,
}

pub struct Shape {
    pub mesh: Arc<Mesh>,
    pub deformer: Option<Arc<Deformer>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mode {
    List(usize),
    LineLoop,
    LineStrip,
    TriangleStrip,
    TriangleFan,
}

/// What a geometry comes to, at most, once it is decoded.
#[derive(Clone, Copy)]
pub struct Size {
    /// Triangles, lines or points.
    pub elements: usize,
    /// The bytes of a deformed copy, or 0 if it is rigid.
    pub posed_bytes: usize,
}

impl Mode {
    fn topology(self) -> Topology {
        match self {
            Self::List(1) => Topology::Points,
            Self::List(2) | Self::LineLoop | Self::LineStrip => Topology::Lines,
            _ => Topology::Triangles,
        }
    }

    fn elements(self, indices: usize) -> usize {
        match self {
            Self::List(corners) => indices / corners,
            Self::LineLoop if indices > 2 => indices,
            Self::LineLoop | Self::LineStrip => indices.saturating_sub(1),
            Self::TriangleStrip | Self::TriangleFan => indices.saturating_sub(2),
        }
    }

    /// Separate triangles, lines or points. An unfinished last one is left out, as in OpenGL.
    fn unroll(self, mut list: Vec<u32>) -> Vec<u32> {
        let elements = 0..self.elements(list.len());
        match self {
            Self::List(corners) => {
                list.truncate(elements.len() * corners);
                list
            }
            Self::LineLoop | Self::LineStrip => elements.flat_map(|k| [list[k], list[(k + 1) % list.len()]]).collect(),
            Self::TriangleStrip => elements.flat_map(|k| [list[k], list[k + 1 + k % 2], list[k + 2 - k % 2]]).collect(),
            Self::TriangleFan => elements.flat_map(|k| [list[k + 1], list[k + 2], list[0]]).collect(),
        }
    }
}

impl<'a> Geometry<'a> {
    /// `None` for a primitive without positions, which draws nothing.
    pub fn of(primitive: &'a Primitive) -> Result<Option<Self>> {
        use Mode::*;
        let code = primitive.mode.map_or(4, |mode| mode.0);
        let mode = [List(1), List(2), LineLoop, LineStrip, List(3), TriangleStrip, TriangleFan].get(code).copied();
        let mode = mode.ok_or_else(|| invalid!("{code} is not a primitive mode"))?;
        let Primitive { attributes, indices, targets, extensions, .. } = primitive;
        let geometry = Self { attributes, indices: *indices, mode, targets, draco: extensions.draco.as_deref() };
        Ok(attributes.contains_key(POSITION).then_some(geometry))
    }

    /// The declared numbers of vertices and of indices.
    fn counts(&self, buffers: &Buffers<'_>) -> Result<(usize, usize)> {
        let count = |accessor| accessor::checked(buffers, accessor).map(|accessor| accessor.count.0);
        let vertices = count(self.attributes[POSITION])?;
        Ok((vertices, self.indices.map_or(Ok(vertices), count)?))
    }

    /// Checks the accessors against their buffers and spends what they decode to, without decoding anything.
    pub fn measure(&self, buffers: &Buffers<'_>, allowance: &Allowance) -> Result<Size> {
        let (vertices, indices) = self.counts(buffers)?;
        let (elements, corners) = (self.mode.elements(indices), self.mode.topology().corners());
        limits::check(vertices, Mesh::MAX_ELEMENTS, "vertices")?;
        limits::check(elements, Mesh::MAX_ELEMENTS, "triangles, lines or points")?;
        // Only vertices that an index names are kept, but Draco decodes them all.
        let kept = if self.draco.is_some() { vertices } else { vertices.min(indices) };
        let spend = |attributes: &Attributes| {
            attributes.iter().filter(|(name, _)| !name.starts_with('_')).try_fold(0, |bytes, (_, &index)| {
                let accessor = accessor::checked(buffers, index)?;
                let element_bytes = size_of::<f32>() * accessor.element as usize;
                allowance.spend(kept + accessor.sparse.as_ref().map_or(0, |sparse| sparse.count.0), element_bytes)?;
                Result::Ok(bytes + kept * element_bytes)
            })
        };
        let index_bytes = elements * corners * size_of::<u32>();
        allowance.spend(1, index_bytes + self.targets.len() * size_of::<MorphTarget>())?;
        let bytes = spend(self.attributes)? + index_bytes;
        self.targets.iter().try_for_each(|target| spend(target).map(drop))?;
        let deforms = !self.targets.is_empty() || self.attributes.contains_key("JOINTS_0");
        Ok(Size { elements, posed_bytes: if deforms { bytes } else { 0 } })
    }
}

pub fn load(wanted: &Wanted<'_>, buffers: &Buffers<'_>) -> Result<Shape> {
    decode(&wanted.geometry, buffers).within("mesh", wanted.mesh)
}

fn decode(geometry: &Geometry<'_>, buffers: &Buffers<'_>) -> Result<Shape> {
    let (vertices, corners) = geometry.counts(buffers)?;
    let unpack = |draco: &'_ Draco| buffers.view(draco.buffer_view);
    let draco = geometry.draco.map(|draco| Decoded::new(unpack(draco)?, &draco.attributes, vertices, corners));
    let draco = draco.transpose()?;
    let mut own = Reader {
        buffers,
        attributes: geometry.attributes,
        draco: draco.as_ref(),
        vertices,
        kept: &Selection::Run(0..0),
    };
    own.vertices = own.array(POSITION, 3..=3)?.map_or(0, |positions| positions.count);

    let topology = geometry.mode.topology();
    let mut indices = match (&draco, geometry.indices) {
        (Some(draco), _) if topology == Topology::Triangles => draco.triangles(),
        (None, Some(accessor)) => {
            geometry.mode.unroll(Array::new(buffers, accessor, 1..=1)?.indices().within("accessor", accessor)?)
        }
        _ => geometry.mode.unroll((0..own.vertices as u32).collect()),
    };
    let kept = keep_used(&mut indices, own.vertices)?;
    own.kept = &kept;

    let normals = own.floats("NORMAL", 3..=3, [0.0; 3])?;
    let data = MeshData {
        topology,
        indices,
        positions: own.floats(POSITION, 3..=3, [0.0; 3])?,
        tangents: if normals.is_empty() { Vec::new() } else { own.floats("TANGENT", 3..=4, [1.0; 4])? },
        normals,
        colors: own.floats("COLOR_0", 3..=4, [1.0; 4])?,
        uvs: own.uv_sets()?,
    };
    let targets = geometry.targets.iter().map(|attributes| Reader { attributes, draco: None, ..own }.morph_target());
    let deformer = Deformer { influences: own.influences()?, targets: targets.collect::<Result<_>>()? };
    let rigid = deformer.influences.is_empty() && deformer.targets.is_empty();
    let mesh = Mesh::new(data).map_err(|error| invalid!("{error}"))?;
    Ok(Shape { mesh: Arc::new(mesh), deformer: (!rigid).then(|| Arc::new(deformer)) })
}

/// Picks the vertices to read and renumbers the indices to match. Primitives often share one large vertex array, and
/// this keeps each from holding more vertices than it has indices.
fn keep_used(indices: &mut [u32], vertices: usize) -> Result<Selection> {
    let widen = |(least, most): (u32, u32), (low, high): (u32, u32)| (least.min(low), most.max(high));
    let range_of = |chunk: &[u32]| chunk.iter().map(|&index| (index, index)).fold((u32::MAX, 0), widen);
    let Some((least, most)) = indices.par_chunks(CHUNK).map(range_of).reduce_with(widen) else {
        return Ok(Selection::Run(0..0));
    };
    ensure!((most as usize) < vertices, "index {most} is out of range: there are {vertices} vertices");
    let run = least as usize..most as usize + 1;
    if run.len() <= indices.len() {
        if least > 0 {
            indices.iter_mut().for_each(|index| *index -= least);
        }
        return Ok(Selection::Run(run));
    }
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    indices.iter_mut().for_each(|index| *index = used.partition_point(|other| other < index) as u32);
    Ok(Selection::List(used))
}

/// The attributes of a primitive, or of one of its morph targets.
#[derive(Clone, Copy)]
struct Reader<'a> {
    buffers: &'a Buffers<'a>,
    attributes: &'a Attributes,
    draco: Option<&'a Decoded<'a>>,
    vertices: usize,
    kept: &'a Selection,
}

impl<'a> Reader<'a> {
    fn array(&self, name: &str, widths: RangeInclusive<usize>) -> Result<Option<Array<'a>>> {
        let Some(&index) = self.attributes.get(name) else { return Ok(None) };
        let normalized = self.buffers.document.accessors.at(index)?.normalized;
        let array = match self.draco.map_or(Ok(None), |draco| draco.attribute(name, normalized))? {
            Some(array) => array.having(widths),
            None => Array::new(self.buffers, index, widths),
        };
        array.map(Some).within("attribute", name)
    }

    /// Empty if the attribute is not there.
    fn floats<const N: usize>(
        &self,
        name: &str,
        widths: RangeInclusive<usize>,
        fill: [f32; N],
    ) -> Result<Vec<[f32; N]>> {
        let Some(mut array) = self.array(name, widths)? else { return Ok(Vec::new()) };
        ensure!(array.count >= self.vertices, "{name} has {} elements for {} vertices", array.count, self.vertices);
        // Integer colours can only mean fractions, and joints only indices, whatever the accessor says.
        array.normalized = (array.normalized || name.starts_with("COLOR")) && !name.starts_with("JOINTS");
        let mut values = array.floats(self.kept, fill);
        // A position that is not finite drops its triangles. Any other such number would spread through shading.
        if name != POSITION && array.component == Component::F32 {
            values
                .as_flattened_mut()
                .iter_mut()
                .for_each(|value| *value = if value.is_finite() { *value } else { 0.0 });
        }
        Ok(values)
    }

    /// The numbers from 0 to that of the last attribute with this prefix.
    fn sets(&self, prefix: &str) -> impl Iterator<Item = usize> {
        let numbers = self.attributes.keys().filter_map(|name| name.strip_prefix(prefix)?.parse::<usize>().ok());
        0..numbers.filter(|&set| set < MAX_SETS).max().map_or(0, |last| last + 1)
    }

    fn uv_sets(&self) -> Result<Vec<Vec<[f32; 2]>>> {
        self.sets("TEXCOORD_").map(|set| self.floats(&format!("TEXCOORD_{set}"), 2..=4, [0.0; 2])).collect()
    }

    fn influences(&self) -> Result<Vec<Vec<Influences>>> {
        let read = |set| {
            let joints = self.floats(&format!("JOINTS_{set}"), 1..=4, [0.0; 4])?;
            let weights = self.floats(&format!("WEIGHTS_{set}"), 1..=4, [0.0; 4])?;
            let pair =
                |(joints, weights): ([f32; 4], _)| Influences { joints: joints.map(|joint| joint as u16), weights };
            Ok(joints.into_iter().zip(weights).map(pair).collect::<Vec<_>>())
        };
        self.sets("JOINTS_").map(read).filter(|set| !set.as_ref().is_ok_and(Vec::is_empty)).collect()
    }

    fn morph_target(&self) -> Result<MorphTarget> {
        Ok(MorphTarget {
            positions: self.floats(POSITION, 3..=3, [0.0; 3])?,
            normals: self.floats("NORMAL", 3..=3, [0.0; 3])?,
            tangents: self.floats("TANGENT", 3..=4, [0.0; 3])?,
            colors: self.floats("COLOR_0", 3..=4, [0.0; 4])?,
            uvs: self.uv_sets()?,
        })
    }
}
