//! One window on its way through the GPU: its commands, and its pixels coming back.

use std::sync::mpsc::{Receiver, channel};
use std::sync::{Mutex, PoisonError};

use glam::UVec2;
use wgpu::{BufferUsages, CommandEncoder, LoadOp, Operations, StoreOp};

use crate::bindings::Slot;
use crate::constants::{BLOCK_PIXELS, GROUP, GROUPS_IN_ROW, LONGEST_SHORT_LIST, Report, Tally, VIEWPORT};
use crate::describe::Outline;
use crate::layout::Record;
use crate::memory::Store;
use crate::stages::{Program, Stage};
use crate::window::{Room, Window};
use crate::{Error, Gpu, Result};

/// The report comes back ahead of the pixels.
const REPORT_BYTES: u64 = 16;

pub struct Flight {
    pub window: Window,
    room: Room,
    /// Where the results land, and how much of it they fill.
    pub landing: wgpu::Buffer,
    bytes: u64,
    submission: Option<wgpu::SubmissionIndex>,
    /// The lock only lets threads share a back end.
    mapped: Mutex<Receiver<std::result::Result<(), wgpu::BufferAsyncError>>>,
}

/// The bytes that each fragment takes, in each buffer that holds some.
pub fn fragment_bytes(outline: &Outline) -> [(Slot, u64); 3] {
    [(Slot::Fragments, 4), (Slot::Spilled, 8), (Slot::Colors, 16 * u64::from(outline.color_stride()))]
}

impl Flight {
    /// Submits all of a window's passes, without waiting. `spare` is a landing buffer that is no longer in use.
    pub fn launch(
        store: &mut Store,
        outline: &Outline,
        window: Window,
        room: Room,
        spare: Option<wgpu::Buffer>,
    ) -> Self {
        let pixel_bytes = 4 * outline.product as u64 * window.pixels();
        reserve(store, outline, window, room);
        store.reserve(Slot::Output, pixel_bytes);
        let (gpu, bytes) = (store.gpu.clone(), REPORT_BYTES + pixel_bytes);
        let landing = spare.filter(|spare| spare.size() >= bytes).unwrap_or_else(|| {
            let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
            gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: bytes,
                usage,
                mapped_at_creation: false,
            })
        });
        let steps = Step::all(store, outline);
        let (mut submission, mut tally) = (None, [0_u32; Tally::Fragments as usize + 1]);
        tally[Tally::Instances as usize] = 1;
        for pass in window.passes(outline.offsets, room) {
            gpu.queue.write_buffer(store.buffer(Slot::Window), 0, bytemuck::bytes_of(&pass));
            gpu.queue.write_buffer(store.buffer(Slot::Tally), 0, bytemuck::bytes_of(&tally));
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            if pass.is_first_pass != 0 {
                encoder.clear_buffer(store.buffer(Slot::Report), 0, None);
            }
            encoder.clear_buffer(store.buffer(Slot::LongTally), 0, None);
            steps.iter().for_each(|step| step.encode(&mut encoder, store, outline, window));
            if pass.is_last_pass != 0 {
                encoder.copy_buffer_to_buffer(store.buffer(Slot::Report), 0, &landing, 0, REPORT_BYTES);
                encoder.copy_buffer_to_buffer(store.buffer(Slot::Output), 0, &landing, REPORT_BYTES, pixel_bytes);
            }
            submission = store.submit(encoder);
        }
        let (sender, mapped) = channel();
        landing.map_async(wgpu::MapMode::Read, ..bytes, move |result| _ = sender.send(result));
        Self { window, room, landing, bytes, submission, mapped: mapped.into() }
    }

    /// Waits, and hands the window's pixels to `take`; or returns the room that it needs, if it had too little.
    pub fn land(&self, gpu: &Gpu, take: impl FnOnce(&[u8])) -> Result<Option<Room>> {
        gpu.wait(self.submission.clone())?;
        let lost = |cause: &dyn std::error::Error| gpu.check().err().unwrap_or_else(|| Error::Lost(cause.to_string()));
        let mapped = self.mapped.lock().unwrap_or_else(PoisonError::into_inner);
        mapped.recv().map_err(|error| lost(&error))?.map_err(|error| lost(&error))?;
        let view = self.landing.get_mapped_range(..self.bytes).map_err(|error| lost(&error))?;
        let (report, pixels) = view.split_at(REPORT_BYTES as usize);
        let report: [u32; 4] = bytemuck::pod_read_unaligned(report);
        let needed = Room { records: report[Report::Records as usize], fragments: report[Report::Fragments as usize] };
        let outcome = if needed.records > self.room.records || needed.fragments > self.room.fragments {
            Ok(Some(needed))
        } else if report[Report::CutShort as usize] != 0 {
            Err(Error::CutShort)
        } else {
            take(pixels);
            Ok(None)
        };
        drop(view);
        self.landing.unmap();
        outcome
    }
}

