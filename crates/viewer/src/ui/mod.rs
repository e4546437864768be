//! The widgets, and the threads that they give work to.

mod bar;
mod dialog;
mod help;
mod keys;
mod notices;
mod panel;
mod parts;
mod probe;
mod section;
mod state;
mod theme;
mod viewport;
mod widgets;

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::thread::JoinHandle;
use std::time::Duration;

use egui::Context;
use pellucid::glam::DVec2;
use pellucid::{Error, Result};

use self::dialog::{Dialog, Job, Kind};
use self::notices::Notices;
pub(crate) use self::theme::{BAR_HEIGHT, PANEL_WIDTH, context};
use crate::easel::{self, Drawn, Order};
use crate::loader::{Loader, title};
use crate::screen::Area;
use crate::session::Session;
use crate::{Message, Post, Viewer, export, spawn};

/// The degrees by which a benchmark orbits each second.
const BENCH_SPEED: f64 = 60.0;

/// What a key or a button asks for, beyond changing the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    Save(Kind),
    CopyCommand,
    ToggleHelp,
    TogglePanel,
    /// Closes the topmost thing that is open.
    Dismiss,
    Quit,
}

pub(crate) struct Interface {
    viewer: Viewer,
    post: Post,
    loader: Loader,
    easel: Option<Sender<Order>>,
    /// The last order that the easel was given.
    sent: Option<Order>,
    /// The thread of the last save, which waits for those before it.
    saver: Option<JoinHandle<()>>,
    /// There is none until the first inputs have loaded.
    session: Option<Session>,
    viewport: viewport::Viewport,
    parts: parts::PartList,
    probe: probe::ProbeWindow,
    notices: Notices,
    dialog: Option<Dialog>,
    shows_panel: bool,
    shows_help: bool,
    orbits: bool,
    is_closing: bool,
}

impl Interface {
    /// Starts loading. If it `orbits`, the camera turns by itself.
    pub fn start(viewer: Viewer, post: Post, orbits: bool) -> Result<Self> {
        Ok(Self {
            loader: Loader::start(viewer.clone(), post.clone())?,
            viewer,
            post,
            easel: None,
            sent: None,
            saver: None,
            session: None,
            viewport: Default::default(),
            parts: Default::default(),
            probe: Default::default(),
            notices: Notices::default(),
            dialog: None,
            shows_panel: true,
            shows_help: false,
            orbits,
            is_closing: false,
        })
    }

    pub fn start_drawing(&mut self, interval: Duration) -> Result<()> {
        easel::start(&self.viewer.options, interval, self.post.clone()).map(|easel| self.easel = Some(easel))
    }

    /// Waits for the files that are still being written.
    pub fn finish(self) -> Result<()> {
        let failed = |_| Error::System("a file could not be saved".into());
        self.saver.map_or(Ok(()), |saver| saver.join().map_err(failed))
    }

    /// The size that the call asks for, and the scene's own.
    pub fn picture_sizes(&self) -> (Option<[u32; 2]>, Option<[u32; 2]>) {
        (self.viewer.options.size, self.session.as_ref().and_then(|session| session.model.scene.options.size))
    }

    pub fn title(&self) -> String {
        let inputs = self.session.as_ref().map_or(&self.viewer.inputs, |session| &session.model.inputs);
        format!("{} - pellucid", title(inputs).replace(char::is_control, " "))
    }

    /// Where the picture goes, where its divider is, and the picture.
    pub fn layout(&self) -> (&Area, f32, Option<&Drawn>) {
        let session = self.session.as_ref();
        (&self.viewport.area, session.map_or(0.0, |s| s.divider), session.and_then(|s| s.drawn.as_deref()))
    }

    pub fn is_closing(&self) -> bool {
        self.is_closing
    }

