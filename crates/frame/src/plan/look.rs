//! The constants of shading: the studio, the surface and the tone curve.

/// The studio's soft boxes in view space: direction, radiance, and the irradiance over π on a surface that faces it.
pub const SOFT_BOXES: [([f32; 3], f32, f32); 2] = [([-0.5, 0.55, 0.669], 7.0, 0.54), ([0.78, 0.3, 0.5492], 1.6, 0.07)];
/// One minus the cosine of the angle from a soft box's centre to its edge.
pub const SOFT_BOX_SIZE: f32 = 0.075;
/// The radiance of the studio's floor, and of its walls and ceiling.
pub const FLOOR: f32 = 0.24;
pub const WALLS: f32 = 0.56;
/// The room is this much brighter behind the camera, and darker ahead, which keeps outlines clear of the background.
pub const GLOW: f32 = 0.14;
/// A wide light reaches a little way round the edge of the shadow.
pub const WRAP: f32 = 0.15;

/// Below this a highlight is narrower than floats can resolve.
pub const SMOOTHEST: f32 = 0.045;
/// What a clear coat reflects head on.
pub const COAT_REFLECTANCE: f32 = 0.04;

/// Of Khronos PBR Neutral.
pub const KNEE: f32 = 0.76;
pub const DESATURATION: f32 = 0.15;

/// The spread of the corners across a triangle 0.4 pixels thick, in square subpixels. A thinner one's slopes are damped.
pub const THIN: f32 = 7000.0;
