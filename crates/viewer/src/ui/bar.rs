//! The bar under the picture: time, and what a frame costs.

use egui::{
    Align, Button, Context, Frame, Label, Layout, Margin, Rect, RichText, Shape, Slider, Stroke, TopBottomPanel, Ui,
    vec2,
};

use super::Action;
use super::theme::{BAR_HEIGHT, FAINT, SURFACE, TEXT};
use super::widgets::choice;
use crate::session::Session;

/// The seconds that the slider spans for motion that never repeats.
const ENDLESS_SPAN: f64 = 10.0;
/// The room kept for the frame's figures, so that the slider does not twitch as they change.
const FIGURES_WIDTH: f32 = 250.0;

pub(super) fn show(context: &Context, session: &mut Session, actions: &mut Vec<Action>) {
    let frame = Frame::new().fill(SURFACE).inner_margin(Margin::symmetric(8, 0));
    TopBottomPanel::bottom("bar").exact_height(BAR_HEIGHT).frame(frame).show_separator_line(false).show(
        context,
        |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                actions.extend(ui.button("?").on_hover_text("Mouse and keys").clicked().then_some(Action::ToggleHelp));
                let width = FIGURES_WIDTH.min(ui.available_width() / 3.0).max(70.0);
                ui.allocate_ui(vec2(width, 20.0), |ui| {
                    ui.set_min_width(width);
                    ui.add(Label::new(RichText::new(figures(session, width >= FIGURES_WIDTH)).color(FAINT)).truncate());
                });
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| match session.model.moves() {
                    true => time(ui, session),
                    false => drop(
                        ui.add(
                            Label::new(
                                RichText::new("Drag to orbit, scroll to zoom, click a pixel to see its layers").weak(),
                            )
                            .truncate(),
                        ),
                    ),
                });
            });
        },
    );
}

fn figures(session: &Session, all: bool) -> String {
    let Some(drawn) = &session.drawn else { return String::new() };
    let ([width, height], samples) = (drawn.pictures.chosen.size(), drawn.samples as u8);
    let (noun, time) =
        (if samples == 1 { "sample" } else { "samples" }, format!("{:.1} ms", drawn.cost.as_secs_f64() * 1e3));
    if all { format!("{time}   {width} × {height}   {samples} {noun}") } else { time }
}

fn time(ui: &mut Ui, session: &mut Session) {
    let button = ui.add_sized([28.0, 20.0], Button::new("")).on_hover_text("Play or pause (Space)");
    let middle = button.rect.center();
    if session.is_playing() {
        for x in [-3.0, 3.0] {
            ui.painter().rect_filled(Rect::from_center_size(middle + vec2(x, 0.0), vec2(3.0, 10.0)), 0, TEXT);
        }
    } else {
        let corners = [vec2(-4.0, -5.5), vec2(5.5, 0.0), vec2(-4.0, 5.5)].map(|corner| middle + corner);
        ui.painter().add(Shape::convex_polygon(corners.into(), TEXT, Stroke::NONE));
    }
    if button.clicked() {
        session.set_playing(!session.is_playing());
    }
    if session.model.scene.clips.len() > 1 {
        ui.allocate_ui(vec2(110.0, 20.0), |ui| clip(ui, session));
    }
    // Time runs on past the slider's end, as motions of different lengths would jump if it started again.
    let span = session.drawn.as_ref().map(|drawn| drawn.period).filter(|period| *period > 0.0).unwrap_or(ENDLESS_SPAN);
    let (time, mut phase) = (session.time(), session.time().rem_euclid(span));
    let start = time - phase;
    ui.spacing_mut().slider_width = (ui.available_width() - 64.0).max(20.0);
    let slider = Slider::new(&mut phase, 0.0..=span).show_value(false).smart_aim(false);
    if ui.add(slider).changed() {
        session.seek(start + phase.clamp(1e-3_f64.min(start.abs()), (span - 2e-3).max(1e-3)));
    }
    ui.label(format!("{time:.2} s"));
}

fn clip(ui: &mut Ui, session: &mut Session) {
    let clips = session.model.scene.clips.iter().enumerate();
    // A name serves unless it is empty or stands for an earlier clip.
    let mut seen = std::collections::HashSet::new();
    let names =
        clips.map(
            |(k, clip)| {
                if !clip.name.is_empty() && seen.insert(&clip.name) { clip.name.clone() } else { k.to_string() }
            },
        );
    let names: Vec<_> = names.collect();
    let chosen = session.merged().clip.unwrap_or_default();
    let current = names.iter().position(|name| name.eq_ignore_ascii_case(&chosen)).or(chosen.parse().ok()).unwrap_or(0);
    if let Some(place) = choice(ui, "clip", current, names.iter().map(String::as_str).zip(0..)) {
        session.edits.clip = Some(names[place].clone());
    }
}
