//! What the window shows and what the user has changed, apart from any widget.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use pellucid::glam::DVec3;
use pellucid::{Explanation, ListedPart, Projection, RenderOptions, Rule, Side, Transparency};

use crate::easel::{Drawn, Order, Spot};
use crate::loader::Model;
use crate::orbit::Orbit;
use crate::sight::{Mode, Sight};

/// The method that is compared with the exact one until another is chosen: that of most engines.
const USUAL_RIVAL: Transparency = Transparency::SortedObjects;

pub(crate) struct Session {
    pub model: Arc<Model>,
    /// What the command line gave.
    flags: RenderOptions,
    /// The flags, as the user has changed them.
    pub edits: RenderOptions,
    /// The name that each edited part had, by its pattern. After a reload, an id may stand for another part.
    edited: HashMap<String, String>,
    /// The camera, once the user has moved it.
    orbit: Option<Orbit>,
    /// A camera that placed itself, held still since a reload or a change to the parts.
    held: Option<Orbit>,
    pub mode: Mode,
    /// Where the split is, as a share of the width.
    pub divider: f32,
    pub size: [u32; 2],
    /// Since when time has been running on from that in `edits`.
    playing: Option<Instant>,
    /// The pattern of the selected part.
    pub selected: Option<String>,
    pub probe: Option<Spot>,
    pub explanation: Option<Explanation>,
    pub pick: Option<Spot>,
    pub drawn: Option<Box<Drawn>>,
    /// The parts, and the options that they were listed for.
    listing: Option<(RenderOptions, Arc<[ListedPart]>)>,
}

impl Session {
    pub fn new(model: Arc<Model>, flags: RenderOptions) -> Self {
        Self {
            // Whoever asks for a time wants to see it.
            playing: (model.moves() && flags.time.is_none()).then(Instant::now),
            model,
            edits: flags.clone(),
            flags,
            edited: HashMap::new(),
            orbit: None,
            held: None,
            mode: Mode::default(),
            divider: 0.5,
            size: [1, 1],
            selected: None,
            probe: None,
            explanation: None,
            pick: None,
            drawn: None,
            listing: None,
        }
    }

    /// Takes the same inputs anew and keeps all else; or takes others, and keeps the flags that suit any scene.
    pub fn open(&mut self, model: Arc<Model>) {
        if model.inputs != self.model.inputs {
            let mut flags =
                RenderOptions { up: None, time: None, clip: None, section: Vec::new(), ..self.flags.clone() };
            set_camera(&mut flags, &RenderOptions::default());
            flags.retain_rules(|_| false);
            *self = Self { drawn: self.drawn.take(), size: self.size, ..Self::new(model, flags) };
            return;
        }
        self.hold_camera();
        self.held.take_if(|_| camera(&self.model.scene.options) != camera(&model.scene.options));
        if !self.model.moves() && model.moves() {
            self.playing = Some(Instant::now());
        }
        (self.model, self.listing) = (model, None);
    }

    /// Keeps a camera that places itself from jumping when shapes change. One that the files place follows them.
    fn hold_camera(&mut self) {
        let (scene, options) = (&self.model.scene, self.edits.over(&self.model.scene.options));
        let is_mounted = options.view.is_none() && scene.nodes.iter().any(|node| node.camera.is_some());
        let is_given = options.eye.is_some() && options.target.is_some() && options.fov.or(options.height).is_some();
        if !is_mounted && !is_given {
            self.held = self.held.or_else(|| self.camera_on_screen());
        }
    }

    /// Goes back to the model on screen, as its successor cannot be drawn.
    pub fn fall_back(&mut self) {
        if let Some(drawn) = &self.drawn {
            (self.model, self.listing) = (drawn.model.clone(), None);
        }
    }

    /// The options that give the picture, over the scene's own.
    fn options(&self) -> RenderOptions {
        let (mut options, own) = (self.edits.clone(), &self.model.scene.options);
        let names = &self.model.names;
        options.retain_rules(|pattern| self.edited.get(pattern).is_none_or(|name| names.get(pattern) == Some(name)));
        if let Some(orbit) = self.orbit.or(self.held) {
            orbit.write(&mut options);
            options.zoom = own.zoom.map(|_| 1.0);
        }
        RenderOptions {
            size: Some(self.size),
            time: options.time.or(self.model.moves().then(|| own.time.unwrap_or(0.0))),
            frames: options.frames.or(own.frames).map(|_| 1),
            environment_map: self.model.pictures.environment_map.clone(),
            backdrop_image: self.model.pictures.backdrop_image.clone(),
            ..options
        }
    }

