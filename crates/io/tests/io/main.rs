//! Tests of file access, pictures and the mesh formats.

mod animation;
mod data;
mod decode;
mod mtl;
mod obj;
mod output;
mod ply;
mod properties;
mod source;
mod stl;
mod support;
