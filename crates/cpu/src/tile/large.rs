//! Large ranked triangles. They are kept whole, and shaded a block at a time as each block is resolved.

use pellucid_frame::Compare;

use super::block::{Block, Outline, any};
use super::planes::{LEAST_RANK, Planes};
use super::setup::Batch;
use super::veil::{Veil, Veils, lane_of};
use super::{Depths, Pass, Target};
use crate::order::Sorter;
use crate::plan::Purpose;
use crate::shade::{Row, Shaded, Shader, flat_color};
use crate::simd::*;

pub struct Large {
    outline: Outline,
    pub depth: Quad,
    /// The plane of its rank, and the margin.
    pub rank: Quad,
    /// The range of its rank within a block, margins included.
    thickness: f32,
    /// Its colour, if that is the same all over.
    pub flat: Option<Quad>,
    pub draw: usize,
    /// Its place in the contents.
    pub place: i32,
    /// The first quad of its record.
    record: u32,
}

#[derive(Default)]
pub struct LargeTriangles {
    pub triangles: Vec<Large>,
    records: Vec<Quad>,
    /// A bit for each block that any touches.
    pub touched: u64,
    /// Whether any needs shading, and whether any is flat.
    has_varied: bool,
    has_flat: bool,
    veils: Veils,
    /// For each of a region's sixteen blocks, nearest first: a bound on a triangle's rank there, over its number, over
    /// a bit that tells that it does not fill the block.
    keys: Vec<Lanes>,
    key_rows: usize,
}

impl LargeTriangles {
    pub fn clear(&mut self) {
        self.triangles.clear();
        self.records.clear();
        self.veils.triangles.clear();
        (self.touched, self.has_varied, self.has_flat) = (0, false, false);
    }

    /// Adds the large triangles of a batch, whose places start at `first`, unless they miss the window.
    #[inline(never)]
    pub fn add<S: Simd, const N: usize>(
        &mut self,
        pass: &Pass<N>,
        draw: usize,
        batch: &Batch<S>,
        first: usize,
        planes: &Planes,
        records: &[Quad],
    ) {
        let (planned, ranks) = (&pass.plan.draws[draw], planes.ranks(pass));
        kernel!(batch.top.simd, {
            for lane in set_bits(batch.large) {
                let (outline, place) = (
                    Outline::of::<S, N>(batch, lane, if pass.culls { batch.open[lane] } else { batch.blocks(lane) }),
                    first + lane,
                );
                if outline.touched == 0 {
                    continue;
                }
                let (record, rank) =
                    (&records[lane * planned.layout.stride()..][..planned.layout.stride()], ranks[place]);
                let flat = flat_color(pass.plan, planned, record);
                (self.has_varied, self.has_flat) = (self.has_varied | flat.is_none(), self.has_flat | flat.is_some());
                let thickness = (rank[1].abs() + rank[2].abs())
                    * if N == 1 { 3.0 } else { 3.75 + 0.25 * f32::from(pass.plan.offsets.len() > 4) }
                    + 3.0 * rank[3];
                self.veils.triangles.push(flat.map_or([[0.0; 4], [f32::INFINITY; 4]], |color| [color, [thickness; 4]]));
                self.triangles.push(Large {
                    outline,
                    depth: planes.depths[place],
                    rank,
                    thickness,
                    flat,
                    draw,
                    place: place as i32,
                    record: self.records.len() as u32,
                });
                self.records.extend_from_slice(record);
                self.touched |= outline.touched;
            }
        })
    }

    /// The bits of a key beneath its rank.
    #[inline(always)]
    fn number_mask(&self) -> i32 {
        2 * self.triangles.len().next_power_of_two() as i32 - 1
    }

