//! From OBJ's separate indices for each attribute to a mesh's single index.

use std::ops::Range;

use pellucid_frame::MeshData;
use rayon::prelude::*;

use super::outline::Group;
use super::parse::Block;
use super::weld::Welder;
use super::{NONE, Vertices};
use crate::geometry::{self, CHUNK};
use crate::{Result, Source};

/// A mesh that has only its indices so far, and needs the file's faces no more.
pub(super) struct Indexed {
    data: MeshData,
    picks: Picks,
    has_uvs: bool,
    has_normals: bool,
    has_colors: bool,
}

/// Which of the file's positions, texture coordinates and normals make a mesh's vertices.
enum Picks {
    Stretch(Range<u32>),
    Corners(Vec<[u32; 3]>),
}

pub(super) fn index(source: &Source, group: &Group, blocks: &[Block], vertices: &Vertices) -> Result<Indexed> {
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

    // Where every attribute is numbered as the positions are, a stretch of the file's arrays serves as it is.
    let picks =
        if reach <= data.indices.len() && (!has_uvs || uvs == positions) && (!has_normals || normals == positions) {
            data.indices.par_iter_mut().with_min_len(CHUNK).for_each(|index| *index -= first);
            Picks::Stretch(first..last + 1)
        } else {
            let mut welder = Welder::new(reach.min(data.indices.len()));
            let mut rest = &mut data.indices[..];
            for ((positions, uvs), normals) in positions.iter().zip(uvs).zip(normals) {
                for (k, index) in geometry::deal(&mut rest, positions.len()).iter_mut().enumerate() {
                    *index = welder.number([*index, *uvs.get(k).unwrap_or(&NONE), *normals.get(k).unwrap_or(&NONE)]);
                }
            }
            Picks::Corners(welder.corners)
        };
    Ok(Indexed { data, picks, has_uvs, has_normals, has_colors })
}

impl Picks {
    /// One attribute of each vertex: the `which`th of its corner's indices picks it, and it is zero if there is none.
    fn gather<T: Copy + Default + Send + Sync>(&self, array: &[T], which: usize) -> Vec<T> {
        let pick = |index: u32| array.get(index as usize).copied().unwrap_or_default();
        match self {
            Self::Stretch(range) => range.clone().into_par_iter().with_min_len(CHUNK).map(pick).collect(),
            Self::Corners(corners) => {
                corners.par_iter().with_min_len(CHUNK).map(|corner| pick(corner[which])).collect()
            }
        }
    }
}

impl Indexed {
    pub fn with_attributes(self, vertices: &Vertices) -> MeshData {
        let Self { mut data, picks, has_uvs, has_normals, has_colors } = self;
        data.positions = picks.gather(&vertices.positions, 0);
        data.colors = if has_colors { picks.gather(&vertices.colors, 0) } else { Vec::new() };
        data.uvs.extend(has_uvs.then(|| picks.gather(&vertices.uvs, 1)));
        data.normals = if has_normals { picks.gather(&vertices.normals, 2) } else { Vec::new() };
        data
    }
}
