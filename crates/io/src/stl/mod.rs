//! STL files: text with any number of solids, and binary with either convention for colours.

mod ascii;
mod binary;

use glam::DVec3;
use pellucid_frame::MeshData;

use crate::{Loaded, Result, Source, geometry};

/// Loads an open STL file. Its stored normals are left out, so it is shaded flat; its up is +Z.
pub fn load(source: &Source) -> Result<Loaded> {
    // Many binary files begin with "solid" too, so the length and the bytes after the header decide.
    let head = source.head()?;
    let nodes = match binary::fits_exactly(&head, source.size()) || !ascii::is_text(&head) {
        true => binary::read(source, &head)?,
        false => ascii::read(source)?,
    };
    let mut scene = geometry::scene(source, nodes)?;
    scene.up = Some(DVec3::Z);
    Ok(source.finish(scene))
}

/// Triangles that share no vertices.
fn triangle_soup(positions: Vec<[f32; 3]>) -> MeshData {
    MeshData { indices: geometry::in_order(positions.len()), positions, ..MeshData::default() }
}
