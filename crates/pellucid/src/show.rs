//! Pictures of what is not colour: depth, normals, ids and the number of fragments.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use pellucid_core::Stage;
use pellucid_frame::{
    Blend, BlendSpace, DepthState, Frame, Material, Mesh, MeshData, Order, Samples, State, decode_srgb,
};
use rayon::prelude::*;

use crate::backends::Backends;
use crate::canvas::{Align, Ink};
use crate::{LinearPicture, Picture, Result};

/// The number of fragments at the top of the colour scale. It is fixed, so that pictures and frames can be compared.
const BRIGHTEST_COUNT: u32 = 64;

/// What a picture is of. An EXR file holds the values themselves, and any other format colours that stand for them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Show {
    /// The scene's colours
    #[default]
    #[cfg_attr(feature = "clap", value(alias = "colour"))]
    Color,
    /// The distance of the nearest surface along the view axis; near is white
    Depth,
    /// The same, of only the surfaces that write depth under the method in use
    DepthBuffer,
    /// How many fragments cover each pixel, before the alpha and depth tests
    DepthComplexity,
    /// The nearest surface's normal in world space; -1 to 1 shows as black to full
    Normal,
    /// The id of the nearest part, in a colour of its own
    Id,
}

impl Show {
    /// Everything that can be shown.
    pub const ALL: [Self; 6] =
        [Self::Color, Self::Depth, Self::DepthBuffer, Self::DepthComplexity, Self::Normal, Self::Id];

    /// The name by which a flag asks for it.
    pub fn name(self) -> &'static str {
        ["color", "depth", "depth-buffer", "depth-complexity", "normal", "id"][self as usize]
    }
}

/// What a file can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precision {
    Bytes,
    Float,
    TrueValues,
}

/// A frame on its way to a file. Only one of the two pictures is ever used.
#[derive(Debug, Default)]
pub(crate) struct Drawn {
    pub bytes: Picture,
    floats: LinearPicture,
}

impl Drawn {
    pub fn lend(&self) -> pellucid_io::Picture<'_> {
        if self.floats.pixels().is_empty() { self.bytes.lend() } else { self.floats.lend() }
    }

    pub fn draw(
        &mut self,
        backend: &mut Backends,
        mut frame: Frame,
        show: Show,
        alpha: f32,
        precision: Precision,
    ) -> Result<()> {
        let size = frame.size;
        match (show, precision) {
            (Show::Color, Precision::Bytes) => backend.render(&frame, self.bytes.reuse(size))?,
            (Show::Color, _) => backend.render_linear(&frame, self.floats.reuse(size))?,
            (Show::Depth, _) => self.depth(size, &backend.surfaces(&frame, alpha)?.depth, precision),
            (Show::DepthBuffer, _) => {
                frame.draws = frame.draws.iter().filter(|draw| frame.writes_depth(draw)).cloned().collect();
                self.depth(size, &backend.surfaces(&frame, 0.0)?.depth, precision);
            }
            (Show::DepthComplexity, Precision::TrueValues) => {
                let counts = count_fragments(backend, frame)?;
                self.fill(size, counts.pixels(), precision, |count| Vec3::splat(count as f32), count_color);
            }
            (Show::DepthComplexity, _) => self.bytes = complexity_picture(&count_fragments(backend, frame)?),
            (Show::Normal, _) => {
                let color = |normal| if normal == [0.0; 3] { Vec3::ZERO } else { Vec3::from(normal) / 2.0 + 0.5 };
                self.fill(size, &backend.surfaces(&frame, alpha)?.normal, precision, Vec3::from, color);
            }
            (Show::Id, _) => {
                self.fill(size, &backend.surfaces(&frame, alpha)?.id, precision, |id| Vec3::splat(id as f32), id_color);
            }
        }
        Ok(())
    }

    /// The colours of one frame of a sequence that is drawn in turn.
    pub fn draw_in_turn(&mut self, backend: &mut Backends, stage: &Stage, index: u32) -> Result<()> {
        backend.render_in_turn(stage, index, self.bytes.reuse(stage.size()))
    }

    /// The farthest surface is dark grey, to stand apart from the black where nothing is hit.
    fn depth(&mut self, size: [u32; 2], depths: &[f32], precision: Precision) {
        let hits = depths.iter().filter(|depth| **depth != 0.0);
        let (near, far) = hits.fold((f32::MAX, f32::MIN), |(near, far), &depth| (near.min(depth), far.max(depth)));
        // A wall that faces the camera differs only by rounding, which must not be stretched into noise.
        let span = (far - near).max(near.abs() * 1e-4);
        let grey = |depth| Vec3::splat(if depth == 0.0 { 0.0 } else { 1.0 - 0.85 * (depth - near) / span });
        self.fill(size, depths, precision, Vec3::splat, grey);
    }

    /// `color` gives sRGB from 0 to 1.
    fn fill<T: Copy + Sync>(
        &mut self,
        size: [u32; 2],
        data: &[T],
        precision: Precision,
        value: impl Fn(T) -> Vec3 + Sync,
        color: impl Fn(T) -> Vec3 + Sync,
    ) {
        let opaque = |rgb: Vec3| rgb.extend(1.0).to_array();
        match precision {
            Precision::Bytes => self.bytes = paint(size, data, |datum| bytes(color(datum))),
            Precision::Float => self.floats = paint(size, data, |datum| opaque(color(datum).map(decode_srgb))),
            Precision::TrueValues => self.floats = paint(size, data, |datum| opaque(value(datum))),
        }
    }
}

