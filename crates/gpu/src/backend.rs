//! Runs frames: keeps a few windows in flight, and gives those that did not fit more memory or cuts them up.

use std::collections::VecDeque;
use std::fmt;

use bytemuck::Pod;
use pellucid_frame::plan::{Plan, Purpose};
use pellucid_frame::{Frame, Surfaces};
use rayon::prelude::*;

use crate::constants::Product;
use crate::describe::Outline;
use crate::flight::{Flight, fragment_bytes};
use crate::layout::Record;
use crate::memory::Memory;
use crate::window::{Room, Window};
use crate::{Error, Gpu, Result};

/// The bytes for triangles and fragments, unless [`GpuBackend::with_budget`] says otherwise.
const BUDGET: u64 = 1 << 30;
/// Windows of one frame that are on the GPU at a time: enough to keep it busy while one is read back.
const IN_FLIGHT: usize = 3;
/// A fragment has this many records to choose from.
const MOST_RECORDS: u64 = 1 << 28;

/// Draws frames on a GPU. Between them it keeps their geometry and textures there, and its scratch memory.
pub struct GpuBackend {
    memory: Memory,
    budget: u64,
    /// The most fragments that a window has been found to need, with some to spare.
    wanted_fragments: u64,
    /// Counts the frames whose tables were sent.
    loads: u64,
    spare_landings: Vec<wgpu::Buffer>,
}

/// A frame that the GPU is drawing; see [`GpuBackend::start`].
pub struct Started {
    purpose: Purpose,
    size: [u32; 2],
    outline: Outline,
    /// Which load sent its tables.
    load: u64,
    waiting: Vec<Window>,
    flights: VecDeque<Flight>,
}

impl fmt::Debug for GpuBackend {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("GpuBackend").field("gpu", self.gpu()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Started {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Started").field("size", &self.size).finish_non_exhaustive()
    }
}

impl GpuBackend {
    /// A back end that takes up to 1 GiB for triangles and fragments, as frames need it.
    pub fn new(gpu: Gpu) -> Self {
        Self::with_budget(gpu, BUDGET)
    }

    /// A back end that draws a picture in parts rather than take more than so many bytes for triangles and fragments.
    /// Only a single pixel that needs more gets it.
    pub fn with_budget(gpu: Gpu, budget: u64) -> Self {
        Self { memory: Memory::new(gpu), budget, wanted_fragments: 0, loads: 0, spare_landings: Vec::new() }
    }

    /// The GPU that it draws on.
    pub fn gpu(&self) -> &Gpu {
        &self.memory.store.gpu
    }

    /// Fills `pixels`, which has the frame's size, with 8-bit sRGB and straight alpha.
    pub fn render(&mut self, frame: &Frame, pixels: &mut [[u8; 4]]) -> Result<()> {
        let started = self.start(frame)?;
        self.finish(started, frame, pixels)
    }

    /// The first half of [`GpuBackend::render`], which does not wait. Start the next frame before finishing this one,
    /// and the GPU draws it while this one is read back.
    pub fn start(&mut self, frame: &Frame) -> Result<Started> {
        self.begin(frame, Purpose::Picture, Product::Bytes)
    }

    /// The second half, for the same frame.
    pub fn finish(&mut self, started: Started, frame: &Frame, pixels: &mut [[u8; 4]]) -> Result<()> {
        self.collect(started, frame, pixels)
    }

    /// Fills `pixels`, which has the frame's size, with linear light and straight alpha. Light may be above 1.
    pub fn render_linear(&mut self, frame: &Frame, pixels: &mut [[f32; 4]]) -> Result<()> {
        let started = self.begin(frame, Purpose::Picture, Product::Linear)?;
        self.collect(started, frame, pixels)
    }

    /// The nearest surface at each pixel whose alpha is at least `threshold`.
    pub fn surfaces(&mut self, frame: &Frame, threshold: f32) -> Result<Surfaces> {
        let started = self.begin(frame, Purpose::Surfaces { threshold }, Product::Surfaces)?;
        let mut pixels = vec![[0_u32; Product::Surfaces as usize]; frame.size[0] as usize * frame.size[1] as usize];
        self.collect(started, frame, &mut pixels)?;
        Ok(Surfaces {
            normal: pixels.par_iter().map(|&[x, y, z, ..]| [x, y, z].map(f32::from_bits)).collect(),
            depth: pixels.par_iter().map(|&[.., depth, _]| f32::from_bits(depth)).collect(),
            id: pixels.par_iter().map(|&[.., id]| id).collect(),
        })
    }

