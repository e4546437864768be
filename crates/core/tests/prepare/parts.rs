use pellucid_core::{Color, Part};
use pellucid_frame::{AlphaTest, Blend, BlendFunction, Compare, Cull, DepthState, Factor, Material, State};

use crate::scenes::{cube, cube_node, flags, frame, ids, one_cube, scene, try_flags};

#[test]
fn state_options_have_the_last_word() {
    let scene = scene([cube_node("a", [0.0; 3]), cube_node("b", [3.0, 0.0, 0.0])]);
    let line = "--opacity 0.5 --part-blend *=add --part-blend a=dst-color,one,white --part-alpha-test a=less,0.25 \
                --part-depth a=greater,no-write --part-cull a=front";
    let function = BlendFunction::sum(Factor::DstColor, Factor::One);
    let expected = State {
        blend: Blend { color: function, alpha: function, constant: [1.0; 4] },
        alpha_test: Some(AlphaTest { func: Compare::Less, value: 0.25 }),
        depth: DepthState { test: true, func: Some(Compare::Greater), write: false, range: [0.0, 1.0] },
        cull: Cull::Front,
    };
    let draws = frame(&scene, line).draws;
    assert_eq!((draws[0].state, draws[1].state.blend, draws[1].state.cull), (expected, Blend::ADD, Cull::None));
    assert_eq!(scene.parts(&flags(line)).unwrap()[0].state, expected);
    for wrong in ["blend a=one", "blend a=one,uno", "alpha-test a=2", "depth a=less,0.5", "cull a=both"] {
        assert!(try_flags(&format!("--part-{wrong}")).is_err(), "{wrong}");
    }
}

#[test]
fn a_hidden_part_can_be_brought_back() {
    let scene = scene(["a", "b", "c"].map(|name| cube_node(name, [0.0; 3])));
    assert_eq!(ids(&frame(&scene, "--only a --hide b --part-visible b=true --part-visible a=false")), [2]);
}

#[test]
fn each_listed_pattern_picks_its_part_alone() {
    let scene = scene(["bolt", "Bolt", "nut", "", "any*", "#1"].map(|name| cube_node(name, [0.0; 3])));
    let parts = scene.parts(&flags("--hide nut --part-color #2=red --opacity 0.5")).unwrap();
    assert_eq!(parts.iter().map(|part| &part.pattern).collect::<Vec<_>>(), ["#1", "#2", "nut", "#4", "#5", "#6"]);
    assert_eq!((parts[2].visible, parts[1].color, parts[0].opacity), (false, Color::rgb(1.0, 0.0, 0.0), 0.5));
    for part in parts {
        assert_eq!(ids(&frame(&scene, &format!("--only {}", part.pattern))), [part.id]);
    }
}

#[test]
fn a_single_node_lists_its_materials() {
    let mut scene = one_cube();
    let part = |name: &str| Part::new(cube(), Material { name: name.into(), ..Material::default() });
    scene.nodes[0].parts = ["wood", "glass", "wood"].map(part).into();
    let parts = scene.parts(&flags("--hide glass")).unwrap();
    let listed: Vec<_> = parts.iter().map(|part| (part.pattern.as_str(), part.visible)).collect();
    assert_eq!(listed, [("wood", true), ("glass", false)]);
}
