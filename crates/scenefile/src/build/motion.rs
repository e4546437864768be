//! Where things stand, and how they move.

use std::sync::Arc;

use glam::{DQuat, DVec3};
use pellucid_core::animation::{Interpolation, Property, Track};
use pellucid_core::{Node, Transform};

use crate::fault::{At, Built, Fault, each, ensure, required};
use crate::format::{Amount, Named, Place, Turn, Vector};

/// The pieces into which the time between two keys is cut, where a track cannot follow the keys by itself.
const PIECES: u32 = 32;

/// A node with a table's name, transform and motion.
pub(super) fn node(place: &Place, default_name: &str) -> Built<Node> {
    let turn = |turn: &Option<Turn>| turn.as_ref().map(rotation_vector).transpose();
    let transform = Transform {
        translation: place.position.map_or(DVec3::ZERO, Vector::get),
        rotation: quaternion(turn(&place.rotation).at("rotation")?.unwrap_or_default()),
        scale: place.scale.map_or(DVec3::ONE, |scale| scale.0.get()),
    };
    let mut node = Node { name: place.name.as_deref().unwrap_or(default_name).into(), transform, ..Node::default() };
    node.rig.spin = turn(&place.spin).at("spin")?.unwrap_or_default();

    let keys = || place.keyframes.iter().flatten();
    let timeline = Timeline::new(keys().map(|key| key.time), place.interpolation).at("keyframes")?;
    let rotations = each(&place.keyframes, |key| turn(&key.rotation).at("rotation")).at("keyframes")?;
    // Keys hold axis times angle, so that 0 to 360 degrees is a whole turn; quaternions alone would take no turn at all.
    let rotation = timeline
        .path(rotations)
        .map(|path| timeline.baked(Property::Rotation, |time| quaternion(point_at(&path, time)).to_array()));
    let translation = timeline.path(keys().map(|key| key.position.map(Vector::get)));
    let scale = timeline.path(keys().map(|key| key.scale.map(|scale| scale.0.get())));
    let scale = scale.map(|path| Track { property: Property::Scale, ..path });
    node.rig.tracks = [translation, rotation, scale].into_iter().flatten().map(Arc::new).collect();
    Ok(node)
}

/// A vector of length 1, from one of any length but 0.
pub(super) fn direction(vector: Option<Vector>, default: DVec3) -> Built<DVec3> {
    vector.map_or(default, Vector::get).try_normalize().ok_or_else(|| Fault::new("0, 0, 0 is no direction"))
}

/// The axis, with the angle in degrees for its length.
fn rotation_vector(turn: &Turn) -> Built<DVec3> {
    Ok(direction(turn.axis, DVec3::Y).at("axis")? * required(turn.degrees, "degrees")?.0)
}

fn quaternion(rotation: DVec3) -> DQuat {
    DQuat::from_scaled_axis(rotation.map(f64::to_radians))
}

pub(super) fn point_at(path: &Track, time: f64) -> DVec3 {
    path.sample(time).map_or(DVec3::ZERO, |point| DVec3::from_slice(&point))
}

/// The times of some keyframes, and what happens between them.
pub(super) struct Timeline {
    times: Vec<f64>,
    interpolation: Interpolation,
}

impl Timeline {
    pub(super) fn new(
        keys: impl Iterator<Item = Option<Amount>>,
        interpolation: Option<Named<Interpolation>>,
    ) -> Built<Self> {
        let mut times: Vec<f64> = Vec::new();
        for (index, time) in keys.enumerate() {
            let time = required(time, "time").at(index)?.0;
            let rises = times.last().is_none_or(|last| *last < time);
            ensure(rises, "each key must be later than the one before").at("time").at(index)?;
            times.push(time);
        }
        Ok(Self { times, interpolation: interpolation.map_or(Interpolation::Linear, |named| named.0) })
    }

    /// A translation track through the points that keys give, if any does. It lasts until the last key.
    pub(super) fn path(&self, points: impl IntoIterator<Item = Option<DVec3>>) -> Option<Track> {
        let given = self.times.iter().zip(points).filter_map(|(time, point)| Some((*time, point?)));
        let (mut times, mut points): (Vec<f64>, Vec<DVec3>) = given.unzip();
        let (end, last) = (*self.times.last()?, *points.last()?);
        if times.last() != Some(&end) {
            times.push(end);
            points.push(last);
        }
        if self.interpolation == Interpolation::CubicSpline {
            let with_tangents = |key| {
                let tangent = tangent(&times, &points, key);
                [tangent, points[key], tangent]
            };
            points = (0..points.len()).flat_map(with_tangents).collect();
        }
        let values = points.iter().flat_map(DVec3::to_array).collect();
        Some(Track { property: Property::Translation, interpolation: self.interpolation, times, values })
    }

    /// A track that follows any function of time, in short straight pieces.
    pub(super) fn baked<const N: usize>(&self, property: Property, value: impl Fn(f64) -> [f64; N]) -> Track {
        let (interpolation, pieces) = match self.interpolation {
            Interpolation::Step => (Interpolation::Step, 1),
            _ => (Interpolation::Linear, PIECES),
        };
        let cut =
            |&[from, to]: &[f64; 2]| (0..pieces).map(move |k| from + (to - from) * f64::from(k) / f64::from(pieces));
        let times: Vec<f64> = self.times.array_windows().flat_map(cut).chain(self.times.last().copied()).collect();
        Track { property, interpolation, values: times.iter().copied().flat_map(value).collect(), times }
    }
}

/// Catmull-Rom's. A closed path runs on through its ends, and an open one starts and stops at rest.
fn tangent(times: &[f64], points: &[DVec3], key: usize) -> DVec3 {
    let last = points.len() - 1;
    if key > 0 && key < last {
        (points[key + 1] - points[key - 1]) / (times[key + 1] - times[key - 1])
    } else if last > 1 && points[0] == points[last] {
        (points[1] - points[last - 1]) / (times[1] - times[0] + times[last] - times[last - 1])
    } else {
        DVec3::ZERO
    }
}
