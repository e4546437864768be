//! Sorts every column of a table at once, with a sorting network: no branch depends on the keys, and `n` rows cost
//! `n log² n`. Rows go in groups of four, which are merged in registers.

use crate::simd::*;

const GROUP: usize = 4;
/// Networks for up to this many groups are kept.
const KEPT: usize = 128;
/// Deeper ones are made as they are run, this many pairs at a time.
const PAIRS_AT_ONCE: usize = 1024;

#[derive(Default)]
pub struct Sorter {
    /// By the number of groups: the pairs of groups to merge.
    networks: Vec<Vec<[u32; 2]>>,
    /// One vector of each row of a deep table.
    column: Vec<Lanes>,
}

impl Sorter {
    /// Sorts the columns of the first `rows` rows, each of `WIDTH` vectors, greatest first. Keys are not negative, and the
    /// table has room to round the rows up to a multiple of four.
    pub fn sort<S: Simd, const WIDTH: usize>(&mut self, simd: S, table: &mut [Lanes], rows: usize) {
        if rows < 2 {
            return;
        }
        let groups = rows.div_ceil(GROUP);
        let table = &mut table[..groups * GROUP * WIDTH];
        table[rows * WIDTH..].fill(Lanes::default());
        let table = table.as_chunks_mut::<WIDTH>().0.as_chunks_mut::<GROUP>().0;
        if groups <= KEPT {
            while self.networks.len() <= groups {
                let mut pairs = Vec::new();
                odd_even_merge_sort(self.networks.len(), |pair| pairs.push(pair));
                self.networks.push(pairs);
            }
            return run(simd, table, true, &self.networks[groups]);
        }
        // A vector at a time, which keeps most passes within the nearer caches.
        let mut pairs = Vec::with_capacity(PAIRS_AT_ONCE);
        for vector in 0..WIDTH {
            self.column.clear();
            self.column.extend(table.as_flattened().iter().map(|row| row[vector]));
            let column = self.column.as_chunks_mut::<1>().0.as_chunks_mut::<GROUP>().0;
            run(simd, column, true, &[]);
            odd_even_merge_sort(groups, |pair| {
                pairs.push(pair);
                if pairs.len() == PAIRS_AT_ONCE {
                    run(simd, column, false, &pairs);
                    pairs.clear();
                }
            });
            run(simd, column, false, &pairs);
            pairs.clear();
            table.as_flattened_mut().iter_mut().zip(&self.column).for_each(|(row, keys)| row[vector] = *keys);
        }
    }
}

/// Batcher's network for any count. Each run is merged as soon as its halves are sorted.
fn odd_even_merge_sort(count: usize, mut exchange: impl FnMut([u32; 2])) {
    let count = count as u32;
    for end in (2..=count.next_power_of_two()).step_by(2) {
        for half in (0..end.trailing_zeros()).map(|power| 1 << power).filter(|half| end - half < count) {
            let (start, end) = (end - 2 * half, end.min(count));
            (start..end - half).for_each(|first| exchange([first, first + half]));
            for distance in (0..half.trailing_zeros()).rev().map(|power| 1 << power) {
                for from in (start + distance..end - distance).step_by(2 * distance as usize) {
                    (from..(from + distance).min(end - distance)).for_each(|first| exchange([first, first + distance]));
                }
            }
        }
    }
}

type Group<const WIDTH: usize> = [[Lanes; WIDTH]; GROUP];

/// At the processor's own width, so that two groups fit in its registers.
#[inline(never)]
fn run<S: Simd, const WIDTH: usize>(simd: S, table: &mut [Group<WIDTH>], sorts_groups: bool, pairs: &[[u32; 2]]) {
    kernel!(simd, {
        let columns = (0..WIDTH * LANES).step_by(S::i32s::LEN);
        if sorts_groups {
            for group in table.iter_mut() {
                for column in columns.clone() {
                    let mut keys = load(simd, group, column);
                    exchange::<S, 4, 5>(&mut keys, [[0, 1], [2, 3], [0, 2], [1, 3], [1, 2]]);
                    store::<S, WIDTH>(&keys, group, column);
                }
            }
        }
        for &[first, second] in pairs {
            let Ok([first, second]) = table.get_disjoint_mut([first as usize, second as usize]) else {
                unreachable!("a pair is two groups")
            };
            for column in columns.clone() {
                let ([a, b, c, d], [e, f, g, h]) = (load(simd, first, column), load(simd, second, column));
                let mut keys = [a, b, c, d, e, f, g, h];
                exchange::<S, 8, 9>(
                    &mut keys,
                    [[0, 4], [1, 5], [2, 6], [3, 7], [2, 4], [3, 5], [1, 2], [3, 4], [5, 6]],
                );
                store::<S, WIDTH>(&keys[..GROUP], first, column);
                store::<S, WIDTH>(&keys[GROUP..], second, column);
            }
        }
    })
}

#[inline(always)]
fn exchange<S: Simd, const KEYS: usize, const PAIRS: usize>(keys: &mut [S::i32s; KEYS], pairs: [[usize; 2]; PAIRS]) {
    for [first, second] in pairs {
        (keys[first], keys[second]) = (keys[first].max(keys[second]), keys[first].min(keys[second]));
    }
}

#[inline(always)]
fn load<S: Simd, const WIDTH: usize>(simd: S, group: &Group<WIDTH>, column: usize) -> [S::i32s; GROUP] {
    each!(row < 4, S::i32s::from_slice(simd, &group[row][column / LANES].0[column % LANES..][..S::i32s::LEN]))
}

#[inline(always)]
fn store<S: Simd, const WIDTH: usize>(keys: &[S::i32s], group: &mut Group<WIDTH>, column: usize) {
    each!(row < 4, keys[row].store_slice(&mut group[row][column / LANES].0[column % LANES..][..S::i32s::LEN]));
}