    fn load(&mut self, frame: &Frame, purpose: Purpose, product: Product) -> Result<Outline> {
        self.gpu().check()?;
        self.loads += 1;
        self.memory.store.size_attachments(Window::largest(frame.size));
        self.memory.load(&Plan::new(frame, purpose), product)
    }

    fn begin(&mut self, frame: &Frame, purpose: Purpose, product: Product) -> Result<Started> {
        let (outline, waiting) = (self.load(frame, purpose, product)?, Window::cover(frame.size).collect());
        let mut started =
            Started { purpose, size: frame.size, outline, load: self.loads, waiting, flights: VecDeque::new() };
        self.launch_waiting(&mut started, frame)?;
        Ok(started)
    }

    fn launch_waiting(&mut self, started: &mut Started, frame: &Frame) -> Result<()> {
        while started.flights.len() < IN_FLIGHT
            && let Some(window) = started.waiting.pop()
        {
            self.launch(started, frame, window, self.usual_room(&started.outline, window))?;
        }
        Ok(())
    }

    fn launch(&mut self, started: &mut Started, frame: &Frame, window: Window, room: Room) -> Result<()> {
        if started.load != self.loads {
            self.load(frame, started.purpose, started.outline.product)?;
            started.load = self.loads;
        }
        let spare = self.spare_landings.pop();
        started.flights.push_back(Flight::launch(&mut self.memory.store, &started.outline, window, room, spare));
        self.gpu().check()
    }

    fn collect<P: Pod + Send>(&mut self, mut started: Started, frame: &Frame, pixels: &mut [P]) -> Result<()> {
        let width = frame.size[0] as usize;
        assert!(started.size == frame.size && pixels.len() == width * frame.size[1] as usize, "the sizes must agree");
        while let Some(flight) = started.flights.pop_front() {
            let window = flight.window;
            let needed = flight.land(self.gpu(), |bytes| {
                let [[left, top], [across, _]] = [window.origin, window.size].map(|it| it.as_usizevec2().to_array());
                let rows = pixels[top * width..].par_chunks_mut(width).zip(bytes.par_chunks(across * size_of::<P>()));
                rows.with_min_len(64).for_each(|(row, bytes)| {
                    bytemuck::cast_slice_mut(&mut row[left..][..across]).copy_from_slice(bytes)
                });
            })?;
            self.spare_landings.push(flight.landing);
            if let Some(needed) = needed {
                self.try_again(&mut started, frame, window, needed)?;
            }
            self.launch_waiting(&mut started, frame)?;
        }
        Ok(())
    }

    fn try_again(&mut self, started: &mut Started, frame: &Frame, window: Window, needed: Room) -> Result<()> {
        // A quarter more, since the next frame of an animation is seldom the same.
        let generous = |count: u32| u64::from(count) + u64::from(count / 4);
        self.wanted_fragments = self.wanted_fragments.max(generous(needed.fragments));
        let room = self.usual_room(&started.outline, window);
        if needed.records <= room.records && needed.fragments <= room.fragments {
            started.waiting.push(window);
        } else if window.pixels() > 1 {
            let parts = |needed, room: u32| generous(needed).div_ceil(room.into()).clamp(2, 64) as u32;
            started
                .waiting
                .extend(window.split(parts(needed.records, room.records).max(parts(needed.fragments, room.fragments))));
        } else {
            // A triangle has at most one fragment in a pixel.
            let (count, most) = (needed.records, self.room_within(&started.outline, u64::MAX));
            Error::unless_within("triangles at one pixel", count.into(), most.records.min(most.fragments).into())?;
            self.launch(started, frame, window, Room { records: count, fragments: count })?;
        }
        Ok(())
    }

    /// At first there is room for every triangle, and for two fragments in each pixel.
    fn usual_room(&self, outline: &Outline, window: Window) -> Room {
        let most = self.room_within(outline, self.budget);
        Room {
            records: most.records.max(1),
            fragments: self.wanted_fragments.max(2 * window.pixels()).min(most.fragments.max(1).into()) as u32,
        }
    }

    /// The most that so many bytes, and the adapter, allow. Triangles take up to half, and fragments the rest.
    fn room_within(&self, outline: &Outline, bytes: u64) -> Room {
        let (largest, record) = (self.gpu().largest_buffer(), size_of::<Record>() as u64);
        let records = ((bytes / 2).min(largest) / record).min(MOST_RECORDS).min(outline.triangles.next_power_of_two());
        let each = fragment_bytes(outline).map(|(_, bytes)| bytes);
        let in_budget = (bytes - records * record) / each.iter().sum::<u64>();
        let fragments = each.iter().fold(in_budget, |most, bytes| most.min(largest / bytes));
        Room { records: records as u32, fragments: fragments as u32 }
    }
}
