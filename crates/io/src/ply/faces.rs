//! A PLY file's faces, triangle strips or edges.

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::header::{Element, Encoding, Property, Type};
use super::pieces::Splitter;
use super::records::{ColorProperties, Record, Selection};
use crate::geometry::{self, Polygon};
use crate::{Result, Source, text};

/// The bytes of a triangle as nearly every program writes it: a 3, and three 32-bit indices.
const PLAIN_TRIANGLE: usize = 13;

/// Triangles or lines whose indices are in range. An attribute is empty if the file does not have it.
#[derive(Default)]
pub(super) struct Batch {
    pub indices: Vec<u32>,
    /// For each corner.
    pub uvs: Vec<[f32; 2]>,
    /// For each triangle or line.
    pub colors: Vec<[f32; 4]>,
    /// For each triangle, which of the header's textures it has.
    pub textures: Vec<u32>,
    polygons: Vec<Polygon>,
}

/// An element's batches, with polygons still laid out as fans.
pub(super) struct Faces(Vec<Batch>);

impl Faces {
    pub fn read(source: &Source, element: &Element, splitter: &mut Splitter<'_>, vertices: usize) -> Result<Self> {
        if let Some(indices) = read_plain_triangles(source, element, splitter.position, vertices)? {
            splitter.position += element.count * PLAIN_TRIANGLE;
            return Ok(Self(vec![Batch { indices, ..Batch::default() }]));
        }
        let pieces = splitter.split(element)?;
        let Some(layout) = Layout::of(element, vertices) else {
            let (name, wanted) = (&element.name, "vertex_indices, or vertex1 and vertex2");
            return Err(source.error(format!("its {name} element does not have {wanted}")));
        };
        let jobs = pieces.into_iter().map(|piece| (piece.bytes, piece.count));
        let batches = text::map_ranges(source, jobs, |bytes, count| {
            let (mut batch, mut corners) = (Batch::default(), Vec::new());
            layout.selection.read(bytes, count, |_, record| layout.add(record, &mut corners, &mut batch))?;
            batch.indices.shrink_to_fit();
            Ok(batch)
        });
        batches.map(Self)
    }

    /// One batch, with concave polygons cut up properly and colours in linear light.
    pub fn join(mut self, source: &Source, positions: &[[f32; 3]]) -> Result<Batch> {
        self.0.par_iter_mut().try_for_each(|Batch { indices, uvs, polygons, .. }| {
            geometry::mend_concave(source, polygons, indices, positions, |polygon, order| polygon.rearrange(uvs, order))
        })?;
        let mut whole = match &mut self.0[..] {
            [only] => std::mem::take(only),
            batches => Batch {
                indices: joined(source, batches, |batch| &batch.indices)?,
                uvs: joined(source, batches, |batch| &batch.uvs)?,
                colors: joined(source, batches, |batch| &batch.colors)?,
                textures: joined(source, batches, |batch| &batch.textures)?,
                polygons: Vec::new(),
            },
        };
        geometry::decode_colors(&mut whole.colors);
        Ok(whole)
    }
}

fn joined<T: bytemuck::Pod + Send + Sync>(
    source: &Source,
    batches: &[Batch],
    array: fn(&Batch) -> &[T],
) -> Result<Vec<T>> {
    geometry::concatenate(source, &batches.iter().map(array).collect::<Vec<_>>())
}

/// Copies the indices straight into place, on the guess that every face is a plain triangle. `None` if one is not.
fn read_plain_triangles(source: &Source, element: &Element, start: usize, vertices: usize) -> Result<Option<Vec<u32>>> {
    let is_plain = matches!(
        element.properties[..],
        [Property { list: Some(Type::U8 | Type::I8), value: Type::I32 | Type::U32, .. }]
    );
    let fits = element.count <= (source.size() - start) / PLAIN_TRIANGLE;
    if !is_plain || !fits || element.encoding == Encoding::Text || element.name != "face" {
        return Ok(None);
    }
    geometry::check_count(source, element.count, "faces")?;
    let mut indices: Vec<u32> = geometry::zeroed(source, 3 * element.count)?;
    let (in_block, wrong) = (text::BLOCK / PLAIN_TRIANGLE, AtomicBool::new(false));
    let ranges = (start..).step_by(in_block * PLAIN_TRIANGLE).map(|start| start..start + in_block * PLAIN_TRIANGLE);
    let swapped = element.encoding == Encoding::BigEndian;
    text::map_ranges(source, ranges.zip(indices.chunks_mut(3 * in_block)), |bytes, indices| {
        let mut triangles = indices.as_chunks_mut::<3>().0.iter_mut().zip(bytes.as_chunks::<PLAIN_TRIANGLE>().0);
        let all_right = triangles.all(|(triangle, [corners, record @ ..])| {
            let index = |k: usize| u32::from_le_bytes(record.as_chunks().0[k]);
            *triangle = std::array::from_fn(|k| if swapped { index(k).swap_bytes() } else { index(k) });
            *corners == 3 && (triangle[0].max(triangle[1]).max(triangle[2]) as usize) < vertices
        });
        wrong.fetch_or(!all_right, Ordering::Relaxed);
        Ok(())
    })?;
    Ok((!wrong.into_inner()).then_some(indices))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Polygon,
    /// -1 starts a new strip.
    Strips,
    Edge,
    Polyline,
}

