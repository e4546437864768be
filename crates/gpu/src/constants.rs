//! The numbers that Rust and the shaders share. The shaders get them from here.

use std::fmt::Write;

use pellucid_frame::mips::FULL;
use pellucid_frame::plan::look::*;
use pellucid_frame::plan::{LEAST_DEPTH, MARGIN_OF_RANK, ROUNDING, Rank};
use pellucid_frame::{BlendSpace, Compare, Cull, Equation, Factor, Filter, Map, ToneCurve, Topology, Wrap};

use crate::layout::NONE;

/// Pixels along each side of a block, which is one workgroup.
pub const BLOCK: u32 = 8;
pub const BLOCK_PIXELS: u32 = BLOCK * BLOCK;
/// Threads in any other workgroup, and workgroups in a row of a dispatch.
pub const GROUP: u32 = 256;
pub const GROUPS_IN_ROW: u32 = 256;
/// The side of the viewport. Every adapter allows twice this, but lavapipe then loses parts of the largest triangles.
pub const VIEWPORT: u32 = 4096;
/// Texels along each side of a layer of the texture that holds all others.
pub const PAGE_SIDE: u32 = 2048;
/// A pixel with more fragments than this gets a workgroup rather than a thread.
pub const LONGEST_SHORT_LIST: u32 = 256;

/// What a window counts. The first four words are the arguments of its draw calls.
#[derive(Clone, Copy, Debug)]
pub enum Tally {
    Vertices,
    Instances,
    Allotted = 4,
    Fragments,
}

/// The arguments of the dispatch for long lists, and their number.
#[derive(Clone, Copy, Debug)]
pub enum Long {
    GroupsAcross,
    GroupsDown,
    GroupsDeep,
    Pixels,
}

/// What comes back with a window's pixels: the most that a pass needed room for, and whether a shader was stopped.
#[derive(Clone, Copy, Debug)]
pub enum Report {
    Records,
    Fragments,
    CutShort,
}

/// What a frame is turned into, by the words that a pixel of it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    Bytes = 1,
    Linear = 4,
    /// The normal, the distance and the id.
    Surfaces = 5,
}

/// How a fragment joins what lies behind it; see [`pellucid_frame::plan::Compose`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compose {
    Replace,
    Plain,
    Glass,
    Blend,
}

/// What the shader is compiled with. The lower bits are the maps.
#[derive(Clone, Copy, Debug)]
pub enum Feature {
    Lit = 1 << 16,
    Coated = 1 << 17,
    Panorama = 1 << 18,
    Surfaces = 1 << 19,
}

/// `SrcAlpha` as `SRC_ALPHA`.
fn shouted(name: &str) -> String {
    let letters = name.chars().enumerate().map(|(k, letter)| (k > 0 && letter.is_uppercase(), letter));
    letters
        .flat_map(|(starts_word, letter)| starts_word.then_some('_').into_iter().chain(letter.to_uppercase()))
        .collect()
}

/// All of them in WGSL.
pub fn declarations() -> String {
    let mut text = String::new();
    let mut declare = |name: String, value: String| writeln!(text, "const {name} = {value};").expect("a string grows");
    macro_rules! integers {
        ($($name:ident),*) => { $(declare(stringify!($name).into(), format!("{}u", $name));)* };
    }
    macro_rules! floats {
        ($($name:ident),*) => { $(declare(stringify!($name).into(), format!("{:e}f", f32::from($name)));)* };
    }
    macro_rules! variants {
        ($($kind:ident: $($name:ident),*;)*) => {$($(
            declare(shouted(concat!(stringify!($kind), stringify!($name))), format!("{}u", $kind::$name as u32));
        )*)*};
    }
    integers!(BLOCK, BLOCK_PIXELS, GROUP, GROUPS_IN_ROW, VIEWPORT, PAGE_SIDE, LONGEST_SHORT_LIST, NONE);
    floats!(FULL, LEAST_DEPTH, MARGIN_OF_RANK, ROUNDING);
    floats!(SOFT_BOX_SIZE, FLOOR, WALLS, GLOW, WRAP, THIN, SMOOTHEST, COAT_REFLECTANCE, KNEE, DESATURATION);
    variants! {
        Tally: Vertices, Instances, Allotted, Fragments;
        Long: GroupsAcross, GroupsDown, GroupsDeep, Pixels;
        Report: Records, Fragments, CutShort;
        Product: Bytes, Surfaces;
        Compose: Replace, Glass, Blend;
        Feature: Lit, Coated, Panorama, Surfaces;
        Rank: Depth, FaceCenter;
        BlendSpace: Srgb;
        ToneCurve: Neutral;
        Topology: Triangles, Lines;
        Cull: Back, Front;
        Compare: Less, Equal, Greater;
        Filter: Nearest;
        Wrap: Repeat, MirroredRepeat, ClampToBorder, MirrorClampToEdge;
        Equation: Subtract, ReverseSubtract, Min, Max;
        Factor: SrcColor, DstColor, SrcAlpha, DstAlpha, ConstantColor, ConstantAlpha, SrcAlphaSaturate;
        Map: Color, Opacity, MetalRoughness, Normal, Occlusion, Emissive, Specular, SpecularColor, SpecularGlossiness,
            Clearcoat, ClearcoatRoughness, ClearcoatNormal, Transmission, Thickness;
    }
    let soft_boxes = SOFT_BOXES.map(|([x, y, z], radiance, irradiance)| {
        format!("SoftBox(vec3f({x:e}, {y:e}, {z:e}), {radiance:e}, {irradiance:e})")
    });
    declare("SOFT_BOX_COUNT".into(), format!("{}u", soft_boxes.len()));
    declare("SOFT_BOXES".into(), format!("array({})", soft_boxes.join(", ")));
    text + "struct SoftBox { way: vec3f, radiance: f32, irradiance: f32 }\n"
}
