//! A camera that turns about a target and keeps the horizon level.

use pellucid::glam::{DQuat, DVec2, DVec3};
use pellucid::{Bounds, Lens, Projection, RenderOptions, View};

/// Just short of straight up or down, where `up` would no longer say which way the picture is turned.
const STEEPEST: f64 = 89.999_f64.to_radians();
/// How many times larger or smaller than the scene the picture may become.
const ZOOM_RANGE: f64 = 1e5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Orbit {
    target: DVec3,
    up: DVec3,
    /// Level, and to the right in the picture.
    right: DVec3,
    /// Of the eye above the target, in radians.
    elevation: f64,
    /// The scene units from the top to the bottom of the picture, at the target.
    height: f64,
    /// The same at distance 1 in perspective.
    spread: f64,
    pub orthographic: bool,
    /// The distance of the view that it took over from, and the near and far that were given for that.
    first: (f64, [Option<f64>; 2]),
    bounds: Bounds,
}

impl Orbit {
    /// Takes over from the view of a picture with some rows. `options` are all those that gave it.
    pub fn adopt(view: &View, target: DVec3, rows: u32, options: &RenderOptions, up: DVec3, bounds: Bounds) -> Self {
        let (up, back) = (up.normalize_or(DVec3::Y), view.rotation.row(2));
        let (distance, span) = (view.eye.distance(target), f64::from(rows) / view.focal.y);
        let orthographic = view.projection == Projection::Orthographic;
        let level = Some(up.cross(back)).filter(|right| right.length() > 1e-9);
        Self {
            target,
            up,
            right: level.unwrap_or(view.rotation.row(0)).normalize(),
            elevation: back.dot(up).clamp(-1.0, 1.0).asin().clamp(-STEEPEST, STEEPEST),
            height: if orthographic { span } else { span * distance },
            spread: if orthographic { 2.0 * (Lens::DEFAULT_FOV / 2.0).to_radians().tan() } else { span },
            orthographic,
            first: (distance, [options.near, options.far]),
            bounds,
        }
    }

    fn back(&self) -> DVec3 {
        self.right.cross(self.up) * self.elevation.cos() + self.up * self.elevation.sin()
    }

    /// A step in the picture, right and down in picture heights, as a step in the scene at the target.
    fn across(&self, step: DVec2) -> DVec3 {
        (self.right * step.x - self.back().cross(self.right) * step.y) * self.height
    }

    /// Turns the scene's near side right and down by some degrees.
    pub fn turn(&mut self, degrees: DVec2) {
        self.right = (DQuat::from_axis_angle(self.up, -degrees.x.to_radians()) * self.right).normalize();
        self.elevation = (self.elevation + degrees.y.to_radians()).clamp(-STEEPEST, STEEPEST);
    }

    /// Moves the scene right and down by some picture heights.
    pub fn pan(&mut self, step: DVec2) {
        self.target -= self.across(step);
    }

    /// Magnifies about a place that is some picture heights right and down from the middle.
    pub fn zoom(&mut self, factor: f64, about: DVec2) {
        let size = self.size();
        let height =
            (self.height / factor).clamp(self.height.min(size / ZOOM_RANGE), self.height.max(size * ZOOM_RANGE));
        self.target += self.across(about) * (1.0 - height / self.height);
        self.height = height;
    }

    /// Brings a point to the middle without changing its size, and turns about it from then on.
    pub fn center(&mut self, point: DVec3) {
        if !self.orthographic {
            let nearer = (point - self.target).dot(self.back()) * self.spread;
            self.height = (self.height - nearer).max(self.size() / ZOOM_RANGE);
        }
        self.target = point;
    }

    fn size(&self) -> f64 {
        Some(self.bounds.min.distance(self.bounds.max)).filter(|size| *size > 0.0).unwrap_or(1.0)
    }

    /// Replaces the camera in some options, with no more digits than can be seen.
    pub fn write(&self, options: &mut RenderOptions) {
        let (first, [near, far]) = self.first;
        let distance = match self.orthographic {
            false => self.height / self.spread,
            true if near.or(far).is_some() => first,
            // Clear of the scene from every side.
            true => self.size() + self.target.distance(self.bounds.center()),
        };
        // Near the poles, the eye's small offset from the axis is all that says which way the picture is turned.
        let grain = 1e-4 * self.height.min(distance) * self.elevation.cos();
        let target = self.target.map(|value| rounded(value, grain));
        options.eye = Some((target + self.back() * distance).map(|value| rounded(value, grain)));
        options.target = Some(target);
        let fov = 2.0 * (self.spread / 2.0).atan().to_degrees();
        options.fov = (!self.orthographic).then(|| rounded(fov, 1e-5 * fov));
        options.height = self.orthographic.then(|| rounded(self.height, 1e-5 * self.height));
        (options.view, options.camera, options.orthographic) = (None, None, None);
        // Given distances follow the zoom, or else the scene would vanish behind one of them.
        let near = near.map(|near| near * (distance / first).min(1.0));
        let near = near.map(|near| if near > 0.0 || self.orthographic { near } else { 1e-3 * distance });
        options.near = near.map(|near| rounded(near, 1e-4 * near.abs()));
        options.far = far.map(|far| rounded(far + (distance - first).max(0.0), 1e-4 * far.abs()));
    }
}

