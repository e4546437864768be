//! What the OBJ, STL and PLY loaders share on the way from arrays to a scene.

mod origin;
mod polygons;

use std::sync::Arc;

use bytemuck::Pod;
use glam::{DVec3, Vec3A};
use pellucid_core::{Node, Part, Scene, Transform};
use pellucid_frame::{Material, Mesh, MeshData, Topology, decode_srgb};
use rayon::prelude::*;

pub(crate) use self::origin::ORIGIN_SAMPLE;
pub use self::origin::origin_near;
pub(crate) use self::polygons::{Polygon, fan, mend_concave};
use crate::{ErrorKind, Result, Source};

/// Elements that one thread takes at a time.
pub(crate) const CHUNK: usize = 1 << 15;

/// Refuses more elements than a mesh holds.
pub(crate) fn check_count(source: &Source, count: usize, what: &str) -> Result<()> {
    if count > Mesh::MAX_ELEMENTS {
        let cause = format!("{count} {what} are more than the limit of {}", Mesh::MAX_ELEMENTS);
        return Err(source.error(cause).of_kind(ErrorKind::Refused));
    }
    Ok(())
}

/// Zeros whose pages the threads that fill them will touch first, with room for the padding that a mesh adds.
pub(crate) fn zeroed<T: Pod>(source: &Source, count: usize) -> Result<Vec<T>> {
    let out_of_memory = |()| source.error("there is not enough memory to load it").of_kind(ErrorKind::Refused);
    let mut array = bytemuck::try_zeroed_vec(count + 3).map(pellucid_frame::on_huge_pages).map_err(out_of_memory)?;
    array.truncate(count);
    Ok(array)
}

/// Takes up to `count` elements off the front of an array that is being dealt out to threads.
pub(crate) fn deal<'a, T>(array: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    array.split_off_mut(..count.min(array.len())).unwrap_or_default()
}

/// Arrays end to end, copied in parallel.
pub(crate) fn concatenate<T: Pod + Send + Sync>(source: &Source, arrays: &[&[T]]) -> Result<Vec<T>> {
    let mut whole = zeroed(source, arrays.iter().map(|array| array.len()).sum())?;
    let mut rest = &mut whole[..];
    let jobs: Vec<_> = arrays.iter().map(|array| (deal(&mut rest, array.len()), array)).collect();
    jobs.into_par_iter().for_each(|(place, array)| place.copy_from_slice(array));
    Ok(whole)
}

/// The elements that indices pick; none from an attribute that is absent.
pub(crate) fn gather<T: Copy + Send + Sync>(array: &[T], indices: impl IndexedParallelIterator<Item = u32>) -> Vec<T> {
    if array.is_empty() { Vec::new() } else { indices.with_min_len(CHUNK).map(|k| array[k as usize]).collect() }
}

/// Indices that take each vertex in turn.
pub(crate) fn in_order(count: usize) -> Vec<u32> {
    let mut indices = pellucid_frame::on_huge_pages(vec![0; count + 3]);
    indices.truncate(count);
    indices.par_iter_mut().enumerate().with_min_len(CHUNK).for_each(|(place, index)| *index = place as u32);
    indices
}

/// Turns sRGB colours as a file gave them, from 0 to 1, into linear ones. If any is well above 1, all count to 255.
pub(crate) fn decode_colors(colors: &mut [[f32; 4]]) {
    let above_one = |channels: std::ops::Range<usize>| {
        colors.par_iter().with_min_len(CHUNK).any(|color| color[channels.clone()].iter().any(|&c| c >= 2.0))
    };
    let [color_levels, alpha_levels] = [0..3, 3..4].map(|channels| if above_one(channels) { 1.0 } else { 255.0 });
    let table: [f32; 256] = std::array::from_fn(|level| decode_srgb(level as f32 / 255.0));
    let decode = |value: f32| {
        // Nearly all began as bytes, and a look-up is far quicker than a power.
        let level = (value * color_levels).clamp(0.0, 255.0);
        let byte = (level + 0.5) as u8;
        if (level - f32::from(byte)).abs() > 1e-3 { decode_srgb(level / 255.0) } else { table[usize::from(byte)] }
    };
    colors.par_iter_mut().with_min_len(CHUNK).for_each(|color| {
        let [r, g, b, a] = *color;
        let alpha = if a.is_nan() { 1.0 } else { (a * alpha_levels / 255.0).clamp(0.0, 1.0) };
        *color = [decode(r), decode(g), decode(b), alpha];
    });
}

