//! MTL materials.

use glam::Vec2;
use pellucid_frame::{Map, Material, Wrap};
use pellucid_io::Loaded;

use crate::support::*;

const FACE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

fn with_library(head: &str, library: &str) -> pellucid_io::Result<Loaded> {
    let folder = Folder::new();
    folder.write("a.obj", format!("{head}\n{FACE}"));
    folder.write("lib/My Looks.mtl", library);
    folder.write("lib/grey ramp.png", png([4, 1], &[0, 85, 170, 255].map(|level| [level, level, level, 255])));
    folder.write("lib/leaf.png", png([1, 1], &[[10, 200, 30, 99]]));
    folder.write("lib/normals.png", png([1, 1], &[[128, 128, 255, 255]]));
    load_source(&folder.open("a.obj"))
}

fn defined(statements: &str) -> Loaded {
    with_library(
        "mtllib lib\\my looks.MTL\nusemtl Look #1",
        &format!("newmtl Look #1\n{statements}\nnewmtl Look #2\nd 0.1"),
    )
    .unwrap()
}

fn material(statements: &str) -> Material {
    (*parts(&defined(statements))[0].material).clone()
}

#[test]
fn d_and_tr_agree_in_either_order() {
    let cases = [("d 0.25\nTr 0.75", 0.25), ("Tr 0.75\nd 0.25", 0.25), ("d 1\nTr 0", 1.0), ("Tr 0\nd 1", 1.0)];
    let more =
        [("Tr 0.75", 0.25), ("Tr 1", 1.0), ("d 0.5\nTr 0.9", 0.5), ("d -halo 0.5", 0.5), ("d 0", 0.0), ("", 1.0)];
    for (statements, alpha) in cases.into_iter().chain(more) {
        assert_eq!(material(statements).color[3], alpha, "{statements}");
    }
    assert_says(warnings(&defined("d 0")), "invisible");
}

#[test]
fn colors_are_srgb() {
    assert_near(&material("Kd 1 0.5 0 # orange").color, &[1.0, HALF, 0.0, 1.0]);
    assert_near(&material("\tkd 0.5").color, &[HALF, HALF, HALF, 1.0]);
    assert_near(&material("Ke 4 2 0").emissive, &[4.0, 4.0 * HALF, 0.0]);
    assert_eq!(material("Kd 0 0 0").color, [0.0, 0.0, 0.0, 1.0]);
    assert_eq!(material("Kd 0 0 0\nmap_Kd leaf.png").color, [1.0; 4]);
}

#[test]
fn shininess_becomes_roughness_unless_that_is_given() {
    assert_near(&[material("Ns 30").roughness, material("Ns 30\nPr 0.9").roughness], &[0.5, 0.9]);
    assert_near(&[material("Ks 0 0 0").specular, material("Ks 0.5 0.5 0.5").specular], &[0.0, 1.0]);
}

#[test]
fn map_options_are_not_the_file_name() {
    for statement in [
        "-s 2 3 1 -o 0.5 0.25 -blendu off -clamp on grey ramp.png",
        "\"grey ramp.png\" -clamp on -o 0.5 0.25 -s 2 3 # x",
    ] {
        let texture = &material(&format!("map_Kd {statement}")).maps[&Map::Color];
        assert_eq!((texture.image.size(), texture.sampler.wrap), ([4, 1], [Wrap::ClampToEdge; 2]));
        // The file's (1, 1) goes to (2.5, 3.25). Both are seen with v counting down from 1.
        assert_eq!(texture.transform.transform_point2(Vec2::X), Vec2::new(2.5, -2.25));
    }
}

#[test]
fn map_d_reads_alpha_or_else_brightness() {
    let alphas =
        |statement| material(statement).maps[&Map::Opacity].image.texels().iter().map(|t| t[3]).collect::<Vec<_>>();
    assert_eq!(alphas("map_d grey ramp.png"), [0, 85, 170, 255]);
    assert_eq!(alphas("map_d leaf.png"), [99]);
    assert_eq!(alphas("map_d -imfchan g leaf.png"), [200]);
    assert!(!material("map_Kd leaf.png\nmap_d leaf.png").maps.contains_key(&Map::Opacity), "alpha would be squared");
}

#[test]
fn a_bump_map_may_hold_normals_or_heights() {
    let normals = material("map_Bump -bm 0.5 normals.png");
    assert_eq!((normals.maps[&Map::Normal].image.texels(), normals.normal_scale), (&[[128, 128, 255, 255]][..], 0.5));
    let [x, y, z, _] = material("bump grey ramp.png").maps[&Map::Normal].image.texels()[1];
    assert!(x < 128 && y == 128 && z > 250, "ground that rises to the right faces left");
}

#[test]
fn roughness_and_metal_maps_are_packed() {
    let material = material("map_Pr grey ramp.png\nmap_Pm -imfchan b leaf.png");
    assert_eq!(material.maps[&Map::MetalRoughness].image.texels()[1][1..3], [85, 30]);
    assert_eq!((material.roughness, material.metallic), (1.0, 1.0));
}

#[test]
fn what_is_missing_is_named_and_the_rest_draws() {
    let loaded = defined("Kd 1 0 0\nNs shiny\nmap_Kd gone.png");
    assert_says(warnings(&loaded), "cannot find \"gone.png\"");
    assert_says(warnings(&loaded), "My Looks.mtl:3: \"shiny\" is not a number");
    assert_eq!(parts(&loaded)[0].material.color, [1.0, 0.0, 0.0, 1.0]);
    let loaded = with_library("mtllib gone.mtl lib/My Looks.mtl\nusemtl A", "newmtl a\nd 0.5").unwrap();
    assert_says(warnings(&loaded), "cannot find \"gone.mtl\"");
    assert_eq!(parts(&loaded)[0].material.color[3], 0.5);
    assert_says(warnings(&with_library("mtllib lib/My Looks.mtl\nusemtl b", "newmtl a").unwrap()), "material \"b\"");
}

#[test]
fn a_texture_outside_the_folder_is_refused() {
    assert_says(
        with_library("mtllib lib/My Looks.mtl\nusemtl a", "newmtl a\nmap_Kd ../../x.png").unwrap_err(),
        "--root",
    );
}
