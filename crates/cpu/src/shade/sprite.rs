//! A short cut for particles and billboards. Their texels are stored times alpha and their fragments hold just that, so
//! nothing need be divided by alpha and multiplied again.

use pellucid_frame::Map;

use super::records::{Record, with_record};
use super::texture::SUM_UNIT;
use super::{Job, RUN, Row, Shader, Sink};
use crate::plan::{Compose, Stored};
use crate::simd::*;

/// Whether a draw is unlit, blends by alpha, and is one weighted map times a colour that is even over each triangle.
pub fn is_sprite(job: &Job) -> bool {
    let (draw, textures) = (job.draw, job.textures());
    let has_one_map = matches!(&textures.bound[..], [map] if map.weighted) && textures.place(Map::Color).is_some();
    has_one_map
        && !(draw.lit || draw.solid || matches!(draw.layout.color, Stored::Smooth(_)))
        && matches!(draw.compose, Compose::Plain { weighted: true, .. })
        && (0.0..=1.0).contains(&(draw.color[3] * draw.draw.opacity))
}

impl<S: Simd> Shader<S> {
    #[inline(never)]
    pub(super) fn shade_sprites(&mut self, job: &Job, rows: &[Row<S>], Sink { pages, rows: numbers }: Sink) {
        let (simd, draw, job, sums) = (self.simd, job.draw, *job, &mut self.reading);
        self.sampling.sum_texels(&job, &job.textures().bound[0], rows, sums);
        let (stored, tint, fade) = (draw.layout.color, draw.color, draw.draw.opacity * SUM_UNIT);
        let covers = M::splat(simd, matches!(draw.compose, Compose::Plain { covers: true, .. }));
        kernel!(simd, {
            for (row, number) in rows.iter().zip(0..RUN) {
                let color = match stored {
                    Stored::Flat(at) => with_record!(job, row, record => record.quad(at)),
                    _ => each!(k < 4, simd.f(tint[k])),
                };
                let (sums, alpha) = (transpose(sums[number]), color[3] * fade);
                let [red, green, blue] = each!(k < 3, sums[k] * (color[k] * alpha));
                pages.store(numbers[number], [red, green, blue, (sums[3] * alpha).at_most(1.0).only(covers)]);
            }
        })
    }
}
