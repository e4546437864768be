//! A folder in which to run the command, with scenes whose pictures follow from arithmetic.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use image::RgbaImage;
use tempfile::TempDir;

/// A white square of side 2 in the plane z = 0.
pub const SQUARE: &str = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n";

/// Red on the plane z = x and blue on z = -x, both at alpha 0.5, from -1 to 1 in x and y.
const CROSS: &str = "mtllib cross.mtl\n\
    o red\nusemtl red\nv -1 -1 -1\nv 1 -1 1\nv 1 1 1\nv -1 1 -1\nf 1 2 3 4\n\
    o blue\nusemtl blue\nv -1 -1 1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 1\nf 5 6 7 8\n";
const CROSS_MATERIALS: &str = "newmtl red\nKd 1 0 0\nd 0.5\nnewmtl blue\nKd 0 0 1\nd 0.5\n";

/// Ten pixels to a unit, with the origin at 20,20 and 5 from the eye.
pub const FRONT: &str =
    "--size 40x40 --eye 0,0,5 --target 0,0,0 --height 4 --near 1 --far 9 --unlit --background black";

pub struct Sandbox(TempDir);

impl Sandbox {
    /// Holds `square.obj`, `cross.obj` and `cross.mtl`.
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        for (name, text) in [("square.obj", SQUARE), ("cross.obj", CROSS), ("cross.mtl", CROSS_MATERIALS)] {
            sandbox.write(name, text);
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The command with the words of a line, which are split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pellucid"));
        command.current_dir(self.0.path()).env_remove("PELLUCID_SIMD").args(line.split(' ').filter(|w| !w.is_empty()));
        command
    }

    /// The standard output of a line that must succeed.
    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        succeed(&mut self.command(line))
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    pub fn picture(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// Renders through the [`FRONT`] camera.
    #[track_caller]
    pub fn front(&self, arguments: &str) -> RgbaImage {
        self.run(&format!("render -o out.png {FRONT} {arguments}"));
        self.picture("out.png")
    }

    /// Checks that a command fails with a status and a cause, and leaves the folder as it was.
    #[track_caller]
    pub fn refuses(&self, command: &mut Command, status: i32, cause: &str) {
        let content = || self.list("").into_iter().map(|name| (fs::read(self.path(&name)).ok(), name));
        let before: Vec<_> = content().collect();
        let output = command.output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{command:?}: {message}");
        assert!(message.contains(cause), "{command:?} should mention {cause:?}: {message}");
        assert!(output.stdout.is_empty(), "{command:?} wrote to standard output");
        assert!(content().eq(before), "{command:?} changed the folder");
    }
}

#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
