//! Which parts the options' name patterns pick.

use std::cell::Cell;

use wildmatch::WildMatch;

use crate::error::suggestion;
use crate::{Color, Error, RenderOptions, Scene};

/// What the options say about one node or part.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Style {
    hidden: bool,
    /// Whether `only` names it, or names nothing at all.
    chosen: bool,
    pub opacity: Option<f64>,
    pub color: Option<Color>,
    /// The places of the rules that set the opacity and the colour. The last rule that covers a part wins.
    ranks: [usize; 2],
}

impl Style {
    pub fn is_visible(&self) -> bool {
        self.chosen && !self.hidden
    }
}

#[derive(Clone, Copy)]
enum Effect {
    Hide,
    Only,
    Opacity(f64),
    Color(Color),
}

struct Selector<'a> {
    option: &'static str,
    text: &'a str,
    pattern: WildMatch,
    /// The id that a pattern such as `#12` stands for.
    id: Option<u32>,
    effect: Effect,
    matched: Cell<bool>,
}

/// The options' rules, in the order in which they apply.
pub(crate) struct Styles<'a> {
    selectors: Vec<Selector<'a>>,
    /// What a root node inherits.
    pub root: Style,
}

impl<'a> Styles<'a> {
    pub fn new(options: &'a RenderOptions) -> Self {
        let rules = (options.hide.iter().map(|text| ("hide", text, Effect::Hide)))
            .chain(options.only.iter().map(|text| ("only", text, Effect::Only)))
            .chain(options.part_opacity.iter().map(|r| ("part-opacity", &r.pattern, Effect::Opacity(r.value))))
            .chain(options.part_color.iter().map(|r| ("part-color", &r.pattern, Effect::Color(r.value))));
        let selectors = rules.map(|(option, text, effect)| {
            let id = text.strip_prefix('#').and_then(|number| number.parse().ok());
            Selector {
                option,
                text,
                pattern: WildMatch::new_case_insensitive(text),
                id,
                effect,
                matched: Cell::new(false),
            }
        });
        let root = Style { chosen: options.only.is_empty(), opacity: options.opacity, ..Style::default() };
        Self { selectors: selectors.collect(), root }
    }

    /// An inherited style after the rules that match a name, or a node's id.
    pub fn refine(&self, mut style: Style, name: &str, id: Option<u32>) -> Style {
        let picks = |selector: &Selector| (id.is_some() && selector.id == id) || selector.pattern.matches(name);
        for (rank, selector) in self.selectors.iter().enumerate().filter(|(_, selector)| picks(selector)) {
            selector.matched.set(true);
            match selector.effect {
                Effect::Hide => style.hidden = true,
                Effect::Only => style.chosen = true,
                Effect::Opacity(opacity) if rank >= style.ranks[0] => {
                    (style.opacity, style.ranks[0]) = (Some(opacity), rank)
                }
                Effect::Color(color) if rank >= style.ranks[1] => (style.color, style.ranks[1]) = (Some(color), rank),
                Effect::Opacity(_) | Effect::Color(_) => {}
            }
        }
        style
    }

    /// Fails if a pattern has matched nothing so far.
    pub fn all_matched(&self, scene: &Scene) -> Result<(), Error> {
        self.selectors.iter().find(|selector| !selector.matched.get()).map_or(
            Ok(()),
            |Selector { option, text, .. }| {
                let materials = scene.nodes.iter().flat_map(|node| &node.parts).map(|part| part.material.name.as_str());
                let names = scene.nodes.iter().map(|node| node.name.as_str()).chain(materials);
                let hint = suggestion(text.trim_matches('*'), names);
                Err(Error::option(option, format!("no part or material is named {text:?}{hint}")))
            },
        )
    }
}

/// One of an endless row of colours, each far in hue from those just before it and none near white or black.
pub(crate) fn distinct_color(index: usize) -> Color {
    const GOLDEN_ANGLE: f64 = 137.507_764;
    let hue = (255.0 + GOLDEN_ANGLE * index as f64) % 360.0;
    let lightness = [0.62, 0.70, 0.78][index % 3];
    Color(csscolorparser::Color::from_oklcha(lightness, 0.135, hue.to_radians() as f32, 1.0).clamp().to_array())
}
