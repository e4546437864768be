//! Large ranked triangles. They are kept whole, and shaded a block at a time as each block is resolved.

use fearless_simd::i32x4;
use pellucid_frame::Compare;

use super::setup::Batch;
use super::spans::{COVERED, EVERY_BYTE, coverage, coverage_of, cut_one};
use super::{BACK_FACING, Block, Pass, Record, TILE, Target, passes_depth};
use crate::order::Sorter;
use crate::plan::{LEAST_DEPTH, MARGIN_OF_RANK, Purpose, Rank, Route};
use crate::shade::{Row, Shaded, Shader, flat_color};
use crate::simd::*;

pub struct Large {
    /// Its spans on each row.
    from: [i32; TILE],
    to: [i32; TILE],
    /// A bit for each block in which it covers any sample, and all.
    touched: u64,
    filled: u64,
    /// The plane of its rank, and the margin.
    pub rank: Quad,
    /// How far the rank strays from its value at a block's centre, margin included.
    pub spread: f32,
    /// What keeps its rank above 0.
    pub least_rank: f32,
    /// Its colour, if that is the same all over.
    pub flat: Option<Quad>,
    pub draw: usize,
    /// Its place in the contents.
    pub place: i32,
}

#[derive(Default)]
pub struct LargeTriangles {
    pub triangles: Vec<Large>,
    pub records: Vec<Record>,
    /// A bit for each block that any touches.
    pub touched: u64,
    /// For each of a region's sixteen blocks, nearest first: a bound on a triangle's rank there, over its number.
    keys: Vec<Lanes>,
    key_rows: usize,
}

impl LargeTriangles {
    pub fn clear(&mut self) {
        self.triangles.clear();
        self.records.clear();
        self.touched = 0;
    }

    /// Adds one triangle of a batch, unless it misses the window.
    #[inline(never)]
    pub fn add<S: Simd, const N: usize>(
        &mut self,
        pass: &Pass<N>,
        draw: usize,
        batch: &Batch<S>,
        lane: usize,
        record: &Record,
        place: usize,
    ) {
        let simd = batch.top.simd;
        kernel!(simd, {
            let (mut from, mut to, mut touched, mut filled) = ([0; TILE], [0; TILE], 0, 0);
            let (first_row, end_row) = (batch.top[lane] as usize, (batch.top[lane] + batch.rows[lane]) as usize);
            for top in (first_row / LANES * LANES..end_row).step_by(LANES) {
                let spans = cut_one(pass, batch, lane, top as i32);
                spans.from.store_slice(&mut from[top..top + LANES]);
                spans.to.store_slice(&mut to[top..top + LANES]);
                let any = block_bits(spans.any[0] >> 2, (spans.any[1] + 3) >> 2);
                let not_all = !block_bits((spans.all[0] + 3) >> 2, spans.all[1] >> 2);
                let rows: [i32; LANES] = (any | (not_all << 8)).into();
                for (strip, [a, b, c, d]) in rows.as_chunks().0.iter().enumerate() {
                    let (bits, shift) = (a | b | c | d, 8 * (top / 4 + strip));
                    (touched, filled) =
                        (touched | u64::from(bits as u8) << shift, filled | u64::from(!(bits >> 8) as u8) << shift);
                }
            }
            if touched == 0 {
                return;
            }
            let planned = &pass.plan.draws[draw];
            let (rank, least_rank) = match planned.route {
                Route::Ranked(Rank::Depth) => (record.depth, LEAST_DEPTH),
                _ => ([batch.rank[lane], 0.0, 0.0, batch.rank[lane] * MARGIN_OF_RANK], batch.rank[lane]),
            };
            let spread = (rank[1].abs() + rank[2].abs()) * if N == 1 { 1.5 } else { 2.0 } + 1.5 * rank[3];
            let flat = flat_color(
                pass.plan,
                planned,
                each!(k < 3, (record.corners[k][3].to_bits() as i32 & !BACK_FACING) as usize),
            );
            self.triangles.push(Large {
                from,
                to,
                touched,
                filled,
                rank,
                spread,
                least_rank,
                flat,
                draw,
                place: place as i32,
            });
            self.records.push(*record);
            self.touched |= touched;
        })
    }

