//! From a surface's response and the light that reaches it to a finished fragment.

use pellucid_frame::{BlendSpace, Map, ToneCurve};

use super::environment::{self, map_place, reflected_shares};
use super::lighting::{Spot, schlick, shine};
use super::response::{Maps, Response, greatest};
use super::{Job, RUN, Row, Shaded, Shader, Sink, Texels, composed};
use crate::plan::look::{COAT_REFLECTANCE, DESATURATION, KNEE};
use crate::plan::{Compose, Stored, Surroundings};
use crate::simd::*;

/// Scratch memory for lighting a run: the surface's, or its coat's.
#[derive(Clone, Copy)]
pub struct Layer<S: Simd> {
    pub spots: [Spot<S>; RUN],
    pub responses: [Response<S>; RUN],
    /// Whether the first response serves all.
    pub is_even: bool,
}

impl<S: Simd> Layer<S> {
    pub fn blank(simd: S) -> Self {
        let spot = Spot { normal: [simd.f(0.0); 3], to_eye: [simd.f(0.0); 3], facing: simd.f(0.0) };
        Self { spots: [spot; RUN], responses: [Response::blank(simd); RUN], is_even: false }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> (&Spot<S>, &Response<S>) {
        (&self.spots[row % RUN], &self.responses[if self.is_even { 0 } else { row % RUN }])
    }
}

/// Runs a loop's body for each row's spot and response. Where one response serves all, the loop is compiled apart, so that
/// what depends on the response alone is worked out once.
macro_rules! for_rows {
    ($layer:expr, ($row:ident, $out:ident) in $shaded:expr, $spot:ident, $response:ident => $body:block) => {
        let rows = $shaded.iter_mut().zip(&$layer.spots).zip(0..RUN);
        if $layer.is_even {
            let $response = &{ $layer.responses[0] };
            for (($out, $spot), $row) in rows $body
        } else {
            for ((($out, $spot), $row), $response) in rows.zip(&$layer.responses) $body
        }
    };
}

pub(super) use for_rows;

impl<S: Simd> Shader<S> {
    /// Shades a lit draw's fragments.
    pub(super) fn light(&mut self, job: &Job, rows: &[Row<S>], shaded: &mut [Shaded<S>], sink: Option<Sink>) {
        let (draw, material) = (job.draw, &job.draw.draw.material);
        let is_even = draw.layout.color == Stored::Absent && job.textures().bound.is_empty();
        if self.even_draw != Some(draw.index) {
            let count = if is_even { 1 } else { rows.len() };
            self.paint(job, &rows[..count], shaded, None);
            self.respond(job, &shaded[..count]);
            self.layers.iter_mut().for_each(|layer| layer.is_even = is_even);
            self.even_draw = is_even.then_some(draw.index);
        }
        self.find_spots(job, rows);
        self.add_light(job, 0, shaded);
        if material.emissive != [0.0; 3] || material.is_glass() || material.clearcoat > 0.0 {
            self.add_extras(job, shaded);
            if material.clearcoat > 0.0 {
                self.add_light(job, 1, shaded);
            }
        }
        develop(job, &self.layers[0], shaded, sink);
    }

    /// Adds what a layer reflects to the colours. The first layer starts them afresh.
    fn add_light(&mut self, job: &Job, number: usize, shaded: &mut [Shaded<S>]) {
        let (lighting, layer) = (&job.plan.lighting, &self.layers[number]);
        if let Surroundings::Map { map, levels, rows } = &lighting.surroundings {
            let places = &mut self.sampling.places[..shaded.len()];
            kernel!(self.simd, {
                for (row, place) in places.iter_mut().enumerate() {
                    let (spot, response) = layer.row(row);
                    *place = map_place(spot, response.roughness, rows, levels);
                }
            });
            self.sampling.sample_places(&map.specular, levels, &mut self.reading[..shaded.len()]);
        }
        let mut is_first = number == 0;
        if !matches!(lighting.surroundings, Surroundings::Dark) || lighting.lamps.is_empty() {
            add_surroundings(&lighting.surroundings, layer, &self.reading, std::mem::take(&mut is_first), shaded);
        }
        for lamp in &lighting.lamps {
            shine(lamp, layer, &self.positions, std::mem::take(&mut is_first), shaded);
        }
    }

