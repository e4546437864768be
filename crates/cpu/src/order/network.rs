//! Sorts every column of a table at once, with a sorting network: no branch depends on the keys, and `n` rows cost
//! `n log² n`. Rows go in groups of four, which are merged in registers.

use crate::simd::*;

const GROUP: usize = 4;
/// Networks for up to this many groups are kept.
const KEPT: usize = 128;

#[derive(Default)]
pub struct Sorter {
    /// By the number of groups: the pairs of groups to merge.
    networks: Vec<Vec<[u32; 2]>>,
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
                self.networks.push(merge_exchange(self.networks.len()).collect());
            }
            return run(simd, table, true, &self.networks[groups]);
        }
        run(simd, table, true, &[]);
        let (mut pairs, mut some) = (merge_exchange(groups).peekable(), Vec::new());
        while pairs.peek().is_some() {
            some.clear();
            some.extend(pairs.by_ref().take(4096));
            run(simd, table, false, &some);
        }
    }
}

/// Batcher's merge exchange, for any count.
fn merge_exchange(count: usize) -> impl Iterator<Item = [u32; 2]> {
    let (count, top) = (count as u32, count.next_power_of_two() as u32 / 2);
    let halving = |from: u32| std::iter::successors(Some(from), |bit| Some(bit / 2));
    halving(top).take_while(|&bit| bit > 0).flat_map(move |bit| {
        let later = halving(top).take_while(move |&span| span > bit).map(move |span| (span - bit, bit));
        std::iter::once((bit, 0)).chain(later).flat_map(move |(distance, chosen)| {
            (0..count.saturating_sub(distance))
                .filter(move |first| first & bit == chosen)
                .map(move |first| [first, first + distance])
        })
    })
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
