//! Sums up the nearest rows of a region's sixteen blocks at once, one block in each lane, for as long as each row is one
//! colour, fills its block and crosses no other. A plain pane then costs a lane and not a vector.

use super::block::corner;
use crate::simd::*;

/// The nearest rows of a block, as one even layer.
#[derive(Clone, Copy)]
pub struct Veil {
    pub light: [f32; 3],
    /// The share of what lies behind that shows.
    pub through: f32,
    pub rows: usize,
}

impl Veil {
    pub const NONE: Self = Self { light: [0.0; 3], through: 1.0, rows: 0 };
}

#[derive(Default)]
pub struct Veils {
    /// For each large triangle: its colour, and its thickness in every word, which is infinite unless it is flat.
    pub triangles: Vec<[Quad; 2]>,
    colors: [Quad; LANES],
    rows: [i32; LANES],
}

impl Veils {
    /// From a region's sorted keys, whose bits in `mask` are beneath the rank.
    #[inline(never)]
    pub fn fold<S: Simd>(&mut self, simd: S, keys: &[Lanes], mask: i32) {
        kernel!(simd, {
            let (mut light, mut through, mut rows, mut goes_on) =
                ([simd.f(0.0); 3], simd.f(1.0), simd.i(0), M::splat(simd, true));
            for (row, key) in keys.iter().enumerate() {
                let (key, next) = (simd.load(&key.0), keys.get(row + 1).map_or(simd.i(0), |next| simd.load(&next.0)));
                let places = Places::new((key & mask & !1) << 2, &self.triangles, 4);
                let farthest = (key & !mask).as_float() - transpose(places.quads(simd, &self.triangles, 4))[0];
                goes_on &= (key & 1).simd_eq(0) & (next | mask).as_float().simd_lt(farthest);
                if !goes_on.any_true() {
                    break;
                }
                let color = transpose(places.quads(simd, &self.triangles, 0));
                light = each!(k < 3, color[k].only(goes_on).fma(through, light[k]));
                (through, rows) = (color[3].only(goes_on).fma(-through, through), rows - goes_on.to_vector());
            }
            store_quads([light[0], light[1], light[2], through], &mut self.colors, 1);
            self.rows = rows.into();
        })
    }

    /// That of a block of the region that was folded last.
    #[inline(always)]
    pub fn of(&self, block: usize) -> Veil {
        let [red, green, blue, through] = self.colors[lane_of(block)];
        Veil { light: [red, green, blue], through, rows: self.rows[lane_of(block)] as usize }
    }
}

/// A block's place in its region.
#[inline(always)]
pub fn lane_of(block: usize) -> usize {
    let [left, top] = corner(block);
    top / 4 % 4 * 4 + left / 4 % 4
}
