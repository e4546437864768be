//! Every render option, declared once for flags, scene files, the schema and keywords.

mod check;
pub(crate) mod document;
#[cfg(feature = "clap")]
mod flags;
mod kinds;
mod state;
pub(crate) mod value;
mod written;

use std::path::PathBuf;
use std::sync::Arc;

use glam::DVec3;
use pellucid_frame::{AlphaTest, Blend, BlendSpace, Cull, DepthState, EnvironmentMap, Image, Samples, ToneCurve};

pub use self::check::{MAX_FRAMES, MAX_PIXELS};
use self::document::Slot;
#[cfg(feature = "clap")]
use self::flags::Shape;
pub use self::kinds::{Backend, Offset, Rule, Section, Side, Surroundings, Transparency};
pub use self::state::StateNames;
pub use self::value::plain_name;
use self::written::Given;
pub use self::written::toml_string;
use crate::{Calibrated, Color};

/// Takes headings, each with its options as `name: Slot<Type> = "PLACEHOLDER"`.
macro_rules! options {
    ($($heading:literal { $($(#[doc = $doc:literal])+ $name:ident: $slot:ident<$kind:ty> = $placeholder:literal,)+ })+) => {
        /// How a scene is drawn. An option that is left out comes from the scene, or else has its default.
        #[derive(Clone, Debug, Default, serde::Deserialize)]
        #[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        pub struct RenderOptions {
            $($(
                $(#[doc = $doc])+
                #[serde(deserialize_with = "Slot::read")]
                #[cfg_attr(feature = "clap", arg(long, help_heading = $heading, takes = $placeholder))]
                #[cfg_attr(feature = "clap", arg(value_parser = flags::Parser::<$kind>(std::marker::PhantomData)))]
                pub $name: $slot<$kind>,
            )+)+
            /// A camera given by its matrices, in place of every camera option but `near` and `far`.
            #[serde(skip)]
            #[cfg_attr(feature = "clap", arg(skip))]
            pub calibrated: Option<Calibrated>,
            /// The panorama that `environment` names, once the caller has loaded it.
            #[serde(skip)]
            #[cfg_attr(feature = "clap", arg(skip))]
            pub environment_map: Option<Arc<EnvironmentMap>>,
            /// The picture that `backdrop` names, once the caller has loaded it. It may have any size.
            #[serde(skip)]
            #[cfg_attr(feature = "clap", arg(skip))]
            pub backdrop_image: Option<Arc<Image>>,
        }

        impl RenderOptions {
            /// Whether the option with a flag's name has a value.
            pub fn is_given(&self, option: &str) -> bool {
                let field = option.replace('-', "_");
                $($((field == stringify!($name) && self.$name.is_given()))||+)||+
            }

            fn given(&self) -> Vec<Given> {
                let given = [$($(self.$name.is_given().then(|| Given {
                    name: stringify!($name).replace('_', "-"),
                    texts: self.$name.texts(),
                    schema: <$slot<$kind> as Slot>::schema(),
                }),)+)+];
                given.into_iter().flatten().collect()
            }

            fn each_over(&self, base: &Self) -> Self {
                Self {
                    $($($name: Slot::over(&self.$name, &base.$name),)+)+
                    calibrated: self.calibrated.or(base.calibrated),
                    environment_map: self.environment_map.clone().or_else(|| base.environment_map.clone()),
                    backdrop_image: self.backdrop_image.clone().or_else(|| base.backdrop_image.clone()),
                }
            }
        }

        /// Loaded pictures are equal if they are one and the same.
        impl PartialEq for RenderOptions {
            fn eq(&self, other: &Self) -> bool {
                let pictures = |of: &Self| {
                    (of.environment_map.as_ref().map(Arc::as_ptr), of.backdrop_image.as_ref().map(Arc::as_ptr))
                };
                $($(self.$name == other.$name &&)+)+ self.calibrated == other.calibrated && pictures(self) == pictures(other)
            }
        }

        impl schemars::JsonSchema for RenderOptions {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                "RenderOptions".into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                let mut properties = std::collections::BTreeMap::new();
                $($(
                    let mut schema = <$slot<$kind> as Slot>::schema();
                    schema.insert("description".into(), concat!($($doc),+).trim().into());
                    properties.insert(stringify!($name).replace('_', "-"), schema);
                )+)+
                schemars::json_schema!({ "type": "object", "properties": properties, "additionalProperties": false })
            }
        }
    };
}

options! {
    "Picture" {
        /// Width and height in pixels (default: 1280x720, or the backdrop's)
        size: Option<[u32; 2]> = "WxH",
        /// #rrggbb, #rrggbbaa, a CSS name, numbers from 0 to 1, or transparent (default: white; grey behind unlit white)
        background: Option<Color> = "COLOUR",
        /// A picture behind the scene, scaled to cover the frame
        backdrop: Option<PathBuf> = "FILE",
        /// Samples for each pixel (default: 4)
        samples: Option<Samples> = "N",
    }
    "Camera" {
        /// Where the camera is (default: the file's first camera, else where it frames everything)
        eye: Option<DVec3> = "X,Y,Z",
        /// What the camera looks at (default: the middle of the scene)
        target: Option<DVec3> = "X,Y,Z",
        /// The direction that is up: numbers, or an axis such as z or -y (default: y, and z for STL)
        up: Option<DVec3> = "X,Y,Z",
        /// Frame everything from this side, whatever cameras the file has
        view: Option<Side> = "SIDE",
        /// Look through one of the file's cameras, by its name or its number from 0
        camera: Option<String> = "NAME",
        /// The vertical field of view in degrees (default: 30)
        fov: Option<f64> = "DEG",
        /// Draw without perspective
        orthographic: Option<bool> = "BOOL",
        /// Draw without perspective, seeing this many scene units from top to bottom
        height: Option<f64> = "UNITS",
        /// Magnify the picture about its middle (default: 1)
        zoom: Option<f64> = "FACTOR",
        /// The nearest distance drawn (default: fitted to the scene)
        near: Option<f64> = "N",
        /// The farthest distance drawn (default: fitted to the scene)
        far: Option<f64> = "N",
    }
    "Transparency" {
        /// Multiply every material's alpha, opaque ones too, and show their back faces
        opacity: Option<f64> = "A",
        /// How translucent surfaces are put in order (default: exact)
        transparency: Option<Transparency> = "METHOD",
        /// Blend in linear light, or in srgb as a classic 8-bit framebuffer does (default: linear)
        blend_space: Option<BlendSpace> = "SPACE",
        /// The depth that every sample starts with, from 0 to 1 (default: 1)
        clear_depth: Option<f64> = "DEPTH",
    }
    "Light" {
        /// Show colours without lighting
        unlit: Option<bool> = "BOOL",
        /// Light from all around: studio, none, or an HDR or EXR panorama (default: studio if the scene has no lights)
        environment: Option<Surroundings> = "FILE",
        /// Turn the panorama about the up axis
        environment_rotation: Option<f64> = "DEG",
        /// Even light from all around, in place of the studio
        ambient: Option<Color> = "COLOUR",
        /// Multiply the light that lit surfaces show (default: 1, or less under very bright lights)
        exposure: Option<f64> = "FACTOR",
        /// What happens to lit colours that are too bright to show (default: neutral)
        tone_curve: Option<ToneCurve> = "CURVE",
    }
    "Figures" {
        /// Leave out the parts with a name, in which * is any text and ? any character
        hide: Vec<String> = "PATTERN",
        /// Leave out all but these parts
        only: Vec<String> = "PATTERN",
        /// Whether some parts are drawn, whatever hide and only say
        part_visible: Vec<Rule<bool>> = "PATTERN=BOOL",
        /// The opacity of some parts, in place of the overall one
        part_opacity: Vec<Rule<f64>> = "PATTERN=A",
        /// The colour of some parts
        part_color: Vec<Rule<Color>> = "PATTERN=COLOUR",
        /// Give each part a colour of its own
        distinct_colors: Option<bool> = "BOOL",
        /// Cut away one side of a plane: x, -z, y=1.5, y=25%, or a normal as in 1,1,0=50%
        section: Vec<Section> = "PLANE",
        /// Fill the cuts through closed surfaces, so that they look solid
        caps: Option<bool> = "BOOL",
        /// Draw silhouettes and open borders
        outline: Option<bool> = "BOOL",
        /// Draw creases and open borders
        edges: Option<bool> = "BOOL",
        /// Shade meshes that have no normals smoothly between their creases
        smooth: Option<bool> = "BOOL",
        /// The least bend between two faces that is a crease (default: 30)
        crease_angle: Option<f64> = "DEG",
        /// The colour of outlines and edges (default: dark, or light on a dark background)
        edge_color: Option<Color> = "COLOUR",
        /// The width of lines, outlines and edges in pixels (default: 1.5)
        line_width: Option<f64> = "PIXELS",
        /// The side of points in pixels (default: 3)
        point_size: Option<f64> = "PIXELS",
    }
    "State" {
        /// How some parts blend: off, over, premultiplied, add, multiply, or factors as in src-alpha,one
        part_blend: Vec<Rule<Blend>> = "PATTERN=BLEND",
        /// The alpha test of some parts: off, or a comparison and a value as in greater,0.5
        part_alpha_test: Vec<Rule<Option<AlphaTest>>> = "PATTERN=TEST",
        /// The depth state of some parts: on or off, a comparison, and write or no-write, as in lequal,no-write
        part_depth: Vec<Rule<DepthState>> = "PATTERN=STATE",
        /// Which faces of some parts are left out: none, back or front
        part_cull: Vec<Rule<Cull>> = "PATTERN=FACES",
    }
    "Animation" {
        /// The time of the first frame in seconds (default: 0)
        time: Option<f64> = "T",
        /// The number of frames (default: 1)
        frames: Option<u32> = "N",
        /// Frames for each second (default: 30)
        fps: Option<f64> = "N",
        /// Turn the eye once about the up axis over the frames
        turntable: Option<bool> = "BOOL",
        /// The animation that plays, by its name or its number from 0, or none (default: the first)
        clip: Option<String> = "NAME",
    }
    "Execution" {
        /// What draws the frames (default: cpu)
        backend: Option<Backend> = "NAME",
        /// The number of threads (default: one for each core)
        threads: Option<u32> = "N",
    }
}

impl RenderOptions {
    /// These options, with those that they leave out taken from `base`. Lists add to the base's.
    ///
    /// An option also displaces those that it contradicts: `fov` the base's `height`, `view` its `eye`, and so on.
    pub fn over(&self, base: &Self) -> Self {
        let mut base = base.clone();
        if self.camera.is_some() || self.view.is_some() {
            (base.eye, base.target, base.view, base.camera, base.calibrated) = (None, None, None, None, None);
            base.orthographic = base.height.take().map(|_| true).or(base.orthographic);
            (base.near, base.far) = (None, None);
        }
        if self.camera.is_some() {
            (base.up, base.fov, base.orthographic) = (None, None, None);
        }
        if self.eye.is_some() {
            base.view = None;
        }
        if self.fov.is_some() || self.orthographic == Some(false) {
            (base.height, base.orthographic) = (None, None);
        }
        if self.height.is_some() {
            (base.fov, base.orthographic) = (None, None);
        }
        if self.environment.is_some() {
            base.environment_map = None;
        }
        if self.backdrop.is_some() {
            base.backdrop_image = None;
        }
        self.each_over(&base)
    }

    /// Leaves out every rule about parts, `hide` and `only` among them, whose pattern fails a test.
    pub fn retain_rules(&mut self, keep: impl Fn(&str) -> bool) {
        self.hide.retain(|pattern| keep(pattern));
        self.only.retain(|pattern| keep(pattern));
        self.part_visible.retain(|rule| keep(&rule.pattern));
        self.part_opacity.retain(|rule| keep(&rule.pattern));
        self.part_color.retain(|rule| keep(&rule.pattern));
        self.part_blend.retain(|rule| keep(&rule.pattern));
        self.part_alpha_test.retain(|rule| keep(&rule.pattern));
        self.part_depth.retain(|rule| keep(&rule.pattern));
        self.part_cull.retain(|rule| keep(&rule.pattern));
    }

    /// The paths of the files that the options name, for a scene file to resolve against its folder.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let panorama = match &mut self.environment {
            Some(Surroundings::File(path)) => Some(path),
            _ => None,
        };
        self.backdrop.iter_mut().chain(panorama)
    }
}
