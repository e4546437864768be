//! A PLY file's vertex element.

use glam::DVec3;
use pellucid_frame::MeshData;

use super::header::{Element, Encoding, Type};
use super::pieces::Piece;
use super::records::{ColorProperties, Selection};
use crate::geometry::{self, ORIGIN_SAMPLE, deal, zeroed};
use crate::{Result, Source, text};

/// The vertices, with no indices yet, and the origin from which their positions are measured.
pub(super) fn read(source: &Source, element: &Element, pieces: &[Piece]) -> Result<(DVec3, MeshData)> {
    let find = |names: &[&str]| element.find(false, names);
    let position = [find(&["x"]), find(&["y"]), find(&["z"])];
    let normal = [find(&["nx", "normal_x"]), find(&["ny", "normal_y"]), find(&["nz", "normal_z"])];
    let uv = [find(&["s", "u", "texture_u", "texture_s"]), find(&["t", "v", "texture_v", "texture_t"])];
    let color = ColorProperties::of(element);
    if position.contains(&None) {
        return Err(source.error("its vertices do not have all of the properties x, y and z"));
    }
    geometry::check_count(source, element.count, "vertices")?;
    let selection = Selection::new(element, &[&position[..], &normal, &uv, &color.places].concat(), &[]);
    let is_single = |place: &Option<usize>| place.is_some_and(|place| element.properties[place].value == Type::F32);
    // Binary 32-bit floats have no more detail to keep. Text often has, whatever type it declares.
    let is_exact = element.encoding != Encoding::Text && position.iter().all(is_single);
    let origin = if is_exact { DVec3::ZERO } else { origin(source, &selection, &pieces[0])? };

    let count_if = |present| if present { element.count } else { 0 };
    let mut positions: Vec<[f32; 3]> = zeroed(source, element.count)?;
    let mut normals: Vec<[f32; 3]> = zeroed(source, count_if(!normal.contains(&None)))?;
    let mut uvs = zeroed(source, count_if(!uv.contains(&None)))?;
    let mut colors = zeroed(source, count_if(color.are_present()))?;
    let mut rest = (&mut positions[..], &mut normals[..], &mut uvs[..], &mut colors[..]);
    let jobs = pieces.iter().map(|&Piece { ref bytes, count }| {
        let places =
            (deal(&mut rest.0, count), deal(&mut rest.1, count), deal(&mut rest.2, count), deal(&mut rest.3, count));
        (bytes.clone(), places)
    });
    let is_bare = is_exact && element.encoding == Encoding::LittleEndian && element.fixed_size() == Some(12);
    let is_bare = is_bare && position.is_sorted();
    text::map_ranges(source, jobs, |bytes, (positions, normals, uvs, colors)| {
        if is_bare {
            let values = positions.as_flattened_mut().iter_mut().zip(bytes.as_chunks().0);
            values.for_each(|(value, bytes)| *value = f32::from_le_bytes(*bytes));
            return Ok(());
        }
        selection.read(bytes, positions.len(), |number, record| {
            let values = &record.values;
            positions[number] = (DVec3::from_slice(values) - origin).as_vec3().into();
            if let Some(normal) = normals.get_mut(number) {
                *normal = DVec3::from_slice(&values[3..]).as_vec3().into();
            }
            if let Some(uv) = uvs.get_mut(number) {
                *uv = geometry::upright_uv(values[6], values[7]);
            }
            if let Some(place) = colors.get_mut(number) {
                *place = color.color(&values[8..]);
            }
            Ok(())
        })
    })?;
    geometry::decode_colors(&mut colors);
    let uvs = if uvs.is_empty() { Vec::new() } else { vec![uvs] };
    Ok((origin, MeshData { positions, normals, colors, uvs, ..MeshData::default() }))
}

fn origin(source: &Source, selection: &Selection, first: &Piece) -> Result<DVec3> {
    let mut sample = Vec::new();
    // A fault is met again, and reported, when all are read.
    let _ = selection.read(
        source.range(first.bytes.clone(), &mut Vec::new())?,
        first.count.min(ORIGIN_SAMPLE),
        |_, record| {
            sample.push(DVec3::from_slice(&record.values));
            Ok(())
        },
    );
    Ok(geometry::origin_near(&sample))
}