/// How an element's records become triangles or lines.
struct Layout {
    shape: Shape,
    vertices: usize,
    color: ColorProperties,
    has_uvs: bool,
    has_textures: bool,
    /// Values: the colour, the texture's number and an edge's two ends. Lists: the indices and the coordinates.
    selection: Selection,
}

impl Layout {
    fn of(element: &Element, vertices: usize) -> Option<Self> {
        let indices = element.find(true, &["vertex_indices", "vertex_index", "vertex_ids", "vertices", "indices"]);
        let ends = [element.find(false, &["vertex1", "v1"]), element.find(false, &["vertex2", "v2"])];
        let shape = match element.name.as_str() {
            "edge" if !ends.contains(&None) => Shape::Edge,
            "edge" => indices.and(Some(Shape::Polyline))?,
            "tristrips" => indices.and(Some(Shape::Strips))?,
            _ => indices.and(Some(Shape::Polygon))?,
        };
        let uvs = element.find(true, &["texcoord"]).filter(|_| shape == Shape::Polygon);
        let texture = element.find(false, &["texnumber"]).filter(|_| shape == Shape::Polygon);
        let color = ColorProperties::of(element);
        let selection = Selection::new(element, &[&color.places[..], &[texture], &ends].concat(), &[indices, uvs]);
        Some(Self { shape, vertices, color, has_uvs: uvs.is_some(), has_textures: texture.is_some(), selection })
    }

    fn add(&self, record: &Record, corners: &mut Vec<u32>, batch: &mut Batch) -> Result<(), String> {
        let (start, [indices, uvs, _]) = (batch.indices.len(), &record.lists);
        match self.shape {
            Shape::Polygon => {
                self.check(indices, corners)?;
                geometry::fan(corners).for_each(|triangle| batch.indices.extend(triangle));
                if corners.len() > 3 {
                    batch.polygons.push(Polygon { start: start as u32, corners: corners.len() as u32 });
                }
                if self.has_uvs {
                    let uv =
                        |k: usize| uvs.get(2 * k..2 * k + 2).map_or([0.0; 2], |uv| geometry::upright_uv(uv[0], uv[1]));
                    batch.uvs.extend((2..corners.len()).flat_map(|k| [uv(0), uv(k - 1), uv(k)]));
                }
            }
            Shape::Strips => {
                for strip in indices.split(|&index| index == -1.0) {
                    self.check(strip, corners)?;
                    let triangles =
                        corners.windows(3).enumerate().map(|(k, three)| [three[k % 2], three[1 - k % 2], three[2]]);
                    batch.indices.extend(triangles.filter(|[a, b, c]| a != b && b != c && c != a).flatten());
                }
            }
            Shape::Edge | Shape::Polyline => {
                self.check(if self.shape == Shape::Edge { &record.values[5..7] } else { indices }, corners)?;
                batch.indices.extend(corners.windows(2).flatten());
            }
        }
        if batch.indices.len() > 3 * pellucid_frame::Mesh::MAX_ELEMENTS {
            return Err("this record has more corners than a mesh can hold".into());
        }
        let count = || batch.indices.len() / if matches!(self.shape, Shape::Polygon | Shape::Strips) { 3 } else { 2 };
        if self.color.are_present() {
            batch.colors.resize(count(), self.color.color(&record.values));
        }
        if self.has_textures {
            batch.textures.resize(count(), record.values[4] as i32 as u32);
        }
        Ok(())
    }

    fn check(&self, indices: &[f64], corners: &mut Vec<u32>) -> Result<(), String> {
        corners.clear();
        for &index in indices {
            let corner = index as u32;
            if f64::from(corner) != index || corner as usize >= self.vertices {
                return Err(format!(
                    "index {index} is out of range: there are {} vertices, counted from 0",
                    self.vertices
                ));
            }
            corners.push(corner);
        }
        Ok(())
    }
}
