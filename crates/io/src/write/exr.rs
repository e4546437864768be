//! OpenEXR with ZIP compression. The library lays the file out; its blocks are packed here, on all threads.

use std::io::{Cursor, Write};

use exr::block::chunk::{Chunk, CompressedBlock, CompressedScanLineBlock};
use exr::block::writer::ChunksWriter;
use exr::meta::BlockDescription;
use exr::meta::header::{Header, LayerAttributes};
use exr::prelude::{ChannelDescription, Compression, LineOrder, SampleType};
use flate2::write::ZlibEncoder;
use rayon::prelude::*;

use super::{Failure, Picture};

const COMPRESSION: Compression = Compression::ZIP16;
/// The format orders channels by name. Each is here with its place in a pixel.
const CHANNELS: [(&str, usize); 4] = [("A", 3), ("B", 2), ("G", 1), ("R", 0)];

pub(super) fn encode(picture: Picture<'_>) -> Result<Vec<u8>, Failure> {
    let ([width, height], rows) = (picture.size.map(|side| side as usize), COMPRESSION.scan_lines_per_block());
    let block = |top: usize| {
        let mut values = Vec::with_capacity(4 * width * rows);
        for y in top..height.min(top + rows) {
            let row: Vec<_> = (y * width..(y + 1) * width).map(|index| picture.premultiplied(index)).collect();
            for (_, channel) in CHANNELS {
                values.extend(row.iter().map(|pixel| pixel[channel].to_le_bytes()));
            }
        }
        let block =
            CompressedScanLineBlock { y_coordinate: top as i32, compressed_pixels_le: zip(values.into_flattened())? };
        Ok(Chunk { layer_index: 0, compressed_block: CompressedBlock::ScanLine(block) })
    };
    let chunks = (0..height).into_par_iter().step_by(rows).map(block).collect::<Result<Vec<_>, Failure>>()?;

    let channels = CHANNELS.iter().map(|(name, _)| ChannelDescription::named(*name, SampleType::F32)).collect();
    let header = Header::new("".into(), (width, height), channels)
        .with_encoding(COMPRESSION, BlockDescription::ScanLines, LineOrder::Increasing)
        .with_attributes(LayerAttributes::default());
    let mut file = Vec::new();
    exr::block::write(Cursor::new(&mut file), [header].into_iter().collect(), true, |_, writer| {
        chunks.into_iter().enumerate().try_for_each(|(index, chunk)| writer.write_chunk(index, chunk))
    })?;
    Ok(file)
}

/// Deflates the steps between the even bytes and then the odd ones. A block that would not shrink is stored as it is.
fn zip(block: Vec<u8>) -> Result<Vec<u8>, Failure> {
    let pairs = || block.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair));
    // The format leaves the first byte as it is, which is its step from 128.
    let mut sorted = vec![128];
    sorted.extend(pairs().map(|pair| pair as u8));
    sorted.extend(pairs().map(|pair| (pair >> 8) as u8));
    let steps: Vec<_> =
        sorted[1..].iter().zip(&sorted).map(|(byte, before)| byte.wrapping_sub(*before) ^ 128).collect();
    let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(&steps)?;
    let packed = encoder.finish()?;
    Ok(if packed.len() < block.len() { packed } else { block })
}
