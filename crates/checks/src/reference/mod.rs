//! A renderer that is slow enough to be plainly right: one sample at a time, in `f64`, with a list of fragments each.
//!
//! It shares no code with a back end. It draws triangles with unlit textures and punctual lights; lines, points, glass
//! and environments are held to arithmetic instead.
//!
//! A back end works in `f32`, so it may rightly differ where rounding decides: a sample on an edge, two depths that
//! nearly meet, alpha at the test's value. Such pixels are marked as doubtful, and all others must match.

mod blend;
mod light;
mod shade;
mod texture;
mod triangle;

use glam::{DVec2, DVec4, Vec4};
use pellucid_frame::{BlendSpace, Compare, Draw, Frame, Order, Projection, Topology};

use self::shade::Shader;
use self::triangle::{Hit, Triangle};
use crate::picture::Picture;

/// Depths closer than this part of their size are tied.
const TIE: f64 = 1e-12;

/// A picture, and which of its pixels rounding may change.
pub struct Reference {
    /// The pixels.
    pub picture: Picture,
    /// One for each pixel.
    pub doubtful: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Fragment<'a> {
    draw: &'a Draw,
    hit: Hit,
    /// From the eye to the middle of its triangle.
    center_distance: f64,
    color: DVec4,
}

/// Draws a frame of triangles.
pub fn render(frame: &Frame) -> Reference {
    let [width, height] = frame.size.map(|side| side as usize);
    let offsets = frame.samples.offsets();
    let mut lists = vec![Vec::new(); width * height * offsets.len()];
    let mut doubtful = vec![false; width * height];
    for draw in &frame.draws {
        assert_eq!(draw.mesh.topology(), Topology::Triangles, "the reference draws only triangles");
        let shader = Shader::new(frame, draw);
        for triangle in draw.mesh.indices().as_chunks().0.iter().filter_map(|&ids| Triangle::new(frame, draw, ids)) {
            for [x, y] in triangle.pixels() {
                let (pixel, center) = (y * width + x, DVec2::new(x as f64 + 0.5, y as f64 + 0.5));
                let (doubt, mut shaded) = (&mut doubtful[pixel], None);
                for (sample, offset) in offsets.iter().enumerate() {
                    let place = center + DVec2::from(offset.map(f64::from)) / 16.0;
                    let Some(hit) = triangle.hit(place, doubt) else { continue };
                    let Some(color) = *shaded.get_or_insert_with(|| shader.shade(&triangle, center, doubt)) else {
                        break;
                    };
                    let center_distance = triangle.center_distance();
                    lists[pixel * offsets.len() + sample].push(Fragment { draw, hit, center_distance, color });
                }
            }
        }
    }
    let pixel = |(pixel, (samples, doubt)): (usize, (&[Vec<Fragment>], &mut bool))| {
        let background = background(frame, pixel);
        let sum: DVec4 = samples.iter().map(|fragments| composite(frame, background, fragments, doubt)).sum();
        encode(frame, sum / offsets.len() as f64)
    };
    let pixels = lists.chunks(offsets.len()).zip(&mut doubtful).enumerate().map(pixel).collect();
    Reference { picture: Picture { size: frame.size, pixels }, doubtful }
}

/// An sRGB-encoded value in linear light.
pub fn to_linear(encoded: f64) -> f64 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

/// Linear light as an sRGB-encoded value.
pub fn to_srgb(linear: f64) -> f64 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

fn map_rgb(color: DVec4, curve: impl Fn(f64) -> f64) -> DVec4 {
    color.truncate().map(curve).extend(color.w)
}

fn in_space(space: BlendSpace, linear: [f32; 4]) -> DVec4 {
    let color = Vec4::from(linear).as_dvec4();
    if space == BlendSpace::Srgb { map_rgb(color, to_srgb) } else { color }
}

/// An sRGB texel as a blend space holds it.
fn texel_in_space(space: BlendSpace, texel: [u8; 4]) -> DVec4 {
    let color = DVec4::from(texel.map(f64::from)) / 255.0;
    if space == BlendSpace::Srgb { color } else { map_rgb(color, to_linear) }
}

