//! The stages of a pass: what each binds, its source, and its pipelines, which are compiled when first needed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use wgpu::{ShaderStages, TextureFormat};

use crate::bindings::*;
use crate::{constants, layout};

/// Four samples in the standard pattern are all that every adapter has.
pub const HARDWARE_SAMPLES: u32 = 4;
pub const HIDING_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// A render pass needs an attachment, even if nothing is written to it.
pub const BLANK_FORMAT: TextureFormat = TextureFormat::R8Unorm;

/// In the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    SetUp,
    StoreDepths,
    Count,
    Allot,
    /// With these [`Feature`](constants::Feature)s.
    Keep(u32),
    ResolveShort {
        has_states: bool,
    },
    ResolveLong {
        has_states: bool,
    },
}

macro_rules! sources {
    ($($file:literal),*) => { concat!($(include_str!(concat!("wgsl/", $file, ".wgsl"))),*) };
}

impl Stage {
    pub fn bindings(self) -> Vec<Binding> {
        const RESOLVE: &[Binding] = &[DRAWS, ARRAYS, RECORDS, FRAGMENTS, COLORS, SPILLED, SUMS, OUTPUT, REPORT];
        let own: &[&[Binding]] = match self {
            Self::SetUp => &[&[DRAWS, ARRAYS, COUNTERS, RECORDS.written()]],
            Self::StoreDepths => &[&[DRAWS, TALLY, RECORDS]],
            Self::Count => &[&[DRAWS, TALLY, RECORDS, HIDING, CURSORS]],
            Self::Allot => &[&[COUNTERS, CURSORS, STARTS.written()]],
            Self::Keep(_) => &[
                &[DRAWS, TALLY, RECORDS, HIDING, CURSORS, FRAGMENTS.written(), COLORS.written()],
                &[ARRAYS, MATERIALS, MAPS, LEVELS, LAMPS, TEXELS],
            ],
            Self::ResolveShort { .. } => &[RESOLVE, &[TALLY, STARTS, CURSORS, LONG_COUNTERS, LONG_PIXELS.written()]],
            Self::ResolveLong { .. } => &[RESOLVE, &[LONG_TALLY, LONG_PIXELS]],
        };
        [FRAME, WINDOW].into_iter().chain(own.concat()).collect()
    }

    fn source(self) -> String {
        const RESOLVE: &str =
            sources!("order/stack", "order/ties", "order/blend", "order/replay", "tile/target", "tile/canvas");
        const SHADE: &str = concat!(
            sources!("arrays", "shade/mod", "shade/records", "shade/texture", "shade/normal"),
            sources!("shade/lighting", "shade/environment", "shade/response", "shade/surface"),
        );
        let own: &[&str] = match self {
            Self::SetUp => &[sources!("arrays", "front/corners", "front/clip", "front/plane", "front/setup")],
            Self::StoreDepths => &[sources!("tile/raster", "tile/opaque")],
            Self::Count => &[sources!("tile/raster", "tile/hidden", "tile/count")],
            Self::Allot => &[sources!("tile/allot")],
            Self::Keep(_) => &[sources!("tile/raster", "tile/hidden", "tile/fragments"), SHADE],
            Self::ResolveShort { .. } => &[RESOLVE, sources!("order/short")],
            Self::ResolveLong { .. } => &[RESOLVE, sources!("order/network")],
        };
        let bindings: String = self.bindings().iter().map(Binding::declare).collect();
        [constants::declarations(), layout::declarations(), bindings, sources!("common").into(), own.concat()].concat()
    }

    fn overrides(self) -> Option<(&'static str, f64)> {
        match self {
            Self::Keep(features) => Some(("FEATURES", features.into())),
            Self::ResolveShort { has_states } | Self::ResolveLong { has_states } => {
                Some(("HAS_STATES", has_states.into()))
            }
            _ => None,
        }
    }

    fn compile(self, device: &wgpu::Device) -> Pipeline {
        let name = format!("{self:?}");
        let label = Some(name.as_str());
        let is_drawn = matches!(self, Self::StoreDepths | Self::Count | Self::Keep(_));
        let visibility = if is_drawn { ShaderStages::VERTEX_FRAGMENT } else { ShaderStages::COMPUTE };
        let entries: Vec<_> = self.bindings().iter().map(|binding| binding.entry(visibility)).collect();
        let bindings = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&bindings)],
            immediate_size: 0,
        });
        let source = wgpu::ShaderSource::Wgsl(self.source().into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let overrides = self.overrides();
        let options = wgpu::PipelineCompilationOptions {
            constants: overrides.as_slice(),
            zero_initialize_workgroup_memory: false,
        };
        if !is_drawn {
            let program = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: Some(&layout),
                module,
                entry_point: None,
                compilation_options: options,
                cache: None,
            });
            return Pipeline { bindings, program: Program::Compute(program) };
        }
        let depth_stencil = (self == Self::StoreDepths).then(|| wgpu::DepthStencilState {
            format: HIDING_FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        });
        let blank = [Some(wgpu::ColorTargetState { write_mask: wgpu::ColorWrites::empty(), ..BLANK_FORMAT.into() })];
        let targets: &[_] = if depth_stencil.is_some() { &[] } else { &blank };
        let program = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&layout),
            vertex: wgpu::VertexState { module, entry_point: None, compilation_options: options.clone(), buffers: &[] },
            fragment: Some(wgpu::FragmentState { module, entry_point: None, compilation_options: options, targets }),
            primitive: Default::default(),
            depth_stencil,
            multisample: wgpu::MultisampleState { count: HARDWARE_SAMPLES, ..Default::default() },
            multiview_mask: None,
            cache: None,
        });
        Pipeline { bindings, program: Program::Render(program) }
    }
}

#[derive(Clone)]
pub enum Program {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

#[derive(Clone)]
pub struct Pipeline {
    pub bindings: wgpu::BindGroupLayout,
    pub program: Program,
}

/// Each has a cell of its own, so that compiling one keeps no thread from another.
#[derive(Default)]
pub struct Pipelines(Mutex<HashMap<Stage, Arc<OnceLock<Pipeline>>>>);

impl Pipelines {
    pub fn get(&self, device: &wgpu::Device, stage: Stage) -> Pipeline {
        let cell = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(stage).or_default().clone();
        cell.get_or_init(|| stage.compile(device)).clone()
    }
}
