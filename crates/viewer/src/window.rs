//! The window and its events. It sleeps until there is input or a message.

use std::num::NonZeroU32;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::ViewportId;
use pellucid::{Error, Renderer, Result};
use pellucid_cpu::CpuBackend;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use crate::bench::{Bench, Timings};
use crate::screen::{Area, Layers, Overlay};
use crate::ui::{self, Interface};
use crate::{Message, Post, Viewer};

/// How long the window waits for the inputs before it opens. It can then take their size, or not open for an error.
const PATIENCE: Duration = Duration::from_millis(150);
/// The least time between two looks at the input. A mouse may report a thousand times a second.
const INPUT_INTERVAL: Duration = Duration::from_millis(8);
/// The most of the screen that a new window takes, unless a size is asked for.
const SCREEN_SHARE: f64 = 0.9;

pub(crate) fn run(viewer: Viewer, bench: Option<Bench>) -> Result<Timings> {
    let backend = CpuBackend::new(Some(Renderer::for_options(&viewer.options)?.simd()));
    // winit would panic, and this is the one library that a small desktop often lacks.
    #[cfg(target_os = "linux")]
    if std::env::var_os("DISPLAY").is_some() && xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
        return Err(no_window("the library libxkbcommon-x11 is not installed"));
    }
    let events = EventLoop::with_user_event().build().map_err(no_window)?;
    let proxy = events.create_proxy();
    let post: Post = Arc::new(move |message| drop(proxy.send_event(message)));
    let mut application = Application {
        interface: Interface::start(viewer, post, bench.is_some())?,
        overlay: Overlay::new(backend),
        open: None,
        due: Some(Instant::now() + PATIENCE),
        last_pass: Instant::now(),
        has_input: false,
        has_new_picture: false,
        bench,
        outcome: Ok(Timings::default()),
    };
    events.run_app(&mut application).map_err(no_window)?;
    application.interface.finish().and(application.outcome)
}

fn no_window(error: impl ToString) -> Error {
    // winit puts a place in its own source before the cause.
    let text = error.to_string();
    let cause =
        text.strip_prefix("os error at ").and_then(|rest| rest.split_once(": ")).map_or(&*text, |(_, cause)| cause);
    let advice = "`pellucid render` needs no display";
    Error::System(format!("a window cannot be opened: {}; {advice}", cause.trim_end_matches('.')))
}

struct Application {
    interface: Interface,
    overlay: Overlay,
    open: Option<Open>,
    /// When the interface next has something to do.
    due: Option<Instant>,
    last_pass: Instant,
    has_input: bool,
    has_new_picture: bool,
    bench: Option<Bench>,
    outcome: Result<Timings>,
}

/// A window that is open.
struct Open {
    window: Rc<Window>,
    surface: softbuffer::Surface<Rc<Window>, Rc<Window>>,
    input: egui_winit::State,
    title: String,
    /// The viewport and the divider, as they are on screen.
    layout: (Area, f32),
}

impl Application {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<Open> {
        let monitor = events.primary_monitor().or_else(|| events.available_monitors().next());
        let density = monitor.as_ref().map_or(1.0, |monitor| monitor.scale_factor());
        let (asked, own) = self.interface.picture_sizes();
        let picture = asked.or(own).map_or([1280.0, 720.0], |size| size.map(|side| f64::from(side) / density));
        let mut size = [picture[0] + f64::from(ui::PANEL_WIDTH), picture[1] + f64::from(ui::BAR_HEIGHT)];
        if let Some(screen) = monitor.as_ref().filter(|_| asked.is_none()) {
            let room: [f64; 2] = screen.size().to_logical::<f64>(density).into();
            size = [0, 1].map(|axis| size[axis].min(room[axis] * SCREEN_SHARE).max(600.0));
        }
        let attributes =
            Window::default_attributes().with_title("pellucid").with_inner_size(LogicalSize::<f64>::from(size));
        let window = Rc::new(
            events.create_window(attributes.with_min_inner_size(LogicalSize::new(400, 200))).map_err(no_window)?,
        );
        let surface =
            softbuffer::Context::new(window.clone()).and_then(|to| softbuffer::Surface::new(&to, window.clone()));
        let rate = monitor.and_then(|monitor| monitor.refresh_rate_millihertz()).unwrap_or(0).max(60_000);
        self.interface.start_drawing(Duration::from_secs(1000) / rate)?;
        let input =
            egui_winit::State::new(ui::context(), ViewportId::ROOT, &window, Some(density as f32), None, Some(2048));
        Ok(Open {
            surface: surface.map_err(no_window)?,
            window,
            input,
            title: String::new(),
            layout: Default::default(),
        })
    }

