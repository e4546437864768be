//! The one shader. It takes rows of sixteen fragments of one draw, whichever triangles and pixels they come from.
//!
//! It runs as a series of short passes over a few rows. Short loops let the processor overlap one row with the next, and
//! a material pays only for the passes that it needs, without a copy of the code for each combination of features.

mod environment;
mod lighting;
mod normal;
mod surface;
mod texture;
mod weights;

use pellucid_frame::{AlphaTest, Compare, Map};
use surface::Layer;
use texture::Sampling;
use weights::Weights;
pub use weights::in_view;

use crate::plan::{Compose, DrawPlan, Plan, Purpose, Textures};
use crate::simd::*;
use crate::tile::Record;

/// Rows that go through the passes together.
pub const RUN: usize = 8;

/// Sixteen fragments to shade.
#[derive(Clone, Copy)]
pub struct Row<S: Simd> {
    /// Each one's place among the records.
    pub record: I<S>,
    /// Pixels from the tile's corner.
    pub x: F<S>,
    pub y: F<S>,
}

/// Sixteen shaded fragments.
#[derive(Clone, Copy)]
pub struct Shaded<S: Simd> {
    /// As the draw's [`Compose`] describes. For [`Purpose::Surfaces`], the world normal and the distance.
    pub color: [F<S>; 4],
    /// Glass's transmittance. For [`Purpose::Layers`], the first is the distance.
    pub extra: [F<S>; 3],
    /// Those that passed the alpha test.
    pub kept: M<S>,
}

impl<S: Simd> Shaded<S> {
    pub fn blank(simd: S) -> Self {
        Self { color: [simd.f(0.0); 4], extra: [simd.f(0.0); 3], kept: M::splat(simd, true) }
    }
}

/// What is the same for all the rows of one call.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub plan: &'a Plan<'a>,
    pub draw: &'a DrawPlan<'a>,
    pub records: &'a [Record],
    /// The tile's first pixel.
    pub origin: [i32; 2],
}

impl Job<'_> {
    #[inline(always)]
    fn textures(&self) -> &Textures {
        &self.plan.textures[self.draw.textures]
    }
}

/// What one map holds at each fragment of a run.
type Texels<S> = [[F<S>; 4]; RUN];

/// The shader's scratch memory.
pub struct Shader<S: Simd> {
    simd: S,
    weights: [Weights<S>; RUN],
    sampling: Sampling<S>,
    /// For each of the draw's bound maps.
    texels: Vec<Texels<S>>,
    /// The surface, then its coat.
    layers: [Layer<S>; 2],
}

