//! Which triangles meet at each edge, with vertices welded by position.

use glam::{DVec3, Vec3};
use pellucid_frame::Mesh;
use rayon::prelude::*;

/// Elements that one thread takes at a time.
pub(super) const CHUNK: usize = 1 << 13;

/// An edge between exactly two triangles.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hinge {
    pub ends: [u32; 2],
    /// The third corner of each triangle.
    wings: [u32; 2],
}

impl Hinge {
    /// A point on the edge, and the two normals, which agree where the surface is flat however it is wound.
    pub fn geometry(&self, positions: &[[f32; 3]]) -> (DVec3, [DVec3; 2]) {
        let at = |index: u32| Vec3::from(positions[index as usize]).as_dvec3();
        let start = at(self.ends[0]);
        let along = at(self.ends[1]) - start;
        (start, [along.cross(at(self.wings[0]) - start), (at(self.wings[1]) - start).cross(along)])
    }
}

/// A triangle mesh's edges.
#[derive(Debug, Default)]
pub(super) struct Adjacency {
    pub hinges: Vec<Hinge>,
    /// Edges of one triangle, or of more than two.
    pub borders: Vec<[u32; 2]>,
}

impl Adjacency {
    pub fn new(mesh: &Mesh) -> Self {
        let welded = weld(mesh.positions());
        let triangles = mesh.indices().as_chunks::<3>().0.par_iter().with_min_len(CHUNK);
        let mut sides: Vec<(u64, u32)> = triangles
            .map(|corners| corners.map(|index| welded[index as usize]))
            .filter(|[a, b, c]| a != b && b != c && c != a)
            .flat_map_iter(|[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]])
            .map(|[a, b, wing]| (u64::from(a.min(b)) << 32 | u64::from(a.max(b)), wing))
            .collect();
        sides.par_sort_unstable();
        // A triangle that is stored twice, once for each side, counts once.
        sides.dedup();
        let mut adjacency = Self::default();
        for sides in sides.chunk_by(|a, b| a.0 == b.0) {
            let ends = [(sides[0].0 >> 32) as u32, sides[0].0 as u32];
            match sides {
                [one, other] => adjacency.hinges.push(Hinge { ends, wings: [one.1, other.1] }),
                _ => adjacency.borders.push(ends),
            }
        }
        adjacency
    }
}

/// For each vertex, the first one at the same place.
pub(super) fn weld(positions: &[[f32; 3]]) -> Vec<u32> {
    // Adding zero makes -0 and 0 the same bits.
    let keyed = |(index, position): (usize, &[f32; 3])| (position.map(|x| (x + 0.0).to_bits()), index as u32);
    let mut sorted: Vec<_> = positions.par_iter().with_min_len(CHUNK).enumerate().map(keyed).collect();
    sorted.par_sort_unstable();
    let mut first = vec![0; positions.len()];
    for same in sorted.chunk_by(|a, b| a.0 == b.0) {
        same.iter().for_each(|(_, index)| first[*index as usize] = same[0].1);
    }
    first
}
