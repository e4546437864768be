//! Arrays of colours, and scalars through a colour map. Linear colours are four 32-bit floats each.

use std::sync::Arc;

use bytemuck::{cast_slice, pod_collect_to_vec};
use colorous::Gradient;
use pellucid::Color;
use pellucid::glam::Vec4;
use pellucid_frame::decode_srgb;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;
use rayon::prelude::*;

use crate::engine;
use crate::error::{refuse, wrong};
use crate::pictures::Image;

/// What a scalar that is not a number looks like.
const UNKNOWN: [u8; 4] = [128, 128, 128, 255];
/// Colours that one thread converts at a time.
const CHUNK: usize = 1 << 11;

/// Under Matplotlib's names.
const MAPS: [(&str, Gradient); 14] = [
    ("viridis", colorous::VIRIDIS),
    ("plasma", colorous::PLASMA),
    ("inferno", colorous::INFERNO),
    ("magma", colorous::MAGMA),
    ("cividis", colorous::CIVIDIS),
    ("turbo", colorous::TURBO),
    ("Spectral", colorous::SPECTRAL),
    ("RdBu", colorous::RED_BLUE),
    ("RdYlBu", colorous::RED_YELLOW_BLUE),
    ("Blues", colorous::BLUES),
    ("Greens", colorous::GREENS),
    ("Greys", colorous::GREYS),
    ("Oranges", colorous::ORANGES),
    ("Reds", colorous::REDS),
];

/// A named map as 256 RGBA bytes. A name that ends in `_r` runs backwards.
#[pyfunction]
pub fn colormap(name: &str) -> PyResult<Vec<u8>> {
    let (stem, backwards) = name.strip_suffix("_r").map_or((name, false), |stem| (stem, true));
    let (_, gradient) = MAPS.iter().find(|(known, _)| known.eq_ignore_ascii_case(stem)).ok_or_else(|| {
        let names = MAPS.map(|(name, _)| name).join(", ");
        wrong("cmap", format!("{name:?} is not one of {names}; give any other as an array or a Matplotlib map"))
    })?;
    let colors = (0..256).map(|step| gradient.eval_rational(if backwards { 255 - step } else { step }, 256));
    Ok(colors.flat_map(|color| [color.r, color.g, color.b, u8::MAX]).collect())
}

/// Linear colours from sRGB ones of 3 or 4 channels, which are bytes or else 32-bit floats from 0 to 1.
#[pyfunction]
pub fn linear_colors<'py>(
    py: Python<'py>,
    values: PyBackedBytes,
    channels: usize,
    are_bytes: bool,
) -> PyResult<Bound<'py, PyBytes>> {
    let colors: Vec<[f32; 4]> = engine::run(py, None, move |_| {
        if are_bytes {
            let linear: [f32; 256] = std::array::from_fn(|byte| decode_srgb(byte as f32 / 255.0));
            let alpha = |color: &[u8]| color.get(3).map_or(1.0, |&alpha| f32::from(alpha) / 255.0);
            let convert = |c: &[u8]| [linear[c[0] as usize], linear[c[1] as usize], linear[c[2] as usize], alpha(c)];
            return Ok(values.par_chunks_exact(channels).with_min_len(8 * CHUNK).map(convert).collect());
        }
        let convert = |color: &[f32]| Color([color[0], color[1], color[2], *color.get(3).unwrap_or(&1.0)]).linear();
        Ok(pod_collect_to_vec::<u8, f32>(&values).par_chunks_exact(channels).with_min_len(CHUNK).map(convert).collect())
    })?;
    Ok(PyBytes::new(py, cast_slice(&colors)))
}

/// Each 64-bit scalar's place between the limits, which are its own least and greatest unless given.
fn shares(scalars: &[u8], limits: Option<[f64; 2]>) -> pellucid::Result<Vec<f32>> {
    let scalars: Vec<f64> = pod_collect_to_vec(scalars);
    let finite = scalars.iter().filter(|value| value.is_finite());
    let [low, high] = match limits {
        Some([low, high]) if low == high => return refuse("clim", "the two limits must differ"),
        Some(limits) => limits,
        None => finite.fold([f64::MAX, f64::MIN], |[low, high], &value| [low.min(value), high.max(value)]),
    };
    let share = |value: &f64| if *value == low && low == high { 0.5 } else { ((value - low) / (high - low)) as f32 };
    Ok(scalars.iter().map(share).collect())
}

/// Linear colours for scalars, from a map of two or more RGBA bytes.
#[pyfunction]
pub fn scalar_colors<'py>(
    py: Python<'py>,
    scalars: PyBackedBytes,
    map: PyBackedBytes,
    limits: Option<[f64; 2]>,
) -> PyResult<Bound<'py, PyBytes>> {
    let colors: Vec<[f32; 4]> = engine::run(py, None, move |_| {
        let linear = |color: &[u8; 4]| Vec4::from(Color(color.map(|byte| f32::from(byte) / 255.0)).linear());
        let (stops, unknown): (Vec<_>, _) = (map.as_chunks().0.iter().map(linear).collect(), linear(&UNKNOWN));
        let color = |share: f32| {
            let place = share.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
            let below = (place as usize).min(stops.len() - 2);
            if share.is_nan() { unknown } else { stops[below].lerp(stops[below + 1], place - below as f32) }.to_array()
        };
        Ok(shares(&scalars, limits)?.into_par_iter().with_min_len(8 * CHUNK).map(color).collect())
    })?;
    Ok(PyBytes::new(py, cast_slice(&colors)))
}

/// The same as coordinates into a texture, so that a triangle shows every colour between those of its corners.
#[pyfunction]
pub fn scalar_uvs<'py>(
    py: Python<'py>,
    scalars: &[u8],
    map: &[u8],
    limits: Option<[f64; 2]>,
) -> PyResult<(Bound<'py, PyBytes>, Image)> {
    /// Far enough beyond the limits for a contour to stay in its place, and near enough for exact coordinates.
    const REACH: f32 = 64.0;
    let (stops, shares) = (map.as_chunks().0, shares(scalars, limits).map_err(crate::error::raise)?);
    let width = stops.len() as f32;
    // The map is the top row, and the colour of unknown values the bottom one.
    let uv = |share: f32| match share.is_nan() {
        true => [0.5, 1.0],
        false => [(0.5 + share.clamp(-REACH, REACH) * (width - 1.0)) / width, 0.0],
    };
    let image = pellucid::Image::new([stops.len() as u32, 2], [stops, &vec![UNKNOWN; stops.len()]].concat());
    let image =
        image.ok_or_else(|| wrong("cmap", format!("there may be at most {} colours", pellucid::Image::MAX_SIDE)))?;
    Ok((PyBytes::new(py, cast_slice(&shares.into_iter().map(uv).collect::<Vec<_>>())), Image(Arc::new(image))))
}