impl<S: Simd> Shader<S> {
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            weights: [Weights::blank(simd); RUN],
            sampling: Sampling::new(simd),
            texels: Vec::new(),
            layers: [Layer::blank(simd); 2],
        }
    }

    pub fn shade(&mut self, job: &Job, rows: &[Row<S>], shaded: &mut [Shaded<S>]) {
        let (maps, purpose) = (&job.textures().bound, job.plan.purpose);
        let finds_surfaces = matches!(purpose, Purpose::Surfaces { .. });
        if self.texels.len() < maps.len() {
            self.texels.resize(maps.len(), [[self.simd.f(0.0); 4]; RUN]);
        }
        for (rows, shaded) in rows.chunks(RUN).zip(shaded[..rows.len()].chunks_mut(RUN)) {
            let weights = &mut self.weights[..rows.len()];
            weights::weigh(job.records, rows, !maps.is_empty(), weights);
            for (map, texels) in maps.iter().zip(&mut self.texels) {
                self.sampling.sample(map, &job.draw.draw.mesh.padded().uvs[map.uv_set], weights, texels);
            }
            self.paint(job, shaded);
            if job.draw.lit || finds_surfaces {
                self.find_normals(job, rows.len());
            }
            if job.draw.lit && !finds_surfaces {
                self.light(job, rows, shaded);
            }
            if finds_surfaces || purpose == Purpose::Layers {
                self.locate(job, shaded);
            }
        }
    }

    /// The base colour and the alpha test, which is all that an unlit fragment needs.
    #[inline(never)]
    fn paint(&self, job: &Job, shaded: &mut [Shaded<S>]) {
        let (simd, draw) = (self.simd, job.draw);
        let colors = draw.draw.mesh.padded_colors(draw.color_space);
        let (image, opacity) = (self.map(job, Map::Color), self.map(job, Map::Opacity));
        let threshold = if let Purpose::Surfaces { threshold } = job.plan.purpose { Some(threshold) } else { None };
        let (factor, alpha_test, solid, fade) = (draw.color, draw.draw.state.alpha_test, draw.solid, draw.draw.opacity);
        let compose = (!draw.lit && draw.is_ranked()).then_some(draw.compose);
        kernel!(simd, {
            for (row, (out, weights)) in shaded.iter_mut().zip(&self.weights).enumerate() {
                let mut color = each!(k < 4, simd.f(factor[k]));
                if !colors.is_empty() {
                    let vertex = weights.interpolate(colors);
                    color = each!(k < 4, color[k] * vertex[k].unit());
                }
                if let Some(texels) = image {
                    color = each!(k < 4, color[k] * texels[row][k]);
                }
                if let Some(texels) = opacity {
                    color[3] *= texels[row][3];
                }
                out.kept = passes(alpha_test, color[3]);
                color[3] = if solid { simd.f(fade) } else { color[3] * fade }.unit();
                if let Some(threshold) = threshold {
                    out.kept &= color[3].simd_ge(threshold);
                }
                out.color = match compose {
                    Some(compose) => composed(compose, color),
                    None => color,
                };
            }
        })
    }

    /// Replaces or joins the colour with where the fragment is.
    #[inline(never)]
    fn locate(&self, job: &Job, shaded: &mut [Shaded<S>]) {
        let to_world = job.plan.frame.view.rotation.as_mat3().to_cols_array_2d();
        kernel!(self.simd, {
            for (row, out) in shaded.iter_mut().enumerate() {
                let distance = -self.weights[row].position(job.draw)[2];
                if job.plan.purpose == Purpose::Layers {
                    out.extra[0] = distance;
                } else {
                    let [x, y, z] = each!(k < 3, along(self.layers[0].spots[row].normal, to_world[k]));
                    out.color = [x, y, z, distance];
                }
            }
        })
    }

    #[inline(always)]
    fn map(&self, job: &Job, map: Map) -> Option<&Texels<S>> {
        job.textures().place(map).map(|place| &self.texels[place])
    }
}

/// The one colour that [`Shader::shade`] gives all over a plain triangle with these vertices, if it does.
pub fn flat_color(plan: &Plan, draw: &DrawPlan, vertices: [usize; 3]) -> Option<Quad> {
    let Compose::Plain { weighted, covers } = draw.compose else { return None };
    if draw.lit || draw.draw.state.alpha_test.is_some() || !plan.textures[draw.textures].bound.is_empty() {
        return None;
    }
    let colors = draw.draw.mesh.padded_colors(draw.color_space);
    let [first, second, third] = vertices.map(|vertex| colors.get(vertex).copied().unwrap_or([1.0; 4]));
    (first == second && first == third).then(|| {
        let [red, green, blue, alpha] = each!(k < 4, draw.color[k] * first[k].max(0.0).min(1.0));
        let alpha = (if draw.solid { 1.0 } else { alpha } * draw.draw.opacity).max(0.0).min(1.0);
        let weight = if weighted { alpha } else { 1.0 };
        [red * weight, green * weight, blue * weight, if covers { alpha } else { 0.0 }]
    })
}

/// A straight colour as a fragment holds it.
#[inline(always)]
fn composed<S: Simd>(compose: Compose, [red, green, blue, alpha]: [F<S>; 4]) -> [F<S>; 4] {
    let Compose::Plain { weighted, covers } = compose else { return [red, green, blue, alpha] };
    let cover = if covers { alpha } else { alpha.simd.f(0.0) };
    if weighted { [red * alpha, green * alpha, blue * alpha, cover] } else { [red, green, blue, cover] }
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
