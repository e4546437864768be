//! The commands, and the arguments that several of them share.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use pellucid::{Channel, LoadOptions, Loaded, Output, OutputOptions, Renderer, Result, Show};

use crate::commands::{Batch, Bench, Compare, Demos, Info, Probe, Render};
use crate::terminal;

/// Renders 3D models with every transparent fragment in its exact order, on the CPU
#[derive(Debug, Parser)]
#[command(name = "pellucid", bin_name = "pellucid", version, max_term_width = 120, args_override_self = true)]
#[command(after_help = "\
Examples:
  pellucid render demo:crossing -o crossing.png
  pellucid render model.glb --opacity 0.3 -o inside.png
  pellucid render model.glb --turntable -o spin.gif
  pellucid compare demo:crossing -o methods.png
  pellucid render --help")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    Render(Render),
    Batch(Batch),
    #[cfg(feature = "viewer")]
    View(crate::commands::View),
    Compare(Compare),
    Probe(Probe),
    Info(Info),
    Bench(Bench),
    Demos(Demos),
}

impl Command {
    /// Does the work, and gives what belongs on standard output.
    pub fn run(&self) -> Result<String> {
        match self {
            Self::Render(render) => render.run(),
            Self::Batch(batch) => batch.run(),
            #[cfg(feature = "viewer")]
            Self::View(view) => view.run(),
            Self::Compare(compare) => compare.run(),
            Self::Probe(probe) => probe.run(),
            Self::Info(info) => info.run(),
            Self::Bench(bench) => bench.run(),
            Self::Demos(demos) => demos.run(),
        }
    }

    /// The inputs by name, for a message about the scene that they make.
    pub fn subject(&self) -> String {
        match self {
            Self::Render(Render { inputs, .. })
            | Self::Batch(Batch { inputs, .. })
            | Self::Compare(Compare { inputs, .. })
            | Self::Probe(Probe { inputs, .. })
            | Self::Info(Info { inputs, .. })
            | Self::Bench(Bench { inputs, .. }) => inputs.names(),
            #[cfg(feature = "viewer")]
            Self::View(view) => view.inputs.names(),
            Self::Demos(_) => "demos".into(),
        }
    }
}

#[derive(Debug, Args)]
pub struct Inputs {
    /// glTF, GLB, OBJ, STL, PLY or TOML scene files, or demo:NAME. Several make one scene
    #[arg(value_name = "INPUT", required = true)]
    pub paths: Vec<PathBuf>,
    /// A folder from which the inputs may read, besides their own
    #[arg(long, value_name = "FOLDER", help_heading = "Loading")]
    root: Option<PathBuf>,
    /// The glTF scene, by its name or its number from 0 (default: the file's choice)
    #[arg(long, value_name = "NAME", help_heading = "Loading")]
    scene: Option<String>,
    /// The glTF material variant, by its name or its number from 0
    #[arg(long, value_name = "NAME", help_heading = "Loading")]
    variant: Option<String>,
}

impl Inputs {
    fn names(&self) -> String {
        self.paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ")
    }

    /// Loads them into one scene, and shows the warnings.
    pub fn load(&self, renderer: &Renderer) -> Result<Loaded> {
        terminal::warn_if_emulated(renderer);
        renderer.load_all(&self.paths, &self.options()).inspect(|loaded| terminal::warn(&loaded.warnings))
    }

    pub fn options(&self) -> LoadOptions {
        LoadOptions { root: self.root.clone(), scene: self.scene.clone(), variant: self.variant.clone() }
    }
}

#[derive(Debug, Args)]
pub struct Contents {
    /// What the picture is of (default: color). An EXR file holds the values themselves
    #[arg(long, value_name = "WHAT", help_heading = "Output", ignore_case = true)]
    show: Option<Show>,
    /// What else to write for each frame, beside its picture NAME.png, with commas between
    #[arg(long, value_name = "LIST", help_heading = "Output", ignore_case = true, value_delimiter = ',')]
    outputs: Vec<Channel>,
    /// The least alpha at which a surface counts for depth, normal and id (default: 0.01)
    #[arg(long, value_name = "A", help_heading = "Output", allow_negative_numbers = true)]
    alpha_threshold: Option<f32>,
}

impl Contents {
    /// An output with these contents.
    pub fn fill(&self, output: Output) -> Output {
        let alpha_threshold = self.alpha_threshold.unwrap_or(output.alpha_threshold);
        Output { show: self.show.unwrap_or_default(), beside: self.outputs.clone(), alpha_threshold, ..output }
    }
}

#[derive(Debug, Args)]
pub struct Encoding {
    /// Bits a channel in a PNG or APNG file (default: 8)
    #[arg(long, value_name = "BITS", help_heading = "Output")]
    #[arg(value_parser = PossibleValuesParser::new(["8", "16"]).map(|bits| bits == "16"))]
    bit_depth: Option<bool>,
    /// The quality of a JPEG file, from 1 to 100 (default: 92)
    #[arg(long, value_name = "N", help_heading = "Output", value_parser = clap::value_parser!(u8).range(1..=100))]
    quality: Option<u8>,
}

impl Encoding {
    /// An output that spares the inputs.
    pub fn output(&self, path: impl Into<PathBuf>, inputs: &Inputs) -> Output {
        let usual = OutputOptions::default();
        let (sixteen_bit, quality) = (self.bit_depth == Some(true), self.quality.unwrap_or(usual.quality));
        Output { encoding: OutputOptions { sixteen_bit, quality, ..usual }, ..Output::new(path) }.sparing(&inputs.paths)
    }
}
