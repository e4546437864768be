//! Joins the layers that the threads found in their tiles into those of the picture.

use pellucid_frame::{Layer, Layers, on_huge_pages};
use rayon::prelude::*;

use crate::grid::{Part, TILE, TILE_PIXELS, tiles};
use crate::order::Findings;

/// The most layers in a chunk, unless one tile has more. Chunks double up to this, so a small picture takes little.
const CHUNK: usize = 1 << 20;

/// What one thread found.
#[derive(Default)]
pub struct Found {
    chunks: Vec<Vec<Layer>>,
    /// How much of the last is taken.
    used: usize,
    tiles: Vec<FoundTile>,
}

struct FoundTile {
    origin: [usize; 2],
    chunk: usize,
    /// Where each row's layers start in the chunk, and where the last's end.
    starts: [usize; TILE + 1],
}

impl Found {
    /// Keeps a tile's layers pixel by pixel, and returns how many each pixel has.
    pub fn keep(&mut self, part: Part, findings: &Findings) -> [u64; TILE_PIXELS] {
        let room = self.chunks.last().map_or(0, Vec::len);
        if self.chunks.is_empty() || self.used + findings.len() > room {
            self.chunks.push(on_huge_pages(bytemuck::zeroed_vec((2 * room).min(CHUNK).max(findings.len()))));
            self.used = 0;
        }
        let (chunk, mut counts, mut starts) = (self.chunks.len() - 1, [0; TILE_PIXELS], [self.used; TILE + 1]);
        for y in 0..TILE {
            for x in 0..if (y as i32) < part.window.end[1] { part.window.end[0] as usize } else { 0 } {
                let layers = findings.layers([x, y]);
                self.chunks[chunk][self.used..][..layers.len()].copy_from_slice(layers);
                (counts[y * TILE + x], self.used) = (layers.len() as u64, self.used + layers.len());
            }
            starts[y + 1] = self.used;
        }
        self.tiles.push(FoundTile { origin: part.origin, chunk, starts });
        counts
    }
}

/// `offsets` has a zero, and then each pixel's count.
pub fn join(size: [u32; 2], mut offsets: Vec<u64>, found: &[Found]) -> Layers {
    let [columns, rows] = tiles(size);
    let mut tiles = vec![None; columns * rows];
    for (found, tile) in found.iter().flat_map(|found| found.tiles.iter().map(move |tile| (found, tile))) {
        tiles[tile.origin[1] / TILE * columns + tile.origin[0] / TILE] =
            Some((&found.chunks[tile.chunk], &tile.starts));
    }
    let pieces = |y: usize| {
        let in_row = tiles[y / TILE * columns..][..columns].iter().flatten();
        in_row.map(move |(chunk, starts)| &chunk[starts[y % TILE]..starts[y % TILE + 1]])
    };
    let lengths: Vec<usize> = (0..size[1] as usize).into_par_iter().map(|y| pieces(y).map(<[_]>::len).sum()).collect();
    let mut layers = on_huge_pages(bytemuck::zeroed_vec(lengths.iter().sum()));
    let (mut rest, mut end, mut lines) = (&mut layers[..], 0, Vec::new());
    for &length in &lengths {
        lines.extend(rest.split_off_mut(..length).map(|line| (end, line)));
        end += length as u64;
    }
    let counts = offsets[1..].par_chunks_mut((size[0] as usize).max(1));
    lines.into_par_iter().zip(counts).enumerate().for_each(|(y, ((mut end, mut line), counts))| {
        for count in counts {
            end += *count;
            *count = end;
        }
        for piece in pieces(y) {
            line[..piece.len()].copy_from_slice(piece);
            line = &mut line[piece.len()..];
        }
    });
    Layers { offsets, layers }
}
