use std::path::PathBuf;

use pellucid::batch::{self, DEFAULT_MEMORY, parse_memory};
use pellucid::{Error, RenderOptions, Renderer, Result};

use crate::arguments::{Contents, Encoding, Inputs};
use crate::terminal;

/// Draw each of many files by itself, in parallel. Run it again to resume
#[derive(Debug, clap::Args)]
#[command(mut_arg("paths", |paths| paths.help("Files, demo:NAME, or folders, which stand for the models in and under them")))]
#[command(after_help = "\
Examples:
  pellucid batch models -o 'previews/{path}.png' --size 256x256
  pellucid batch a.glb b.obj --turntable --frames 8 -o 'out/{name}_{frame}.png'
  pellucid batch models --views front,top --outputs depth,id,camera -o 'set/{name}/{view}.png'
  pellucid batch models --turntable --size 480x360 --memory 16G -o 'spins/{name}.mp4'")]
pub struct Batch {
    /// The files to write, as for render. {name} is an input's name without its extension, {path} the same with the
    /// folders below the one given, {ext} its extension, {view} a view's name and {frame} a frame's number
    #[arg(short, long, value_name = "PATTERN", help_heading = "Output")]
    output: PathBuf,
    /// Draw each input from each of these sides, as --view does, with commas between
    #[arg(long, value_name = "SIDES", value_delimiter = ',')]
    views: Vec<String>,
    /// The JSON Lines file that gets a line for each input (default: .pellucid-batch.jsonl in the output's folder)
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Draw inputs that the report shows to be done, too
    #[arg(long)]
    force: bool,
    /// Draw only as many inputs at once as are likely to fit into this much memory (default: 4G)
    #[arg(long, value_name = "BYTES", value_parser = parse_memory)]
    memory: Option<u64>,
    #[command(flatten)]
    contents: Contents,
    #[command(flatten)]
    encoding: Encoding,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    options: RenderOptions,
}

impl Batch {
    pub fn run(&self) -> Result<String> {
        let mut output = self.contents.fill(self.encoding.output(&self.output, &self.inputs));
        // Each job spares its own files, and what it writes must not depend on which others are in the batch.
        output.encoding.inputs.clear();
        let (views, options) = (self.views.clone(), self.options.clone());
        let batch = batch::Batch { output, views, options, loading: self.inputs.options() };
        let renderer = Renderer::for_options(&self.options)?;
        terminal::warn_if_emulated(&renderer);
        let plan = batch.plan(&renderer, &self.inputs.paths, self.report.as_deref(), !self.force)?;
        let (left, done, report) = (plan.jobs.len(), plan.done.len(), plan.report.path().display().to_string());
        let (bar, mut failed) = (terminal::progress_bar(left as u64, "inputs"), 0);
        batch.run(&renderer, plan, self.memory.unwrap_or(DEFAULT_MEMORY), |record| {
            let warnings = record.warnings.iter().take(1).map(|first| match record.warnings.len() - 1 {
                0 => format!("warning: {first}"),
                more => format!("warning: {first} (and {more} more in the report)"),
            });
            for message in warnings.chain(record.error.iter().map(|error| format!("error: {error}"))) {
                bar.suspend(|| terminal::tell(&message));
            }
            failed += usize::from(!record.ok);
            bar.inc(1);
        })?;
        drop(bar);
        let summary = format!("{} drawn, {done} already done, {failed} failed; the report is {report}", left - failed);
        if failed > 0 {
            return Err(Error::System(summary));
        }
        terminal::tell(&summary);
        Ok(String::new())
    }
}
