//! Asks where to save a screenshot or a scene file.

use std::path::{Path, PathBuf};

use egui::{Button, Context, DragValue, Id, Key, Modal, RichText, TextEdit, Ui};
use pellucid::RenderOptions;

use super::theme::{ERROR, WARNING};
use super::widgets::row;
use crate::export::{Destination, scene_folder, unused_name};
use crate::session::Session;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Screenshot,
    SceneFile,
}

/// What the user has agreed to.
pub(super) struct Job {
    pub kind: Kind,
    pub destination: Destination,
    pub size: [u32; 2],
}

pub(super) struct Dialog {
    kind: Kind,
    path: String,
    size: [u32; 2],
    /// The size of the picture on screen.
    shown: [u32; 2],
    is_new: bool,
}

impl Dialog {
    pub fn new(kind: Kind, session: &Session) -> Self {
        let path = match kind {
            Kind::Screenshot => unused_name(&session.model, Path::new(""), "png"),
            Kind::SceneFile => unused_name(&session.model, &scene_folder(&session.model), "toml"),
        };
        Self { kind, path: path.to_string_lossy().into(), size: session.size, shown: session.size, is_new: true }
    }

    /// Shows the dialog that is open, if any, and closes it once it is answered.
    pub fn show(open: &mut Option<Self>, context: &Context) -> Option<Job> {
        let dialog = open.as_mut()?;
        let frame = egui::Frame::popup(&context.style()).inner_margin(16);
        let modal = Modal::new(Id::new("save")).frame(frame).show(context, |ui| dialog.content(ui));
        if modal.should_close() || modal.inner.is_some() {
            *open = None;
            context.request_repaint();
        }
        modal.inner
    }

    fn content(&mut self, ui: &mut Ui) -> Option<Job> {
        ui.set_width(420.0);
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.heading(if self.kind == Kind::Screenshot { "Save a screenshot" } else { "Save a scene file" });
        let id = Id::new("path");
        if self.is_new && !ui.is_sizing_pass() {
            // Typing replaces the suggested name.
            let mut state = egui::text_edit::TextEditState::default();
            let ends = [0, self.path.chars().count()].map(egui::text::CCursor::new);
            state.cursor.set_char_range(Some(egui::text::CCursorRange::two(ends[0], ends[1])));
            state.store(ui.ctx(), id);
            ui.memory_mut(|memory| memory.request_focus(id));
            self.is_new = false;
        }
        let field =
            row(ui, "File", |ui| ui.add(TextEdit::singleline(&mut self.path).id(id).desired_width(f32::INFINITY)));
        row(ui, "Size", |ui| {
            ui.add(DragValue::new(&mut self.size[0]).range(1..=u32::MAX));
            ui.label("×");
            ui.add(DragValue::new(&mut self.size[1]).range(1..=u32::MAX));
            for (label, factor) in [("As shown", 1), ("Twice", 2), ("Four times", 4)] {
                let size = self.shown.map(|side| side * factor);
                if ui.add(Button::new(label).selected(size == self.size)).clicked() {
                    self.size = size;
                }
            }
        });
        let path = self.full_path();
        let replace = path.symlink_metadata().is_ok();
        let fault = RenderOptions { size: Some(self.size), ..RenderOptions::default() }.check().err();
        row(ui, "", |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
            match &fault {
                Some(fault) => ui.label(RichText::new(fault.to_string()).color(ERROR)),
                None if replace => ui.label(RichText::new("This file is already there.").color(WARNING)),
                None => ui.weak(format!(
                    "In {}",
                    std::path::absolute(&path).unwrap_or_default().parent().unwrap_or(&path).display()
                )),
            }
        });
        let is_valid = fault.is_none() && !self.path.trim().is_empty();
        let clicked = row(ui, "", |ui| {
            let save =
                ui.add_enabled(is_valid, Button::new(if replace { "Replace" } else { "Save" }).selected(!replace));
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            save.clicked()
        });
        // Enter alone never replaces a file.
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if entered && replace {
            field.request_focus();
        }
        let destination = Destination { path, replace };
        (clicked || (entered && is_valid && !replace)).then_some(Job { kind: self.kind, destination, size: self.size })
    }

    /// What was typed, with `~/` for the home folder and with the usual extension if it has none.
    fn full_path(&self) -> PathBuf {
        let typed = self.path.trim();
        let path =
            typed.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or(typed.into());
        let usual = if self.kind == Kind::Screenshot { "png" } else { "toml" };
        if path.extension().is_some() { path } else { path.with_extension(usual) }
    }
}
