use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{DVec3, DVec4, Vec3};
use pellucid_core::{Node, Part, RenderOptions, Scene, prepare};
use pellucid_frame::{Blend, Cull, Frame, Image, Material, Mesh, MeshData, Topology};

use crate::scenes::*;

/// A body with a heart that has a valve, and a bolt of steel.
fn body() -> Scene {
    let steel = Material { name: "Steel".into(), metallic: 1.0, cull: Cull::Back, ..alpha(1.0) };
    scene([
        cube_node("Body", [0.0; 3]),
        Node { parent: Some(0), ..cube_node("heart", [0.0; 3]) },
        Node { parent: Some(1), ..cube_node("valve[1]", [0.0; 3]) },
        node("bolt", cube(), steel, [4.0, 0.0, 0.0]),
    ])
}

fn lines(frame: &Frame) -> Vec<[DVec3; 2]> {
    let draws = frame.draws.iter().filter(|draw| draw.mesh.topology() == Topology::Lines);
    draws.flat_map(corners).collect::<Vec<_>>().as_chunks().0.to_vec()
}

fn length(lines: &[[DVec3; 2]]) -> f64 {
    lines.iter().map(|[a, b]| a.distance(*b)).sum()
}

#[test]
fn a_name_covers_its_descendants_and_ids_stay_put() {
    let cases = [
        ("--hide heart", vec![1, 4]),
        ("--hide b*", vec![]),
        ("--only HEART", vec![2, 3]),
        ("--only body --hide valve[?]", vec![1, 2]),
        ("--only steel", vec![4]),
        ("--hide #3", vec![1, 2, 4]),
    ];
    for (line, expected) in cases {
        assert_eq!(ids(&frame(&body(), line)), expected, "{line}");
    }
    assert!(refusal(&body(), "--part-color haert=red").to_string().ends_with("did you mean \"heart\"?"));
}

#[test]
fn the_last_rule_that_covers_a_part_wins() {
    let opacities = |line| frame(&body(), line).draws.iter().map(|draw| draw.opacity).collect::<Vec<_>>();
    assert_eq!(opacities("--opacity 0.25 --part-opacity heart=1"), [0.25, 1.0, 1.0, 0.25]);
    assert_eq!(opacities("--part-opacity *=0.25 --part-opacity heart=1"), [0.25, 1.0, 1.0, 0.25]);
    assert_eq!(opacities("--part-opacity heart=0.75 --part-opacity body=0.5"), [0.5, 0.5, 0.5, 1.0]);
    assert_eq!(frame(&body(), "--opacity 0.25 --part-opacity heart=1").draws[1].state.blend, Blend::OFF);
}

#[test]
fn a_part_colour_replaces_every_other_colour_but_keeps_alpha() {
    let mesh = Mesh::new(MeshData { colors: vec![[0.0, 1.0, 0.0, 0.5]; 36], ..cube_data() }).unwrap();
    let material = Material { color: [0.0, 0.0, 1.0, 0.75], metallic: 1.0, ..Material::default() };
    let draw = &frame(&scene([node("a", mesh, material, [0.0; 3])]), "--part-color a=1,0,0,0.25").draws[0];
    assert_eq!((draw.material.color, draw.material.metallic, draw.opacity), ([1.0, 0.0, 0.0, 0.75], 0.0, 0.25));
    assert_eq!(draw.mesh.colors()[7], [1.0, 1.0, 1.0, 0.5]);
}

#[test]
fn distinct_colours_differ_and_do_not_change_with_what_is_hidden() {
    let colors =
        |line| frame(&body(), line).draws.iter().map(|draw| glam::Vec4::from(draw.material.color)).collect::<Vec<_>>();
    let all = colors("--distinct-colors");
    assert!((0..4).all(|a| (0..a).all(|b| all[a].distance(all[b]) > 0.2)), "{all:?}");
    assert_eq!(colors("--distinct-colors --only bolt"), [all[3]]);
    assert_eq!(colors("--distinct-colors --part-color bolt=white")[3], glam::Vec4::ONE);
}

