//! glTF's BRDF under its punctual lights, and the Khronos PBR Neutral tone curve.

use std::f64::consts::PI;

use glam::{DVec3, Vec3};
use pellucid_frame::{Environment, Frame, Light, LightKind, Material, Projection, ToneCurve};

/// The linear colour that a point shows.
pub(super) fn reflect(frame: &Frame, material: &Material, base: DVec3, point: DVec3, normal: DVec3) -> DVec3 {
    assert!(matches!(frame.environment, Environment::Uniform([0.0, 0.0, 0.0])), "the reference has no environment");
    let to_eye = match frame.view.projection {
        Projection::Perspective => (frame.view.eye - point).normalize(),
        Projection::Orthographic => frame.view.rotation.row(2),
    };
    let reflected = frame.lights.iter().map(|light| {
        let (to_light, arriving) = arriving(light, point);
        arriving * normal.dot(to_light).max(0.0) * brdf(material, base, normal, to_eye, to_light)
    });
    let color = (reflected.sum::<DVec3>() + Vec3::from(material.emissive).as_dvec3()) * f64::from(frame.exposure);
    if frame.tone_curve == ToneCurve::Neutral { neutral(color) } else { color }
}

/// The way to a light, and what arrives from it.
fn arriving(light: &Light, point: DVec3) -> (DVec3, DVec3) {
    let (color, axis) = (Vec3::from(light.color).as_dvec3(), light.direction.as_dvec3());
    let (to_light, distance) = (light.position - point).normalize_and_length();
    let falloff = (1.0 - (distance / f64::from(light.range)).powi(4)).max(0.0) / distance.powi(2);
    match light.kind {
        LightKind::Directional => (-axis, color),
        LightKind::Point => (to_light, color * falloff),
        LightKind::Spot { inner, outer } => {
            let [inner, outer] = [inner, outer].map(|angle| f64::from(angle).to_radians().cos());
            let cone = ((axis.dot(-to_light) - outer) / (inner - outer).max(0.001)).clamp(0.0, 1.0);
            (to_light, color * falloff * cone * cone)
        }
    }
}

fn brdf(material: &Material, base: DVec3, normal: DVec3, to_eye: DVec3, to_light: DVec3) -> DVec3 {
    let half = (to_eye + to_light).normalize();
    let [eye, light] = [to_eye, to_light].map(|way| normal.dot(way).abs());
    let alpha_squared = f64::from(material.roughness).powi(4);
    let distribution = alpha_squared / PI / (normal.dot(half).max(0.0).powi(2) * (alpha_squared - 1.0) + 1.0).powi(2);
    let shadowed = |cosine: f64| (alpha_squared + (1.0 - alpha_squared) * cosine * cosine).sqrt();
    let specular = distribution * 0.5 / (eye * shadowed(light) + light * shadowed(eye));

    let grazing = (1.0 - to_eye.dot(half).abs()).powi(5);
    let facing = f64::from((material.ior - 1.0) / (material.ior + 1.0)).powi(2);
    let non_metal = (base / PI).lerp(DVec3::splat(specular), facing + (1.0 - facing) * grazing);
    let metal = base.lerp(DVec3::ONE, grazing) * specular;
    non_metal.lerp(metal, material.metallic.into())
}

fn neutral(color: DVec3) -> DVec3 {
    const KNEE: f64 = 0.8 - 0.04;
    let least = color.min_element();
    let color = color - if least < 0.08 { least - least * least / 0.16 } else { 0.04 };
    let peak = color.max_element();
    if peak < KNEE {
        return color;
    }
    let compressed = 1.0 - (1.0 - KNEE).powi(2) / (peak + 1.0 - 2.0 * KNEE);
    DVec3::splat(compressed).lerp(color * compressed / peak, 1.0 / (0.15 * (peak - compressed) + 1.0))
}
