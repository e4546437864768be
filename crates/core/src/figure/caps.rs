//! Fills the cuts through closed surfaces, so that they look solid.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{DVec3, DVec4, Vec3, Vec4};
use lyon_tessellation::path::Path;
use lyon_tessellation::{BuffersBuilder, FillOptions, FillTessellator, FillVertex, VertexBuffers, math};
use pellucid_frame::{Bounds, Draw, Material, Mesh, MeshData, State, Topology};

use super::paint::glass_alpha;
use super::section::{Sections, Segment, cut};

/// A cap is darker than its part by this factor, which tells a cut from a face.
const SHADE: f32 = 0.7;
/// A part's size in the plane in which it is filled: the tessellator's tolerances suit pixels.
const CANVAS: f64 = 4096.0;

/// The caps on the draws of one object, whose surface may be closed only by all of them together.
pub(crate) fn caps(object: &[Draw], sections: &Sections) -> Vec<Draw> {
    let is_surface = |draw: &&Draw| draw.mesh.topology() == Topology::Triangles;
    let Some(main) = object.iter().filter(is_surface).max_by_key(|draw| draw.mesh.primitive_count()) else {
        return Vec::new();
    };
    let meshes =
        object.iter().filter(is_surface).filter(|draw| draw.transform == main.transform).map(|draw| &draw.mesh);
    let bounds = meshes.clone().map(|mesh| mesh.bounds()).fold(Bounds::EMPTY, Bounds::union);
    let cap = |plane| {
        let segments = meshes.clone().flat_map(|mesh| cut(mesh, plane));
        let mesh = Arc::new(fill(&loops(segments), plane, bounds)?);
        let state = State { alpha_test: None, ..main.state };
        Some(Draw { mesh, material: Arc::new(matte(main)), state, ..main.clone() })
    };
    sections.through(bounds, &main.transform).filter_map(cap).collect()
}

/// Plain paint in a draw's colour.
fn matte(draw: &Draw) -> Material {
    let Material { name, color, unlit, solid, .. } = &*draw.material;
    let colors = draw.mesh.colors().iter().map(|&color| Vec4::from(color).as_dvec4());
    let tint = if colors.len() == 0 { DVec4::ONE } else { colors.clone().sum::<DVec4>() / colors.len() as f64 };
    let clear = glass_alpha(&draw.material);
    let color = Vec4::from(*color) * tint.as_vec4() * Vec3::splat(SHADE).extend(clear);
    let solid = *solid && clear == 1.0;
    Material { name: name.clone(), color: color.into(), unlit: *unlit, solid, roughness: 1.0, ..Material::default() }
}

/// The closed paths that segments make. Those of an open surface end in the air, and are left out.
fn loops(segments: impl Iterator<Item = Segment>) -> Vec<Vec<[f32; 3]>> {
    let mut onward: BTreeMap<[u32; 3], Vec<[u32; 3]>> = BTreeMap::new();
    segments.for_each(|[start, end]| onward.entry(start.map(f32::to_bits)).or_default().push(end.map(f32::to_bits)));
    let (mut loops, mut path, mut places) = (Vec::new(), Vec::new(), HashMap::new());
    for start in onward.keys().copied().collect::<Vec<_>>() {
        places.insert(start, 0);
        path.push(start);
        while let Some(last) = path.last() {
            let Some(next) = onward.get_mut(last).and_then(Vec::pop) else {
                places.remove(last);
                path.pop();
                continue;
            };
            let place = *places.entry(next).or_insert(path.len());
            if place == path.len() {
                path.push(next);
            } else {
                loops.push(path[place..].iter().map(|point| point.map(f32::from_bits)).collect());
                path.drain(place + 1..).for_each(|point| _ = places.remove(&point));
            }
        }
    }
    loops
}

/// Triangles over what the loops wind around.
fn fill(loops: &[Vec<[f32; 3]>], plane: DVec4, bounds: Bounds) -> Option<Mesh> {
    let normal = plane.truncate().try_normalize()?;
    let (across, up) = normal.any_orthonormal_pair();
    let origin = bounds.center() - normal * plane.dot(bounds.center().extend(1.0)) / plane.truncate().length();
    let scale = CANVAS / bounds.min.distance(bounds.max);
    let flatten = |point: &[f32; 3]| {
        let offset = (Vec3::from(*point).as_dvec3() - origin) * scale;
        math::point(offset.dot(across) as f32, offset.dot(up) as f32)
    };
    let raise = |vertex: FillVertex| {
        let offset: DVec3 = across * f64::from(vertex.position().x) + up * f64::from(vertex.position().y);
        (origin + offset / scale).as_vec3().to_array()
    };
    let mut path = Path::builder();
    for points in loops {
        path.begin(flatten(&points[0]));
        points[1..].iter().for_each(|point| _ = path.line_to(flatten(point)));
        path.close();
    }
    let mut buffers = VertexBuffers::<[f32; 3], u32>::new();
    let options = FillOptions::non_zero().with_tolerance(0.01);
    FillTessellator::new()
        .tessellate_path(&path.build(), &options, &mut BuffersBuilder::new(&mut buffers, raise))
        .ok()?;
    let data = MeshData { indices: buffers.indices, positions: buffers.vertices, ..MeshData::default() };
    Mesh::new(data).ok().filter(|mesh| mesh.primitive_count() > 0)
}
