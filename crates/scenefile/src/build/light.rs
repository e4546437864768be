//! From a light's keys to a node.

use std::f32::consts::PI;

use glam::DVec3;
use pellucid_core::{Color, Node};
use pellucid_frame::{Light, LightKind};

use super::motion;
use super::style::named;
use crate::fault::{At, Built, ensure};
use crate::format::{self, OrDefault};

pub(super) fn node(table: &format::Light) -> Built<Node> {
    let default = if table.place.position.is_some() { LightKind::Point } else { LightKind::Directional };
    let mut kind = named(table.r#type, default);
    if let LightKind::Spot { inner, outer } = &mut kind {
        (*inner, *outer) = (table.inner_angle.or_f32(*inner), table.outer_angle.or_f32(*outer));
        ensure(inner < outer, "inner-angle must be less than outer-angle").at("inner_angle")?;
    } else {
        for (field, angle) in [("inner_angle", table.inner_angle), ("outer_angle", table.outer_angle)] {
            ensure(angle.is_none(), "only a light with type = \"spot\" has a cone").at(field)?;
        }
    }
    let aimless = kind == LightKind::Point && table.direction.is_some();
    ensure(!aimless, "a point light has no direction; give it type = \"spot\" or \"directional\"").at("direction")?;
    let [red, green, blue, _] = table.color.unwrap_or(Color::WHITE).linear();
    let light = Light {
        kind,
        position: DVec3::ZERO,
        direction: motion::direction(table.direction, DVec3::NEG_Y).at("direction")?.as_vec3(),
        color: [red, green, blue].map(|channel| channel * table.intensity.or_f32(PI)),
        range: table.range.or_f32(f32::INFINITY),
    };
    ensure(light.range > 0.0, "expected a number above 0").at("range")?;
    Ok(Node { light: Some(light), ..motion::node(&table.place, "light")? })
}
