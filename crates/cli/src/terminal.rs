//! The only way to standard output and standard error. Files and their names may hold text that would act on a
//! terminal, so it is escaped here.

use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use pellucid::{Renderer, Warning};

/// The most warnings that are shown.
const MAX_WARNINGS: usize = 20;

/// Writes a report to standard output.
pub fn print(report: &str) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(inert(report).as_bytes()).and_then(|()| output.flush())
}

/// Writes a message to standard error.
pub fn tell(message: &str) {
    // There is nowhere left to report that this failed.
    let _ = writeln!(io::stderr(), "{}", inert(message));
}

pub fn warn(warnings: &[Warning]) {
    warnings.iter().take(MAX_WARNINGS).for_each(|warning| tell(&format!("warning: {warning}")));
    if warnings.len() > MAX_WARNINGS {
        tell(&format!("warning: {} more warnings; `pellucid info --json` lists all", warnings.len() - MAX_WARNINGS));
    }
}

pub fn warn_if_emulated(renderer: &Renderer) {
    if let Some(adapter) = renderer.adapter().filter(|adapter| adapter.is_emulated) {
        tell(&format!("warning: the only GPU is {}; --backend cpu is far faster", adapter.name));
    }
}

/// It shows only if standard error is a terminal, and clears itself when dropped.
pub fn progress_bar(length: u64, unit: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&["{bar:40.cyan/dim} {pos}/{len} ", unit, ", {eta} left"].concat());
    let style = style.expect("the template is valid").progress_chars("━╸─");
    ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Escapes control characters but the newline, and those that reorder a line, as JSON does: JSON stays valid.
fn inert(text: &str) -> String {
    let acts =
        |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut inert = String::with_capacity(text.len());
    for c in text.chars() {
        if acts(c) { inert += &format!("\\u{:04x}", u32::from(c)) } else { inert.push(c) }
    }
    inert
}
