//! The values that options may have.

use std::ops::RangeBounds;

use glam::DVec3;
use pellucid_frame::{MAX_PICTURE_SIDE, MAX_SECTION_PLANES};

use super::{Offset, RenderOptions};
use crate::Error;

/// The most pixels in a picture: 16384 by 16384.
pub const MAX_PIXELS: u64 = 1 << 28;
/// The most frames in an animation.
pub const MAX_FRAMES: u32 = 1_000_000;
const MAX_THREADS: u32 = 1024;
/// The most pixels across a line or a point.
const MAX_WIDTH: f64 = 256.0;
/// Squares of larger numbers overflow the single precision in which back ends work.
const HUGE: f64 = 1e18;
/// The least value that counts as above 0.
const TINY: f64 = 1e-18;

fn require(holds: bool, option: &'static str, problem: impl FnOnce() -> String) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::option(option, problem())) }
}

fn within(option: &'static str, value: Option<f64>, range: impl RangeBounds<f64>, rule: &str) -> Result<(), Error> {
    value.map_or(Ok(()), |value| require(range.contains(&value), option, || format!("must be {rule}, not {value}")))
}

fn is_finite(vector: DVec3) -> bool {
    vector.abs().cmplt(DVec3::splat(HUGE)).all()
}

impl RenderOptions {
    /// Finds the first option that is impossible whatever the scene.
    pub fn check(&self) -> Result<(), Error> {
        if let Some([width, height]) = self.size {
            let fits = [width, height].iter().all(|side| (1..=MAX_PICTURE_SIDE).contains(side));
            require(fits, "size", || format!("each side must be from 1 to {MAX_PICTURE_SIDE}, not {width}x{height}"))?;
            let few = u64::from(width) * u64::from(height) <= MAX_PIXELS;
            require(few, "size", || format!("{width}x{height} is more than the limit of {MAX_PIXELS} pixels"))?;
        }
        self.check_numbers()?;
        self.check_camera()?;
        let colors = [("background", self.background), ("ambient", self.ambient), ("edge-color", self.edge_color)];
        for (option, color) in colors.into_iter().chain(self.part_color.iter().map(|r| ("part-color", Some(r.value)))) {
            require(color.is_none_or(|c| c.is_valid()), option, || "a colour's numbers go from 0 to 1".into())?;
        }
        let planes = self.section.len();
        require(planes <= MAX_SECTION_PLANES, "section", || {
            format!("{planes} planes are more than the limit of {MAX_SECTION_PLANES}")
        })?;
        self.section.iter().try_for_each(|section| {
            let (Offset::Distance(place) | Offset::Share(place)) = section.offset;
            let valid = place.is_finite() && section.normal.try_normalize().is_some();
            require(valid, "section", || "a plane needs finite numbers and a normal other than 0,0,0".into())
        })
    }

    fn check_numbers(&self) -> Result<(), Error> {
        let shares = [("opacity", self.opacity), ("clear-depth", self.clear_depth)];
        for (option, value) in
            shares.into_iter().chain(self.part_opacity.iter().map(|r| ("part-opacity", Some(r.value))))
        {
            within(option, value, 0.0..=1.0, "from 0 to 1")?;
        }
        for (option, value) in
            [("height", self.height), ("zoom", self.zoom), ("exposure", self.exposure), ("fps", self.fps)]
        {
            within(option, value, TINY..HUGE, "finite and above 0")?;
        }
        for (option, value) in
            [("time", self.time), ("near", self.near), ("environment-rotation", self.environment_rotation)]
        {
            within(option, value, -HUGE..HUGE, "finite")?;
        }
        for (option, value) in [("line-width", self.line_width), ("point-size", self.point_size)] {
            within(option, value, TINY..=MAX_WIDTH, "above 0 and at most 256 pixels")?;
        }
        for (option, value, most) in [("frames", self.frames, MAX_FRAMES), ("threads", self.threads, MAX_THREADS)] {
            let count = value.unwrap_or(1);
            require((1..=most).contains(&count), option, || format!("must be from 1 to {most}, not {count}"))?;
        }
        within("far", self.far, -HUGE.., "a distance")?;
        within("fov", self.fov, 1e-6..180.0, "above 0 and below 180 degrees")?;
        within("crease-angle", self.crease_angle, 0.0..=180.0, "from 0 to 180 degrees")
    }

    fn check_camera(&self) -> Result<(), Error> {
        for (option, vector) in [("eye", self.eye), ("target", self.target), ("up", self.up)] {
            let vector = vector.unwrap_or_default();
            require(is_finite(vector), option, || format!("must be finite, not {vector}"))?;
        }
        require(self.up.is_none_or(|up| up.try_normalize().is_some()), "up", || "0,0,0 is no direction".into())?;
        if let (Some(eye), Some(target)) = (self.eye, self.target) {
            require(eye != target, "eye", || format!("the eye and the target are both at {eye}"))?;
        }
        if let (Some(near), Some(far)) = (self.near, self.far) {
            require(near < far, "near", || format!("must be less than far, but {near} is not less than {far}"))?;
        }
        let rivals = [
            ("fov", self.fov.is_some(), "height", self.height.is_some()),
            ("view", self.view.is_some(), "eye", self.eye.is_some()),
            ("view", self.view.is_some(), "camera", self.camera.is_some()),
        ];
        rivals.into_iter().try_for_each(|(option, one, rival, other)| {
            require(!(one && other), option, || format!("cannot be given together with {rival}"))
        })
    }
}
