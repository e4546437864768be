//! Parts of the picture, and the passes that draw their samples.

use glam::{IVec2, UVec2};
use pellucid_frame::Samples;

use crate::constants::BLOCK;
use crate::layout;

/// The most pixels along either side of a window. This bounds the memory for each pixel, and leaves the viewport a
/// wide guard band.
const LONGEST_SIDE: u32 = 2048;

/// How many triangles and fragments a window has, or has memory for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Room {
    pub records: u32,
    pub fragments: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub origin: UVec2,
    pub size: UVec2,
}

impl Window {
    /// Those that make up a picture.
    pub fn cover(size: [u32; 2]) -> impl Iterator<Item = Self> {
        let whole = Self { origin: UVec2::ZERO, size: size.into() };
        whole.cut(0, size[0].div_ceil(LONGEST_SIDE)).flat_map(move |part| part.cut(1, size[1].div_ceil(LONGEST_SIDE)))
    }

    /// The size that holds any of them.
    pub fn largest(size: [u32; 2]) -> [u32; 2] {
        size.map(|side| side.div_ceil(side.div_ceil(LONGEST_SIDE)))
    }

    /// At most so many strips across its longer side.
    pub fn split(self, parts: u32) -> impl Iterator<Item = Self> {
        self.cut(self.size.max_position(), parts)
    }

    fn cut(self, axis: usize, parts: u32) -> impl Iterator<Item = Self> {
        let step = self.size[axis].div_ceil(parts);
        (0..self.size[axis]).step_by(step as usize).map(move |start| {
            let mut part = self;
            part.origin[axis] += start;
            part.size[axis] = step.min(self.size[axis] - start);
            part
        })
    }

    pub fn pixels(self) -> u64 {
        self.size.element_product().into()
    }

    pub fn blocks(self) -> UVec2 {
        self.size.map(|side| side.div_ceil(BLOCK))
    }

    /// The hardware's pattern takes one pass. Any other takes one for each sample, with the picture moved to bring that
    /// sample onto the hardware's first.
    pub fn passes(self, offsets: &'static [[i32; 2]], room: Room) -> impl Iterator<Item = layout::Window> {
        let hardware = Samples::Four.offsets();
        let passes = offsets.chunks(if offsets == hardware { hardware.len() } else { 1 });
        let (count, corner) = (passes.len(), self.origin.as_ivec2() * 256);
        passes.enumerate().map(move |(number, samples)| {
            let subpixels = |k: usize| IVec2::from(samples[k % samples.len()]) * 16;
            let shift = subpixels(0) - IVec2::from(hardware[0]) * 16;
            layout::Window {
                shifts: [0, 1].map(|axis| [0, 1, 2, 3].map(|k| subpixels(k)[axis] as f32)),
                origin: self.origin.to_array(),
                size: self.size.to_array(),
                center: (corner + shift + self.viewport_center().as_ivec2() * 256 - 128).as_vec2().to_array(),
                first_sample: (corner + (1..4).map(subpixels).fold(subpixels(0), IVec2::min)).as_vec2().to_array(),
                density: samples.len() as f32 / 256.0,
                samples: (1 << samples.len()) - 1,
                record_room: room.records,
                fragment_room: room.fragments,
                is_first_pass: (number == 0).into(),
                is_last_pass: (number + 1 == count).into(),
                unused: [0; 2],
            }
        })
    }

    /// In pixels from its corner.
    pub fn viewport_center(self) -> UVec2 {
        self.size / 2
    }
}
