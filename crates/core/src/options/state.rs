//! OpenGL's state by name, and as the values of options.

use pellucid_frame::{AlphaTest, Blend, BlendFunction, BlendSpace, Compare, Cull, DepthState, Equation, Factor};

use super::value::{Value, position};
use crate::Color;

/// A piece of OpenGL's state whose values have names, which flags and scene files share.
pub trait StateNames: Copy + PartialEq + 'static {
    /// Every value that has a name.
    const NAMED: &[(&str, Self)];

    /// The name of this value, if it has one.
    fn name(self) -> Option<&'static str> {
        Self::NAMED.iter().find(|(_, value)| *value == self).map(|(name, _)| *name)
    }
}

macro_rules! names {
    ($($kind:ty { $($name:literal => $value:expr,)+ })+) => {
        $(impl StateNames for $kind {
            const NAMED: &[(&str, Self)] = &[$(($name, $value)),+];
        })+
    };
}

names! {
    Factor {
        "zero" => Self::Zero,
        "one" => Self::One,
        "src-color" => Self::SrcColor,
        "one-minus-src-color" => Self::OneMinusSrcColor,
        "dst-color" => Self::DstColor,
        "one-minus-dst-color" => Self::OneMinusDstColor,
        "src-alpha" => Self::SrcAlpha,
        "one-minus-src-alpha" => Self::OneMinusSrcAlpha,
        "dst-alpha" => Self::DstAlpha,
        "one-minus-dst-alpha" => Self::OneMinusDstAlpha,
        "constant-color" => Self::ConstantColor,
        "one-minus-constant-color" => Self::OneMinusConstantColor,
        "constant-alpha" => Self::ConstantAlpha,
        "one-minus-constant-alpha" => Self::OneMinusConstantAlpha,
        "src-alpha-saturate" => Self::SrcAlphaSaturate,
    }
    Equation {
        "add" => Self::Add,
        "subtract" => Self::Subtract,
        "reverse-subtract" => Self::ReverseSubtract,
        "min" => Self::Min,
        "max" => Self::Max,
    }
    Blend {
        "off" => Self::OFF,
        "over" => Self::OVER,
        "premultiplied" => Self::PREMULTIPLIED,
        "add" => Self::ADD,
        "multiply" => Self::MULTIPLY,
    }
    Compare {
        "never" => Self::Never,
        "less" => Self::Less,
        "equal" => Self::Equal,
        "lequal" => Self::Lequal,
        "greater" => Self::Greater,
        "notequal" => Self::Notequal,
        "gequal" => Self::Gequal,
        "always" => Self::Always,
    }
    BlendSpace {
        "linear" => Self::Linear,
        "srgb" => Self::Srgb,
    }
    Cull {
        "none" => Self::None,
        "back" => Self::Back,
        "front" => Self::Front,
    }
}

fn named<T: StateNames>(word: &str) -> Result<T, String> {
    let names: Vec<_> = T::NAMED.iter().map(|(name, _)| *name).collect();
    Ok(T::NAMED[position(word, &names)?].1)
}

fn name(value: impl StateNames) -> &'static str {
    value.name().unwrap_or_default()
}

fn words(text: &str) -> Vec<&str> {
    text.split(',').map(str::trim).collect()
}

fn share(word: &str) -> Result<f32, String> {
    let number = word.parse().ok().filter(|number| (0.0..=1.0).contains(number));
    number.ok_or_else(|| format!("{word:?} is not a number from 0 to 1"))
}

/// Takes a source factor, a destination factor and perhaps an equation from the front of some words.
fn take_function(words: &mut &[&str]) -> Result<BlendFunction, String> {
    let [source, destination, rest @ ..] = *words else {
        return Err("a blend needs a source and a destination factor, as in src-alpha,one".into());
    };
    let equation = rest.first().and_then(|word| named(word).ok());
    *words = &rest[usize::from(equation.is_some())..];
    let equation = equation.unwrap_or(Equation::Add);
    Ok(BlendFunction { source: named(source)?, destination: named(destination)?, equation })
}

