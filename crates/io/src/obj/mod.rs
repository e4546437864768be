//! Wavefront OBJ files and their MTL materials.
//!
//! A quick first pass counts each block's vertices. Every block then knows where its own go and what a relative index
//! means, so all are parsed at once, straight into place. Names, materials and smoothing are applied afterwards.

mod census;
mod mesh;
mod mtl;
mod outline;
mod parse;
mod smoothing;
mod weld;

use glam::DVec3;
use pellucid_frame::{MeshData, Topology};
use rayon::prelude::*;

use self::census::Counts;
use self::outline::Outline;
use self::parse::{Block, Context, Places};
use crate::geometry::{self, deal};
use crate::{Loaded, Result, Source, text};

/// A corner's texture coordinate or normal that the file does not give.
const NONE: u32 = u32::MAX;

/// All that faces can refer to.
struct Vertices {
    positions: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    normals: Vec<[f32; 3]>,
    /// Empty, or one for each position, with whether the file gave it.
    colors: Vec<[f32; 4]>,
    colored: Vec<bool>,
}

/// Loads an open OBJ file. Objects and groups become named nodes, and vertices with no faces become a point cloud.
pub fn load(source: &Source) -> Result<Loaded> {
    let (origin, mut vertices, mut blocks) = read(source)?;
    blocks.par_iter_mut().try_for_each(|block| block.mend_concave(source, &vertices.positions))?;
    let Outline { mut nodes, groups, libraries, materials } = Outline::new(source, origin, &blocks);
    if groups.is_empty() {
        check_cloud(source, &vertices, &libraries)?;
        let data = point_cloud(vertices);
        let material = geometry::default_material(&data);
        nodes[0].parts.push(geometry::part(source, data, material)?);
        return Ok(source.finish(geometry::scene(source, nodes)?));
    }
    let meshes = || -> Result<_> {
        smoothing::add_normals(&groups, &mut blocks, &mut vertices);
        let indexed = groups.par_iter().map(|group| mesh::index(source, group, &blocks, &vertices));
        let indexed = indexed.collect::<Result<Vec<_>>>()?;
        // The faces are the largest thing held, and go before the attributes are copied.
        drop(blocks);
        Ok(indexed.into_par_iter().map(|mesh| mesh.with_attributes(&vertices)).collect::<Vec<_>>())
    };
    let (meshes, materials) = rayon::join(meshes, || mtl::load(source, &libraries, &materials));
    drop(vertices);
    let materials = materials?;
    let parts = meshes?.into_par_iter().zip(&groups).map(|(data, group)| {
        let material = group.material.and_then(|material| materials[material].clone());
        let material = material.unwrap_or_else(|| geometry::default_material(&data).into());
        geometry::part(source, data, material)
    });
    for (part, group) in parts.collect::<Vec<_>>().into_iter().zip(&groups) {
        nodes[group.node].parts.push(part?);
    }
    Ok(source.finish(geometry::scene(source, nodes)?))
}

fn read(source: &Source) -> Result<(DVec3, Vertices, Vec<Block>)> {
    let ranges = text::blocks(source, text::start(source)?)?;
    let counts =
        text::map_ranges(source, ranges.iter().map(|range| (range.clone(), ())), |text, ()| Ok(Counts::of(text)))?;
    let total = counts.iter().fold(Counts::default(), Counts::plus);
    let Some(first) = counts.iter().position(|counts| counts.positions > 0) else {
        return Err(source.error("there are no vertices (\"v\" lines): it is empty or not an OBJ file"));
    };
    geometry::check_count(source, total.positions.max(total.uvs).max(total.normals), "vertices")?;
    let origin = geometry::origin_near(&census::sample(source.range(ranges[first].clone(), &mut Vec::new())?));

    let mut positions = geometry::zeroed(source, total.positions)?;
    let mut uvs = geometry::zeroed(source, total.uvs)?;
    let mut normals = geometry::zeroed(source, total.normals)?;
    let (mut rest, mut before) = ((&mut positions[..], &mut uvs[..], &mut normals[..]), Counts::default());
    let jobs = counts.iter().map(|counts| {
        let context = Context { origin, before, total };
        before = before.plus(counts);
        let positions = deal(&mut rest.0, counts.positions);
        (context, Places { positions, uvs: deal(&mut rest.1, counts.uvs), normals: deal(&mut rest.2, counts.normals) })
    });
    let parse = |text: &[u8], (context, places)| parse::parse(&text::join_continued_lines(text), context, places);
    let mut blocks = text::map_ranges(source, ranges.iter().cloned().zip(jobs), parse)?;
    warn(source, ranges.iter().map(|range| range.start).zip(&blocks))?;

    let (mut colors, mut colored) = (Vec::new(), Vec::new());
    if blocks.iter().any(|block| !block.colors.is_empty()) {
        (colors, colored) = (vec![[1.0; 4]; total.positions], vec![false; total.positions]);
        let given = blocks.iter_mut().flat_map(|block| std::mem::take(&mut block.colors));
        given.for_each(|(vertex, color)| (colors[vertex as usize], colored[vertex as usize]) = (color, true));
        geometry::decode_colors(&mut colors);
        colors.iter_mut().zip(&colored).filter(|(_, colored)| !**colored).for_each(|(color, _)| *color = [1.0; 4]);
    }
    Ok((origin, Vertices { positions, uvs, normals, colors, colored }, blocks))
}

/// Reports the first of each kind of thing that was passed over.
fn warn<'a>(source: &Source, blocks: impl Iterator<Item = (usize, &'a Block)> + Clone) -> Result<()> {
    for kind in 0..parse::SKIPPED_KINDS {
        if let Some((start, fault)) =
            blocks.clone().find_map(|(start, block)| Some((start, block.skipped[kind].as_ref()?)))
        {
            source.optional::<()>(Err(text::locate(source, start, fault)))?;
        }
    }
    Ok(())
}

/// Faces come last, so a file that is cut off early looks like a point cloud.
fn check_cloud(source: &Source, vertices: &Vertices, libraries: &[String]) -> Result<()> {
    let last = source.range(source.size() - 1..source.size(), &mut Vec::new())?.to_vec();
    if !last.into_iter().any(text::is_line_end) {
        if !vertices.uvs.is_empty() || !libraries.is_empty() {
            return Err(source.error("the file is cut off: it ends within a line, before any face"));
        }
        source
            .warn("the file may be cut off: it ends within a line, before any face; its vertices are drawn as points");
    }
    Ok(())
}

fn point_cloud(Vertices { positions, mut normals, colors, .. }: Vertices) -> MeshData {
    if normals.len() != positions.len() {
        normals = Vec::new();
    }
    let indices = geometry::in_order(positions.len());
    MeshData { topology: Topology::Points, indices, positions, normals, colors, ..MeshData::default() }
}
