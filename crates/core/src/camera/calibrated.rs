//! Cameras that are given by matrices.

use glam::{DMat3, DMat4, DVec2, DVec3, DVec4};
use pellucid_frame::{Projection, View};

use crate::Error;

/// How far from a rotation a matrix may be: enough for one that was printed with three decimals.
const ROTATION_TOLERANCE: f64 = 5e-3;

/// A camera in the terms of OpenCV or OpenGL. Matrices multiply column vectors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calibrated {
    /// Its `near` and `far` are NaN where they are to be fitted.
    view: View,
    /// Whether `view` is for a picture of one pixel, and so scales with the picture.
    normalized: bool,
}

impl Calibrated {
    /// From intrinsics K and the world-to-camera `rotation` and `translation`, where +Z is forward, +Y is down and
    /// pixel centres lie on integers. Near and far are fitted to the scene.
    pub fn opencv(k: DMat3, rotation: DMat3, translation: DVec3) -> Result<Self, Error> {
        let triangular = k.row(2) == DVec3::Z && k.x_axis.y == 0.0;
        if !(k.is_finite() && triangular && k.x_axis.x > 0.0 && k.y_axis.y > 0.0) {
            return Err(wrong("K must be [[fx, s, cx], [0, fy, cy], [0, 0, 1]] with fx and fy above 0"));
        }
        let flip = DMat3::from_diagonal(DVec3::new(1.0, -1.0, -1.0));
        let rotation = flip * rotation;
        let view = View {
            eye: eye_of(rotation, flip * translation)?,
            rotation,
            projection: Projection::Perspective,
            focal: DVec2::new(k.x_axis.x, k.y_axis.y),
            skew: -k.y_axis.x,
            center: k.z_axis.truncate() + 0.5,
            near: f64::NAN,
            far: f64::NAN,
        };
        Ok(Self { view, normalized: false })
    }

    /// From a rigid world-to-eye matrix, and a projection such as `glFrustum` or `glOrtho` makes.
    pub fn opengl(view: DMat4, projection: DMat4) -> Result<Self, Error> {
        if !view.row(3).abs_diff_eq(DVec4::W, 1e-6) {
            return Err(wrong("the view matrix's last row must be 0, 0, 0, 1; it may be transposed"));
        }
        let [across, up, depth, divisor] = std::array::from_fn(|row| projection.row(row));
        let (kind, shift, near, far) = if divisor == DVec4::NEG_Z {
            let far = if depth.z >= -1.0 { f64::INFINITY } else { depth.w / (depth.z + 1.0) };
            (Projection::Perspective, -DVec2::new(across.z, up.z), depth.w / (depth.z - 1.0), far)
        } else {
            let shift = DVec2::new(across.w, up.w);
            (Projection::Orthographic, shift, (depth.w + 1.0) / depth.z, (depth.w - 1.0) / depth.z)
        };
        let shaped = match kind {
            Projection::Perspective => near > 0.0 && [across.w, up.w] == [0.0; 2],
            Projection::Orthographic => divisor == DVec4::W && [across.z, up.z] == [0.0; 2] && near.is_finite(),
        };
        let upright = across.x > 0.0 && up.y > 0.0 && [up.x, depth.x, depth.y] == [0.0; 3];
        if !(projection.is_finite() && shaped && upright && near < far) {
            return Err(wrong("the projection must be one that glFrustum or glOrtho makes; it may be transposed"));
        }
        let rotation = DMat3::from_mat4(view);
        let view = View {
            eye: eye_of(rotation, view.w_axis.truncate())?,
            rotation,
            projection: kind,
            focal: DVec2::new(across.x, up.y) / 2.0,
            skew: across.y / 2.0,
            center: DVec2::new(1.0 + shift.x, 1.0 - shift.y) / 2.0,
            near,
            far,
        };
        Ok(Self { view, normalized: true })
    }

    /// The view for a picture of some size, and the near and far distances if the matrices give them.
    pub(crate) fn view(&self, size: DVec2) -> (View, [Option<f64>; 2]) {
        let (view, scale) = (self.view, if self.normalized { size } else { DVec2::ONE });
        let view = View { focal: view.focal * scale, skew: view.skew * scale.x, center: view.center * scale, ..view };
        (view, [view.near, view.far].map(|distance| self.normalized.then_some(distance)))
    }
}

fn wrong(problem: &str) -> Error {
    Error::option("camera", problem)
}

/// The world point that a rigid transform takes to the origin.
fn eye_of(rotation: DMat3, translation: DVec3) -> Result<DVec3, Error> {
    let rigid = (rotation * rotation.transpose()).abs_diff_eq(DMat3::IDENTITY, ROTATION_TOLERANCE);
    if !(rigid && rotation.determinant() > 0.0 && translation.is_finite()) {
        return Err(wrong("the pose must be a finite rotation and translation, without scale or mirroring"));
    }
    Ok(-(rotation.inverse() * translation))
}