    /// Sorts the triangles for all the blocks of a 16 by 16 region at once, one block in each lane.
    #[inline(never)]
    pub fn sort_region<S: Simd>(&mut self, simd: S, sorter: &mut Sorter, [left, top]: [i32; 2]) {
        grow(&mut self.keys, self.triangles.len() + 4, Lanes::default());
        let (mask, keys, triangles) = (self.number_mask(), &mut self.keys[..], &self.triangles[..]);
        self.key_rows = kernel!(simd, {
            let (column, row) = (simd.lanes() & 3, simd.lanes() >> 2);
            let (x, y) = (column.float().fma(4.0, left as f32 + 1.5), row.float().fma(4.0, top as f32 + 1.5));
            let (bit, mut count) = (simd.i(1) << ((row << 3) + column), 0);
            for (number, triangle) in triangles.iter().enumerate() {
                let Outline { touched, filled, .. } = triangle.outline;
                let [touched, filled] =
                    each!(k < 2, ([touched, filled][k] >> (top / 4 * 8 + left / 4)) as i32 & 0x0f0f_0f0f);
                let [start, across, down, _] = triangle.rank;
                let nearest = x.fma(across, y.fma(down, start + triangle.thickness / 2.0)).at_least(LEAST_RANK);
                let key = (nearest.bits() & !mask) | (2 * number as i32 - (bit & filled).simd_eq(0).to_vector());
                keys[count].0 = key.only((bit & touched).simd_gt(0)).into();
                count += usize::from(touched != 0);
            }
            count
        });
        sorter.sort::<S, 1>(simd, &mut self.keys, self.key_rows);
        if self.has_flat {
            self.veils.fold(simd, &self.keys[..self.key_rows], mask);
        }
    }

    /// That of a block of the region that was sorted last.
    #[inline(always)]
    pub fn veil(&self, block: usize) -> Veil {
        if self.has_flat && self.touched >> block & 1 != 0 { self.veils.of(block) } else { Veil::NONE }
    }
}

/// One large triangle in one block.
#[derive(Clone, Copy, Default)]
pub struct BlockRow {
    /// Its number among the large triangles.
    pub number: u32,
    /// No rank here, with its margin, is above this; nor is any of the rows that follow.
    pub bound: f32,
    /// Its greatest rank here, with its margin, is at least this.
    least: f32,
    /// Its place among the masks. The first are those of a row that covers every sample.
    masks: u32,
    /// Its place among the shaded rows, unless its colour is flat.
    pub shaded: u32,
}

impl BlockRow {
    /// No rank of its triangle here, less its margin, is below this.
    #[inline(always)]
    pub fn farthest(&self, triangle: &Large) -> f32 {
        self.least - triangle.thickness
    }
}

/// The large triangles of one block, shaded.
pub struct BlockRows<S: Simd> {
    rows: Vec<BlockRow>,
    count: usize,
    /// For each sample, the pixels in which a row covers it.
    masks: Vec<M<S>>,
    /// The rows that have masks of their own.
    partial: Vec<u32>,
    to_shade: Vec<Row<S>>,
    pub shaded: Vec<Shaded<S>>,
    /// The draw of each stretch of rows to shade, and where the stretch starts.
    stretches: Vec<(usize, usize)>,
}

