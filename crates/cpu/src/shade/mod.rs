//! The one shader. It takes rows of sixteen fragments of one draw, whichever triangles and pixels they come from.
//!
//! It runs as a series of short passes over a few rows. Short loops let the processor overlap one row with the next, and
//! a material pays only for the passes that it needs, without a copy of the code for each combination of features.

mod environment;
mod lighting;
mod normal;
mod places;
mod records;
mod response;
mod sprite;
mod surface;
mod texture;

use pellucid_frame::{AlphaTest, Compare, Map};
pub use records::{Faces, in_view};
use records::{Record, with_record};
use surface::Layer;
use texture::Sampling;

use crate::pages::Pages;
use crate::plan::{Compose, DrawPlan, Plan, Purpose, Stored, Textures};
use crate::simd::*;

/// Rows that go through the passes together.
pub const RUN: usize = 8;

/// Sixteen fragments to shade.
#[derive(Clone, Copy)]
pub struct Row<S: Simd> {
    /// Pixels from the tile's corner.
    pub x: F<S>,
    pub y: F<S>,
    /// Where each one's record is, unless they all have the one that starts at the quad `shared`.
    pub records: Places,
    pub shared: Option<u32>,
}

impl<S: Simd> Row<S> {
    pub fn blank(simd: S) -> Self {
        Self { x: simd.f(0.0), y: simd.f(0.0), records: Places::default(), shared: None }
    }
}

/// Sixteen shaded fragments.
#[derive(Clone, Copy)]
pub struct Shaded<S: Simd> {
    /// As the draw's [`Compose`] describes. For [`Purpose::Surfaces`], the world normal and the distance.
    pub color: [F<S>; 4],
    /// Glass's transmittance. For [`Purpose::Layers`], the distance and the bits of the id.
    pub extra: [F<S>; 3],
    /// Those that passed the alpha test.
    pub kept: M<S>,
}

impl<S: Simd> Shaded<S> {
    pub fn blank(simd: S) -> Self {
        Self { color: [simd.f(0.0); 4], extra: [simd.f(0.0); 3], kept: M::splat(simd, true) }
    }

    #[inline(always)]
    fn add_light(&mut self, light: [F<S>; 3], is_first: bool) {
        if is_first {
            each!(k < 3, self.color[k] = light[k]);
        } else {
            each!(k < 3, self.color[k] += light[k]);
        }
    }
}

/// Turns a straight colour into what a fragment holds.
#[inline(always)]
fn composed<S: Simd>([red, green, blue, _]: [F<S>; 4], compose: Option<Compose>, alpha: F<S>) -> [F<S>; 4] {
    let cover = alpha.only(M::splat(alpha.simd, !matches!(compose, Some(Compose::Plain { covers: false, .. }))));
    match compose {
        Some(Compose::Plain { weighted: true, .. } | Compose::Glass) => {
            [red * alpha, green * alpha, blue * alpha, cover]
        }
        _ => [red, green, blue, cover],
    }
}

/// What is the same for all the rows of one call.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub plan: &'a Plan<'a>,
    pub draw: &'a DrawPlan<'a>,
    pub records: &'a [Quad],
    /// The tile's first pixel.
    pub origin: [i32; 2],
}

impl Job<'_> {
    #[inline(always)]
    fn textures(&self) -> &Textures {
        &self.plan.textures[self.draw.textures]
    }
}

/// Where a run's colours go in place of [`Shaded`]. Storing them as they are finished hides the misses of the cache.
pub struct Sink<'a> {
    pub pages: &'a mut Pages,
    pub rows: &'a [usize; RUN],
}

/// What one map holds at each fragment of a run.
type Texels<S> = [[F<S>; 4]; RUN];

/// The shader's scratch memory.
pub struct Shader<S: Simd> {
    simd: S,
    sampling: Sampling<S>,
    /// For each of the draw's bound maps.
    texels: Vec<Texels<S>>,
    /// The surface, then its coat.
    layers: [Layer<S>; 2],
    /// The draw whose one response the layers hold.
    even_draw: Option<usize>,
    /// In view space.
    positions: [[F<S>; 3]; RUN],
    /// What is read besides those: an environment map in the mirror direction, or a sprite's sums.
    reading: Texels<S>,
}

