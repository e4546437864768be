//! The side panel.

use egui::{Button, Context, Frame, Label, Margin, RichText, ScrollArea, SidePanel, TopBottomPanel, Ui};
use pellucid::glam::DVec3;
use pellucid::{BlendSpace, Color, RenderOptions, Samples, Show, Side, StateNames, Transparency};

use super::dialog::Kind;
use super::parts::PartList;
use super::theme::{PANEL_WIDTH, SURFACE};
use super::widgets::{buttons, choice, color, group, row, slider, switch, toggle};
use super::{Action, section, state};
use crate::loader::title;
use crate::session::Session;
use crate::sight::Mode;

pub(super) fn show(context: &Context, session: &mut Session, parts: &mut PartList, actions: &mut Vec<Action>) {
    let panel = SidePanel::right("panel").default_width(PANEL_WIDTH).width_range(PANEL_WIDTH..=2.0 * PANEL_WIDTH);
    panel.frame(Frame::new().fill(SURFACE)).show_separator_line(false).show(context, |ui| {
        // Apart from the panel itself, which would grow, pass after pass, with anything that sticks out.
        ui.expand_to_include_rect(ui.max_rect());
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(ui.max_rect()));
        let padded = Frame::new().inner_margin(Margin::symmetric(12, 6));
        TopBottomPanel::bottom("saving").frame(padded).show_inside(ui, |ui| saving(ui, actions));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            padded.show(ui, |ui| {
                let options = session.merged();
                heading(ui, session);
                camera(ui, session);
                group(ui, "Transparency", |ui| transparency(ui, session, &options));
                group(ui, "Parts", |ui| parts.show(ui, session));
                let listed = session.parts();
                if let Some(part) = listed.iter().find(|part| Some(&part.pattern) == session.selected.as_ref()) {
                    group(ui, "Selected part", |ui| state::show(ui, session, part));
                }
                group(ui, "Section", |ui| section::show(ui, session, &options));
                group(ui, "Picture", |ui| picture(ui, session, &options));
            });
        });
    });
}

fn heading(ui: &mut Ui, session: &mut Session) {
    ui.add(Label::new(RichText::new(title(&session.model.inputs)).heading()).truncate());
    let count = |number: u64, noun: &str| match number {
        1 => format!("1 {noun}"),
        0..10_000 => format!("{number} {noun}s"),
        10_000..999_500 => format!("{:.0} thousand {noun}s", number as f64 / 1e3),
        _ => format!("{:.1} million {noun}s", number as f64 / 1e6),
    };
    ui.weak(format!("{}, {}", count(session.parts().len() as u64, "part"), count(session.model.triangles, "triangle")));
}

fn camera(ui: &mut Ui, session: &mut Session) {
    const SIDES: [(&str, &str, Side); 7] = [
        ("Front", "1", Side::Front),
        ("Right", "3", Side::Right),
        ("Top", "7", Side::Top),
        ("Isometric", "9", Side::Isometric),
        ("Back", "Ctrl+1", Side::Back),
        ("Left", "Ctrl+3", Side::Left),
        ("Bottom", "Ctrl+7", Side::Bottom),
    ];
    let size = [(ui.available_width() - 3.0 * ui.spacing().item_spacing.x) / 4.0, 20.0];
    for sides in SIDES.chunks(4) {
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            for (name, key, side) in sides {
                if ui.add_sized(size, Button::new(*name)).on_hover_text(*key).clicked() {
                    session.look_from(*side);
                }
            }
            if sides.len() < 4 && ui.add_sized(size, Button::new("Reset")).on_hover_text("Home").clicked() {
                session.reset_camera();
            }
        });
    }
    row(ui, "Up", |ui| {
        if let Some(up) = buttons(ui, session.up(), &[("Y", DVec3::Y), ("Z", DVec3::Z)]) {
            session.set_up(up);
        }
        ui.add_space(10.0);
        if switch(ui, "Orthographic", "Draw without perspective (5)", session.is_orthographic()).is_some() {
            session.toggle_perspective();
        }
    });
}

fn transparency(ui: &mut Ui, session: &mut Session, options: &RenderOptions) {
    if let Some(opacity) = row(ui, "Opacity", |ui| slider(ui, options.opacity.unwrap_or(1.0), 0.0..=1.0, 2)) {
        session.edits.opacity =
            Some(opacity).filter(|_| opacity < 1.0 || session.model.scene.options.opacity.is_some());
    }
    let methods = Transparency::ALL.map(|method| (method.name(), method));
    if let Some(method) = row(ui, "Method", |ui| choice(ui, "method", session.method(), methods)) {
        session.edits.transparency = Some(method);
    }
    let mode = session.mode;
    let (split, marks) = row(ui, "Compare", |ui| {
        let split = switch(ui, "Split", "Show this method beside the exact one (S)", mode.split);
        (split, switch(ui, "Mark errors", "Mark the pixels that this method gets wrong (W)", mode.marks))
    });
    let show = row(ui, "Show", |ui| choice(ui, "show", mode.show, Show::ALL.map(|show| (show.name(), show))));
    let (split, marks) = (split.unwrap_or(mode.split), marks.unwrap_or(mode.marks));
    session.set_mode(Mode { show: show.unwrap_or(mode.show), split, marks });
}

fn picture(ui: &mut Ui, session: &mut Session, options: &RenderOptions) {
    let edits = &mut session.edits;
    row(ui, "Background", |ui| {
        let now = options.background.unwrap_or(Color::WHITE);
        let with_alpha = |Color([red, green, blue, _]), alpha| Color([red, green, blue, alpha]);
        let picked = color(ui, now).map(|color| with_alpha(color, 1.0));
        let clear = switch(ui, "Transparent", "Saved pictures have alpha", now.0[3] < 1.0);
        edits.background = picked.or(clear.map(|clear| with_alpha(now, f32::from(!clear)))).or(edits.background);
    });
    let counts = [("1", Samples::One), ("4", Samples::Four), ("8", Samples::Eight), ("16", Samples::Sixteen)];
    edits.samples =
        row(ui, "Samples", |ui| buttons(ui, options.samples.unwrap_or_default(), &counts)).or(edits.samples);
    let space = options.blend_space.unwrap_or_default();
    edits.blend_space = row(ui, "Blend in", |ui| buttons(ui, space, BlendSpace::NAMED)).or(edits.blend_space);
    let own = &session.model.scene.options;
    let switches = [
        ("Edges", "Draw creases (E)", own.edges, &mut edits.edges),
        ("Outline", "Draw silhouettes (O)", own.outline, &mut edits.outline),
        ("Unlit", "Show colours without lighting (U)", own.unlit, &mut edits.unlit),
        ("Colours", "Give each part its own colour (C)", own.distinct_colors, &mut edits.distinct_colors),
    ];
    ui.horizontal_wrapped(|ui| {
        for (label, hint, own, edit) in switches {
            if switch(ui, label, hint, edit.or(own) == Some(true)).is_some() {
                toggle(edit, own);
            }
        }
    });
}

fn saving(ui: &mut Ui, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for (label, hint, action) in [
            ("Screenshot", "Save the picture at any size (F12)", Action::Save(Kind::Screenshot)),
            ("Scene file", "Save the scene file that draws this picture (Ctrl+S)", Action::Save(Kind::SceneFile)),
            ("Copy command", "Copy the command that draws this picture (Ctrl+C)", Action::CopyCommand),
        ] {
            actions.extend(ui.button(label).on_hover_text(hint).clicked().then_some(action));
        }
    });
}
