//! A still camera becomes options, which flags override one by one. A moving one becomes nodes.

use std::sync::Arc;

use glam::{DMat3, DQuat, DVec3};
use pellucid_core::animation::Property;
use pellucid_core::{Lens, Node, RenderOptions, Scene};

use super::motion::{Timeline, direction, point_at};
use crate::fault::{At, Built, Fault, each, ensure, required};
use crate::format::{Camera, Number, Vector};

/// Adds the camera to a scene that has its options but no nodes yet.
pub(super) fn add(camera: &Camera, scene: &mut Scene) -> Built<()> {
    let [eye, target, up] = [camera.eye, camera.target, camera.up].map(|vector| vector.map(Vector::get));
    let [fov, height, near, far] =
        [camera.fov, camera.height, camera.near, camera.far].map(|number| number.map(|Number(value)| value));
    let options = RenderOptions { eye, target, up, fov, height, near, far, ..RenderOptions::default() };
    check(&options)?;
    if camera.orbit.is_none() && camera.keyframes.as_ref().is_none_or(Vec::is_empty) {
        scene.options = options.over(&scene.options);
        return Ok(());
    }

    let keys = || camera.keyframes.iter().flatten();
    let timeline = Timeline::new(keys().map(|key| key.time), camera.interpolation).at("keyframes")?;
    let eyes = timeline.path(keys().map(|key| key.eye.map(Vector::get)));
    let targets = timeline.path(keys().map(|key| key.target.map(Vector::get)));
    let eye = required(eye.or(eyes.as_ref().map(|path| point_at(path, 0.0))), "eye")?;
    let target_at = |time| targets.as_ref().map_or(target.unwrap_or_default(), |path| point_at(path, time));
    let offset_at = |time| eyes.as_ref().map_or(eye, |path| point_at(path, time)) - target_at(time);
    let apart = |time| ensure(offset_at(time) != DVec3::ZERO, "the eye and the target are in one place");
    each(&camera.keyframes, |key| apart(key.time.map_or(0.0, |time| time.0))).at("keyframes")?;
    apart(0.0)?;
    let up = direction(camera.up, DVec3::Y).at("up")?;

    let mut pivot = Node::default();
    pivot.transform.translation = target_at(0.0);
    pivot.rig.spin = up * camera.orbit.map_or(0.0, |orbit| orbit.0);
    let lens = height
        .map_or(Lens::Perspective { fov: fov.unwrap_or(Lens::DEFAULT_FOV) }, |height| Lens::Orthographic { height });
    let camera = Some(pellucid_core::Camera { lens, near, far });
    let mut node = Node { name: "camera".into(), parent: Some(0), camera, ..Node::default() };
    (node.transform.translation, node.transform.rotation) = (offset_at(0.0), looking(offset_at(0.0), up));
    if eyes.is_some() || targets.is_some() {
        pivot.rig.tracks = vec![Arc::new(timeline.baked(Property::Translation, |time| target_at(time).to_array()))];
        node.rig.tracks = vec![
            Arc::new(timeline.baked(Property::Translation, |time| offset_at(time).to_array())),
            Arc::new(timeline.baked(Property::Rotation, |time| looking(offset_at(time), up).to_array())),
        ];
    }
    scene.nodes = vec![pivot, node];
    Ok(())
}

/// Points to the key of the first option that is impossible.
pub(super) fn check(options: &RenderOptions) -> Built<()> {
    options.check().or_else(|error| match error {
        pellucid_core::Error::Option { option, .. } => Err(Fault::new(error)).at(option),
        error => Err(Fault::new(error)),
    })
}

/// The rotation of a camera that stands at `offset` from what it looks at.
fn looking(offset: DVec3, up: DVec3) -> DQuat {
    let back = offset.normalize_or(DVec3::Z);
    let right = up.cross(back).try_normalize().unwrap_or_else(|| back.any_orthonormal_vector());
    DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back))
}
