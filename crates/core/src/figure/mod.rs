//! What see-inside figures add to a scene: part styles, edges, section planes and a backdrop.

mod adjacency;
pub(crate) mod backdrop;
mod caps;
mod edges;
mod listing;
mod paint;
mod section;
mod smooth;
mod style;

pub(crate) use caps::caps;
pub(crate) use edges::Edges;
pub use listing::ListedPart;
pub(crate) use paint::{Painted, Painter};
pub(crate) use section::Sections;
pub(crate) use style::{Style, Styles};
