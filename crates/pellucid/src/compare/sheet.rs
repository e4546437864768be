//! A comparison as one labelled picture: a column for each method, with its picture above its errors.

use glam::Vec3;
use pellucid_core::Transparency;

use super::{Comparison, Method};
use crate::Picture;
use crate::canvas::{Align, Ink};
use crate::show::{bytes, complexity_picture, heat};

const PAPER: [u8; 4] = [22, 24, 30, 255];
const RULE: [u8; 4] = [52, 56, 66, 255];
const BRIGHT: [u8; 4] = [240, 242, 246, 255];
const DIM: [u8; 4] = [160, 167, 180, 255];
const RIGHT: [u8; 4] = [112, 220, 160, 255];
const WRONG: [u8; 4] = [255, 150, 92, 255];

/// The width of a column for which the lengths here are in pixels. They all grow with the column.
const DESIGN_WIDTH: f32 = 400.0;
/// A narrower column could not hold legible labels.
const LEAST_WIDTH: u32 = 280;

struct Sheet {
    picture: Picture,
    scale: f32,
    /// The width of a column and the height of a picture.
    cell: [u32; 2],
}

impl Comparison {
    /// One labelled picture of it all: each method with its time, over a map of its errors and its share of wrong
    /// pixels. The exact method has none, so its place shows the depth complexity.
    pub fn sheet(&self) -> Picture {
        let [width, height] = self.fragments.size();
        let cell = [width.max(LEAST_WIDTH), height];
        let scale = cell[0] as f32 / DESIGN_WIDTH;
        let [gap, heading, caption] = [16.0, 76.0, 50.0].map(|length: f32| (length * scale) as u32);
        let lower = heading + height + gap;
        let size = [self.methods.len() as u32 * (cell[0] + gap) + gap, lower + height + caption];
        let picture = Picture::new(size, vec![PAPER; size[0] as usize * size[1] as usize]);
        let mut sheet = Sheet { picture, scale, cell };
        for (column, method) in (0..).zip(&self.methods) {
            let left = gap + column * (cell[0] + gap);
            let time = format!("{:.1} ms", method.time.as_secs_f64() * 1000.0);
            sheet.line([left, heading / 2], 27.0, BRIGHT, method.transparency.name(), &time);
            sheet.line([left, heading * 5 / 6], 18.0, DIM, description(method.transparency), "");
            sheet.panel([left, heading], &method.picture);
            let below = [left, lower + height + caption * 3 / 5];
            if method.transparency == Transparency::Exact {
                let most = self.fragments.pixels().iter().max().unwrap_or(&0);
                sheet.panel([left, lower], &complexity_picture(&self.fragments));
                sheet.line(below, 21.0, BRIGHT, "Fragments at each pixel", &format!("at most {most}"));
            } else {
                sheet.panel([left, lower], &error_map(method));
                match method.wrong_share() {
                    0.0 => sheet.line(below, 21.0, RIGHT, "No wrong pixels", ""),
                    share => {
                        let worst = format!("by up to {} levels", method.worst_error());
                        sheet.line(below, 21.0, WRONG, &format!("{} of pixels wrong", percent(share)), &worst);
                    }
                }
            }
        }
        sheet.picture
    }
}

impl Sheet {
    /// Text at the left of a column, and a dim note at its right.
    fn line(&mut self, [left, baseline]: [u32; 2], height: f32, color: [u8; 4], text: &str, note: &str) {
        let ink = Ink { height: height * self.scale, color, bold: color != DIM };
        self.picture.text(text, [left, baseline], Align::Left, ink);
        let ink = Ink { height: 18.0 * self.scale, color: DIM, bold: false };
        self.picture.text(note, [left + self.cell[0], baseline], Align::Right, ink);
    }

    /// A framed picture, on chequers that show where it is clear.
    fn panel(&mut self, [left, top]: [u32; 2], picture: &Picture) {
        let [width, height] = picture.size();
        let left = left + (self.cell[0] - width) / 2;
        self.picture.fill([left - 1, top - 1], [width + 2, height + 2], RULE);
        let side = (12.0 * self.scale) as u32;
        for (y, x) in (0..height.div_ceil(side)).flat_map(|y| (0..width.div_ceil(side)).map(move |x| (y, x))) {
            let grey = bytes(Vec3::splat(if (x + y) % 2 == 0 { 0.85 } else { 0.72 }));
            let (x, y) = (x * side, y * side);
            self.picture.fill([left + x, top + y], [side.min(width - x), side.min(height - y)], grey);
        }
        self.picture.paste([left, top], picture);
    }
}

fn description(transparency: Transparency) -> &'static str {
    match transparency {
        Transparency::Exact => "Every fragment in depth order",
        Transparency::SortedFaces => "Triangles sorted by their centres",
        Transparency::SortedObjects => "Objects sorted by their centres",
        Transparency::BackFacesFirst => "Sorted objects: back faces, then front",
        Transparency::AsDrawn => "No sorting: plain OpenGL",
    }
}

/// Wrong pixels glow by their error, over a ghost of the picture that shows where they are.
fn error_map(method: &Method) -> Picture {
    let pixels = method.errors.pixels().iter().zip(method.picture.pixels()).map(|(&error, &[r, g, b, a])| {
        let grey = (f32::from(r) + f32::from(g) + f32::from(b)) * f32::from(a) / (3.0 * 255.0 * 255.0);
        let wrong = error > Method::TOLERANCE;
        bytes(if wrong {
            heat(0.15 + 0.85 * (f32::from(error) / 160.0).sqrt())
        } else {
            Vec3::splat(0.03 + grey.sqrt() * 0.2)
        })
    });
    Picture::new(method.errors.size(), pixels.collect())
}

/// Never rounds a few wrong pixels down to none.
fn percent(share: f64) -> String {
    if share < 0.001 { "Under 0.1%".into() } else { format!("{:.1}%", share * 100.0) }
}
