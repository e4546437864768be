//! The keys that give a surface its look and its OpenGL state.

use pellucid_core::Color;
use pellucid_frame::{self as frame, Compare, Cull, Equation, Factor, Filter, Wrap};

use super::names::{MinFilter, Named};
use super::table::table;
use super::values::{Amount, Each, Either, Number, Row, Share};

table! {
    pub(crate) struct Look {
        /// sRGB with straight alpha. It multiplies the texture and the vertex colours (default: white).
        color: Color,
        /// Multiplies alpha.
        opacity: Share,
        /// Shows the colour exactly, without lighting (default: false, and true for particles).
        unlit: bool,
        /// A picture's path, or a table that also says how to read it.
        texture: Either<String, Texture>,
        /// A preset, or factors and an equation (default: over where there is alpha below 1 and no alpha test, else off).
        blend: Either<Named<frame::Blend>, Blend>,
        /// Discards fragments by their alpha. A number alone keeps those that are greater.
        alpha_test: Either<Number, AlphaTest>,
        /// The depth test and write.
        depth: Depth,
        /// Which triangles are left out (default: none).
        cull: Named<Cull>,
        /// The width of lines and points in pixels.
        width: Number<0, 256>,
        /// 0 for a non-metal, 1 for a metal (default: 0).
        metallic: Share,
        /// 0 for a mirror, 1 for a matte surface (default: 0.5).
        roughness: Share,
        /// The colour of the light that a lit surface gives off.
        emissive: Color,
        /// Multiplies the light given off.
        emissive_strength: Amount,
        /// The share of light that passes through as through tinted glass (default: 0).
        transmission: Share,
        /// The index of refraction, which sets how much a non-metal reflects (default: 1.5).
        ior: Number<1, 10>,
        /// The strength of a glossy coat (default: 0).
        clearcoat: Share,
        /// A tangent-space normal map.
        normal_texture: Either<String, Texture>,
        /// Multiplies the light given off.
        emissive_texture: Either<String, Texture>,
    }
}

table! {
    pub(crate) struct Texture {
        /// A PNG, JPEG, BMP, TGA, WebP or GIF file, relative to the scene file.
        path: String,
        /// Texels of exactly this colour become clear.
        color_key: Color,
        /// For texels smaller than a pixel (default: linear-mipmap-linear).
        min_filter: Named<MinFilter>,
        /// For texels larger than a pixel (default: linear).
        mag_filter: Named<Filter>,
        /// What lies beyond coordinates 0 and 1: one mode, or one across and one down (default: repeat).
        wrap: Each<Named<Wrap>, 2>,
        /// Multiplies the texture coordinates, so that 4 tiles the picture four times each way.
        scale: Each<Number, 2>,
        /// Is then added to them.
        offset: Row<Number, 2>,
    }
}

table! {
    pub(crate) struct Blend {
        /// Multiplies the fragment (default: one).
        source: Named<Factor>,
        /// Multiplies what lies behind it (default: zero).
        destination: Named<Factor>,
        /// Combines the two (default: add).
        equation: Named<Equation>,
        /// The colour that the constant factors read (default: transparent).
        constant: Color,
        /// Replaces `source` for alpha.
        alpha_source: Named<Factor>,
        /// Replaces `destination` for alpha.
        alpha_destination: Named<Factor>,
        /// Replaces `equation` for alpha.
        alpha_equation: Named<Equation>,
    }
}

table! {
    pub(crate) struct AlphaTest {
        /// A fragment stays if its alpha compares so with `value` (default: greater).
        func: Named<Compare>,
        /// Clamped to 0..1 (default: 0).
        value: Number,
    }
}

table! {
    pub(crate) struct Depth {
        /// With the test off, depth is not written either (default: true).
        test: bool,
        /// A fragment stays if its depth compares so with the stored one (default: less, and lequal in exact order).
        func: Named<Compare>,
        /// Whether a fragment that passes stores its depth (default: true).
        write: bool,
        /// The window depths of the near and far planes, each clamped to 0..1 (default: 0 and 1).
        range: Row<Number, 2>,
    }
}
