//! Puts right the few sorted keys that are too close to trust.
//!
//! By their full ranks, neighbours whose margins meet form a chain. A chain is one tie, in which the later triangle is
//! on top.

use super::rows::Rows;
use crate::grid::corner;
use crate::simd::*;
use crate::tile::{Block, LEAST_RANK, Pass};

#[derive(Clone, Copy)]
struct Contender {
    key: i32,
    rank: f32,
    margin: f32,
    place: i32,
}

impl Contender {
    #[inline(always)]
    fn ties(&self, other: &Self) -> bool {
        (self.rank - other.rank).abs() <= self.margin + other.margin
    }
}

/// How the bits of each pixel's ranks were stretched over those of its keys.
#[derive(Clone, Copy)]
pub struct KeyScale<S: Simd> {
    least: I<S>,
    shift: I<S>,
}

impl<S: Simd> KeyScale<S> {
    /// Turns the first `count` rows of whole ranks into keys.
    #[inline(never)]
    pub fn stretch<const N: usize>(simd: S, rows: &mut [[Lanes; N]], count: usize, row_mask: i32) -> Self {
        kernel!(simd, {
            let (mut least, mut most) = (simd.i(i32::MAX), simd.i(0));
            for ranks in rows[..count].as_flattened() {
                let ranks = simd.load(&ranks.0);
                (least, most) = (least.min((ranks - 1) & i32::MAX), most.max(ranks));
            }
            // A float's exponent counts the range's bits, or one more.
            let shift = (157 - ((most - least).max(1).float().bits() >> 23)).max(0);
            for (row, number) in rows[..count].iter_mut().zip(1..) {
                for keys in row {
                    let ranks = simd.load(&keys.0);
                    keys.0 = ((((ranks - least) << shift) & !row_mask) | number).only(ranks.simd_gt(0)).into();
                }
            }
            Self { least, shift }
        })
    }
}

#[derive(Default)]
pub struct Ties {
    /// For each step, the lanes whose key is close to the next step's.
    close: Vec<u16>,
    contenders: Vec<Contender>,
}

impl Ties {
    /// `margin` is the greatest among each pixel's fragments.
    #[inline(always)]
    pub fn settle<S: Simd, const N: usize>(
        &mut self,
        pass: &Pass<N>,
        block: &Block<S>,
        (rows, planes): (&Rows, &[Quad]),
        keys: &mut [[Lanes; N]],
        margin: F<S>,
        scale: Option<KeyScale<S>>,
    ) {
        let simd = margin.simd;
        if keys.len() < 2 {
            return;
        }
        grow(&mut self.close, keys.len(), 0);
        for sample in 0..N {
            let (mut any, mut nearer) = (0, simd.load(&keys[0][sample].0));
            // Among thousands, some fragment's margin spans most of the others, so each then counts with its own.
            let mut nearer_margin = if scale.is_some() { margins(rows, planes, nearer) } else { margin };
            for (close, keys) in self.close.iter_mut().zip(&keys[1..]) {
                let farther = simd.load(&keys[sample].0);
                let (mut ends, mut margin) = ([nearer & !rows.mask, farther | rows.mask], margin);
                if let Some(KeyScale { least, shift }) = scale {
                    (ends, margin) = (each!(k < 2, (ends[k] >> shift) + least), margins(rows, planes, farther));
                }
                let gap = ends[0].as_float() - ends[1].as_float();
                *close = (gap.simd_le(nearer_margin + margin) & farther.simd_gt(0)).to_bitmask() as u16;
                (any, nearer, nearer_margin) = (any | *close, farther, margin);
            }
            if any != 0 {
                let ranks = Ranks { rows, planes, corner: corner(block.number), shift: pass.shifts[sample], sample };
                self.settle_sample(simd, keys, &ranks);
            }
        }
    }

    #[inline(never)]
    fn settle_sample<S: Simd, const N: usize>(&mut self, simd: S, keys: &mut [[Lanes; N]], ranks: &Ranks) {
        self.close[keys.len() - 1] = 0;
        let (mut continuing, sample) = (0, ranks.sample % N);
        kernel!(simd, {
            for step in 0..keys.len() - 1 {
                let starting = self.close[step] & !std::mem::replace(&mut continuing, self.close[step]);
                for lane in set_bits(starting.into()) {
                    let length = 1 + self.close[step..].iter().take_while(|&&close| close >> lane & 1 != 0).count();
                    let keys = &mut keys[step..step + length];
                    if let [first, second] = keys {
                        let (first, second) = (&mut first[sample].0[lane], &mut second[sample].0[lane]);
                        let (a, b) = (ranks.contender(*first, lane), ranks.contender(*second, lane));
                        let stays = std::hint::select_unpredictable(a.ties(&b), a.place > b.place, a.rank > b.rank);
                        (*first, *second) = std::hint::select_unpredictable(stays, (a.key, b.key), (b.key, a.key));
                        continue;
                    }
                    self.contenders.clear();
                    for keys in &*keys {
                        self.contenders.push(ranks.contender(keys[sample].0[lane], lane));
                    }
                    order(&mut self.contenders);
                    keys.iter_mut()
                        .zip(&self.contenders)
                        .for_each(|(keys, contender)| keys[sample].0[lane] = contender.key);
                }
            }
        })
    }
}

#[inline(always)]
fn margins<S: Simd>(rows: &Rows, planes: &[Quad], keys: I<S>) -> F<S> {
    gather(planes, rows.places(keys) << 2)[3]
}

fn order(contenders: &mut [Contender]) {
    contenders.sort_unstable_by_key(|contender| std::cmp::Reverse((contender.rank.to_bits(), contender.place)));
    for chain in contenders.chunk_by_mut(Contender::ties) {
        chain.sort_unstable_by_key(|contender| -contender.place);
    }
}

/// The full ranks at one sample of a block.
struct Ranks<'a> {
    rows: &'a Rows,
    planes: &'a [Quad],
    corner: [usize; 2],
    shift: [f32; 2],
    sample: usize,
}

impl Ranks<'_> {
    #[inline(always)]
    fn contender(&self, key: i32, lane: usize) -> Contender {
        let place = self.rows.place(key, lane);
        let ([start, across, down, margin], [x, y]) =
            (self.planes[place], [self.corner[0] + lane % 4, self.corner[1] + lane / 4]);
        let center = across.mul_add(x as f32, down.mul_add(y as f32, start));
        let rank = across.mul_add(self.shift[0], down.mul_add(self.shift[1], center)).max(LEAST_RANK);
        Contender { key, rank, margin, place: place as i32 }
    }
}
