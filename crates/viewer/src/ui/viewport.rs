//! What the pointer does on the picture, and what is drawn over it.

use std::time::Duration;

use egui::{
    Align2, CentralPanel, Color32, Context, CursorIcon, FontId, Frame, Painter, PointerButton, Pos2, Rect, Response,
    Sense, Stroke, Ui, Vec2, pos2, vec2,
};
use pellucid::Transparency;
use pellucid::glam::DVec2;

use super::theme::{SURFACE, TEXT};
use crate::easel::Spot;
use crate::screen::Area;
use crate::session::Session;
use crate::sight::column;

const DEGREES_PER_POINT: f64 = 0.35;
/// The points of scrolling or dragging that magnify by e.
const ZOOM_POINTS: f32 = 250.0;
/// How near to the divider a drag takes hold of it, in points.
const GRIP: f32 = 10.0;

#[derive(Default)]
pub(super) struct Viewport {
    pub area: Area,
    click: Option<Click>,
}

/// A click that may yet become a double one.
struct Click {
    spot: Spot,
    time: f64,
    was_playing: bool,
}

impl Viewport {
    /// Takes all the room that is left in a window with a size in pixels, and gives that in points.
    pub fn show(&mut self, context: &Context, session: &mut Session, window: [usize; 2]) -> Rect {
        let shown = CentralPanel::default().frame(Frame::NONE).show(context, |ui| {
            let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
            self.area = Area::of(rect, context.pixels_per_point(), window);
            let size = self.area.size().map(|side| side.max(1));
            if size != std::mem::replace(&mut session.size, size) {
                session.close_probe();
            }
            steer(ui, &response, session);
            self.clicks(ui, &response, session);
            if session.mode.split {
                divider(ui, rect, session);
            }
            labels(ui.painter(), rect, session);
            if let Some(spot) = self.click.as_ref().map(|click| click.spot).or(session.probe) {
                let place =
                    rect.min + (Vec2::from(spot.pixel.map(|at| at as f32)) + Vec2::splat(0.5)) / ui.pixels_per_point();
                ui.painter().circle_stroke(place, 6.0, Stroke::new(3.5, Color32::BLACK));
                ui.painter().circle_stroke(place, 7.0, Stroke::new(1.5, Color32::WHITE));
            }
            rect
        });
        shown.inner
    }

    fn clicks(&mut self, ui: &Ui, response: &Response, session: &mut Session) {
        let (now, delay) = (ui.input(|input| input.time), ui.ctx().options(|o| o.input_options.max_double_click_delay));
        if let Some(place) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            let offset = (place - response.rect.min) * ui.pixels_per_point();
            let pixel = [0, 1].map(|axis| (offset[axis].round() as u32).min(session.size[axis] - 1));
            let exact = session.mode.split && pixel[0] as usize >= column(session.divider, session.size[0] as usize);
            let spot = Spot { pixel, exact };
            let is_near = |first: &Click| (0..2).all(|axis| first.spot.pixel[axis].abs_diff(pixel[axis]) < 16);
            match self.click.take().filter(is_near) {
                Some(first) => {
                    session.pick = Some(spot);
                    session.close_probe();
                    session.set_playing(first.was_playing);
                }
                None => {
                    self.click = Some(Click { spot, time: now, was_playing: session.is_playing() });
                    session.set_playing(false);
                }
            }
        }
        if let Some(click) = self.click.take_if(|click| now - click.time > delay) {
            session.probe = Some(click.spot);
        } else if self.click.is_some() {
            ui.ctx().request_repaint_after(Duration::from_millis(30));
        }
        if let Some(spot) = &mut session.probe {
            spot.exact =
                session.mode.split && spot.pixel[0] as usize >= column(session.divider, session.size[0] as usize);
        }
    }
}

