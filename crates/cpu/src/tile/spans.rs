//! Coverage of small and thin triangles: for each row, exactly which columns each sample is inside.
//!
//! A span's first columns are one word with a byte for each sample, and so are the columns just past its last. A pixel's
//! column less each of those, with the top bit of every byte to borrow from, gives the coverage of all four at once.

use fearless_simd::i8x64;

use super::setup::{Batch, Edge};
use super::{Pass, TILE};
use crate::simd::*;

/// The bit of each byte that says that its sample is covered.
pub const COVERED: i32 = 0x8080_8080_u32 as i32;
/// Multiplies a byte into all four.
pub const EVERY_BYTE: i32 = 0x0101_0101;
/// Longer spans are cut into several.
pub const LONGEST: usize = 8;

const CAPACITY: usize = LANES * TILE * TILE / LONGEST + LANES;

/// Where an edge crosses each row. The first column past the crossing is `start[s] + y * step`, rounded down.
#[derive(Clone, Copy)]
struct Crossings<S: Simd, const N: usize> {
    start: [F<S>; N],
    step: F<S>,
}

/// Sixteen triangles' left edges, right edges, and those that may be either.
#[derive(Clone, Copy)]
struct Sides<S: Simd, const N: usize> {
    edges: [Crossings<S, N>; 3],
    /// Hugely positive where the third is a left edge, and else hugely negative.
    third: F<S>,
}

/// `-1 / a`. A level edge counts as a left one.
#[inline(always)]
fn slope<S: Simd>(edge: &Edge<S>) -> F<S> {
    -1.0 / (edge.a.float() + 1e-9)
}

impl<S: Simd, const N: usize> Sides<S, N> {
    #[inline(always)]
    fn new(edges: &[Edge<S>; 3]) -> Self {
        let crossings = each!(k < 3, {
            // Adding a half keeps a crossing clear of whole numbers, by more than rounding can move it.
            let slope = slope(&edges[k]);
            Crossings {
                start: each!(s < N, (edges[k].c[s].float() + 0.5).fma(slope, 1.0)),
                step: edges[k].b.float() * slope,
            }
        });
        Self { edges: crossings, third: ((edges[2].a & i32::MIN) | 1e9_f32.to_bits() as i32).as_float() }
    }

    #[inline(always)]
    fn of_lane(&self, lane: usize) -> Self {
        let (simd, edges) = (self.third.simd, &self.edges);
        let edges = each!(
            k < 3,
            Crossings { start: each!(s < N, simd.f(edges[k].start[s][lane])), step: simd.f(edges[k].step[lane]) }
        );
        Self { edges, third: simd.f(self.third[lane]) }
    }

    #[inline(always)]
    fn crossings(&self, y: I<S>) -> [[F<S>; 3]; N] {
        each!(s < N, each!(k < 3, self.edges[k].step.fma(y.float(), self.edges[k].start[s])))
    }
}

/// The same for one triangle whose edges are so long that a float could misplace a crossing.
#[inline(always)]
fn exact_crossings<S: Simd, const N: usize>(edges: &[Edge<S>; 3], lane: usize, y: I<S>) -> [[F<S>; 3]; N] {
    let simd = y.simd;
    let slopes = each!(k < 3, simd.f(-1.0 / (edges[k].a[lane] as f32 + 1e-9)));
    each!(
        s < N,
        each!(k < 3, {
            let (a, value) = (edges[k].a[lane], y * edges[k].b[lane] + edges[k].c[s][lane]);
            let nearest = (value.float() + 0.5).fma(slopes[k], 0.5).at_least(0.0).at_most(TILE as f32).int();
            let is_before = ((nearest * a + value) ^ a) >> 31;
            (nearest - is_before).float()
        })
    )
}

/// A batch's spans, in any order.
pub struct Spans {
    /// The bytes first column, row, record and length; and the first column less the samples' starts, and less their ends.
    words: Box<[[i32; CAPACITY]; 3]>,
    count: usize,
}

impl Spans {
    pub fn new() -> Self {
        Self { words: bytemuck::zeroed_box(), count: 0 }
    }

    #[inline(always)]
    pub fn words(&self) -> [&[i32]; 3] {
        each!(k < 3, &self.words[k][..self.count])
    }

