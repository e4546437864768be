//! Files to scenes, and pixels to files. Every quirk of a format is settled here, so nothing later checks again.
//!
//! A loader takes a [`Source`], which is its only way to the file system, and returns [`Loaded`].

mod decode;
mod error;
mod geometry;
pub mod obj;
pub mod ply;
mod source;
pub mod stl;
mod text;
mod write;

pub use decode::{FloatImage, ImageData, ImageRequest, MAX_TOTAL_TEXELS, color_keyed, load_float_image};
pub use error::{Error, ErrorKind, Result, Warning};
pub use geometry::origin_near;
pub use source::{Bundle, LoadOptions, Loaded, Source};
pub use write::{
    AnimationWriter, OutputFormat, OutputOptions, Picture, Pixels, check_destination, check_output, encode_png,
    numbered_path, remove_temporary_files, write_file, write_picture,
};
