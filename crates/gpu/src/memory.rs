//! The back end's buffers and textures, which grow as frames need and are kept between them.

use bytemuck::Pod;
use pellucid_frame::plan::Plan;
use wgpu::{BufferUsages, Extent3d, TextureFormat, TextureUsages};

use crate::bindings::Slot;
use crate::constants::{PAGE_SIDE, Product};
use crate::describe::{Outline, Tables};
use crate::resident::{Loader, Shelf};
use crate::stages::{BLANK_FORMAT, HARDWARE_SAMPLES, HIDING_FORMAT};
use crate::{Error, Gpu, Result};

/// Three vertices for each must fit in a word.
const MOST_TRIANGLES: u64 = 1 << 30;
/// Holds one of any structure, which is the least that may be bound.
const SMALLEST_BUFFER: u64 = 1024;
const PAGE: u32 = PAGE_SIDE * PAGE_SIDE;
const TEXEL_BYTES: usize = size_of::<[i16; 4]>();
/// Uploads wait in memory until the next submission, so this much at most goes in one.
const LARGEST_UPLOAD: usize = 64 << 20;

pub struct Memory {
    pub store: Store,
    arrays: Shelf,
    texels: Shelf,
}

/// What is bound to each slot.
pub struct Store {
    pub gpu: Gpu,
    buffers: [wgpu::Buffer; Slot::BUFFERS],
    pages: wgpu::TextureView,
    pub hiding: wgpu::TextureView,
    pub blank: wgpu::TextureView,
    /// Bytes uploaded since the last submission that this made.
    waiting: usize,
}

impl Memory {
    pub fn new(gpu: Gpu) -> Self {
        let store = Store {
            buffers: std::array::from_fn(|slot| buffer(&gpu, slot, SMALLEST_BUFFER)),
            pages: pages(&gpu, 1),
            hiding: attachment(&gpu, HIDING_FORMAT, [1; 2]),
            blank: attachment(&gpu, BLANK_FORMAT, [1; 2]),
            gpu,
            waiting: 0,
        };
        Self { store, arrays: Shelf::new(4, 1), texels: Shelf::new(TEXEL_BYTES, PAGE_SIDE) }
    }

    /// Sends a frame's tables, and those of its arrays and textures that are not there yet.
    pub fn load(&mut self, plan: &Plan, product: Product) -> Result<Outline> {
        let loaded = self.try_load(plan, product);
        if loaded.is_err() {
            // They list arrays that were never sent.
            self.arrays.forget();
            self.texels.forget();
        }
        loaded
    }

    fn try_load(&mut self, plan: &Plan, product: Product) -> Result<Outline> {
        let Self { store, arrays, texels } = self;
        let mut tables = Tables::new(plan, product, Loader::new(arrays), Loader::new(texels));
        if tables.arrays.forget_if_full() | tables.texels.forget_if_full() {
            tables = Tables::new(plan, product, tables.arrays, tables.texels);
        }
        Error::unless_within("triangles", tables.outline.triangles, MOST_TRIANGLES)?;

        let largest = store.gpu.largest_buffer();
        Error::unless_within("bytes of geometry", 4 * tables.arrays.used(), largest)?;
        if let Some(words) = tables.arrays.grow(2.0, largest / 4) {
            store.reserve(Slot::Arrays, 4 * words);
        }
        let most = u64::from(store.gpu.limits.max_texture_array_layers.min(u32::MAX / PAGE) * PAGE);
        Error::unless_within("texels", tables.texels.used(), most)?;
        if let Some(count) = tables.texels.grow(1.25, most) {
            store.pages = pages(&store.gpu, count as u32);
        }
        for &(start, bytes) in &tables.arrays.unsent {
            store.write(Slot::Arrays, 4 * u64::from(start), bytes)?;
        }
        for &(start, bytes) in &tables.texels.unsent {
            store.write_texels(start / PAGE_SIDE, bytes)?;
        }
        store.fill(Slot::Frame, "frames", &[tables.frame])?;
        store.fill(Slot::Draws, "draws", &tables.draws)?;
        store.fill(Slot::Materials, "materials", &tables.materials)?;
        store.fill(Slot::Maps, "maps", &tables.maps)?;
        store.fill(Slot::Levels, "mip levels", &tables.levels)?;
        store.fill(Slot::Lamps, "lights", &tables.lamps)?;
        Ok(tables.outline)
    }
}

impl Store {
    pub fn buffer(&self, slot: Slot) -> &wgpu::Buffer {
        &self.buffers[slot as usize]
    }

