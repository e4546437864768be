//! A fragment's colour, and the alpha test.

use glam::{DVec2, DVec3, DVec4, Vec2, Vec3};
use pellucid_frame::{BlendSpace, Draw, Frame, Map};

use super::texture::Pyramid;
use super::triangle::{Triangle, nudged};
use super::{holds, in_space, light, map_rgb, to_srgb};

/// How far a back end's mip level may be from the exact one. OpenGL allows much more.
const LEVEL_SLACK: f64 = 0.1;

pub(super) struct Shader<'a> {
    frame: &'a Frame,
    draw: &'a Draw,
    /// What the base colour is interpolated and filtered in.
    space: BlendSpace,
    texture: Option<Pyramid<'a>>,
}

impl<'a> Shader<'a> {
    pub fn new(frame: &'a Frame, draw: &'a Draw) -> Self {
        let space = if draw.material.unlit { frame.blend_space } else { BlendSpace::Linear };
        let uses_alpha = !draw.state.blend.is_off() || draw.state.alpha_test.is_some();
        let texture = draw.material.maps.get(&Map::Color).filter(|texture| !draw.mesh.uvs(texture.uv_set).is_empty());
        let texture = texture.map(|texture| Pyramid::new(texture, space, uses_alpha && !frame.plain_textures));
        Self { frame, draw, space, texture }
    }

    /// The colour at a pixel's centre, in the blend space; `None` if it fails the alpha test.
    pub fn shade(&self, triangle: &Triangle, center: DVec2, doubt: &mut bool) -> Option<DVec4> {
        let color = self.color(triangle, center, 0.0);
        // Far past the edge of a sliver, a back end may stop carrying its attributes on.
        let [first, second, third] = triangle.vertices.map(|k| self.draw.mesh.colors().get(k));
        let varies = first != second || first != third || self.texture.is_some() || !self.draw.material.unlit;
        *doubt |= varies && (triangle.weights(center) - 0.5).abs().max_element() > 1.5;
        for (place, bias) in nudged(center).into_iter().zip([0.0, 0.0, LEVEL_SLACK, -LEVEL_SLACK]) {
            *doubt |= match (color, self.color(triangle, place, bias)) {
                (Some(color), Some(nearby)) => !self.as_shown(color).abs_diff_eq(self.as_shown(nearby), 1.0 / 255.0),
                (color, nearby) => color.is_some() != nearby.is_some(),
            };
        }
        color
    }

    fn as_shown(&self, color: DVec4) -> DVec4 {
        if self.frame.blend_space == BlendSpace::Srgb { color } else { map_rgb(color, to_srgb) }
    }

    fn color(&self, triangle: &Triangle, place: DVec2, level_bias: f64) -> Option<DVec4> {
        let (draw, weights) = (self.draw, triangle.weights(place));
        let mut color = in_space(self.space, draw.material.color);
        if !draw.mesh.colors().is_empty() {
            let corners = triangle.vertices.map(|k| in_space(self.space, draw.mesh.colors()[k]));
            color *= mix(corners, weights).clamp(DVec4::ZERO, DVec4::ONE);
        }
        if let Some(pyramid) = &self.texture {
            let uvs = draw.mesh.uvs(pyramid.texture.uv_set);
            let corners = triangle.vertices.map(|k| pyramid.texture.transform.transform_point2(Vec2::from(uvs[k])));
            let uv = |offset: DVec2| mix(corners.map(|uv| uv.as_dvec2()), triangle.weights(place + offset));
            let slopes = [DVec2::X, DVec2::Y].map(|way| (uv(way * 1e-3) - uv(DVec2::ZERO)) / 1e-3);
            color *= pyramid.sample(uv(DVec2::ZERO), slopes, level_bias);
        }
        if draw.state.alpha_test.is_some_and(|test| !holds(test.func, color.w, test.value.into())) {
            return None;
        }
        color.w = if self.frame.is_solid(draw) { 1.0 } else { color.w } * f64::from(draw.opacity);
        if draw.material.unlit {
            return Some(color);
        }
        let (point, normal) = (triangle.corners * weights, self.normal(triangle, weights));
        let lit = light::reflect(self.frame, &draw.material, color.truncate(), point, normal).extend(color.w);
        Some(if self.frame.blend_space == BlendSpace::Srgb { map_rgb(lit, to_srgb) } else { lit })
    }

    /// The unit normal on the side that is seen.
    fn normal(&self, triangle: &Triangle, weights: DVec3) -> DVec3 {
        let (mesh, [a, b, c]) = (&self.draw.mesh, triangle.vertices);
        let position = |k: usize| Vec3::from(mesh.positions()[k]).as_dvec3();
        let own = match mesh.normals() {
            [] => (position(b) - position(a)).cross(position(c) - position(a)),
            normals => mix([a, b, c].map(|k| Vec3::from(normals[k]).as_dvec3()), weights),
        };
        let normal = (self.draw.transform.matrix3.inverse().transpose() * own).normalize();
        if triangle.faces_eye { normal } else { -normal }
    }
}

/// Written so that equal corners give exactly their value.
fn mix<T>([a, b, c]: [T; 3], weights: DVec3) -> T
where
    T: Copy + std::ops::Add<Output = T> + std::ops::Sub<Output = T> + std::ops::Mul<f64, Output = T>,
{
    a + (b - a) * weights.y + (c - a) * weights.z
}
