//! From options and a scene's cameras to a view.

mod aim;
mod calibrated;
mod cloud;
mod fit;

use std::f64::consts::TAU;

use glam::{DAffine3, DMat3, DVec2, DVec3};
use pellucid_frame::{Bounds, Projection, View};

pub(crate) use self::aim::{Aim, Compass};
pub use self::calibrated::Calibrated;
pub(crate) use self::cloud::Cloud;
use self::fit::Fit;
use crate::error::choose;
use crate::{Camera, Error, Lens, RenderOptions, Scene};

/// A camera's path through the frames.
#[derive(Debug)]
pub(crate) struct CameraPath {
    /// The first frame's view, but for near and far.
    view: View,
    /// What the camera looks at, and a turntable turns about.
    target: DVec3,
    mount: Option<Mount>,
    /// The axis and the number of frames.
    turntable: Option<(DVec3, u32)>,
    /// Near and far, where they are not to be fitted.
    range: [Option<f64>; 2],
}

/// A node that carries the camera, and what options say in its place.
#[derive(Clone, Copy, Debug)]
struct Mount {
    node: usize,
    target: Option<DVec3>,
    up: Option<DVec3>,
}

impl Mount {
    fn aim(&self, world: &[DAffine3], compass: &Compass, middle: DVec3) -> Result<Aim, Error> {
        let own = Aim::along(&world[self.node], middle)?;
        match (self.target, self.up) {
            (None, None) => Ok(own),
            (target, up) => Aim::between(own.eye, target.unwrap_or(own.target), up, compass),
        }
    }
}

/// What a camera's path is planned from.
pub(crate) struct Setting<'a> {
    pub scene: &'a Scene,
    pub options: &'a RenderOptions,
    pub size: [u32; 2],
    pub cloud: &'a Cloud<'a>,
    /// Each node's transform in a pose that the choice of frames does not change.
    pub world: &'a [DAffine3],
}

impl Setting<'_> {
    /// The scene's camera that applies, and its node.
    fn camera(&self) -> Result<Option<(usize, Camera)>, Error> {
        let nodes = self.scene.nodes.iter().enumerate();
        let mut cameras = nodes.filter_map(|(index, node)| Some((index, node.camera?)));
        let Some(choice) = &self.options.camera else {
            return Ok(cameras.next().filter(|_| self.options.view.is_none()));
        };
        let cameras: Vec<_> = cameras.collect();
        let names: Vec<_> = cameras.iter().map(|(index, _)| self.scene.nodes[*index].name.as_str()).collect();
        Ok(Some(cameras[choose("camera", choice, &names)?]))
    }

    /// The kind of lens, and its field of view or height unless that is to be fitted.
    fn lens(&self, own: Option<Lens>) -> Result<(Projection, Option<f64>), Error> {
        let (fov, height) = match own {
            Some(Lens::Perspective { fov }) if fov > 0.0 && fov < 180.0 => (Some(fov), None),
            Some(Lens::Orthographic { height }) if height > 0.0 && height.is_finite() => (None, Some(height)),
            Some(lens) => return Err(Error::Scene(format!("the scene's camera is impossible: {lens:?}"))),
            None => (None, None),
        };
        let options = self.options;
        let implied = options.height.is_some() || (options.fov.is_none() && height.is_some());
        Ok(match options.orthographic.unwrap_or(implied) {
            true => (Projection::Orthographic, options.height.or(height)),
            false => (Projection::Perspective, options.fov.or(fov)),
        })
    }
}

impl CameraPath {
    pub fn new(setting: &Setting, compass: &Compass) -> Result<Self, Error> {
        let Setting { options, cloud, .. } = *setting;
        let size = DVec2::from(setting.size.map(f64::from));
        let turn = (options.turntable == Some(true)).then_some(compass.up);
        let path = match options.calibrated {
            Some(camera) => {
                let (view, range) = camera.view(size);
                let target = options.target.unwrap_or(Aim::ahead(view.eye, view.rotation, cloud.middle()).target);
                Self { view, target, mount: None, turntable: None, range }
            }
            None => Self::plan(setting, compass, &Fit { cloud, size, turn })?,
        };
        let range = clip_range(path.view.projection, [options.near, options.far], path.range)?;
        Ok(Self { range, turntable: turn.map(|axis| (axis, options.frames.unwrap_or(1))), ..path })
    }

