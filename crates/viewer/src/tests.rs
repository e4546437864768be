//! The threads and the session at work, without a window. The tests of the command drive a real one.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use pellucid::glam::{DVec2, DVec3};
use pellucid::{Blend, Color, LoadOptions, Picture, RenderOptions, Renderer, Rule};
use tempfile::TempDir;

use crate::easel::{self, Order, Spot};
use crate::export::{self, Destination};
use crate::loader::Loader;
use crate::session::Session;
use crate::{Message, Post, Viewer};

const TWO_CUBES: &str = "[[object]]\nshape = 'cube'\n[[object]]\nshape = 'cube'\nposition = [2, 0, 0]\n";

struct Rig {
    folder: TempDir,
    session: Session,
    loader: Loader,
    easel: Sender<Order>,
    messages: Receiver<Message>,
}

impl Rig {
    /// Shows one of some files, or a demo.
    fn new(input: &str, files: &[(&str, &str)], options: RenderOptions) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
            fs::write(folder.path().join(name), text).unwrap();
        }
        let input = if files.is_empty() { input.into() } else { folder.path().join(input) };
        let (sender, messages) = channel();
        let post: Post = Arc::new(move |message| drop(sender.send(message)));
        let easel = easel::start(&options, Duration::ZERO, post.clone()).unwrap();
        let viewer = Viewer { inputs: vec![input], options: options.clone(), ..Viewer::default() };
        let loader = Loader::start(viewer, post).unwrap();
        let mut session = Session::new(loaded(&messages), options);
        session.size = [96, 64];
        session.set_playing(false);
        Self { folder, session, loader, easel, messages }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Saves a file, and waits for the reload.
    fn save(&mut self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path("draft"), content).unwrap();
        fs::rename(self.path("draft"), self.path(name)).unwrap();
        self.session.open(loaded(&self.messages));
    }

    /// The picture at rest.
    fn picture(&mut self) -> Picture {
        self.easel.send(self.session.order()).unwrap();
        let drawn = first(&self.messages, |message| match message {
            Message::Drawn(drawn) => Some(drawn).filter(|drawn| drawn.samples as u8 == 4),
            Message::NotDrawn(_, error) => panic!("{error}"),
            _ => None,
        });
        self.session.drawn.insert(drawn).pictures.chosen.clone()
    }

    fn eye(&mut self) -> DVec3 {
        self.picture();
        self.session.drawn.as_ref().unwrap().view.eye
    }

    fn export(&self, path: &Path, replace: bool) -> pellucid::Result<String> {
        export::scene_file(&self.session.sight(), &Destination { path: path.into(), replace })
    }
}

fn first<T>(messages: &Receiver<Message>, pick: impl FnMut(Message) -> Option<T>) -> T {
    std::iter::repeat_with(|| messages.recv_timeout(Duration::from_secs(60)).unwrap()).find_map(pick).unwrap()
}

fn loaded(messages: &Receiver<Message>) -> Arc<crate::Model> {
    first(messages, |message| if let Message::Loaded(model) = message { Some(model.unwrap()) } else { None })
}

fn cubes() -> Rig {
    Rig::new("cubes.toml", &[("cubes.toml", TWO_CUBES)], RenderOptions::default())
}

#[test]
fn a_saved_scene_file_draws_the_same_bytes() {
    let model = [("models/it's \"odd\".toml", TWO_CUBES), ("figures/keep", "")];
    for (input, files) in [("demo:cube", &[][..]), ("demo:fountain", &[]), (model[0].0, &model)] {
        let mut rig = Rig::new(input, files, RenderOptions::default());
        let before = rig.picture();
        let session = &mut rig.session;
        let parts = session.parts();
        session.set(&parts[0], |options| &mut options.part_color, Color::hex(0x20c060));
        session.set(&parts[1], |options| &mut options.part_blend, Blend::MULTIPLY);
        session.steer(|orbit| orbit.turn(DVec2::new(33.3, 7.0)));
        session.seek(0.777);
        let after = rig.picture();
        assert!(after != before);

        fs::create_dir_all(rig.path("figures")).unwrap();
        let report = rig.export(&rig.path("figures/saved.toml"), false).unwrap();
        assert_eq!(report.contains("--root"), !files.is_empty(), "{report}");
        let mut renderer = Renderer::new().unwrap();
        let loading = LoadOptions { root: Some(rig.path("")), ..LoadOptions::default() };
        let saved = renderer.load_all(&[rig.path("figures/saved.toml")], &loading).unwrap();
        assert!(renderer.render(&saved.scene, &RenderOptions::default()).unwrap() == after, "{input}");
    }
}

