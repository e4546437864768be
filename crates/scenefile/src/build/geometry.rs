//! From an object's shape or arrays to meshes.

use std::collections::HashMap;
use std::sync::Arc;

use pellucid_core::Part;
use pellucid_frame::{Material, Mesh, MeshData, Topology};

use super::style::Pictures;
use crate::fault::{At, Built, Fault, each, ensure};
use crate::format::{Corners, Face, Faces, InlineMesh, Look, Object, Row, Table, Whole, key_of};
use crate::shapes::{CUBE_FACES, Shape, cube_face};

/// The most vertices in all the different shapes of a scene.
const MAX_SHAPE_VERTICES: usize = 1 << 22;

/// The shapes made so far, which objects share.
#[derive(Default)]
pub(super) struct Shapes {
    meshes: HashMap<(Shape, u32, u64), Arc<Mesh>>,
    vertices: usize,
}

impl Shapes {
    /// What an object draws by itself, in a look that has all that it inherits.
    pub(super) fn parts(&mut self, object: &Object, look: &Look, pictures: &Pictures) -> Built<Vec<Part>> {
        check_keys(object)?;
        if let Some(faces) = &object.faces {
            return cube(faces, look, pictures).at("faces");
        }
        let meshes = match object.shape.map(|shape| shape.0) {
            Some(Shape::Quad) if !object.corners.given().is_empty() => {
                vec![mesh(with_corners(Shape::Quad.mesh(0, 0.0), &object.corners)?)?]
            }
            Some(shape) => vec![self.shared(shape, object)?],
            None if object.mesh.positions.is_some() => inline(&object.mesh, &object.corners)?,
            None => return Ok(Vec::new()),
        };
        let material: Arc<Material> = pictures.style(look.clone())?.material("").into();
        let has_uvs = object.shape.is_some() || object.corners.uvs.is_some();
        ensure(has_uvs || object.look.texture.is_none(), "a mesh needs uvs to show a texture").at("texture")?;
        Ok(meshes.into_iter().map(|mesh| Part::new(mesh, material.clone())).collect())
    }

    fn shared(&mut self, shape: Shape, object: &Object) -> Built<Arc<Mesh>> {
        let segments = object.segments.map_or(48, |segments| segments.0);
        let thickness = object.thickness.map_or(0.25, |thickness| thickness.0);
        ensure(thickness > 0.0 && thickness <= 0.5, "expected a number above 0 and at most 0.5").at("thickness")?;
        let key = (shape, segments, thickness.to_bits());
        if let Some(mesh) = self.meshes.get(&key) {
            return Ok(mesh.clone());
        }
        let data = shape.mesh(segments, thickness);
        self.vertices += data.positions.len();
        if self.vertices > MAX_SHAPE_VERTICES {
            let cause = format!("the different shapes have more than the limit of {MAX_SHAPE_VERTICES} vertices");
            return Err(Fault::over_limit(cause)).at("segments");
        }
        Ok(self.meshes.entry(key).or_insert(mesh(data)?).clone())
    }
}

/// Refuses keys that would otherwise do nothing.
fn check_keys(object: &Object) -> Built<()> {
    let (shape, inline) = (object.shape.map(|shape| shape.0), object.mesh.positions.is_some());
    let sources = [("shape", shape.is_some()), ("model", object.model.is_some()), ("positions", inline)];
    let given: Vec<_> = sources.into_iter().filter_map(|(field, given)| given.then_some(field)).collect();
    if let [first, second, ..] = given[..] {
        return Err(Fault::new(format!("an object has {first} or {second}, not both"))).at(second);
    }
    let only_for = |field: Option<&'static str>, fits: bool, what: &str| match field {
        Some(field) if !fits => Err(Fault::new(format!("{} is only for {what}", key_of(field)))).at(field),
        _ => Ok(()),
    };
    only_for(object.mesh.given().pop(), inline, "a mesh with positions")?;
    only_for(object.corners.given().pop(), inline || shape == Some(Shape::Quad), "a mesh, a quad or a cube's face")?;
    only_for(object.segments.map(|_| "segments"), shape.is_some_and(Shape::is_round), "a round shape")?;
    only_for(object.thickness.map(|_| "thickness"), shape == Some(Shape::Torus), "a torus")?;
    only_for(object.faces.as_ref().map(|_| "faces"), shape == Some(Shape::Cube), "a cube")?;
    let is_group = !object.members.given().is_empty();
    ensure(is_group || !given.is_empty(), "an object needs a shape, a model, positions, or members of its own")
}

