//! The thread that draws. It skips to the newest order, and sleeps when the picture is sharp and still.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use pellucid::glam::{DVec2, DVec3};
use pellucid::{Explanation, RenderOptions, Renderer, Result, Samples, Shot, View};

use crate::loader::Model;
use crate::orbit::unproject;
use crate::pace::{Pace, Rung};
use crate::sight::{Pictures, Sight, exactly};
use crate::{Message, Post, spawn};

/// How long a draft stands before it is sharpened: as long as that last took, within these bounds. A sharp frame
/// cannot be called off, so a slow one should not start at every hesitation.
const REST: [Duration; 2] = [Duration::from_millis(100), Duration::from_millis(500)];

/// A pixel of the full-size picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    pub pixel: [u32; 2],
    /// Whether it lies to the right of the divider.
    pub exact: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Order {
    pub sight: Sight,
    /// Since when time has been running on from that in the options.
    pub playing: Option<Instant>,
    /// What to explain once the picture is sharp.
    pub probe: Option<Spot>,
    /// Where to find a surface.
    pub pick: Option<Spot>,
}

/// A finished frame.
#[derive(Debug)]
pub(crate) struct Drawn {
    pub model: Arc<Model>,
    pub options: RenderOptions,
    /// They may be smaller than `full_size`.
    pub pictures: Pictures,
    pub full_size: [u32; 2],
    pub samples: Samples,
    pub view: View,
    pub target: DVec3,
    pub time: f64,
    /// The seconds in which the motion repeats, or 0.
    pub period: f64,
    pub cost: Duration,
}

impl Drawn {
    pub fn scale(&self) -> f64 {
        f64::from(self.pictures.chosen.size()[0]) / f64::from(self.full_size[0])
    }
}

/// Starts the thread, which draws at most one frame in each `interval` and ends when the sender is dropped.
pub(crate) fn start(options: &RenderOptions, interval: Duration, post: Post) -> Result<Sender<Order>> {
    let (mut renderer, (sender, orders)) = (Renderer::for_options(options)?, channel());
    spawn("easel", move || {
        let mut easel = Easel { orders, post, interval, due: Instant::now() };
        let mut next = easel.orders.recv().ok();
        while let Some(order) = next {
            let model = order.sight.model.clone();
            let shot = renderer.shot(&model.scene, &order.sight.options);
            next = shot.and_then(|mut shot| easel.serve(&mut shot, order)).unwrap_or_else(|error| {
                (easel.post)(Message::NotDrawn(model.clone(), error));
                easel.orders.recv().ok().map(|order| easel.newest(order))
            });
        }
    })?;
    Ok(sender)
}

struct Easel {
    orders: Receiver<Order>,
    post: Post,
    interval: Duration,
    /// When the next frame may start.
    due: Instant,
}

impl Easel {
    /// Draws one model until there is an order for another, which it returns.
    fn serve(&mut self, shot: &mut Shot, mut order: Order) -> Result<Option<Order>> {
        let (model, mut pace) = (order.sight.model.clone(), Pace::default());
        // What the window shows, if that is sharp and still.
        let mut settled: Option<Sight> = None;
        let (mut resting, mut rest) = (true, REST[0]);
        while Arc::ptr_eq(&order.sight.model, &model) {
            if let Some(spot) = order.pick.take() {
                self.pick(shot, &order.sight, spot)?;
            }
            if order.playing.is_some() || settled.as_ref() != Some(&order.sight) {
                let rung = if resting { Rung::SHARP } else { pace.rung() };
                let drawn = draw(shot, &order, rung)?;
                let is_sharp = rung == Rung::SHARP;
                pace.record(rung, drawn.cost);
                rest = if is_sharp { drawn.cost.clamp(REST[0], REST[1]) } else { rest };
                order.playing = order.playing.filter(|_| drawn.period > 0.0 || model.has_particles());
                settled = (is_sharp && order.playing.is_none()).then(|| order.sight.clone());
                (self.post)(Message::Drawn(Box::new(drawn)));
            }
            if let Some(spot) = order.probe.filter(|_| settled.is_some()) {
                // The window may have shrunk since the click.
                probe(shot, &order.sight, spot).into_iter().for_each(|found| (self.post)(Message::Probed(found)));
            }
            let wait = match (order.playing, &settled) {
                (Some(_), _) => Duration::ZERO,
                (None, None) => rest,
                (None, Some(_)) => Duration::MAX,
            };
            (order, resting) = match self.orders.recv_timeout(wait) {
                Ok(newer) => (self.newest(newer), false),
                Err(RecvTimeoutError::Timeout) if order.playing.is_some() => (self.newest(order), false),
                Err(RecvTimeoutError::Timeout) => (order, true),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
            };
        }
        Ok(Some(order))
    }

    /// Waits until the screen is ready for another frame, and skips the orders that are then out of date.
    fn newest(&mut self, order: Order) -> Order {
        std::thread::sleep(self.due.saturating_duration_since(Instant::now()));
        self.due = (self.due + self.interval).max(Instant::now());
        self.orders.try_iter().fold(order, |older, newer| Order { pick: newer.pick.or(older.pick), ..newer })
    }

    fn pick(&self, shot: &mut Shot, sight: &Sight, spot: Spot) -> Result<()> {
        let histories = probe(shot, sight, spot).into_iter().flat_map(|found| found.histories);
        let seen = histories.flat_map(|history| history.fragments).filter(|fragment| fragment.is_seen());
        if let Some(depth) = seen.map(|fragment| fragment.depth).reduce(f32::min) {
            let pixel = DVec2::from(spot.pixel.map(f64::from)) + 0.5;
            (self.post)(Message::Picked(unproject(&shot.view(0)?, pixel, depth.into())));
        }
        Ok(())
    }
}

fn draw(shot: &mut Shot, order: &Order, rung: Rung) -> Result<Drawn> {
    let (start, Sight { model, options, mode }) = (Instant::now(), &order.sight);
    let full_size = options.size.unwrap_or(shot.size());
    let samples = options.samples.or(model.scene.options.samples).unwrap_or_default();
    let samples = if rung.smooth { samples } else { Samples::One };
    // Whole milliseconds, which are short to write down.
    let played =
        |since| ((options.time.unwrap_or(0.0) + start.duration_since(since).as_secs_f64()) * 1e3).round() / 1e3;
    let time = order.playing.map(played).or(options.time);
    let size = full_size.map(|side| (f64::from(side) * rung.scale).ceil() as u32);
    let options = RenderOptions { size: Some(size), samples: Some(samples), time, ..options.clone() };
    let pictures = Pictures::draw(shot, &options, *mode)?;
    let view = shot.view(0)?;
    let (model, target, time, period) = (model.clone(), shot.target(&view), time.unwrap_or(0.0), shot.period());
    Ok(Drawn { model, options, pictures, full_size, samples, view, target, time, period, cost: start.elapsed() })
}

fn probe(shot: &mut Shot, sight: &Sight, spot: Spot) -> Result<Explanation> {
    shot.restage(&if spot.exact { exactly(&sight.options) } else { sight.options.clone() })?;
    shot.probe(0, spot.pixel)
}
