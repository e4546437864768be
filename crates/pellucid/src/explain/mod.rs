//! A probed pixel in the scene's own names.

mod text;

use pellucid_core::{Scene, StateNames};
use pellucid_frame::{BlendFunction, Fate, Frame, Probe, ProbedFragment, Topology};
use serde::Serialize;

/// How one pixel gets its colour; see [`Shot::probe`](crate::Shot::probe). It displays as a report.
///
/// All colours but [`Explanation::color`] are in the blend space.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Explanation {
    /// Its column and row.
    pub pixel: [u32; 2],
    /// `linear` or `srgb`.
    pub blend_space: String,
    /// What happened at its samples. Those with the same history share one.
    pub histories: Vec<History>,
    /// The mean of the samples' results.
    pub mean: [f32; 4],
    /// The pixel as rendered, in 8-bit sRGB with straight alpha.
    pub color: [u8; 4],
}

/// What happened at one or more samples.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct History {
    /// Which samples, counted from 0.
    pub samples: Vec<usize>,
    /// What they held at first, multiplied by alpha.
    pub background: [f32; 4],
    /// What covered them, in the order in which it was dealt with.
    pub fragments: Vec<Fragment>,
    /// What they held at the end.
    pub result: [f32; 4],
}

/// One surface at a sample.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fragment {
    /// The name of its part, which may be empty.
    pub object: String,
    /// The id of its part.
    pub id: u32,
    /// The name of its material, which may be empty.
    pub material: String,
    /// `triangle`, `line` or `point`.
    pub kind: &'static str,
    /// Which of those it belongs to within the mesh, counted from 0.
    pub primitive: usize,
    /// Its distance along the view axis, at the first of the history's samples.
    pub depth: f32,
    /// Its shaded colour and alpha.
    pub color: [f32; 4],
    /// The alpha test, if it has one.
    pub alpha_test: Option<Test>,
    /// The depth test, if that is on and was reached.
    pub depth_test: Option<Test>,
    /// How it blended, if it passed both.
    pub blend: Option<Arithmetic>,
}

/// A test that a fragment met.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Test {
    /// The comparison, as a scene file names it.
    pub func: String,
    /// What it was compared with: the alpha test's reference, or the depth of the last fragment that wrote its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<f32>,
    /// Whether the fragment went on.
    pub passed: bool,
}

/// How a fragment combined with what its sample held.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Arithmetic {
    /// The source factor, destination factor and equation for colour, as a scene file names them.
    pub color_function: [String; 3],
    /// The same for alpha.
    pub alpha_function: [String; 3],
    /// Whether it is glass, whose factors come from its material rather than from the functions.
    pub glass: bool,
    /// What the fragment's colour was multiplied by.
    pub source_factor: [f32; 4],
    /// What the sample held.
    pub destination: [f32; 4],
    /// What that was multiplied by.
    pub destination_factor: [f32; 4],
    /// What the sample then held.
    pub result: [f32; 4],
}

impl Explanation {
    pub(crate) fn new(scene: &Scene, frame: &Frame, pixel: [u32; 2], probe: &Probe) -> Self {
        let mut histories: Vec<History> = Vec::new();
        for (index, sample) in probe.samples.iter().enumerate() {
            // A sloping surface is at another depth at each sample, which changes nothing else.
            let same = |history: &&mut History| {
                let (ours, theirs) = (&sample.fragments, &probe.samples[history.samples[0]].fragments);
                let alike = |(a, b): (&ProbedFragment, &ProbedFragment)| ProbedFragment { depth: b.depth, ..*a } == *b;
                ours.len() == theirs.len() && ours.iter().zip(theirs).all(alike)
            };
            match histories.iter_mut().find(same) {
                Some(history) => history.samples.push(index),
                None => histories.push(History {
                    samples: vec![index],
                    background: sample.background,
                    fragments: Fragment::all(scene, frame, &sample.fragments),
                    result: sample.result,
                }),
            }
        }
        let sum: glam::Vec4 = probe.samples.iter().map(|sample| glam::Vec4::from(sample.result)).sum();
        let mean = (sum / probe.samples.len() as f32).into();
        Self { pixel, blend_space: name(frame.blend_space), histories, mean, color: probe.pixel }
    }
}

impl Fragment {
    /// Whether it passed its tests and is not all but clear.
    pub fn is_seen(&self) -> bool {
        self.blend.is_some() && self.color[3] >= crate::Output::ALPHA_THRESHOLD
    }

    fn all(scene: &Scene, frame: &Frame, probed: &[ProbedFragment]) -> Vec<Self> {
        let mut stored_depth = None;
        let named = probed.iter().map(|probed| {
            let fragment = Self::new(scene, frame, probed, stored_depth);
            if fragment.blend.is_some() && frame.writes_depth(&frame.draws[probed.draw]) {
                stored_depth = Some(probed.depth);
            }
            fragment
        });
        named.collect()
    }

    fn new(scene: &Scene, frame: &Frame, probed: &ProbedFragment, stored_depth: Option<f32>) -> Self {
        let draw = &frame.draws[probed.draw];
        let (state, kept) = (draw.state, probed.fate != Fate::FailedAlphaTest);
        let names =
            |function: BlendFunction| [name(function.source), name(function.destination), name(function.equation)];
        let blend = match probed.fate {
            Fate::Blended { source_factor, destination, destination_factor, result } => Some(Arithmetic {
                color_function: names(state.blend.color),
                alpha_function: names(state.blend.alpha),
                glass: draw.material.is_glass(),
                source_factor,
                destination,
                destination_factor,
                result,
            }),
            Fate::FailedAlphaTest | Fate::FailedDepthTest => None,
        };
        let depth_test = || Test { func: name(frame.depth_func(draw)), value: stored_depth, passed: blend.is_some() };
        Self {
            object: scene.name_of(draw.id).unwrap_or_default().to_owned(),
            id: draw.id,
            material: draw.material.name.clone(),
            kind: match draw.mesh.topology() {
                Topology::Triangles => "triangle",
                Topology::Lines => "line",
                Topology::Points => "point",
            },
            primitive: probed.primitive,
            depth: probed.depth,
            color: probed.color,
            alpha_test: state.alpha_test.map(|test| Test {
                func: name(test.func),
                value: Some(test.value),
                passed: kept,
            }),
            depth_test: (kept && state.depth.test).then(depth_test),
            blend,
        }
    }
}

fn name(value: impl StateNames) -> String {
    value.name().unwrap_or_default().into()
}
