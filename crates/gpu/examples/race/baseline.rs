//! Unsorted blending, and depth peeling from the back, both into an 8-bit target.

use glam::{DMat4, DVec4, Vec4};
use pellucid_frame::{Frame, Projection, Samples};
use pellucid_gpu::Gpu;
use wgpu::*;

use crate::Result;
use crate::parts::{COLOR, DEPTH, Parts, bind, describe};

pub struct Baseline {
    device: Device,
    queue: Queue,
    camera: Buffer,
    target: TextureView,
    /// The target itself, if it has one sample.
    resolved: TextureView,
    layer: TextureView,
    /// Layer `k` is drawn into the depths `(k + 1) % 2`, in front of the others. The solid parts go into the first.
    depths: [TextureView; 2],
    solid: RenderBundle,
    blended: RenderBundle,
    peeled: [RenderBundle; 2],
    lay: (RenderPipeline, BindGroup),
    query: (QuerySet, Buffer),
    landing: Buffer,
}

impl Baseline {
    pub fn new(gpu: &Gpu, frame: &Frame) -> Result<Self> {
        let view = &frame.view;
        if !matches!(frame.samples, Samples::One | Samples::Four) || view.projection != Projection::Perspective {
            return Err("the baselines need 1 or 4 samples, and a perspective camera".into());
        }
        let ((device, queue), count) = (gpu.handles(), frame.samples as u32);
        let buffer = |size, usage| {
            device.create_buffer(&BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
        };
        let attachment = |format, samples| {
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
            device.create_texture(&describe(frame.size, format, samples, usage)).create_view(&Default::default())
        };
        let (parts, camera) =
            (Parts::new(device, queue, frame), buffer(80, BufferUsages::UNIFORM | BufferUsages::COPY_DST));
        let (target, layer, depths) =
            (attachment(COLOR, count), attachment(COLOR, count), [(); 2].map(|()| attachment(DEPTH, count)));
        let in_front_of = depths.each_ref().map(|depths| {
            bind(
                device,
                &parts.shared_layout,
                &[(0, camera.as_entire_binding()), (1, BindingResource::TextureView(depths))],
            )
        });
        let lay = lay_pipeline(device, &parts.module, count);
        let layer_bound = bind(device, &lay.get_bind_group_layout(0), &[(2, BindingResource::TextureView(&layer))]);
        let query = device.create_query_set(&QuerySetDescriptor { label: None, ty: QueryType::Occlusion, count: 1 });
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            camera,
            resolved: if count == 1 { target.clone() } else { attachment(COLOR, 1) },
            target,
            layer,
            depths,
            solid: parts.record(&in_front_of[1], None),
            blended: parts.record(&in_front_of[1], Some("blended")),
            peeled: in_front_of.each_ref().map(|shared| parts.record(shared, Some("peeled"))),
            lay: (lay, layer_bound),
            query: (query, buffer(8, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC)),
            landing: buffer((pitch(frame) * frame.size[1]).into(), BufferUsages::MAP_READ | BufferUsages::COPY_DST),
        })
    }

    pub fn unsorted(&self, frame: &Frame, pixels: &mut [[u8; 4]]) -> Result<()> {
        self.finish(self.begin(frame, &[&self.solid, &self.blended], true), frame, pixels)
    }

    pub fn peeled(&self, frame: &Frame, layers: usize, pixels: &mut [[u8; 4]]) -> Result<()> {
        let mut encoder = self.begin(frame, &[&self.solid], layers == 0);
        for layer in 0..layers {
            self.peel(&mut encoder, layer);
            let color_attachments = &[self.onto_target(LoadOp::Load, layer + 1 == layers)];
            let mut pass = encoder.begin_render_pass(&RenderPassDescriptor { color_attachments, ..Default::default() });
            pass.set_pipeline(&self.lay.0);
            pass.set_bind_group(0, &self.lay.1, &[]);
            pass.draw(0..3, 0..1);
        }
        self.finish(encoder, frame, pixels)
    }

    /// Peels until a layer is empty.
    pub fn count_layers(&self, frame: &Frame) -> Result<usize> {
        self.queue.submit([self.begin(frame, &[&self.solid], false).finish()]);
        for layer in 0.. {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            self.peel(&mut encoder, layer);
            encoder.resolve_query_set(&self.query.0, 0..1, &self.query.1, 0);
            encoder.copy_buffer_to_buffer(&self.query.1, 0, &self.landing, 0, 8);
            if self.read(encoder, |bytes| bytes[..8] == [0; 8])? {
                return Ok(layer);
            }
        }
        Err("the layers never ended".into())
    }

    fn begin(&self, frame: &Frame, bundles: &[&RenderBundle], is_last: bool) -> CommandEncoder {
        self.queue.write_buffer(&self.camera, 0, bytemuck::cast_slice(&camera(frame)));
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let [r, g, b, a] = frame.background.map(f64::from);
        let pass = RenderPassDescriptor {
            color_attachments: &[self.onto_target(LoadOp::Clear(Color { r, g, b, a }), is_last)],
            depth_stencil_attachment: cleared(&self.depths[0], 1.0),
            ..Default::default()
        };
        encoder.begin_render_pass(&pass).execute_bundles(bundles.iter().copied());
        encoder
    }

    fn peel(&self, encoder: &mut CommandEncoder, layer: usize) {
        let ops = Operations { load: LoadOp::Clear(Color::TRANSPARENT), store: StoreOp::Store };
        let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
            color_attachments: &[Some(RenderPassColorAttachment {
                view: &self.layer,
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            depth_stencil_attachment: cleared(&self.depths[(layer + 1) % 2], 0.0),
            occlusion_query_set: Some(&self.query.0),
            ..Default::default()
        });
        pass.begin_occlusion_query(0);
        pass.execute_bundles([&self.peeled[layer % 2]]);
        pass.end_occlusion_query();
    }

    fn onto_target(&self, load: LoadOp<Color>, is_last: bool) -> Option<RenderPassColorAttachment<'_>> {
        let resolve_target = (is_last && self.resolved != self.target).then_some(&self.resolved);
        let ops = Operations { load, store: if resolve_target.is_some() { StoreOp::Discard } else { StoreOp::Store } };
        Some(RenderPassColorAttachment { view: &self.target, depth_slice: None, resolve_target, ops })
    }

    fn finish(&self, mut encoder: CommandEncoder, frame: &Frame, pixels: &mut [[u8; 4]]) -> Result<()> {
        let (texture, width) = (self.resolved.texture(), frame.size[0] as usize);
        let layout = TexelCopyBufferLayout { bytes_per_row: Some(pitch(frame)), ..Default::default() };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            TexelCopyBufferInfo { buffer: &self.landing, layout },
            texture.size(),
        );
        self.read(encoder, |bytes| {
            let rows = pixels.chunks_mut(width).zip(bytes.chunks(pitch(frame) as usize));
            rows.for_each(|(row, bytes)| row.as_flattened_mut().copy_from_slice(&bytes[..4 * width]));
        })
    }

    fn read<T>(&self, encoder: CommandEncoder, take: impl FnOnce(&[u8]) -> T) -> Result<T> {
        self.queue.submit([encoder.finish()]);
        self.landing.map_async(MapMode::Read, .., drop);
        self.device.poll(PollType::wait_indefinitely())?;
        let taken = take(&self.landing.get_mapped_range(..)?);
        self.landing.unmap();
        Ok(taken)
    }
}

