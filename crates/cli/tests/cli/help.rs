//! The help pages.

use clap::Command;

use crate::sandbox::Sandbox;

#[test]
fn every_example_in_the_help_is_a_valid_call() {
    let (sandbox, program) = (Sandbox::new(), pellucid_cli::declaration());
    for name in program.get_subcommands().map(Command::get_name).chain([""]) {
        let help = sandbox.run(&format!("{name} --help"));
        for example in help.split_once("Examples:\n").unwrap().1.lines().filter(|line| !line.ends_with("--help")) {
            let words = example.split(' ').skip_while(|word| *word != "pellucid").map(|word| word.trim_matches('\''));
            if let Err(error) = program.clone().try_get_matches_from(words) {
                panic!("{example}: {error}");
            }
        }
    }
}
