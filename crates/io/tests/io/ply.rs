//! PLY files.

use glam::{DVec3, dvec3};
use pellucid_frame::{Map, Topology};
use pellucid_io::Loaded;

use crate::support::*;

const XYZ: &str = "property float x\nproperty float y\nproperty float z";
const RGBA: &str = "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha";
const INDICES: &str = "property list uchar int vertex_indices";
/// A chevron of area 2.
const OUTLINE: [[f64; 3]; 4] = [[0.0, 0.0, 0.0], [2.0, 1.0, 0.0], [4.0, 0.0, 0.0], [2.0, 2.0, 0.0]];

/// The outline's vertices, each with the same extra properties, and then other elements.
fn file(format: &str, declarations: &str, extra: &[(char, f64)], others: &[Vec<(char, f64)>]) -> Vec<u8> {
    let vertices = OUTLINE.map(|position| [&record("f", &position), extra].concat());
    ply(format, &format!("element vertex 4\n{XYZ}\n{declarations}"), &[&vertices, others].concat())
}

fn in_each_format(declarations: &str, extra: &[(char, f64)], others: &[Vec<(char, f64)>]) -> [Loaded; 3] {
    PLY_FORMATS.map(|format| load("a.ply", file(format, declarations, extra, others)))
}

#[test]
fn polygons_of_any_size_may_be_mixed() {
    let faces = [record("Bi", &[3.0, 0.0, 2.0, 3.0]), record("Bi", &[4.0, 0.0, 1.0, 2.0, 3.0]), record("B", &[0.0])];
    for count in [2, 3] {
        for loaded in in_each_format(&format!("element face {count}\n{INDICES}"), &[], &faces[..count]) {
            assert_eq!(areas(&loaded), [4.0, 1.0, 1.0]);
        }
    }
}

#[test]
fn vertex_attributes_are_found_among_others() {
    let declarations = format!(
        "property list uchar short junk\n{RGBA}\nproperty double t\nproperty short s\nproperty float nz\nproperty float ny\n\
         property float nx\nelement camera 1\nproperty float focal\nelement face 1\nproperty uchar flags\n{INDICES}"
    );
    let extra = record("BhhBBBBdhf", &[2.0, -1.0, -2.0, 255.0, 128.0, 0.0, 51.0, 0.25, 3.0, 2.0, 0.0, 0.0]);
    for loaded in
        in_each_format(&declarations, &extra, &[record("f", &[35.0]), record("BBi", &[9.0, 3.0, 0.0, 2.0, 3.0])])
    {
        let mesh = &parts(&loaded)[0].mesh;
        assert_near(&mesh.colors()[3], &[1.0, BYTE_128, 0.0, 0.2]);
        assert_eq!((mesh.uvs(0)[3], mesh.normals()[3], areas(&loaded)), ([3.0, 0.75], [0.0, 0.0, 1.0], vec![4.0]));
    }
}

#[test]
fn of_face_and_vertex_colors_the_ones_in_use_show() {
    let declarations = format!("{RGBA}\nelement face 2\n{INDICES}\n{}", RGBA.replace("uchar", "float"));
    let faces = [
        record("Biiif", &[3.0, 0.0, 1.0, 3.0, 1.0, 0.5, 0.0, 0.25]),
        record("Biiif", &[3.0, 1.0, 2.0, 3.0, 0.0, 0.0, 1.0, 1.0]),
    ];
    for loaded in in_each_format(&declarations, &record("B", &[255.0; 4]), &faces) {
        let part = parts(&loaded)[0];
        assert_near(
            at_corners(part, part.mesh.colors())[2..4].as_flattened(),
            &[1.0, HALF, 0.0, 0.25, 0.0, 0.0, 1.0, 1.0],
        );
    }
    let filler = [faces[1].clone(), faces[1].clone()];
    for loaded in in_each_format(&declarations, &record("B", &[255.0, 0.0, 0.0, 51.0]), &filler) {
        assert_near(&parts(&loaded)[0].mesh.colors()[0], &[1.0, 0.0, 0.0, 0.2]);
    }
}

