use std::path::PathBuf;

use pellucid::{Comparison, RenderOptions, Renderer, Result};
use serde::Serialize;

use super::{json, milliseconds, table};
use crate::arguments::{Encoding, Inputs};

/// Draw every transparency method side by side, with its errors and its time
#[derive(Debug, clap::Args)]
#[command(mut_arg("size", |flag| {
    let [width, height] = Comparison::SIZE;
    flag.help(format!("The width and height of each method's picture (default: {width}x{height})"))
}))]
#[command(mut_arg("transparency", |flag| flag.hide(true)))]
#[command(after_help = "\
Examples:
  pellucid compare demo:crossing -o methods.png
  pellucid compare model.glb --opacity 0.4 --size 600x600 -o methods.png")]
pub struct Compare {
    /// Print the table as JSON
    #[arg(long)]
    json: bool,
    /// The sheet to write: .png, .jpg or .webp
    #[arg(short, long, value_name = "SHEET", help_heading = "Output")]
    output: PathBuf,
    #[command(flatten)]
    encoding: Encoding,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    options: RenderOptions,
}

#[derive(Serialize)]
struct Row {
    method: &'static str,
    wrong_share: f64,
    worst_error: u8,
    frame_ms: f64,
}

impl Compare {
    pub fn run(&self) -> Result<String> {
        let output = self.encoding.output(&self.output, &self.inputs);
        output.check()?;
        let mut renderer = Renderer::for_options(&self.options)?;
        let loaded = self.inputs.load(&renderer)?;
        let output = output.sparing(&loaded.files).sparing_pictures(&loaded.scene, &self.options);
        output.check()?;
        let comparison = renderer.compare(&loaded.scene, &self.options)?;
        renderer.save(&comparison.sheet(), &output)?;
        let rows = comparison.methods().iter().map(|method| Row {
            method: method.transparency.name(),
            wrong_share: method.wrong_share(),
            worst_error: method.worst_error(),
            frame_ms: milliseconds(method.time),
        });
        if self.json {
            return Ok(json(&rows.collect::<Vec<_>>()));
        }
        let cells = rows.map(|row| {
            let few = row.wrong_share > 0.0 && row.wrong_share < 0.0001;
            let share = if few { "<0.01%".into() } else { format!("{:.2}%", row.wrong_share * 100.0) };
            let time = format!("{:.2} ms", row.frame_ms);
            [row.method.into(), share, row.worst_error.to_string(), time]
        });
        let heading = ["method", "wrong pixels", "worst error", "time"].map(String::from);
        Ok(table("", b"<>>>", [heading].into_iter().chain(cells)))
    }
}
