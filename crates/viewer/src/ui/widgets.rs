//! Small widgets that several panes share. Those that edit give the new value if the user changed it.

use std::ops::RangeInclusive;

use egui::color_picker::{Alpha, color_edit_button_srgba};
use egui::{Align, Color32, ComboBox, DragValue, Layout, RichText, Slider, SliderClamping, Ui, vec2};
use pellucid::Color;

use super::theme::FAINT;

/// In points.
const LABEL_WIDTH: f32 = 76.0;
const NUMBER_WIDTH: f32 = 56.0;

/// A line with a label in front.
pub(super) fn row<T>(ui: &mut Ui, label: &str, content: impl FnOnce(&mut Ui) -> T) -> T {
    let line = ui.horizontal(|ui| {
        ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, 20.0), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(LABEL_WIDTH);
            ui.label(RichText::new(label).color(FAINT));
        });
        content(ui)
    });
    line.inner
}

/// A list that fills the rest of its line.
pub(super) fn choice<'a, T: PartialEq>(
    ui: &mut Ui,
    id: impl std::hash::Hash,
    current: T,
    choices: impl IntoIterator<Item = (&'a str, T)>,
) -> Option<T> {
    let choices: Vec<_> = choices.into_iter().collect();
    let name = choices.iter().find(|(_, value)| *value == current).map_or("custom", |(name, _)| name);
    let list = ComboBox::from_id_salt(id).width(ui.available_width()).truncate().selected_text(name);
    let chosen = list.show_ui(ui, |ui| {
        let clicked =
            choices.into_iter().filter(|(name, value)| ui.selectable_label(*value == current, *name).clicked());
        clicked.fold(None, |_, (_, value)| Some(value))
    });
    chosen.inner.flatten()
}

/// Buttons side by side, of which one is down.
pub(super) fn buttons<T: PartialEq + Copy>(ui: &mut Ui, current: T, choices: &[(&str, T)]) -> Option<T> {
    let clicked =
        choices.iter().filter(|(name, value)| ui.add(egui::Button::new(*name).selected(*value == current)).clicked());
    clicked.fold(None, |_, (_, value)| Some(*value))
}

pub(super) fn switch(ui: &mut Ui, label: &str, hint: &str, mut on: bool) -> Option<bool> {
    ui.checkbox(&mut on, label).on_hover_text(hint).changed().then_some(on)
}

/// Flips a switch, and says nothing where the scene's own value will do.
pub(super) fn toggle(edit: &mut Option<bool>, own: Option<bool>) {
    *edit = Some(edit.or(own) != Some(true)).filter(|on| *on != (own == Some(true)));
}

/// A slider and its number, which fill the rest of their line.
pub(super) fn slider(ui: &mut Ui, mut value: f64, range: RangeInclusive<f64>, decimals: usize) -> Option<f64> {
    let speed = (range.end() - range.start()) / 300.0;
    // From the right, so that the slider takes whatever a long number leaves.
    let line = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().interact_size.x = NUMBER_WIDTH;
        let number = DragValue::new(&mut value).range(range.clone()).clamp_existing_to_range(false);
        let typed = ui.add(number.speed(speed).fixed_decimals(decimals)).changed();
        ui.spacing_mut().slider_width = ui.available_width();
        let slider = Slider::new(&mut value, range).clamping(SliderClamping::Edits).show_value(false);
        ui.add(slider.fixed_decimals(decimals).smart_aim(false)).changed() || typed
    });
    line.inner.then_some(value)
}

/// A swatch that opens a picker. Alpha stays as it is.
pub(super) fn color(ui: &mut Ui, color: Color) -> Option<Color> {
    let [red, green, blue, alpha] = color.bytes();
    let mut picked = Color32::from_rgb(red, green, blue);
    ui.spacing_mut().interact_size = vec2(24.0, 16.0);
    let changed = color_edit_button_srgba(ui, &mut picked, Alpha::Opaque).changed();
    ui.spacing_mut().interact_size = ui.ctx().style().spacing.interact_size;
    changed.then(|| Color::from_bytes([picked.r(), picked.g(), picked.b(), alpha]))
}

/// A titled group that can be folded away.
pub(super) fn group(ui: &mut Ui, title: &str, content: impl FnOnce(&mut Ui)) {
    ui.separator();
    let title = RichText::new(title).color(super::theme::ACCENT);
    egui::CollapsingHeader::new(title).default_open(true).show_unindented(ui, content);
}

/// A name that fits a width in points. Its middle is what goes, as the names of parts often differ only at the end.
pub(super) fn shortened(ui: &Ui, name: &str, width: f32) -> String {
    let (font, letters) = (egui::TextStyle::Body.resolve(ui.style()), name.chars().collect::<Vec<_>>());
    let widths: Vec<_> = ui.fonts_mut(|fonts| letters.iter().map(|c| fonts.glyph_width(&font, *c)).collect());
    if widths.iter().sum::<f32>() <= width {
        return name.into();
    }
    let fitting = |widths: &mut dyn Iterator<Item = &f32>, room: f32| {
        widths
            .scan(room, |room, width| Some(*room - width).filter(|left| *left >= 0.0).map(|left| *room = left))
            .count()
    };
    let room = width - font.size;
    let (head, tail) = (fitting(&mut widths.iter(), 0.45 * room), fitting(&mut widths.iter().rev(), 0.55 * room));
    letters[..head].iter().chain(&['…']).chain(&letters[letters.len() - tail..]).collect()
}

/// What to call a part that may have no name. Names come from files, and may hold anything.
pub(super) fn part_name(name: &str, id: u32) -> String {
    if name.is_empty() { format!("part {id}") } else { name.chars().take(200).filter(|c| !c.is_control()).collect() }
}
