//! OpenGL's texture filters and wrap modes.

use glam::{DVec2, DVec4, IVec2};
use pellucid_frame::{BlendSpace, Filter, Texture, Wrap};

use super::{map_rgb, texel_in_space, weighted};

struct Level {
    size: IVec2,
    texels: Vec<DVec4>,
}

impl Level {
    /// Each texel is the mean of the area that it covers.
    fn halved(&self) -> Self {
        let size = (self.size / 2).max(IVec2::ONE);
        let scale = self.size.as_dvec2() / size.as_dvec2();
        let texel = |k: i32| {
            let from = IVec2::new(k % size.x, k / size.x).as_dvec2() * scale;
            let part = |under: i32| {
                let at = (from.as_ivec2() + IVec2::new(under % 4, under / 4)).as_dvec2();
                let area = ((at + 1.0).min(from + scale) - at.max(from)).max(DVec2::ZERO).element_product();
                self.texel(at.as_ivec2(), [Wrap::ClampToBorder; 2]) * area
            };
            (0..16).map(part).sum::<DVec4>() / scale.element_product()
        };
        Self { size, texels: (0..size.element_product()).map(texel).collect() }
    }

    fn texel(&self, at: IVec2, wrap: [Wrap; 2]) -> DVec4 {
        let mirror = |at: i32| if at < 0 { -1 - at } else { at };
        let [x, y] = [0, 1].map(|axis| {
            let (at, side) = (at[axis], self.size[axis]);
            match wrap[axis] {
                Wrap::Repeat => Some(at.rem_euclid(side)),
                Wrap::MirroredRepeat => Some(side - 1 - mirror(at.rem_euclid(2 * side) - side)),
                Wrap::ClampToEdge => Some(at.clamp(0, side - 1)),
                Wrap::ClampToBorder => (0..side).contains(&at).then_some(at),
                Wrap::MirrorClampToEdge => Some(mirror(at).min(side - 1)),
            }
        });
        x.zip(y).map_or(DVec4::ZERO, |(x, y)| self.texels[(y * self.size.x + x) as usize])
    }

    fn sample(&self, uv: DVec2, filter: Filter, wrap: [Wrap; 2]) -> DVec4 {
        let place = uv * self.size.as_dvec2();
        if filter == Filter::Nearest {
            return self.texel(place.floor().as_ivec2(), wrap);
        }
        let (first, share) = ((place - 0.5).floor().as_ivec2(), (place - 0.5).fract_gl());
        let at = |right, down| self.texel(first + IVec2::new(right, down), wrap);
        at(0, 0).lerp(at(1, 0), share.x).lerp(at(0, 1).lerp(at(1, 1), share.x), share.y)
    }
}

/// A colour texture at every size.
pub(super) struct Pyramid<'a> {
    pub texture: &'a Texture,
    levels: Vec<Level>,
    /// Whether colour is filtered multiplied by alpha.
    is_weighted: bool,
}

impl<'a> Pyramid<'a> {
    pub fn new(texture: &'a Texture, space: BlendSpace, is_weighted: bool) -> Self {
        let texels = texture.image.texels().iter().map(|&texel| texel_in_space(space, texel));
        let texels = texels.map(|texel| if is_weighted { weighted(texel) } else { texel }).collect();
        let first = Level { size: IVec2::from(texture.image.size().map(|side| side as i32)), texels };
        let levels = std::iter::successors(Some(first), |level| (level.size != IVec2::ONE).then(|| level.halved()));
        Self { texture, levels: levels.collect(), is_weighted }
    }

    /// The colour at `uv`, which changes by `slopes` from one pixel to the next, across and down.
    pub fn sample(&self, uv: DVec2, slopes: [DVec2; 2], level_bias: f64) -> DVec4 {
        let sampler = self.texture.sampler;
        let [across, down] = slopes.map(|slope| (slope * self.levels[0].size.as_dvec2()).length());
        let level = across.max(down).log2() + level_bias;
        let read = |level: f64, filter| {
            self.levels[(level as usize).min(self.levels.len() - 1)].sample(uv, filter, sampler.wrap)
        };
        let color = match sampler.mip {
            _ if level <= 0.0 => read(0.0, sampler.magnify),
            None => read(0.0, sampler.minify),
            Some(Filter::Nearest) => read(level.round(), sampler.minify),
            Some(Filter::Linear) => read(level, sampler.minify).lerp(read(level + 1.0, sampler.minify), level.fract()),
        };
        if self.is_weighted && color.w > 0.0 { map_rgb(color, |channel| channel / color.w) } else { color }
    }
}