/// A preset; or a function, perhaps another for alpha, and perhaps the constant colour.
impl Value for Blend {
    fn parse(text: &str) -> Result<Self, String> {
        let words = words(text);
        let mut rest = words.as_slice();
        if let [preset] = rest {
            return named(preset);
        }
        let color = take_function(&mut rest)?;
        let has_own_alpha = rest.len() > 1 && rest[0].starts_with(char::is_alphabetic);
        let alpha = if has_own_alpha { take_function(&mut rest)? } else { color };
        let constant = if rest.is_empty() { Color::TRANSPARENT } else { rest.join(",").parse()? };
        Ok(Self { color, alpha, constant: constant.linear() })
    }

    fn text(&self) -> String {
        if let Some(preset) = self.name() {
            return preset.into();
        }
        let function = |of: BlendFunction| [name(of.source), name(of.destination), name(of.equation)].join(",");
        let alpha = (self.alpha != self.color).then(|| function(self.alpha));
        let constant = (self.constant != [0.0; 4]).then(|| {
            let color = Color::from_linear(self.constant);
            Some(Color::from_bytes(color.bytes())).filter(|near| near.linear() == self.constant).unwrap_or(color).text()
        });
        [Some(function(self.color)), alpha, constant].into_iter().flatten().collect::<Vec<_>>().join(",")
    }
}

/// `off`, a value that alpha must exceed, or a comparison and a value.
impl Value for Option<AlphaTest> {
    fn parse(text: &str) -> Result<Self, String> {
        match words(text)[..] {
            [word] if word.eq_ignore_ascii_case("off") => Ok(None),
            [value] => Ok(Some(AlphaTest { func: Compare::Greater, value: share(value)? })),
            [func, value] => Ok(Some(AlphaTest { func: named(func)?, value: share(value)? })),
            _ => Err(format!("{text:?} is not an alpha test, such as off, 0.5 or gequal,0.5")),
        }
    }

    fn text(&self) -> String {
        self.map_or_else(|| "off".into(), |test| format!("{},{}", name(test.func), test.value))
    }
}

/// Any of `on` or `off`, a comparison and `write` or `no-write`; and then perhaps the two ends of the range.
impl Value for DepthState {
    fn parse(text: &str) -> Result<Self, String> {
        const SWITCHES: [&str; 4] = ["on", "off", "write", "no-write"];
        let (mut state, mut words) = (Self::default(), words(text));
        if let [.., near, far] = words[..]
            && far.parse::<f32>().is_ok()
        {
            state.range = [share(near)?, share(far)?];
            words.truncate(words.len() - 2);
        }
        let names: Vec<_> = SWITCHES.into_iter().chain(Compare::NAMED.iter().map(|(name, _)| *name)).collect();
        for word in words {
            match names[position(word, &names)?] {
                switch @ ("on" | "off") => state.test = switch == "on",
                switch @ ("write" | "no-write") => state.write = switch == "write",
                func => state.func = Some(named(func)?),
            }
        }
        Ok(state)
    }

    fn text(&self) -> String {
        let mut words = vec![if self.test { "on" } else { "off" }];
        words.extend(self.func.map(name));
        words.extend((!self.write).then_some("no-write"));
        match self.range {
            [0.0, 1.0] => words.join(","),
            [near, far] => format!("{},{near},{far}", words.join(",")),
        }
    }
}

impl Value for Cull {
    fn parse(text: &str) -> Result<Self, String> {
        named(text)
    }

    fn text(&self) -> String {
        name(*self).into()
    }
}

impl Value for BlendSpace {
    const NAMES: &[&str] = &[Self::NAMED[0].0, Self::NAMED[1].0];

    fn parse(text: &str) -> Result<Self, String> {
        named(text)
    }

    fn text(&self) -> String {
        name(*self).into()
    }
}
