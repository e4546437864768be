//! The list of parts.

use egui::{Align, Button, DragValue, Layout, RichText, ScrollArea, TextEdit, Ui, vec2};
use pellucid::ListedPart;

use super::theme::{FAINT, TEXT};
use super::widgets::{color, part_name, shortened};
use crate::session::Session;

const ROW_HEIGHT: f32 = 20.0;
/// The rows that show at once. A longer list scrolls, and can be searched.
const ROWS: usize = 7;

#[derive(Default)]
pub(super) struct PartList {
    search: String,
    /// The selection that has been scrolled to.
    followed: Option<String>,
}

impl PartList {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let parts = session.parts();
        if parts.len() > ROWS {
            ui.horizontal(|ui| {
                ui.add(
                    TextEdit::singleline(&mut self.search)
                        .hint_text("Search")
                        .desired_width(ui.available_width() - 82.0),
                );
                if ui.add_enabled(parts.iter().any(|part| !part.visible), Button::new("Show all")).clicked() {
                    session.show_all();
                }
            });
        }
        let search = if parts.len() > ROWS { self.search.to_lowercase() } else { String::new() };
        let found = parts.iter().filter(|part| search.is_empty() || part.name.to_lowercase().contains(&search));
        let found: Vec<_> = found.collect();
        ui.spacing_mut().item_spacing.y = 2.0;
        let pitch = ROW_HEIGHT + ui.spacing().item_spacing.y;
        let height = pitch * ROWS as f32;
        let mut list = ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, true]);
        if self.followed != session.selected
            && let Some(place) = found.iter().position(|part| Some(&part.pattern) == session.selected.as_ref())
        {
            list = list.vertical_scroll_offset(
                place.saturating_sub(ROWS / 2).min(found.len().saturating_sub(ROWS)) as f32 * pitch,
            );
        }
        list.show_rows(ui, ROW_HEIGHT, found.len(), |ui, rows| {
            for part in &found[rows] {
                ui.push_id(&part.pattern, |ui| ui.horizontal(|ui| row(ui, session, part)));
            }
        });
        self.followed.clone_from(&session.selected);
    }
}

fn row(ui: &mut Ui, session: &mut Session, part: &ListedPart) {
    let (mut visible, mut opacity) = (part.visible, part.opacity);
    ui.spacing_mut().interact_size.x = 16.0;
    if ui.checkbox(&mut visible, ()).on_hover_text("Visible").changed() {
        session.set(part, |options| &mut options.part_visible, visible);
    }
    if let Some(color) = color(ui, part.color) {
        session.set(part, |options| &mut options.part_color, color);
    }
    let (name, selected) = (part_name(&part.name, part.id), session.selected.as_ref() == Some(&part.pattern));
    let size = vec2(ui.available_width() - 52.0, ROW_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::top_down_justified(Align::Min), |ui| {
        ui.spacing_mut().button_padding.x = 3.0;
        let short = shortened(ui, &name, size.x - 12.0);
        let label = Button::selectable(selected, RichText::new(&short).color(if visible { TEXT } else { FAINT }));
        let button = ui.add(label.truncate());
        if (if short == name { button } else { button.on_hover_text(name) }).clicked() {
            session.selected = (!selected).then(|| part.pattern.clone());
        }
    });
    let number = DragValue::new(&mut opacity).range(0.0..=1.0).speed(0.005).fixed_decimals(2);
    if ui.add(number).on_hover_text("Opacity: drag, or click to type").changed() {
        session.set(part, |options| &mut options.part_opacity, opacity);
    }
}
