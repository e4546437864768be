//! Vertices to the picture, sixteen at a time.

use glam::DVec4;
use pellucid_frame::MAX_SECTION_PLANES;

use crate::plan::{DrawPlan, Plan};
use crate::simd::*;

/// Fills `screen` with the draw's vertices from `first` on.
#[inline(never)]
pub fn project<S: Simd>(simd: S, plan: &Plan, draw: &DrawPlan, planes: &[DVec4], first: usize, screen: &mut [Quad]) {
    let placement = &draw.placement;
    let (pivot, rows, axis) = (placement.pivot, placement.rows, plan.depth.axis);
    let (perspective, origin) = (plan.depth.perspective, plan.depth.origin as f32);

    // Most draws lie well inside most planes, and their vertices skip those tests.
    let bounds = draw.draw.mesh.bounds();
    let (middle, half) = (bounds.center() - glam::Vec3::from(pivot).as_dvec3(), (bounds.max - bounds.min) / 2.0);
    let (mut cutting, mut count) = ([(0, [0.0; 4]); 6 + MAX_SECTION_PLANES], 0);
    for (number, plane) in planes.iter().map(|&plane| placement.local_plane(plane)).enumerate().take(cutting.len()) {
        let slack = plane.truncate().abs().dot(half + middle.abs() * 1e-5) * 1.001;
        if plane.dot(middle.extend(1.0)) <= slack {
            cutting[count] = (1 << number, plane.as_vec4().to_array());
            count += 1;
        }
    }
    let (cutting, positions) = (&cutting[..count], &draw.draw.mesh.padded().positions[..]);

    kernel!(simd, {
        let mut word = (simd.lanes() + first as i32) * 3;
        for out in screen.as_chunks_mut::<LANES>().0 {
            let position = gather(positions, word);
            word += 3 * LANES as i32;
            let local = each!(k < 3, position[k] - pivot[k]);
            let [x, y, distance] = each!(k < 3, apply(rows[k], local));
            let mut outside = simd.i(0);
            for &(bit, plane) in cutting {
                outside |= simd.i(bit).only(!apply(plane, local).simd_ge(0.0));
            }
            let (depth, shrink) =
                if perspective { (1.0 / distance, 1.0 / distance) } else { (origin - distance, simd.f(1.0)) };
            store_quads([x.fma(shrink, axis[0]), y.fma(shrink, axis[1]), depth, outside.as_float()], out, 1);
        }
    })
}

#[inline(always)]
fn apply<S: Simd>(row: [f32; 4], point: [F<S>; 3]) -> F<S> {
    point[0].fma(row[0], point[1].fma(row[1], point[2].fma(row[2], row[3])))
}
