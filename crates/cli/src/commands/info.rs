use pellucid::{Counts, Renderer, Result, Summary};
use serde::Serialize;

use super::{json, table};
use crate::arguments::Inputs;

/// List what a file holds: parts, materials, clips, cameras and bounds
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  pellucid info model.glb
  pellucid info model.glb --json")]
pub struct Info {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub inputs: Inputs,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    summary: Summary,
    files: Vec<String>,
    warnings: Vec<String>,
}

impl Info {
    pub fn run(&self) -> Result<String> {
        let loaded = self.inputs.load(&Renderer::new()?)?;
        let summary = loaded.scene.summary();
        if !self.json {
            return Ok(text(&summary));
        }
        let files = loaded.files.iter().map(|file| file.display().to_string()).collect();
        Ok(json(&Report { summary, files, warnings: loaded.warnings.iter().map(ToString::to_string).collect() }))
    }
}

fn text(summary: &Summary) -> String {
    let mut facts = vec![["geometry".into(), geometry(summary.counts)]];
    if let Some([min, max]) = summary.bounds {
        let sides = [0, 1, 2].map(|axis| number(max[axis] - min[axis]));
        facts.push(["bounds".into(), format!("{} to {}", point(min), point(max))]);
        facts.push(["size".into(), sides.join(" x ")]);
    }
    facts.push(["lights".into(), summary.lights.to_string()]);
    let parts = summary.parts.iter().map(|part| [part.id.to_string(), name(&part.name), geometry(part.counts)]);
    let materials = summary.materials.iter().map(|material| {
        let color = pellucid::BlendSpace::Srgb.convert(material.color);
        let color = format!("#{:08x}", u32::from_be_bytes(pellucid::Color(color).bytes()));
        let textures = if material.textures > 0 { counted(material.textures as u64, "texture") } else { String::new() };
        [name(&material.name), material.kind.into(), color, textures]
    });
    let clips = (summary.clips.iter().enumerate())
        .map(|(index, clip)| [index.to_string(), name(&clip.name), format!("{} s", number(clip.seconds))]);
    let cameras = summary.cameras.iter().enumerate().map(|(index, camera)| {
        let lens = camera.fov.map(|fov| format!("fov {}", number(fov)));
        let lens = lens.or(camera.height.map(|height| format!("orthographic, height {}", number(height))));
        [index.to_string(), name(&camera.name), format!("at {}", point(camera.eye)), lens.unwrap_or_default()]
    });
    let sections = [
        ("Parts, by id", table("  ", b"><<", parts)),
        ("Materials", table("  ", b"<<<<", materials)),
        ("Clips", table("  ", b"><>", clips)),
        ("Cameras", table("  ", b"><<<", cameras)),
    ];
    let sections = sections.into_iter().filter(|(_, rows)| !rows.is_empty());
    sections.fold(table("", b"<<", facts), |text, (heading, rows)| format!("{text}\n{heading}\n{rows}"))
}

/// On one line, whatever it holds.
fn name(name: &str) -> String {
    if name.is_empty() { "(no name)".into() } else { name.replace('\n', "\\n") }
}

fn geometry(Counts { triangles, lines, points }: Counts) -> String {
    let kinds = [(triangles, "triangle"), (lines, "line"), (points, "point")].into_iter();
    let present: Vec<_> = kinds.filter(|(count, _)| *count > 0).map(|(count, kind)| counted(count, kind)).collect();
    if present.is_empty() { "none stored".into() } else { present.join(", ") }
}

fn counted(count: u64, noun: &str) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{} {noun}{}", groups.join(","), if count == 1 { "" } else { "s" })
}

/// As an option takes it.
fn point(point: [f64; 3]) -> String {
    point.map(number).join(",")
}

/// Four significant digits, and at least two decimals, so that survey coordinates keep their centimetres.
fn number(value: f64) -> String {
    let decimals = (3.0 - value.abs().log10().floor()).clamp(2.0, 9.0) as usize;
    let text = format!("{value:.decimals$}");
    let text = text.trim_end_matches('0').trim_end_matches('.');
    if text == "-0" { "0".into() } else { text.into() }
}
