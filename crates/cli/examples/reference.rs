//! Prints the manual's reference of commands and options, in Markdown, from their declaration.

use std::fmt::Write;

use clap::{Arg, Command};

fn main() {
    print!("{}", reference(&pellucid_cli::declaration()));
}

fn row(argument: &Arg) -> String {
    let short = argument.get_short().map(|short| format!("-{short}, ")).unwrap_or_default();
    let long = argument.get_long().map(|long| format!("--{long} ")).unwrap_or_default();
    let takes_value = argument.get_action().takes_values() && !argument.is_require_equals_set();
    let value = argument.get_value_names().filter(|_| takes_value).map_or("", |names| &names[0]);
    let mut help = argument.get_help().expect("every argument has help").to_string();
    for (index, choice) in argument.get_possible_values().iter().filter(|_| takes_value).enumerate() {
        match choice.get_help() {
            Some(meaning) => write!(help, "<br>`{}`: {meaning}", choice.get_name()),
            None => write!(help, "{}`{}`", if index == 0 { "<br>" } else { ", " }, choice.get_name()),
        }
        .unwrap();
    }
    format!("| `{}` | {} |\n", format!("{short}{long}{value}").trim(), help.replace('*', "\\*"))
}

fn table<'a>(arguments: impl Iterator<Item = &'a Arg>) -> String {
    arguments.map(row).fold("| Argument | Meaning |\n|---|---|\n".to_owned(), |table, row| table + &row)
}

/// Each command with its own arguments, and then those that several share, under their headings.
fn reference(program: &Command) -> String {
    let shared = |argument: &Arg| argument.get_help_heading().is_some_and(|heading| heading != "Output");
    let render = program.find_subcommand("render").unwrap();
    let as_in_render = |argument: &Arg| shared(argument) && render.get_arguments().any(|own| row(own) == row(argument));
    let mut page = String::from("\n## Commands\n");
    for command in program.get_subcommands() {
        let examples = command.get_after_help().expect("every command has examples").to_string();
        let examples: Vec<_> = examples.lines().skip(1).map(str::trim).collect();
        let own = table(command.get_arguments().filter(|argument| !as_in_render(argument)));
        let (name, about) = (command.get_name(), command.get_about().unwrap());
        write!(page, "\n### {name}\n\n{about}.\n\n```sh\n{}\n```\n\n{own}", examples.join("\n")).unwrap();
    }
    page += "\n## Options\n\n`render`, `view`, `compare`, `probe` and `bench` take all of these, and `info` takes those for loading.\n";
    let options: Vec<_> = render.get_arguments().filter(|argument| shared(argument)).collect();
    for group in options.chunk_by(|a, b| a.get_help_heading() == b.get_help_heading()) {
        write!(page, "\n### {}\n\n{}", group[0].get_help_heading().unwrap(), table(group.iter().copied())).unwrap();
    }
    page
}
