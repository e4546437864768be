//! One file for each command. Each returns what belongs on standard output.

mod batch;
mod bench;
mod compare;
mod demos;
mod info;
mod probe;
mod render;
#[cfg(feature = "viewer")]
mod view;

use std::time::Duration;

use pellucid::json_line as json;

pub use self::batch::Batch;
pub use self::bench::Bench;
pub use self::compare::Compare;
pub use self::demos::Demos;
pub use self::info::Info;
pub use self::probe::Probe;
pub use self::render::Render;
#[cfg(feature = "viewer")]
pub use self::view::View;

fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

/// Lines of cells in columns. A column is aligned to the right where `alignment` has `>`.
fn table<const N: usize>(indent: &str, alignment: &[u8; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    // One very long name must not widen every row.
    const WIDEST: usize = 60;
    let rows: Vec<_> = rows.into_iter().collect();
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).fold(0, usize::max).min(WIDEST);
    let widths: [usize; N] = std::array::from_fn(widest);
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).zip(alignment).map(|((cell, width), side)| match side {
            b'>' => format!("{cell:>width$}"),
            _ => format!("{cell:<width$}"),
        });
        format!("{indent}{}\n", cells.collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}
