//! Keeps the colours of a window's patches, packed, until their blocks are blended.

use super::coverage::covered_pixels;
use super::{Blending, Pass};
use crate::order::{as_tint, replay_word};
use crate::pages::{Pages, first_words};
use crate::plan::DrawPlan;
use crate::shade::{Job, RUN, Row, Shaded, Shader, Sink};
use crate::simd::*;

/// A patch's source is the number of its first fragment. It has one for each pixel that it covers, unless this bit says
/// that it has one for every pixel of the block,
pub const WHOLE: i32 = 1 << 30;
/// or this one that it has one for all.
pub const FLAT: i32 = i32::MIN;

/// The words and pixels of the [`Source`](crate::pages::Source)s of sixteen patches.
#[inline(always)]
pub fn locate<S: Simd, const N: usize>(sources: I<S>, covered: [I<S>; 2]) -> [I<S>; 2] {
    let pixels = (covered_pixels::<_, N>(covered) | (sources << 1 >> 31)) & !(sources >> 31) & 0xffff;
    [first_words(sources & (WHOLE - 1)), pixels]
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
        self.colors.grow(self.len());
        if pass.blending != Blending::Plain {
            self.extras.grow(self.len());
        }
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