    /// Lets the interface see the input, and shows what has changed; or everything, for a window that was uncovered.
    fn pass(&mut self, events: &ActiveEventLoop, everything: bool) -> Result<()> {
        let Some(Open { window, surface, input, title, layout }) = &mut self.open else { return Ok(()) };
        (self.last_pass, self.due, self.has_input) = (Instant::now(), None, false);
        let size = window.inner_size();
        let (Some(width), Some(height)) = (NonZeroU32::new(size.width), NonZeroU32::new(size.height)) else {
            return Ok(());
        };
        let (size, context) = ([size.width as usize, size.height as usize], input.egui_ctx().clone());
        let output = context.run(input.take_egui_input(window), |context| self.interface.show(context, size));
        self.interface.send_order();
        input.handle_platform_output(window, output.platform_output);
        self.due =
            output.viewport_output.values().filter_map(|root| self.last_pass.checked_add(root.repaint_delay)).min();
        if *title != self.interface.title() {
            *title = self.interface.title();
            window.set_title(title);
        }

        let everything = everything || size != self.overlay.size();
        let primitives = context.tessellate(output.shapes, output.pixels_per_point);
        let mut areas = self.overlay.update(size, &primitives, output.pixels_per_point, &output.textures_delta);
        let (viewport, divider, drawn) = self.interface.layout();
        let has_new_picture = std::mem::take(&mut self.has_new_picture);
        if has_new_picture || (&layout.0, layout.1) != (viewport, divider) {
            *layout = (viewport.clone(), divider);
            areas.push(viewport.clone());
        }
        if everything || !areas.is_empty() {
            surface.resize(width, height).map_err(no_window)?;
            let mut buffer = surface.buffer_mut().map_err(no_window)?;
            if everything || buffer.age() != 1 {
                areas = vec![Area::whole(size)];
            }
            let pictures = drawn.map(|drawn| &drawn.pictures);
            let layers = Layers { pictures, viewport, divider, overlay: &self.overlay };
            areas.iter().for_each(|area| layers.compose(area, &mut buffer));
            buffer.present_with_damage(&areas.iter().filter_map(damage).collect::<Vec<_>>()).map_err(no_window)?;
        }
        if let Some(timings) =
            self.bench.as_mut().zip(drawn).filter(|_| has_new_picture).and_then(|(b, drawn)| b.count(drawn))
        {
            self.outcome = Ok(timings);
            events.exit();
        }
        Ok(())
    }

    fn feed(&mut self, event: &WindowEvent) {
        if self.open.as_mut().is_some_and(|open| open.input.on_window_event(&open.window, event).repaint) {
            self.has_input = true;
            self.wake(Instant::now());
        }
    }

    fn catch_up(&mut self, events: &ActiveEventLoop) {
        if self.has_input && !events.exiting() {
            let result = self.pass(events, false);
            self.check(events, result);
        }
    }

    fn wake(&mut self, when: Instant) {
        self.due = Some(self.due.map_or(when, |due| due.min(when)));
    }

    fn check(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        if let Err(error) = result {
            self.outcome = Err(error);
            events.exit();
        }
    }
}

fn damage(area: &Area) -> Option<softbuffer::Rect> {
    let [width, height] = area.size().map(NonZeroU32::new);
    Some(softbuffer::Rect { x: area.columns.start as u32, y: area.rows.start as u32, width: width?, height: height? })
}

impl ApplicationHandler<Message> for Application {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn user_event(&mut self, events: &ActiveEventLoop, message: Message) {
        self.has_new_picture |= matches!(message, Message::Drawn(_));
        if self.open.is_some() || !matches!(message, Message::Loading) {
            self.wake(Instant::now());
        }
        let result = self.interface.receive(message);
        self.check(events, result);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested if !events.exiting() => {
                let result = self.pass(events, true);
                self.check(events, result);
            }
            // egui takes all the events of a pass as one moment, and would lose a drag that begins and ends in it.
            WindowEvent::MouseInput { .. } | WindowEvent::KeyboardInput { .. } | WindowEvent::ModifiersChanged(_) => {
                self.catch_up(events);
                self.feed(&event);
                self.catch_up(events);
            }
            event => self.feed(&event),
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        // A finished picture never waits.
        let next = |application: &Self| match application.has_new_picture {
            true => application.due,
            false => application.due.map(|due| due.max(application.last_pass + INPUT_INTERVAL)),
        };
        if !events.exiting() && next(self).is_some_and(|due| due <= Instant::now()) {
            let opened =
                if self.open.is_none() { self.open(events).map(|open| self.open = Some(open)) } else { Ok(()) };
            let result = opened.and_then(|()| self.pass(events, false));
            self.check(events, result);
        }
        if self.interface.is_closing() {
            events.exit();
        }
        events.set_control_flow(next(self).map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// The window and the clipboard must go while the connection to the display is still there.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}
