//! Advice for what people type from habit with other tools, where a likeness of names would lead them astray.

use std::path::Path;

use clap::error::{ContextKind, ContextValue, Error, ErrorKind};

/// Flags that pellucid lacks, and what does their job.
const FLAGS: [(&[&str], &str); 5] = [
    (&["--width", "--resolution"], "the picture's size is given as in --size 800x600"),
    (&["--color", "--colour"], "to paint every part, use --part-color '*=COLOUR'"),
    (&["--alpha", "--transparent"], "use --opacity 0.3 to see inside, or --background transparent"),
    (&["--wireframe"], "use --edges --crease-angle 0, and --opacity 0 for the lines alone"),
    (&["--input", "-i"], "inputs need no flag: pellucid render model.glb -o model.png"),
];

/// The same error, with our own tip in place of clap's if there is one.
pub fn add(mut error: Error) -> Error {
    if let Some(tip) = tip(&error) {
        for kind in [ContextKind::SuggestedArg, ContextKind::SuggestedSubcommand, ContextKind::Usage] {
            error.remove(kind);
        }
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

fn tip(error: &Error) -> Option<&'static str> {
    let said = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let (flag, command) = (said(ContextKind::InvalidArg), said(ContextKind::InvalidSubcommand));
    match error.kind() {
        ErrorKind::UnknownArgument => FLAGS.iter().find(|(flags, _)| flags.contains(&&*flag)).map(|(_, tip)| *tip),
        ErrorKind::InvalidSubcommand if Path::new(&command).extension().is_some() || command.starts_with("demo:") => {
            Some("a command comes before the input, as in: pellucid render INPUT -o picture.png")
        }
        ErrorKind::ValueValidation if flag.starts_with("--transparency") => {
            said(ContextKind::InvalidValue).parse::<f64>().ok().map(|_| "to make surfaces see-through, use --opacity")
        }
        _ => None,
    }
}
