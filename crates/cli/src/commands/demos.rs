use std::path::PathBuf;

use pellucid::{DEMOS, Demo, Result};

use super::table;

/// List the built-in scenes, or write one out to start from
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  pellucid demos
  pellucid demos windows
  pellucid demos windows -o my-scene
  pellucid render my-scene/windows.toml -o windows.png")]
pub struct Demos {
    /// The scene to print or write out
    name: Option<String>,
    /// Write NAME.toml and its textures into this folder. Nothing is overwritten
    #[arg(short, long, value_name = "FOLDER", requires = "name")]
    output: Option<PathBuf>,
}

impl Demos {
    pub fn run(&self) -> Result<String> {
        let Some(name) = &self.name else {
            return Ok(table("", b"<<", DEMOS.iter().map(|demo| [format!("demo:{}", demo.name), demo.summary.into()])));
        };
        let demo = Demo::find(name)?;
        Ok(match &self.output {
            Some(folder) => demo.write_to(folder)?.iter().map(|file| format!("{}\n", file.display())).collect(),
            None => demo.text.into(),
        })
    }
}
