//! Tests of the glTF loader, on generated files and, given `PELLUCID_DATA`, on public ones.

mod animation;
mod bad_input;
mod compression;
mod data;
mod files;
mod fixture;
mod geometry;
mod materials;
mod mutation;
mod nodes;
