//! Section planes, and where they cut.

use glam::{DAffine3, DVec4, Vec3};
use pellucid_frame::Draw;
use rayon::prelude::*;

use super::adjacency::CHUNK;
use crate::camera::Cloud;
use crate::{Offset, Section};

/// How far within the kept side a cut is traced, as a share of the mesh's size, so that its own plane spares it.
const INSET: f64 = 1e-4;

/// A section as a frame holds it: above 0 on the side that stays.
pub(crate) fn plane(section: &Section, cloud: &Cloud) -> DVec4 {
    let normal = section.normal.normalize();
    let distance = match section.offset {
        Offset::Distance(distance) => distance,
        Offset::Share(share) => {
            let [most, least] = cloud.max(&[DAffine3::IDENTITY], |point| [normal.dot(point), -normal.dot(point)]);
            share * most - (1.0 - share) * least
        }
    };
    (-normal).extend(distance)
}

/// The segments, in the mesh's space, along which planes cut a draw's triangles.
pub(super) fn cuts(draw: &Draw, planes: &[DVec4]) -> Vec<[[f32; 3]; 2]> {
    let (mesh, bounds) = (&draw.mesh, draw.mesh.bounds());
    let of_plane = |plane: &DVec4| {
        let normal = draw.transform.matrix3.transpose() * plane.truncate();
        let reach = normal.length() * (bounds.min.distance(bounds.max) + 0.01 * bounds.center().length());
        let offset = plane.dot(draw.transform.translation.extend(1.0)) - INSET * reach;
        let triangles = mesh.indices().as_chunks::<3>().0.par_iter().with_min_len(CHUNK);
        triangles.filter_map(move |corners| {
            let corners = corners.map(|index| Vec3::from(mesh.positions()[index as usize]).as_dvec3());
            let heights = corners.map(|corner| normal.dot(corner) + offset);
            let crossed =
                [[0, 1], [1, 2], [2, 0]].into_iter().filter(|&[a, b]| (heights[a] < 0.0) != (heights[b] < 0.0));
            let mut ends = crossed.map(|[a, b]| corners[a].lerp(corners[b], heights[a] / (heights[a] - heights[b])));
            Some([ends.next()?, ends.next()?].map(|end| end.as_vec3().to_array()))
        })
    };
    planes.par_iter().flat_map(of_plane).collect()
}
