//! Options written back as flags and as the keys of a scene file. Either reads back as exactly the same options.

use super::RenderOptions;

impl RenderOptions {
    /// The words of a command line that give these options, not yet quoted for any shell.
    pub fn to_flags(&self) -> Vec<String> {
        let flag = |name: &str, switch: bool, text: String| match text.as_str() {
            "true" if switch => vec![format!("--{name}")],
            _ if switch => vec![format!("--{name}={text}")],
            _ => vec![format!("--{name}"), text],
        };
        let given = self.given().into_iter();
        given
            .flat_map(|Given { name, texts, schema }| {
                let switch = schema.get("type").is_some_and(|kind| kind == "boolean");
                texts.into_iter().flat_map(move |text| flag(&name, switch, text))
            })
            .collect()
    }

    /// The lines of a scene file's `[render]` table that give these options.
    pub fn to_toml(&self) -> String {
        self.given().iter().map(|given| format!("{} = {}\n", given.name, given.toml())).collect()
    }
}

/// An option that has a value.
pub(super) struct Given {
    /// As a flag, without dashes in front.
    pub name: String,
    /// One for each time that the flag appears.
    pub texts: Vec<String>,
    pub schema: schemars::Schema,
}

impl Given {
    /// The value in the first form that its schema lists.
    fn toml(&self) -> String {
        let Some(kinds) = self.schema.get("type").or(self.schema.get("enum")) else {
            let items: Vec<_> = self.texts.iter().map(|text| toml_string(text)).collect();
            return format!("[{}]", items.join(", "));
        };
        // TOML's integers end at 2^63, and have no negative zero.
        let number = |text: &str| match text.parse::<f64>() {
            Ok(value) if value.abs() >= 1e15 || text == "-0" => format!("{value:?}").to_lowercase(),
            _ => text.to_owned(),
        };
        let text = &self.texts[0];
        match kinds.get(0).unwrap_or(kinds).as_str() {
            Some("string") => toml_string(text),
            Some("array") => format!("[{}]", text.split([',', 'x']).map(number).collect::<Vec<_>>().join(", ")),
            _ => number(text),
        }
    }
}

/// Any text as a quoted TOML string on one line.
pub fn toml_string(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{:04x}", u32::from(c)),
        _ => c.into(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
