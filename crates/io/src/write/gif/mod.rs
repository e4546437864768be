//! Animated GIF that does not flicker.
//!
//! A palette for each frame, or error diffusion, makes still areas shimmer. So frames wait in a temporary file until one
//! palette has seen them all, and the dither depends only on a pixel's colour and place.

mod palette;

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufReader, BufWriter, Seek, Write};
use std::path::Path;

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use rayon::prelude::*;

use self::palette::{CLEAR, Histogram, Palette};
use super::{Failure, OutputOptions, Picture, encode_png};

/// In hundredths of a second. Browsers slow a shorter delay down to a tenth of a second.
const SHORTEST_DELAY: f64 = 2.0;

pub(in crate::write) struct GifWriter {
    file: File,
    size: [u16; 2],
    fps: f64,
    histogram: Histogram,
    /// The frames so far, as one PNG after another, and where each starts.
    spool: File,
    starts: Vec<u64>,
}

impl GifWriter {
    pub fn new(file: File, path: &Path, [width, height]: [u32; 2], fps: f64) -> Result<Self, Failure> {
        let side = |side| u16::try_from(side).map_err(|_| "a GIF has at most 65535 pixels a side");
        let spool = tempfile::tempfile_in(crate::source::folder_of(path))?;
        let size = [side(width)?, side(height)?];
        Ok(Self { file, size, fps, histogram: Histogram::new(), spool, starts: Vec::new() })
    }

    pub fn push(&mut self, picture: Picture<'_>) -> Result<(), Failure> {
        let pixels = picture.rgba8();
        let encode = || encode_png(Picture::srgb(picture.size, &pixels), &OutputOptions::default());
        let ((), png) = rayon::join(|| self.histogram.add(&pixels), encode);
        self.starts.push(self.spool.stream_position()?);
        Ok(self.spool.write_all(&png?)?)
    }

    pub fn finish(self) -> Result<(), Failure> {
        let palette = Palette::new(&self.histogram);
        let [width, height] = self.size;
        let mut encoder = Encoder::new(BufWriter::new(&self.file), width, height, &palette.table())?;
        encoder.set_repeat(Repeat::Infinite)?;
        let time = |frame: usize| (frame as f64 * (100.0 / self.fps).max(SHORTEST_DELAY)).round();
        let mut shown: Vec<u8> = Vec::new();
        let mut next = self.dithered(0, &palette)?;
        for number in 0..self.starts.len() {
            let mut frame = Frame { width, height, transparent: Some(CLEAR), ..Frame::default() };
            frame.delay = (time(number + 1) - time(number)) as u16;
            let mut indices = next.clone();
            if self.histogram.has_clear_pixels() {
                frame.dispose = DisposalMethod::Background;
            } else {
                // What has not changed shows through from the frame before, which packs far smaller.
                indices.iter_mut().zip(&shown).filter(|(new, old)| *new == *old).for_each(|(new, _)| *new = CLEAR);
                frame.dispose = DisposalMethod::Keep;
            }
            frame.buffer = Cow::Owned(indices);
            let (written, after) = rayon::join(|| encoder.write_frame(&frame), || self.dithered(number + 1, &palette));
            written?;
            shown = std::mem::replace(&mut next, after?);
        }
        Ok(encoder.into_inner()?.flush()?)
    }

    /// A frame's palette indices; none after the last frame.
    fn dithered(&self, number: usize, palette: &Palette<'_>) -> Result<Vec<u8>, Failure> {
        let Some(&start) = self.starts.get(number) else { return Ok(Vec::new()) };
        (&self.spool).seek(std::io::SeekFrom::Start(start))?;
        let [width, height] = self.size.map(usize::from);
        let mut pixels = vec![[0; 4]; width * height];
        png::Decoder::new(BufReader::new(&self.spool)).read_info()?.next_frame(pixels.as_flattened_mut())?;
        let mut indices = vec![0; pixels.len()];
        let rows = indices.par_chunks_mut(width).zip(pixels.par_chunks(width)).enumerate();
        rows.for_each(|(y, (indices, pixels))| palette.dither_row(y, pixels, indices));
        Ok(indices)
    }
}
