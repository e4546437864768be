//! An explanation as a report for people.

use std::fmt::{Display, Formatter, Result};

use glam::Vec4;
use pellucid_core::toml_string;

use super::{Arithmetic, Explanation, Fragment, History, Test};

impl Display for Explanation {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let ([x, y], [red, green, blue, alpha]) = (self.pixel, self.color);
        let count: usize = self.histories.iter().map(|history| history.samples.len()).sum();
        writeln!(f, "Pixel {x},{y}. Colours are red, green, blue and alpha in the {} blend space.", self.blend_space)?;
        for history in &self.histories {
            let numbers: Vec<_> = history.samples.iter().map(usize::to_string).collect();
            match numbers.len() {
                _ if count == 1 => writeln!(f, "\nThe one sample")?,
                all if all == count => writeln!(f, "\nAll {count} samples")?,
                1 => writeln!(f, "\nSample {} (1 of {count})", numbers[0])?,
                some => writeln!(f, "\nSamples {} ({some} of {count})", numbers.join(", "))?,
            }
            history.fmt(f)?;
        }
        writeln!(f)?;
        if self.histories.len() > 1 {
            writeln!(f, "Mean of the samples {}", Channels(self.mean))?;
        }
        if self.mean[3] < 0.998 && self.histories.iter().all(|history| history.background[3] == 1.0) {
            writeln!(f, "The background is opaque, so the picture is too.")?;
        }
        write!(f, "Rendered as 8-bit sRGB: {red}, {green}, {blue}, {alpha} (#{:08x})", u32::from_be_bytes(self.color))
    }
}

impl Display for History {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        writeln!(f, "       background   {}", Channels(self.background))?;
        (1..).zip(&self.fragments).try_for_each(|(number, fragment)| write!(f, "{number:>3}. {fragment}"))
    }
}

impl Display for Fragment {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        // Names come from files. This escapes control characters, and unlike `{:?}` leaves accents and vowel signs.
        if !self.object.is_empty() {
            write!(f, "{}, ", toml_string(&self.object))?;
        }
        write!(f, "id {}, ", self.id)?;
        if !self.material.is_empty() && self.material != self.object {
            write!(f, "material {}, ", toml_string(&self.material))?;
        }
        writeln!(f, "{} {}, depth {}", self.kind, self.primitive, Rounded(self.depth))?;
        for (name, test) in [("alpha", &self.alpha_test), ("depth", &self.depth_test)] {
            if let Some(Test { func, value, passed }) = test {
                let value = value.map(|value| format!(" {}", Rounded(value))).unwrap_or_default();
                writeln!(f, "     {name} test {func}{value}: {}", if *passed { "passed" } else { "failed" })?;
            }
        }
        match &self.blend {
            Some(blend) => blend.write(f, self.color),
            None => writeln!(f, "       discarded    {}", Channels(self.color)),
        }
    }
}

impl Arithmetic {
    fn write(&self, f: &mut Formatter<'_>, source: [f32; 4]) -> Result {
        let [color, alpha] = [&self.color_function, &self.alpha_function].map(|function| function.join(", "));
        match color.as_str() {
            _ if self.glass => writeln!(f, "     glass: adds what it reflects, and tints what lies behind")?,
            _ if color != alpha => writeln!(f, "     blend {color} (alpha: {alpha})")?,
            "one, zero, add" => return writeln!(f, "       replaces it  {}", Channels(self.result)),
            _ => writeln!(f, "     blend {color}")?,
        }
        let signs = match self.color_function[2].as_str() {
            "add" => [1.0, 1.0],
            "subtract" => [1.0, -1.0],
            "reverse-subtract" => [-1.0, 1.0],
            // These ignore the factors.
            choice => {
                writeln!(f, "       source       {}", Channels(source))?;
                writeln!(f, "       destination  {}", Channels(self.destination))?;
                return writeln!(f, "     = {choice:<12} {}", Channels(self.result));
            }
        };
        let terms =
            [("source", source, self.source_factor), ("destination", self.destination, self.destination_factor)];
        let mut sum = Vec4::ZERO;
        for ((sign, plus), (name, value, factor)) in signs.into_iter().zip([' ', '+']).zip(terms) {
            let symbol = if sign < 0.0 { '-' } else { plus };
            writeln!(f, "     {symbol} {name:<12} {}  × {}", Channels(value), Channels(factor))?;
            sum += sign * Vec4::from(value) * Vec4::from(factor);
        }
        let clamped = (0..3).any(|k| (sum[k] - self.result[k]).abs() > 1e-4 && [0.0, 1.0].contains(&self.result[k]));
        writeln!(f, "     = {:<12} {}", if clamped { "clamped" } else { "" }, Channels(self.result))
    }
}

/// Five significant digits at most.
struct Rounded(f32);

impl Display for Rounded {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        format!("{:.4e}", self.0).parse().unwrap_or(self.0).fmt(f)
    }
}

struct Channels([f32; 4]);

impl Display for Channels {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        self.0.iter().try_for_each(|channel| write!(f, "{channel:>7.4}"))
    }
}
