//! The stack of fragments at a clicked pixel, and their arithmetic.

use egui::{
    Align2, Color32, Context, FontId, Label, Rect, Response, RichText, ScrollArea, Sense, Ui, Window, pos2, vec2,
};
use pellucid::{Color, Explanation, Fragment, History};

use super::theme::{FAINT, TEXT};
use super::widgets::{part_name, shortened};
use crate::session::Session;

const WIDTH: f32 = 530.0;
const ROW_HEIGHT: f32 = 20.0;
const ROWS: f32 = 8.0;
/// Where the columns of the stack start: number, colour, part, alpha, depth and what the sample then holds.
const COLUMNS: [f32; 6] = [4.0, 34.0, 84.0, 340.0, 385.0, 445.0];

#[derive(Default)]
pub(super) struct ProbeWindow {
    pixel: [u32; 2],
    /// Which of the samples' histories shows.
    history: usize,
    /// Whose arithmetic shows. Left out, it is the last that blended.
    fragment: Option<usize>,
}

impl ProbeWindow {
    pub fn show(&mut self, context: &Context, session: &mut Session, viewport: Rect) {
        let Some(explanation) = session.explanation.take() else { return };
        let ([x, y], mut open) = (explanation.pixel, true);
        if self.pixel != [x, y] {
            *self = Self { pixel: [x, y], ..Self::default() };
        }
        // It opens in the corner that is farthest from the pixel.
        let (is_left, is_low) = (x > session.size[0] / 2, y < session.size[1] / 2);
        let corner = Align2([is_left, !is_low].map(|least| if least { egui::Align::Min } else { egui::Align::Max }));
        let window = Window::new(RichText::new(format!("Pixel {x}, {y}")).size(14.0))
            .id(egui::Id::new(("probe", is_left, is_low)));
        let window =
            window.pivot(corner).default_pos(corner.pos_in_rect(&viewport.shrink(12.0))).constrain_to(viewport);
        window.open(&mut open).resizable(false).collapsible(false).show(context, |ui| {
            ui.set_width(WIDTH);
            self.content(ui, session, &explanation);
        });
        session.explanation = Some(explanation);
        if !open {
            session.close_probe();
        }
    }

    fn content(&mut self, ui: &mut Ui, session: &mut Session, explanation: &Explanation) {
        let histories = &explanation.histories;
        self.history = self.history.min(histories.len().saturating_sub(1));
        if histories.len() > 1 {
            ui.horizontal_wrapped(|ui| {
                ui.weak("Samples");
                for (place, history) in histories.iter().enumerate() {
                    let numbers: Vec<_> = history.samples.iter().map(usize::to_string).collect();
                    ui.selectable_value(&mut self.history, place, numbers.join(", "));
                }
            });
        }
        if let Some(history) = histories.get(self.history) {
            self.stack(ui, session, history, explanation.blend_space == "linear");
        }
        ui.separator();
        ui.horizontal(|ui| {
            let [red, green, blue, alpha] = explanation.color;
            let (rect, _) = ui.allocate_exact_size(vec2(40.0, 16.0), Sense::hover());
            swatch(ui, rect, Color::from_bytes(explanation.color));
            ui.label(format!("Rendered as {red}, {green}, {blue}, {alpha}"));
            ui.weak(format!("blended in {}", explanation.blend_space));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if ui.button("Copy report").clicked() {
                    ui.ctx().copy_text(explanation.to_string());
                }
            });
        });
    }

    fn stack(&mut self, ui: &mut Ui, session: &mut Session, history: &History, is_linear: bool) {
        let fragments = &history.fragments;
        let chosen = self.fragment.filter(|place| *place < fragments.len());
        let chosen = chosen.or_else(|| fragments.iter().rposition(|fragment| fragment.blend.is_some()));
        let color = |channels: [f32; 4]| if is_linear { Color::from_linear(channels) } else { Color(channels) };
        // What a sample holds is multiplied by its alpha. Over an opaque background, its alpha never shows.
        let held = |[red, green, blue, alpha]: [f32; 4]| match alpha {
            _ if history.background[3] >= 1.0 => color([red, green, blue, 1.0]),
            ..=0.0 => Color::TRANSPARENT,
            _ => color([red / alpha, green / alpha, blue / alpha, alpha]),
        };
        line(
            ui,
            ["", "Colour", "Part, in the order of drawing", "Alpha", "Depth", "Result so far"].map(String::from),
            FAINT,
            false,
        );
        let list =
            ScrollArea::vertical().max_height(ROWS * ROW_HEIGHT).stick_to_bottom(true).auto_shrink([false, true]);
        ui.spacing_mut().item_spacing.y = 0.0;
        list.show_rows(ui, ROW_HEIGHT, fragments.len() + 1, |ui, rows| {
            for number in rows {
                let Some(place) = number.checked_sub(1) else {
                    let row = line(ui, ["", "", "background", "", "", ""].map(String::from), FAINT, false).rect;
                    swatch(ui, cell(row, 5), held(history.background));
                    continue;
                };
                let fragment = &fragments[place];
                let row = line(
                    ui,
                    texts(number, fragment, session),
                    if fragment.blend.is_some() { TEXT } else { FAINT },
                    chosen == Some(place),
                );
                swatch(ui, cell(row.rect, 1), color(fragment.color));
                fragment.blend.iter().for_each(|blend| swatch(ui, cell(row.rect, 5), held(blend.result)));
                if row.clicked() {
                    (self.fragment, session.selected) = (Some(place), session.pattern_of(fragment));
                }
            }
        });
        ui.spacing_mut().item_spacing.y = 5.0;
        if let Some(fragment) = chosen.map(|place| &fragments[place]) {
            ui.add_space(6.0);
            let report = fragment.to_string().replace(" (alpha:", "\n           (alpha:");
            let lines: Vec<_> = report.lines().skip(1).map(|line| line.strip_prefix("     ").unwrap_or(line)).collect();
            let frame = egui::Frame::new().fill(ui.visuals().extreme_bg_color).inner_margin(6).corner_radius(3);
            frame.show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.add(Label::new(RichText::new(lines.join("\n")).monospace().size(11.0)).wrap());
            });
        }
    }
}

