//! Settles once for each frame everything about a draw that is the same at every pixel. Only back ends need this.
#![allow(missing_docs, reason = "inside the back ends, only what a name leaves unsaid is documented")]

mod bindings;
mod compose;
mod depth;
mod layout;
mod lights;
pub mod look;
mod placement;

pub use bindings::{BoundMap, Levels, Textures};
pub use compose::{Compose, Replay};
pub use depth::{DepthMap, DepthScale, LEAST_DEPTH, MARGIN_OF_RANK, ROUNDING};
use glam::DVec4;
pub use layout::{Layout, Stored};
pub use lights::{Lamp, Lighting, NearLamp, Surroundings};
pub use placement::{GUARD_BAND, MAX_WIDTH, Placement};
use rayon::prelude::*;

use crate::{BlendSpace, Compare, Draw, Frame, Map, Order, Topology};

/// Each draw's vertices are counted in whole vectors of this many.
const LANES: usize = 16;

/// What a frame is drawn for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// Its colours.
    Picture,
    /// The nearest surface whose alpha reaches a threshold.
    Surfaces { threshold: f32 },
    /// Every surface, by distance.
    Layers,
    /// Every fragment's history, with nothing discarded early.
    Probe,
}

/// How a draw's fragments reach the samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// They store only depth and their triangle; those still visible after all such draws are shaded.
    Opaque,
    /// They are shaded first, because alpha decides whether they store anything.
    CutOut,
    /// They are kept, and blended in order of rank once the tile has them all.
    Ranked(Rank),
}

/// What puts one kept fragment on top of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rank {
    Depth,
    FaceCenter,
    /// The later one is on top. Every fragment ranked so lies beneath all those ranked otherwise.
    Sequence,
}

pub struct DrawPlan<'a> {
    pub draw: &'a Draw,
    /// Its place in the frame.
    pub index: usize,
    pub route: Route,
    pub placement: Placement,
    pub depth: DepthMap,
    pub depth_func: Compare,
    pub writes_depth: bool,
    /// Whether alpha counts as 1 after the alpha test.
    pub solid: bool,
    /// Whether lights reach it.
    pub lit: bool,
    /// The space in which its colours multiply: the blend space, unless it is lit.
    pub color_space: BlendSpace,
    /// The material's colour in that space.
    pub color: [f32; 4],
    pub compose: Compose,
    /// Its place in [`Plan::replays`].
    pub replay: i32,
    /// Its place in [`Plan::textures`].
    pub textures: usize,
    pub layout: Layout,
    /// Where its vertices start among those of the frame; a multiple of sixteen.
    pub first_vertex: usize,
}

impl DrawPlan<'_> {
    pub fn is_ranked(&self) -> bool {
        matches!(self.route, Route::Ranked(_))
    }

    /// Lines and points are drawn as two triangles each.
    pub fn triangles_per_primitive(&self) -> usize {
        if self.draw.mesh.topology() == Topology::Triangles { 1 } else { 2 }
    }

    pub fn triangle_count(&self) -> usize {
        self.draw.mesh.primitive_count() * self.triangles_per_primitive()
    }

    /// Rounded up to whole vectors.
    pub fn vertex_count(&self) -> usize {
        self.draw.mesh.positions().len().next_multiple_of(LANES)
    }
}

pub struct Plan<'a> {
    pub frame: &'a Frame,
    pub purpose: Purpose,
    pub blend_space: BlendSpace,
    /// In that space, and multiplied by its alpha.
    pub background: [f32; 4],
    /// Sample positions in sixteenths of a pixel.
    pub offsets: &'static [[i32; 2]],
    /// The draws that may be in view: first those that are not ranked, then those that are, each in scene order.
    pub draws: Vec<DrawPlan<'a>>,
    pub depth: DepthScale,
    /// What every sample's depth starts as.
    pub clear_depth: f32,
    /// Whether a fragment can fail the depth test where nothing has been drawn.
    pub always_tests: bool,
    /// Whether every ranked draw is ranked by depth.
    pub ranks_by_depth: bool,
    /// The distinct states of ranked draws.
    pub replays: Vec<Replay>,
    pub textures: Vec<Textures>,
    pub lighting: Lighting<'a>,
}

