use glam::DVec3;
use pellucid_core::{Color, Error, Offset, RenderOptions, Rule, Scene, Section, Stage, Transparency};
use serde_json::json;

use crate::scenes::{flags, frame, one_cube, refusal, try_flags};

fn table(value: serde_json::Value) -> Result<RenderOptions, String> {
    serde_json::from_value(value).map_err(|error| error.to_string())
}

#[test]
fn a_colour_reads_the_same_however_it_is_typed() {
    for text in ["#ff0000", "#FF0000ff", "#f00", "Red", "1,0,0", "1, 0, 0, 1", "[1.0, 0, 0]", " red ", "rgb(255,0,0)"] {
        assert_eq!(text.parse(), Ok(Color::rgb(1.0, 0.0, 0.0)), "{text}");
    }
    assert_eq!(["transparent", "None"].map(str::parse), [Ok(Color::TRANSPARENT), Ok(Color::TRANSPARENT)]);
    assert_eq!("#33669980".parse::<Color>().unwrap().bytes(), [0x33, 0x66, 0x99, 0x80]);
    let [grey, .., alpha] = Color([0.5; 4]).linear();
    assert!((grey - 0.214_041).abs() < 1e-6 && alpha == 0.5);
}

#[test]
fn a_wrong_colour_says_why() {
    for (text, cause) in
        [("255,0,0", "0 to 1"), ("nan,0,0", "0 to 1"), ("255", "3 or 4"), ("purpel", "\"purple\""), ("", "3 or 4")]
    {
        let message = text.parse::<Color>().unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn flags_and_tables_give_the_same_options() {
    let typed = flags(
        "--size 80x60 --eye -1,2,3 --target=-4,0,0.5 --up z --fov 45 --unlit --samples 16 --time -2 --clip 1 \
         --transparency as-drawn --blend-space srgb --background #ffffff --hide a --part-opacity b=0.5 \
         --part-color c=red --section 0,1,0",
    );
    let written = table(json!({
        "size": [80, 60], "eye": [-1, 2, 3], "target": [-4, 0, 0.5], "up": [0, 0, 1], "fov": 45, "unlit": true,
        "samples": 16, "time": -2, "clip": 1, "transparency": "As_Drawn", "blend-space": "sRGB", "hide": "a",
        "background": [1, 1, 1, 1], "part-opacity": ["b=0.5"], "part-color": { "c": [1, 0, 0] }, "section": [0, 1, 0],
    }));
    assert_eq!(format!("{typed:?}"), format!("{:?}", written.unwrap()));
    assert_eq!((typed.size, typed.eye), (Some([80, 60]), Some(DVec3::new(-1.0, 2.0, 3.0))));
    assert_eq!((typed.transparency, typed.unlit), (Some(Transparency::AsDrawn), Some(true)));
    assert_eq!(typed.part_opacity, [Rule::new("b", 0.5)]);
}

#[test]
fn unknown_keys_and_values_are_refused() {
    assert!(table(json!({ "sampels": 4 })).unwrap_err().contains("sampels"));
    assert!(table(json!({ "environment-map": 4 })).is_err());
    assert!(table(json!({ "transparency": "exakt" })).unwrap_err().contains("did you mean \"exact\""));
    for line in
        ["--samples 3", "--size 12", "--size -1x5", "--eye 1,2", "--frames 1.5", "--part-color red", "--section w"]
    {
        assert!(try_flags(line).is_err(), "{line}");
    }
}

#[test]
fn the_schema_lists_exactly_the_flags() {
    let schema = serde_json::to_value(schemars::schema_for!(RenderOptions)).unwrap();
    let command = <RenderOptions as clap::Args>::augment_args(clap::Command::new("pellucid"));
    let mut flags: Vec<_> = command.get_arguments().filter_map(clap::Arg::get_long).collect();
    flags.sort_unstable();
    assert_eq!(schema["properties"].as_object().unwrap().keys().collect::<Vec<_>>(), flags);
    assert_eq!(schema["properties"]["blend-space"]["enum"], json!(["linear", "srgb"]));
}

#[test]
fn flags_override_the_file_and_what_they_contradict() {
    let file = flags("--size 8x8 --unlit --height 2 --eye 0,0,5 --hide a");
    let merged = flags("--unlit=false --fov 40 --hide b").over(&file);
    assert_eq!((merged.size, merged.unlit, merged.height, merged.fov), (Some([8, 8]), Some(false), None, Some(40.0)));
    assert_eq!(merged.hide, ["a", "b"]);
    let merged = flags("--view top").over(&file);
    assert_eq!((merged.eye, merged.height, merged.orthographic), (None, None, Some(true)));
}

#[test]
fn after_an_axis_a_section_is_placed_by_its_coordinate() {
    let section = |text: &str| flags(&format!("--section {text}")).section[0];
    assert_eq!(section("x"), Section { normal: DVec3::X, offset: Offset::Share(0.5) });
    assert_eq!(section("-y=2"), Section { normal: DVec3::NEG_Y, offset: Offset::Distance(-2.0) });
    assert_eq!(section("-z=25%"), Section { normal: DVec3::NEG_Z, offset: Offset::Share(0.75) });
}

#[test]
fn an_impossible_option_is_a_wrong_call_or_a_bad_file_by_where_it_stands() {
    let cases = [
        ("--size 0x10", "size"),
        ("--size 32769x1", "size"),
        ("--size 16385x16384", "size"),
        ("--fov 180", "fov"),
        ("--fov nan", "fov"),
        ("--eye inf,0,0", "eye"),
        ("--eye 1,1,1 --target 1,1,1", "eye"),
        ("--eye 0,5,0 --target 0,0,0 --up 0,1,0", "up"),
        ("--up 0,0,0", "up"),
        ("--near 0", "near"),
        ("--near 2 --far 1", "near"),
        ("--far -1", "far"),
        ("--opacity 1.5", "opacity"),
        ("--frames 0", "frames"),
        ("--fps 0", "fps"),
        ("--threads 0", "threads"),
        ("--fov 30 --height 2", "fov"),
        ("--section 0,0,0", "section"),
        ("--clip walk", "clip"),
        ("--camera 0", "camera"),
        ("--hide wheel", "hide"),
    ];
    for (line, name) in cases {
        assert!(matches!(refusal(&one_cube(), line), Error::Option { option, .. } if option == name), "{line}");
        let error = refusal(&Scene { options: flags(line), ..one_cube() }, "");
        assert!(!error.is_usage() && error.to_string().contains(name), "{line}: {error}");
    }
}

#[test]
fn plain_options_reach_the_frame() {
    let line = "--size 30x20 --samples 8 --blend-space srgb --clear-depth 0.25 --exposure 2 --background 1,0,0,0.5";
    let frame = frame(&one_cube(), line);
    assert_eq!((frame.size, frame.samples as u32, frame.clear_depth, frame.exposure), ([30, 20], 8, 0.25, 2.0));
    assert_eq!((frame.background, frame.blend_space), ([1.0, 0.0, 0.0, 0.5], pellucid_frame::BlendSpace::Srgb));
    let scene = one_cube();
    let stage = Stage::new(&scene, &RenderOptions::default()).unwrap();
    assert_eq!((stage.size(), stage.frames(), stage.frame(0).unwrap().samples as u32), ([1280, 720], 1, 4));
}

#[test]
fn flags_take_state_in_the_spelling_of_opengl_as_scene_files_do() {
    let spelt = flags("--part-blend a=GL_SRC_ALPHA,GL_ONE,GL_FUNC_SUBTRACT --part-depth a=GL_LEQUAL");
    assert_eq!(spelt, flags("--part-blend a=src-alpha,one,subtract --part-depth a=lequal"));
}

#[test]
fn a_switch_may_be_0_or_1() {
    assert_eq!(table(json!({ "unlit": 1, "edges": 0 })), Ok(flags("--unlit --edges=false")));
    assert!(table(json!({ "unlit": 2 })).is_err());
}
