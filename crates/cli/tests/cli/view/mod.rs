//! The real window, driven as a user drives it. What it shows is compared byte for byte with what `render` writes.

mod desktop;

use std::fs;
use std::process::Command;
use std::time::Duration;

use image::{Rgba, RgbaImage};

use self::desktop::{Desktop, Region, agree, pixels, until};
use crate::sandbox::{Sandbox, succeed};

/// Red on the plane z = x and blue on z = -x, both at alpha 0.5. A unit is 50 pixels, and the origin is at 320,240.
const SCENE: &str = r#"
[render]
background = "black"
unlit = true

[camera]
eye = [0, 0, 5]
target = [0, 0, 0]
height = 9.6

[[object]]
name = "it's red"
positions = [[-2, -2, -2], [2, -2, 2], [2, 2, 2], [-2, 2, -2]]
triangles = [[0, 1, 2], [0, 2, 3]]
color = [1, 0, 0, 0.5]

[[object]]
name = "blue"
positions = [[-2, -2, 2], [2, -2, -2], [2, 2, -2], [-2, 2, 2]]
triangles = [[0, 1, 2], [0, 2, 3]]
color = [0, 0, 1, 0.5]
"#;
const WHOLE: Region = [0, 0, 640, 480];
/// Without the labels at the top and the notices at the bottom.
const MIDDLE: Region = [0, 50, 640, 350];
/// 0.5 and 0.25 in linear light are 188 and 137.
const RED_OVER_BLUE: Rgba<u8> = Rgba([188, 0, 137, 255]);
const BLUE_OVER_RED: Rgba<u8> = Rgba([137, 0, 188, 255]);
const RED: Rgba<u8> = Rgba([188, 0, 0, 255]);

fn open() -> (Sandbox, Desktop) {
    let sandbox = Sandbox::new();
    sandbox.write("cross.toml", SCENE);
    let desktop = Desktop::open(sandbox.command("view cross.toml --size 640x480"), 1);
    let first = render(&sandbox, "");
    let screen = desktop.shows("the scene", |screen| agree(screen, &first, WHOLE));
    assert_eq!((screen[(270, 240)], screen[(370, 240)]), (BLUE_OVER_RED, RED_OVER_BLUE));
    (sandbox, desktop)
}

fn render(sandbox: &Sandbox, flags: &str) -> RgbaImage {
    sandbox.run(&format!("render cross.toml --size 640x480 -o out.png {flags}"));
    sandbox.picture("out.png")
}

