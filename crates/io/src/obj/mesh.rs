//! From OBJ's separate indices for each attribute to a mesh's single index.

use pellucid_frame::MeshData;
use rayon::prelude::*;

use super::outline::Group;
use super::parse::Block;
use super::weld::Welder;
use super::{NONE, Vertices};
use crate::geometry::{self, CHUNK, gather};
use crate::{Result, Source};

pub(super) fn build(source: &Source, group: &Group, blocks: &[Block], vertices: &Vertices) -> Result<MeshData> {
    let pieces = |array: fn(&Block) -> &[u32]| -> Vec<&[u32]> {
        group.spans.iter().map(|span| span.of(array(&blocks[span.block]))).collect()
    };
    let (positions, uvs, normals) = (pieces(|b| &b.positions), pieces(|b| &b.uvs), pieces(|b| &b.normals));
    let mut data = MeshData { topology: group.topology, ..MeshData::default() };
    data.indices = geometry::concatenate(source, &positions)?;
    geometry::check_count(source, data.indices.len() / group.topology.corners(), "elements in one group")?;
    let extremes = |indices: &[u32]| indices.iter().fold((NONE, 0), |(low, high), &k| (low.min(k), high.max(k)));
    let widest = |a: (u32, u32), b: (u32, u32)| (a.0.min(b.0), a.1.max(b.1));
    let (first, last) = data.indices.par_chunks(CHUNK).map(extremes).reduce(|| (NONE, 0), widest);
    let reach = (last - first) as usize + 1;
    let is_given = |pieces: &[&[u32]]| pieces.iter().copied().flatten().any(|&index| index != NONE);
    let (has_uvs, has_normals) = (is_given(&uvs), is_given(&normals));
    let colored = |vertex: u32| vertices.colored[vertex as usize];
    let has_colors = !vertices.colors.is_empty() && data.indices.iter().copied().any(colored);
    let colors = if has_colors { &vertices.colors[..] } else { &[] };

    // Where every attribute is numbered as the positions are, a stretch of the file's arrays serves as it is.
    if reach <= data.indices.len() && (!has_uvs || uvs == positions) && (!has_normals || normals == positions) {
        let stretch = || (first..last + 1).into_par_iter();
        data.indices.par_iter_mut().with_min_len(CHUNK).for_each(|index| *index -= first);
        data.positions = gather(&vertices.positions, stretch());
        data.colors = gather(colors, stretch());
        data.normals = if has_normals { gather(&vertices.normals, stretch()) } else { Vec::new() };
        data.uvs.extend(has_uvs.then(|| gather(&vertices.uvs, stretch())));
        return Ok(data);
    }

    let mut welder = Welder::new(reach.min(data.indices.len()));
    let mut rest = &mut data.indices[..];
    for ((positions, uvs), normals) in positions.iter().zip(uvs).zip(normals) {
        for (k, index) in geometry::deal(&mut rest, positions.len()).iter_mut().enumerate() {
            *index = welder.number([*index, *uvs.get(k).unwrap_or(&NONE), *normals.get(k).unwrap_or(&NONE)]);
        }
    }
    let corners = || welder.corners.par_iter().with_min_len(CHUNK);
    data.positions = gather(&vertices.positions, corners().map(|corner| corner[0]));
    data.colors = gather(colors, corners().map(|corner| corner[0]));
    if has_uvs {
        data.uvs.push(corners().map(|corner| *vertices.uvs.get(corner[1] as usize).unwrap_or(&[0.0; 2])).collect());
    }
    if has_normals {
        data.normals = corners().map(|corner| *vertices.normals.get(corner[2] as usize).unwrap_or(&[0.0; 3])).collect();
    }
    Ok(data)
}
