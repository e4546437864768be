//! The shaded fragments of small ranked triangles, in a linked list for each pixel.

use std::ops::Range;

use pellucid_frame::Compare;

use super::stream::{Stream, pixel_of};
use super::{Block, Pass, Record, TILE, TILE_PIXELS, Worker};
use crate::order::{margin_of_rank, replay_word};
use crate::plan::{DrawPlan, LEAST_DEPTH, Rank, Route};
use crate::simd::*;

/// Parallel arrays. Fragment 0 is clear, covers nothing, and ends every list.
pub struct Fragments {
    /// Each pixel's latest fragment.
    heads: Box<[i32; TILE_PIXELS]>,
    /// Its rank at one sample, its margin, its triangle's place in the contents, and the fragment before it.
    pub links: Vec<Quad>,
    /// Its rank at each of four samples; 0 where it does not cover one.
    pub ranks: Vec<Quad>,
    pub colors: Vec<Quad>,
    /// When states are replayed: the shader's extra words, and [`replay_word`].
    pub extras: Vec<Quad>,
    /// When depth is tested late: its depth at the pixel's centre, the steps across and down, and the margin.
    pub planes: Vec<Quad>,
    count: usize,
    /// For each record, its rank where that is not depth.
    record_ranks: Vec<f32>,
}

impl Fragments {
    pub fn new() -> Self {
        let [links, ranks, colors, extras, planes] = [(); 5].map(|()| vec![[0.0; 4]]);
        Self { heads: bytemuck::zeroed_box(), links, ranks, colors, extras, planes, count: 0, record_ranks: Vec::new() }
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.count) > 0 {
            self.heads.fill(0);
        }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn note_ranks<S: Simd>(&mut self, ranks: &F<S>, first_record: usize) {
        grow(&mut self.record_ranks, first_record + LANES + 4, 0.0);
        self.record_ranks[first_record..][..LANES].copy_from_slice(ranks.as_slice());
    }

    /// The latest fragment of each of a block's pixels.
    #[inline(always)]
    pub fn heads<S: Simd>(&self, block: &Block<S>) -> I<S> {
        let first = block.corner[1] * TILE + block.corner[0];
        let rows =
            each!(row < 4, fearless_simd::i32x4::from_slice(block.x.simd, &self.heads[first + row * TILE..][..4]));
        rows[0].combine(rows[1]).combine(rows[2].combine(rows[3]))
    }

    /// Adds the fragments that the stream shaded last. `base` is the place in the contents of the first record.
    #[inline(never)]
    fn add<S: Simd, const N: usize>(
        &mut self,
        pass: &Pass<N>,
        draw: &DrawPlan,
        stream: &Stream<S>,
        fragments: Range<usize>,
        records: &[Record],
        base: usize,
    ) {
        let (simd, start) = (stream.rows[0].x.simd, self.count + 1);
        let used = [true, N > 1, true, pass.replays, pass.plan.tests_late];
        for (array, _) in [&mut self.links, &mut self.ranks, &mut self.colors, &mut self.extras, &mut self.planes]
            .into_iter()
            .zip(used)
            .filter(|pair| pair.1)
        {
            grow(array, start + fragments.len() + LANES, [0.0; 4]);
        }
        self.count += fragments.len();
        kernel!(simd, {
            for ((first, row), shaded) in fragments.clone().step_by(LANES).zip(&stream.rows).zip(&stream.shaded) {
                let (at, plane) = (start + first - fragments.start, gather(records, row.record << 4));
                let center = plane[1].fma(row.x, plane[2].fma(row.y, plane[0]));
                let (ranks, margin) = if draw.route == Route::Ranked(Rank::Depth) {
                    let depths = pass.around(center, plane[1], plane[2]);
                    (each!(s < N, depths[s].at_least(LEAST_DEPTH)), plane[3])
                } else {
                    let rank = gather(&self.record_ranks, row.record)[0];
                    ([rank; N], margin_of_rank(rank))
                };
                let (word, kept) = replay_word(pass.plan, draw, shaded.kept);
                let covered = stream.covered::<N>(first);
                let ranks = each!(s < N, ranks[s].only(covered[s] & kept));
                store_quads(
                    [ranks[0], margin, (row.record + base as i32).as_float(), margin],
                    &mut self.links[at..],
                    1,
                );
                store_quads(shaded.color, &mut self.colors[at..], 1);
                if N > 1 {
                    store_quads(each!(s < 4, ranks[s % N]), &mut self.ranks[at..], 1);
                }
                if pass.replays {
                    store_quads([shaded.extra[0], shaded.extra[1], shaded.extra[2], word], &mut self.extras[at..], 1);
                }
                if pass.plan.tests_late {
                    store_quads([center, plane[1], plane[2], plane[3]], &mut self.planes[at..], 1);
                }
            }
            let heads = &mut *self.heads;
            for ((link, &code), number) in
                self.links[start..].iter_mut().zip(&stream.codes[fragments]).zip(start as i32..)
            {
                link[3] = f32::from_bits(std::mem::replace(&mut heads[pixel_of(code)], number) as u32);
            }
        })
    }
}

impl<S: Simd> Worker<S> {
    /// Shades and keeps the waiting ranked fragments.
    pub(super) fn keep_fragments<const N: usize>(&mut self, pass: &Pass<N>, draw: &DrawPlan, base: usize) {
        if self.target.has_depth && draw.depth_func != Compare::Always {
            self.stream.test_depth(pass, draw.depth_func, &self.records, &self.target);
        }
        for fragments in self.stream.drain() {
            self.stream.shade(&mut self.shader, &pass.job(draw, &self.records), fragments.clone());
            self.fragments.add(pass, draw, &self.stream, fragments, &self.records, base);
        }
    }
}
