//! Boxes and lettering on an opaque picture. Whatever falls outside it is left out.

use ab_glyph::{Font, FontRef, ScaleFont, point};

use crate::Picture;

/// Which point of a line of text is given.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Align {
    Left,
    Center,
    Right,
}

/// How text looks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ink {
    /// From the lowest descender to the highest ascender, in pixels.
    pub height: f32,
    pub color: [u8; 4],
    pub bold: bool,
}

impl Picture {
    pub(crate) fn fill(&mut self, [left, top]: [u32; 2], [width, height]: [u32; 2], color: [u8; 4]) {
        for (y, x) in (top..top + height).flat_map(|y| (left..left + width).map(move |x| (y, x))) {
            self.mix([x, y], color, 1.0);
        }
    }

    /// Lays another picture over this one.
    pub(crate) fn paste(&mut self, [left, top]: [u32; 2], picture: &Picture) {
        for (y, row) in (top..).zip(picture.pixels().chunks(picture.size()[0] as usize)) {
            for (x, &pixel) in (left..).zip(row) {
                self.mix([x, y], pixel, f32::from(pixel[3]) / 255.0);
            }
        }
    }

    /// Writes one line on the baseline `y`.
    pub(crate) fn text(&mut self, text: &str, [x, y]: [u32; 2], align: Align, ink: Ink) {
        let font = FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).expect("the embedded font is whole");
        let scaled = font.as_scaled(ink.height);
        // The face is light, so weight comes from striking each letter again a little to the right.
        let strikes: &[f32] = if ink.bold { &[0.0, 0.02, 0.04] } else { &[0.0, 0.01] };
        let advance = |letter| scaled.h_advance(font.glyph_id(letter)) + strikes[strikes.len() - 1] * ink.height / 2.0;
        let width: f32 = text.chars().map(advance).sum();
        let mut pen = match align {
            Align::Left => x as f32,
            Align::Center => x as f32 - width / 2.0,
            Align::Right => x as f32 - width,
        };
        for letter in text.chars() {
            for offset in strikes {
                let place = point(pen + offset * ink.height, y as f32);
                let glyph = font.glyph_id(letter).with_scale_and_position(ink.height, place);
                let Some(outline) = font.outline_glyph(glyph) else { continue };
                let corner = outline.px_bounds().min;
                outline.draw(|across, down, coverage| {
                    let at = [across.wrapping_add_signed(corner.x as i32), down.wrapping_add_signed(corner.y as i32)];
                    self.mix(at, ink.color, coverage.min(1.0) * 0.85);
                });
            }
            pen += advance(letter);
        }
    }

    fn mix(&mut self, [x, y]: [u32; 2], color: [u8; 4], share: f32) {
        let [width, height] = self.size();
        if x < width && y < height {
            let pixel = &mut self.pixels_mut()[y as usize * width as usize + x as usize];
            for (old, new) in pixel[..3].iter_mut().zip(color) {
                *old = (f32::from(*old) + (f32::from(new) - f32::from(*old)) * share + 0.5) as u8;
            }
        }
    }
}