    pub fn resource(&self, slot: Slot) -> wgpu::BindingResource<'_> {
        match slot {
            Slot::Texels => wgpu::BindingResource::TextureView(&self.pages),
            Slot::Hiding => wgpu::BindingResource::TextureView(&self.hiding),
            _ => self.buffer(slot).as_entire_binding(),
        }
    }

    /// Makes a buffer at least this large. If it grows, what it held is gone.
    pub fn reserve(&mut self, slot: Slot, bytes: u64) {
        if self.buffer(slot).size() < bytes {
            self.buffers[slot as usize] = buffer(&self.gpu, slot as usize, bytes.next_multiple_of(16));
        }
    }

    /// Gives the attachments exactly this size, since each pass clears all of them.
    pub fn size_attachments(&mut self, size: [u32; 2]) {
        if [self.blank.texture().width(), self.blank.texture().height()] != size {
            (self.hiding, self.blank) =
                (attachment(&self.gpu, HIDING_FORMAT, size), attachment(&self.gpu, BLANK_FORMAT, size));
        }
    }

    fn fill<T: Pod>(&mut self, slot: Slot, what: &'static str, table: &[T]) -> Result<()> {
        Error::unless_within(what, table.len() as u64, self.gpu.largest_buffer() / size_of::<T>() as u64)?;
        self.reserve(slot, size_of_val(table) as u64);
        self.write(slot, 0, bytemuck::cast_slice(table))
    }

    fn write(&mut self, slot: Slot, start: u64, bytes: &[u8]) -> Result<()> {
        for (offset, part) in (start..).step_by(LARGEST_UPLOAD).zip(bytes.chunks(LARGEST_UPLOAD)) {
            self.make_way(part)?;
            self.gpu.queue.write_buffer(self.buffer(slot), offset, part);
        }
        Ok(())
    }

    /// From the start of a row on: whole rows as far as the end of each page, and then what is left.
    fn write_texels(&mut self, mut row: u32, mut bytes: &[u8]) -> Result<()> {
        const PITCH: usize = PAGE_SIDE as usize * TEXEL_BYTES;
        while !bytes.is_empty() {
            let rows = (bytes.len() / PITCH).clamp(1, (PAGE_SIDE - row % PAGE_SIDE) as usize);
            let (part, rest) = bytes.split_at(bytes.len().min(rows * PITCH));
            self.make_way(part)?;
            let origin = wgpu::Origin3d { x: 0, y: row % PAGE_SIDE, z: row / PAGE_SIDE };
            self.gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo { origin, ..self.pages.texture().as_image_copy() },
                part,
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(PITCH as u32), ..Default::default() },
                Extent3d {
                    width: (part.len() / rows / TEXEL_BYTES) as u32,
                    height: rows as u32,
                    depth_or_array_layers: 1,
                },
            );
            (row, bytes) = (row + rows as u32, rest);
        }
        Ok(())
    }

    fn make_way(&mut self, upload: &[u8]) -> Result<()> {
        self.waiting += upload.len();
        if self.waiting > LARGEST_UPLOAD {
            self.waiting = upload.len();
            self.gpu.wait(self.gpu.queue.submit([]))?;
        }
        Ok(())
    }

    /// Sends off the uploads that wait, and then some commands.
    pub fn submit(&mut self, encoder: wgpu::CommandEncoder) -> Option<wgpu::SubmissionIndex> {
        self.waiting = 0;
        self.gpu.queue.submit([encoder.finish()])
    }
}

fn buffer(gpu: &Gpu, slot: usize, size: u64) -> wgpu::Buffer {
    let is_among = |slots: [Slot; 2]| slots.iter().any(|&other| other as usize == slot);
    let mut usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
    usage.set(BufferUsages::UNIFORM, is_among([Slot::Frame, Slot::Window]));
    usage.set(BufferUsages::INDIRECT, is_among([Slot::Tally, Slot::LongTally]));
    gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

fn texture(gpu: &Gpu, format: TextureFormat, size: Extent3d, sample_count: u32, usage: TextureUsages) -> wgpu::Texture {
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

fn attachment(gpu: &Gpu, format: TextureFormat, [width, height]: [u32; 2]) -> wgpu::TextureView {
    let size = Extent3d { width, height, depth_or_array_layers: 1 };
    texture(gpu, format, size, HARDWARE_SAMPLES, TextureUsages::RENDER_ATTACHMENT).create_view(&Default::default())
}

/// A texture rather than a buffer, because an adapter allows those to be many times larger.
fn pages(gpu: &Gpu, texels: u32) -> wgpu::TextureView {
    let height = texels.div_ceil(PAGE_SIDE).min(PAGE_SIDE);
    let size = Extent3d { width: PAGE_SIDE, height, depth_or_array_layers: texels.div_ceil(PAGE) };
    let view =
        wgpu::TextureViewDescriptor { dimension: Some(wgpu::TextureViewDimension::D2Array), ..Default::default() };
    texture(gpu, TextureFormat::Rgba16Uint, size, 1, TextureUsages::COPY_DST).create_view(&view)
}