    /// The value of every option that has one, whether from the user or from the scene.
    pub fn merged(&self) -> RenderOptions {
        self.options().over(&self.model.scene.options)
    }

    pub fn sight(&self) -> Sight {
        Sight { model: self.model.clone(), options: self.options(), mode: self.mode }
    }

    pub fn order(&mut self) -> Order {
        let playing = self.playing.filter(|_| self.model.moves());
        Order { sight: self.sight(), playing, probe: self.probe, pick: self.pick.take() }
    }

    /// The parts as they are now drawn.
    pub fn parts(&mut self) -> Arc<[ListedPart]> {
        let mut options = RenderOptions { size: None, time: None, ..self.options() };
        set_camera(&mut options, &RenderOptions::default());
        self.listing.take_if(|(listed_for, _)| *listed_for != options);
        let list = || (options.clone(), self.model.scene.parts(&options).unwrap_or_default().into());
        self.listing.get_or_insert_with(list).1.clone()
    }

    /// Gives a part a value in one of the lists of rules.
    pub fn set<T>(&mut self, part: &ListedPart, rules: fn(&mut RenderOptions) -> &mut Vec<Rule<T>>, value: T) {
        self.hold_camera();
        let rules = rules(&mut self.edits);
        rules.retain(|rule| rule.pattern != part.pattern);
        rules.push(Rule::new(&part.pattern, value));
        self.edited.insert(part.pattern.clone(), part.name.clone());
    }

    pub fn is_edited(&self, part: &ListedPart) -> bool {
        self.edited.contains_key(&part.pattern)
    }

    /// Undoes every change to a part.
    pub fn restore(&mut self, part: &ListedPart) {
        self.hold_camera();
        self.edits.retain_rules(|pattern| pattern != part.pattern);
        self.edited.remove(&part.pattern);
    }

    pub fn show_all(&mut self) {
        self.hold_camera();
        (self.edits.hide, self.edits.only, self.edits.part_visible) = Default::default();
        if self.parts().iter().any(|part| !part.visible) {
            self.edits.part_visible.push(Rule::new("*", true));
        }
    }

    /// Takes a probe's result. The first for a click selects the nearest part that is seen there.
    pub fn explain(&mut self, explanation: Explanation) {
        if self.probe.is_none_or(|spot| spot.pixel != explanation.pixel) {
            return;
        }
        if self.explanation.as_ref().is_none_or(|earlier| earlier.pixel != explanation.pixel) {
            let fragments = explanation.histories.iter().flat_map(|history| &history.fragments);
            let nearest = fragments.filter(|fragment| fragment.is_seen()).min_by(|a, b| a.depth.total_cmp(&b.depth));
            self.selected = nearest.and_then(|fragment| self.pattern_of(fragment));
        }
        self.explanation = Some(explanation);
    }

    pub fn pattern_of(&mut self, fragment: &pellucid::Fragment) -> Option<String> {
        let parts = self.parts();
        let of_node = || parts.iter().filter(|part| part.id == fragment.id);
        of_node().find(|part| part.name == fragment.material).or(of_node().next()).map(|part| part.pattern.clone())
    }

    pub fn close_probe(&mut self) {
        (self.probe, self.explanation) = (None, None);
    }

    /// There is none while the screen is yet to show the camera that was last asked for.
    fn camera_on_screen(&self) -> Option<Orbit> {
        let is_current =
            |drawn: &&Drawn| drawn.model.inputs == self.model.inputs && camera(&drawn.options) == camera(&self.edits);
        let drawn = self.drawn.as_deref().filter(is_current)?;
        let options = self.edits.over(&drawn.model.scene.options);
        let up = self.up();
        Some(Orbit::adopt(&drawn.view, drawn.target, drawn.pictures.chosen.size()[1], &options, up, drawn.model.bounds))
    }

    /// Moves the camera on from where it is on screen.
    pub fn steer(&mut self, change: impl FnOnce(&mut Orbit)) {
        self.orbit = self.orbit.or(self.held.take()).or_else(|| self.camera_on_screen());
        self.orbit.as_mut().map(change);
    }