#[test]
fn a_section_keeps_the_side_behind_its_normal() {
    // The scene reaches from -1 to 5 along x.
    let cases = [
        ("x", [-1.0, 0.0, 0.0, 2.0]),
        ("-x=25%", [1.0, 0.0, 0.0, -0.5]),
        ("-y=0.5", [0.0, 1.0, 0.0, -0.5]),
        ("0,0,2=3", [0.0, 0.0, -1.0, 3.0]),
    ];
    for (plane, expected) in cases {
        let frame = frame(&body(), &format!("--section {plane}"));
        assert_eq!(frame.section_planes, [DVec4::from(expected)], "{plane}");
        assert!(frame.draws.iter().all(|draw| draw.state.cull == Cull::None));
    }
}

#[test]
fn a_cube_has_twelve_creases_however_it_is_stored() {
    let (mut flipped, mut doubled) = (cube_data(), cube_data());
    flipped.indices.swap(0, 1);
    doubled.indices.extend((0..36).rev().chain([0, 0, 1]));
    for data in [cube_data(), flipped, doubled] {
        let scene = scene([node("cube", Mesh::new(data).unwrap(), alpha(1.0), [0.0; 3])]);
        for line in ["--edges", "--edges --outline", "--edges --crease-angle 0"] {
            let lines = lines(&frame(&scene, line));
            assert_eq!((lines.len(), length(&lines)), (12, 24.0), "{line}");
        }
        assert!(lines(&frame(&scene, "--edges --crease-angle 91")).is_empty());
    }
}

#[test]
fn an_outline_follows_the_eye() {
    let outline = |camera: &str| lines(&frame(&one_cube(), &format!("--outline {camera}")));
    assert_eq!(outline("--eye 5,5,5").len(), 6);
    for (eye, z) in [("--eye 0,0,5", 1.0), ("--eye 0,0,-5", -1.0)] {
        let lines = outline(eye);
        assert!(lines.len() == 4 && lines.as_flattened().iter().all(|end| end.z == z), "{lines:?}");
    }
    let square = outline("--view front --orthographic");
    assert_eq!(square.iter().filter(|[a, b]| a.z == 1.0 && b.z == 1.0).count(), 4);
    assert!(outline("--eye 0,0,0.5").is_empty());
}

