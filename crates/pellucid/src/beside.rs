//! A frame's other outputs, as NumPy and JSON files beside its picture.

use std::path::{Path, PathBuf};

use pellucid_frame::Layers;
use pellucid_io::write_file;

use crate::{Capture, Channel, Error, Output, Result, Shot};

impl Channel {
    /// The files that it goes to, beside a picture.
    pub fn paths(self, picture: &Path) -> impl Iterator<Item = PathBuf> {
        let endings: &[&str] = match self {
            Self::Color => &[],
            Self::Linear => &["linear.npy"],
            Self::Depth => &["depth.npy"],
            Self::Normal => &["normal.npy"],
            Self::Id => &["id.npy"],
            Self::Layers => &["layers.npy", "offsets.npy"],
            Self::Camera => &["camera.json"],
        };
        endings.iter().map(|ending| picture.with_extension(ending))
    }
}

impl Shot<'_> {
    /// Writes an output's [`beside`](Output::beside) files for the frame whose picture is `picture`.
    pub(crate) fn write_beside(&mut self, frame: u32, picture: &Path, output: &Output) -> Result<Vec<PathBuf>> {
        let channels: Vec<_> = output.beside.iter().copied().filter(|channel| *channel != Channel::Color).collect();
        let capture = self.capture(frame, &channels, output.alpha_threshold)?;
        let files = channels.iter().flat_map(|&channel| channel.paths(picture).zip(capture.encode(channel)));
        files.map(|(path, bytes)| Ok(write_file(&path, &bytes, &output.encoding.inputs).map(|()| path)?)).collect()
    }
}

impl Capture {
    /// The content of each of [`Channel::paths`].
    fn encode(&self, channel: Channel) -> Vec<Vec<u8>> {
        let [width, height] = self.camera.size.map(|side| side as usize);
        let floats = |depth: &[usize], values: &[f32]| {
            npy("'<f4'", &[&[height, width], depth].concat(), values.iter().map(|value| value.to_le_bytes()))
        };
        match (channel, &self.linear, &self.surfaces, &self.layers) {
            (Channel::Linear, Some(linear), ..) => vec![floats(&[4], linear.pixels().as_flattened())],
            (Channel::Depth, _, Some(surfaces), _) => vec![floats(&[], &surfaces.depth)],
            (Channel::Normal, _, Some(surfaces), _) => vec![floats(&[3], surfaces.normal.as_flattened())],
            (Channel::Id, _, Some(surfaces), _) => {
                vec![npy("'<u4'", &[height, width], surfaces.id.iter().map(|id| id.to_le_bytes()))]
            }
            (Channel::Layers, .., Some(Layers { offsets, layers })) => {
                let fields = "[('depth', '<f4'), ('id', '<u4'), ('color', '<f4', (3,)), ('alpha', '<f4')]";
                let words = layers.iter().flat_map(|layer| {
                    [layer.depth.to_bits(), layer.id].into_iter().chain(layer.color.map(f32::to_bits))
                });
                vec![
                    npy(fields, &[layers.len()], words.map(u32::to_le_bytes)),
                    npy("'<i8'", &[offsets.len()], offsets.iter().map(|offset| offset.to_le_bytes())),
                ]
            }
            (Channel::Camera, ..) => vec![crate::json_line(&self.camera).into_bytes()],
            _ => Vec::new(),
        }
    }
}

/// A file in version 1 of NumPy's format.
fn npy<const N: usize>(dtype: &str, shape: &[usize], values: impl Iterator<Item = [u8; N]>) -> Vec<u8> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    let shape: String = shape.iter().map(|side| format!("{side}, ")).collect();
    let header = format!("{{'descr': {dtype}, 'fortran_order': False, 'shape': ({shape}), }}");
    // The values start at a multiple of 64 bytes, after the header's length and its closing newline.
    let room = (MAGIC.len() + 3 + header.len()).next_multiple_of(64) - MAGIC.len() - 3;
    let mut bytes = [MAGIC, &(room as u16 + 1).to_le_bytes(), format!("{header:room$}\n").as_bytes()].concat();
    bytes.reserve(N * values.size_hint().0);
    values.for_each(|value| bytes.extend_from_slice(&value));
    bytes
}

impl Output {
    /// The files that go beside one picture.
    pub fn paths_beside(&self, picture: &Path) -> Vec<PathBuf> {
        self.beside.iter().flat_map(|channel| channel.paths(picture)).collect()
    }

    /// Finds, before any is written, a file beside a picture that must not be replaced.
    pub(crate) fn check_beside(&self, picture: &Path) -> Result<()> {
        let check = |path: &PathBuf| pellucid_io::check_destination(path, &self.encoding.inputs);
        self.paths_beside(picture).iter().try_for_each(check).map_err(|error| Error::Call(error.to_string()))
    }
}
