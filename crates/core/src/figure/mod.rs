//! What see-inside figures add to a scene: part styles, edges, section planes and a backdrop.

mod adjacency;
pub(crate) mod backdrop;
mod edges;
mod paint;
pub(crate) mod section;
mod style;

pub(crate) use edges::Edges;
pub(crate) use paint::{Painted, Painter};
pub(crate) use style::{Style, Styles, distinct_color};
