//! The structures that Rust and the shaders share. Each is declared once, here.

use bytemuck::{Pod, Zeroable};

/// A type that both languages lay out alike.
trait Shared {
    /// What its place must be a multiple of in WGSL.
    const ALIGN: usize;
    fn name() -> String;
}

macro_rules! name_types {
    ($($rust:ty => $wgsl:literal, $align:literal;)*) => {$(
        impl Shared for $rust {
            const ALIGN: usize = $align;
            fn name() -> String {
                $wgsl.into()
            }
        }
    )*};
}

name_types! {
    u32 => "u32", 4;
    f32 => "f32", 4;
    [u32; 2] => "vec2u", 8;
    [f32; 2] => "vec2f", 8;
    [f32; 3] => "vec3f", 16;
    [f32; 4] => "vec4f", 16;
    [Corner; 3] => "array<Corner, 3>", 8;
}

impl<const N: usize> Shared for [[f32; 4]; N] {
    const ALIGN: usize = 16;
    fn name() -> String {
        format!("array<vec4f, {N}>")
    }
}

/// Declares structures in both languages. A field that WGSL would put elsewhere does not compile.
macro_rules! share {
    ($($(#[$note:meta])* $name:ident { $($(#[$field_note:meta])* $field:ident: $kind:ty,)* })*) => {
        $(
            $(#[$note])*
            #[derive(Clone, Copy, Pod, Zeroable)]
            #[repr(C)]
            pub struct $name {
                $($(#[$field_note])* pub $field: $kind,)*
            }
            $(const _: () = assert!(
                std::mem::offset_of!($name, $field).is_multiple_of(<$kind>::ALIGN)
                    && size_of::<$name>().is_multiple_of(<$kind>::ALIGN),
                concat!(stringify!($name), " is misaligned for ", stringify!($field)),
            );)*
        )*

        /// The same structures in WGSL.
        pub fn declarations() -> String {
            [$(format!(
                "struct {} {{ {} }}\n",
                stringify!($name),
                [$(format!("{}: {}", stringify!($field), <$kind>::name())),*].join(", "),
            )),*].concat()
        }
    };
}

/// In place of where an array starts, if there is none.
pub const NONE: u32 = u32::MAX;
/// Near, far, the guard band's four sides, and the section planes.
pub const MOST_PLANES: usize = 6 + pellucid_frame::MAX_SECTION_PLANES;

// A point is *seen* as subpixels right and down of the view axis, before any division, and its distance.
// Flags are 0 or 1, and the names of enumerations are the constants of `constants.rs`.
share! {
    Frame {
        /// In the blend space, and multiplied by its alpha.
        background: [f32; 4],
        /// For seen points.
        planes: [[f32; 4]; MOST_PLANES],
        /// From view space, as rows.
        to_world: [[f32; 4]; 3],
        to_panorama: [[f32; 4]; 3],
        /// A panorama's diffuse light. The first alone holds an even environment.
        matte_terms: [[f32; 4]; 9],
        /// View x for a subpixel across and down, and view y for one down.
        unproject: [f32; 3],
        perspective: u32,
        /// As in [`DepthScale`](pellucid_frame::plan::DepthScale).
        axis: [f32; 2],
        origin: f32,
        breadth: f32,
        /// From distance to the hardware's clip depth: a factor and an offset.
        clip_depth: [f32; 2],
        near: f32,
        far: f32,
        /// Whether the view turns clockwise into counter-clockwise.
        mirrored: u32,
        clear_depth: f32,
        /// Brings depths within 0..1.
        hiding_scale: f32,
        plane_count: u32,
        /// Which of the planes are section planes.
        section_bits: u32,
        draw_count: u32,
        triangle_count: u32,
        lamp_count: u32,
        width: u32,
        backdrop: u32,
        blend_space: u32,
        tone_curve: u32,
        exposure: f32,
        is_studio: u32,
        /// Its first level.
        panorama: u32,
        panorama_last_level: f32,
        panorama_peak: f32,
        /// Colours for each fragment: glass needs a second.
        color_stride: u32,
        /// One over the samples in a pixel.
        sample_share: f32,
        product: u32,
        /// The least alpha of a surface.
        threshold: f32,
        unused: u32,
        also_unused: [u32; 2],
    }

    /// One pass over part of the picture.
    Window {
        /// Subpixels right, and down, from a pixel's centre to each sample.
        shifts: [[f32; 4]; 2],
        origin: [u32; 2],
        size: [u32; 2],
        /// The place, in subpixels from the picture's first pixel, that goes to the viewport's centre.
        center: [f32; 2],
        /// The least x and y of any sample, and samples for each subpixel along either axis.
        first_sample: [f32; 2],
        density: f32,
        /// A bit for each of the hardware's four samples that is in use.
        samples: u32,
        record_room: u32,
        fragment_room: u32,
        is_first_pass: u32,
        is_last_pass: u32,
        unused: [u32; 2],
    }

    /// Mostly as in [`DrawPlan`](pellucid_frame::plan::DrawPlan) and its placement.
    Draw {
        rows: [[f32; 4]; 3],
        /// The fourth column is the pivot in view space.
        normal_rows: [[f32; 4]; 3],
        color: [f32; 4],
        blend_constant: [f32; 4],
        pivot: [f32; 3],
        first_triangle: u32,
        depth_map: [f32; 2],
        topology: u32,
        plane_scale: f32,
        mean_scale: f32,
        /// In subpixels.
        half_width: f32,
        mirrored: u32,
        cull: u32,
        /// Where its arrays start.
        indices: u32,
        positions: u32,
        normals: u32,
        tangents: u32,
        colors: u32,
        material: u32,
        /// A bit for each map that it has. They are listed in that order.
        maps: u32,
        first_map: u32,
        lit: u32,
        solid: u32,
        opacity: f32,
        alpha_func: u32,
        alpha_value: f32,
        rank: u32,
        compose: u32,
        weighted: u32,
        covers: u32,
        color_function: u32,
        alpha_function: u32,
        depth_func: u32,
        writes_depth: u32,
        /// Whether nothing behind it can show, and whether it cannot show behind such a draw.
        hides: u32,
        can_be_hidden: u32,
        id: u32,
    }

    Material {
        specular_glossiness: [f32; 4],
        emissive: [f32; 3],
        has_glossiness: u32,
        specular_color: [f32; 3],
        specular: f32,
        attenuation_color: [f32; 3],
        inverse_attenuation_distance: f32,
        metallic: f32,
        roughness: f32,
        normal_scale: f32,
        occlusion_strength: f32,
        ior: f32,
        clearcoat: f32,
        clearcoat_roughness: f32,
        clearcoat_normal_scale: f32,
        transmission: f32,
        thickness: f32,
        unused: [u32; 2],
    }

    BoundMap {
        /// Two columns.
        transform: [f32; 4],
        shift: [f32; 2],
        wrap: [u32; 2],
        uvs: u32,
        first_level: u32,
        last_level: f32,
        magnify: u32,
        minify: u32,
        mip: u32,
        weighted: u32,
        unused: u32,
    }

    /// Of a mip chain.
    Level {
        size: [u32; 2],
        start: u32,
        pitch: u32,
    }

    Lamp {
        axis: [f32; 3],
        is_near: u32,
        position: [f32; 3],
        inverse_range_squared: f32,
        color: [f32; 3],
        unused: u32,
        cone: [f32; 2],
        also_unused: [u32; 2],
    }

    Corner {
        /// If it is projected, subpixels from the first pixel's centre; otherwise as seen.
        place: [f32; 2],
        distance: f32,
        vertex: u32,
    }

    /// A triangle that may show. Only the shaders write and read these.
    Record {
        /// Of depth: its steps for a subpixel across and down, its value on the view axis, and its margin.
        plane: [f32; 4],
        draw: u32,
        /// Its place among the frame's triangles.
        sequence: u32,
        /// Its sort key, unless that is its depth.
        rank: u32,
        /// A bit for each section plane that a triangle crosses; or how far along a line its ends were cut.
        cut: u32,
        corners: [Corner; 3],
    }
}
