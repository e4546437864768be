//! All the ranked fragments of one block, sorted for each sample.
//!
//! Fragments are laid out in rows of at most one for each pixel. What is sorted is a key for each sample: the
//! fragment's rank with its row in place of the lowest bits. Keys too close for that to be safe are then put right
//! from the full ranks; see [`super::ties`].

use super::ties::{KeyScale, Ties};
use super::{Lines, Sorter};
use crate::plan::Purpose;
use crate::simd::*;
use crate::tile::{
    Blending, Block, Canvas, Depths, Fragments, LEAST_RANK, Pass, Patches, Planes, Target, covered_pixels,
};

/// The bits of a fragment's code that hold its triangle's place in the contents. Each of the others is a covered sample.
const PLACE: i32 = (1 << 28) - 1;

/// A patch with this many pixels takes a whole row. The fragments of the others fill the rows from the first on.
const DENSE: u32 = 8;

/// With more rows than this, their numbers would take too many of a key's bits unless the ranks were stretched.
const DEEP: usize = 127;

/// A quad for each pixel of a block, arranged as [`gather_quads`] gives them.
type QuadRow = [Lanes; 4];

/// A block's fragments. The first row is clear, and is what the key of an uncovered sample points at.
#[derive(Default)]
pub struct Rows {
    codes: Vec<Lanes>,
    pub colors: Vec<QuadRow>,
    pub extras: Vec<QuadRow>,
    /// The rows after the first.
    count: usize,
    /// The bits of a key that hold its row.
    pub mask: i32,
}

impl Rows {
    /// The quad in `colors` or `extras` of the fragment with this key.
    #[inline(always)]
    pub fn quad(&self, quads: &[QuadRow], key: i32, lane: usize) -> Quad {
        *quad(&quads[(key & self.mask) as usize], lane)
    }

    #[inline(always)]
    pub fn place(&self, key: i32, lane: usize) -> usize {
        (self.codes[(key & self.mask) as usize].0[lane] & PLACE) as usize
    }

    #[inline(always)]
    pub fn places<S: Simd>(&self, keys: I<S>) -> I<S> {
        gather(&self.codes, ((keys & self.mask) << 4) + keys.simd.lanes())[0].bits() & PLACE
    }

    /// The first words of the quads of the fragments with these keys.
    #[inline(always)]
    fn words<S: Simd>(&self, keys: I<S>) -> I<S> {
        let lane = keys.simd.lanes();
        ((keys & self.mask) << 6) + (((lane & 3) << 4) + (lane & !3))
    }
}

/// Scratch memory.
#[derive(Default)]
pub struct Stack {
    rows: Rows,
    keys: Vec<Lanes>,
    places: Vec<Places>,
    ties: Ties,
}

pub struct Sorted<'a, S: Simd, const N: usize> {
    pub block: &'a Block<S>,
    pub rows: &'a Rows,
    pub planes: &'a Planes,
    /// Nearest first.
    pub steps: &'a [[Lanes; N]],
    /// Where the quads of each of those fragments are.
    pub places: &'a [[Places; N]],
}

impl Stack {
    /// Lays out the fragments of a block's patches.
    #[inline(never)]
    pub fn pile<S: Simd, const N: usize>(
        &mut self,
        pass: &Pass<N>,
        (lines, patches): (&Lines, &Patches),
        fragments: &Fragments,
        block: &Block<S>,
    ) {
        let (simd, Self { rows, keys, places, .. }) = (block.x.simd, self);
        kernel!(simd, {
            let (mut whole, mut depths) = (0, simd.i(0));
            for turn in lines.of(block.number) {
                let pixels = covered_pixels::<_, N>(lines.coverage(turn).0) as u16;
                let is_dense = pixels.count_ones() >= DENSE;
                whole += usize::from(is_dense);
                depths += (simd.i(if is_dense { 0 } else { pixels.into() }) >> simd.lanes()) & 1;
            }
            rows.count = whole + depths.reduce_max() as usize;
            rows.mask = (rows.count + 1).next_power_of_two() as i32 - 1;
            // A gather of codes reads a little past them.
            grow(&mut rows.codes, rows.count + 2, Lanes::default());
            grow(&mut rows.colors, rows.count + 1, QuadRow::default());
            if rows.extras.len() < rows.colors.len() {
                rows.extras.resize(rows.colors.len(), QuadRow::default());
            }
            grow(keys, N * (rows.count + 4), Lanes::default());
            grow(places, N * rows.count, Places::default());
            rows.codes[whole + 1..=rows.count].fill(Lanes::default());
            let (mut next_whole, mut next) = (1, [whole + 1; LANES]);
            for turn in lines.of(block.number) {
                let mut code = simd.i(lines.origin(turn, patches)[0] as i32);
                for (s, covered) in lines.coverage(turn).masks::<S, N>(simd).into_iter().enumerate() {
                    code |= simd.i(1 << (28 + s)).only(covered);
                }
                let (colors, mut extras) =
                    (stored(transpose(fragments.colors.of(simd, lines.source(turn)))), QuadRow::default());
                if pass.blending != Blending::Plain {
                    let words = fragments.extras.of(simd, lines.source(turn));
                    // Only a probe keeps the fragments that failed the alpha test.
                    code = code.only(words[3].bits().simd_gt(0) | M::splat(simd, pass.plan.purpose == Purpose::Probe));
                    extras = stored(transpose(words));
                }
                let pixels = covered_pixels::<_, N>(lines.coverage(turn).0) as u16;
                if pixels.count_ones() >= DENSE {
                    (rows.codes[next_whole].0, rows.colors[next_whole]) = (code.into(), colors);
                    if pass.blending != Blending::Plain {
                        rows.extras[next_whole] = extras;
                    }
                    next_whole += 1;
                    continue;
                }
                for lane in set_bits(pixels.into()).map(|lane| lane % LANES) {
                    let row = next[lane];
                    (rows.codes[row].0[lane], next[lane]) = (in_memory(&code)[lane], row + 1);
                    *quad_mut(&mut rows.colors[row], lane) = *quad(in_memory(&colors), lane);
                    if pass.blending != Blending::Plain {
                        *quad_mut(&mut rows.extras[row], lane) = *quad(in_memory(&extras), lane);
                    }
                }
            }
        })
    }

