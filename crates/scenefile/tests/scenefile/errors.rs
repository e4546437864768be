use pellucid_core::{RenderOptions, prepare};
use pellucid_io::LoadOptions;
use pellucid_scenefile::DEMOS;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::{Folder, parse};

#[test]
fn an_error_shows_its_line_with_carets() {
    let error = parse("# é\r\n[[object]]\r\n\tname = 'é'\r\n\tcolour = 'red'\r\n").unwrap_err();
    let expected = "scene.toml:4: unknown key \"colour\"; did you mean \"color\"?\n 4 |  colour = 'red'\n   |  ^^^^^^";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn slips_that_are_hard_to_see_are_named() {
    for (line, slip) in [
        ("shape =\u{a0}'cube'", "no-break space"),
        ("shape = \u{201c}cube\u{201d}", "curly quotes"),
        ("color = #ff0000", "a colour needs quotes"),
        (r#"texture = "C:\maps\a.png""#, "backslash"),
    ] {
        let error = parse(&format!("[[object]]\n{line}\n")).unwrap_err();
        assert!(error.cause.contains(slip) && error.to_string().starts_with("scene.toml:2:"), "{error}");
    }
}

/// Each case is a file, the text that the carets mark, and words of the message.
#[rustfmt::skip]
const CASES: &[(&str, &str, &str)] = &[
    ("[camra]", "camra", "did you mean \"camera\""),
    ("[render]\nbackgrund = 'red'", "backgrund", "did you mean \"background\""),
    ("[render]\ntransparency = 'sorted-face'", "'sorted-face'", "did you mean \"sorted-faces\""),
    ("[render]\nclear-depth = 2", "2", "from 0 to 1"),
    ("[render]\nbackdrop = 'nowhere.png'", "[render]", "nowhere.png"),
    ("[camera]\nfov = 190", "190", "below 180"),
    ("[camera]\neye = [1, 2, 3, 4]", "[1, 2, 3, 4]", "expected 3 values, not 4"),
    ("[camera]\neye = [1, nan, 3]", "nan", "finite"),
    ("[camera]\norbit = 10", "[camera]", "needs the key \"eye\""),
    ("[camera]\nkeyframes = [{ time = 0, eye = [0, 0, 0] }]", "{ time = 0, eye = [0, 0, 0] }", "one place"),
    ("version = 2\nnovelty = 1", "2", "newer release"),
    ("[object]\nshape = 'quad'", "[object]", "[[object]]"),
    ("[[object]]\nshape = quad", "quad", "quoted"),
    ("[[object]]\nshape = 'quad'\n[[object]]\ncolor = 'red'", "[[object]]", "needs a shape"),
    ("[[object]]\nshape = 'spere'", "'spere'", "did you mean \"sphere\""),
    ("[[object]]\nshape = 'box'", "'box'", "did you mean \"cube\""),
    ("[[object]]\nalpha = 0.5", "alpha", "did you mean \"opacity\""),
    ("[render]\nwidth = 800", "width", "did you mean \"size\""),
    ("[[object]]\nalpha_test = 0.5", "alpha_test", "did you mean \"alpha-test\""),
    ("[[object]]\nblend = { source = 'GL_SRC_ALPA' }", "'GL_SRC_ALPA'", "did you mean \"src-alpha\""),
    ("[[object]]\nblend = { sorce = 'one' }", "sorce", "did you mean \"source\""),
    ("[[object]]\nblend = 'additive'", "'additive'", "did you mean \"add\""),
    ("[[object]]\nblend = true", "true", "one of off, over"),
    ("[[object]]\nmodel = 'demo:cub'", "'demo:cub'", "cube, windows"),
    ("[[object]]\ncolor = [255, 0, 0]", "[255, 0, 0]", "from 0 to 1"),
    ("[[object]]\nopacity = 50", "50", "from 0 to 1"),
    ("[[object]]\nrotation = [0, 30, 0]", "[0, 30, 0]", "axis, degrees"),
    ("[[object]]\nshape = 'quad'\nrotation = { axis = [0, 0, 0], degrees = 1 }", "[0, 0, 0]", "no direction"),
    ("[[object]]\nshape = 'quad'\nmodel = 'a.glb'", "'a.glb'", "not both"),
    ("[[object]]\nshape = 'quad'\nsegments = 8", "8", "only for a round shape"),
    ("[[object]]\nshape = 'quad'\ntexture = { wrap = 'repeat' }", "{ wrap = 'repeat' }", "\"path\""),
    ("[[object]]\nshape = 'cube'\nfaces.top.colors = ['red']", "['red']", "4 vertices, not 1"),
    ("[[object]]\nmodel = 'a.glb'", "'a.glb'", "cannot find"),
    ("[[object]]\npositions = [[0, 0, 0]]", "[[0, 0, 0]]", "need triangles"),
    ("[[object]]\npositions = [[0, 0, 0]]\nlines = [[0, 0], [0, 1]]", "[0, 1]", "no position 1"),
    ("[[object]]\nobject = [{ shape = 'quad', keyframes = [{ time = 2 }, { time = 1 }] }]", "1", "later"),
    ("[[light]]\ntype = 'spot'\ninner-angle = 50", "50", "less than outer-angle"),
    ("[[emitter]]\nlife = 0", "0", "more than 0 seconds"),
    ("[[emitter]]\nrate = 1e12", "[[emitter]]", "over the limit"),
    ("[[emitter]]\nrate = 3e6\ncopies = [[0, 0, 0], [1, 0, 0]]", "[[emitter]]", "over the limit"),
    ("[[emitter]]\nsize-curve = []", "[]", "1 to 64 keys"),
];

#[test]
fn each_error_marks_its_cause() {
    for (text, marked, words) in CASES {
        let message = parse(text).expect_err(text).to_string();
        let [cause, line, carets] = message.lines().collect::<Vec<_>>()[..] else { panic!("{message}") };
        let under: String = line.chars().zip(carets.chars()).filter(|(_, mark)| *mark == '^').map(|(c, _)| c).collect();
        assert!(under == *marked && cause.contains(words), "{message}");
    }
}

#[test]
fn a_long_line_is_cut_and_deep_nesting_is_refused() {
    let long = format!("[[object]]\npositions = [{}[0, 0], {0}]", "[0, 0, 0], ".repeat(1000));
    assert!(parse(&long).unwrap_err().to_string().len() < 300);
    assert!(parse(&format!("object = {}", "[{ object = ".repeat(100_000))).is_err());
    let headers: String = (1..70).map(|depth| format!("[[object{}]]\n", ".object".repeat(depth - 1))).collect();
    assert!(parse(&headers).unwrap_err().cause.contains("limit"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_demo_with_one_word_changed_makes_a_frame_or_names_a_line(
        demo: Index,
        place: Index,
        word in prop::sample::select(&["0", "-1", "1e-300", "1e17", "-1e17", "inf", "[]", "{}", "\"", "é", ""][..]),
    ) {
        let text = demo.get(DEMOS).text;
        let numbers: Vec<_> = text.split([' ', ',', '[', ']', '\n']).filter(|word| word.parse::<f64>().is_ok()).collect();
        let number = place.get(&numbers);
        let start = number.as_ptr().addr() - text.as_ptr().addr();
        let changed = format!("{}{word}{}", &text[..start], &text[start + number.len()..]);
        let folder = Folder::new().with("letter.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
        match pellucid_scenefile::parse(&changed, &LoadOptions { root: Some(folder.0.path().into()), ..LoadOptions::default() }) {
            Ok(loaded) => prop_assert!(prepare(&loaded.scene, &RenderOptions::default(), 0).map_or(true, |frame| frame.view.eye.is_finite())),
            Err(error) => prop_assert!(error.line.is_some(), "{error}"),
        }
    }
}