/// Of a table with a word for each pixel of each block.
fn table_bytes(window: Window) -> u64 {
    (4 * BLOCK_PIXELS * window.blocks().element_product()).into()
}

fn reserve(store: &mut Store, outline: &Outline, window: Window, room: Room) {
    store.reserve(Slot::Cursors, table_bytes(window));
    store.reserve(Slot::Starts, table_bytes(window));
    if outline.offsets.len() > 4 {
        store.reserve(Slot::Sums, 16 * window.pixels());
    }
    store.reserve(Slot::Records, u64::from(room.records) * size_of::<Record>() as u64);
    store.reserve(Slot::LongPixels, 16 * u64::from(room.fragments / LONGEST_SHORT_LIST));
    for (slot, bytes) in fragment_bytes(outline) {
        store.reserve(slot, u64::from(room.fragments) * bytes);
    }
}

/// A stage, ready to run.
struct Step {
    stage: Stage,
    program: Program,
    bound: wgpu::BindGroup,
}

impl Step {
    fn all(store: &Store, outline: &Outline) -> Vec<Self> {
        let (has_states, device) = (outline.has_states, &store.gpu.device);
        let stages = [
            Some(Stage::SetUp),
            outline.hides.then_some(Stage::StoreDepths),
            Some(Stage::Count),
            Some(Stage::Allot),
            Some(Stage::Keep(outline.features)),
            Some(Stage::ResolveShort { has_states }),
            (outline.triangles > LONGEST_SHORT_LIST.into()).then_some(Stage::ResolveLong { has_states }),
        ];
        let prepare = |stage: Stage| {
            let pipeline = store.gpu.pipelines.get(device, stage);
            let entry = |slot: Slot| wgpu::BindGroupEntry { binding: slot as u32, resource: store.resource(slot) };
            let entries: Vec<_> = stage.bindings().iter().map(|binding| entry(binding.slot)).collect();
            let wanted = wgpu::BindGroupDescriptor { label: None, layout: &pipeline.bindings, entries: &entries };
            Self { stage, bound: device.create_bind_group(&wanted), program: pipeline.program }
        };
        stages.into_iter().flatten().map(prepare).collect()
    }

    fn encode(&self, encoder: &mut CommandEncoder, store: &Store, outline: &Outline, window: Window) {
        match &self.program {
            Program::Compute(pipeline) => {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &self.bound, &[]);
                match self.stage {
                    Stage::SetUp => {
                        let groups = (outline.triangles as u32).div_ceil(GROUP).max(1);
                        pass.dispatch_workgroups(groups.min(GROUPS_IN_ROW), groups.div_ceil(GROUPS_IN_ROW), 1);
                    }
                    Stage::ResolveLong { .. } => pass.dispatch_workgroups_indirect(store.buffer(Slot::LongTally), 0),
                    _ => pass.dispatch_workgroups(window.blocks().x, window.blocks().y, 1),
                }
            }
            Program::Render(pipeline) => {
                let mut pass = self.begin_drawing(encoder, store);
                let (corner, side) = (window.viewport_center().as_vec2() - (VIEWPORT / 2) as f32, VIEWPORT as f32);
                let UVec2 { x: width, y: height } = window.size;
                pass.set_viewport(corner.x, corner.y, side, side, 0.0, 1.0);
                pass.set_scissor_rect(0, 0, width, height);
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &self.bound, &[]);
                pass.draw_indirect(store.buffer(Slot::Tally), 0);
            }
        }
    }

    fn begin_drawing<'a>(&self, encoder: &'a mut CommandEncoder, store: &Store) -> wgpu::RenderPass<'a> {
        if self.stage == Stage::StoreDepths {
            let depth_ops = Some(Operations { load: LoadOp::Clear(0.0), store: StoreOp::Store });
            let depth_stencil_attachment =
                Some(wgpu::RenderPassDepthStencilAttachment { view: &store.hiding, depth_ops, stencil_ops: None });
            return encoder
                .begin_render_pass(&wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() });
        }
        let ops = Operations { load: LoadOp::Clear(wgpu::Color::BLACK), store: StoreOp::Discard };
        let blank =
            wgpu::RenderPassColorAttachment { view: &store.blank, depth_slice: None, resolve_target: None, ops };
        encoder
            .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(blank)], ..Default::default() })
    }
}