    #[inline(never)]
    pub fn sort<'a, S: Simd, const N: usize>(
        &'a mut self,
        pass: &Pass<N>,
        planes: &'a Planes,
        block: &'a Block<S>,
        sorter: &mut Sorter,
    ) -> Sorted<'a, S, N> {
        let (rows, keys, places, ties) = (&self.rows, &mut self.keys[..], &mut self.places[..], &mut self.ties);
        let (simd, ranks, count) = (block.x.simd, planes.ranks(pass), rows.count);
        let lost = if count > DEEP { 0 } else { rows.mask };
        kernel!(simd, {
            let (mut margin, codes) = (simd.f(0.0), &rows.codes[1..=count]);
            for (places, codes) in places.iter_mut().zip(codes) {
                *places = Places::new((simd.load(&codes.0) & PLACE) << 2, ranks, 0);
            }
            for (((keys, places), codes), number) in
                keys.as_chunks_mut::<N>().0.iter_mut().zip(&*places).zip(codes).zip(1..)
            {
                let code = simd.load(&codes.0);
                let covered = each!(s < N, (code << (3 - s as u32)).simd_lt(0));
                let rank = Depths::new(&pass.shifts, transpose(places.quads(simd, ranks, 0)), block);
                for s in 0..N {
                    keys[s].0 = ((rank.samples[s].at_least(LEAST_RANK).bits() & !lost) | (number & lost))
                        .only(covered[s])
                        .into();
                }
                margin = rank.margin.only(!(code & !PLACE).simd_eq(0)).at_least(margin);
            }
            let scale = (count > DEEP).then(|| KeyScale::stretch(simd, keys.as_chunks_mut::<N>().0, count, rows.mask));
            sorter.sort::<S, N>(simd, keys, count);
            let mut steps = &mut keys.as_chunks_mut::<N>().0[..count];
            while let [rest @ .., last] = &*steps
                && is_empty(simd, last)
            {
                let depth = rest.len();
                steps = &mut steps[..depth];
            }
            ties.settle(pass, block, (rows, ranks), steps, margin, scale);
            for (keys, places) in steps.as_flattened().iter().zip(&mut *places) {
                *places = Places::new(rows.words(simd.load(&keys.0)), &rows.colors, 0);
            }
            Sorted { block, rows, planes, places: &places.as_chunks().0[..steps.len()], steps }
        })
    }
}

impl<S: Simd, const N: usize> Sorted<'_, S, N> {
    /// Blends plain fragments from far to near. Each sample's colour stays one quad, which saves transposing them.
    #[inline(never)]
    pub fn composite(&self, pass: &Pass<N>, target: &Target<S>, canvas: &mut Canvas<S>) {
        let (simd, rows) = (self.block.x.simd, self.rows);
        kernel!(simd, {
            let mut sum = [simd.f(0.0); 4];
            for sample in 0..N {
                let mut behind = target.colors::<N>(pass.plan, self.block, sample);
                for places in self.places.iter().rev() {
                    let scattered = places[sample].within(&rows.colors, 0);
                    behind = each!(k < 4, {
                        let colors = scattered.vector(simd, k);
                        behind[k].fma(1.0 - spread(colors, 3), colors)
                    });
                }
                sum = each!(k < 4, sum[k] + behind[k]);
            }
            canvas.add(self.block, transpose(sum));
        })
    }
}

#[inline(always)]
fn quad(row: &QuadRow, lane: usize) -> &Quad {
    &bytemuck::cast_ref::<_, [Quad; LANES]>(row)[lane % 4 * 4 + lane / 4]
}

#[inline(always)]
fn quad_mut(row: &mut QuadRow, lane: usize) -> &mut Quad {
    &mut bytemuck::cast_mut::<_, [Quad; LANES]>(row)[lane % 4 * 4 + lane / 4]
}

#[inline(always)]
fn stored<S: Simd>(quads: [F<S>; 4]) -> QuadRow {
    each!(k < 4, Lanes(quads[k].bits().into()))
}

#[inline(always)]
fn is_empty<S: Simd>(simd: S, keys: &[Lanes]) -> bool {
    let mut any = simd.i(0);
    for keys in keys {
        any |= simd.load(&keys.0);
    }
    any.simd_eq(0).all_true()
}
