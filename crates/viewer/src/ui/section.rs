//! The section plane: the last that the command line gave, or a new one.

use egui::Ui;
use pellucid::glam::DVec3;
use pellucid::{Offset, RenderOptions, Section};

use super::widgets::{buttons, row, slider, switch, toggle};
use crate::orbit::rounded;
use crate::session::Session;

const AXES: [(&str, Option<DVec3>); 4] =
    [("Off", None), ("X", Some(DVec3::X)), ("Y", Some(DVec3::Y)), ("Z", Some(DVec3::Z))];

pub(super) fn show(ui: &mut Ui, session: &mut Session, options: &RenderOptions) {
    let (bounds, edits) = (session.model.bounds, &mut session.edits);
    // A thousandth of the scene is as fine as a slider can go.
    let grain = 1e-3 * (bounds.max - bounds.min).max_element();
    let axis = edits.section.last().map(|section| section.normal.abs());
    if let Some(chosen) = row(ui, "Plane", |ui| buttons(ui, axis, &AXES)).filter(|chosen| *chosen != axis) {
        // What faces the camera goes, so that the cut is in view.
        let back = session.drawn.as_ref().map_or(DVec3::ONE, |drawn| drawn.view.rotation.row(2));
        let normal = chosen.map(|axis| if axis.dot(back) < -1e-6 { DVec3::ZERO - axis } else { axis });
        let through_middle = |normal: DVec3| Offset::Distance(rounded(normal.dot(bounds.center()), grain));
        edits.section.pop();
        edits.section.extend(normal.map(|normal| Section { normal, offset: through_middle(normal) }));
    }
    let Some(Section { normal, offset }) = edits.section.last_mut() else { return };
    match offset {
        Offset::Share(share) => {
            *share = row(ui, "At, in %", |ui| slider(ui, *share * 100.0, 0.0..=100.0, 0)).map_or(*share, |p| p / 100.0)
        }
        Offset::Distance(distance) => {
            // The slider shows the coordinate, whichever side is cut away.
            let sign = if normal.max_element() > 0.0 { 1.0 } else { -1.0 };
            let places = bounds.corners().map(|corner| sign * normal.normalize().dot(corner));
            let range = places.into_iter().fold(f64::MAX, f64::min) - grain
                ..=places.into_iter().fold(f64::MIN, f64::max) + grain;
            let decimals = (-grain.log10()).ceil().clamp(0.0, 15.0) as usize;
            *distance = row(ui, "At", |ui| slider(ui, sign * *distance + 0.0, range, decimals))
                .map_or(*distance, |at| sign * at + 0.0);
        }
    }
    row(ui, "", |ui| {
        if ui.button("Flip").on_hover_text("Cut away the other side").clicked() {
            *normal = DVec3::ZERO - *normal;
            *offset = match *offset {
                Offset::Distance(distance) => Offset::Distance(0.0 - distance),
                Offset::Share(share) => Offset::Share((100.0 - (share * 100.0).round()) / 100.0),
            };
        }
        if switch(ui, "Fill the cut", "Closed surfaces look solid", options.caps == Some(true)).is_some() {
            toggle(&mut edits.caps, session.model.scene.options.caps);
        }
    });
}
