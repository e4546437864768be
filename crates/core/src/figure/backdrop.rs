//! Scales a picture to cover the frame.

use std::sync::Arc;

use glam::Vec4;
use pellucid_frame::Image;
use rayon::prelude::*;

use crate::Error;

/// The middle of an image, scaled evenly to fill `size`. An image of that size is left exactly as it is.
pub(crate) fn cover(image: &Arc<Image>, size: [u32; 2]) -> Result<Arc<Image>, Error> {
    let source = image.size();
    if source == size {
        return Ok(image.clone());
    }
    let too_large = || Error::option("size", format!("with a backdrop, a side can be at most {}", Image::MAX_SIDE));
    if size.iter().any(|side| *side > Image::MAX_SIDE) {
        return Err(too_large());
    }
    let scale = (source[0] as f32 / size[0] as f32).min(source[1] as f32 / size[1] as f32);
    let [columns, rows] = [0, 1].map(|axis| taps(source[axis], size[axis], scale));
    let mut texels = vec![[0; 4]; columns.len() * rows.len()];
    texels.par_chunks_mut(columns.len()).zip(&rows).for_each(|(line, row)| {
        // Weighting by alpha keeps the colour of clear texels from showing.
        let mut sums = vec![Vec4::ZERO; source[0] as usize];
        for &(y, weight) in row {
            for (sum, texel) in sums.iter_mut().zip(&image.texels()[y * source[0] as usize..]) {
                let texel = Vec4::from(texel.map(f32::from));
                *sum += texel.with_w(1.0) * (texel.w * weight);
            }
        }
        for (texel, column) in line.iter_mut().zip(&columns) {
            let sum: Vec4 = column.iter().map(|&(x, weight)| sums[x] * weight).sum();
            *texel = (sum / sum.w).with_w(sum.w).to_array().map(|channel| (channel + 0.5) as u8);
        }
    });
    Image::new(size, texels).map(Arc::new).ok_or_else(too_large)
}

/// For each pixel along one axis, the texels under a tent filter and their weights.
fn taps(texels: u32, pixels: u32, scale: f32) -> Vec<Vec<(usize, f32)>> {
    let radius = scale.max(1.0);
    let of_pixel = |pixel: u32| {
        let center = (pixel as f32 + 0.5 - pixels as f32 / 2.0) * scale + texels as f32 / 2.0 - 0.5;
        let range = (center - radius).ceil() as usize..=((center + radius) as usize).min(texels as usize - 1);
        let weights = range.map(move |texel| (texel, 1.0 - (texel as f32 - center).abs() / radius));
        let total: f32 = weights.clone().map(|(_, weight)| weight).sum();
        weights.map(|(texel, weight)| (texel, weight / total)).collect()
    };
    (0..pixels).map(of_pixel).collect()
}
