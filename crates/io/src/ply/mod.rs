//! PLY files: text and both byte orders, with vertices, faces, triangle strips and edges.
//!
//! Each element's records are first cut into pieces, which also proves that the file holds as many as its header counts.
//! Only then is memory taken, and the pieces are read in parallel.

mod assemble;
mod faces;
mod header;
mod pieces;
mod records;
mod vertices;

use self::faces::Faces;
use self::header::Header;
use self::pieces::Splitter;
use crate::{Loaded, Result, Source, geometry};

/// Loads an open PLY file. Vertices with no faces or edges become a point cloud.
pub fn load(source: &Source) -> Result<Loaded> {
    let header = Header::read(source)?;
    let mut splitter = Splitter::new(source, &header)?;
    let missing = || source.error("the header has no vertex element");
    let vertex_count = header.elements.iter().find(|element| element.name == "vertex").ok_or_else(missing)?.count;
    let (mut vertices, mut faces, mut edges) = (None, None, None);
    for element in header.elements.iter().filter(|element| element.count > 0) {
        match element.name.as_str() {
            "vertex" if vertices.is_none() && element.count == vertex_count => {
                vertices = Some(vertices::read(source, element, &splitter.split(element)?)?);
            }
            "face" | "tristrips" if faces.is_none() => {
                faces = Some(Faces::read(source, element, &mut splitter, vertex_count)?);
            }
            "edge" if edges.is_none() => edges = Some(Faces::read(source, element, &mut splitter, vertex_count)?),
            _ => _ = splitter.split(element)?,
        }
    }
    splitter.warn_of_surplus();
    let (origin, vertices) = vertices.ok_or_else(|| source.error("it holds no vertices"))?;
    let mut node = geometry::root_node(source, origin);
    node.parts = assemble::parts(source, vertices, faces, edges, &header.textures)?;
    Ok(source.finish(geometry::scene(source, vec![node])?))
}
