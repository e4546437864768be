//! From a mesh's own space to the view and the picture.

use glam::{DAffine3, DMat3, DVec3, DVec4};

use super::DepthScale;
use crate::{Draw, Frame, Topology};

/// How far beyond the picture, in pixels, a triangle may reach before it is clipped.
pub const GUARD_BAND: f64 = 1024.0;
/// The widest line or point, in pixels.
pub const MAX_WIDTH: f32 = GUARD_BAND as f32;

/// Where one draw is.
pub struct Placement {
    /// The eye in the mesh's space, rounded. Subtracting it first keeps far-off coordinates precise; and since it does not
    /// depend on the mesh, meshes that share a transform put a shared vertex in the same place.
    pub pivot: [f32; 3],
    /// From `position - pivot` to view space.
    pub to_view: DAffine3,
    /// From `(position - pivot, 1)` to subpixels right and down of the view axis (before any division), and distance.
    pub rows: [[f32; 4]; 3],
    /// From the mesh's normals to view space, at some scale.
    pub normal_rows: [[f32; 3]; 3],
    /// What a plane's offset in the mesh's space is multiplied by as its normal goes through those rows.
    pub plane_scale: f32,
    /// The largest magnitude of each coordinate, which sets how far rounding may have moved a vertex.
    pub magnitude: [f32; 3],
    /// In perspective, bounds how far in the mesh's units an unclipped vertex is from the pivot, for each unit of its
    /// distance along the view axis.
    pub spread: f32,
    /// A bound on the distance from the eye to the mesh.
    pub reach: f32,
    /// Brings the mesh's size to about a thousand.
    pub side_scale: f32,
    /// World units for one of the mesh's.
    pub mean_scale: f32,
    /// Whether the transform swaps front and back.
    pub mirrored: bool,
}

impl Placement {
    /// `None` if the draw is wholly out of view.
    pub fn new(frame: &Frame, draw: &Draw, depth: &DepthScale) -> Option<Self> {
        let (view, bounds) = (&frame.view, draw.mesh.bounds());
        let (model, to_eye) = (draw.transform.matrix3, view.eye - draw.transform.translation);
        let cofactors = DMat3::from_cols(
            model.y_axis.cross(model.z_axis),
            model.z_axis.cross(model.x_axis),
            model.x_axis.cross(model.y_axis),
        );
        let (determinant, stretch) = (model.x_axis.dot(cofactors.x_axis), largest(&model));
        // A flattened mesh has no space of its own for the eye to be in.
        let is_flattened = determinant.abs() <= 1e-9 * stretch.powi(3);
        let pivot = if is_flattened { DVec3::ZERO } else { cofactors.transpose() * to_eye / determinant }.as_vec3();
        let to_view =
            DAffine3::from_mat3_translation(view.rotation * model, view.rotation * (model * pivot.as_dvec3() - to_eye));
        let seen = bounds.transformed(&(to_view * DAffine3::from_translation(-pivot.as_dvec3())));
        let margin = if draw.mesh.topology() == Topology::Triangles { 1.0 } else { f64::from(draw.width) + 1.0 };
        let hides = |plane: DVec4| {
            let best = DVec3::select(plane.truncate().cmpgt(DVec3::ZERO), seen.max, seen.min);
            plane.dot(best.extend(1.0)) < 0.0
        };
        if seen.is_empty()
            || !to_view.is_finite()
            || !pivot.is_finite()
            || Self::view_planes(frame, depth, margin).into_iter().any(hides)
        {
            return None;
        }
        let [x, y, z] = [0, 1, 2].map(|k| to_view.matrix3.row(k).extend(to_view.translation[k]));
        let rows = [(x * view.focal.x + y * view.skew) * 256.0, y * (-256.0 * view.focal.y), -z];
        let normals = view.rotation * cofactors * (determinant.signum() / largest(&cofactors));
        let corner = (view.center.abs() + glam::UVec2::from(frame.size).as_dvec2() + GUARD_BAND) / view.focal.abs();
        let secant = corner.extend(1.0).length() * (1.0 + (view.skew / view.focal.x).abs());
        let inverse_stretch = 3.0_f64.sqrt() * largest(&cofactors) / determinant.abs();
        Some(Self {
            pivot: pivot.to_array(),
            to_view,
            rows: rows.map(|row| row.as_vec4().to_array()),
            normal_rows: [0, 1, 2].map(|k| normals.row(k).as_vec3().to_array()),
            plane_scale: (determinant.abs() / largest(&cofactors)) as f32,
            magnitude: bounds.min.abs().max(bounds.max.abs()).as_vec3().to_array(),
            spread: if is_flattened { f32::MAX } else { (secant * inverse_stretch) as f32 },
            reach: seen.min.abs().max(seen.max.abs()).length() as f32,
            side_scale: (1024.0 / (bounds.max - bounds.min).max_element()) as f32,
            mean_scale: ((model.x_axis.length() + model.y_axis.length() + model.z_axis.length()) / 3.0) as f32,
            mirrored: determinant < 0.0,
        })
    }

    /// In view space, the planes inside which a point is near, far, left, right, top and bottom enough to lie within
    /// `margin` pixels of the picture.
    pub fn view_planes(frame: &Frame, depth: &DepthScale, margin: f64) -> [DVec4; 6] {
        let view = &frame.view;
        let (x, y) = (DVec4::new(view.focal.x, view.skew, 0.0, 0.0), DVec4::new(0.0, -view.focal.y, 0.0, 0.0));
        let divisor = if depth.perspective { DVec4::NEG_Z } else { DVec4::W };
        let [width, height] = frame.size.map(f64::from);
        [
            DVec4::new(0.0, 0.0, -1.0, -view.near),
            DVec4::new(0.0, 0.0, 1.0, view.far),
            x + divisor * (view.center.x + margin),
            divisor * (width + margin - view.center.x) - x,
            y + divisor * (view.center.y + margin),
            divisor * (height + margin - view.center.y) - y,
        ]
    }

    /// From the mesh's tangents to view space, at some scale.
    pub fn tangent_rows(&self) -> [[f32; 3]; 3] {
        let matrix = self.to_view.matrix3 / largest(&self.to_view.matrix3);
        [0, 1, 2].map(|k| matrix.row(k).as_vec3().to_array())
    }

    /// A plane of view space as one that takes `(position - pivot, 1)`.
    pub fn local_plane(&self, plane: DVec4) -> DVec4 {
        (self.to_view.matrix3.transpose() * plane.truncate()).extend(plane.dot(self.to_view.translation.extend(1.0)))
    }
}

fn largest(matrix: &DMat3) -> f64 {
    matrix.x_axis.abs().max(matrix.y_axis.abs()).max(matrix.z_axis.abs()).max_element()
}
