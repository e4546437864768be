//! The `pellucid` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    pellucid_cli::run(std::env::args_os()).into()
}