impl<S: Simd> Shader<S> {
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            sampling: Sampling::new(simd),
            texels: Vec::new(),
            layers: [Layer::blank(simd); 2],
            even_draw: None,
            positions: [[simd.f(0.0); 3]; RUN],
            reading: [[simd.f(0.0); 4]; RUN],
        }
    }

    /// Forgets what it knows of an earlier plan's draws.
    pub fn reset(&mut self) {
        self.even_draw = None;
    }

    /// Shades at most a run.
    pub fn shade(&mut self, job: &Job, rows: &[Row<S>], shaded: &mut [Shaded<S>], sink: Option<Sink>) {
        let sink = match sink {
            Some(sink) if sprite::is_sprite(job) => return self.shade_sprites(job, rows, sink),
            other => other,
        };
        let (purpose, shaded) = (job.plan.purpose, &mut shaded[..rows.len()]);
        let finds_surfaces = matches!(purpose, Purpose::Surfaces { .. });
        self.read_maps(job, job.textures().bound.len(), rows);
        if let Stored::Smooth(at) = job.draw.layout.position {
            self.find_positions(job, rows, at);
        }
        match (finds_surfaces, job.draw.lit) {
            (true, _) => self.find_spots(job, rows),
            (false, true) => self.light(job, rows, shaded, sink),
            (false, false) => self.paint(job, rows, shaded, sink),
        }
        if finds_surfaces || purpose == Purpose::Layers {
            self.locate(job, shaded);
        }
    }

    /// Finds only which fragments of at most a run are kept.
    pub fn test_alpha(&mut self, job: &Job, rows: &[Row<S>], shaded: &mut [Shaded<S>]) {
        let last = job.textures().place(Map::Opacity).or(job.textures().place(Map::Color));
        self.read_maps(job, last.map_or(0, |last| last + 1), rows);
        self.paint(job, rows, shaded, None);
    }

    #[inline(always)]
    fn read_maps(&mut self, job: &Job, count: usize, rows: &[Row<S>]) {
        if self.texels.len() < count {
            self.texels.resize(count, [[self.simd.f(0.0); 4]; RUN]);
        }
        for (map, texels) in job.textures().bound[..count].iter().zip(&mut self.texels) {
            self.sampling.sample(job, map, rows, texels);
        }
    }

    /// The base colour and the alpha test, which is all that an unlit fragment needs.
    #[inline(never)]
    fn paint(&self, job: &Job, rows: &[Row<S>], shaded: &mut [Shaded<S>], mut sink: Option<Sink>) {
        kernel!(self.simd, {
            let (simd, draw, textures, shaded) = (self.simd, job.draw, job.textures(), &mut shaded[..rows.len()]);
            let [image, opacity] = each!(k < 2, textures.place([Map::Color, Map::Opacity][k]));
            let [image, opacity] = each!(k < 2, [image, opacity][k].map(|place| &self.texels[place]));
            let (stored, tint, test, solid, fade) =
                (draw.layout.color, draw.color, draw.draw.state.alpha_test, draw.solid, draw.draw.opacity);
            let threshold = if let Purpose::Surfaces { threshold } = job.plan.purpose { Some(threshold) } else { None };
            let (compose, job) = ((!draw.lit && draw.is_ranked()).then_some(draw.compose), *job);
            for ((number, row), out) in (0..RUN).zip(rows).zip(shaded) {
                let mut color = match stored {
                    Stored::Absent => each!(k < 4, simd.f(tint[k])),
                    Stored::Flat(at) => with_record!(job, row, record => record.quad(at)),
                    Stored::Smooth(at) => {
                        let vertex = with_record!(job, row, record => record.quantities::<4>(at, row));
                        each!(k < 4, vertex[k].unit() * tint[k])
                    }
                };
                if let Some(image) = image {
                    color = each!(k < 4, color[k] * image[number][k]);
                }
                if let Some(opacity) = opacity {
                    color[3] *= opacity[number][3];
                }
                let alpha = if solid { simd.f(fade) } else { color[3] * fade }.unit();
                if let Some(Sink { pages, rows }) = &mut sink {
                    pages.store(rows[number], composed(color, compose, alpha));
                    continue;
                }
                out.kept = passes(test, color[3]);
                if let Some(threshold) = threshold {
                    out.kept &= alpha.simd_ge(threshold);
                }
                out.color = composed(color, compose, alpha);
            }
        })
    }
}

/// Whether all the fragments of each of a draw's triangles are the same.
pub fn has_flat_colors(plan: &Plan, draw: &DrawPlan) -> bool {
    // Without perspective, the eye is the same way from all over a face.
    let is_evenly_lit = !plan.depth.perspective && matches!(draw.layout.normal, Stored::Flat(_));
    (!draw.lit || is_evenly_lit) && !draw.layout.has_quantities
}

#[inline(always)]
fn passes<S: Simd>(test: Option<AlphaTest>, alpha: F<S>) -> M<S> {
    let Some(AlphaTest { func, value }) = test else { return M::splat(alpha.simd, true) };
    match func {
        Compare::Never | Compare::Always => M::splat(alpha.simd, func == Compare::Always),
        Compare::Less => alpha.simd_lt(value),
        Compare::Equal => alpha.simd_eq(value),
        Compare::Lequal => alpha.simd_le(value),
        Compare::Greater => alpha.simd_gt(value),
        Compare::Notequal => !alpha.simd_eq(value),
        Compare::Gequal => alpha.simd_ge(value),
    }
}