    /// An error comes back only if there has never been a picture to fall back on.
    pub fn receive(&mut self, message: Message) -> Result<()> {
        let notices = &mut self.notices;
        match (message, &mut self.session) {
            (Message::Loading, _) => notices.start_loading(),
            (Message::Loaded(Err(error)), None) => return Err(error),
            (Message::Loaded(Err(error)), Some(_)) => notices.end_loading(Some(&error), &[]),
            (Message::Loaded(Ok(model)), session) => {
                notices.end_loading(None, &model.warnings);
                match session {
                    Some(session) => session.open(model),
                    None => *session = Some(Session::new(model, self.viewer.options.clone())),
                }
            }
            (Message::NotDrawn(model, error), Some(session)) => match &session.drawn {
                None => return Err(error),
                Some(drawn) if Arc::ptr_eq(&drawn.model, &model) => notices.draw_error = Some(error.to_string()),
                Some(_) if Arc::ptr_eq(&session.model, &model) => {
                    notices.end_loading(Some(&error), &[]);
                    session.fall_back();
                }
                Some(_) => {}
            },
            (Message::Drawn(drawn), Some(session)) => (session.drawn, notices.draw_error) = (Some(drawn), None),
            (Message::Probed(explanation), Some(session)) => session.explain(explanation),
            (Message::Picked(point), Some(session)) => session.steer(|orbit| orbit.center(point)),
            (Message::Saved(outcome), _) => notices.report(outcome),
            (_, None) => {}
        }
        Ok(())
    }

    /// Lays out a window with a size in pixels, and acts on its input.
    pub fn show(&mut self, context: &Context, size: [usize; 2]) {
        let dropped: Vec<_> = context.input(|i| i.raw.dropped_files.iter().filter_map(|f| f.path.clone()).collect());
        if !dropped.is_empty() {
            self.loader.open(dropped);
        }
        let Some(session) = &mut self.session else {
            return notices::loading(context, &title(&self.viewer.inputs));
        };
        if self.orbits {
            let seconds = f64::from(context.input(|input| input.unstable_dt));
            session.steer(|orbit| orbit.turn(DVec2::new(BENCH_SPEED * seconds, 0.0)));
            context.request_repaint();
        }
        let mut actions = Vec::new();
        if self.dialog.is_none() {
            keys::act(context, session, &mut actions);
        }
        if self.shows_panel {
            panel::show(context, session, &mut self.parts, &mut actions);
        }
        bar::show(context, session, &mut actions);
        let rect = self.viewport.show(context, session, size);
        self.probe.show(context, session, rect);
        self.notices.show(context, rect);
        if self.shows_help {
            self.shows_help = help::show(context);
        }
        if let Some(job) = Dialog::show(&mut self.dialog, context) {
            self.save(job);
        }
        actions.into_iter().for_each(|action| self.act(context, action));
    }

    fn act(&mut self, context: &Context, action: Action) {
        let Some(session) = &mut self.session else { return };
        match action {
            Action::Save(kind) => {
                session.set_playing(false);
                self.dialog = Some(Dialog::new(kind, session));
            }
            Action::CopyCommand => {
                session.set_playing(false);
                let copied = export::command(&session.sight()).map(|command| context.copy_text(command));
                self.notices.report(copied.map(|()| "Copied the command that draws this picture".into()));
            }
            Action::ToggleHelp => self.shows_help ^= true,
            Action::TogglePanel => self.shows_panel ^= true,
            Action::Dismiss if self.shows_help => self.shows_help = false,
            Action::Dismiss if session.probe.is_some() => session.close_probe(),
            Action::Dismiss => session.selected = None,
            Action::Quit => self.is_closing = true,
        }
        context.request_repaint();
    }

    fn save(&mut self, job: Job) {
        let Some((mut sight, divider)) = self.session.as_ref().map(|s| (s.sight(), s.divider)) else { return };
        sight.options.size = Some(job.size);
        self.notices.report(Ok(format!("Saving {}", job.destination.path.display())));
        let (post, earlier) = (self.post.clone(), self.saver.take());
        let save = spawn("saver", move || {
            // In turn, so that a name which an earlier save is about to take is seen to be taken.
            drop(earlier.map(JoinHandle::join));
            post(Message::Saved(match job.kind {
                Kind::Screenshot => export::screenshot(&sight, divider, &job.destination),
                Kind::SceneFile => export::scene_file(&sight, &job.destination),
            }));
        });
        save.map_or_else(|error| self.notices.report(Err(error)), |saver| self.saver = Some(saver));
    }

    /// Tells the easel what to draw, if that has changed.
    pub fn send_order(&mut self) {
        let (Some(session), Some(easel)) = (&mut self.session, &self.easel) else { return };
        let order = session.order();
        if self.sent.as_ref() != Some(&order) {
            self.sent = Some(Order { pick: None, ..order.clone() });
            if easel.send(order).is_err() {
                self.notices.draw_error = Some("Drawing has stopped; the terminal says why.".into());
            }
        }
    }
}