impl<S: Simd> BlockRows<S> {
    pub fn new() -> Self {
        Self {
            rows: Vec::new(),
            count: 0,
            masks: Vec::new(),
            partial: Vec::new(),
            to_shade: Vec::new(),
            shaded: Vec::new(),
            stretches: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn rows(&self) -> &[BlockRow] {
        &self.rows[..self.count]
    }

    /// Each row with the one after it, which for the last has a bound behind everything.
    #[inline(always)]
    pub fn with_next(&self) -> impl Iterator<Item = (&BlockRow, &BlockRow)> {
        self.rows[..=self.count].array_windows().map(|[row, next]| (row, next))
    }

    #[inline(always)]
    pub fn covered<const N: usize>(&self, row: &BlockRow) -> &[M<S>; N] {
        &self.masks.as_chunks().0[row.masks as usize]
    }

    /// Finds and shades the rows of a block of the region that was sorted last, but for the first `skipped`.
    #[inline(always)]
    pub fn fill<const N: usize>(
        &mut self,
        pass: &Pass<N>,
        large: &LargeTriangles,
        target: &Target<S>,
        block: &Block<S>,
        skipped: usize,
        shader: &mut Shader<S>,
    ) {
        let simd = block.x.simd;
        if large.touched >> block.number & 1 == 0
            || large.keys[..large.key_rows].get(skipped).is_none_or(|keys| keys.0[lane_of(block.number)] == 0)
        {
            self.count = 0;
            return;
        }
        if self.rows.len() <= large.key_rows {
            self.make_room(simd, 2 * large.key_rows + 2);
        }
        let mut end = self.find(pass, large, target, block, skipped);
        while let Some((draw, start)) = self.stretches.pop() {
            shader.shade(
                &pass.job(&pass.plan.draws[draw], &large.records),
                &self.to_shade[start..end],
                &mut self.shaded[start..end],
            );
            end = start;
        }
        if pass.discards && pass.plan.purpose != Purpose::Probe {
            self.discard::<N>(simd, large);
        }
    }

    #[cold]
    fn make_room(&mut self, simd: S, room: usize) {
        self.rows.resize(room, BlockRow::default());
        self.masks.resize(4 * room, M::splat(simd, true));
        self.partial.resize(room, 0);
        self.to_shade.resize(room, Row::blank(simd));
        self.shaded.resize(room, Shaded::blank(simd));
    }

    /// Lists the rows that cover a sample and pass the depth test, and returns how many of them need shading.
    ///
    /// Which rows are filled and which turn out empty is hard to predict, so no loop here branches on it.
    #[inline(never)]
    fn find<const N: usize>(
        &mut self,
        pass: &Pass<N>,
        large: &LargeTriangles,
        target: &Target<S>,
        block: &Block<S>,
        skipped: usize,
    ) -> usize {
        let (simd, mask) = (block.x.simd, large.number_mask());
        let (lane, func) = (lane_of(block.number), pass.early_test(target, block));
        let (rows, partial, masks) = (&mut self.rows[..], &mut self.partial[..], self.masks.as_chunks_mut::<N>().0);
        let (to_shade, stretches, triangles) = (&mut self.to_shade[..], &mut self.stretches, &large.triangles[..]);
        let counts = kernel!(simd, {
            let (mut count, mut partials, needs_masks) = (0, 0, i32::from(pass.discards || func != Compare::Always));
            for (keys, row) in large.keys[skipped..large.key_rows].iter().zip(&mut *rows) {
                let key = keys.0[lane % LANES];
                if key == 0 {
                    break;
                }
                let [bound, least] = [f32::from_bits((key | mask) as u32), f32::from_bits((key & !mask) as u32)];
                *row = BlockRow { number: (key & mask) as u32 / 2, bound, least, masks: 0, shaded: 0 };
                partial[partials] = count as u32;
                (partials, count) = (partials + ((needs_masks | key) & 1) as usize, count + 1);
            }
            masks[0] = [M::splat(simd, true); N];
            for ((&row, masks), place) in partial[..partials].iter().zip(&mut masks[1..]).zip(1..) {
                let row = &mut rows[row as usize];
                let triangle = &triangles[row.number as usize];
                let mut covered = triangle.outline.covers(block);
                if func != Compare::Always {
                    covered =
                        Depths::on(pass, &triangle.depth, block).passing(func, covered, target.depths(block.number));
                }
                (*masks, row.masks) = (covered, place | u32::from(any(covered) | !large.has_varied).wrapping_sub(1));
            }
            if !large.has_varied {
                return (count, 0);
            }
            let (mut kept, mut shaded, mut last_draw, x, y) = (0, 0, usize::MAX, block.x.float(), block.y.float());
            for number in 0..count {
                let row = rows[number];
                let (triangle, shows) = (&triangles[row.number as usize], usize::from(row.masks != u32::MAX));
                rows[kept] = BlockRow { shaded: shaded as u32, ..row };
                kept += shows;
                if triangle.flat.is_none() {
                    if std::mem::replace(&mut last_draw, triangle.draw) != triangle.draw {
                        stretches.push((triangle.draw, shaded));
                    }
                    let out = &mut to_shade[shaded];
                    (out.x, out.y, out.shared) = (x, y, Some(triangle.record));
                    shaded += shows;
                }
            }
            (kept, shaded)
        });
        (self.count, self.rows[counts.0].bound) = (counts.0, f32::NEG_INFINITY);
        counts.1
    }

    /// Uncovers what failed the alpha test.
    #[inline(never)]
    fn discard<const N: usize>(&mut self, simd: S, large: &LargeTriangles) {
        kernel!(simd, {
            for row in self.rows[..self.count].iter().filter(|row| large.triangles[row.number as usize].flat.is_none())
            {
                for mask in &mut self.masks.as_chunks_mut::<N>().0[row.masks as usize] {
                    *mask &= self.shaded[row.shaded as usize].kept;
                }
            }
        })
    }

    /// A row's colour, as its draw composes it.
    #[inline(always)]
    pub fn color(&self, simd: S, row: &BlockRow, triangle: &Large) -> [F<S>; 4] {
        match &triangle.flat {
            Some(color) => each!(k < 4, simd.f(color[k])),
            None => self.shaded[row.shaded as usize].color,
        }
    }
}
