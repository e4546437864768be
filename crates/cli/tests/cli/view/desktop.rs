//! An X server of our own with no OpenGL, and the viewer on it. Input goes through xdotool.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use image::{Rgba, RgbaImage};
use tempfile::TempDir;

use crate::sandbox::succeed;

/// Only a failure waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Ends with the test, whether that passes or not.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub struct Desktop {
    pub viewer: Process,
    _server: Process,
    /// Holds the server's pixels as a file.
    folder: TempDir,
    display: String,
    window: String,
}

impl Desktop {
    /// Opens a window in the top left corner, on a screen with some pixels to a point.
    pub fn open(mut view: Command, density: u32) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -screen 0 1300x700x24 -nolisten tcp -nocursor -noreset -extension GLX".split(' '));
        server.arg("-fbdir").arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Process(server.spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().expect("Xvfb starts").unwrap();
        let display = format!(":{number}");
        view.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", density.to_string());
        let viewer = Process(view.spawn().unwrap());
        let mut desktop = Self { viewer, _server: server, folder, display, window: String::new() };
        desktop.window = until("the window opens", || {
            let search = ["search", "--onlyvisible", "--name", " - pellucid$"];
            let found = desktop.tool("xdotool").args(search).output().expect("xdotool is installed");
            found.status.success().then(|| String::from_utf8(found.stdout).unwrap().trim().to_owned())
        });
        desktop.input("windowfocus --sync WINDOW");
        desktop
    }

    fn tool(&self, name: &str) -> Command {
        let mut tool = Command::new(name);
        tool.env("DISPLAY", &self.display);
        tool
    }

    /// Runs xdotool.
    pub fn input(&self, line: &str) {
        succeed(self.tool("xdotool").args(line.replace("WINDOW", &self.window).split(' ')));
    }

    pub fn clipboard(&self) -> Option<String> {
        let pasted = self.tool("xclip").args(["-out", "-selection", "clipboard"]).output().expect("xclip is installed");
        String::from_utf8(pasted.stdout).ok().filter(|text| !text.is_empty())
    }

    pub fn screen(&self) -> RgbaImage {
        // An XWD file: a header of big-endian words, a colour map, and then rows of blue, green, red and a spare byte.
        let file = fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let word = |place: usize| u32::from_be_bytes(file.as_chunks().0[place]);
        let mut pixels = file[(word(0) + 12 * word(19)) as usize..].to_vec();
        for pixel in pixels.as_chunks_mut().0 {
            *pixel = [pixel[2], pixel[1], pixel[0], 255];
        }
        RgbaImage::from_raw(word(4), word(5), pixels).unwrap()
    }

    /// Waits until the screen passes a test, and gives it. If it never does, it is saved to be looked at.
    #[track_caller]
    pub fn shows(&self, what: &str, test: impl Fn(&RgbaImage) -> bool) -> RgbaImage {
        poll(|| Some(self.screen()).filter(&test)).unwrap_or_else(|| {
            let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/viewer-failure.png");
            self.screen().save(path).unwrap();
            panic!("the screen never showed {what}; see {path}")
        })
    }

    /// How often the viewer's threads have gone to sleep or been interrupted.
    pub fn wakings(&self) -> u64 {
        let threads = fs::read_dir(format!("/proc/{}/task", self.viewer.0.id())).unwrap().flatten();
        let reports: String =
            threads.filter_map(|thread| fs::read_to_string(thread.path().join("status")).ok()).collect();
        reports.lines().filter_map(|line| line.split_once("ctxt_switches:")?.1.trim().parse::<u64>().ok()).sum()
    }
}

fn poll<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(value) = attempt() {
            return Some(value);
        }
        std::thread::sleep(Duration::from_millis(30));
    }
    None
}

#[track_caller]
pub fn until<T>(what: &str, attempt: impl FnMut() -> Option<T>) -> T {
    poll(attempt).unwrap_or_else(|| panic!("gave up waiting until {what}"))
}

/// Left, top, right and bottom.
pub type Region = [u32; 4];

pub fn pixels(picture: &RgbaImage, [left, top, right, bottom]: Region) -> impl Iterator<Item = &Rgba<u8>> {
    (top..bottom).flat_map(move |y| (left..right).map(move |x| picture.get_pixel(x, y)))
}

pub fn agree(one: &RgbaImage, other: &RgbaImage, [left, top, right, bottom]: Region) -> bool {
    let span = |picture: &RgbaImage, y| {
        (4 * (y * picture.width() + left)) as usize..(4 * (y * picture.width() + right)) as usize
    };
    (top..bottom).all(|y| one.as_raw()[span(one, y)] == other.as_raw()[span(other, y)])
}