/// A texture coordinate that counts up from the bottom, as one that counts down from the top.
pub(crate) fn upright_uv(u: f64, v: f64) -> [f32; 2] {
    [u as f32, (1.0 - v) as f32].map(|c| if c.is_finite() { c } else { 0.0 })
}

/// The look of what a file leaves open: a pale, cool grey, and a darker one for lines and points, which are not shaded.
pub(crate) fn neutral_color(topology: Topology) -> [f32; 4] {
    if topology == Topology::Triangles { [0.52, 0.55, 0.6, 1.0] } else { [0.13, 0.17, 0.25, 1.0] }
}

/// The two-sided material of a mesh that has none. It leaves vertex colours as they are.
pub(crate) fn default_material(data: &MeshData) -> Material {
    let color = if data.colors.is_empty() { neutral_color(data.topology) } else { [1.0; 4] };
    // Colours and texture coordinates mostly come from scans, whose highlights are already in their pictures.
    let roughness = if data.colors.is_empty() && data.uvs.is_empty() { 0.6 } else { 0.85 };
    Material { color, roughness, ..Material::default() }
}

/// Mends the normals of a mesh whose indices are in range, and gives it a material.
pub(crate) fn part(source: &Source, mut data: MeshData, material: impl Into<Arc<Material>>) -> Result<Part> {
    mend_normals(&mut data);
    let mesh = Mesh::new(data).map_err(|cause| source.error(cause))?;
    Ok(Part::new(mesh, material))
}

/// Normals become unit vectors. Exporters write zeros for none, so those take a triangle's own, or are dropped if all are.
fn mend_normals(data: &mut MeshData) {
    let normalize = |normal: &mut [f32; 3]| {
        *normal = Vec3A::from(*normal).normalize_or_zero().to_array();
        usize::from(*normal == [0.0; 3])
    };
    let unusable: usize = data.normals.par_iter_mut().with_min_len(CHUNK).map(normalize).sum();
    if unusable == data.normals.len() || (unusable > 0 && data.topology != Topology::Triangles) {
        data.normals = Vec::new();
    } else if unusable > 0 {
        for triangle in data.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| Vec3A::from(data.positions[index as usize]));
            for &index in triangle {
                if data.normals[index as usize] == [0.0; 3] {
                    data.normals[index as usize] = (b - a).cross(c - a).normalize_or(Vec3A::Y).to_array();
                }
            }
        }
    }
}

/// The node that holds all of a file: it has the file's name, and puts positions back where the file had them.
pub(crate) fn root_node(source: &Source, origin: DVec3) -> Node {
    let transform = Transform { translation: origin, ..Transform::default() };
    Node { name: source.stem(), transform, ..Node::default() }
}

/// The scene of some nodes, with a warning if anything was dropped, or an error if nothing is left.
pub(crate) fn scene(source: &Source, nodes: Vec<Node>) -> Result<Scene> {
    let meshes = || nodes.iter().flat_map(|node| &node.parts).map(|part| &part.mesh);
    for (topology, what) in [(Topology::Triangles, "triangle"), (Topology::Lines, "line"), (Topology::Points, "point")]
    {
        match meshes().filter(|mesh| mesh.topology() == topology).map(|mesh| mesh.dropped()).sum() {
            0 => {}
            1 => source.warn(format!("1 {what} was dropped: its coordinates are not finite")),
            count => source.warn(format!("{count} {what}s were dropped: their coordinates are not finite")),
        }
    }
    if meshes().all(|mesh| mesh.primitive_count() == 0) {
        let dropped = meshes().any(|mesh| mesh.dropped() > 0);
        return Err(source.error(if dropped { "all of its geometry is not finite" } else { "it holds no geometry" }));
    }
    Ok(Scene { nodes, ..Scene::default() })
}
