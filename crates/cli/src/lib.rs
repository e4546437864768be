//! The `pellucid` command as a library, so that other packages can install it. It parses, calls and shows.

mod arguments;
mod commands;
mod terminal;
mod tips;

use std::ffi::OsString;
use std::io;

use clap::{CommandFactory, Parser};

use self::arguments::Arguments;

/// The exit status for an input that cannot be used, or an output that cannot be written.
const FAILED: u8 = 1;
/// The exit status for a wrong call.
const WRONG_CALL: u8 = 2;

/// Runs a command line, whose first word is the program's name, and gives the exit status.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let command = match Arguments::try_parse_from(arguments.into_iter().map(Into::into)) {
        Ok(arguments) => arguments.command,
        Err(error) if error.use_stderr() => {
            terminal::tell(tips::add(error).to_string().trim_end());
            return WRONG_CALL;
        }
        Err(help) => return printed(help.print()),
    };
    let error = match command.run() {
        Ok(report) => return printed(terminal::print(&report)),
        Err(error) => error,
    };
    terminal::tell(&match &error {
        pellucid::Error::Option { .. } => format!("error: --{error}"),
        pellucid::Error::Scene(_) => format!("error: {}: {error}", command.subject()),
        _ => format!("error: {error}"),
    });
    if error.is_usage() { WRONG_CALL } else { FAILED }
}

/// The declaration of every command and option, from which to make reference pages.
pub fn declaration() -> clap::Command {
    Arguments::command()
}

/// A reader that has seen enough, such as `head`, is no failure.
fn printed(result: io::Result<()>) -> u8 {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            terminal::tell(&format!("error: standard output cannot be written: {error}"));
            FAILED
        }
        _ => 0,
    }
}
