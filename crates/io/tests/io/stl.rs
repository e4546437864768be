//! STL files.

use glam::{DVec3, dvec3};

use crate::support::*;

const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
const FACET: &str =
    "facet normal 0 0 1\n outer loop\n  vertex 0 0 0\n  vertex 1 0 0\n  vertex 0 1 0\n endloop\nendfacet\n";

#[test]
fn a_binary_cube_may_begin_with_solid() {
    let corner = |axis: usize, side: f32, u: f32, v: f32| std::array::from_fn(|k| [side, u, v][(k + 3 - axis) % 3]);
    let face = |k: usize| {
        [1.0, -1.0].map(|s| ([(s, s), (-s, s), (-s, -s)].map(|(u, v)| corner(k / 2, [1.0, -1.0][k % 2], u, v)), 0))
    };
    let cube: Vec<_> = (0..6).flat_map(face).collect();
    let (named, blank) =
        (load("a.stl", binary_stl(b"solid cube\nfacet", &cube)), load("a.STL", binary_stl(&[0; 80], &cube)));
    assert_eq!((triangles(&named).len(), named.scene.up), (12, Some(DVec3::Z)));
    assert_eq!(triangles(&named), triangles(&blank));
    assert_eq!(parts(&named)[0].material.color, parts(&blank)[0].material.color);
    assert!(parts(&named)[0].mesh.normals().is_empty());
}

#[test]
fn the_count_is_checked_against_the_length() {
    let mut bytes = binary_stl(b"solid", &[(TRIANGLE, 0); 3]);
    assert_says(refusal("a.stl", &bytes[..200]), "cut off or is not STL: it promises 3 triangles and has room for 2");
    assert_eq!(areas(&load("a.stl", [&bytes[..], b"\r\n"].concat())), [0.5; 3]);
    bytes[80] = 0;
    assert_eq!(areas(&load("a.stl", &bytes)), [0.5; 3]);
    bytes[80] = 2;
    assert_says(warnings(&load("a.stl", &bytes)), "only the 2");
    bytes[80..84].fill(255);
    assert_says(refusal("a.stl", &bytes), "4294967295");
}

#[test]
fn both_color_conventions_are_read() {
    let colors = |header: &[u8], attributes: [u16; 2]| {
        let loaded = load("a.stl", binary_stl(header, &attributes.map(|attribute| (TRIANGLE, attribute))));
        let part = parts(&loaded)[0];
        [0, 3].map(|corner| part.mesh.colors().get(corner).copied().unwrap_or(part.material.color))
    };
    let (red, green, blue) = ([1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]);
    assert_eq!(colors(b"", [0x801f, 0xfc00]), [blue, red]);
    assert_eq!(colors(b"COLOR=\0\xff\0\xff", [0x001f, 0x8000]), [red, green]);
    assert_eq!(colors(b"COLOR=\0\xff\0\xff", [0, 0]), [green; 2]);
    assert_eq!(colors(b"", [0x2020, 0x0001]), colors(b"", [0, 0]));
}

#[test]
fn solids_become_named_nodes() {
    let text =
        format!("solid left wing\n{FACET}{FACET}endsolid left wing\nsolid void\nendsolid\nsolid\n{FACET}endsolid\n");
    let nodes = load("plane.stl", text).scene.nodes;
    let solids: Vec<_> = nodes[1..].iter().map(|node| (&*node.name, node.parts[0].mesh.primitive_count())).collect();
    assert_eq!(solids, [("left wing", 2), ("solid 2", 1)]);
}

#[test]
fn text_as_really_saved_reads_as_the_clean_file() {
    let clean = format!("solid a\n{FACET}endsolid a\n");
    let variants = [
        clean.to_uppercase(),
        format!("\u{feff}\n  {}", clean.replace('\n', "\r\n").replace(' ', "\t")),
        clean.replace('\n', "\r"),
        clean.replace('\n', " "),
        clean.replace("normal 0 0 1", "normal -1.#IND nan").replace("endsolid", "end solid"),
        clean.replace("solid a\nf", "solid\n color 1 1 1\nf") + "\0\0\0",
    ];
    for variant in variants {
        let loaded = load("a.stl", &variant);
        assert_eq!(
            (triangles(&loaded), loaded.warnings),
            (vec![[DVec3::ZERO, DVec3::X, DVec3::Y]], vec![]),
            "{variant}"
        );
    }
}

#[test]
fn survey_coordinates_keep_their_millimetres() {
    let loaded = load("a.stl", format!("solid\n{}endsolid", FACET.replace("vertex ", "vertex 5412345.00")));
    assert!(triangles(&loaded)[0][1].abs_diff_eq(dvec3(5_412_345.001, 0.0, 0.0), 1e-6));
}

#[test]
fn broken_text_is_refused() {
    assert_says(refusal("a.stl", format!("solid\n{FACET}{}", &FACET[..46])), "cut off");
    assert_says(
        refusal("a.stl", format!("solid\n{FACET}{}", FACET.replace("  vertex 0 1 0\n", ""))),
        ":13: a facet does not",
    );
    assert_says(refusal("a.stl", "solid\nendsolid\n"), "no geometry");
    assert_says(refusal("a.stl", [0; 84 + 50 * 30]), "nothing but zeros");
    assert_says(refusal("a.stl", "404: Not Found"), "not a word of an STL file");
    assert_says(warnings(&load("a.stl", format!("solid\n{FACET}"))), "may be cut off");
}
