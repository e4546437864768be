//! Memory for shaded fragments, from which any sixteen in a row can be loaded at once.

use crate::simd::*;

/// Fragments in a page, which holds each of their four words in turn. After each it repeats the first row of the next
/// page, so that no patch has to read two.
const PAGE: usize = 256;
const PITCH: usize = PAGE + LANES;

/// Where a patch's fragments are.
#[derive(Clone, Copy)]
pub struct Source {
    pub word: i32,
    /// The pixels that have one each; none if there is one for all.
    pub pixels: i32,
}

/// The [`Source::word`] of each of these fragments.
#[inline(always)]
pub fn first_words<S: Simd>(numbers: I<S>) -> I<S> {
    (numbers >> PAGE.ilog2()) * (4 * PITCH - PAGE) as i32 + numbers
}

/// The vector at which a row's page starts, and the row's number within that page.
#[inline(always)]
fn page_and_row(row: usize) -> (usize, usize) {
    (row / (PAGE / LANES) * (4 * PITCH / LANES), row % (PAGE / LANES))
}

/// Four words for each fragment.
#[derive(Default)]
pub struct Pages(Vec<Lanes>);

/// One of those words, of every fragment.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    all: &'a [f32],
    /// How far on from the first word it is.
    offset: usize,
}

impl Words<'_> {
    #[inline(always)]
    fn packed(&self, word: i32) -> &[f32; LANES] {
        // The same bounds for all four, so that they are checked once.
        let words = &self.all[word as u32 as usize..][..3 * PITCH + LANES];
        words[self.offset..].first_chunk().expect("a page has a row to spare")
    }

    /// In the lanes of the patch's pixels. `FLAT` promises that it has one fragment for all.
    #[inline(always)]
    pub fn of<S: Simd, const FLAT: bool>(&self, simd: S, source: Source) -> F<S> {
        if FLAT {
            simd.f(self.first(source.word))
        } else {
            expand(simd, self.packed(source.word), source.pixels as u16)
        }
    }

    #[inline(always)]
    pub fn first(&self, word: i32) -> f32 {
        self.packed(word)[0]
    }

    #[inline(always)]
    pub fn prefetch(&self, word: i32) {
        prefetch(self.all, word as u32 as usize + self.offset + LANES / 4);
    }
}

impl Pages {
    /// Makes room for this many fragments.
    #[inline(always)]
    pub fn grow(&mut self, fragments: usize) {
        grow(&mut self.0, (fragments / PAGE + 1) * (4 * PITCH / LANES), Lanes::default());
    }

    #[inline(always)]
    pub fn words(&self, which: usize) -> Words<'_> {
        Words { all: bytemuck::cast_slice(&self.0), offset: which % 4 * PITCH }
    }

    /// All four, in the lanes of the patch's pixels.
    #[inline(always)]
    pub fn of<S: Simd>(&self, simd: S, source: Source) -> [F<S>; 4] {
        each!(k < 4, self.words(k).of::<S, false>(simd, source))
    }

    /// The last word of a row's fragments.
    #[inline(always)]
    pub fn last_words<S: Simd>(&self, simd: S, row: usize) -> I<S> {
        let (page, row) = page_and_row(row);
        simd.load(&self.0[page + row + 3 * PITCH / LANES].0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, row: usize, words: [F<S>; 4]) {
        let (page, row) = page_and_row(row);
        let rows = &mut self.0[page + row..][..=3 * PITCH / LANES];
        each!(k < 4, rows[k * PITCH / LANES].0 = words[k].bits().into());
        if row == 0 && page > 0 {
            each!(k < 4, self.0[page - 1 - (3 - k) * PITCH / LANES].0 = words[k].bits().into());
        }
    }
}
