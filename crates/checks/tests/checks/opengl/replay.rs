//! A frame of unlit triangles as OpenGL calls.

use glam::{DVec2, Vec3, Vec4};
use pellucid_checks::picture::Picture;
use pellucid_frame::*;

use super::driver::{Driver, TEXTURE_2D};

const COLOR_AND_DEPTH_BITS: u32 = 0x4100;
const TRIANGLES: u32 = 4;
const BLEND: u32 = 0x0be2;
const ALPHA_TEST: u32 = 0x0bc0;
const DEPTH_TEST: u32 = 0x0b71;
const CULL_FACE: u32 = 0x0b44;
const FRONT: u32 = 0x0404;
const BACK: u32 = 0x0405;
const FLAT: u32 = 0x1d00;
const SMOOTH: u32 = 0x1d01;
const TEXTURE_MAG_FILTER: u32 = 0x2800;
const TEXTURE_MIN_FILTER: u32 = 0x2801;
const TEXTURE_WRAP_S: u32 = 0x2802;
const TEXTURE_WRAP_T: u32 = 0x2803;

/// Draws a frame whose view axis meets the middle of the picture, on an opaque background.
pub fn render(gl: &Driver, frame: &Frame) -> Picture {
    let [red, green, blue, alpha] = BlendSpace::Srgb.convert(frame.background);
    gl.clear_color(red, green, blue, alpha);
    gl.clear_depth(frame.clear_depth.into());
    gl.depth_mask(1);
    gl.clear(COLOR_AND_DEPTH_BITS);
    let View { near, far, .. } = frame.view;
    let DVec2 { x, y } = frame.view.center / frame.view.focal;
    gl.load_identity();
    match frame.view.projection {
        Projection::Perspective => gl.frustum(-x * near, x * near, -y * near, y * near, near, far),
        Projection::Orthographic => gl.ortho(-x, x, -y, y, near, far),
    }
    for draw in &frame.draws {
        set_state(gl, &draw.state);
        set_texture(gl, draw.material.maps.get(&Map::Color));
        send_triangles(gl, &frame.view, draw);
    }
    let opaque = |&[red, green, blue, _]: &[u8; 4]| [red, green, blue, u8::MAX];
    Picture { size: frame.size, pixels: gl.read().rchunks(frame.size[0] as usize).flatten().map(opaque).collect() }
}

fn switch(gl: &Driver, feature: u32, on: bool) {
    if on { gl.enable(feature) } else { gl.disable(feature) }
}

fn set_state(gl: &Driver, &State { blend, alpha_test, depth, cull }: &State) {
    let Blend { color, alpha, constant } = blend;
    let [red, green, blue, constant_alpha] = BlendSpace::Srgb.convert(constant);
    gl.enable(BLEND);
    gl.blend_func(factor(color.source), factor(color.destination), factor(alpha.source), factor(alpha.destination));
    gl.blend_equation(equation(color.equation), equation(alpha.equation));
    gl.blend_color(red, green, blue, constant_alpha);
    switch(gl, ALPHA_TEST, alpha_test.is_some());
    if let Some(test) = alpha_test {
        gl.alpha_func(comparison(test.func), test.value);
    }
    switch(gl, DEPTH_TEST, depth.test);
    gl.depth_func(comparison(depth.func.unwrap_or(Compare::Less)));
    gl.depth_mask(depth.write.into());
    gl.depth_range(depth.range[0].into(), depth.range[1].into());
    switch(gl, CULL_FACE, cull != Cull::None);
    gl.cull_face(if cull == Cull::Front { FRONT } else { BACK });
}

fn set_texture(gl: &Driver, texture: Option<&Texture>) {
    switch(gl, TEXTURE_2D, texture.is_some());
    if let Some(Texture { image, sampler, .. }) = texture {
        gl.upload(image);
        gl.tex_parameter(TEXTURE_2D, TEXTURE_MAG_FILTER, filter(sampler.magnify, None));
        gl.tex_parameter(TEXTURE_2D, TEXTURE_MIN_FILTER, filter(sampler.minify, sampler.mip));
        gl.tex_parameter(TEXTURE_2D, TEXTURE_WRAP_S, wrap(sampler.wrap[0]));
        gl.tex_parameter(TEXTURE_2D, TEXTURE_WRAP_T, wrap(sampler.wrap[1]));
    }
}

fn send_triangles(gl: &Driver, view: &View, draw: &Draw) {
    let encoded = |color| Vec4::from(BlendSpace::Srgb.convert(color));
    // Mesa rounds when it interpolates even a constant alpha, which would break its ties with the alpha test's value.
    gl.shade_model(if draw.mesh.colors().is_empty() { FLAT } else { SMOOTH });
    gl.begin(TRIANGLES);
    for vertex in draw.mesh.indices().iter().map(|&index| index as usize) {
        let color = encoded(draw.material.color) * draw.mesh.colors().get(vertex).copied().map_or(Vec4::ONE, encoded);
        gl.color(color.x, color.y, color.z, color.w);
        if let Some(&[u, v]) = draw.mesh.uvs(0).get(vertex) {
            gl.tex_coord(u, v);
        }
        let world = draw.transform.transform_point3(Vec3::from(draw.mesh.positions()[vertex]).as_dvec3());
        let seen = view.rotation * (world - view.eye);
        gl.vertex(seen.x, seen.y, seen.z);
    }
    gl.end();
}

fn factor(factor: Factor) -> u32 {
    match factor {
        Factor::Zero => 0,
        Factor::One => 1,
        Factor::SrcColor => 0x0300,
        Factor::OneMinusSrcColor => 0x0301,
        Factor::SrcAlpha => 0x0302,
        Factor::OneMinusSrcAlpha => 0x0303,
        Factor::DstAlpha => 0x0304,
        Factor::OneMinusDstAlpha => 0x0305,
        Factor::DstColor => 0x0306,
        Factor::OneMinusDstColor => 0x0307,
        Factor::SrcAlphaSaturate => 0x0308,
        Factor::ConstantColor => 0x8001,
        Factor::OneMinusConstantColor => 0x8002,
        Factor::ConstantAlpha => 0x8003,
        Factor::OneMinusConstantAlpha => 0x8004,
    }
}

fn equation(equation: Equation) -> u32 {
    match equation {
        Equation::Add => 0x8006,
        Equation::Min => 0x8007,
        Equation::Max => 0x8008,
        Equation::Subtract => 0x800a,
        Equation::ReverseSubtract => 0x800b,
    }
}

/// The variants are in OpenGL's order.
fn comparison(func: Compare) -> u32 {
    0x0200 + func as u32
}

fn filter(texels: Filter, levels: Option<Filter>) -> u32 {
    let is_linear = |filter| u32::from(filter == Filter::Linear);
    levels.map_or(0x2600, |levels| 0x2700 + 2 * is_linear(levels)) + is_linear(texels)
}

fn wrap(mode: Wrap) -> u32 {
    match mode {
        Wrap::Repeat => 0x2901,
        Wrap::MirroredRepeat => 0x8370,
        Wrap::ClampToEdge => 0x812f,
        Wrap::ClampToBorder => 0x812d,
        Wrap::MirrorClampToEdge => 0x8743,
    }
}