/// A value with the fewest decimals that keep it within a grain.
pub(crate) fn rounded(value: f64, grain: f64) -> f64 {
    let scale = 10_f64.powf((-grain.log10()).ceil().clamp(0.0, 22.0));
    if grain > 1e-22 { (value * scale).round() / scale + 0.0 } else { value }
}

/// The point that a view shows at a place in pixels and a distance along its axis.
pub(crate) fn unproject(view: &View, pixel: DVec2, depth: f64) -> DVec3 {
    let scale = if view.projection == Projection::Perspective { depth } else { 1.0 };
    let across = (pixel - view.center) / view.focal * scale;
    view.eye + view.rotation.transpose() * DVec3::new(across.x, -across.y, -depth)
}

#[cfg(test)]
mod tests {
    use pellucid::{Renderer, Side};

    use super::*;

    const SIZE: [u32; 2] = [800, 400];

    /// Changes a camera in each of several setups, and gives the views before and after with the first target.
    fn views(change: impl Fn(&mut Orbit)) -> Vec<(View, View, DVec3)> {
        let mut renderer = Renderer::new().unwrap();
        let scene = renderer.load("demo:two-quads").unwrap().scene;
        let setups =
            [(Side::ThreeQuarter, false, DVec3::Y), (Side::Top, true, DVec3::Y), (Side::Bottom, false, DVec3::Z)];
        let each = setups.map(|(side, orthographic, up)| {
            let (size, view, orthographic) = (Some(SIZE), Some(side), Some(orthographic));
            let mut options = RenderOptions { size, view, orthographic, up: Some(up), ..RenderOptions::default() };
            let mut shot = renderer.shot(&scene, &options).unwrap();
            let before = shot.view(0).unwrap();
            let target = shot.target(&before);
            let mut orbit = Orbit::adopt(&before, target, SIZE[1], &options, up, scene.bounds());
            change(&mut orbit);
            orbit.write(&mut options);
            shot.restage(&options).unwrap();
            (before, shot.view(0).unwrap(), target)
        });
        each.into()
    }

    /// Where the point that was at a pixel, as deep as the target, goes.
    fn assert_moves(change: impl Fn(&mut Orbit), from: [f64; 2], to: [f64; 2]) {
        for (before, after, target) in views(change) {
            let seen = after.project(unproject(&before, from.into(), before.project(target).z)).truncate();
            assert!(seen.abs_diff_eq(to.into(), 0.2), "{from:?} went to {seen}, not to {to:?}");
        }
    }

    #[test]
    fn taking_over_or_changing_the_lens_moves_nothing() {
        assert_moves(|_| (), [700.0, 30.0], [700.0, 30.0]);
        assert_moves(|orbit| orbit.orthographic ^= true, [700.0, 30.0], [700.0, 30.0]);
    }

    #[test]
    fn the_scene_follows_a_pan() {
        assert_moves(|orbit| orbit.pan(DVec2::new(0.25, 0.1)), [100.0, 30.0], [200.0, 70.0]);
    }

    #[test]
    fn zooming_keeps_what_is_under_the_pointer() {
        let zoom = |orbit: &mut Orbit| orbit.zoom(2.0, DVec2::new(0.5, -0.25));
        assert_moves(zoom, [600.0, 100.0], [600.0, 100.0]);
        assert_moves(zoom, [610.0, 120.0], [620.0, 140.0]);
    }

    #[test]
    fn a_quarter_turn_to_the_right_shows_the_left_side() {
        let (before, after, _) = views(|orbit| orbit.turn(DVec2::new(90.0, -20.0)))[0];
        assert!(after.rotation.row(2).abs_diff_eq(-before.rotation.row(0), 1e-3));
    }

    #[test]
    fn endless_zooming_leaves_a_usable_camera() {
        for factor in [0.5, 2.0] {
            let zoomed = views(|orbit| (0..2000).for_each(|_| orbit.zoom(factor, DVec2::new(0.3, 0.1))));
            assert!(zoomed.iter().all(|(before, after, _)| after.rotation.abs_diff_eq(before.rotation, 1e-2)));
        }
    }
}
