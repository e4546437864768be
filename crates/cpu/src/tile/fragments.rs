//! Keeps the colours of a window's patches, packed, until their blocks are blended.

use super::Pass;
use super::coverage::covered_pixels;
use crate::order::replay_word;
use crate::shade::{Job, RUN, Row, Shaded, Shader, Sink};
use crate::simd::*;

/// A patch's source is the number of its first fragment. It has one for each pixel that it covers, unless this bit says
/// that it has one for every pixel of the block,
pub const WHOLE: i32 = 1 << 30;
/// or this one that it has one for all.
pub const FLAT: i32 = i32::MIN;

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

/// The words and pixels of the [`Source`]s of sixteen patches.
#[inline(always)]
pub fn locate<S: Simd, const N: usize>(sources: I<S>, covered: [I<S>; 2]) -> [I<S>; 2] {
    let number = sources & (WHOLE - 1);
    let pixels = (covered_pixels::<_, N>(covered) | (sources << 1 >> 31)) & !(sources >> 31) & 0xffff;
    [(number >> PAGE.ilog2()) * (4 * PITCH - PAGE) as i32 + number, pixels]
}

/// Four words for each fragment.
#[derive(Default)]
pub struct Pages(Vec<Lanes>);

/// The same, borrowed.
#[derive(Clone, Copy)]
pub struct Words<'a>(&'a [f32]);

impl Words<'_> {
    #[inline(always)]
    fn packed(&self, source: Source) -> [&[f32; LANES]; 4] {
        let words = &self.0[source.word as u32 as usize..][..3 * PITCH + LANES];
        each!(k < 4, words[k * PITCH..].first_chunk().expect("a page has a row to spare"))
    }

    /// In the lanes of the patch's pixels. `FLAT` promises that it has one fragment for all.
    #[inline(always)]
    pub fn of<S: Simd, const FLAT: bool>(&self, simd: S, source: Source) -> [F<S>; 4] {
        let packed = self.packed(source);
        each!(k < 4, if FLAT { simd.f(packed[k][0]) } else { expand(simd, packed[k], source.pixels as u16) })
    }

    #[inline(always)]
    pub fn first(&self, source: Source) -> Quad {
        each!(k < 4, self.packed(source)[k][0])
    }

    #[inline(always)]
    pub fn prefetch(&self, word: i32) {
        each!(k < 4, prefetch(self.0, word as u32 as usize + k * PITCH + LANES / 4));
    }
}

impl Pages {
    #[inline(always)]
    pub fn words(&self) -> Words<'_> {
        Words(bytemuck::cast_slice(&self.0))
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, row: usize, words: [F<S>; 4]) {
        let (page, row) = (row / (PAGE / LANES) * (4 * PITCH / LANES), row % (PAGE / LANES));
        let rows = &mut self.0[page + row..][..=3 * PITCH / LANES];
        each!(k < 4, rows[k * PITCH / LANES].0 = words[k].bits().into());
        if row == 0 && page > 0 {
            each!(k < 4, self.0[page - 1 - (3 - k) * PITCH / LANES].0 = words[k].bits().into());
        }
    }
}

/// What fragments hold, as their draws compose it.
#[derive(Default)]
pub struct Fragments {
    pub colors: Pages,
    /// When states are replayed: the shader's extra words, and [`replay_word`].
    pub extras: Pages,
    /// Whether any patch is not flat.
    pub has_varied: bool,
    rows: usize,
}

impl Fragments {
    pub fn clear(&mut self) {
        (self.rows, self.has_varied) = (0, false);
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.rows * LANES
    }

    /// Adds rows, which must then be stored.
    #[inline(always)]
    pub fn make_room<const N: usize>(&mut self, pass: &Pass<N>, rows: usize) {
        self.rows += rows;
        let room = (self.len() / PAGE + 1) * (4 * PITCH / LANES);
        grow(&mut self.colors.0, room, Lanes::default());
        grow(&mut self.extras.0, if pass.replays { room } else { 0 }, Lanes::default());
    }

    /// Shades a run into the rows with these numbers.
    #[inline(always)]
    pub fn shade<S: Simd, const N: usize>(
        &mut self,
        (pass, job): (&Pass<N>, &Job),
        shader: &mut Shader<S>,
        (rows, numbers): (&[Row<S>], &[usize; RUN]),
        shaded: &mut [Shaded<S>],
    ) {
        if !pass.replays && job.draw.draw.state.alpha_test.is_none() {
            return shader.shade(job, rows, shaded, Some(Sink { pages: &mut self.colors, rows: numbers }));
        }
        shader.shade(job, rows, shaded, None);
        for (&row, Shaded { color, extra, kept }) in numbers.iter().zip(&shaded[..rows.len()]) {
            if pass.replays {
                self.colors.store(row, *color);
                self.extras.store(row, [extra[0], extra[1], extra[2], replay_word(job.draw, *kept)]);
            } else {
                // A plain fragment that is clear changes nothing.
                self.colors.store(row, each!(k < 4, color[k].only(*kept)));
            }
        }
    }
}
