//! Errors, warnings and news, over the picture.

use std::time::{Duration, Instant};

use egui::{Align2, Area, CentralPanel, Color32, Context, Frame, Id, Order, Rect, RichText, Sense, Stroke, Ui, vec2};
use pellucid::{Error, Result};

use super::theme::{ERROR, SURFACE, TEXT, WARNING};

const NEWS_TIME: Duration = Duration::from_secs(5);
/// A load that is done sooner goes unmentioned.
const QUICK_LOAD: Duration = Duration::from_millis(250);
const MAX_WARNINGS: usize = 4;
const MAX_CHARACTERS: usize = 1200;

#[derive(Default)]
pub(super) struct Notices {
    loading_since: Option<Instant>,
    /// Why the files, as they now are, are not shown.
    load_error: Option<String>,
    /// Why the options, as they now are, are not shown.
    pub draw_error: Option<String>,
    save_error: Option<String>,
    warnings: Option<String>,
    /// With the time at which it goes.
    news: Option<(String, Instant)>,
}

impl Notices {
    pub fn start_loading(&mut self) {
        self.loading_since = Some(Instant::now());
    }

    pub fn end_loading(&mut self, error: Option<&Error>, warnings: &[String]) {
        let more = (warnings.len() > MAX_WARNINGS).then(|| format!("and {} more", warnings.len() - MAX_WARNINGS));
        let lines: Vec<_> = warnings.iter().take(MAX_WARNINGS).cloned().chain(more).collect();
        self.warnings = (!lines.is_empty()).then(|| lines.join("\n"));
        (self.loading_since, self.load_error) = (None, error.map(Error::to_string));
    }

    pub fn report(&mut self, outcome: Result<String>) {
        self.save_error = outcome.as_ref().err().map(Error::to_string);
        self.news = outcome.ok().map(|news| (news, Instant::now() + NEWS_TIME));
    }

    pub fn show(&mut self, context: &Context, viewport: Rect) {
        if context.input(|input| !input.raw.hovered_files.is_empty()) {
            let painter = context.layer_painter(egui::LayerId::new(Order::Foreground, Id::new("drop")));
            painter.rect_filled(viewport, 0, Color32::from_black_alpha(170));
            painter.text(
                viewport.center(),
                Align2::CENTER_CENTER,
                "Drop to open",
                egui::FontId::proportional(24.0),
                TEXT,
            );
        }
        let now = Instant::now();
        self.news.take_if(|(_, end)| *end <= now);
        let slow_from = self.loading_since.map(|since| since + QUICK_LOAD);
        for change in self.news.iter().map(|(_, end)| *end).chain(slow_from).filter(|change| *change > now) {
            context.request_repaint_after(change - now);
        }
        let mut loading = slow_from.filter(|from| *from <= now).map(|_| "Loading…".to_owned());
        let mut news = self.news.as_ref().map(|(news, _)| news.clone());
        let notices = [
            (&mut self.load_error, ERROR),
            (&mut self.draw_error, ERROR),
            (&mut self.save_error, ERROR),
            (&mut self.warnings, WARNING),
            (&mut loading, TEXT),
            (&mut news, TEXT),
        ];
        if notices.iter().any(|(text, _)| text.is_some()) {
            let area = Area::new(Id::new("notices")).pivot(Align2::LEFT_BOTTOM).order(Order::Foreground);
            area.fixed_pos(viewport.left_bottom() + vec2(10.0, -10.0)).show(context, |ui| {
                ui.set_max_width((viewport.width() - 20.0).max(100.0));
                for (text, color) in notices {
                    text.take_if(|text| notice(ui, text, color));
                }
            });
        }
        self.news.take_if(|_| news.is_none());
    }
}

/// Gives whether it was clicked away.
fn notice(ui: &mut Ui, text: &str, color: Color32) -> bool {
    let text = RichText::new(text.trim_end().chars().take(MAX_CHARACTERS).collect::<String>()).color(color);
    let frame = Frame::new().fill(SURFACE).stroke(Stroke::new(1.0, color.gamma_multiply(0.6))).corner_radius(4);
    // Errors in scene files point at their place with a line of carets.
    let shown = frame.inner_margin(8).show(ui, |ui| ui.label(if color == ERROR { text.monospace() } else { text }));
    ui.interact(shown.response.rect, shown.response.id.with("click"), Sense::click())
        .on_hover_text("Click to close")
        .clicked()
}

/// All that shows before there is a scene.
pub(super) fn loading(context: &Context, title: &str) {
    CentralPanel::default().show(context, |ui| ui.centered_and_justified(|ui| ui.heading(format!("Loading {title}…"))));
}