fn steer(ui: &Ui, response: &Response, session: &mut Session) {
    let rect = response.rect;
    let in_heights = |step: Vec2| DVec2::new(step.x.into(), step.y.into()) / f64::from(rect.height().max(1.0));
    let (modifiers, origin) = ui.input(|input| (input.modifiers, input.pointer.press_origin()));
    // A drag starts only once the pointer has gone too far for a click. That first stretch counts too.
    let whole = origin.zip(response.interact_pointer_pos()).filter(|_| response.drag_started());
    let step = whole.map_or(response.drag_delta(), |(origin, now)| now - origin);
    if step != Vec2::ZERO {
        session.steer(|orbit| {
            if modifiers.shift {
                orbit.pan(in_heights(step));
            } else if modifiers.command || response.dragged_by(PointerButton::Secondary) {
                orbit.zoom((-step.y / ZOOM_POINTS).exp().into(), DVec2::ZERO);
            } else {
                orbit.turn(DVec2::new(step.x.into(), step.y.into()) * DEGREES_PER_POINT);
            }
        });
    }
    let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / ZOOM_POINTS).exp());
    if let Some(place) = response.hover_pos().filter(|_| factor != 1.0) {
        session.steer(|orbit| orbit.zoom(factor.into(), in_heights(place - rect.center())));
    }
}

fn divider(ui: &Ui, rect: Rect, session: &mut Session) {
    let place = |share: f32| rect.left() + share * rect.width();
    let grip = Rect::from_x_y_ranges(place(session.divider) - GRIP..=place(session.divider) + GRIP, rect.y_range());
    let response =
        ui.interact(grip, ui.id().with("divider"), Sense::DRAG).on_hover_cursor(CursorIcon::ResizeHorizontal);
    if let Some(pointer) = response.interact_pointer_pos() {
        session.divider = ((pointer.x - rect.left()) / rect.width().max(1.0)).clamp(0.01, 0.99);
    }
    let (painter, middle) = (ui.painter(), pos2(place(session.divider), rect.center().y));
    painter.vline(middle.x, rect.y_range(), Stroke::new(3.0, SURFACE));
    painter.vline(middle.x, rect.y_range(), Stroke::new(1.0, Color32::WHITE));
    painter.circle(middle, 12.0, SURFACE, Stroke::new(1.0, Color32::WHITE));
    for side in [-1.0, 1.0] {
        let corners = [vec2(3.0 * side, -4.0), vec2(7.0 * side, 0.0), vec2(3.0 * side, 4.0)];
        painter.line(corners.map(|corner| middle + corner).into(), Stroke::new(1.5, TEXT));
    }
}

/// Says which method is which, unless the picture is simply right.
fn labels(painter: &Painter, rect: Rect, session: &Session) {
    let (method, top) = (session.method(), rect.top() + 16.0);
    let wrong = session.drawn.as_ref().and_then(|drawn| drawn.pictures.wrong).filter(|_| session.mode.compares());
    let text = match wrong {
        Some(0.0) => format!("{}: no pixel is wrong", method.name()),
        Some(share) => {
            format!("{}: {:.*}% of pixels wrong", method.name(), if share < 1e-3 { 3 } else { 1 }, share * 100.0)
        }
        None => method.name().to_owned(),
    };
    if session.mode.split {
        let x = rect.left() + session.divider * rect.width();
        label(painter, pos2(x - 18.0, top), Align2::RIGHT_TOP, text);
        label(painter, pos2(x + 18.0, top), Align2::LEFT_TOP, Transparency::Exact.name().into());
    } else if method != Transparency::Exact {
        label(painter, pos2(rect.left() + 20.0, top), Align2::LEFT_TOP, text);
    }
}

fn label(painter: &Painter, place: Pos2, anchor: Align2, text: String) {
    let galley = painter.layout_no_wrap(text, FontId::proportional(15.0), TEXT);
    let rect = anchor.anchor_size(place, galley.size());
    painter.rect_filled(rect.expand2(vec2(8.0, 4.0)), 4, SURFACE);
    painter.galley(rect.min, galley, TEXT);
}
