//! Everything that decides the picture, and how it is drawn.

use std::sync::Arc;

use pellucid::{Method, Picture, RenderOptions, Result, Shot, Show, Transparency};

use crate::loader::Model;

/// Added to a quarter of the colour of a wrong pixel.
const MARK: [u8; 3] = [192, 0, 128];

/// How the picture is looked at, beyond what render options say.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Mode {
    pub show: Show,
    /// Whether the exact picture stands to the right of a divider.
    pub split: bool,
    /// Whether the pixels that differ from the exact picture are marked.
    pub marks: bool,
}

impl Mode {
    pub fn compares(self) -> bool {
        self.split || self.marks
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Sight {
    pub model: Arc<Model>,
    /// Over the scene's own. They always have a size.
    pub options: RenderOptions,
    pub mode: Mode,
}

impl PartialEq for Sight {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model) && self.options == other.options && self.mode == other.mode
    }
}

/// A picture by the chosen method, and what comparing it gave.
#[derive(Debug)]
pub(crate) struct Pictures {
    pub chosen: Picture,
    /// For the right of the divider.
    pub exact: Option<Picture>,
    /// The share of the pixels that are wrong.
    pub wrong: Option<f64>,
}

impl Pictures {
    /// Leaves the shot staged with `options`.
    pub fn draw(shot: &mut Shot, options: &RenderOptions, mode: Mode) -> Result<Self> {
        let mut draw = |options: &RenderOptions| shot.restage(options).and_then(|()| shot.shown(0, mode.show));
        let exact = mode.compares().then(|| draw(&exactly(options))).transpose()?;
        let mut chosen = draw(options)?;
        let wrong = exact.as_ref().map(|exact| {
            let errors = chosen.errors(exact);
            let pixels = chosen.pixels_mut().iter_mut().zip(errors.pixels());
            let mut count = 0.0;
            for (pixel, _) in pixels.filter(|(_, error)| **error > Method::TOLERANCE) {
                count += 1.0;
                if mode.marks {
                    let [red, green, blue] = [0, 1, 2].map(|k| pixel[k] / 4 + MARK[k]);
                    *pixel = [red, green, blue, 255];
                }
            }
            count / errors.pixels().len() as f64
        });
        Ok(Self { chosen, exact: exact.filter(|_| mode.split), wrong })
    }

    /// One picture, with the divider a share of the way across.
    pub fn joined(self, divider: f32) -> Picture {
        let Self { mut chosen, exact, .. } = self;
        let width = chosen.size()[0] as usize;
        let column = column(divider, width);
        let exact_rows = exact.iter().flat_map(|exact| exact.pixels().chunks(width));
        for (row, exact) in chosen.pixels_mut().chunks_mut(width).zip(exact_rows) {
            row[column..].copy_from_slice(&exact[column..]);
        }
        chosen
    }
}

/// The first column to the right of the divider.
pub(crate) fn column(divider: f32, width: usize) -> usize {
    ((divider * width as f32).round() as usize).min(width)
}

pub(crate) fn exactly(options: &RenderOptions) -> RenderOptions {
    RenderOptions { transparency: Some(Transparency::Exact), ..options.clone() }
}
