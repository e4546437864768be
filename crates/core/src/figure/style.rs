//! Which parts the options' name patterns pick.

use std::cell::Cell;

use pellucid_frame::{AlphaTest, Blend, Cull, DepthState, Material};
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
    /// How many nodes with parts come before its node.
    ordinal: usize,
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
    scene: &'a Scene,
    selectors: Vec<Selector<'a>>,
    /// What a root node inherits.
    root: Style,
    distinct: Option<Distinct>,
}

/// What gets a colour of its own.
#[derive(Clone, Copy)]
enum Distinct {
    Nodes,
    Materials,
}

impl<'a> Styles<'a> {
    pub fn new(scene: &'a Scene, options: &'a RenderOptions) -> Self {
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
        let distinct = || if scene.is_one_node() { Distinct::Materials } else { Distinct::Nodes };
        let distinct = (options.distinct_colors == Some(true)).then(distinct);
        Self { scene, selectors: selectors.collect(), root, distinct }
    }

    /// The style of each node.
    pub fn of_nodes(&self) -> Result<Vec<Style>, Error> {
        let (mut styles, mut ordinal) = (Vec::with_capacity(self.scene.nodes.len()), 0);
        for (index, node) in self.scene.nodes.iter().enumerate() {
            let inherited = node.parent.map_or(Some(&self.root), |parent| styles.get(parent));
            let misplaced = || Error::Scene(format!("node {index} ({:?}) does not come after its parent", node.name));
            let inherited = Style { ordinal, ..*inherited.ok_or_else(misplaced)? };
            styles.push(self.refine(inherited, &node.name, Some(Scene::id_of(index))));
            ordinal += usize::from(!node.parts.is_empty());
        }
        Ok(styles)
    }

    /// The style of a node's part, from the node's style, the part's place in it and its material.
    pub fn of_part(&self, node: Style, place: usize, material: &Material) -> Style {
        let style = self.refine(node, &material.name, None);
        let own = |distinct| match distinct {
            Distinct::Nodes => distinct_color(style.ordinal),
            Distinct::Materials => distinct_color(place),
        };
        Style { color: style.color.or_else(|| self.distinct.map(own)), ..style }
    }

    /// An inherited style after the rules that match a name, or a node's id.
    fn refine(&self, mut style: Style, name: &str, id: Option<u32>) -> Style {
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
    pub fn all_matched(&self) -> Result<(), Error> {
        let unmatched = self.selectors.iter().find(|selector| !selector.matched.get());
        let Some(Selector { option, text, .. }) = unmatched else { return Ok(()) };
        let nodes = &self.scene.nodes;
        let materials = nodes.iter().flat_map(|node| &node.parts).map(|part| part.material.name.as_str());
        let hint = suggestion(text.trim_matches('*'), nodes.iter().map(|node| node.name.as_str()).chain(materials));
        Err(Error::option(option, format!("no part or material is named {text:?}{hint}")))
    }
}

/// One of an endless row of colours, each far in hue from those just before it and none near white or black.
fn distinct_color(index: usize) -> Color {
    const GOLDEN_ANGLE: f64 = 137.507_764;
    let hue = (255.0 + GOLDEN_ANGLE * index as f64) % 360.0;
    let lightness = [0.62, 0.70, 0.78][index % 3];
    Color(csscolorparser::Color::from_oklcha(lightness, 0.135, hue.to_radians() as f32, 1.0).clamp().to_array())
}