fn pitch(frame: &Frame) -> u32 {
    (4 * frame.size[0]).next_multiple_of(COPY_BYTES_PER_ROW_ALIGNMENT)
}

fn cleared(view: &TextureView, depth: f32) -> Option<RenderPassDepthStencilAttachment<'_>> {
    let depth_ops = Some(Operations { load: LoadOp::Clear(depth), store: StoreOp::Store });
    Some(RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
}

/// The matrix from the world to clip space, and the eye.
fn camera(frame: &Frame) -> Vec<f32> {
    let (view, [width, height]) = (&frame.view, frame.size.map(f64::from));
    let reach = 1.0 / (1.0 - view.near / view.far);
    let projection = DMat4::from_cols(
        DVec4::X * (2.0 * view.focal.x / width),
        DVec4::Y * (2.0 * view.focal.y / height),
        DVec4::new(1.0 - 2.0 * view.center.x / width, 2.0 * view.center.y / height - 1.0, -reach, -1.0),
        DVec4::Z * (-reach * view.near),
    );
    let matrix = projection * DMat4::from_mat3(view.rotation) * DMat4::from_translation(-view.eye);
    [&matrix.as_mat4().to_cols_array()[..], &Vec4::from((view.eye.as_vec3(), 1.0)).to_array()].concat()
}

/// Blends a layer over the target.
fn lay_pipeline(device: &Device, module: &ShaderModule, count: u32) -> RenderPipeline {
    let constants = &[("LIT", 0.0), ("TEXTURED", 0.0)];
    let options = PipelineCompilationOptions { constants, ..Default::default() };
    let targets = &[Some(ColorTargetState { blend: Some(BlendState::ALPHA_BLENDING), ..COLOR.into() })];
    device.create_render_pipeline(&RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: VertexState {
            module,
            entry_point: Some("everywhere"),
            compilation_options: options.clone(),
            buffers: &[],
        },
        fragment: Some(FragmentState { module, entry_point: Some("lay"), compilation_options: options, targets }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: MultisampleState { count, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}