    /// The bits of a key that hold a triangle's number.
    #[inline(always)]
    fn number_mask(&self) -> i32 {
        self.triangles.len().next_power_of_two() as i32 - 1
    }

    /// Sorts the triangles for all the blocks of a 16 by 16 region at once, one block in each lane.
    #[inline(never)]
    pub fn sort_region<S: Simd>(&mut self, simd: S, sorter: &mut Sorter, [left, top]: [usize; 2]) {
        grow(&mut self.keys, self.triangles.len() + 4, Lanes::default());
        let (mask, keys, triangles) = (self.number_mask(), &mut self.keys[..], &self.triangles[..]);
        self.key_rows = kernel!(simd, {
            let (column, row) = (simd.lanes() & 3, simd.lanes() >> 2);
            let (x, y) = (column.float().fma(4.0, left as f32 + 1.5), row.float().fma(4.0, top as f32 + 1.5));
            let (bit, mut count) = (simd.i(1) << ((row << 3) + column), 0);
            for (number, triangle) in triangles.iter().enumerate() {
                let touched = (triangle.touched >> (top / 4 * 8 + left / 4)) as i32 & 0x0f0f_0f0f;
                let [start, across, down, _] = triangle.rank;
                let nearest = x.fma(across, y.fma(down, start + triangle.spread)).at_least(triangle.least_rank);
                keys[count].0 = ((nearest.bits() & !mask) | number as i32).only((bit & touched).simd_gt(0)).into();
                count += usize::from(touched != 0);
            }
            count
        });
        sorter.sort::<S, 1>(simd, &mut self.keys, self.key_rows);
    }
}

/// The bits from `start` to just before `end`, which are at most 8.
#[inline(always)]
fn block_bits<S: Simd>(start: I<S>, end: I<S>) -> I<S> {
    let one = start.simd.i(1);
    ((one << end) - 1) & !((one << start) - 1)
}

/// One large triangle in one block.
#[derive(Clone, Copy, Default)]
pub struct BlockRow {
    /// Its number among the large triangles.
    pub number: usize,
    /// No rank here, with its margin, is above this; nor is any of the rows that follow.
    pub bound: f32,
    /// Whether it covers every sample.
    pub is_filled: bool,
    /// Its place among the shaded rows, unless its colour is flat.
    pub shaded: usize,
}

/// The large triangles of one block, shaded.
pub struct BlockRows<S: Simd> {
    rows: Vec<BlockRow>,
    count: usize,
    /// For each row that is not filled, its `COVERED` bits.
    pub coverage: Vec<I<S>>,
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
            coverage: Vec::new(),
            to_shade: Vec::new(),
            shaded: Vec::new(),
            stretches: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn rows(&self) -> &[BlockRow] {
        &self.rows[..self.count]
    }

    pub fn clear(&mut self) {
        self.count = 0;
    }

    /// Finds and shades the rows of a block of the region that was sorted last.
    pub fn fill<const N: usize>(
        &mut self,
        pass: &Pass<N>,
        large: &LargeTriangles,
        target: &Target,
        block: &Block<S>,
        shader: &mut Shader<S>,
    ) {
        let simd = block.x.simd;
        if self.rows.len() < large.key_rows {
            let room = 2 * large.key_rows;
            self.rows.resize(room, BlockRow::default());
            self.coverage.resize(room, simd.i(0));
            self.to_shade.resize(room, Row { record: simd.i(0), x: simd.f(0.0), y: simd.f(0.0) });
            self.shaded.resize(room, Shaded::blank(simd));
        }
        let mut end = self.find(pass, large, target, block);
        let mut may_discard = false;
        while let Some((draw, start)) = self.stretches.pop() {
            let draw = &pass.plan.draws[draw];
            shader.shade(&pass.job(draw, &large.records), &self.to_shade[start..end], &mut self.shaded[start..end]);
            (end, may_discard) = (start, may_discard || draw.draw.state.alpha_test.is_some());
        }
        if may_discard && pass.plan.purpose != Purpose::Probe {
            self.discard(simd, large);
        }
    }