/// Runs a copied command in a shell.
fn run_copied(sandbox: &Sandbox, line: &str) -> RgbaImage {
    let script = format!("pellucid() {{ \"$0\" \"$@\"; }}; {line}");
    succeed(Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_pellucid")]).current_dir(sandbox.path("")));
    sandbox.picture(line.rsplit(' ').next().unwrap())
}

/// As editors save.
fn replace(sandbox: &Sandbox, name: &str, text: &str) {
    sandbox.write("draft", text);
    fs::rename(sandbox.path("draft"), sandbox.path(name)).unwrap();
}

/// Opens a dialog, which dims the picture, and types a name into it.
fn type_name(desktop: &Desktop, key: &str, name: &str) {
    let panel = |screen: &RgbaImage| screen[(642, 2)];
    let bright = panel(&desktop.screen());
    desktop.input(&format!("key {key}"));
    // The suggested name is selected once the field has the keyboard.
    let is_selected =
        |screen: &RgbaImage| pixels(screen, [260, 190, 680, 250]).any(|pixel| pixel.0 == [0x2b, 0x62, 0x96, 255]);
    desktop.shows("the dialog", |screen| panel(screen) != bright && is_selected(screen));
    desktop.input(&format!("type {name}"));
    desktop.input("key Return");
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn dragging_switching_probing_and_editing_show_on_screen() {
    let (sandbox, mut desktop) = open();
    let libraries = fs::read_to_string(format!("/proc/{}/maps", desktop.viewer.0.id())).unwrap();
    assert!(libraries.contains("libX11") && !["libGL", "libEGL", "vulkan"].iter().any(|name| libraries.contains(name)));

    // In the order of the file, blue fails the depth test wherever red is nearer.
    desktop.input("key shift+t");
    let as_drawn = render(&sandbox, "--transparency as-drawn");
    assert_eq!(desktop.shows("as-drawn", |screen| agree(screen, &as_drawn, MIDDLE))[(370, 240)], RED);
    desktop.input("key t");
    desktop.shows("exact again", |screen| screen[(370, 240)] == RED_OVER_BLUE);

    // The probe opens in the far corner, with a swatch of the pixel's colour. It selects the nearer part.
    let has_swatch = |screen: &RgbaImage| pixels(screen, [0, 350, 200, 480]).any(|pixel| *pixel == RED_OVER_BLUE);
    assert!(!has_swatch(&desktop.screen()));
    desktop.input("mousemove 370 170 click 1");
    desktop.shows("the probe", has_swatch);
    desktop.input("key Escape key h");
    let blue = render(&sandbox, "--hide it's*");
    desktop.shows("blue alone", |screen| agree(screen, &blue, WHOLE));

    // 100 pixels are 35 degrees, so blue is then 2.83 * cos(10°) units wide on each side, where it was 2.
    desktop.input("mousemove 100 100 mousedown 1 mousemove 50 100 mousemove 0 100 mouseup 1");
    let is_blue = |screen: &RgbaImage, x| screen[(x, 240)].0 == [0, 0, 188, 255];
    desktop.shows("the turn", |screen| is_blue(screen, 320 + 137) && !is_blue(screen, 320 + 141));
    desktop.input("key ctrl+c");
    let command = until("the command is copied", || desktop.clipboard());
    let turned = run_copied(&sandbox, &command);
    desktop.shows("what the command draws", |screen| agree(screen, &turned, MIDDLE));

    replace(&sandbox, "cross.toml", &SCENE.replace("[0, 0, 1, 0.5]", "[0, 1, 0, 0.5]"));
    let green = run_copied(&sandbox, &command);
    assert_eq!(green[(320, 240)].0, [0, 188, 0, 255]);
    desktop.shows("the edit, from the same place", |screen| agree(screen, &green, MIDDLE));

    let has_error =
        |screen: &RgbaImage| pixels(screen, [0, 350, 640, 480]).any(|Rgba([r, g, ..])| *r > 180 && *g < 150);
    for fault in [SCENE.replace("height", "hieght"), SCENE.replace("unlit = true", "hide = 'nothing'")] {
        sandbox.write("cross.toml", fault);
        desktop.shows("an error over the last good scene", |screen| has_error(screen) && agree(screen, &green, MIDDLE));
        sandbox.write("cross.toml", SCENE.replace("[0, 0, 1, 0.5]", "[0, 1, 0, 0.5]"));
        desktop.shows("no error", |screen| !has_error(screen));
    }

    until("nothing stirs", || {
        let before = desktop.wakings();
        std::thread::sleep(Duration::from_millis(1100));
        (desktop.wakings() == before).then_some(())
    });
    desktop.input("key ctrl+q");
    assert!(until("the window closes", || desktop.viewer.0.try_wait().unwrap()).success());
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn comparisons_and_saved_files_match_the_command_line() {
    let (sandbox, desktop) = open();
    let (exact, sorted) = (render(&sandbox, ""), render(&sandbox, "--transparency sorted-objects"));
    let is_split_at = |screen: &RgbaImage, x: u32| {
        agree(screen, &sorted, [0, 50, x - 15, 480]) && agree(screen, &exact, [x + 15, 50, 640, 480])
    };
    assert_eq!(sorted[(370, 240)], BLUE_OVER_RED);
    desktop.input("key s");
    desktop.shows("the divider", |screen| is_split_at(screen, 320) && screen[(320, 100)] != exact[(320, 100)]);
    desktop.input("mousemove 320 100 mousedown 1");
    desktop.input("mousemove 380 100");
    desktop.shows("the divider moved", |screen| is_split_at(screen, 380));
    desktop.input("mouseup 1 key w");
    desktop.shows("marks on the wrong half only", |screen| {
        screen[(340, 200)][0] > 200 && screen[(270, 200)] == BLUE_OVER_RED
    });
    desktop.input("key w key s key shift+t key shift+t key d");
    let counts = render(&sandbox, "--show depth-complexity");
    desktop.shows("the depth complexity", |screen| agree(screen, &counts, WHOLE));

    desktop.input("key d key 9 key e");
    let figure = render(&sandbox, "--view isometric --edges");
    desktop.shows("the figure", |screen| agree(screen, &figure, WHOLE));
    for (key, name) in [("ctrl+s", "saved.toml"), ("F12", "shot.png")] {
        type_name(&desktop, key, name);
        until("the file is saved", || sandbox.path(name).exists().then_some(()));
        desktop.shows("the figure again", |screen| agree(screen, &figure, MIDDLE));
    }
    sandbox.run("render saved.toml -o saved.png");
    assert!(sandbox.picture("saved.png") == figure && sandbox.picture("shot.png") == figure);

    sandbox.write("precious.png", "mine");
    type_name(&desktop, "F12", "precious.png");
    let is_amber = |Rgba([red, green, blue, _]): &Rgba<u8>| *red > 180 && *green > 140 && *blue < 115;
    desktop.shows("the warning", |screen| pixels(screen, [260, 230, 680, 310]).any(is_amber));
    desktop.input("key Escape key Escape");
    desktop.shows("the figure again", |screen| agree(screen, &figure, MIDDLE));
    desktop.input("windowsize WINDOW 800 632");
    let resized = render(&sandbox, "--view isometric --edges --size 500x600");
    desktop.shows("the resized figure", |screen| agree(screen, &resized, [0, 0, 500, 500]));
    assert_eq!(sandbox.read("precious.png"), b"mine");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_dense_screen_plays_and_pauses_at_its_full_resolution() {
    let sandbox = Sandbox::new();
    sandbox.write("cross.toml", format!("{SCENE}spin = {{ degrees = 50 }}"));
    let desktop = Desktop::open(sandbox.command("view cross.toml --size 640x480"), 2);
    let start = render(&sandbox, "");
    desktop.shows("motion", |screen| {
        screen[(5, 5)] == start[(5, 5)] && screen[(370, 240)][0] > 0 && !agree(screen, &start, MIDDLE)
    });
    desktop.input("key ctrl+c");
    let command = until("the command is copied", || desktop.clipboard());
    assert!(command.contains("--size 640x480 --time "), "{command}");
    let paused = run_copied(&sandbox, &command);
    desktop.shows("the paused frame", |screen| agree(screen, &paused, MIDDLE));
}

#[test]
fn without_a_display_it_says_so() {
    let sandbox = Sandbox::new();
    sandbox.refuses(sandbox.command("view square.obj").env_remove("DISPLAY"), 1, "DISPLAY");
    sandbox.refuses(sandbox.command("view square.obj --opacity 2").env_remove("DISPLAY"), 2, "--opacity");
}
