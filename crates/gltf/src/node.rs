//! A node's transform, instances, camera and light.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};
use std::sync::Arc;

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4, Vec3, Vec4};
use pellucid_core::{Camera, Lens, Transform};
use pellucid_frame::{Light, LightKind};

use crate::accessor::{self, Array};
use crate::buffers::Buffers;
use crate::fault::{Result, ensure, invalid};
use crate::schema::{self, Node};

pub fn transform(node: &Node) -> Result<(Transform, Option<DAffine3>)> {
    let (translation, scale) = (node.translation.unwrap_or_default(), node.scale.unwrap_or([1.0; 3]));
    let mut numbers = translation.iter().chain(&scale).chain(node.matrix.as_deref().into_iter().flatten());
    ensure!(numbers.all(|&number| (number as f32).is_finite()), "its transform is not finite");
    let rotation = unit_rotation(node.rotation.unwrap_or_default().into());
    let matrix = node.matrix.as_deref().map(|columns| DAffine3::from_mat4(DMat4::from_cols_array(columns)));
    // Some exporters write an identity matrix beside the real translation, rotation and scale.
    let matrix = matrix.filter(|matrix| *matrix != DAffine3::IDENTITY);
    Ok((Transform { translation: translation.into(), rotation, scale: scale.into() }, matrix))
}

/// Rounded quaternions would otherwise scale what they turn.
fn unit_rotation(numbers: DVec4) -> DQuat {
    numbers.try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

/// `None` for a node that is not instanced.
pub fn instance_count(node: &Node, buffers: &Buffers<'_>) -> Result<Option<usize>> {
    let mut common = None;
    for &index in node.extensions.instancing.iter().flat_map(|instancing| instancing.attributes.values()) {
        let count = accessor::checked(buffers, index)?.count.0;
        ensure!(*common.get_or_insert(count) == count, "its instance attributes differ in count");
    }
    Ok(common)
}

pub fn instances(node: &Node, buffers: &Buffers<'_>) -> Result<Option<Arc<[DAffine3]>>> {
    let (Some(instancing), Some(count)) = (&node.extensions.instancing, instance_count(node, buffers)?) else {
        return Ok(None);
    };
    let read = |name: &str, width: usize, default: Vec4| -> Result<Vec<[f32; 4]>> {
        let Some(&index) = instancing.attributes.get(name) else { return Ok(vec![default.into(); count]) };
        let array = Array::new(buffers, index, width..=width)?;
        let values = array.floats(&array.all(), [0.0; 4]);
        ensure!(values.as_flattened().iter().all(|value| value.is_finite()), "an instance's {name} is not finite");
        Ok(values)
    };
    let columns = [read("SCALE", 3, Vec4::ONE)?, read("ROTATION", 4, Vec4::W)?, read("TRANSLATION", 3, Vec4::ZERO)?];
    let instance = |k: usize| {
        let [scale, rotation, translation] = columns.each_ref().map(|column| Vec4::from(column[k]).as_dvec4());
        DAffine3::from_scale_rotation_translation(scale.truncate(), unit_rotation(rotation), translation.truncate())
    };
    Ok(Some((0..count).map(instance).collect()))
}

pub fn camera(camera: &schema::Camera) -> Result<Camera> {
    let orthographic = camera.kind.as_deref().map_or(camera.perspective.is_none(), |kind| kind == "orthographic");
    let given = if orthographic { &camera.orthographic } else { &camera.perspective };
    let &schema::Lens { extent, znear, zfar } = given.as_ref().ok_or_else(|| invalid!("it has no projection"))?;
    ensure!(extent.is_finite() && znear.is_none_or(f32::is_finite), "its projection is not finite");
    let lens = if orthographic {
        ensure!(extent != 0.0, "its ymag is 0");
        Lens::Orthographic { height: 2.0 * f64::from(extent.abs()) }
    } else {
        ensure!(extent > 0.0 && extent < PI, "its yfov of {extent} is not between 0 and π radians");
        Lens::Perspective { fov: f64::from(extent).to_degrees() }
    };
    // Exporters write 0 for a distance that they do not know. Those are fitted to the scene.
    let near = znear.filter(|&near| near > 0.0 || (orthographic && near == 0.0));
    let far = zfar.filter(|&far| far.is_finite() && far > near.unwrap_or_default());
    Ok(Camera { lens, near: near.map(f64::from), far: far.map(f64::from) })
}

/// `None` for an unknown type of light.
pub fn light(light: &schema::Light) -> Result<Option<Light>> {
    let outer = light.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).clamp(0.0, FRAC_PI_2);
    let inner = light.spot.inner_cone_angle.unwrap_or_default().clamp(0.0, outer);
    let kind = match light.kind {
        schema::LightKind::Directional => LightKind::Directional,
        schema::LightKind::Point => LightKind::Point,
        schema::LightKind::Spot => LightKind::Spot { inner: inner.to_degrees(), outer: outer.to_degrees() },
        schema::LightKind::Other => return Ok(None),
    };
    let color = light.color.map_or(Vec3::ONE, Vec3::from) * light.intensity.unwrap_or(1.0);
    ensure!(color.is_finite(), "its intensity is not finite");
    let range = light.range.filter(|&range| range > 0.0).unwrap_or(f32::INFINITY);
    Ok(Some(Light { kind, position: DVec3::ZERO, direction: Vec3::NEG_Z, color: color.max(Vec3::ZERO).into(), range }))
}