    pub fn is_orthographic(&self) -> bool {
        let on_screen = self.drawn.as_ref().is_some_and(|drawn| drawn.view.projection == Projection::Orthographic);
        self.orbit.map_or(on_screen, |orbit| orbit.orthographic)
    }

    pub fn toggle_perspective(&mut self) {
        let orthographic = !self.is_orthographic();
        match self.edits.view.filter(|_| self.orbit.or(self.held).is_none()) {
            Some(_) => (self.edits.orthographic, self.edits.fov, self.edits.height) = (Some(orthographic), None, None),
            None => self.steer(|orbit| orbit.orthographic = orthographic),
        }
    }

    /// Frames everything from a side.
    pub fn look_from(&mut self, side: Side) {
        let (own, orthographic) = (&self.model.scene.options, self.is_orthographic());
        let is_said = orthographic || own.height.is_some() || own.orthographic.is_some();
        let (orthographic, zoom) = (is_said.then_some(orthographic), own.zoom.map(|_| 1.0));
        self.place_camera(&RenderOptions { view: Some(side), orthographic, zoom, ..RenderOptions::default() });
    }

    pub fn up(&self) -> DVec3 {
        let scene = &self.model.scene;
        self.edits.up.or(scene.options.up).or(scene.up).unwrap_or(DVec3::Y)
    }

    /// Stands the scene upright another way, and frames it.
    pub fn set_up(&mut self, up: DVec3) {
        self.edits.up = Some(up);
        self.look_from(Side::ThreeQuarter);
    }

    pub fn reset_camera(&mut self) {
        self.edits.up = self.flags.up;
        self.place_camera(&self.flags.clone());
    }

    fn place_camera(&mut self, camera: &RenderOptions) {
        set_camera(&mut self.edits, camera);
        (self.orbit, self.held) = (None, None);
    }

    pub fn method(&self) -> Transparency {
        self.edits.transparency.or(self.model.scene.options.transparency).unwrap_or_default()
    }

    /// Steps through the methods. While they are compared with the exact one, that is left out.
    pub fn step_method(&mut self, step: isize) {
        let methods = &Transparency::ALL[usize::from(self.mode.compares())..];
        let place = methods.iter().position(|method| *method == self.method()).unwrap_or(0);
        self.edits.transparency = Some(methods[(place as isize + step).rem_euclid(methods.len() as isize) as usize]);
    }

    pub fn set_mode(&mut self, mode: Mode) {
        if mode.compares() && !self.mode.compares() && self.method() == Transparency::Exact {
            self.edits.transparency = Some(USUAL_RIVAL);
        }
        self.mode = mode;
    }

    pub fn is_playing(&self) -> bool {
        self.playing.is_some()
    }

    pub fn time(&self) -> f64 {
        let on_screen =
            self.drawn.as_ref().filter(|drawn| self.is_playing() && drawn.model.inputs == self.model.inputs);
        on_screen.map(|drawn| drawn.time).or(self.edits.time).or(self.model.scene.options.time).unwrap_or(0.0)
    }

    /// Pausing stops at the frame that is on screen.
    pub fn set_playing(&mut self, playing: bool) {
        if self.model.moves() && playing != self.is_playing() {
            self.seek(self.time());
            self.playing = playing.then(Instant::now);
            if playing {
                self.close_probe();
            }
        }
    }

    /// Pauses at a time.
    pub fn seek(&mut self, time: f64) {
        (self.edits.time, self.playing) = (Some(crate::orbit::rounded(time, 1.1e-3)), None);
    }
}

/// The camera options alone.
fn camera(options: &RenderOptions) -> RenderOptions {
    let mut camera = RenderOptions { up: options.up, ..RenderOptions::default() };
    set_camera(&mut camera, options);
    camera
}

/// Copies every camera option but `up`.
fn set_camera(to: &mut RenderOptions, from: &RenderOptions) {
    (to.eye, to.target, to.view, to.camera) = (from.eye, from.target, from.view, from.camera.clone());
    (to.fov, to.orthographic, to.height, to.zoom) = (from.fov, from.orthographic, from.height, from.zoom);
    (to.near, to.far) = (from.near, from.far);
}
