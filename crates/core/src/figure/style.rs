//! Which parts the options' name patterns pick.

use std::cell::Cell;

use pellucid_frame::{AlphaTest, Blend, Cull, DepthState};
use wildmatch::WildMatch;

use crate::error::suggestion;
use crate::{Color, Error, RenderOptions, Rule, Scene};

/// What the options say about one node or part.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Style {
    hidden: bool,
    /// Whether `only` names it, or names nothing at all.
    chosen: bool,
    pub opacity: Option<f64>,
    pub color: Option<Color>,
    visible: Option<bool>,
    pub blend: Option<Blend>,
    pub alpha_test: Option<Option<AlphaTest>>,
    pub depth: Option<DepthState>,
    pub cull: Option<Cull>,
    /// The places of the rules that set each of the seven values above. The last rule that covers a part wins.
    ranks: [u32; 7],
}

impl Style {
    pub fn is_visible(&self) -> bool {
        self.visible.unwrap_or(self.chosen && !self.hidden)
    }

    fn apply(&mut self, effect: Effect, rank: u32) {
        fn set<T>(slot: &mut Option<T>, value: T, held: &mut u32, rank: u32) {
            if rank >= *held {
                (*slot, *held) = (Some(value), rank);
            }
        }
        match effect {
            Effect::Hide => self.hidden = true,
            Effect::Only => self.chosen = true,
            Effect::Opacity(value) => set(&mut self.opacity, value, &mut self.ranks[0], rank),
            Effect::Color(value) => set(&mut self.color, value, &mut self.ranks[1], rank),
            Effect::Visible(value) => set(&mut self.visible, value, &mut self.ranks[2], rank),
            Effect::Blend(value) => set(&mut self.blend, value, &mut self.ranks[3], rank),
            Effect::AlphaTest(value) => set(&mut self.alpha_test, value, &mut self.ranks[4], rank),
            Effect::Depth(value) => set(&mut self.depth, value, &mut self.ranks[5], rank),
            Effect::Cull(value) => set(&mut self.cull, value, &mut self.ranks[6], rank),
        }
    }
}

#[derive(Clone, Copy)]
enum Effect {
    Hide,
    Only,
    Opacity(f64),
    Color(Color),
    Visible(bool),
    Blend(Blend),
    AlphaTest(Option<AlphaTest>),
    Depth(DepthState),
    Cull(Cull),
}

fn effects<'a, T: Copy>(
    option: &'static str,
    rules: &'a [Rule<T>],
    effect: fn(T) -> Effect,
) -> impl Iterator<Item = (&'static str, &'a String, Effect)> {
    rules.iter().map(move |rule| (option, &rule.pattern, effect(rule.value)))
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
    root: Style,
}

impl<'a> Styles<'a> {
    pub fn new(options: &'a RenderOptions) -> Self {
        let rules = (options.hide.iter().map(|text| ("hide", text, Effect::Hide)))
            .chain(options.only.iter().map(|text| ("only", text, Effect::Only)))
            .chain(effects("part-opacity", &options.part_opacity, Effect::Opacity))
            .chain(effects("part-color", &options.part_color, Effect::Color))
            .chain(effects("part-visible", &options.part_visible, Effect::Visible))
            .chain(effects("part-blend", &options.part_blend, Effect::Blend))
            .chain(effects("part-alpha-test", &options.part_alpha_test, Effect::AlphaTest))
            .chain(effects("part-depth", &options.part_depth, Effect::Depth))
            .chain(effects("part-cull", &options.part_cull, Effect::Cull));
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

    /// The style of each node.
    pub fn of_nodes(&self, scene: &Scene) -> Result<Vec<Style>, Error> {
        let mut styles: Vec<Style> = Vec::with_capacity(scene.nodes.len());
        for (index, node) in scene.nodes.iter().enumerate() {
            let inherited = node.parent.map_or(Some(&self.root), |parent| styles.get(parent));
            let misplaced = || Error::Scene(format!("node {index} ({:?}) does not come after its parent", node.name));
            styles.push(self.refine(*inherited.ok_or_else(misplaced)?, &node.name, Some(Scene::id_of(index))));
        }
        Ok(styles)
    }

    /// An inherited style after the rules that match a name, or a node's id.
    pub fn refine(&self, mut style: Style, name: &str, id: Option<u32>) -> Style {
        let picks = |selector: &Selector| {
            if selector.id.is_some() { selector.id == id } else { selector.pattern.matches(name) }
        };
        for (rank, selector) in self.selectors.iter().enumerate().filter(|(_, selector)| picks(selector)) {
            selector.matched.set(true);
            style.apply(selector.effect, rank as u32);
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