impl<'a> Plan<'a> {
    pub fn new(frame: &'a Frame, purpose: Purpose) -> Self {
        let depth = DepthScale::new(frame);
        let is_geometry = matches!(purpose, Purpose::Surfaces { .. } | Purpose::Layers);
        let blend_space = if is_geometry { BlendSpace::Linear } else { frame.blend_space };
        // Plain OpenGL can skip the lists until the first draw that blends.
        let first_blended = frame.draws.iter().position(|draw| !draw.state.blend.is_off()).unwrap_or(usize::MAX);
        let alpha_matters = compose::alpha_matters(frame);
        let plan_draw = |(index, draw): (usize, &'a Draw)| {
            let placement = Placement::new(frame, draw, &depth)?;
            let (depth_func, writes_depth) = match purpose {
                Purpose::Surfaces { .. } => (Compare::Lequal, true),
                Purpose::Layers => (Compare::Always, false),
                Purpose::Picture | Purpose::Probe => (frame.depth_func(draw), frame.writes_depth(draw)),
            };
            let range = if is_geometry { [0.0, 1.0] } else { draw.state.depth.range };
            let has_surface = draw.mesh.topology() == Topology::Triangles || !draw.mesh.normals().is_empty();
            let lit = !draw.material.unlit && has_surface;
            let color_space = if lit { BlendSpace::Linear } else { blend_space };
            Some(DrawPlan {
                draw,
                index,
                route: route(frame, purpose, draw, index >= first_blended),
                placement,
                depth: depth.map(range, draw.lift),
                depth_func,
                writes_depth,
                solid: frame.is_solid(draw),
                lit,
                color_space,
                color: color_space.convert(draw.material.color),
                compose: Compose::new(frame, purpose, draw, alpha_matters),
                replay: 0,
                textures: 0,
                layout: Layout::default(),
                first_vertex: 0,
            })
        };
        let planned = frame.draws.par_iter().with_min_len(256).enumerate().map(plan_draw).collect::<Vec<_>>();
        let mut draws: Vec<_> = planned.into_iter().flatten().collect();
        if !draws.is_sorted_by_key(DrawPlan::is_ranked) {
            draws.sort_by_cached_key(DrawPlan::is_ranked);
        }
        let mut vertices = 0;
        for draw in &mut draws {
            draw.first_vertex = vertices;
            vertices += draw.vertex_count();
        }
        let clear_depth = if is_geometry { 1.0 } else { frame.clear_depth };
        let passes_clear = |draw: &DrawPlan| {
            draw.depth_func == Compare::Always
                || (draw.depth_func.passes()[0] && clear_depth >= 1.0 && draw.draw.state.depth.range == [0.0, 1.0])
        };
        let depths_change = purpose == Purpose::Probe || draws.iter().any(|draw| draw.is_ranked() && draw.writes_depth);
        let [red, green, blue, alpha] = blend_space.convert(frame.background);
        let mut plan = Self {
            frame,
            purpose,
            blend_space,
            background: [red * alpha, green * alpha, blue * alpha, alpha],
            offsets: if is_geometry { &[[0, 0]] } else { frame.samples.offsets() },
            always_tests: depths_change || !draws.iter().all(passes_clear),
            ranks_by_depth: draws.iter().all(|draw| !draw.is_ranked() || draw.route == Route::Ranked(Rank::Depth)),
            replays: compose::number_replays(&mut draws),
            textures: Textures::assign(frame, &mut draws),
            draws: Vec::new(),
            clear_depth: depth.of_window(clear_depth),
            depth,
            lighting: Lighting::new(frame),
        };
        draws.iter_mut().for_each(|draw| draw.layout = Layout::new(&plan, draw));
        plan.draws = draws;
        plan
    }

    /// The planes that clip, in view space. The section planes come last.
    pub fn clip_planes(&self) -> Vec<DVec4> {
        let view = &self.frame.view;
        let to_view = |plane: &DVec4| (view.rotation * plane.truncate()).extend(plane.dot(view.eye.extend(1.0)));
        let around_view = Placement::view_planes(self.frame, &self.depth, GUARD_BAND);
        around_view
            .into_iter()
            .filter(|plane| plane.is_finite())
            .chain(self.frame.section_planes.iter().map(to_view))
            .collect()
    }

    pub fn vertex_count(&self) -> usize {
        self.draws.last().map_or(0, |draw| draw.first_vertex + draw.vertex_count())
    }
}

fn route(frame: &Frame, purpose: Purpose, draw: &Draw, follows_blending: bool) -> Route {
    let is_tested = draw.state.alpha_test.is_some();
    let unranked = |may_discard| if may_discard { Route::CutOut } else { Route::Opaque };
    match purpose {
        Purpose::Layers => Route::Ranked(Rank::Depth),
        Purpose::Surfaces { threshold } => {
            let material = &draw.material;
            let varies = draw.mesh.has_translucent_colors()
                || [Map::Color, Map::Opacity].iter().any(|map| material.maps.contains_key(map));
            let passes = if frame.is_solid(draw) {
                draw.opacity >= threshold
            } else {
                !varies && draw.opacity * material.color[3] >= threshold
            };
            unranked(is_tested || !passes)
        }
        _ if frame.sorts(draw) && frame.order == Order::Exact => Route::Ranked(Rank::Depth),
        _ if frame.sorts(draw) => Route::Ranked(Rank::FaceCenter),
        Purpose::Probe => Route::Ranked(Rank::Sequence),
        Purpose::Picture if frame.order == Order::Listed && follows_blending => Route::Ranked(Rank::Sequence),
        Purpose::Picture => unranked(is_tested),
    }
}
