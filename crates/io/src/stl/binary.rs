//! Binary STL: 80 bytes of header, a count, and 50 bytes a triangle.

use glam::DVec3;
use pellucid_core::Node;
use pellucid_frame::{Topology, decode_srgb};
use rayon::prelude::*;

use crate::geometry::{self, CHUNK};
use crate::{Result, Source, text};

const HEADER: usize = 84;
const RECORD: usize = 50;
const RECORDS_IN_BLOCK: usize = text::BLOCK / RECORD;

fn stated_count(head: &[u8]) -> Option<u64> {
    Some(u32::from_le_bytes(*head.get(HEADER - 4..)?.first_chunk()?).into())
}

pub(super) fn fits_exactly(head: &[u8], size: usize) -> bool {
    stated_count(head).is_some_and(|count| HEADER as u64 + count * RECORD as u64 == size as u64)
}

pub(super) fn read(source: &Source, head: &[u8]) -> Result<Vec<Node>> {
    if head.iter().all(|&byte| byte == 0) {
        return Err(source.error("it holds no geometry: it begins with nothing but zeros"));
    }
    let count = triangle_count(source, head)?;
    geometry::check_count(source, 3 * count, "vertices")?;
    let mut positions: Vec<[f32; 3]> = geometry::zeroed(source, 3 * count)?;
    let mut attributes: Vec<u16> = geometry::zeroed(source, count)?;
    let places = positions.chunks_mut(3 * RECORDS_IN_BLOCK).zip(attributes.chunks_mut(RECORDS_IN_BLOCK));
    let starts = (HEADER..).step_by(RECORDS_IN_BLOCK * RECORD);
    let jobs = starts.map(|start| start..start + RECORDS_IN_BLOCK * RECORD).zip(places);
    text::map_ranges(source, jobs, |bytes, (positions, attributes)| {
        let triangles = positions.as_flattened_mut().as_chunks_mut::<9>().0.iter_mut().zip(attributes);
        for ((triangle, attribute), record) in triangles.zip(bytes.as_chunks::<RECORD>().0) {
            *triangle = std::array::from_fn(|k| f32::from_le_bytes(record[12..].as_chunks().0[k]));
            *attribute = u16::from_le_bytes([record[48], record[49]]);
        }
        Ok(())
    })?;

    let mut data = super::triangle_soup(positions);
    let colors = Colors::new(&head[..HEADER - 4]);
    let first = attributes.first().copied().unwrap_or(0);
    let varied = attributes.par_iter().with_min_len(CHUNK).any(|&other| colors.key(other) != colors.key(first));
    if varied {
        let corners = (0..3 * count).into_par_iter().with_min_len(CHUNK);
        data.colors = corners.map(|corner| colors.of(attributes[corner / 3])).collect();
    }
    let mut material = geometry::default_material(&data);
    if !varied {
        // Zeros throughout mean no colours, not a black model.
        material.color = if first == 0 { colors.fallback } else { colors.of(first) };
    }
    let parts = vec![geometry::part(source, data, material)?];
    Ok(vec![Node { parts, ..geometry::root_node(source, DVec3::ZERO) }])
}

fn triangle_count(source: &Source, head: &[u8]) -> Result<usize> {
    let too_short = || source.error("the file is cut off or is not STL: it is shorter than a binary header");
    let stated = stated_count(head).ok_or_else(too_short)?;
    let (room, spare) = ((source.size() - HEADER) / RECORD, (source.size() - HEADER) % RECORD);
    if stated > room as u64 {
        let cause =
            format!("the file is cut off or is not STL: it promises {stated} triangles and has room for {room}");
        return Err(source.error(cause));
    }
    // Programs that stream their output may never go back to fill in the count.
    if stated == 0 && spare == 0 {
        return Ok(room);
    }
    if stated < room as u64 {
        source.warn(format!("it has room for {room} triangles, but only the {stated} that its header counts are read"));
    }
    Ok(stated as usize)
}

/// The two ways in which a triangle's spare 16 bits hold five each of red, green and blue.
struct Colors {
    /// Materialise Magics: "COLOR=" in the header, red lowest, and the top bit clear for a colour that counts.
    /// Otherwise VisCAM and SolidView: blue lowest, and the top bit set.
    magics: bool,
    fallback: [f32; 4],
    levels: [f32; 32],
}

impl Colors {
    fn new(header: &[u8]) -> Self {
        let stated = memchr::memmem::find(header, b"COLOR=").and_then(|at| header[at + 6..].first_chunk::<3>());
        let linear =
            |rgb: &[u8; 3]| glam::Vec3::from(rgb.map(|c| decode_srgb(f32::from(c) / 255.0))).extend(1.0).into();
        Self {
            magics: stated.is_some(),
            fallback: stated.map_or(geometry::neutral_color(Topology::Triangles), linear),
            levels: std::array::from_fn(|level| decode_srgb(level as f32 / 31.0)),
        }
    }

    /// The bits, if they hold a colour.
    fn key(&self, attribute: u16) -> Option<u16> {
        ((attribute >> 15 == 0) == self.magics).then_some(attribute)
    }

    fn of(&self, attribute: u16) -> [f32; 4] {
        self.key(attribute).map_or(self.fallback, |bits| {
            let [low, green, high] = [0, 5, 10].map(|shift| self.levels[usize::from(bits >> shift & 31)]);
            if self.magics { [low, green, high, 1.0] } else { [high, green, low, 1.0] }
        })
    }
}
