//! Section planes, and where they cut.

use glam::{DAffine3, DVec4, Vec3};
use pellucid_frame::{Bounds, Mesh};
use rayon::prelude::*;

use super::adjacency::CHUNK;
use crate::camera::Cloud;
use crate::{Offset, Section};

/// A cut is traced a little within the kept side, so that its own plane spares it: by this share of the scene's size,
const SCENE_INSET: f64 = 1e-5;
/// and this share of the part's. The cut through an inner part so lies in front of that through the part around it.
const PART_INSET: f64 = 2e-4;

/// A line from one point to another.
pub(super) type Segment = [[f32; 3]; 2];

/// A scene's section planes.
#[derive(Debug)]
pub(crate) struct Sections {
    /// As a frame holds them: above 0 on the side that stays.
    pub planes: Vec<DVec4>,
    inset: f64,
}

impl Sections {
    pub fn new(sections: &[Section], cloud: &Cloud) -> Self {
        let plane = |section: &Section| {
            let normal = section.normal.normalize();
            let distance = match section.offset {
                Offset::Distance(distance) => distance,
                Offset::Share(share) => {
                    let [most, least] = cloud.max(&[DAffine3::IDENTITY], |p| [normal.dot(p), -normal.dot(p)]);
                    share * most - (1.0 - share) * least
                }
            };
            (-normal).extend(distance)
        };
        Self { planes: sections.iter().map(plane).collect(), inset: SCENE_INSET * 2.0 * cloud.radius() }
    }

    /// The planes along which to trace the cuts through a part, in its own space, but for those that miss it.
    pub(super) fn through(&self, bounds: Bounds, transform: &DAffine3) -> impl Iterator<Item = DVec4> {
        // Far from its origin, a mesh's coordinates are coarse.
        let size = bounds.min.distance(bounds.max) + 1e-3 * bounds.center().length();
        self.planes.iter().filter_map(move |plane| {
            let normal = transform.matrix3.transpose() * plane.truncate();
            let offset =
                plane.dot(transform.translation.extend(1.0)) - self.inset - PART_INSET * size * normal.length();
            let reach = normal.abs().dot(bounds.max - bounds.min) / 2.0;
            ((normal.dot(bounds.center()) + offset).abs() <= reach).then(|| normal.extend(offset))
        })
    }
}

/// Where a plane cuts a mesh's triangles. The segments of a consistently wound surface join head to tail, bit for bit.
pub(super) fn cut(mesh: &Mesh, plane: DVec4) -> Vec<Segment> {
    let triangles = mesh.indices().as_chunks::<3>().0.par_iter().with_min_len(CHUNK);
    let segments = triangles.filter_map(|corners| {
        let corners = corners.map(|index| Vec3::from(mesh.positions()[index as usize]).as_dvec3());
        let heights = corners.map(|corner| plane.dot(corner.extend(1.0)));
        let rising = |sides: [[usize; 2]; 3]| {
            let [a, b] = sides.into_iter().find(|&[a, b]| heights[a] < 0.0 && heights[b] >= 0.0)?;
            let crossing = corners[a].lerp(corners[b], heights[a] / (heights[a] - heights[b]));
            // Adding zero makes -0 and 0 the same bits.
            Some((crossing.as_vec3() + 0.0).to_array())
        };
        Some([rising([[0, 1], [1, 2], [2, 0]])?, rising([[1, 0], [2, 1], [0, 2]])?])
    });
    segments.filter(|[start, end]| start != end).collect()
}
