//! OBJ geometry.

use glam::{DVec3, dvec3};
use pellucid_frame::{Cull, Topology};

use crate::support::*;

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
/// Two triangles that meet at a right angle along the Y axis, facing +Z and +X.
const FOLD: &str = "v 0 0 0\nv 0 1 0\nv -1 0 0\nv 0 0 -1\n";

#[test]
fn a_file_as_really_saved_reads_as_the_clean_one() {
    let clean = triangles(&load("a.obj", format!("{SQUARE}f 1 2 3 4\n")));
    assert_eq!(clean, [[DVec3::ZERO, DVec3::X, dvec3(1.0, 1.0, 0.0)], [DVec3::ZERO, dvec3(1.0, 1.0, 0.0), DVec3::Y]]);
    let variants: [&[u8]; 6] = [
        b"\xef\xbb\xbfv 0 0 0\r\nv 1 0 0\r\nv 1 1 0\r\nv 0 1 0\r\nf 1 2 3 4",
        b"v 0 0 0\rv 1 0 0\rv 1 1 0\rv 0 1 0\rf 1 2 3 4\r\x1a",
        b"# caf\xe9 in C:\\v 2\\\n\tv\t0 0 0 # v\n  V +1. -0 0e0 1\nv 1 1 0#\nv .0 1 0\n\nF -4 -3 +3 -1 # quad\n",
        b"v 0 0 \\\n0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2\\ \r\n 3 \\\n 4\n",
        b"f 1 2 3 4\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n",
        b"v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1// 2/ 3/0/0 4//0\n",
    ];
    for variant in variants {
        let loaded = load("a.OBJ", variant);
        assert_eq!(
            (triangles(&loaded), warnings(&loaded)),
            (clean.clone(), String::new()),
            "{}",
            variant.escape_ascii()
        );
    }
}

#[test]
fn with_no_normals_or_material_it_is_flat_neutral_and_two_sided() {
    let loaded = load("a.obj", format!("{FOLD}f 1 2 3\nf 1 4 2\n"));
    let part = parts(&loaded)[0];
    assert!(part.mesh.normals().is_empty() && loaded.scene.up.is_none());
    assert_eq!((part.material.cull, part.material.color[3]), (Cull::None, 1.0));
}

#[test]
fn a_concave_polygon_keeps_its_outline_and_its_coordinates() {
    // A chevron of area 2, from a corner whose fan would cross the notch.
    let outline = [[0.0, 0.0], [2.0, 1.0], [4.0, 0.0], [2.0, 2.0]];
    let vertices: String = outline.iter().map(|[x, y]| format!("v {x} {y} 0\nvt {x} {y}\n")).collect();
    for (face, sign) in [("f 1/1 2/2 3/3 4/4", 1.0), ("f 1/1 4/4 3/3 2/2", -1.0)] {
        let loaded = load("a.obj", format!("{vertices}{face}\n"));
        assert_eq!(areas(&loaded), [sign; 2]);
        let mesh = &parts(&loaded)[0].mesh;
        assert!(mesh.positions().iter().zip(mesh.uvs(0)).all(|(&[x, y, _], &uv)| uv == [x, 1.0 - y]));
    }
}

#[test]
fn corners_are_shared_only_where_all_their_indices_agree() {
    let loaded =
        load("a.obj", format!("{SQUARE}vt 0 0\nvt 1 0.25\nvn 0 0 2\nf 1/1/1 2/1/1 3/1/1\nf 1/1/1 3/2/1 4/2/1\n"));
    let part = parts(&loaded)[0];
    assert_eq!(part.mesh.normals(), [[0.0, 0.0, 1.0]; 5]);
    assert_eq!(at_corners(part, part.mesh.uvs(0))[3..], [[0.0, 1.0], [1.0, 0.75], [1.0, 0.75]]);
}

#[test]
fn smoothing_groups_decide_where_normals_are_shared() {
    let shared = [std::f32::consts::FRAC_1_SQRT_2, 0.0, std::f32::consts::FRAC_1_SQRT_2];
    let (front, side) = ([0.0, 0.0, 1.0], [1.0, 0.0, 0.0]);
    for (between, expected) in
        [("", [shared; 2]), ("usemtl b", [shared; 2]), ("s 2", [front, side]), ("s off", [front, side])]
    {
        let loaded = load("a.obj", format!("{FOLD}s 1\nf 1 2 3\n{between}\nf 1 4 2\n"));
        let normals: Vec<_> = parts(&loaded).iter().flat_map(|part| at_corners(part, part.mesh.normals())).collect();
        assert_near([normals[0], normals[3]].as_flattened(), expected.as_flattened());
    }
}

#[test]
fn zero_normals_count_as_none() {
    let all = load("a.obj", format!("{FOLD}vn 0 0 0\nf 1//1 2//1 3//1\n"));
    assert!(parts(&all)[0].mesh.normals().is_empty());
    let some = load("a.obj", format!("{FOLD}vn 0 0 0\nvn 0 0 1\nf 1//1 2//2 3//2\n"));
    assert_eq!(parts(&some)[0].mesh.normals(), [[0.0, 0.0, 1.0]; 3]);
}

#[test]
fn objects_and_groups_become_named_nodes() {
    let text =
        format!("{SQUARE}o left arm\ng hand\nf 1 2 3\ng empty\ng elbow\nf 1 2 3\ng hand\nf 1 3 4\no leg\nf 1 2 4\n");
    let nodes = load("models/robot.obj", text).scene.nodes;
    let count = |node: &pellucid_core::Node| node.parts.iter().map(|part| part.mesh.primitive_count()).sum::<usize>();
    let outline: Vec<_> = nodes.iter().map(|node| (&*node.name, node.parent, count(node))).collect();
    let expected = [
        ("robot", None, 0),
        ("left arm", Some(0), 0),
        ("hand", Some(1), 2),
        ("elbow", Some(1), 1),
        ("leg", Some(0), 1),
    ];
    assert_eq!(outline, expected);
}

