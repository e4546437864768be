//! Tests of frames: each is drawn by a back end and held to arithmetic, to the reference renderer or to OpenGL.

mod environment;
mod mips;
