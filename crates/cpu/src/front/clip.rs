//! Cuts the few primitives that cross the near or far plane, the guard band or a section plane.

use glam::{DVec3, DVec4, Vec3};
use pellucid_frame::Topology;

use crate::plan::{DrawPlan, Plan};
use crate::simd::{Quad, set_bits};

/// A triangle of what is left of a clipped one.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// The number of the whole triangle.
    pub triangle: i32,
    /// Each corner's x, y and depth.
    pub screen: [[f32; 3]; 3],
    /// Each corner's weights on the corners of the whole triangle.
    pub weights: [[f32; 3]; 3],
}

#[derive(Clone, Copy)]
struct Corner {
    /// Relative to the pivot.
    position: DVec3,
    weights: DVec3,
    /// An original corner keeps the place that its unclipped neighbours use, so that no crack opens.
    screen: Option<[f32; 3]>,
    /// The planes that it is outside; for a new corner, those that it may be.
    outside: u32,
}

impl Corner {
    fn is_outside(&self, number: usize, plane: DVec4) -> bool {
        self.outside >> number & 1 != 0 && (self.screen.is_some() || plane.dot(self.position.extend(1.0)) < 0.0)
    }

    /// Always from the inside out, so that two triangles cut their shared edge at the same point.
    fn cut(&self, beyond: &Self, plane: DVec4) -> Self {
        let [near, far] = [self, beyond].map(|corner| plane.dot(corner.position.extend(1.0)));
        let share = if near > far { (near / (near - far)).clamp(0.0, 1.0) } else { 0.0 };
        Self {
            position: self.position.lerp(beyond.position, share),
            weights: self.weights.lerp(beyond.weights, share),
            screen: None,
            outside: self.outside | beyond.outside,
        }
    }
}

/// Appends what is left of a triangle with these vertices. For a line, they are the ends that its corners belong to.
pub fn clip(
    plan: &Plan,
    draw: &DrawPlan,
    screen: &[Quad],
    planes: &[DVec4],
    triangle: i32,
    vertices: [usize; 3],
    pieces: &mut Vec<Piece>,
) {
    let (mesh, placement) = (&draw.draw.mesh, &draw.placement);
    let corner = |k: usize| {
        let [x, y, depth, outside] = screen[vertices[k]];
        let position = Vec3::from(mesh.positions()[vertices[k]]).as_dvec3() - Vec3::from(placement.pivot).as_dvec3();
        Corner { position, weights: DVec3::AXES[k], screen: Some([x, y, depth]), outside: outside.to_bits() }
    };
    let is_line = mesh.topology() == Topology::Lines;
    let mut polygon = if is_line { vec![corner(0), corner(2)] } else { vec![corner(0), corner(1), corner(2)] };
    let crossed = polygon.iter().fold(0, |crossed, corner| crossed | corner.outside);
    for number in set_bits(crossed.into()) {
        polygon = clip_polygon(&polygon, number, placement.local_plane(planes[number]), !is_line);
    }
    let (view, axis) = (&plan.frame.view, plan.depth.axis.map(f64::from));
    let project = |corner: &Corner| {
        let seen = placement.to_view.transform_point3(corner.position);
        let distance = (-seen.z).max(view.near);
        let shrink = 256.0 / if plan.depth.perspective { distance } else { 1.0 };
        let (x, y) = (view.focal.x * seen.x + view.skew * seen.y, -view.focal.y * seen.y);
        [x * shrink + axis[0], y * shrink + axis[1], plan.depth.of_distance(distance)].map(|value| value as f32)
    };
    let piece = |corners: [Corner; 3]| Piece {
        triangle,
        screen: corners.map(|corner| corner.screen.unwrap_or_else(|| project(&corner))),
        weights: corners.map(|corner| corner.weights.as_vec3().to_array()),
    };
    match polygon[..] {
        [start, end] if is_line => pieces.push(piece([start, if triangle % 2 == 0 { start } else { end }, end])),
        [first, ref rest @ ..] => pieces.extend(rest.windows(2).map(|pair| piece([first, pair[0], pair[1]]))),
        [] => {}
    }
}

fn clip_polygon(polygon: &[Corner], number: usize, plane: DVec4, closed: bool) -> Vec<Corner> {
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (k, corner) in polygon.iter().enumerate() {
        let is_outside = corner.is_outside(number, plane);
        if !is_outside {
            kept.push(*corner);
        }
        let next = polygon.get(k + 1).or(closed.then(|| &polygon[0]));
        if let Some(next) = next.filter(|next| next.is_outside(number, plane) != is_outside) {
            kept.push(if is_outside { next.cut(corner, plane) } else { corner.cut(next, plane) });
        }
    }
    kept
}
