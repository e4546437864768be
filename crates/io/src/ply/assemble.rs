//! From a PLY file's elements to parts.

use std::collections::BTreeMap;
use std::sync::Arc;

use pellucid_core::Part;
use pellucid_frame::{Image, Map, MeshData, Texture, Topology};
use rayon::prelude::*;

use super::faces::{Batch, Faces};
use crate::geometry::{self, CHUNK, gather};
use crate::{ImageRequest, Result, Source};

pub(super) fn parts(
    source: &Source,
    mut vertices: MeshData,
    faces: Option<Faces>,
    edges: Option<Faces>,
    textures: &[String],
) -> Result<Vec<Part>> {
    let join =
        |faces: Option<Faces>| faces.map_or(Ok(Batch::default()), |faces| faces.join(source, &vertices.positions));
    let (mut faces, mut edges) = (join(faces)?, join(edges)?);
    for colors in [&mut vertices.colors, &mut faces.colors, &mut edges.colors] {
        if !colors.is_empty() && colors.par_iter().with_min_len(CHUNK).all(|color| color[3] == 0.0) {
            source.warn("every alpha is 0, which is taken for no alpha at all");
            colors.iter_mut().for_each(|color| color[3] = 1.0);
        }
    }
    let lines = (!edges.indices.is_empty()).then(|| {
        let ends = MeshData { normals: Vec::new(), uvs: Vec::new(), ..unshared(&vertices, &edges.indices) };
        with_face_attributes(MeshData { topology: Topology::Lines, ..ends }, edges)
    });
    let mut parts = Vec::new();
    if !faces.indices.is_empty() {
        parts = surfaces(source, vertices, faces, textures)?;
    } else if lines.is_none() {
        let indices = geometry::in_order(vertices.positions.len());
        parts.push(part(source, MeshData { topology: Topology::Points, indices, ..vertices }, None)?);
    }
    parts.extend(lines.map(|lines| part(source, lines, None)).transpose()?);
    Ok(parts)
}

/// One part for each texture that the faces use.
fn surfaces(source: &Source, vertices: MeshData, mut faces: Batch, textures: &[String]) -> Result<Vec<Part>> {
    let is_mapped = !faces.uvs.is_empty() || !vertices.uvs.is_empty();
    let requests: Vec<_> = textures.iter().filter(|_| is_mapped).map(|name| ImageRequest::reference(name)).collect();
    let images = source.images(&requests)?;
    let image = |number: u32| images.get(number as usize).cloned().flatten();
    // Programs that write both give the one that is not in use a single opaque colour.
    if !vertices.colors.is_empty() && is_filler(&faces.colors) && !is_filler(&vertices.colors) {
        faces.colors = Vec::new();
    }
    let numbers = std::mem::take(&mut faces.textures);
    let data = match faces.uvs.is_empty() && faces.colors.is_empty() {
        true => MeshData { indices: faces.indices, ..vertices },
        false => with_face_attributes(unshared(&vertices, &faces.indices), faces),
    };
    if images.is_empty() || numbers.iter().all(|&number| number == numbers[0]) {
        return Ok(vec![part(source, data, image(numbers.first().copied().unwrap_or(0)))?]);
    }
    let mut groups: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
    for (triangle, number) in data.indices.chunks(3).zip(numbers) {
        groups.entry(number.min(images.len() as u32)).or_default().extend(triangle);
    }
    groups.into_iter().map(|(number, indices)| part(source, unshared(&data, &indices), image(number))).collect()
}

fn is_filler(colors: &[[f32; 4]]) -> bool {
    colors.par_iter().with_min_len(CHUNK).all(|color| *color == colors[0] && color[3] == 1.0)
}

/// A mesh with a vertex of its own for each corner.
fn unshared(vertices: &MeshData, indices: &[u32]) -> MeshData {
    let corners = || indices.par_iter().copied();
    MeshData {
        indices: geometry::in_order(indices.len()),
        positions: gather(&vertices.positions, corners()),
        normals: gather(&vertices.normals, corners()),
        colors: gather(&vertices.colors, corners()),
        uvs: vertices.uvs.iter().map(|uvs| gather(uvs, corners())).collect(),
        ..MeshData::default()
    }
}

/// What faces have of their own replaces what their unshared vertices have.
fn with_face_attributes(mut data: MeshData, faces: Batch) -> MeshData {
    if !faces.colors.is_empty() {
        let corners = data.topology.corners() as u32;
        data.colors = gather(&faces.colors, data.indices.par_iter().map(|corner| corner / corners));
    }
    if !faces.uvs.is_empty() {
        data.uvs = vec![faces.uvs];
    }
    data
}

fn part(source: &Source, mut data: MeshData, image: Option<Arc<Image>>) -> Result<Part> {
    let mut material = geometry::default_material(&data);
    if let Some(image) = image {
        // Colours beside a texture are a filler or a coarse copy of it, and would only darken it.
        if data.colors.iter().all(|color| color[3] == 1.0) {
            data.colors = Vec::new();
        }
        material.color = [1.0; 4];
        material.maps.insert(Map::Color, Texture::new(image));
    }
    geometry::part(source, data, material)
}
