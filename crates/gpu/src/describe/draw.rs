//! The table of draws: where each is, its arrays and its state.

use pellucid_frame::plan::{self, DrawPlan, MAX_WIDTH, Rank, Route};
use pellucid_frame::{AlphaTest, Blend, BlendFunction, Compare};

use super::Tables;
use crate::constants::{Compose, Feature, Product};
use crate::layout;

impl<'a> Tables<'a> {
    pub(super) fn add_draws(&mut self) {
        let plan = self.plan;
        // Only if the stored depth can do nothing but come nearer is a fragment behind an opaque one sure not to show.
        let keeps_nearest = |draw: &DrawPlan| match (draw.is_ranked(), draw.writes_depth) {
            (_, true) => wants_nearer(draw.depth_func),
            (is_ranked, false) => is_ranked,
        };
        let can_hide =
            plan.draws.iter().all(keeps_nearest) && plan.draws.iter().any(|draw| draw.route == Route::Opaque);
        for draw in &plan.draws {
            let described = self.describe(draw, can_hide);
            self.outline.triangles += draw.triangle_count() as u64;
            self.outline.features |= described.maps;
            if draw.lit && self.outline.product != Product::Surfaces {
                let coated = if draw.draw.material.clearcoat > 0.0 { Feature::Coated as u32 } else { 0 };
                self.outline.features |= Feature::Lit as u32 | coated;
            }
            self.draws.push(described);
        }
    }

    fn describe(&mut self, planned: &'a DrawPlan<'a>, can_hide: bool) -> layout::Draw {
        let DrawPlan { draw, placement, .. } = planned;
        let (mesh, depth_func) = (&draw.mesh, planned.depth_func);
        let alpha_test = draw.state.alpha_test.unwrap_or(AlphaTest { func: Compare::Always, value: 0.0 });
        let (compose, weighted, covers, blend) = match planned.compose {
            _ if !planned.is_ranked() => (Compose::Replace, false, true, Blend::OFF),
            plan::Compose::Plain { weighted, covers } => (Compose::Plain, weighted, covers, Blend::OFF),
            plan::Compose::Glass => (Compose::Glass, false, true, Blend::OFF),
            plan::Compose::Blend(blend) => (Compose::Blend, false, true, blend),
        };
        let (maps, first_map) = self.add_maps(planned);
        layout::Draw {
            rows: placement.rows,
            normal_rows: std::array::from_fn(|k| {
                let [x, y, z] = placement.normal_rows[k];
                [x, y, z, placement.to_view.translation[k] as f32]
            }),
            color: planned.color,
            blend_constant: blend.constant,
            pivot: placement.pivot,
            first_triangle: self.outline.triangles as u32,
            topology: mesh.topology() as u32,
            depth_map: [planned.depth.scale, planned.depth.offset],
            plane_scale: placement.plane_scale,
            mean_scale: placement.mean_scale,
            half_width: draw.width.min(MAX_WIDTH) * 128.0,
            mirrored: placement.mirrored.into(),
            cull: draw.state.cull as u32,
            indices: self.arrays.place(mesh, mesh.indices()),
            positions: self.arrays.place(mesh, mesh.positions()),
            normals: self.arrays.place(mesh, mesh.normals()),
            tangents: self.arrays.place(mesh, mesh.tangents()),
            colors: self.arrays.place(mesh, mesh.padded_colors(planned.color_space)),
            material: self.add_material(&draw.material),
            maps,
            first_map,
            lit: planned.lit.into(),
            solid: planned.solid.into(),
            opacity: draw.opacity,
            alpha_func: alpha_test.func as u32,
            alpha_value: alpha_test.value,
            rank: if let Route::Ranked(rank) = planned.route { rank } else { Rank::Sequence } as u32,
            compose: compose as u32,
            weighted: weighted.into(),
            covers: covers.into(),
            color_function: packed(blend.color),
            alpha_function: packed(blend.alpha),
            depth_func: depth_func as u32,
            writes_depth: planned.writes_depth.into(),
            hides: (can_hide && planned.route == Route::Opaque).into(),
            can_be_hidden: (can_hide && wants_nearer(depth_func)).into(),
            id: draw.id,
        }
    }
}

fn wants_nearer(func: Compare) -> bool {
    matches!(func, Compare::Less | Compare::Lequal)
}

fn packed(BlendFunction { source, destination, equation }: BlendFunction) -> u32 {
    u32::from_le_bytes([source as u8, destination as u8, equation as u8, 0])
}