fn cube(faces: &Faces, look: &Look, pictures: &Pictures) -> Built<Vec<Part>> {
    let part = |mut face: Face, side: &str, data| {
        face.look.inherit(look);
        let material = pictures.style(face.look)?.material(face.name.as_deref().unwrap_or(side));
        Ok(Part::new(mesh(with_corners(data, &face.corners)?)?, material))
    };
    let sides = CUBE_FACES.into_iter().zip(faces.in_order());
    sides
        .map(|((side, normal, up), face)| part(face.clone().unwrap_or_default(), side, cube_face(normal, up)).at(side))
        .collect()
}

fn inline(arrays: &InlineMesh, corners: &Corners) -> Built<Vec<Arc<Mesh>>> {
    let positions: Vec<_> = arrays.positions.iter().flatten().map(|position| position.floats()).collect();
    let count = positions.len();
    let normals = per_vertex(&arrays.normals, count, |normal| normal.get().normalize_or_zero().as_vec3().into());
    let vertices = MeshData { positions, normals: normals.at("normals")?.unwrap_or_default(), ..MeshData::default() };
    let vertices = with_corners(vertices, corners)?;
    let primitives = [
        (Topology::Triangles, indices(&arrays.triangles, count).at("triangles")?),
        (Topology::Lines, indices(&arrays.lines, count).at("lines")?),
        (Topology::Points, if arrays.points == Some(true) { (0..count as u32).collect() } else { Vec::new() }),
    ];
    let drawn = primitives.into_iter().filter(|(_, indices)| !indices.is_empty());
    let meshes: Vec<_> = drawn
        .map(|(topology, indices)| mesh(MeshData { topology, indices, ..vertices.clone() }))
        .collect::<Built<_>>()?;
    ensure(!meshes.is_empty(), "positions need triangles, lines, or points = true").at("positions")?;
    Ok(meshes)
}

fn indices<const N: usize>(primitives: &Option<Vec<Row<Whole, N>>>, count: usize) -> Built<Vec<u32>> {
    let checked = each(primitives, |Row(corners)| match corners.iter().find(|index| index.0 as usize >= count) {
        Some(Whole(index)) => Err(Fault::new(format!("there is no position {index}: the {count} are counted from 0"))),
        None => Ok(corners.map(|index| index.0)),
    });
    checked.map(Vec::into_flattened)
}

fn with_corners(mut data: MeshData, corners: &Corners) -> Built<MeshData> {
    let count = data.positions.len();
    data.colors = per_vertex(&corners.colors, count, |color| color.linear()).at("colors")?.unwrap_or_default();
    if let Some(uvs) = per_vertex(&corners.uvs, count, |uv| uv.floats()).at("uvs")? {
        data.uvs = vec![uvs];
    }
    Ok(data)
}

fn per_vertex<T, U>(values: &Option<Vec<T>>, count: usize, convert: impl Fn(&T) -> U) -> Built<Option<Vec<U>>> {
    let Some(values) = values else { return Ok(None) };
    ensure(values.len() == count, format_args!("expected one for each of the {count} vertices, not {}", values.len()))?;
    Ok(Some(values.iter().map(convert).collect()))
}

fn mesh(data: MeshData) -> Built<Arc<Mesh>> {
    Mesh::new(data).map(Arc::new).map_err(Fault::new)
}
