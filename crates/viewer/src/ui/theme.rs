//! Fonts, colours and measures.

use egui::{Color32, Context, FontData, FontDefinitions, FontFamily, FontId, Shadow, Stroke, TextStyle, Theme, vec2};
use epaint_default_fonts::{HACK_REGULAR, NOTO_EMOJI_REGULAR, UBUNTU_LIGHT};

/// In points.
pub(crate) const PANEL_WIDTH: f32 = 300.0;
pub(crate) const BAR_HEIGHT: f32 = 32.0;

pub(super) const ACCENT: Color32 = Color32::from_rgb(0x6c, 0xb8, 0xf5);
pub(super) const SURFACE: Color32 = Color32::from_rgb(0x20, 0x23, 0x29);
pub(super) const TEXT: Color32 = Color32::from_rgb(0xe2, 0xe5, 0xea);
pub(super) const FAINT: Color32 = Color32::from_rgb(0xa2, 0xa9, 0xb5);
pub(super) const ERROR: Color32 = Color32::from_rgb(0xff, 0x8f, 0x87);
pub(super) const WARNING: Color32 = Color32::from_rgb(0xf2, 0xc4, 0x6d);

pub(crate) fn context() -> Context {
    let mut fonts = FontDefinitions::empty();
    for (name, bytes) in [("sans", UBUNTU_LIGHT), ("mono", HACK_REGULAR), ("symbols", NOTO_EMOJI_REGULAR)] {
        fonts.font_data.insert(name.into(), FontData::from_static(bytes).into());
    }
    fonts.families.insert(FontFamily::Proportional, ["sans", "mono", "symbols"].map(String::from).into());
    fonts.families.insert(FontFamily::Monospace, ["mono", "sans", "symbols"].map(String::from).into());
    let context = Context::default();
    context.set_fonts(fonts);
    context.set_theme(Theme::Dark);
    // A press that does not move is a click, however slow the hand or the connection.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    context.style_mut(|style| {
        let texts =
            [(TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 12.0), (TextStyle::Heading, 17.0)];
        style.text_styles.extend(texts.map(|(text, size)| (text, FontId::proportional(size))));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(11.5));
        // Fades cost frames that the scene could have.
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.spacing.interact_size = vec2(40.0, 20.0);
        style.spacing.slider_rail_height = 5.0;
        style.spacing.combo_height = 400.0;
        style.spacing.scroll.dormant_handle_opacity = 0.5;
        style.spacing.scroll.bar_width = 7.0;

        let (visuals, line) = (&mut style.visuals, Stroke::new(1.0, Color32::from_rgb(0x38, 0x3d, 0x47)));
        (visuals.panel_fill, visuals.window_fill, visuals.window_stroke) = (SURFACE, SURFACE, line);
        (visuals.window_shadow, visuals.popup_shadow) = (Shadow::NONE, Shadow::NONE);
        visuals.extreme_bg_color = Color32::from_rgb(0x14, 0x16, 0x1a);
        visuals.weak_text_color = Some(FAINT);
        visuals.selection.bg_fill = Color32::from_rgb(0x2b, 0x62, 0x96);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = egui::style::HandleShape::Circle;
        visuals.indent_has_left_vline = false;
        let widgets = &mut visuals.widgets;
        (widgets.noninteractive.fg_stroke.color, widgets.noninteractive.bg_stroke) = (TEXT, line);
        for (look, [red, green, blue]) in [
            (&mut widgets.inactive, [0x35, 0x3a, 0x44]),
            (&mut widgets.hovered, [0x45, 0x4c, 0x59]),
            (&mut widgets.open, [0x2b, 0x2f, 0x37]),
            (&mut widgets.active, [0x2b, 0x62, 0x96]),
        ] {
            let fill = Color32::from_rgb(red, green, blue);
            (look.bg_fill, look.weak_bg_fill, look.expansion, look.corner_radius) = (fill, fill, 0.0, 3.into());
            look.fg_stroke.color = TEXT;
        }
    });
    context
}
