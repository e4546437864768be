//! Everything that one picture needs.

use std::sync::Arc;

use glam::{DAffine3, DVec4};

use crate::{BlendSpace, Compare, Environment, Image, Light, Material, Mesh, State, View};

/// The most pixels along either side of a picture.
pub const MAX_PICTURE_SIDE: u32 = 32768;
/// The most section planes in a frame.
pub const MAX_SECTION_PLANES: usize = 8;

/// Samples for each pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are the counts")]
pub enum Samples {
    One = 1,
    #[default]
    Four = 4,
    Eight = 8,
    Sixteen = 16,
}

impl Samples {
    /// The standard sample positions, in sixteenths of a pixel right and down from its centre.
    #[rustfmt::skip]
    pub const fn offsets(self) -> &'static [[i32; 2]] {
        match self {
            Self::One => &[[0, 0]],
            Self::Four => &[[-2, -6], [6, -2], [-6, 2], [2, 6]],
            Self::Eight => &[[1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7]],
            Self::Sixteen => &[
                [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
                [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
            ],
        }
    }
}

/// The order in which fragments reach a sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// Draws that do not blend go first, in turn. The fragments of the others are tested against the depth that
    /// leaves, never write it, and blend from far to near; of tied ones the later is on top.
    #[default]
    Exact,
    /// As `Exact`, but blended fragments go by the distance from the eye to the centre of their primitive.
    FaceCenters,
    /// Plain OpenGL: each draw in turn, with exactly its own state.
    Listed,
}

/// What happens to lit colours that are too bright to show. Unlit colours never change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ToneCurve {
    /// Khronos PBR Neutral, applied to each lit fragment before it blends.
    #[default]
    Neutral,
    /// Nothing: they clip when the picture is encoded.
    None,
}

/// One mesh with one material in one place.
#[derive(Clone, Debug)]
pub struct Draw {
    /// The geometry.
    pub mesh: Arc<Mesh>,
    /// The look. Its state and width are not read: the fields here hold what applies.
    pub material: Arc<Material>,
    /// From the mesh's space to the world.
    pub transform: DAffine3,
    /// The state that applies.
    pub state: State,
    /// Multiplies alpha after the alpha test and [`Material::solid`].
    pub opacity: f32,
    /// The width of lines and points in pixels. Points are squares, and lines are rectangles.
    pub width: f32,
    /// Moves lines and points towards the eye by this many pixels, so that edges show on their own surface.
    pub lift: f32,
    /// What the id output shows for it; above 0.
    pub id: u32,
}

impl Draw {
    /// A draw with its material's own state.
    pub fn new(mesh: Arc<Mesh>, material: Arc<Material>, transform: DAffine3, id: u32) -> Self {
        let Material { alpha_test, depth, cull, width, .. } = *material;
        let state = State { blend: material.blend_on(&mesh), alpha_test, depth, cull };
        Self { mesh, material, transform, state, opacity: 1.0, width: width.unwrap_or(1.0), lift: 0.0, id }
    }
}

/// One picture, ready for a back end.
#[derive(Clone, Debug)]
pub struct Frame {
    /// Width and height, each from 1 to [`MAX_PICTURE_SIDE`].
    pub size: [u32; 2],
    /// Samples for each pixel.
    pub samples: Samples,
    /// The camera.
    pub view: View,
    /// What to draw, in scene order.
    pub draws: Vec<Draw>,
    /// The order in which fragments reach a sample.
    pub order: Order,
    /// The numbers that blending works on.
    pub blend_space: BlendSpace,
    /// Linear, with straight alpha. If it is opaque, so is the whole picture.
    pub background: [f32; 4],
    /// An sRGB image of the picture's size, laid over `background` behind everything else.
    pub backdrop: Option<Arc<Image>>,
    /// The window depth that every sample starts with.
    pub clear_depth: f32,
    /// Leaves out OpenGL's texture faults (dark fringes, cut-outs that thin with distance) unless this is set.
    pub plain_textures: bool,
    /// Only points where `plane.dot(point.extend(1.0)) >= 0.0` for every plane are drawn.
    pub section_planes: Vec<DVec4>,
    /// Punctual lights.
    pub lights: Vec<Light>,
    /// Light from all around.
    pub environment: Environment,
    /// Multiplies lit colours before the tone curve.
    pub exposure: f32,
    /// What happens to lit colours that are too bright.
    pub tone_curve: ToneCurve,
}

impl Frame {
    /// An empty frame on opaque black, in the studio's light.
    pub fn new(size: [u32; 2], view: View) -> Self {
        Self {
            size,
            samples: Samples::default(),
            view,
            draws: Vec::new(),
            order: Order::default(),
            blend_space: BlendSpace::default(),
            background: [0.0, 0.0, 0.0, 1.0],
            backdrop: None,
            clear_depth: 1.0,
            plain_textures: false,
            section_planes: Vec::new(),
            lights: Vec::new(),
            environment: Environment::Studio,
            exposure: 1.0,
            tone_curve: ToneCurve::default(),
        }
    }

    /// Whether a draw's fragments are sorted, rather than drawn in turn.
    pub fn sorts(&self, draw: &Draw) -> bool {
        self.order != Order::Listed && !draw.state.blend.is_off()
    }

    /// The depth comparison that applies to a draw.
    pub fn depth_func(&self, draw: &Draw) -> Compare {
        let exact = self.order == Order::Exact;
        match draw.state.depth.func {
            _ if !draw.state.depth.test => Compare::Always,
            // A translucent surface that lies in an opaque one shows on it.
            Some(Compare::Less) if exact && self.sorts(draw) => Compare::Lequal,
            Some(func) => func,
            None if exact => Compare::Lequal,
            None => Compare::Less,
        }
    }

    /// Whether a draw's fragments store their depth.
    pub fn writes_depth(&self, draw: &Draw) -> bool {
        draw.state.depth.test && draw.state.depth.write && !self.sorts(draw)
    }

    /// Whether a draw's alpha counts as 1 once it has passed the alpha test.
    pub fn is_solid(&self, draw: &Draw) -> bool {
        draw.material.solid || (self.order != Order::Listed && draw.state.blend.is_off())
    }
}
