//! What the shaders bind, under the names that they know it by.

use wgpu::{BindingType, BufferBindingType, ShaderStages, TextureSampleType, TextureViewDimension};

/// A buffer or texture of the back end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Frame,
    Window,
    Draws,
    Materials,
    Maps,
    Levels,
    Lamps,
    /// The meshes' arrays and the backdrop.
    Arrays,
    Tally,
    Records,
    /// For each pixel: its count, then where its next fragment goes, and so in the end where its list ends. Between
    /// passes all are 0.
    Cursors,
    Starts,
    /// For each fragment: its record above a bit for each sample.
    Fragments,
    Colors,
    Spilled,
    LongTally,
    /// Each one's column and row, and the start and length of its list.
    LongPixels,
    /// For each pixel, the sum of the passes so far.
    Sums,
    Output,
    Report,
    Texels,
    Hiding,
}

impl Slot {
    /// The slots before the two textures are buffers.
    pub const BUFFERS: usize = Self::Texels as usize;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Uniform,
    Read,
    Write,
}

/// One way in which a shader sees a slot.
#[derive(Clone, Copy)]
pub struct Binding {
    pub slot: Slot,
    access: Access,
    declaration: &'static str,
}

impl Binding {
    const fn new(slot: Slot, access: Access, declaration: &'static str) -> Self {
        Self { slot, access, declaration }
    }

    /// The same, but for writing too.
    pub const fn written(self) -> Self {
        Self { access: Access::Write, ..self }
    }

    pub fn declare(&self) -> String {
        let space = match (self.slot, self.access) {
            (Slot::Texels | Slot::Hiding, _) => "",
            (_, Access::Uniform) => "<uniform>",
            (_, Access::Read) => "<storage>",
            (_, Access::Write) => "<storage, read_write>",
        };
        format!("@group(0) @binding({}) var{space} {};\n", self.slot as u32, self.declaration)
    }

    pub fn entry(&self, stages: ShaderStages) -> wgpu::BindGroupLayoutEntry {
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture = |sample_type, view_dimension, multisampled| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled,
        };
        let ty = match (self.slot, self.access) {
            (Slot::Texels, _) => texture(TextureSampleType::Uint, TextureViewDimension::D2Array, false),
            (Slot::Hiding, _) => texture(TextureSampleType::Depth, TextureViewDimension::D2, true),
            (_, Access::Uniform) => buffer(BufferBindingType::Uniform),
            (_, access) => buffer(BufferBindingType::Storage { read_only: access == Access::Read }),
        };
        let visibility = if self.access == Access::Write { stages - ShaderStages::VERTEX } else { stages };
        wgpu::BindGroupLayoutEntry { binding: self.slot as u32, visibility, ty, count: None }
    }
}

pub const FRAME: Binding = Binding::new(Slot::Frame, Access::Uniform, "frame: Frame");
pub const WINDOW: Binding = Binding::new(Slot::Window, Access::Uniform, "window: Window");
pub const DRAWS: Binding = Binding::new(Slot::Draws, Access::Read, "draws: array<Draw>");
pub const MATERIALS: Binding = Binding::new(Slot::Materials, Access::Read, "materials: array<Material>");
pub const MAPS: Binding = Binding::new(Slot::Maps, Access::Read, "maps: array<BoundMap>");
pub const LEVELS: Binding = Binding::new(Slot::Levels, Access::Read, "levels: array<Level>");
pub const LAMPS: Binding = Binding::new(Slot::Lamps, Access::Read, "lamps: array<Lamp>");
pub const ARRAYS: Binding = Binding::new(Slot::Arrays, Access::Read, "arrays: array<u32>");
pub const TALLY: Binding = Binding::new(Slot::Tally, Access::Read, "tally: array<u32>");
pub const COUNTERS: Binding = Binding::new(Slot::Tally, Access::Write, "counters: array<atomic<u32>>");
pub const RECORDS: Binding = Binding::new(Slot::Records, Access::Read, "records: array<Record>");
pub const CURSORS: Binding = Binding::new(Slot::Cursors, Access::Write, "cursors: array<atomic<u32>>");
pub const STARTS: Binding = Binding::new(Slot::Starts, Access::Read, "starts: array<u32>");
pub const FRAGMENTS: Binding = Binding::new(Slot::Fragments, Access::Read, "fragments: array<u32>");
pub const COLORS: Binding = Binding::new(Slot::Colors, Access::Read, "colors: array<vec4f>");
pub const SPILLED: Binding = Binding::new(Slot::Spilled, Access::Write, "spilled: array<vec2u>");
pub const LONG_TALLY: Binding = Binding::new(Slot::LongTally, Access::Read, "long_tally: array<u32>");
pub const LONG_COUNTERS: Binding = Binding::new(Slot::LongTally, Access::Write, "long_counters: array<atomic<u32>>");
pub const LONG_PIXELS: Binding = Binding::new(Slot::LongPixels, Access::Read, "long_pixels: array<vec4u>");
pub const SUMS: Binding = Binding::new(Slot::Sums, Access::Write, "sums: array<vec4f>");
pub const OUTPUT: Binding = Binding::new(Slot::Output, Access::Write, "output: array<u32>");
pub const REPORT: Binding = Binding::new(Slot::Report, Access::Write, "report: array<atomic<u32>>");
pub const TEXELS: Binding = Binding::new(Slot::Texels, Access::Read, "texels: texture_2d_array<u32>");
pub const HIDING: Binding = Binding::new(Slot::Hiding, Access::Read, "hiding: texture_depth_multisampled_2d");
