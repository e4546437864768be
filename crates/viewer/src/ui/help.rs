//! The list of what the mouse and the keys do.

use egui::{Context, Grid, Id, Modal, RichText, ScrollArea};

use super::theme::{ACCENT, FAINT};

type Topic = (&'static str, &'static [(&'static str, &'static str)]);

const COLUMNS: [[Topic; 2]; 2] = [
    [
        (
            "Mouse",
            &[
                ("Left or middle drag", "Orbit"),
                ("Shift + drag", "Pan"),
                ("Wheel", "Zoom to the pointer"),
                ("Right or Ctrl + drag", "Zoom"),
                ("Click", "Probe a pixel, and select its part"),
                ("Double click", "Centre on a surface"),
                ("Drop files", "Open them"),
            ],
        ),
        (
            "Camera and time",
            &[
                ("1, 3, 7", "Front, right, top; with Ctrl, opposite"),
                ("9, F", "Isometric, three-quarter"),
                ("2, 4, 6, 8", "Orbit by 15°"),
                ("+, -", "Zoom"),
                ("5", "Perspective on or off"),
                ("Home, R", "Reset the camera"),
                ("Space", "Play or pause"),
                ("Left, Right", "Step through time"),
            ],
        ),
    ],
    [
        (
            "Looking inside",
            &[
                ("T, Shift+T", "Next or previous method"),
                ("S", "Split view against exact"),
                ("W", "Mark the wrong pixels"),
                ("D", "Depth complexity"),
                ("H, Alt+H", "Hide the selected part, show all"),
                ("E, O", "Edges, outline"),
                ("C, U", "Distinct colours, unlit"),
            ],
        ),
        (
            "Window",
            &[
                ("F12", "Save a screenshot"),
                ("Ctrl+S", "Save a scene file"),
                ("Ctrl+C", "Copy the render command"),
                ("N", "Side panel on or off"),
                ("Ctrl with + or -", "Larger or smaller text"),
                ("Escape", "Close the probe, deselect"),
                ("?, F1", "This help"),
                ("Ctrl+Q", "Quit"),
            ],
        ),
    ],
];

/// Gives whether it stays open.
pub(super) fn show(context: &Context) -> bool {
    let frame = egui::Frame::popup(&context.style()).inner_margin(18);
    let modal = Modal::new(Id::new("help")).frame(frame).show(context, |ui| {
        ui.set_max_size(context.content_rect().size() * 0.9);
        ScrollArea::both().show(ui, |ui| {
            Grid::new("keys").spacing([20.0, 3.0]).show(ui, |ui| {
                for (left, right) in COLUMNS[0].iter().zip(&COLUMNS[1]) {
                    for (title, _) in [left, right] {
                        ui.label(RichText::new(*title).heading().color(ACCENT));
                        ui.allocate_space(egui::vec2(0.0, 34.0));
                    }
                    ui.end_row();
                    for line in left.1.iter().zip(right.1) {
                        for (keys, effect) in [line.0, line.1] {
                            ui.label(*keys);
                            ui.label(RichText::new(*effect).color(FAINT));
                        }
                        ui.end_row();
                    }
                }
            });
        });
    });
    !modal.backdrop_response.clicked()
}
