//! Why a scene and its options do not make a frame.

/// Why a scene and its options do not make a frame.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A wrong call: an option that the caller gave is impossible, or names something that the scene lacks.
    #[error("{option}: {problem}")]
    Option {
        /// The option's name as a flag, without dashes in front.
        option: &'static str,
        /// What is wrong with it.
        problem: String,
    },
    /// An input that cannot be used: the scene, or an option that it holds, is at fault.
    #[error("{0}")]
    Scene(String),
}

impl Error {
    pub(crate) fn option(option: &'static str, problem: impl Into<String>) -> Self {
        Self::Option { option, problem: problem.into() }
    }

    pub(crate) fn unloaded(option: &'static str, path: &std::path::Path) -> Self {
        Self::option(option, format!("{} has not been loaded", path.display()))
    }

    /// The same fault, in an option that the scene holds.
    pub(crate) fn in_scene(self) -> Self {
        Self::Scene(format!("the scene's {self}"))
    }

    /// Whether the call is at fault (exit status 2), rather than the input (exit status 1).
    pub fn is_usage(&self) -> bool {
        matches!(self, Self::Option { .. })
    }
}

/// What other tools call some of our keys and values. By its letters alone, `alpha` would lead to `alpha-test`.
const HABITS: [(&[&str], &str); 7] = [
    (&["alpha"], "opacity"),
    (&["width", "resolution"], "size"),
    (&["line-width", "point-size"], "width"),
    (&["location", "translation"], "position"),
    (&["box"], "cube"),
    (&["plane", "square"], "quad"),
    (&["ball"], "sphere"),
];

/// The candidate most like a mistyped word, if any is like it at all. Letter case is ignored.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let meant = HABITS.iter().find(|(theirs, _)| theirs.contains(&&*word)).map(|(_, ours)| *ours);
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let floor = if word.len() > 2 && candidate.contains(&word) { 0.7 } else { 0.0 };
        if meant == Some(&candidate) { 1.0 } else { strsim::jaro_winkler(&word, &candidate).max(floor) }
    };
    let scored = candidates.into_iter().map(|candidate| (likeness(candidate), candidate));
    scored.filter(|(score, _)| *score >= 0.7).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, candidate)| candidate)
}

/// The message for a key that a table lacks. Its `fields` may have `_` where their keys have `-`.
pub fn unknown_key(key: &str, fields: &[&str]) -> String {
    let keys: Vec<_> = fields.iter().map(|field| field.replace('_', "-")).collect();
    match nearest(key, keys.iter().map(String::as_str)) {
        Some(nearest) => format!("unknown key {key:?}; did you mean {nearest:?}?"),
        None => format!("unknown key {key:?}; the keys here are {}", keys.join(", ")),
    }
}

/// The end of a message about a mistyped word: a suggestion, or nothing.
pub(crate) fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, candidates).map_or_else(String::new, |name| format!("; did you mean {name:?}?"))
}

/// The place of the clip or camera that an option names, by its name or its number from 0.
pub(crate) fn choose(option: &'static str, choice: &str, names: &[&str]) -> Result<usize, Error> {
    let exact = names.iter().position(|name| *name == choice);
    let named = exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(choice)));
    named.or(choice.parse().ok().filter(|number| *number < names.len())).ok_or_else(|| {
        let listed = names.iter().take(12).enumerate().map(|(number, name)| format!("{number} {name:?}"));
        let known = if names.is_empty() { "none".to_owned() } else { listed.collect::<Vec<_>>().join(", ") };
        let hint = suggestion(choice, names.iter().copied());
        Error::option(option, format!("there is no {option} {choice:?} (the scene has {known}){hint}"))
    })
}
