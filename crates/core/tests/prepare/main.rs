//! From scenes and options to frames. Every expected value comes from arithmetic.

mod cameras;
mod figures;
mod framing;
mod options;
mod parts;
mod scenes;
mod staging;
mod written;
