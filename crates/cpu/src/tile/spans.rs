//! Coverage: for each row of a triangle, exactly which columns each sample is inside.
//!
//! A span's first columns are one word with a byte for each sample, and so are the columns just past its last. That makes
//! the coverage of all four samples of a pixel two subtractions; see [`coverage`].

use super::setup::{Batch, Edge};
use super::{Pass, TILE};
use crate::simd::*;

/// The bit of each byte that says that its sample is covered.
pub const COVERED: i32 = 0x8080_8080_u32 as i32;
/// Multiplies a byte into all four.
pub const EVERY_BYTE: i32 = 0x0101_0101;

/// The [`COVERED`] bits of pixels. `columns` holds each one's column in every byte, and those bits.
#[inline(always)]
pub fn coverage<S: Simd, V: SimdInt<S, Element = i32>>(columns: V, from: V, to: V) -> V {
    (columns - from) & !(columns - to) & COVERED
}

#[inline(always)]
pub fn covers<S: Simd>(coverage: I<S>, sample: usize) -> M<S> {
    (coverage << (24 - 8 * sample as u32)).simd_lt(0)
}

/// The [`COVERED`] bits of the samples in these masks.
#[inline(always)]
pub fn coverage_of<S: Simd, const N: usize>(masks: [M<S>; N]) -> I<S> {
    let simd = masks[0].token();
    let mut bits = simd.i(0);
    for (sample, mask) in masks.into_iter().enumerate() {
        bits |= simd.i(0x80 << (8 * sample)).only(mask);
    }
    bits
}

/// Sixteen spans.
#[derive(Clone, Copy)]
pub struct SpanRow<S: Simd> {
    pub from: I<S>,
    pub to: I<S>,
    /// The columns in which any sample is covered, and those in which all are.
    pub any: [I<S>; 2],
    pub all: [I<S>; 2],
}

/// The spans of edges, one triangle in each lane, on rows `y`.
#[inline(always)]
fn cut<S: Simd, const N: usize>(pass: &Pass<N>, edges: &[Edge<S>; 3], y: I<S>, is_long: bool) -> SpanRow<S> {
    let simd = y.simd;
    let (left, right) = (simd.f(pass.window.start[0] as f32), simd.f(pass.window.end[0] as f32));
    let (mut from, mut to) = ([left; N], [right; N]);
    each!(k < 3, {
        let edge = &edges[k];
        // Keeps a left edge from ending a span and a right edge from starting one.
        let side = simd.f(-1e9).copysign(-edge.slope);
        let (rise, nudge) = (edge.b * y, edge.slope.fma(0.5, 1.0));
        for s in 0..N {
            // The first column past the crossing is this, rounded down. Adding a half keeps it clear of whole numbers.
            let value = rise + edge.c[s];
            let mut past = value.float().fma(edge.slope, nudge);
            if is_long {
                let nearest = (past - 0.5).at_least(0.0).at_most(TILE as f32).int();
                let is_before = ((edge.a * nearest + value) ^ edge.a) >> 31;
                past = (nearest - is_before).float();
            }
            (from[s], to[s]) = (from[s].max(past.min(side)), to[s].min(past.max(side)));
        }
    });
    let mut spans = SpanRow {
        from: simd.i(0),
        to: simd.i(0),
        any: [simd.i(TILE as i32), simd.i(0)],
        all: [simd.i(0), simd.i(TILE as i32)],
    };
    for s in 0..N {
        let (from, to) = (from[s].min(right).int(), to[s].max(left).int());
        (spans.from, spans.to) = (spans.from | (from << (8 * s as u32)), spans.to | (to << (8 * s as u32)));
        let is_filled = from.simd_lt(to);
        spans.any = [is_filled.select(spans.any[0].min(from), spans.any[0]), spans.any[1].max(to.only(is_filled))];
        spans.all = [spans.all[0].max(from), spans.all[1].min(to)];
    }
    spans
}

