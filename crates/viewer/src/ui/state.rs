//! The selected part's blend, alpha-test, depth and cull state.

use egui::{Align, Label, Layout, Ui};
use pellucid::{
    AlphaTest, Blend, BlendFunction, Color, Compare, DepthState, Factor, ListedPart, StateNames, Transparency,
};

use super::widgets::{buttons, choice, color, part_name, row, slider, switch};
use crate::session::Session;

pub(super) fn show(ui: &mut Ui, session: &mut Session, part: &ListedPart) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.add_enabled(session.is_edited(part), egui::Button::new("Undo changes")).clicked() {
                session.restore(part);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(part_name(&part.name, part.id)).truncate())
            });
        });
    });
    let state = part.state;
    if let Some(blend) = blend(ui, state.blend) {
        session.set(part, |options| &mut options.part_blend, blend);
    }
    if let Some(test) = alpha_test(ui, state.alpha_test) {
        session.set(part, |options| &mut options.part_alpha_test, test);
    }
    let is_sorted = session.method() != Transparency::AsDrawn && !state.blend.is_off();
    if let Some(depth) = depth(ui, state.depth, is_sorted) {
        session.set(part, |options| &mut options.part_depth, depth);
    }
    if let Some(cull) = row(ui, "Cull", |ui| buttons(ui, state.cull, StateNames::NAMED)) {
        session.set(part, |options| &mut options.part_cull, cull);
    }
}

fn named<T: StateNames>(ui: &mut Ui, label: &str, current: T) -> Option<T> {
    row(ui, label, |ui| choice(ui, label, current, T::NAMED.iter().copied()))
}

fn blend(ui: &mut Ui, blend: Blend) -> Option<Blend> {
    let (preset, function) = (named(ui, "Blend", blend), blend.color);
    let source = named(ui, "  source", function.source).map(|source| BlendFunction { source, ..function });
    let destination = named(ui, "  destination", function.destination);
    let destination = destination.map(|destination| BlendFunction { destination, ..function });
    let equation = named(ui, "  equation", function.equation).map(|equation| BlendFunction { equation, ..function });
    // Whole bytes, which are written down exactly.
    let constant = Color::from_bytes(Color::from_linear(blend.constant).bytes());
    let reads_constant = [function.source, function.destination].iter().any(|factor| {
        use Factor::{ConstantAlpha, ConstantColor, OneMinusConstantAlpha, OneMinusConstantColor};
        matches!(factor, ConstantColor | OneMinusConstantColor | ConstantAlpha | OneMinusConstantAlpha)
    });
    let picked = reads_constant.then(|| {
        row(ui, "  constant", |ui| {
            let ([red, green, blue, alpha], picked) = (constant.bytes(), color(ui, constant));
            let alpha = slider(ui, f64::from(alpha) / 255.0, 0.0..=1.0, 2);
            picked.or(alpha.map(|alpha| Color::from_bytes([red, green, blue, (alpha * 255.0).round() as u8])))
        })
    });
    // As in glBlendFunc, the factors act on colour and alpha alike.
    let refactored =
        source.or(destination).or(equation).map(|to| Blend { color: to, alpha: to, constant: constant.linear() });
    preset.or(refactored).or(picked.flatten().map(|picked| Blend { constant: picked.linear(), ..blend }))
}

fn alpha_test(ui: &mut Ui, test: Option<AlphaTest>) -> Option<Option<AlphaTest>> {
    let funcs = [("off", None)].into_iter().chain(Compare::NAMED.iter().map(|(name, func)| (*name, Some(*func))));
    let func = row(ui, "Alpha test", |ui| choice(ui, "alpha test", test.map(|test| test.func), funcs));
    let value = test.map_or(0.5, |test| test.value.clamp(0.0, 1.0));
    let slid = test.and_then(|test| {
        let value = row(ui, "  value", |ui| slider(ui, value.into(), 0.0..=1.0, 2))?;
        Some(Some(AlphaTest { value: value as f32, ..test }))
    });
    func.map(|func| func.map(|func| AlphaTest { func, value })).or(slid)
}

fn depth(ui: &mut Ui, depth: DepthState, is_sorted: bool) -> Option<DepthState> {
    let switched = row(ui, "Depth", |ui| {
        let test = switch(ui, "Test", "With the test off, depth is not written either", depth.test);
        let hint =
            if is_sorted { "Blended parts write depth only under as-drawn" } else { "Store the depth of what passes" };
        let write = switch(ui, "Write", hint, depth.write);
        test.map(|test| DepthState { test, ..depth }).or(write.map(|write| DepthState { write, ..depth }))
    });
    let funcs = [("default", None)].into_iter().chain(Compare::NAMED.iter().map(|(name, func)| (*name, Some(*func))));
    let func = row(ui, "  passes if", |ui| choice(ui, "depth test", depth.func, funcs));
    switched.or(func.map(|func| DepthState { func, ..depth }))
}
