//! A frame's draws as an ordinary renderer holds them: vertex buffers, hardware textures and a pipeline for each kind.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Mat4;
use pellucid_frame::mips::{FULL, MipRecipe};
use pellucid_frame::{Draw, Frame, Image, Map, Topology, Wrap};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::*;

pub const COLOR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// The entry point of a fragment shader, and which of normals, colours and texture coordinates a mesh has.
type Kind = (&'static str, [bool; 3]);

struct Part {
    solid_shader: Option<&'static str>,
    attributes: [bool; 3],
    vertices: [Buffer; 4],
    indices: Buffer,
    bound: BindGroup,
}

pub struct Parts {
    device: Device,
    pub module: ShaderModule,
    layout: PipelineLayout,
    /// For the camera and the last layer's depths.
    pub shared_layout: BindGroupLayout,
    samples: u32,
    parts: Vec<Part>,
}

pub fn bind(device: &Device, layout: &BindGroupLayout, resources: &[(u32, BindingResource)]) -> BindGroup {
    let entries: Vec<_> =
        resources.iter().cloned().map(|(binding, resource)| BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&BindGroupDescriptor { label: None, layout, entries: &entries })
}

fn bind_layout(device: &Device, types: &[BindingType]) -> BindGroupLayout {
    let entry =
        |(binding, &ty)| BindGroupLayoutEntry { binding, visibility: ShaderStages::VERTEX_FRAGMENT, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&BindGroupLayoutDescriptor { label: None, entries: &entries })
}

impl Parts {
    pub fn new(device: &Device, queue: &Queue, frame: &Frame) -> Self {
        let samples = frame.samples as u32;
        let kind = if samples > 1 { "multisampled_2d" } else { "2d" };
        let aliases = format!("alias Depths = texture_depth_{kind};\nalias Layer = texture_{kind}<f32>;\n");
        let source = ShaderSource::Wgsl((aliases + include_str!("baseline.wgsl")).into());
        let uniform =
            BindingType::Buffer { ty: BufferBindingType::Uniform, has_dynamic_offset: false, min_binding_size: None };
        let texture = |sample_type, multisampled| BindingType::Texture {
            sample_type,
            view_dimension: TextureViewDimension::D2,
            multisampled,
        };
        let shared_layout = bind_layout(device, &[uniform, texture(TextureSampleType::Depth, samples > 1)]);
        let own_layout = bind_layout(
            device,
            &[
                uniform,
                texture(TextureSampleType::Float { filterable: true }, false),
                BindingType::Sampler(SamplerBindingType::Filtering),
            ],
        );
        let layout = PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&shared_layout), Some(&own_layout)],
            ..Default::default()
        };

        let filled =
            |contents: &[u8], usage| device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
        let ones = filled(bytemuck::bytes_of(&[1_f32; 4]), BufferUsages::VERTEX);
        let white = Arc::new(Image::new([1, 1], vec![[255; 4]]).expect("one texel is an image"));
        let (mag_filter, min_filter, mipmap_filter) =
            (FilterMode::Linear, FilterMode::Linear, MipmapFilterMode::Linear);
        let sampler =
            device.create_sampler(&SamplerDescriptor { mag_filter, min_filter, mipmap_filter, ..Default::default() });
        let mut images = HashMap::new();
        let upload = |draw: &Draw| {
            let (mesh, map) = (&draw.mesh, draw.material.maps.get(&Map::Color));
            let image = map.map_or(&white, |map| &map.image);
            let view = images.entry(Arc::as_ptr(image)).or_insert_with(|| upload_image(device, queue, image));
            let arrays: [&[u8]; 4] = [
                bytemuck::cast_slice(mesh.positions()),
                bytemuck::cast_slice(if draw.material.unlit { &[] } else { mesh.normals() }),
                bytemuck::cast_slice(mesh.colors()),
                bytemuck::cast_slice(map.map_or(&[][..], |map| mesh.uvs(map.uv_set))),
            ];
            let [red, green, blue, alpha] = draw.material.color;
            let cutoff = draw.state.alpha_test.map(|test| test.value);
            let model = Mat4::from(draw.transform.as_affine3a()).to_cols_array();
            let values = [&model[..], &[red, green, blue, alpha * draw.opacity], &[cutoff.unwrap_or(0.0); 4]].concat();
            let values = filled(bytemuck::cast_slice(&values), BufferUsages::UNIFORM);
            let resources = [
                (0, values.as_entire_binding()),
                (1, BindingResource::TextureView(view)),
                (2, BindingResource::Sampler(&sampler)),
            ];
            Part {
                solid_shader: draw.state.blend.is_off().then_some(if cutoff.is_some() { "cut_out" } else { "opaque" }),
                attributes: [1, 2, 3].map(|k| !arrays[k].is_empty()),
                vertices: arrays
                    .map(|array| if array.is_empty() { ones.clone() } else { filled(array, BufferUsages::VERTEX) }),
                indices: filled(bytemuck::cast_slice(mesh.indices()), BufferUsages::INDEX),
                bound: bind(device, &own_layout, &resources),
            }
        };
        let has_triangles =
            |draw: &&Draw| draw.mesh.topology() == Topology::Triangles && draw.mesh.primitive_count() > 0;
        Self {
            parts: frame.draws.iter().filter(has_triangles).map(upload).collect(),
            device: device.clone(),
            module: device.create_shader_module(ShaderModuleDescriptor { label: None, source }),
            layout: device.create_pipeline_layout(&layout),
            shared_layout,
            samples,
        }
    }

    /// The draw calls of the solid parts; or, given a shader for them, of the translucent ones.
    pub fn record(&self, shared: &BindGroup, translucent_shader: Option<&'static str>) -> RenderBundle {
        let shader_of = |part: &Part| part.solid_shader.xor(translucent_shader);
        let chosen = || self.parts.iter().filter_map(|part| Some((part, (shader_of(part)?, part.attributes))));
        let mut pipelines = HashMap::new();
        for (_, kind) in chosen() {
            pipelines.entry(kind).or_insert_with(|| self.pipeline(kind));
        }
        let mut bundle = self.device.create_render_bundle_encoder(&RenderBundleEncoderDescriptor {
            color_formats: &[Some(COLOR)],
            depth_stencil: Some(RenderBundleDepthStencil {
                format: DEPTH,
                depth_read_only: false,
                stencil_read_only: true,
            }),
            sample_count: self.samples,
            ..Default::default()
        });
        bundle.set_bind_group(0, shared, &[]);
        for (part, kind) in chosen() {
            bundle.set_pipeline(&pipelines[&kind]);
            bundle.set_bind_group(1, &part.bound, &[]);
            (0..).zip(&part.vertices).for_each(|(slot, buffer)| bundle.set_vertex_buffer(slot, buffer.slice(..)));
            bundle.set_index_buffer(part.indices.slice(..), IndexFormat::Uint32);
            bundle.draw_indexed(0..(part.indices.size() / 4) as u32, 0, 0..1);
        }
        bundle.finish(&Default::default())
    }

    fn pipeline(&self, (shader, [lit, colored, textured]): Kind) -> RenderPipeline {
        let attributes = [
            (true, vertex_attr_array![0 => Float32x3]),
            (lit, vertex_attr_array![1 => Float32x3]),
            (colored, vertex_attr_array![2 => Float32x4]),
            (textured, vertex_attr_array![3 => Float32x2]),
        ];
        let buffers = attributes.each_ref().map(|(is_given, attributes)| {
            let array_stride = if *is_given { attributes[0].format.size() } else { 0 };
            Some(VertexBufferLayout { array_stride, step_mode: VertexStepMode::Vertex, attributes })
        });
        let constants = &[("LIT", lit.into()), ("TEXTURED", textured.into())];
        let (module, options) = (&self.module, PipelineCompilationOptions { constants, ..Default::default() });
        let blend = (shader == "blended").then_some(BlendState::ALPHA_BLENDING);
        self.device.create_render_pipeline(&RenderPipelineDescriptor {
            label: None,
            layout: Some(&self.layout),
            vertex: VertexState {
                module,
                entry_point: Some("place"),
                compilation_options: options.clone(),
                buffers: &buffers,
            },
            fragment: Some(FragmentState {
                module,
                entry_point: Some(shader),
                compilation_options: options,
                targets: &[Some(ColorTargetState { blend, ..COLOR.into() })],
            }),
            primitive: Default::default(),
            depth_stencil: Some(DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(blend.is_none()),
                depth_compare: Some(if shader == "peeled" { CompareFunction::Greater } else { CompareFunction::Less }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: MultisampleState { count: self.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

pub fn describe(
    size: [u32; 2],
    format: TextureFormat,
    sample_count: u32,
    usage: TextureUsages,
) -> TextureDescriptor<'static> {
    TextureDescriptor {
        label: None,
        size: Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

fn upload_image(device: &Device, queue: &Queue, image: &Image) -> TextureView {
    let recipe =
        MipRecipe { decode_srgb: false, weighted: false, cutoff: None, wrap: [Wrap::ClampToEdge; 2], reduced: true };
    let (chain, mut bytes) = (image.mip_chain(recipe), Vec::new());
    for level in &chain.levels {
        let rows =
            chain.texels[level.start as usize..].chunks(level.width as usize + 2).skip(1).take(level.height as usize);
        let channels = rows.flat_map(|row| row[1..=level.width as usize].as_flattened());
        bytes.extend(channels.map(|&channel| (f32::from(channel) * 255.0 / f32::from(FULL)).round() as u8));
    }
    let wanted = TextureDescriptor {
        mip_level_count: chain.levels.len() as u32,
        ..describe(image.size(), COLOR, 1, TextureUsages::empty())
    };
    device.create_texture_with_data(queue, &wanted, Default::default(), &bytes).create_view(&Default::default())
}