    /// Finds the spans of the triangles in `lanes`, whose records start at `record`, and tells whether there are any.
    #[inline(never)]
    pub fn cut<S: Simd, const N: usize>(
        &mut self,
        pass: &Pass<N>,
        batch: &Batch<S>,
        lanes: u64,
        record: usize,
    ) -> bool {
        let simd = batch.top.simd;
        let mut cutter = Cutter {
            words: &mut self.words,
            count: 0,
            columns: [pass.window.start[0] as f32, pass.window.end[0] as f32],
        };
        self.count = kernel!(simd, {
            let sides = Sides::<S, N>::new(&batch.edges);
            let rows = (batch.bottom - batch.top + 1).only(M::from_bitmask(simd, lanes & !batch.long));
            // Lanes are triangles where those are many and short, and one triangle's rows otherwise.
            let tallest = rows.reduce_max();
            let is_across =
                tallest <= (lanes.count_ones() + rows.simd_gt(LANES as i32).to_bitmask().count_ones()) as i32;
            for row in 0..if is_across { tallest } else { 0 } {
                let y = batch.top + row;
                cutter.add(sides.crossings(y), sides.third, y, rows.simd_gt(row), simd.lanes() + record as i32);
            }
            for lane in set_bits(if is_across { lanes & batch.long } else { lanes }) {
                let (lane, mut top) = (lane % LANES, batch.top[lane % LANES]);
                while top <= batch.bottom[lane] {
                    let (y, own) = (simd.lanes() + top, sides.of_lane(lane));
                    let (is_inside, record) = (y.simd_le(batch.bottom[lane]), simd.i((record + lane) as i32));
                    if batch.long >> lane & 1 == 0 {
                        cutter.add(own.crossings(y), own.third, y, is_inside, record);
                    } else {
                        cutter.add(exact_crossings::<S, N>(&batch.edges, lane, y), own.third, y, is_inside, record);
                    }
                    top += LANES as i32;
                }
            }
            cutter.count
        });
        self.count > 0
    }
}

struct Cutter<'a> {
    words: &'a mut [[i32; CAPACITY]; 3],
    count: usize,
    /// The window's first, and the one past its last.
    columns: [f32; 2],
}

impl Cutter<'_> {
    /// Adds the spans between some crossings, in the lanes where they are not empty.
    #[inline(always)]
    fn add<S: Simd, const N: usize>(
        &mut self,
        crossings: [[F<S>; 3]; N],
        third: F<S>,
        y: I<S>,
        lanes: M<S>,
        record: I<S>,
    ) {
        let (simd, [left, right]) = (y.simd, self.columns);
        let (mut from, mut to) = (simd.i(0), simd.i(0));
        for (s, [start, end, either]) in crossings.into_iter().enumerate() {
            from |= start.max(either.min(third)).max(left).min(right).int() << (8 * s as u32);
            to |= end.min(either.max(third)).max(left).min(right).int() << (8 * s as u32);
        }
        let (mut start, mut length) = (from, to - from);
        if N > 1 {
            let (first, past): (i8x64<S>, i8x64<S>) = (from.bitcast(), to.bitcast());
            let is_filled = first.simd_lt(past);
            let [first, past] = [
                is_filled.select(first, i8x64::splat(simd, TILE as i8)),
                is_filled.select(past, i8x64::splat(simd, 0)),
            ];
            let (first, past) = (first.min(rotated(first, 2)), past.max(rotated(past, 2)));
            let (first, past): (I<S>, I<S>) =
                (first.min(rotated(first, 1)).bitcast(), past.max(rotated(past, 1)).bitcast());
            (from, to) = ((first | COVERED) - from, (first | COVERED) - to);
            (start, length) = (first & 0xff, (past & 0xff) - (first & 0xff));
        }
        start |= (y << 8) | (record << 16);
        let mut waiting = lanes & length.simd_gt(0);
        loop {
            let at = self.count.min(CAPACITY - LANES);
            self.count += (start | (length.min(LONGEST as i32) << 24)).pack_into(waiting, &mut self.words[0][at..]);
            if N > 1 {
                from.pack_into(waiting, &mut self.words[1][at..]);
                to.pack_into(waiting, &mut self.words[2][at..]);
            }
            waiting &= length.simd_gt(LONGEST as i32);
            if !waiting.any_true() {
                break;
            }
            (start, length) = (start + LONGEST as i32, length - LONGEST as i32);
            (from, to) = (from + LONGEST as i32 * EVERY_BYTE, to + LONGEST as i32 * EVERY_BYTE);
        }
    }
}

/// Turns the bytes of each word by one or two places.
#[inline(always)]
fn rotated<S: Simd>(words: i8x64<S>, by: usize) -> i8x64<S> {
    const ORDERS: [[u8; 16]; 2] = [
        [1, 2, 3, 0, 5, 6, 7, 4, 9, 10, 11, 8, 13, 14, 15, 12],
        [2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13],
    ];
    words.swizzle_dyn_within_blocks(bytes(words.simd, ORDERS[by - 1]))
}