/// One triangle's spans on sixteen rows from `top`.
#[inline(always)]
pub fn cut_one<S: Simd, const N: usize>(pass: &Pass<N>, batch: &Batch<S>, lane: usize, top: i32) -> SpanRow<S> {
    let simd = batch.top.simd;
    let edges = each!(k < 3, {
        let Edge { a, b, c, slope } = &batch.edges[k];
        Edge { a: simd.i(a[lane]), b: simd.i(b[lane]), c: each!(s < 4, simd.i(c[s][lane])), slope: simd.f(slope[lane]) }
    });
    cut(pass, &edges, simd.lanes() + top, batch.long >> lane & 1 != 0)
}

/// One span of a batch.
#[derive(Clone, Copy)]
pub struct Span {
    pub from: i32,
    pub to: i32,
    /// The first column with a covered sample, and the row, as the bytes of a fragment's code.
    pub start: i32,
    pub length: usize,
    pub lane: usize,
}

const CAPACITY: usize = LANES * TILE;

/// A batch's spans, triangle by triangle.
pub struct Spans {
    /// From, to, and the bytes column, row, length and lane.
    words: Box<[[i32; CAPACITY]; 3]>,
    /// Where each span is among those.
    order: Box<[i32; CAPACITY + TILE]>,
    count: usize,
}

impl Spans {
    pub fn new() -> Self {
        Self { words: Box::new([[0; CAPACITY]; 3]), order: Box::new([0; CAPACITY + TILE]), count: 0 }
    }

    /// Finds the spans of the triangles in `lanes`.
    #[inline(never)]
    pub fn cut<S: Simd, const N: usize>(&mut self, pass: &Pass<N>, batch: &Batch<S>, lanes: u64) {
        let simd = batch.top.simd;
        kernel!(simd, {
            let rows = batch.rows.only(M::from_bitmask(simd, lanes));
            // Lanes are triangles where those are many and short, and one triangle's rows otherwise.
            let tallest = rows.reduce_max();
            let is_across =
                tallest <= (lanes.count_ones() + rows.simd_gt(LANES as i32).to_bitmask().count_ones()) as i32;
            if is_across {
                for row in 0..tallest {
                    let y = batch.top + row;
                    self.store(
                        row as usize * LANES,
                        cut(pass, &batch.edges, y, batch.long & lanes != 0),
                        y,
                        simd.lanes(),
                    );
                }
            } else {
                for lane in set_bits(lanes) {
                    for row in (0..batch.rows[lane]).step_by(LANES) {
                        let top = batch.top[lane] + row;
                        self.store(
                            lane * TILE + row as usize,
                            cut_one(pass, batch, lane, top),
                            simd.lanes() + top,
                            simd.i(lane as i32),
                        );
                    }
                }
            }
            let (lane_step, row_step) = if is_across { (1, LANES as i32) } else { (TILE as i32, 1) };
            let (steps, mut count) = (simd.lanes() * row_step, 0);
            for lane in 0..LANES {
                let (places, order) = (steps + lane as i32 * lane_step, &mut self.order[count..count + TILE]);
                places.store_slice(&mut order[..LANES]);
                if tallest > LANES as i32 {
                    (places + LANES as i32 * row_step).store_slice(&mut order[LANES..]);
                }
                count += rows[lane] as usize;
            }
            self.count = count;
        })
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, at: usize, spans: SpanRow<S>, y: I<S>, lane: I<S>) {
        let length = (spans.any[1] - spans.any[0]).max(0);
        let words =
            [spans.from, spans.to, (spans.any[0] & (TILE as i32 - 1)) | (y << 8) | (length << 16) | (lane << 24)];
        each!(k < 3, words[k].store_slice(&mut self.words[k][at..at + LANES]));
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = Span> {
        let words = &*self.words;
        self.order[..self.count].iter().map(|&at| {
            let [from, to, bytes] = each!(k < 3, words[k][at as usize % CAPACITY]);
            Span {
                from,
                to,
                start: bytes & 0xffff,
                length: usize::from((bytes >> 16) as u8),
                lane: (bytes >> 24) as usize,
            }
        })
    }
}
