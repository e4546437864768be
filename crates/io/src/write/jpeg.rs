//! JPEG on all threads.
//!
//! A restart marker resets all that an encoder carries from block to block. So strips are encoded as pictures of their
//! own, with the same tables, and joined by such markers under the first one's header.

use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;
use rayon::prelude::*;

use super::Failure;

/// The side of a block. The encoder does not subsample colour, so that is also the unit that restarts count.
const BLOCK: usize = 8;
/// The widest picture has fewer than 65536 blocks in this many rows.
const STRIP_ROWS: usize = 4 * BLOCK;

const FRAME: u8 = 0xc0;
const FIRST_RESTART: u8 = 0xd0;
const END: u8 = 0xd9;
const SCAN: u8 = 0xda;
const RESTART_INTERVAL: u8 = 0xdd;

pub(super) fn encode(size: [u32; 2], pixels: &[[u8; 3]], quality: u8) -> Result<Vec<u8>, Failure> {
    let [Ok(width), Ok(height)] = size.map(u16::try_from) else {
        return Err("a JPEG file has at most 65535 pixels a side".into());
    };
    let width = usize::from(width);
    let strip = |pixels: &[[u8; 3]]| {
        let (mut bytes, rows) = (Vec::new(), (pixels.len() / width) as u32);
        let mut encoder = JpegEncoder::new_with_quality(&mut bytes, quality);
        encoder.encode(pixels.as_flattened(), size[0], rows, ExtendedColorType::Rgb8).map(|()| bytes)
    };
    let strips = pixels.par_chunks(STRIP_ROWS * width).map(strip).collect::<Result<Vec<_>, _>>()?;

    let first = &strips[0];
    let (frame, scan) = (find(first, FRAME), find(first, SCAN));
    let data = after(first, scan);
    let interval = (width.div_ceil(BLOCK) * STRIP_ROWS / BLOCK) as u16;
    let restarts = [[0xff, RESTART_INTERVAL], 4_u16.to_be_bytes(), interval.to_be_bytes()];
    let mut file = [&first[..scan], restarts.as_flattened(), &first[scan..data]].concat();
    file[frame + 5..][..2].copy_from_slice(&height.to_be_bytes());
    for (number, strip) in strips.iter().enumerate() {
        // Each ends in a marker, which says that another follows unless it is the last.
        file.extend_from_slice(&strip[data..strip.len() - 1]);
        file.push(if number + 1 == strips.len() { END } else { FIRST_RESTART + (number % 8) as u8 });
    }
    Ok(file)
}

/// Where a segment of the encoder's own header begins.
fn find(file: &[u8], marker: u8) -> usize {
    let mut at = 2;
    while file[at + 1] != marker {
        at = after(file, at);
    }
    at
}

fn after(file: &[u8], segment: usize) -> usize {
    segment + 2 + usize::from(u16::from_be_bytes([file[segment + 2], file[segment + 3]]))
}
