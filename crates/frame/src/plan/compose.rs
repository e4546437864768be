//! Sorts blend states into those that have the fast form `behind * (1 - cover) + light`, and the rest.

use super::{DrawPlan, Purpose};
use crate::{Blend, BlendFunction, BlendSpace, Compare, Draw, Equation, Factor, Frame};

/// What a shaded fragment holds, and how it joins what lies behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Compose {
    /// It holds the light that it adds, and the share of what lies behind that it covers.
    Plain {
        /// Whether the light is its colour times alpha.
        weighted: bool,
        /// Whether it covers by its alpha, or not at all.
        covers: bool,
    },
    /// As `Plain`, with a transmittance for each colour.
    Glass,
    /// It holds its straight colour, for this state, whose constant is in the blend space.
    Blend(Blend),
}

impl Compose {
    pub(super) fn new(frame: &Frame, purpose: Purpose, draw: &Draw, alpha_matters: bool) -> Self {
        let blend = draw.state.blend;
        let general = Self::Blend(Blend { constant: frame.blend_space.convert(blend.constant), ..blend });
        let BlendFunction { source, destination, equation } = blend.color;
        let (weighted, covers) = (source == Factor::SrcAlpha, destination == Factor::OneMinusSrcAlpha);
        let has_form =
            equation == Equation::Add && (weighted || source == Factor::One) && (covers || destination == Factor::One);
        let never_clamps = frame.blend_space == BlendSpace::Linear || (weighted && covers);
        let alpha_follows = !alpha_matters || blend.alpha == if covers { Blend::OVER.alpha } else { Blend::ADD.alpha };
        match purpose {
            Purpose::Surfaces { .. } | Purpose::Layers => general,
            _ if draw.material.is_glass() && blend.color == Blend::OVER.color => Self::Glass,
            Purpose::Picture if has_form && never_clamps && alpha_follows => Self::Plain { weighted, covers },
            _ => general,
        }
    }

    pub fn is_plain(&self) -> bool {
        matches!(self, Self::Plain { .. })
    }
}

/// Whether the alpha that samples hold can reach the picture.
pub(super) fn alpha_matters(frame: &Frame) -> bool {
    let reads_alpha = |factor| matches!(factor, Factor::DstAlpha | Factor::OneMinusDstAlpha | Factor::SrcAlphaSaturate);
    frame.background[3] < 1.0
        || frame
            .draws
            .iter()
            .any(|draw| reads_alpha(draw.state.blend.color.source) || reads_alpha(draw.state.blend.color.destination))
}

/// The state with which a ranked fragment is blended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Replay {
    pub compose: Compose,
    pub depth_func: Compare,
    pub writes_depth: bool,
}

/// Lists the ranked draws' states and points each draw at its own.
pub(super) fn number_replays(draws: &mut [DrawPlan]) -> Vec<Replay> {
    /// A state that repeats further back than this is listed again, which costs only a little time.
    const RECENT: usize = 16;
    let mut replays: Vec<Replay> = Vec::new();
    for draw in draws.iter_mut().filter(|draw| draw.is_ranked()) {
        let replay = Replay { compose: draw.compose, depth_func: draw.depth_func, writes_depth: draw.writes_depth };
        let known = (replays.len().saturating_sub(RECENT)..replays.len()).rfind(|&k| replays[k] == replay);
        draw.replay = known.unwrap_or_else(|| {
            replays.push(replay);
            replays.len() - 1
        }) as i32;
    }
    replays
}