    /// Lists the rows that cover a sample and pass the depth test, and returns how many of them need shading.
    #[inline(never)]
    fn find<const N: usize>(
        &mut self,
        pass: &Pass<N>,
        large: &LargeTriangles,
        target: &Target,
        block: &Block<S>,
    ) -> usize {
        let (simd, mask, [left, top]) = (block.x.simd, large.number_mask(), block.corner);
        let (lane, bit) = (top / 4 % 4 * 4 + left / 4 % 4, 1 << (top / 4 * 8 + left / 4));
        kernel!(simd, {
            let (x, y, columns) = (block.x.float(), block.y.float(), (block.x * EVERY_BYTE) | COVERED);
            let stored = if target.has_depth { target.depths::<S, N>(block.x, block.y) } else { [x; N] };
            let (mut count, mut to_shade, mut last_draw) = (0, 0, usize::MAX);
            for keys in &large.keys[..large.key_rows] {
                let key = keys.0[lane % LANES];
                if key == 0 {
                    break;
                }
                let number = (key & mask) as usize;
                let triangle = &large.triangles[number];
                let mut is_filled = triangle.filled & bit != 0;
                let func = if target.has_depth { pass.plan.draws[triangle.draw].depth_func } else { Compare::Always };
                if !is_filled || func != Compare::Always {
                    let mut covered = coverage(
                        columns,
                        by_row(simd, &triangle.from[top..top + 4]),
                        by_row(simd, &triangle.to[top..top + 4]),
                    );
                    if func != Compare::Always {
                        let plane = each!(k < 4, simd.f(large.records[number].depth[k]));
                        let depths = pass.depths(plane, x, y);
                        covered &= coverage_of(each!(s < N, passes_depth(func, depths[s], plane[3], stored[s])));
                        if covered.simd_eq(0).all_true() {
                            continue;
                        }
                        is_filled = covered.simd_eq(if N == 1 { 0x80 } else { COVERED }).all_true();
                    }
                    self.coverage[count] = covered;
                }
                self.rows[count] =
                    BlockRow { number, bound: f32::from_bits((key | mask) as u32), is_filled, shaded: to_shade };
                count += 1;
                if triangle.flat.is_none() {
                    if std::mem::replace(&mut last_draw, triangle.draw) != triangle.draw {
                        self.stretches.push((triangle.draw, to_shade));
                    }
                    self.to_shade[to_shade] = Row { record: simd.i(number as i32), x, y };
                    to_shade += 1;
                }
            }
            self.count = count;
            to_shade
        })
    }

    /// Uncovers what failed the alpha test.
    #[inline(never)]
    fn discard(&mut self, simd: S, large: &LargeTriangles) {
        kernel!(simd, {
            for (row, coverage) in self.rows[..self.count].iter_mut().zip(&mut self.coverage) {
                if large.triangles[row.number].flat.is_none() {
                    *coverage =
                        if row.is_filled { simd.i(COVERED) } else { *coverage }.only(self.shaded[row.shaded].kept);
                    row.is_filled = false;
                }
            }
        })
    }

    /// A row's colour, as its draw composes it.
    #[inline(always)]
    pub fn color(&self, simd: S, row: &BlockRow, triangle: &Large) -> [F<S>; 4] {
        match &triangle.flat {
            Some(color) => each!(k < 4, simd.f(color[k])),
            None => self.shaded[row.shaded].color,
        }
    }
}

/// Four words, each in the four lanes of its row of a block.
#[inline(always)]
fn by_row<S: Simd>(simd: S, words: &[i32]) -> I<S> {
    let choice = (simd.lanes() >> 2) * 0x0404_0404 + 0x0302_0100;
    I::block_splat(i32x4::from_slice(simd, words)).swizzle_dyn_within_blocks(choice.to_bytes())
}
