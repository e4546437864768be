//! Keeps the colours of a window's patches, packed, until their blocks are blended.

use super::coverage::covered_pixels;
use super::{Blending, Pass};
use crate::order::{as_tint, replay_word};
use crate::plan::DrawPlan;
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
    #[inline(always)]
    pub fn words(&self, which: usize) -> Words<'_> {
        Words { all: bytemuck::cast_slice(&self.0), offset: which % 4 * PITCH }
    }

    /// All four, in the lanes of the patch's pixels.
    #[inline(always)]
    pub fn of<S: Simd>(&self, simd: S, source: Source) -> [F<S>; 4] {
        each!(k < 4, self.words(k).of::<S, false>(simd, source))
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
    /// Unless blending is plain: each channel's cover if it is tinted, and else the shader's extra words; and then
    /// [`replay_word`].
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
        grow(&mut self.extras.0, if pass.blending == Blending::Plain { 0 } else { room }, Lanes::default());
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
        if pass.blending == Blending::Plain && job.draw.draw.state.alpha_test.is_none() {
            return shader.shade(job, rows, shaded, Some(Sink { pages: &mut self.colors, rows: numbers }));
        }
        shader.shade(job, rows, shaded, None);
        self.store(pass, job.draw, numbers, &shaded[..rows.len()]);
    }

    #[inline(never)]
    fn store<S: Simd, const N: usize>(
        &mut self,
        pass: &Pass<N>,
        draw: &DrawPlan,
        rows: &[usize],
        shaded: &[Shaded<S>],
    ) {
        kernel!(shaded[0].kept.token(), {
            for (&row, Shaded { color, extra, kept }) in rows.iter().zip(shaded) {
                let (color, extra) = match pass.blending {
                    Blending::Replayed => (*color, *extra),
                    // Here a fragment that is clear changes nothing.
                    _ => {
                        let (color, covers) = as_tint(&draw.compose, color, extra);
                        (each!(k < 4, color[k].only(*kept)), each!(k < 3, covers[k].only(*kept)))
                    }
                };
                self.colors.store(row, color);
                if pass.blending != Blending::Plain {
                    self.extras.store(row, [extra[0], extra[1], extra[2], replay_word(draw, *kept)]);
                }
            }
        })
    }
}
