//! Polygons to triangles. A parser lays each out as a fan; once positions are known, concave ones are laid out again.

use earcut::Earcut;
use glam::{DVec2, DVec3, Vec3};

use crate::{ErrorKind, Result, Source};

/// Cutting up a polygon that crosses itself takes time that grows much faster than its corners.
const MAX_CONCAVE_CORNERS: usize = 1 << 14;

/// A fan of `corners - 2` triangles in a list of indices.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Polygon {
    /// Where its first index is.
    pub start: u32,
    pub corners: u32,
}

impl Polygon {
    /// Where one of its corners is in the list.
    fn place(self, corner: usize) -> usize {
        self.start as usize + if corner < 3 { corner } else { 3 * corner - 4 }
    }

    /// Replaces its fan in one of the arrays that run beside the indices, if the array reaches that far.
    pub fn rearrange<T: Copy>(self, array: &mut [T], order: &[u32]) {
        if array.len() >= self.start as usize + order.len() {
            let values: Vec<T> = order.iter().map(|&corner| array[self.place(corner as usize)]).collect();
            array[self.start as usize..][..values.len()].copy_from_slice(&values);
        }
    }
}

/// The corners of the triangles of a fan.
pub(crate) fn fan<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 3]> {
    corners.windows(2).skip(1).map(|pair| [corners[0], pair[0], pair[1]])
}

/// Cuts concave polygons into as many triangles as their fans had, wound the same way.
/// `beside` is told each new order, for other arrays to follow with [`Polygon::rearrange`].
pub(crate) fn mend_concave(
    source: &Source,
    polygons: &[Polygon],
    indices: &mut [u32],
    positions: &[[f32; 3]],
    mut beside: impl FnMut(Polygon, &[u32]),
) -> Result<()> {
    let (mut ring, mut order, mut cutter) = (Vec::new(), Vec::new(), None);
    for &polygon in polygons {
        let position = |corner| Vec3::from(positions[indices[polygon.place(corner)] as usize]).as_dvec3();
        let first = position(0);
        ring.clear();
        ring.extend((0..polygon.corners as usize).map(|corner| position(corner) - first));
        let areas = || ring.windows(2).skip(1).map(|pair| pair[0].cross(pair[1]));
        let normal: DVec3 = areas().sum();
        // A fan none of whose triangles is folded back covers the polygon exactly.
        if !normal.is_finite() || areas().all(|area| area.dot(normal) >= 0.0) {
            continue;
        }
        if ring.len() > MAX_CONCAVE_CORNERS {
            let cause = format!("a concave face has {} corners; the limit is {MAX_CONCAVE_CORNERS}", ring.len());
            return Err(source.error(cause).of_kind(ErrorKind::Refused));
        }
        let axis = normal.abs().max_position();
        let flat = |corner: &DVec3| DVec2::new(corner[(axis + 1) % 3], corner[(axis + 2) % 3]).to_array();
        cutter.get_or_insert_with(Earcut::new).earcut(ring.iter().map(flat), &[], &mut order);
        for triangle in order.as_chunks_mut::<3>().0 {
            let [a, b, c] = triangle.map(|corner: u32| ring[corner as usize]);
            if (b - a).cross(c - a)[axis] * normal[axis] < 0.0 {
                triangle.swap(1, 2);
            }
        }
        // Corners that lay in line leave triangles with no area.
        order.resize(3 * (ring.len() - 2), 0);
        polygon.rearrange(indices, &order);
        beside(polygon, &order);
    }
    Ok(())
}
