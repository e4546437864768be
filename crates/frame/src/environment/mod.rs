//! Light from all around.

mod diffuse;
mod panorama;
mod specular;

use std::sync::Arc;

use glam::Mat3;

use self::panorama::Panorama;
use crate::mips::MipChain;

/// Light from all around.
#[derive(Clone, Debug)]
pub enum Environment {
    /// The same linear radiance from every direction.
    Uniform([f32; 3]),
    /// Soft boxes in a grey room that turns with the camera.
    Studio,
    /// A photographed or painted surrounding, and the rotation that turns world directions into its own.
    Map(Arc<EnvironmentMap>, Mat3),
}

/// A surrounding, blurred in advance for matte surfaces and for each roughness.
#[derive(Debug)]
pub struct EnvironmentMap {
    /// What a white matte surface with unit normal (x, y, z) shows: the coefficients of
    /// 1, x, y, z, xy, yz, zx, x² - z² and y².
    pub diffuse: [[f32; 3]; 9],
    /// Level k of n is the reflection at roughness k / (n - 1). A channel holds the square root of radiance over `peak`.
    ///
    /// The map is octahedral: for a direction d scaled so that |x| + |y| + |z| = 1, the point p is (x, z) if y ≥ 0 and
    /// ((1 - |z|) sign x, (1 - |x|) sign z) otherwise, and the texture coordinates are p / 2 + 1/2.
    /// Aprons hold the texels across the fold. The sides stop halving at 32: read them from the levels.
    pub specular: MipChain,
    /// The radiance of a full channel in `specular`.
    pub peak: f32,
}

impl EnvironmentMap {
    /// Blurs a latitude-longitude picture of linear radiance, whose top row is +Y and whose middle is +X, with +Z a
    /// quarter of the width to its right. Values that are negative or not finite count as 0.
    ///
    /// `None` if a side is 0, or if the pixels do not fill the size.
    pub fn from_equirectangular(size: [u32; 2], radiance: &[[f32; 3]]) -> Option<Self> {
        let size = size.map(|side| side as usize);
        (!radiance.is_empty() && size[0].checked_mul(size[1]) == Some(radiance.len())).then(|| {
            let panorama = Panorama::new(size, radiance);
            let (specular, peak) = specular::blur(&panorama);
            Self { diffuse: diffuse::fit(&panorama), specular, peak }
        })
    }
}
