//! What depth is. It is positive, grows towards the eye, and is linear across the picture:
//! one over the distance in perspective, and the distance short of a plane behind the scene otherwise.

use crate::{Bounds, Frame, Projection};

/// Depths are kept above this, and ranks by sequence below it.
pub const LEAST_DEPTH: f32 = 1e-18;
/// The relative error of one rounding.
pub const ROUNDING: f32 = f32::EPSILON / 2.0;
/// The margin of a rank that is not a depth, as a share of it. Equal ranks then tie.
pub const MARGIN_OF_RANK: f32 = 2.0 * f32::EPSILON;

/// How distances turn into depths in one frame.
#[derive(Clone, Copy, Debug)]
pub struct DepthScale {
    pub perspective: bool,
    /// In an orthographic view, the distance at which depth is 0.
    pub origin: f64,
    /// The depths of the near and far planes.
    near: f64,
    far: f64,
    /// Pixels for one unit.
    focal: f64,
    /// Where the view axis meets the picture, in subpixels from the first pixel's centre.
    pub axis: [f32; 2],
    /// The subpixels for one unit, and a bound on any coordinate in the picture: what rounding errors are multiplied by.
    pub subpixel_focal: f32,
    pub breadth: f32,
}

/// A draw's depth range and lift: its fragments have depth `scale * depth + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DepthMap {
    pub scale: f32,
    pub offset: f32,
}

impl DepthMap {
    /// A range of no length cannot be undone, and stays applied.
    pub fn undo(self, depth: f32) -> f32 {
        if self.scale == 0.0 { depth } else { (depth - self.offset) / self.scale }
    }
}

impl DepthScale {
    pub fn new(frame: &Frame) -> Self {
        let view = &frame.view;
        let focal = view.focal.y.abs();
        let in_perspective = Self {
            perspective: true,
            origin: 0.0,
            near: 1.0 / view.near,
            far: 1.0 / view.far,
            focal,
            axis: ((view.center - 0.5) * 256.0).as_vec2().to_array(),
            subpixel_focal: (256.0 * view.focal.abs().max_element()) as f32,
            breadth: 256.0 * (view.center.abs().max_element() as f32).max(frame.size[0].max(frame.size[1]) as f32),
        };
        if view.projection == Projection::Perspective {
            return in_perspective;
        }
        // A far plane well beyond the scene would only waste precision, unless window depths refer to it.
        let has_ranges = frame.clear_depth < 1.0 || frame.draws.iter().any(|draw| draw.state.depth.range != [0.0, 1.0]);
        let (near, far) = if has_ranges && view.far.is_finite() {
            (view.near, view.far)
        } else {
            let scene = frame.draws.iter().map(|draw| draw.mesh.bounds().transformed(&draw.transform));
            let scene = scene.fold(Bounds::EMPTY, Bounds::union);
            let distances = Bounds::around(scene.corners().map(|corner| view.project(corner)));
            let margin = (distances.max.z - distances.min.z + distances.max.z.abs()) / 64.0 + 1.0 / focal;
            (view.near.max(distances.min.z - margin), view.far.min(distances.max.z + margin))
        };
        let origin = far + (far - near) / 64.0;
        Self { perspective: false, origin, near: origin - near, far: origin - far, ..in_perspective }
    }

    /// This is its own inverse.
    pub fn of_distance(&self, distance: f64) -> f64 {
        if self.perspective { 1.0 / distance } else { self.origin - distance }
    }

    pub fn distance(&self, depth: f32) -> f32 {
        self.of_distance(depth.into()) as f32
    }

    /// The depth of OpenGL's window depth, which runs from 0 at the near plane to 1 at the far one.
    pub fn of_window(&self, window: f32) -> f32 {
        self.between(window) as f32
    }

    fn between(&self, window: f32) -> f64 {
        let window = f64::from(window.clamp(0.0, 1.0));
        self.near * (1.0 - window) + self.far * window
    }

    pub fn map(&self, range: [f32; 2], lift: f32) -> DepthMap {
        let scale = f64::from(range[1].clamp(0.0, 1.0) - range[0].clamp(0.0, 1.0));
        let offset = self.between(range[1]) - scale * self.far;
        let lift = f64::from(lift) / self.focal;
        let (scale, offset) =
            if self.perspective { (scale * (1.0 + lift), offset) } else { (scale, offset + scale * lift) };
        DepthMap { scale: scale as f32, offset: offset as f32 }
    }
}
