//! Pictures from the back end, and assertions about them.

use pellucid_cpu::CpuBackend;
use pellucid_frame::Frame;

use crate::reference::{self, to_srgb};

/// 8-bit sRGB with straight alpha, top row first.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    /// Width and height.
    pub size: [u32; 2],
    /// Row by row.
    pub pixels: Vec<[u8; 4]>,
}

/// Draws a frame on the back end under test.
pub fn render(frame: &Frame) -> Picture {
    filled(frame, |pixels| crate::backend().render(frame, pixels))
}

/// Draws a frame on a given CPU back end.
pub fn render_on(backend: &mut CpuBackend, frame: &Frame) -> Picture {
    filled(frame, |pixels| backend.render(frame, pixels))
}

/// What `fill` draws over pixels that no test expects.
pub fn filled(frame: &Frame, fill: impl FnOnce(&mut [[u8; 4]])) -> Picture {
    let mut pixels = vec![[77, 3, 201, 9]; (frame.size[0] * frame.size[1]) as usize];
    fill(&mut pixels);
    Picture { size: frame.size, pixels }
}

/// The opaque pixel that shows a colour in linear light.
pub fn shown(linear: [f64; 3]) -> [u8; 4] {
    let [red, green, blue] = linear.map(|channel| (to_srgb(channel) * 255.0).round() as u8);
    [red, green, blue, u8::MAX]
}

/// The largest difference in any channel.
pub fn difference(one: [u8; 4], other: [u8; 4]) -> u8 {
    one.into_iter().zip(other).map(|(one, other)| one.abs_diff(other)).fold(0, u8::max)
}

impl Picture {
    /// One pixel.
    pub fn at(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels[(y * self.size[0] + x) as usize]
    }

    /// Fails unless each pixel for which something is expected is within `levels` of it, and there is such a pixel.
    #[track_caller]
    pub fn assert_each(&self, what: &str, levels: u8, expected: impl Fn(u32, u32) -> Option<[u8; 4]>) {
        let places = (0..self.size[1]).flat_map(|y| (0..self.size[0]).map(move |x| (x, y)));
        let checked: Vec<_> = places.filter_map(|(x, y)| Some((x, y, self.at(x, y), expected(x, y)?))).collect();
        assert!(!checked.is_empty(), "{what}: no pixel was checked");
        let wrong: Vec<_> = checked.iter().filter(|&&(.., got, expected)| difference(got, expected) > levels).collect();
        if let Some((x, y, got, expected)) = wrong.iter().max_by_key(|&&&(.., got, expected)| difference(got, expected))
        {
            let (count, all) = (wrong.len(), checked.len());
            panic!("{what}: {count} of {all} pixels are wrong; ({x}, {y}) is {got:?}, not {expected:?}");
        }
    }

    /// Fails unless every pixel is within a level of a colour in linear light.
    #[track_caller]
    pub fn assert_all(&self, what: &str, linear: [f64; 3]) {
        self.assert_each(what, 1, |_, _| Some(shown(linear)));
    }

    /// Fails unless every pixel is within `levels` of another picture's.
    #[track_caller]
    pub fn assert_matches(&self, what: &str, levels: u8, other: &Self) {
        self.assert_each(what, levels, |x, y| Some(other.at(x, y)));
    }

    /// The share of pixels that are more than `levels` from another picture's.
    pub fn share_unlike(&self, levels: u8, other: &Self) -> f64 {
        let unlike = self.pixels.iter().zip(&other.pixels).filter(|&(&one, &other)| difference(one, other) > levels);
        unlike.count() as f64 / self.pixels.len() as f64
    }

    /// The share of pixels for which something holds.
    pub fn share(&self, holds: impl Fn([u8; 4]) -> bool) -> f64 {
        self.pixels.iter().filter(|&&pixel| holds(pixel)).count() as f64 / self.pixels.len() as f64
    }
}

/// Fails unless the back end is within `levels` of the reference at every pixel that rounding does not decide. Gives
/// the share of pixels that it does decide, which the caller holds to be small.
#[must_use]
#[track_caller]
pub fn compare_with_reference(what: &str, levels: u8, frame: &Frame) -> f64 {
    let reference::Reference { picture, doubtful } = reference::render(frame);
    render(frame).assert_each(what, levels, |x, y| {
        // The colour of a nearly clear pixel is a ratio of two small numbers.
        let is_faint = (1..8).contains(&picture.at(x, y)[3]);
        (!doubtful[(y * frame.size[0] + x) as usize] && !is_faint).then(|| picture.at(x, y))
    });
    doubtful.iter().filter(|&&doubt| doubt).count() as f64 / doubtful.len() as f64
}

/// As [`compare_with_reference`], and fails too unless a good part of the picture was compared.
#[track_caller]
pub fn assert_matches_reference(what: &str, levels: u8, frame: &Frame) {
    let unchecked = compare_with_reference(what, levels, frame);
    assert!(unchecked < 2.0 / 3.0, "{what}: rounding decides {unchecked} of the pixels");
}
