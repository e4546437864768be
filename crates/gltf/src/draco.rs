//! Primitives compressed with Draco.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointCloudDecoder, PointIndex};

use crate::accessor::{Array, Component};
use crate::fault::{Result, invalid};
use crate::schema::Attributes;

/// Where Draco's header says whether a mesh or a point cloud follows.
const GEOMETRY_TYPE_AT: usize = 7;

/// Room for a vertex with every attribute that is read, and more.
const MAX_VERTEX_BYTES: u64 = 512;

pub struct Decoded<'a> {
    mesh: Mesh,
    ids: &'a Attributes,
}

impl<'a> Decoded<'a> {
    /// The counts are the accessors', which the allowance has covered. Encoders split vertices along seams and some
    /// exporters declare the count from before that, so each corner may add one.
    pub fn new(bytes: &[u8], ids: &'a Attributes, vertices: usize, corners: usize) -> Result<Self> {
        let points = (vertices + corners) as u64;
        let limits = DecodeLimits::default().with_max_points(points).with_max_faces(corners as u64);
        let mut buffer =
            DecoderBuffer::new(bytes).with_limits(limits.with_max_decoded_bytes(points * MAX_VERTEX_BYTES));
        let mut mesh = Mesh::new();
        let outcome = match bytes.get(GEOMETRY_TYPE_AT) {
            Some(0) => PointCloudDecoder::new().decode(&mut buffer, &mut mesh),
            _ => MeshDecoder::new().decode(&mut buffer, &mut mesh),
        };
        outcome.map_err(|error| invalid!("its Draco data cannot be decoded: {error}"))?;
        Ok(Self { mesh, ids })
    }

    pub fn triangles(&self) -> Vec<u32> {
        self.mesh.faces().as_flattened().iter().map(|point| point.0).collect()
    }

    /// An attribute with one element for each point, or `None` if it is not among the compressed ones.
    pub fn attribute(&self, name: &str, normalized: bool) -> Result<Option<Array<'static>>> {
        let Some(id) = self.ids.get(name) else { return Ok(None) };
        let attribute = u32::try_from(id.0).ok().and_then(|id| self.mesh.attribute_by_unique_id(id));
        let attribute = attribute.ok_or_else(|| invalid!("its Draco data has no attribute {id}"))?;
        let component = match attribute.data_type() {
            DataType::Int8 => Component::I8,
            DataType::Uint8 => Component::U8,
            DataType::Int16 => Component::I16,
            DataType::Uint16 => Component::U16,
            DataType::Int32 => Component::I32,
            DataType::Uint32 => Component::U32,
            DataType::Float32 => Component::F32,
            other => return Err(invalid!("its Draco data holds {other:?} values, which glTF does not allow")),
        };
        let (width, count) = (usize::from(attribute.num_components()), self.mesh.num_points());
        let stride = width * attribute.data_type().byte_length();
        let mut bytes = Vec::new();
        for point in 0..count as u32 {
            let start = attribute.mapped_index(PointIndex(point)).0 as usize * stride;
            let value = attribute.buffer().data().get(start..start + stride);
            bytes.extend_from_slice(value.ok_or_else(|| invalid!("its Draco data has no value for point {point}"))?);
        }
        Ok(Some(Array { bytes: bytes.into(), stride, count, component, width, normalized, sparse: None }))
    }
}
