//! Times the window as a user sees it.

use std::time::{Duration, Instant};

use crate::easel::Drawn;

/// What [`Viewer::bench`](crate::Viewer::bench) measured.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Timings {
    /// From the call until the first picture was in the window.
    pub first_picture_ms: f64,
    /// The new pictures that reached the window each second after that.
    pub fps: f64,
    /// The mean time in which one was drawn.
    pub frame_ms: f64,
    /// The mean of their widths, as a share of the full width.
    pub scale: f64,
    /// The mean of their samples for each pixel.
    pub samples: f64,
    /// The full size of the picture.
    pub size: [u32; 2],
}

#[derive(Debug)]
pub(crate) struct Bench {
    start: Instant,
    length: Duration,
    first_picture: Option<Instant>,
    frames: f64,
    timings: Timings,
}

impl Bench {
    pub fn new(length: Duration) -> Self {
        Self { start: Instant::now(), length, first_picture: None, frames: 0.0, timings: Timings::default() }
    }

    /// Counts a picture that has reached the window, and gives the timings once the time is up.
    pub fn count(&mut self, drawn: &Drawn) -> Option<Timings> {
        let Some(first) = self.first_picture else {
            self.first_picture = Some(Instant::now());
            self.timings.first_picture_ms = self.start.elapsed().as_secs_f64() * 1e3;
            return None;
        };
        self.frames += 1.0;
        let Timings { fps, frame_ms, scale, samples, size, .. } = &mut self.timings;
        *frame_ms += (drawn.cost.as_secs_f64() * 1e3 - *frame_ms) / self.frames;
        *scale += (drawn.scale() - *scale) / self.frames;
        *samples += (f64::from(drawn.samples as u8) - *samples) / self.frames;
        (*fps, *size) = (self.frames / first.elapsed().as_secs_f64(), drawn.full_size);
        (first.elapsed() >= self.length).then(|| self.timings.clone())
    }
}
