//! What a back end can tell about a frame besides its colours.

/// The nearest surface at the centre of each pixel, row by row. Nothing here is blended or averaged.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surfaces {
    /// Distance along the view axis; 0 where nothing is hit.
    pub depth: Vec<f32>,
    /// The unit shading normal in world space, on the side that is seen; zeros where nothing is hit.
    pub normal: Vec<[f32; 3]>,
    /// [`Draw::id`](crate::Draw::id); 0 where nothing is hit.
    pub id: Vec<u32>,
}

/// One surface along the centre of a pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Zeroable)]
pub struct Layer {
    /// Distance along the view axis.
    pub depth: f32,
    /// [`Draw::id`](crate::Draw::id).
    pub id: u32,
    /// The shaded colour in linear light, with straight alpha.
    pub color: [f32; 4],
}

/// Every surface along the centre of each pixel, nearest first, hidden ones too.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layers {
    /// Pixel `k`, counted row by row, has `layers[offsets[k]..offsets[k + 1]]`.
    pub offsets: Vec<u64>,
    /// The layers of each pixel in turn.
    pub layers: Vec<Layer>,
}

/// What became of a fragment at one sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    /// It was discarded, and the depth test never ran.
    FailedAlphaTest,
    /// It was discarded.
    FailedDepthTest,
    /// It passed both tests. All values are in the blend space.
    Blended {
        /// What the fragment's colour was multiplied by.
        source_factor: [f32; 4],
        /// What the sample held.
        destination: [f32; 4],
        /// What that was multiplied by.
        destination_factor: [f32; 4],
        /// What the sample then held.
        result: [f32; 4],
    },
}

/// One fragment at one sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ProbedFragment {
    /// Its place in [`Frame::draws`](crate::Frame::draws).
    pub draw: usize,
    /// Its triangle, line or point within the mesh.
    pub primitive: usize,
    /// Distance along the view axis.
    pub depth: f32,
    /// The shaded colour and alpha, in the blend space.
    pub color: [f32; 4],
    /// What became of it.
    pub fate: Fate,
}

/// The history of one sample.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProbedSample {
    /// What it held before any fragment, in the blend space and multiplied by alpha.
    pub background: [f32; 4],
    /// The fragments that covered it, in the order in which they were dealt with.
    pub fragments: Vec<ProbedFragment>,
    /// What it held at the end.
    pub result: [f32; 4],
}

/// How one pixel came to be.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Probe {
    /// One for each of [`Samples::offsets`](crate::Samples::offsets).
    pub samples: Vec<ProbedSample>,
    /// The pixel as rendered: their mean, as 8-bit sRGB with straight alpha.
    pub pixel: [u8; 4],
}
