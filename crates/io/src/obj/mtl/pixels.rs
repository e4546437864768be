//! MTL's grey textures, moved into the channels that a material reads. `None` means that the image serves as it is.

use glam::Vec3;
use pellucid_frame::Image;
use rayon::prelude::*;

/// How far white stands above black in a bump map, as a share of the texture's width.
const BUMP_HEIGHT: f32 = 1.0 / 256.0;

/// Opacity in alpha: from the channel asked for, else the image's own alpha if it has any, else its brightness.
pub(super) fn opacity(image: &Image, channel: Option<usize>) -> Option<Image> {
    if image.is_translucent() && matches!(channel, None | Some(3)) {
        return None;
    }
    paint(image.size(), |x, y| [255, 255, 255, scalar(image, channel, x, y)])
}

/// Normals from heights, unless the image already holds normals: those average near (128, 128, 255).
pub(super) fn normals(image: &Image, channel: Option<usize>) -> Option<Image> {
    let sample = image.texels().iter().step_by((image.texels().len() / 1024) | 1);
    let sum: Vec3 = sample.clone().map(|&[r, g, b, _]| Vec3::new(r.into(), g.into(), b.into())).sum();
    let mean = sum / sample.count() as f32;
    if mean.z > mean.x.max(mean.y) + 40.0 {
        return None;
    }
    let [width, height] = image.size();
    let level = |x: u32, y: u32| f32::from(scalar(image, channel, x % width, y % height)) / 255.0;
    let steepness = BUMP_HEIGHT * width as f32 / 2.0;
    paint(image.size(), |x, y| {
        let (right, up) = (level(x + 1, y) - level(x + width - 1, y), level(x, y + height - 1) - level(x, y + 1));
        let normal = Vec3::new(-right * steepness, -up * steepness, 1.0).normalize();
        (normal * 127.5 + 128.0).extend(255.0).to_array().map(|c| c as u8)
    })
}

/// Roughness in green and metalness in blue. One that is left out is full, so that its factor alone counts.
pub(super) fn roughness_and_metal(size: [u32; 2], sources: [Option<(&Image, Option<usize>)>; 2]) -> Option<Image> {
    paint(size, |x, y| {
        let [roughness, metal] = sources.map(|source| {
            source.map_or(255, |(image, channel)| {
                scalar(image, channel, x * image.size()[0] / size[0], y * image.size()[1] / size[1])
            })
        });
        [255, roughness, metal, 255]
    })
}

fn scalar(image: &Image, channel: Option<usize>, x: u32, y: u32) -> u8 {
    let texel = image.texels()[(y * image.size()[0] + x) as usize];
    let [r, g, b, _] = texel.map(u32::from);
    channel.map_or(((54 * r + 183 * g + 19 * b + 128) >> 8) as u8, |channel| texel[channel])
}

fn paint([width, height]: [u32; 2], texel: impl Fn(u32, u32) -> [u8; 4] + Sync) -> Option<Image> {
    let places = (0..width * height).into_par_iter().with_min_len(crate::geometry::CHUNK);
    Image::new([width, height], places.map(|k| texel(k % width, k / width)).collect())
}
