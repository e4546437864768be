//! Normals for faces that have none, where a smoothing group asks for them or other faces of the part have theirs.

use glam::Vec3A;
use pellucid_core::corners::{normal_shares, unit_normal};
use pellucid_frame::Topology;

use super::outline::{Group, Span};
use super::parse::Block;
use super::weld::Welder;
use super::{NONE, Vertices};

/// Afterwards, either every corner of a group of triangles has a normal or none has.
pub(super) fn add_normals(groups: &[Group], blocks: &mut [Block], vertices: &mut Vertices) {
    let Vertices { positions, normals, .. } = vertices;
    // One welder for all parts, so that shading runs on across a change of material.
    let mut welder = None;
    // For each of the welder's corners, its place in `normals`.
    let mut shared: Vec<u32> = Vec::new();
    for group in groups.iter().filter(|group| group.topology == Topology::Triangles) {
        let is_flat =
            |span: &Span| span.smoothing == 0 && span.of(&blocks[span.block].normals).iter().all(|&n| n == NONE);
        if group.spans.iter().all(is_flat) {
            continue;
        }
        for span in &group.spans {
            let block = &mut blocks[span.block];
            block.normals.resize(block.positions.len(), NONE);
            let triangles = span.of(&block.positions).as_chunks::<3>().0;
            let given = block.normals[span.corners.clone()].as_chunks_mut::<3>().0;
            for (triangle, given) in triangles.iter().zip(given).filter(|(_, given)| given.contains(&NONE)) {
                let shares = normal_shares(triangle.map(|index| positions[index as usize].into()));
                if span.smoothing == 0 {
                    *given = [normals.len() as u32; 3];
                    normals.push(unit_normal(shares.iter().sum()).into());
                    continue;
                }
                let welder = welder.get_or_insert_with(|| Welder::new(positions.len()));
                for corner in 0..3 {
                    let number = welder.number([triangle[corner], span.smoothing, 0]) as usize;
                    if number == shared.len() {
                        shared.push(normals.len() as u32);
                        normals.push([0.0; 3]);
                    }
                    given[corner] = shared[number];
                    let sum = &mut normals[shared[number] as usize];
                    *sum = (Vec3A::from(*sum) + shares[corner]).into();
                }
            }
        }
    }
    for place in shared {
        normals[place as usize] = unit_normal(normals[place as usize].into()).into();
    }
}
