//! How a scene moves, and the room that it needs for that.

use std::f64::consts::TAU;

use glam::{DMat3, DVec3};

use super::Cast;
use super::billboard::Facing;
use crate::animation::Pose;
use crate::camera::{Cloud, Compass};
use crate::error::choose;
use crate::{Error, RenderOptions, Scene};

/// The most poses that framing looks at.
const MOST_POSES: usize = 64;
/// The fewest, unless the draws alone exceed the budget.
const FEWEST_POSES: usize = 4;
/// Fewer than the most are looked at where they would hold more vertices than this.
const VERTEX_BUDGET: usize = 1 << 22;
/// A draw takes as much memory as this many vertices.
const VERTICES_PER_DRAW: usize = 8;
/// Multiples of this spread evenly over 0..1, and fall in step with no motion.
const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;

/// What changes in a scene from frame to frame, generators aside.
#[derive(Debug)]
pub(super) struct Motion<'a> {
    scene: &'a Scene,
    clip: Option<usize>,
    /// The seconds in which the slowest motion repeats; 0 if nothing moves.
    pub period: f64,
    pub has_billboards: bool,
}

impl<'a> Motion<'a> {
    pub fn new(scene: &'a Scene, options: &RenderOptions) -> Result<Self, Error> {
        let clip = match options.clip.as_deref() {
            None => (!scene.clips.is_empty()).then_some(0),
            Some(choice) => {
                let names: Vec<_> = scene.clips.iter().map(|clip| clip.name.as_str()).collect();
                let chosen = choose("clip", choice, &names).map(Some);
                if choice.eq_ignore_ascii_case("none") { chosen.unwrap_or(None) } else { chosen? }
            }
        };
        let own = scene.nodes.iter().flat_map(|node| [node.rig.duration(), 360.0 / node.rig.spin.length()]);
        let periods = own.chain(clip.map(|clip| scene.clips[clip].duration()));
        let period = periods.filter(|period| period.is_finite()).fold(0.0, f64::max);
        Ok(Self { scene, clip, period, has_billboards: scene.nodes.iter().any(|node| node.billboard.is_some()) })
    }

    /// The scene at a time. A billboard's children turn with it, unless it is its instances that turn.
    pub fn pose(&self, time: f64, facing: Option<&Facing>) -> Pose {
        Pose::new(self.scene, self.clip, time, |index, world| {
            let node = &self.scene.nodes[index];
            let billboard = facing.zip(node.billboard).filter(|_| node.instances.is_none());
            billboard.map_or(world, |(facing, kind)| facing.turn(kind, world))
        })
    }

    /// Whether framing has to look at more than the first pose.
    pub fn needs_survey(&self, options: &RenderOptions) -> bool {
        let lens = options.fov.is_some() || options.height.is_some();
        let given = options.calibrated.is_some() || (options.eye.is_some() && options.target.is_some() && lens);
        let fitted = !given || !options.section.is_empty();
        fitted && (self.has_billboards || self.surveyed_period(options) > 0.0)
    }

    /// Once a time or frames are asked for, the camera frames the whole motion, whichever they are. So a frame drawn
    /// alone is the same as in a run.
    fn surveyed_period(&self, options: &RenderOptions) -> f64 {
        if options.time.is_some() || options.frames.is_some() { self.period } else { 0.0 }
    }

    /// Everything in poses spread over the motion, with billboards facing the side from which a fitted camera looks.
    pub fn survey(&self, cast: &Cast, options: &RenderOptions, compass: &Compass) -> Cloud<'static> {
        let (period, turntable) = (self.surveyed_period(options), options.turntable == Some(true));
        let axes = compass.rotation(options.view.unwrap_or_default()).transpose();
        let (mut draws, mut points, mut vertices) = (Vec::new(), Vec::<DVec3>::new(), 0);
        for k in 0..if period > 0.0 || turntable { MOST_POSES } else { 1 } {
            // Motion that never returns to its start is at its furthest just before the end.
            let phase = if k == 1 { 1.0 - 1e-6 } else { (k as f64 * GOLDEN_RATIO).fract() };
            let turn = DMat3::from_axis_angle(compass.up, if turntable { TAU * phase } else { 0.0 });
            let facing = Facing { axes: turn * axes, eye: None };
            let pose = self.pose(phase * period, Some(&facing));
            let mut posed = cast.draws(&pose, Some(&facing), None);
            vertices += posed.iter().map(|draw| draw.mesh.positions().len() + VERTICES_PER_DRAW).sum::<usize>();
            draws.append(&mut posed);
            points.append(&mut cast.generator_corners(&pose));
            if vertices > VERTEX_BUDGET && (k + 1 >= FEWEST_POSES || draws.len() * VERTICES_PER_DRAW > VERTEX_BUDGET) {
                break;
            }
        }
        Cloud::new(draws.into(), points)
    }
}
