//! What the keys do. The digits are those of Blender's and F3D's number pad.

use egui::{Context, Event, Key, Modifiers};
use pellucid::glam::DVec2;
use pellucid::{Show, Side};

use super::Action;
use super::dialog::Kind;
use super::widgets::toggle;
use crate::session::Session;
use crate::sight::Mode;

const TURN_DEGREES: f64 = 15.0;
const ZOOM_FACTOR: f64 = 1.2;
const STEP_SECONDS: f64 = 1.0 / 30.0;

pub(super) fn act(context: &Context, session: &mut Session, actions: &mut Vec<Action>) {
    let is_typing =
        context.memory(|memory| memory.focused()).is_some_and(|id| egui::TextEdit::load_state(context, id).is_some());
    if is_typing {
        return;
    }
    for event in context.input(|input| input.events.clone()) {
        match event {
            Event::Key { key, pressed: true, modifiers, .. } => actions.extend(press(key, modifiers, session)),
            Event::Text(text) if text == "?" => actions.push(Action::ToggleHelp),
            Event::Copy => actions.push(Action::CopyCommand),
            _ => {}
        }
    }
}

fn press(key: Key, modifiers: Modifiers, session: &mut Session) -> Option<Action> {
    let (mode, model) = (session.mode, session.model.clone());
    let own = &model.scene.options;
    let mut turn = |x, y| session.steer(|orbit| orbit.turn(DVec2::new(x, y) * TURN_DEGREES));
    match (key, modifiers.command) {
        (Key::Num2, false) => turn(0.0, -1.0),
        (Key::Num4, false) => turn(1.0, 0.0),
        (Key::Num6, false) => turn(-1.0, 0.0),
        (Key::Num8, false) => turn(0.0, 1.0),
        (Key::Num1, back) => session.look_from(if back { Side::Back } else { Side::Front }),
        (Key::Num3, left) => session.look_from(if left { Side::Left } else { Side::Right }),
        (Key::Num7, bottom) => session.look_from(if bottom { Side::Bottom } else { Side::Top }),
        (Key::Num9, false) => session.look_from(Side::Isometric),
        (Key::F, false) => session.look_from(Side::ThreeQuarter),
        (Key::Num5, false) => session.toggle_perspective(),
        (Key::Home | Key::R, false) => session.reset_camera(),
        (Key::Plus | Key::Equals, false) => session.steer(|orbit| orbit.zoom(ZOOM_FACTOR, DVec2::ZERO)),
        (Key::Minus, false) => session.steer(|orbit| orbit.zoom(1.0 / ZOOM_FACTOR, DVec2::ZERO)),

        (Key::T, false) => session.step_method(if modifiers.shift { -1 } else { 1 }),
        (Key::S, false) => session.set_mode(Mode { split: !mode.split, ..mode }),
        (Key::W, false) => session.set_mode(Mode { marks: !mode.marks, ..mode }),
        (Key::D, false) if mode.show == Show::DepthComplexity => session.mode.show = Show::Color,
        (Key::D, false) => session.mode.show = Show::DepthComplexity,
        (Key::E, false) => toggle(&mut session.edits.edges, own.edges),
        (Key::O, false) => toggle(&mut session.edits.outline, own.outline),
        (Key::U, false) => toggle(&mut session.edits.unlit, own.unlit),
        (Key::C, false) => toggle(&mut session.edits.distinct_colors, own.distinct_colors),
        (Key::H, false) if modifiers.alt || modifiers.shift => session.show_all(),
        (Key::H, false) => {
            let parts = session.parts();
            let part = parts.iter().find(|part| Some(&part.pattern) == session.selected.as_ref())?;
            session.set(part, |options| &mut options.part_visible, !part.visible);
        }

        (Key::Space, false) => session.set_playing(!session.is_playing()),
        (Key::ArrowLeft, false) if model.moves() => session.seek((session.time() - STEP_SECONDS).max(0.0)),
        (Key::ArrowRight, false) if model.moves() => session.seek(session.time() + STEP_SECONDS),

        (Key::F12, _) => return Some(Action::Save(Kind::Screenshot)),
        (Key::S, true) => return Some(Action::Save(Kind::SceneFile)),
        (Key::F1, _) => return Some(Action::ToggleHelp),
        (Key::N, false) => return Some(Action::TogglePanel),
        (Key::Escape, _) => return Some(Action::Dismiss),
        (Key::Q, true) => return Some(Action::Quit),
        _ => {}
    }
    None
}