#[test]
fn open_borders_are_lifted_lines_right_after_their_surface() {
    let scene = scene([node("a", quad(), alpha(0.5), [0.0; 3]), node("b", quad(), alpha(1.0), [0.0, 0.0, 1.0])]);
    let frame = frame(&scene, "--edges --line-width 3 --edge-color blue");
    assert_eq!((ids(&frame), length(&lines(&frame))), (vec![1, 1, 2, 2], 16.0));
    let edge = &frame.draws[1];
    assert!(edge.lift > 0.0 && edge.width == 3.0 && edge.material.color == [0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn a_cut_gets_an_edge_on_its_kept_side() {
    let frame = frame(&scene([cube_node("cube", [0.0, 0.0, 7.0])]), "--edges --crease-angle 180 --section z=7.5");
    let lines = lines(&frame);
    assert!((length(&lines) - 8.0).abs() < 1e-5);
    assert!(lines.as_flattened().iter().all(|end| end.z < 7.5 && end.z > 7.499));
}

#[test]
fn a_backdrop_sets_the_size_or_is_cropped_to_cover_it() {
    let columns = [[255, 0, 0, 255], [0, 200, 0, 255], [0, 200, 0, 255], [0, 0, 255, 0]];
    let image = Arc::new(Image::new([4, 2], columns.repeat(2)).unwrap());
    let backdrop = |line| {
        let options = RenderOptions { backdrop_image: Some(image.clone()), ..flags(line) };
        prepare(&one_cube(), &options, 0).unwrap().backdrop.unwrap()
    };
    assert!(Arc::ptr_eq(&backdrop(""), &image));
    assert_eq!(backdrop("--size 2x2").texels(), [[0, 200, 0, 255]; 4]);
    // Pixel 5 of 8 lies a quarter of the way from texel 2 to the clear texel 3, whose blue must not show.
    assert_eq!(backdrop("--size 8x4").texels()[5], [0, 200, 0, 191]);
}

#[test]
fn a_cap_fills_the_wall_of_a_closed_surface_and_nothing_else() {
    let area = |datas: &[MeshData], plane: &str| {
        let parts = datas.iter().map(|data| Part::new(Mesh::new(data.clone()).unwrap(), alpha(1.0))).collect();
        let frame = frame(&scene([Node { parts, ..Node::default() }]), &format!("--caps --section {plane}"));
        let corners: Vec<_> = frame.draws[datas.len()..].iter().flat_map(corners).collect();
        assert!(corners.iter().all(|corner| (0.0..0.01).contains(&frame.section_planes[0].dot(corner.extend(1.0)))));
        corners.chunks(3).map(|t| (t[1] - t[0]).cross(t[2] - t[0]).length() / 2.0).sum::<f64>()
    };
    let cube = |scale: f32, shift: f32| {
        let positions = cube_data().positions.into_iter().map(|[x, y, z]| [x * scale + shift, y * scale, z * scale]);
        MeshData { positions: positions.collect(), ..cube_data() }
    };
    let some = |indices: std::ops::Range<u32>| MeshData { indices: indices.collect(), ..cube_data() };
    let cases = [
        (vec![cube_data()], "z", 4.0),
        (vec![cube_data()], "1,1,1", 3.0 * 3_f64.sqrt()),
        (vec![cube_data()], "z=5", 0.0),
        // A mirrored cube faces inwards, and so is a hollow.
        (vec![cube_data(), cube(-0.5, 0.0)], "z", 3.0),
        (vec![cube_data(), cube(1.0, 1.0)], "z", 6.0),
        (vec![some(0..6), some(6..36)], "z", 4.0),
        (vec![some(6..36)], "z", 0.0),
    ];
    for (k, (datas, plane, expected)) in cases.into_iter().enumerate() {
        assert!((area(&datas, plane) - expected).abs() < 1e-3, "case {k}: {}", area(&datas, plane));
    }
}

#[test]
fn smoothing_rounds_gentle_bends_and_keeps_creases() {
    // The wall of a prism with 24 sides, which bend by 15 degrees, and its lid.
    let rim = |k: u32, y| Vec3::new(0.0, y, 1.0).rotate_y((k % 24) as f32 * TAU / 24.0).to_array();
    let side = |k| [rim(k, 0.0), rim(k + 1, 0.0), rim(k + 1, 1.0), rim(k, 0.0), rim(k + 1, 1.0), rim(k, 1.0)];
    let lid = |k| [[0.0, 1.0, 0.0], rim(k, 1.0), rim(k + 1, 1.0)];
    let positions: Vec<_> = (0..24).flat_map(side).chain((0..24).flat_map(lid)).collect();
    let prism = Mesh::new(MeshData { indices: (0..216).collect(), positions, ..MeshData::default() }).unwrap();
    let prism = scene([node("prism", prism, alpha(1.0), [0.0; 3])]);
    let error = |line| {
        let mesh = frame(&prism, line).draws[0].mesh.clone();
        let right = |k: usize| if k < 144 { Vec3::from(mesh.positions()[k]).with_y(0.0) } else { Vec3::Y };
        (0..216).map(|k| right(k).distance(mesh.normals()[k].into())).fold(0.0, f32::max)
    };
    assert!(error("--smooth") < 1e-5);
    assert!((error("--smooth --crease-angle 10") - 2.0 * 3.75_f32.to_radians().sin()).abs() < 1e-5);
    assert!(frame(&prism, "").draws[0].mesh.normals().is_empty());
}

#[test]
fn the_default_background_is_white_unless_a_part_would_vanish_on_it() {
    let cloud = scene([node("cloud", points(vec![[0.0; 3]]), alpha(1.0), [0.0; 3])]);
    for (scene, line, white) in [
        (&one_cube(), "", true),
        (&one_cube(), "--unlit", false),
        (&one_cube(), "--unlit --part-color cube=yellow", true),
        (&cloud, "", false),
        (&cloud, "--background white", true),
    ] {
        assert_eq!(frame(scene, line).background[..3].iter().all(|&channel| channel > 0.999), white, "{line}");
    }
}
