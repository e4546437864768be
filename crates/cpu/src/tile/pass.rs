//! What is settled for a window of a tile before any of its triangles is drawn.

use pellucid_frame::{Blend, Order, ToneCurve};

use crate::front::Front;
use crate::grid::Window;
use crate::order::is_tint;
use crate::plan::{Compose, DrawPlan, Plan, Purpose};
use crate::shade::Job;
use crate::simd::*;

/// The simplest form that all of a tile's ranked fragments blend by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Blending {
    /// `behind * (1 - cover) + light`.
    Plain,
    /// The same with a cover for each channel.
    Tinted,
    /// Each by its own state, from far to near.
    Replayed,
}

/// One or four samples of each pixel in a window. More samples take several passes.
#[derive(Clone, Copy)]
pub struct Pass<'a, const N: usize> {
    pub plan: &'a Plan<'a>,
    pub front: &'a Front,
    /// The tile's first pixel.
    pub origin: [i32; 2],
    pub window: Window,
    /// In sixteenths of a pixel.
    pub offsets: [[i32; 2]; N],
    /// The same in pixels.
    pub shifts: [[f32; 2]; N],
    pub blending: Blending,
    /// Whether ranked fragments take the depth test only as they are blended, and not as they are found.
    pub tests_late: bool,
    /// Whether there are depths to test against.
    pub has_depth: bool,
    /// Whether any ranked draw does more than add light. If none does, their order is of no account.
    pub needs_order: bool,
    /// Whether light may be above 1.
    pub may_be_bright: bool,
}

impl<'a, const N: usize> Pass<'a, N> {
    /// `draws` are those that reach the tile.
    pub fn new(
        (plan, front): (&'a Plan<'a>, &'a Front),
        (origin, window): ([i32; 2], Window),
        offsets: [[i32; 2]; N],
        draws: impl Iterator<Item = &'a DrawPlan<'a>>,
    ) -> Self {
        let (mut blending, mut tests_late, mut has_depth) =
            (Blending::Plain, plan.purpose == Purpose::Probe, plan.always_tests);
        let mut may_be_bright = plan.background.iter().any(|&channel| channel > 1.0);
        let mut needs_order = false;
        for draw in draws {
            needs_order |= draw.is_ranked() && !matches!(draw.compose, Compose::Plain { covers: false, .. });
            may_be_bright |= is_bright(plan, draw);
            has_depth |= !draw.is_ranked();
            // In plain OpenGL fragments are found in their order, so only an alpha test keeps them from writing at once.
            let writes_late = plan.frame.order != Order::Listed || draw.draw.state.alpha_test.is_some();
            tests_late |= draw.is_ranked() && draw.writes_depth && writes_late;
            if draw.is_ranked() && !draw.compose.is_plain() {
                blending = blending.max(if is_tint(plan, draw) { Blending::Tinted } else { Blending::Replayed });
            }
        }
        let blending = if tests_late { Blending::Replayed } else { blending };
        let shifts = offsets.map(|offset| offset.map(|sixteenths| sixteenths as f32 / 16.0));
        Self {
            plan,
            front,
            origin,
            window,
            offsets,
            shifts,
            blending,
            tests_late,
            has_depth,
            needs_order: needs_order || tests_late,
            may_be_bright,
        }
    }

    pub fn job(&self, draw: &'a DrawPlan, records: &'a [Quad]) -> Job<'a> {
        Job { plan: self.plan, draw, records, origin: self.origin }
    }
}

/// Whether a draw can take light above 1, by its own or by adding up.
fn is_bright(plan: &Plan, draw: &DrawPlan) -> bool {
    let adds = match draw.compose {
        Compose::Plain { weighted, covers } => !(weighted && covers),
        Compose::Glass => false,
        Compose::Blend(state) => state.color != Blend::MULTIPLY.color,
    };
    let shines = if draw.lit {
        plan.frame.tone_curve == ToneCurve::None
    } else {
        draw.color.iter().any(|&channel| channel > 1.0)
    };
    shines || (adds && draw.is_ranked())
}
