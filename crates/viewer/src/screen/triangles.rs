//! egui's triangles as a frame for our own back end.

use std::sync::{Arc, LazyLock};

use egui::epaint::{ClippedPrimitive, Primitive, Vertex};
use egui::{Pos2, Rect};
use pellucid::glam::{DAffine3, DMat3, DVec2, DVec3, Vec2, Vec4};
use pellucid_frame::{
    Blend, BlendSpace, DepthState, Draw, Frame, Image, Map, Material, Mesh, MeshData, Order, Projection, Sampler,
    Samples, Texture, View, Wrap, decode_srgb,
};

use super::Area;

static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|byte| decode_srgb(byte as f32 / 255.0)));

/// In pixels.
pub(super) struct Triangle {
    pub corners: [Vertex; 3],
    /// What may be drawn of it.
    pub scissor: Rect,
    /// Around what is drawn of it.
    pub bounds: Rect,
}

/// Those of egui's triangles that may touch a window, in order.
pub(super) fn triangles(primitives: &[ClippedPrimitive], pixels_per_point: f32, size: [usize; 2]) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    for ClippedPrimitive { clip_rect, primitive } in primitives {
        let Primitive::Mesh(mesh) = primitive else { continue };
        let scissor = rect(&Area::of(*clip_rect, pixels_per_point, size));
        for indices in mesh.indices.as_chunks::<3>().0 {
            let corners = indices.map(|index| mesh.vertices[index as usize]);
            let corners = corners.map(|corner| Vertex { pos: corner.pos * pixels_per_point, ..corner });
            let bounds = Rect::from_points(&corners.map(|corner| corner.pos)).intersect(scissor);
            if bounds.is_positive() {
                triangles.push(Triangle { corners, scissor, bounds });
            }
        }
    }
    triangles
}

fn rect(area: &Area) -> Rect {
    let corner = |x: usize, y: usize| Pos2::new(x as f32, y as f32);
    Rect::from_min_max(corner(area.columns.start, area.rows.start), corner(area.columns.end, area.rows.end))
}

/// The state that egui asks of OpenGL, with its atlas of letters.
pub(super) fn material(atlas: Arc<Image>) -> Material {
    let sampler = Sampler { mip: None, wrap: [Wrap::ClampToEdge; 2], ..Sampler::default() };
    Material {
        unlit: true,
        maps: [(Map::Color, Texture { sampler, ..Texture::new(atlas) })].into(),
        blend: Some(Blend::PREMULTIPLIED),
        depth: DepthState { test: false, ..DepthState::default() },
        ..Material::default()
    }
}

/// An area of the window, on a clear background.
pub(super) fn frame(triangles: &[Triangle], area: &Area, material: &Arc<Material>) -> Frame {
    let (region, mut data) = (rect(area), MeshData { uvs: vec![Vec::new()], ..MeshData::default() });
    for triangle in triangles.iter().filter(|triangle| triangle.bounds.intersects(region)) {
        let mut corners = triangle.corners.map(Corner::from).to_vec();
        if !triangle.corners.iter().all(|corner| triangle.scissor.contains(corner.pos)) {
            corners = clipped(corners, triangle.scissor);
        }
        let first = data.positions.len() as u32;
        data.indices.extend((2..corners.len() as u32).flat_map(|k| [first, first + k - 1, first + k]));
        for Corner { place, uv, color } in corners {
            let [red, green, blue, alpha] = color.to_array();
            let [red, green, blue] = [red, green, blue].map(|byte| LINEAR[(byte + 0.5) as usize]);
            data.positions.push([place.x, -place.y, 0.0]);
            data.uvs[0].push(uv.into());
            data.colors.push([red, green, blue, alpha / 255.0]);
        }
    }
    let view = View {
        eye: DVec3::new(region.min.x.into(), (-region.min.y).into(), 1.0),
        rotation: DMat3::IDENTITY,
        projection: Projection::Orthographic,
        focal: DVec2::ONE,
        skew: 0.0,
        center: DVec2::ZERO,
        near: 0.0,
        far: 2.0,
    };
    let mesh = Mesh::new(data).ok().filter(|mesh| mesh.primitive_count() > 0);
    Frame {
        draws: mesh.map(|mesh| Draw::new(mesh.into(), material.clone(), DAffine3::IDENTITY, 1)).into_iter().collect(),
        samples: Samples::One,
        order: Order::Listed,
        blend_space: BlendSpace::Srgb,
        background: [0.0; 4],
        plain_textures: true,
        ..Frame::new(area.size(), view)
    }
}

#[derive(Clone, Copy)]
struct Corner {
    place: Vec2,
    uv: Vec2,
    /// From 0 to 255.
    color: Vec4,
}

impl From<Vertex> for Corner {
    fn from(Vertex { pos, uv, color }: Vertex) -> Self {
        Self {
            place: Vec2::new(pos.x, pos.y),
            uv: Vec2::new(uv.x, uv.y),
            color: color.to_array().map(f32::from).into(),
        }
    }
}

/// The part of a convex polygon within a rectangle. Frames have no scissor test.
fn clipped(mut corners: Vec<Corner>, rect: Rect) -> Vec<Corner> {
    for (axis, edge, sign) in [(0, rect.min.x, 1.0), (0, rect.max.x, -1.0), (1, rect.min.y, 1.0), (1, rect.max.y, -1.0)]
    {
        let mut kept = Vec::new();
        for (a, b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let [from, to] = [a, b].map(|corner| (corner.place[axis] - edge) * sign);
            kept.extend((from >= 0.0).then_some(*a));
            if (from >= 0.0) != (to >= 0.0) {
                let t = from / (from - to);
                kept.push(Corner {
                    place: a.place.lerp(b.place, t),
                    uv: a.uv.lerp(b.uv, t),
                    color: a.color.lerp(b.color, t),
                });
            }
        }
        corners = kept;
    }
    corners
}
