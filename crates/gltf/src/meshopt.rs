//! Buffer views compressed with meshoptimizer's codecs.

use meshoptimizer_rs::{Error, Limits, Workspace, codec};

use crate::fault::{Result, invalid};
use crate::schema::{Meshopt, MeshoptFilter, MeshoptMode};

/// The caller has checked the decoded size against the allowance.
pub fn decode(stored: &[u8], how: &Meshopt) -> Result<Vec<u8>> {
    run(stored, how).map_err(|error| invalid!("its meshopt data cannot be decoded: {error}"))
}

fn run(stored: &[u8], how: &Meshopt) -> std::result::Result<Vec<u8>, Error> {
    let (count, stride) = (how.count.0, how.byte_stride.0);
    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    let mut bytes = match how.mode {
        MeshoptMode::Attributes => codec::decode_vertex_buffer(count, stride, stored, workspace),
        MeshoptMode::Triangles => codec::decode_index_buffer(count, stride, stored, workspace),
        MeshoptMode::Indices => codec::decode_index_sequence(count, stride, stored, workspace),
    }?;
    match how.filter {
        None | Some(MeshoptFilter::None) => Ok(()),
        Some(MeshoptFilter::Octahedral) => codec::decode_filter_oct(&mut bytes, count, stride, workspace),
        Some(MeshoptFilter::Quaternion) => codec::decode_filter_quat(&mut bytes, count, stride, workspace),
        Some(MeshoptFilter::Exponential) => codec::decode_filter_exp(&mut bytes, count, stride, workspace),
        Some(MeshoptFilter::Color) => codec::decode_filter_color(&mut bytes, count, stride, workspace),
    }?;
    Ok(bytes)
}