/// Draws every fragment as one more unit of white light.
pub(crate) fn count_fragments(backend: &mut Backends, frame: Frame) -> Result<Picture<u32>> {
    let Frame { size, view, mut draws, section_planes, .. } = frame;
    let white = Arc::new(Material { unlit: true, ..Material::default() });
    let depth = DepthState { test: false, ..DepthState::default() };
    let mut plain_meshes = HashMap::new();
    for draw in &mut draws {
        draw.state = State { blend: Blend::ADD, alpha_test: None, depth, cull: draw.state.cull };
        (draw.material, draw.opacity) = (white.clone(), 1.0);
        if !draw.mesh.colors().is_empty() {
            // The entry holds the original too, so that no later mesh can take its address.
            let entry = plain_meshes.entry(Arc::as_ptr(&draw.mesh));
            draw.mesh = entry.or_insert_with(|| (draw.mesh.clone(), without_colors(&draw.mesh))).1.clone();
        }
    }
    let (samples, order, blend_space) = (Samples::One, Order::Listed, BlendSpace::Linear);
    let mut light = LinearPicture::default();
    let counting = Frame { draws, section_planes, samples, order, blend_space, ..Frame::new(size, view) };
    backend.render_linear(&counting, light.reuse(size))?;
    Ok(paint(size, light.pixels(), |[red, ..]| red.round() as u32))
}

fn without_colors(mesh: &Mesh) -> Arc<Mesh> {
    let (topology, indices, positions) = (mesh.topology(), mesh.indices().to_vec(), mesh.positions().to_vec());
    let data = MeshData { topology, indices, positions, ..MeshData::default() };
    Arc::new(Mesh::new(data).expect("these arrays already made a mesh"))
}

/// The counts in colour, with a key in the bottom left corner if there is room for one.
pub(crate) fn complexity_picture(counts: &Picture<u32>) -> Picture {
    const KEY: [u32; 8] = [1, 2, 3, 4, 8, 16, 32, BRIGHTEST_COUNT];
    let [width, height] = counts.size();
    let mut picture = paint([width, height], counts.pixels(), |count| bytes(count_color(count)));
    let cell = (width / 36).max(30);
    if width >= 9 * cell && height >= 5 * cell {
        let (tall, margin) = (cell * 3 / 5, cell / 3);
        for (place, count) in (0..).zip(KEY) {
            let (color, [x, y]) = (count_color(count), [margin + place * cell, height - margin - tall]);
            picture.fill([x, y], [cell, tall], bytes(color));
            let ink =
                Ink { height: cell as f32 * 0.47, color: bytes(Vec3::splat(f32::from(color.y < 0.45))), bold: true };
            let label = if count == BRIGHTEST_COUNT { format!("{count}+") } else { count.to_string() };
            picture.text(&label, [x + cell / 2, y + tall * 3 / 4], Align::Center, ink);
        }
    }
    picture
}

fn count_color(count: u32) -> Vec3 {
    if count == 0 { Vec3::ZERO } else { heat((count as f32).log(BRIGHTEST_COUNT as f32)) }
}

/// From deep blue at 0, through magenta and orange, to pale yellow at 1. It grows brighter all the way.
pub(crate) fn heat(level: f32) -> Vec3 {
    const STOPS: [Vec3; 6] = [
        Vec3::new(0.13, 0.14, 0.44),
        Vec3::new(0.47, 0.16, 0.62),
        Vec3::new(0.85, 0.22, 0.47),
        Vec3::new(0.99, 0.50, 0.20),
        Vec3::new(1.00, 0.80, 0.22),
        Vec3::new(1.00, 1.00, 0.85),
    ];
    let place = level.clamp(0.0, 1.0) * (STOPS.len() - 1) as f32;
    let below = (place as usize).min(STOPS.len() - 2);
    STOPS[below].lerp(STOPS[below + 1], place - below as f32)
}

/// Steps by the powers of an irrational number spread any run of ids evenly through the colour cube.
fn id_color(id: u32) -> Vec3 {
    let spread = glam::DVec3::new(0.819_172_513_4, 0.671_043_606_7, 0.549_700_477_9) * f64::from(id);
    if id == 0 { Vec3::ZERO } else { spread.fract().as_vec3() * 0.8 + 0.2 }
}

/// An opaque pixel from sRGB values between 0 and 1.
pub(crate) fn bytes(color: Vec3) -> [u8; 4] {
    (color.extend(1.0) * 255.0 + Vec4::splat(0.5)).to_array().map(|channel| channel as u8)
}

fn paint<T: Copy + Sync, P: Send>(size: [u32; 2], data: &[T], pixel: impl Fn(T) -> P + Sync) -> Picture<P> {
    Picture::new(size, data.par_iter().with_min_len(4096).map(|&datum| pixel(datum)).collect())
}