    /// Emission, what passes through glass, and what the clear coat takes from both.
    #[inline(never)]
    fn add_extras(&self, job: &Job, shaded: &mut [Shaded<S>]) {
        let (simd, material) = (self.simd, &*job.draw.draw.material);
        let maps = Maps { simd, job, texels: &self.texels };
        let glass_depth = material.thickness * job.draw.placement.mean_scale / material.attenuation_distance;
        kernel!(simd, {
            for (row, out) in shaded.iter_mut().enumerate() {
                let mut beneath = simd.f(1.0);
                if material.clearcoat > 0.0 {
                    let (spot, coat) = self.layers[1].row(row);
                    beneath = schlick(spot.facing.abs())
                        .fma(1.0 - COAT_REFLECTANCE, COAT_REFLECTANCE)
                        .fma(-coat.grazing, 1.0);
                }
                for k in 0..3 {
                    out.color[k] = (out.color[k] + maps.varied(material.emissive[k], Map::Emissive, row, k)) * beneath;
                }
                if job.draw.compose != Compose::Glass {
                    continue;
                }
                let (spot, Response { dielectric, roughness, passing, .. }) = self.layers[0].row(row);
                let shares = reflected_shares(*roughness, schlick(spot.facing.abs()));
                let unreflected = (1.0 - dielectric[0].fma(shares[0], dielectric[1] * shares[1])).unit() * beneath;
                out.extra = each!(k < 3, passing[k] * unreflected);
                if glass_depth > 0.0 {
                    let depth = maps.varied(glass_depth, Map::Thickness, row, 1);
                    for (through, left) in out.extra.iter_mut().zip(material.attenuation_color) {
                        *through *= exp2(log2(simd.f(left.clamp(1e-30, 1.0))) * depth).at_most(1.0);
                    }
                }
            }
        })
    }
}

#[inline(never)]
fn add_surroundings<S: Simd>(
    surroundings: &Surroundings,
    layer: &Layer<S>,
    reflections: &Texels<S>,
    is_first: bool,
    shaded: &mut [Shaded<S>],
) {
    #[inline(always)]
    fn add<S: Simd>(
        surroundings: &Surroundings,
        layer: &Layer<S>,
        reflections: &Texels<S>,
        is_first: bool,
        shaded: &mut [Shaded<S>],
    ) {
        for_rows!(layer, (row, out) in shaded, spot, response => {
            let [matte, mirror] = environment::surroundings(surroundings, spot, response.roughness, &reflections[row]);
            let shares = reflected_shares(response.roughness, schlick(spot.facing.abs()));
            let diffuse =
                (1.0 - response.dielectric[0].fma(shares[0], response.dielectric[1] * shares[1])) * response.open;
            let (facing, grazing) = (shares[0] * response.open, shares[1] * response.open * response.grazing);
            let light = each!(
                k < 3,
                (response.facing[k].fma(facing, grazing) * response.facing[k].fma(response.rebound, 1.0))
                    .fma(mirror[k], response.diffuse[k] * (matte[k] * diffuse))
            );
            out.add_light(light, is_first);
        });
    }
    // The usual case has a loop of its own, which knows that the light is grey.
    kernel!(layer.spots[0].facing.simd, {
        match surroundings {
            Surroundings::Studio => add(&Surroundings::Studio, layer, reflections, is_first, shaded),
            _ => add(surroundings, layer, reflections, is_first, shaded),
        }
    })
}

/// Exposure, the tone curve and the blend space.
#[inline(never)]
fn develop<S: Simd>(job: &Job, layer: &Layer<S>, shaded: &mut [Shaded<S>], mut sink: Option<Sink>) {
    kernel!(layer.spots[0].facing.simd, {
        let (frame, is_encoded) = (job.plan.frame, job.plan.blend_space == BlendSpace::Srgb);
        let (exposure, compose) = (frame.exposure, job.draw.is_ranked().then_some(job.draw.compose));
        let is_neutral = frame.tone_curve == ToneCurve::Neutral;
        for (row, out) in shaded.iter_mut().enumerate() {
            // The upper limit keeps an overflow from turning every later sum at the sample into a NaN.
            let mut color = each!(k < 3, (out.color[k] * exposure).at_least(0.0).at_most(1e12));
            if is_neutral {
                color = neutral(color);
            }
            if is_encoded {
                color = each!(k < 3, encode_srgb(color[k]));
            }
            let Response { alpha, kept, .. } = *layer.row(row).1;
            let color = composed([color[0], color[1], color[2], alpha], compose, alpha);
            match &mut sink {
                Some(Sink { pages, rows }) => pages.store(rows[row % RUN], color),
                None => (out.color, out.kept) = (color, kept),
            }
        }
        let glass = if matches!(compose, Some(Compose::Glass)) { shaded } else { &mut [] };
        for (row, out) in glass.iter_mut().enumerate() {
            let alpha = layer.row(row).1.alpha;
            let through = if is_encoded { each!(k < 3, encode_srgb(out.extra[k])) } else { out.extra };
            out.extra = each!(k < 3, through[k].unit().fma(alpha, 1.0 - alpha));
            out.color[3] = (out.extra[0] + out.extra[1] + out.extra[2]).fma(-1.0 / 3.0, 1.0).unit();
        }
    })
}

/// Khronos PBR Neutral.
#[inline(always)]
fn neutral<S: Simd>(color: [F<S>; 3]) -> [F<S>; 3] {
    let least = color[0].min(color[1]).min(color[2]).min(0.08);
    let offset = (least * least).fma(-6.25, least);
    let color = each!(k < 3, color[k] - offset);
    let is_bright = greatest(color).simd_gt(KNEE);
    if !is_bright.any_true() {
        return color;
    }
    let peak = greatest(color).max(KNEE);
    let new_peak = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + (1.0 - 2.0 * KNEE));
    let scale = new_peak / (peak * (peak - new_peak).fma(DESATURATION, 1.0));
    each!(k < 3, is_bright.select((color[k] - peak).fma(scale, new_peak), color[k]))
}