#[test]
fn lines_points_and_clouds() {
    let loaded = load("a.obj", format!("{SQUARE}l 4 1 2\np 2 4\nf 1 2 3\n"));
    assert_eq!(corners(&loaded, Topology::Lines), [DVec3::Y, DVec3::ZERO, DVec3::ZERO, DVec3::X]);
    assert_eq!(corners(&loaded, Topology::Points), [DVec3::X, DVec3::Y]);
    assert_eq!(corners(&load("a.obj", SQUARE), Topology::Points).len(), 4);
}

#[test]
fn a_file_that_is_cut_off_before_its_faces_is_not_silently_a_cloud() {
    assert_eq!(warnings(&load("a.obj", SQUARE)), "");
    assert_says(warnings(&load("a.obj", format!("{SQUARE}v 1 2 3.1"))), "may be cut off");
    assert_says(refusal("a.obj", format!("{SQUARE}vt 0.5 0.")), "is cut off");
    assert_says(refusal("a.obj", format!("mtllib a.mtl\n{SQUARE}v 1 2 3.1")), "is cut off");
}

#[test]
fn vertex_colors_are_srgb_up_to_1_or_255() {
    for (color, expected) in [
        ("1 0.5 0", [1.0, HALF, 0.0, 1.0]),
        ("255 128 0", [1.0, BYTE_128, 0.0, 1.0]),
        ("1 1 1 0.25", [1.0, 1.0, 1.0, 0.25]),
    ] {
        let loaded = load("a.obj", format!("v 0 0 0 {color}\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
        let part = parts(&loaded)[0];
        assert_near(part.mesh.colors().as_flattened(), [expected, [1.0; 4], [1.0; 4]].as_flattened());
        assert_eq!(part.material.color, [1.0; 4]);
    }
}

#[test]
fn survey_coordinates_keep_their_millimetres() {
    let loaded =
        load("a.obj", "v 512345.001 5412345.002 300\nv 512346.003 5412345 300\nv 512345 5412346.004 301\nf 1 2 3\n");
    assert!(triangles(&loaded)[0][0].abs_diff_eq(dvec3(512_345.001, 5_412_345.002, 300.0), 1e-6));
    assert_eq!(load("a.obj", SQUARE).scene.nodes[0].transform.translation, DVec3::ZERO);
}

#[test]
fn what_cannot_be_drawn_is_left_out_with_a_warning() {
    let loaded = load(
        "a.obj",
        format!("{SQUARE}v nan 0 0\nv -1.#IND 0 1e99\nf 1/1 2/2 3/3\nf 1 2 5\nf 1 2 6\nf 1 2\ncurv 0 1\n"),
    );
    assert_eq!(triangles(&loaded).len(), 1);
    for words in
        ["2 triangles were dropped", ":7: faces refer to texture", ":10: faces and lines with too few", ":11: \"curv\""]
    {
        assert_says(warnings(&loaded), words);
    }
}

#[test]
fn errors_give_the_line_and_the_cause() {
    for (tail, words) in [
        ("f 1 2 5\n", "index 5 is out of range: there are 4 vertices"),
        ("f 0 1 2\n", "index 0 is out of range"),
        ("f 1 2 -5\nv 0 0 0\n", "index -5 is out of range"),
        ("f 1 2 99999999999999999999999\n", "out of range"),
        ("f 1/2 2/1 3/1\nvt 0 0\n", "there are 1 texture coordinates"),
        ("f 1 2 x\n", "\"x\" is not a vertex index"),
        ("v 1,5 2 3\n", "\"1,5\" is not a number: decimals take a point"),
        ("v 1 2\nv 1 2 3\n", "the line ends"),
        ("v 1 2", "cut off"),
        ("f 1 2", "cut off"),
    ] {
        let message = refusal("a.obj", format!("{SQUARE}{tail}"));
        assert_says(&message, "a.obj:5: ");
        assert_says(&message, words);
    }
    assert_says(refusal("a.obj", "Dear reader,\nthis is a letter.\n"), "not an OBJ file");
    assert_says(refusal("a.obj", b"\xff\xfev\0 \0"), "UTF-16");
}

#[test]
fn a_file_of_many_blocks_reads_as_one() {
    let strip = |k: usize| {
        format!("g g{}\r\nv {k} 0 0\r\nv {k}.5 \\\r\n0 0\r\nv {k} 1 0\r\nf -3 \\\r\n-2 {}\r\n", k / 9000, 3 * k + 3)
    };
    let (folder, text) = (Folder::new(), (0..20_000).map(strip).collect::<String>());
    folder.write("a.obj", &text);
    let loaded = load_source(&folder.open("a.obj")).unwrap();
    let expected =
        (0..20_000).map(f64::from).map(|x| [dvec3(x, 0.0, 0.0), dvec3(x + 0.5, 0.0, 0.0), dvec3(x, 1.0, 0.0)]);
    assert!(triangles(&loaded).into_iter().eq(expected));
    assert_eq!(parts(&loaded).iter().map(|part| part.mesh.primitive_count()).collect::<Vec<_>>(), [9000, 9000, 2000]);
    assert_says(refusal("a.obj", text + "v oops\n"), "a.obj:140001: ");
}