#[test]
fn clouds_edges_and_strips() {
    for loaded in in_each_format(&format!("{RGBA}\nelement face 0\n{INDICES}"), &record("B", &[0.0; 4]), &[]) {
        assert_eq!(corners(&loaded, Topology::Points), OUTLINE.map(DVec3::from));
        assert_eq!(parts(&loaded)[0].mesh.colors()[0], [0.0, 0.0, 0.0, 1.0], "alpha that is 0 throughout is no alpha");
    }
    for loaded in
        in_each_format("element edge 1\nproperty int vertex1\nproperty int vertex2", &[], &[record("i", &[3.0, 1.0])])
    {
        assert_eq!(corners(&loaded, Topology::Lines), [OUTLINE[3].into(), OUTLINE[1].into()]);
    }
    let strips = record("i", &[8.0, 0.0, 1.0, 3.0, 2.0, -1.0, 0.0, 2.0, 3.0]);
    for loaded in in_each_format("element tristrips 1\nproperty list int int vertex_indices", &[], &[strips]) {
        assert_eq!(areas(&loaded), [1.0, 1.0, 4.0]);
    }
}

#[test]
fn faces_may_have_coordinates_and_pick_textures() {
    let folder = Folder::new();
    let declarations = format!(
        "comment TextureFile  a b.png \ncomment TextureFile c.png\nelement face 2\n{INDICES}\n\
         property list uchar float texcoord\nproperty int texnumber"
    );
    let face = |texture| record("BiiiBffffffi", &[3.0, 0.0, 1.0, 3.0, 6.0, 0.0, 0.0, 1.0, 0.0, 0.5, 0.75, texture]);
    folder.write("a.ply", file("binary_little_endian", &declarations, &[], &[face(1.0), face(0.0)]));
    folder.write("a b.png", png([1, 1], &[[1; 4]]));
    folder.write("c.png", png([1, 1], &[[2; 4]]));
    let loaded = load_source(&folder.open("a.ply")).unwrap();
    let texels: Vec<_> = parts(&loaded).iter().map(|part| part.material.maps[&Map::Color].image.texels()[0]).collect();
    assert_eq!(texels, [[1; 4], [2; 4]]);
    assert_eq!(parts(&loaded)[0].mesh.uvs(0), [[0.0, 1.0], [1.0, 1.0], [0.5, 0.25]]);
}

#[test]
fn a_header_may_end_its_lines_in_any_way() {
    // The first byte of the data is a line feed.
    let x = f32::from_bits(0x3f80_000a);
    for line_end in ["\n", "\r\n", "\r", " \n"] {
        let header = format!("ply\nformat binary_little_endian 1.0\nelement vertex 1\n{XYZ}\nend_header\n");
        let bytes = [header.replace('\n', line_end).into_bytes(), x.to_le_bytes().repeat(3)].concat();
        assert_eq!(corners(&load("a.ply", bytes), Topology::Points), [DVec3::splat(x.into())]);
    }
}

#[test]
fn survey_coordinates_keep_their_millimetres() {
    let points = [dvec3(512_345.001, 5_412_345.002, 300.0), dvec3(512_346.003, 5_412_347.004, 301.0)];
    for format in PLY_FORMATS {
        let declarations = format!("element vertex 2\n{}", XYZ.replace("float", "double"));
        let loaded = load("a.ply", ply(format, &declarations, &points.map(|point| record("d", &point.to_array()))));
        assert!(corners(&loaded, Topology::Points)[1].abs_diff_eq(points[1], 1e-6));
    }
}

#[test]
fn broken_files_are_refused() {
    for format in PLY_FORMATS {
        let with = |count: u64, index| {
            file(format, &format!("element face {count}\n{INDICES}"), &[], &[record("Bi", &[3.0, 0.0, 1.0, index])])
        };
        assert_says(refusal("a.ply", with(1, 4.0)), "index 4 is out of range: there are 4 vertices");
        assert_says(refusal("a.ply", with(1, -1.0)), "index -1 is out of range");
        assert_says(refusal("a.ply", with(u64::MAX, 2.0)), "cut off");
        assert_says(refusal("a.ply", ply(format, &format!("element vertex 99999999\n{XYZ}"), &[])), "cut off");
    }
    assert_says(refusal("a.ply", file("ascii", "property float w", &[], &[])), "a.ply:9: the line ends");
    assert_says(refusal("a.ply", file("ascii", "property real w", &[], &[])), "a.ply:7: \"real\" is not a PLY type");
    assert_says(refusal("a.ply", "ply\nformat ascii 1.0\nelement vertex 1\n"), "end_header");
    assert_says(refusal("a.ply", "solid cube\n"), "not a PLY file");
    assert_says(
        warnings(&load("a.ply", file("ascii", "", &[], &[record("f", &[0.0; 3])]))),
        "more lines than its header",
    );
}
