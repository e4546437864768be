//! Puts right the few sorted keys that are too close to trust.
//!
//! By their full ranks, neighbours whose margins meet form a chain. A chain is one tie, in which the later triangle is
//! on top.

use super::stack::RowRanks;
use crate::simd::*;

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
        keys: &mut [[Lanes; N]],
        row_mask: i32,
        margin: F<S>,
        rows: &[RowRanks<S>],
    ) {
        let simd = margin.simd;
        if keys.len() < 2 {
            return;
        }
        grow(&mut self.close, keys.len(), 0);
        for sample in 0..N {
            let (mut any, mut nearer) = (0, simd.load(&keys[0][sample].0));
            for (close, keys) in self.close.iter_mut().zip(&keys[1..]) {
                let farther = simd.load(&keys[sample].0);
                let gap = (nearer & !row_mask).as_float() - (farther | row_mask).as_float();
                *close = (gap.simd_le(margin + margin) & farther.simd_gt(0)).to_bitmask() as u16;
                (any, nearer) = (any | *close, farther);
            }
            if any != 0 {
                self.settle_sample(keys, sample, row_mask, rows);
            }
        }
    }

    #[inline(never)]
    fn settle_sample<S: Simd, const N: usize>(
        &mut self,
        keys: &mut [[Lanes; N]],
        sample: usize,
        row_mask: i32,
        rows: &[RowRanks<S>],
    ) {
        self.close[keys.len() - 1] = 0;
        let mut continuing = 0;
        for step in 0..keys.len() - 1 {
            let starting = self.close[step] & !std::mem::replace(&mut continuing, self.close[step]);
            for lane in set_bits(starting.into()) {
                let contender = |keys: &[Lanes; N]| {
                    let key = keys[sample].0[lane];
                    let row = &rows[(key & row_mask) as usize];
                    Contender { key, rank: row.ranks[sample][lane], margin: row.margin[lane], place: row.place[lane] }
                };
                let length = 1 + self.close[step..].iter().take_while(|&&close| close >> lane & 1 != 0).count();
                let keys = &mut keys[step..step + length];
                if let [first, second] = keys {
                    let (a, b) = (contender(first), contender(second));
                    let stays = std::hint::select_unpredictable(a.ties(&b), a.place > b.place, a.rank > b.rank);
                    (first[sample].0[lane], second[sample].0[lane]) =
                        std::hint::select_unpredictable(stays, (a.key, b.key), (b.key, a.key));
                    continue;
                }
                self.contenders.clear();
                self.contenders.extend(keys.iter().map(contender));
                self.contenders
                    .sort_unstable_by_key(|contender| std::cmp::Reverse((contender.rank.to_bits(), contender.place)));
                for chain in self.contenders.chunk_by_mut(Contender::ties) {
                    chain.sort_unstable_by_key(|contender| -contender.place);
                }
                keys.iter_mut()
                    .zip(&self.contenders)
                    .for_each(|(keys, contender)| keys[sample].0[lane] = contender.key);
            }
        }
    }
}