fn weighted(color: DVec4) -> DVec4 {
    map_rgb(color, |channel| channel * color.w)
}

fn background(frame: &Frame, pixel: usize) -> DVec4 {
    let image = frame.backdrop.as_ref().map_or(DVec4::ZERO, |it| texel_in_space(frame.blend_space, it.texels()[pixel]));
    weighted(image) + weighted(in_space(frame.blend_space, frame.background)) * (1.0 - image.w)
}

fn holds(func: Compare, value: f64, other: f64) -> bool {
    let equal = (value - other).abs() <= TIE * other.abs();
    match func {
        Compare::Never => false,
        Compare::Less => value < other && !equal,
        Compare::Equal => equal,
        Compare::Lequal => value < other || equal,
        Compare::Greater => value > other && !equal,
        Compare::Notequal => !equal,
        Compare::Gequal => value > other || equal,
        Compare::Always => true,
    }
}

/// Whether two values that are not tied are within an error of each other.
fn is_close(value: f64, other: f64, error: f64) -> bool {
    (value - other).abs() < error && !holds(Compare::Equal, value, other)
}

/// A fragment's depth after its draw's depth range, and how far rounding may move that.
fn window_depth(frame: &Frame, &Fragment { draw, hit, .. }: &Fragment) -> (f64, f64) {
    let (near, far) = (frame.view.near, frame.view.far);
    let share = |distance: f64| match frame.view.projection {
        Projection::Perspective => (1.0 - near / distance) / (1.0 - near / far),
        Projection::Orthographic => (distance - near) / (far - near),
    };
    let [from, to] = draw.state.depth.range.map(|end| f64::from(end.clamp(0.0, 1.0)));
    let [depth, moved] = [hit.distance, hit.distance + hit.error].map(|distance| from + (to - from) * share(distance));
    (depth, (moved - depth).abs() + 3e-7)
}

/// What one sample holds after all its fragments, which are in scene order.
fn composite(frame: &Frame, background: DVec4, fragments: &[Fragment], doubt: &mut bool) -> DVec4 {
    let (mut sorted, in_turn): (Vec<&Fragment>, Vec<_>) = fragments.iter().partition(|it| frame.sorts(it.draw));
    let key = |fragment: &Fragment| match frame.order {
        Order::FaceCenters => (fragment.center_distance, fragment.center_distance * 1e-5),
        _ => window_depth(frame, fragment),
    };
    // An insertion sort, which keeps tied fragments in scene order.
    for next in 1..sorted.len() {
        for place in (0..next).rev() {
            let ((earlier, one_error), (later, other_error)) = (key(sorted[place]), key(sorted[place + 1]));
            *doubt |= is_close(later, earlier, one_error + other_error);
            if !holds(Compare::Greater, later, earlier) {
                break;
            }
            sorted.swap(place, place + 1);
        }
    }
    let (mut color, mut stored, mut stored_error) = (background, f64::from(frame.clear_depth.clamp(0.0, 1.0)), 0.0);
    for fragment @ &Fragment { draw, color: source, .. } in in_turn.into_iter().chain(sorted) {
        let (depth, error) = window_depth(frame, fragment);
        *doubt |= is_close(depth, stored, error + stored_error);
        if holds(frame.depth_func(draw), depth, stored) {
            color = blend::apply(&draw.state.blend, frame.blend_space, source, color);
            if frame.writes_depth(draw) {
                (stored, stored_error) = (depth, error);
            }
        }
    }
    color
}

/// The mean of a pixel's samples as 8-bit sRGB with straight alpha.
fn encode(frame: &Frame, mean: DVec4) -> [u8; 4] {
    let alpha = if frame.background[3] >= 1.0 { 1.0 } else { mean.max_element().clamp(0.0, 1.0) };
    let straight = if alpha > 0.0 { (mean.truncate() / alpha).extend(alpha) } else { DVec4::ZERO };
    let encoded = if frame.blend_space == BlendSpace::Srgb { straight } else { map_rgb(straight, to_srgb) };
    encoded.to_array().map(|channel| (channel * 255.0).round() as u8)
}
