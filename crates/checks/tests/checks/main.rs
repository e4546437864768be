//! Tests of frames: each is drawn by a back end and held to arithmetic, to the reference renderer or to OpenGL.

mod cases;
mod coverage;
mod environment;
mod extremes;
mod gpu;
mod invariance;
mod lines;
mod materials;
mod mips;
mod opengl;
mod order;
mod outputs;
mod properties;
mod scale;
mod tessellation;
mod ties;