#[test]
fn nothing_is_replaced_unasked_and_an_input_never() {
    let rig = cubes();
    for name in ["mine.toml", "mine.png"] {
        fs::write(rig.path(name), "mine").unwrap();
    }
    assert!(rig.export(&rig.path("mine.toml"), false).is_err() && rig.export(&rig.path("cubes.toml"), true).is_err());
    let to = Destination { path: rig.path("mine.png"), replace: false };
    assert!(export::screenshot(&rig.session.sight(), 0.5, &to).is_err());
    let read = |name| fs::read_to_string(rig.path(name)).unwrap();
    assert_eq!(["mine.toml", "mine.png", "cubes.toml"].map(read), ["mine", "mine", TWO_CUBES]);
    rig.export(&rig.path("mine.toml"), true).unwrap();
    assert!(read("mine.toml").contains("inputs = [\"cubes.toml\"]"));
}

#[test]
fn names_stay_text_in_a_command() {
    let mut rig = cubes();
    rig.session.edits.hide = vec!["$(touch x); 'a' `b`".into()];
    let command = export::command(&rig.session.sight()).unwrap();
    assert!(shlex::split(&command).unwrap().contains(&rig.session.edits.hide[0]), "{command}");
    rig.session.edits.hide = vec!["\u{1b}[201~".into()];
    assert!(export::command(&rig.session.sight()).is_err());
}

#[test]
fn a_fitted_camera_holds_still_until_the_file_places_one() {
    let mut rig = cubes();
    let (eye, parts) = (rig.eye(), rig.session.parts());
    rig.session.set(&parts[1], |options| &mut options.part_visible, false);
    assert!(rig.eye().abs_diff_eq(eye, 1e-3));
    rig.session.reset_camera();
    let nearer = rig.eye();
    assert!(nearer.distance(eye) > 0.5);
    rig.save("cubes.toml", TWO_CUBES.replacen("'cube'", "'cube'\nscale = 5", 1));
    assert!(rig.eye().abs_diff_eq(nearer, 1e-3));
    rig.save("cubes.toml", format!("[camera]\neye = [1, 2, 9]\n{TWO_CUBES}"));
    assert_eq!(rig.eye(), DVec3::new(1.0, 2.0, 9.0));
}

#[test]
fn a_change_to_a_part_never_passes_to_another() {
    let mut rig = cubes();
    let parts = rig.session.parts();
    rig.session.set(&parts[1], |options| &mut options.part_visible, false);
    let mut visible_after = |text: &str| {
        rig.save("cubes.toml", text);
        rig.session.parts().iter().map(|part| part.visible).collect::<Vec<_>>()
    };
    assert_eq!(visible_after("[[object]]\nshape = 'cone'\n[[object]]\nshape = 'cone'"), [true, true]);
    assert_eq!(visible_after(TWO_CUBES), [true, false]);
}

#[test]
fn a_missing_texture_shows_once_it_is_saved_and_again_when_it_changes() {
    let scene = "[[object]]\nshape = 'cube'\nunlit = true\ntexture = 'paint.png'";
    let mut rig = Rig::new("cube.toml", &[("cube.toml", scene)], RenderOptions::default());
    assert_eq!(rig.session.model.warnings.len(), 1);
    for color in [Color::hex(0xff8000), Color::hex(0x0080ff)] {
        let plain = RenderOptions { size: Some([2, 2]), background: Some(color), ..RenderOptions::default() };
        Renderer::new().unwrap().render(&Default::default(), &plain).unwrap().save(rig.path("paint.png")).unwrap();
        rig.session.open(loaded(&rig.messages));
        assert_eq!(rig.picture()[[48, 32]], color.bytes());
    }
}

#[test]
fn another_input_keeps_only_the_flags_that_suit_any_scene() {
    let flags = RenderOptions { opacity: Some(0.5), part_opacity: vec![Rule::new("cube", 1.0)], ..Default::default() };
    let mut rig = Rig::new("cubes.toml", &[("cubes.toml", TWO_CUBES)], flags);
    rig.picture();
    rig.session.steer(|orbit| orbit.zoom(3.0, DVec2::ZERO));
    rig.loader.open(vec!["demo:cube".into()]);
    rig.session.open(loaded(&rig.messages));
    assert_eq!(rig.session.sight().options.to_flags().join(" "), "--size 96x64 --opacity 0.5 --time 0");
    assert!(rig.session.is_playing());
}

#[test]
fn a_double_click_centres_on_the_nearest_surface() {
    let camera = "[camera]\neye = [0, 0, 5]\ntarget = [0, 0, 0]\nheight = 8\n";
    let mut rig = Rig::new("cubes.toml", &[("cubes.toml", &format!("{camera}{TWO_CUBES}"))], RenderOptions::default());
    rig.session.pick = Some(Spot { pixel: [65, 29], exact: false });
    rig.easel.send(rig.session.order()).unwrap();
    let point = first(&rig.messages, |message| if let Message::Picked(point) = message { Some(point) } else { None });
    // A unit is 8 pixels, and the origin is at 48,32.
    assert!(point.abs_diff_eq(DVec3::new(17.5 / 8.0, 2.5 / 8.0, 0.5), 1e-4), "{point}");
    rig.picture();
    rig.session.steer(|orbit| orbit.center(point));
    rig.picture();
    let seen = rig.session.drawn.unwrap().view.project(point).truncate();
    assert!(seen.abs_diff_eq(DVec2::new(48.0, 32.0), 0.01), "{seen}");
}
