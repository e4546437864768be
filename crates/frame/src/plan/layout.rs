//! Which attributes a draw's fragments need, and where they lie in a triangle's record of four-word quads.

use super::{DrawPlan, Plan, Purpose};

/// Where an attribute starts in a record.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stored {
    #[default]
    Absent,
    /// One quad holds its value all over the triangle.
    Flat(u8),
    /// One quad for each component of a quantity, or three for a direction.
    Smooth(u8),
}

/// What one draw's records hold. If any attribute is a quantity, and not just a direction, the first quad is the plane of nearness.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    /// Quads in a record; at least 1.
    pub stride: u8,
    /// A flat colour has been multiplied by the material's.
    pub color: Stored,
    pub normal: Stored,
    pub tangent: Stored,
    /// In view space.
    pub position: Stored,
    /// The sets of coordinates that the draw's maps read, in turn.
    pub uvs: u8,
    pub has_quantities: bool,
}

impl Layout {
    pub fn new(plan: &Plan, draw: &DrawPlan) -> Self {
        let (mesh, textures) = (&draw.draw.mesh, &plan.textures[draw.textures]);
        let finds_surfaces = matches!(plan.purpose, Purpose::Surfaces { .. });
        let has_position =
            finds_surfaces || plan.purpose == Purpose::Layers || (draw.lit && plan.lighting.needs_positions);
        let has_smooth_color = !mesh.colors().is_empty() && !mesh.has_flat_colors();
        let has_quantities = has_position || has_smooth_color || !textures.uv_sets.is_empty();
        let mut stride = u8::from(has_quantities);
        let mut store = |is_needed: bool, is_smooth: bool, quads: u8| {
            let start = stride;
            match (is_needed, is_smooth) {
                (false, _) => return Stored::Absent,
                (true, false) => stride += 1,
                (true, true) => stride += quads,
            }
            if is_smooth { Stored::Smooth(start) } else { Stored::Flat(start) }
        };
        let color = store(!mesh.colors().is_empty(), has_smooth_color, 4);
        let normal = store(draw.lit || finds_surfaces, !mesh.normals().is_empty(), 3);
        let tangent = store(textures.bump().is_some(), !mesh.tangents().is_empty(), 3);
        let position = store(has_position, true, 3);
        let end = stride + 2 * textures.uv_sets.len() as u8;
        Self { stride: end.max(1), color, normal, tangent, position, uvs: stride, has_quantities }
    }

    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.stride.into()
    }
}
