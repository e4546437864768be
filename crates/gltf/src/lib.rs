//! glTF 2.0 and GLB files to scenes.
//!
//! Loading has two stages. The first reads only the JSON: it picks the nodes, primitives, materials and images that the
//! chosen scene and variant use, and checks their sizes against the [`limits`]. The second decodes just those, with
//! geometry and images in parallel.
//!
//! ```
//! use pellucid_io::{LoadOptions, Source};
//!
//! let json = r#"{"asset": {"version": "2.0"}, "nodes": [{"name": "pivot", "translation": [0, 2, 0]}]}"#;
//! let source = Source::from_bytes("pivot.gltf", json, &LoadOptions::default())?;
//! let scene = pellucid_gltf::load(&source)?.scene;
//! assert_eq!(scene.nodes[0].transform.translation.y, 2.0);
//! # Ok::<(), pellucid_io::Error>(())
//! ```

mod accessor;
mod animation;
mod assemble;
mod buffers;
mod container;
mod draco;
mod extensions;
mod fault;
mod geometry;
mod ktx2;
pub mod limits;
mod material;
mod meshopt;
mod node;
mod plan;
mod schema;
mod textures;
mod tree;
mod uri;

use pellucid_core::Scene;
use pellucid_io::{Loaded, Source};
use rayon::prelude::*;

use crate::buffers::Buffers;
use crate::container::Container;
use crate::fault::Result;
use crate::limits::Allowance;
use crate::plan::Plan;
use crate::textures::Textures;

/// Loads an open glTF or GLB file. Its content tells which of the two it is.
pub fn load(source: &Source) -> pellucid_io::Result<Loaded> {
    read_scene(source).map(|scene| source.finish(scene)).map_err(|fault| fault.into_error(source))
}

fn read_scene(source: &Source) -> Result<Scene> {
    let bytes = source.bytes()?;
    let Container { document, binary } = Container::parse(&bytes)?;
    extensions::check(&document, source)?;
    let plan = Plan::new(&document, source.options())?;
    let buffers = Buffers::load(&document, binary, source)?;
    let allowance = Allowance::for_input(source.size() + buffers.external_size());
    plan.check_size(&buffers, &allowance)?;

    let (shapes, textures) = rayon::join(
        || in_parallel(&plan.geometries, |wanted| geometry::load(wanted, &buffers)),
        || Textures::load(&plan, &buffers, source),
    );
    assemble::scene(&plan, &shapes?, &textures?, &buffers, &allowance, source)
}

/// Maps items of uneven cost on all threads. Of several failures the first in order wins, so messages never vary.
fn in_parallel<T: Sync, U: Send>(items: &[T], map: impl Fn(&T) -> Result<U> + Send + Sync) -> Result<Vec<U>> {
    items.par_iter().with_max_len(1).map(map).collect::<Vec<_>>().into_iter().collect()
}