fn texts(number: usize, fragment: &Fragment, session: &Session) -> [String; 6] {
    let mut name = part_name(&fragment.object, fragment.id);
    let node = session.model.scene.nodes.get(fragment.id as usize - 1);
    let is_only_material =
        node.is_some_and(|node| matches!(&node.parts[..], [part] if part.material.name == fragment.material));
    if !is_only_material && !fragment.material.is_empty() && fragment.material != fragment.object {
        name = format!("{name}, {}", part_name(&fragment.material, 0));
    }
    let fate = match (&fragment.blend, &fragment.depth_test) {
        (Some(_), _) => "",
        (None, Some(_)) => "hidden",
        (None, None) => "cut out",
    };
    let digits = (4.0 - fragment.depth.abs().max(1e-9).log10()).clamp(0.0, 8.0) as usize;
    let (alpha, depth) = (format!("{:.2}", fragment.color[3]), format!("{:.digits$}", fragment.depth));
    [number.to_string(), String::new(), name, alpha, depth, fate.into()]
}

fn line(ui: &mut Ui, texts: [String; 6], color: Color32, is_chosen: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    if is_chosen {
        ui.painter().rect_filled(rect, 3, ui.visuals().selection.bg_fill);
    }
    for (column, text) in texts.into_iter().enumerate() {
        let right = COLUMNS.get(column + 1).map_or(rect.right(), |next| rect.left() + next - 4.0);
        let text = if column == 2 { shortened(ui, &text, right - cell(rect, column).left() - 4.0) } else { text };
        ui.painter().with_clip_rect(rect.with_max_x(right)).text(
            cell(rect, column).left_center(),
            Align2::LEFT_CENTER,
            text,
            FontId::proportional(13.0),
            color,
        );
    }
    response
}

fn cell(row: Rect, column: usize) -> Rect {
    Rect::from_min_size(pos2(row.left() + COLUMNS[column], row.top() + 3.0), vec2(40.0, ROW_HEIGHT - 6.0))
}

fn swatch(ui: &Ui, rect: Rect, color: Color) {
    let [red, green, blue, alpha] = color.bytes();
    egui::color_picker::show_color_at(ui.painter(), Color32::from_rgba_unmultiplied(red, green, blue, alpha), rect);
}