    /// Takes each of eye, target and lens from the options, else from the scene's camera, and else fits it.
    fn plan(setting: &Setting, compass: &Compass, fit: &Fit) -> Result<Self, Error> {
        let (options, middle) = (setting.options, fit.cloud.middle());
        let camera = setting.camera()?;
        let (projection, mut opening) = setting.lens(camera.map(|(_, camera)| camera.lens))?;
        let mount = camera.map(|(node, _)| Mount { node, target: options.target, up: options.up });
        let aim = match (options.eye, mount) {
            (Some(eye), _) => {
                let own = mount.map(|mount| Aim::along(&setting.world[mount.node], middle)).transpose()?;
                let target = own.map_or(middle, |own| own.target);
                let target = if target == eye { eye - compass.front * fit.cloud.radius() } else { target };
                Aim::between(eye, options.target.unwrap_or(target), options.up, compass)?
            }
            (None, Some(mount)) => mount.aim(setting.world, compass, middle)?,
            (None, None) => {
                let fov = (projection == Projection::Perspective).then(|| *opening.get_or_insert(Lens::DEFAULT_FOV));
                fit.place(compass.rotation(options.view.unwrap_or_default()), options.target, fov)
            }
        };
        let opening = opening.unwrap_or_else(|| fit.opening(&aim, projection));
        let span =
            if projection == Projection::Perspective { 2.0 * (opening.to_radians() / 2.0).tan() } else { opening };
        let view = View {
            eye: aim.eye,
            rotation: aim.rotation,
            projection,
            focal: DVec2::splat(fit.size.y / span * options.zoom.unwrap_or(1.0)),
            skew: 0.0,
            center: fit.size / 2.0,
            near: 0.0,
            far: 0.0,
        };
        // A camera's own distances suit only its own place and lens.
        let unchanged = options.eye.is_none() && options.target.is_none() && fit.turn.is_none();
        let suits = |camera: &Camera| {
            matches!(camera.lens, Lens::Perspective { .. }) == (projection == Projection::Perspective)
        };
        let camera = camera.map(|(_, camera)| camera).filter(|camera| unchanged && suits(camera));
        let range = camera.map_or([None; 2], |camera| [camera.near, camera.far]);
        Ok(Self { view, target: aim.target, mount: mount.filter(|_| options.eye.is_none()), turntable: None, range })
    }

    /// What one of its views looks at. A camera on a moving node looks as deep as its first target lies.
    pub fn target(&self, view: &View) -> DVec3 {
        if self.is_mounted() { Aim::ahead(view.eye, view.rotation, self.target).target } else { self.target }
    }

    /// Whether [`CameraPath::view`] reads the nodes' transforms.
    pub fn is_mounted(&self) -> bool {
        self.mount.is_some()
    }

    /// Whether [`CameraPath::clipped`] reads its bounds.
    pub fn needs_bounds(&self) -> bool {
        self.range.contains(&None)
    }

    /// The view in one frame, with near and far yet to be set.
    pub fn view(&self, frame: u32, world: &[DAffine3], compass: &Compass) -> Result<View, Error> {
        let mut view = self.view;
        if let Some(mount) = &self.mount {
            Aim { eye: view.eye, rotation: view.rotation, .. } = mount.aim(world, compass, self.target)?;
        }
        if let Some((axis, frames)) = self.turntable.filter(|(_, frames)| !frame.is_multiple_of(*frames)) {
            let turn = DMat3::from_axis_angle(axis, TAU * f64::from(frame % frames) / f64::from(frames));
            view.eye = self.target + turn * (view.eye - self.target);
            view.rotation *= turn.transpose();
        }
        Ok(view)
    }

    /// Sets near and far: as given, or so that all of `bounds` that lies ahead of the eye is drawn.
    pub fn clipped(&self, view: View, bounds: Bounds) -> View {
        let focus = view.eye.distance(self.target);
        let bounds = if bounds.is_empty() { Bounds::around([self.target]) } else { bounds };
        let seen = Bounds { min: bounds.min - view.eye, max: bounds.max - view.eye };
        let seen = seen.transformed(&DAffine3::from_mat3(view.rotation));
        let (nearest, farthest) = (-seen.max.z, -seen.min.z);
        // Room for rounding, and for lines that are lifted towards the eye.
        let margin = 0.05 * farthest.max(focus);
        let far = farthest.max(0.0) + margin;
        let near = match view.projection {
            Projection::Perspective => (0.9 * nearest).max((1e-5 * far).min(1e-2 * focus)),
            Projection::Orthographic => (nearest - margin - 4.0 / view.focal.y).max(0.0),
        };
        let (near, far) = match self.range {
            [Some(near), Some(far)] => (near, far),
            [Some(near), None] => (near, far.max(near + near.abs())),
            [None, Some(far)] => (near.min(far - far.abs() / 2.0), far),
            [None, None] => (near, far),
        };
        View { near, far, ..view }
    }
}

/// Near and far from the options, and from the camera where that agrees with them.
fn clip_range(
    projection: Projection,
    given: [Option<f64>; 2],
    own: [Option<f64>; 2],
) -> Result<[Option<f64>; 2], Error> {
    let possible = |distance: f64| distance > 0.0 || (projection == Projection::Orthographic && distance.is_finite());
    let [near, far] = given;
    if let Some(near) = near.filter(|near| !possible(*near)) {
        return Err(Error::option("near", format!("must be above 0 in perspective, not {near}")));
    }
    if let Some(far) = far.filter(|far| *far <= 0.0 && near.is_none()) {
        return Err(Error::option("far", format!("must be above 0, not {far}")));
    }
    let near = near.or(own[0].filter(|own| own.is_finite() && possible(*own) && far.is_none_or(|far| *own < far)));
    let far = far.or(own[1].filter(|own| *own > near.unwrap_or(0.0)));
    // Without perspective, depth is a share of the way to the far plane, so that must be finite.
    Ok([near, far.filter(|far| far.is_finite() || projection == Projection::Perspective)])
}
