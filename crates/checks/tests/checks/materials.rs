//! Glass, maps and environments, against arithmetic.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{DVec3, Mat3, Vec3};
use pellucid_checks::build::*;
use pellucid_checks::picture::{Picture, render, shown};
use pellucid_frame::*;

use crate::cases::RED;

/// Sheets seen head on, farthest first, in the dark and with no tone curve.
fn sheets<const N: usize>(materials: [Material; N]) -> Frame {
    let draws = materials.into_iter().zip(0..).map(|(material, k)| draw(square(2.0, k as f32), material)).collect();
    Frame { draws, tone_curve: ToneCurve::None, ..stage([8, 8], Projection::Orthographic) }
}

fn sunlit(material: Material, toward_sun: Vec3) -> Frame {
    let (kind, direction) = (LightKind::Directional, -toward_sun.normalize());
    let sun = Light { kind, position: DVec3::ZERO, direction, color: [PI; 3], range: f32::INFINITY };
    Frame { lights: vec![sun], ..sheets([material]) }
}

fn on_white(frame: Frame) -> Picture {
    render(&Frame { background: [1.0; 4], ..frame })
}

fn glass([red, green, blue]: [f32; 3]) -> Material {
    Material { color: [red, green, blue, 1.0], transmission: 1.0, solid: true, ..Material::default() }
}

/// With an index of 1, nothing is reflected head on.
fn matte() -> Material {
    Material { ior: 1.0, roughness: 1.0, ..Material::default() }
}

fn painted(material: Material, map: Map, texel: [u8; 4]) -> Material {
    with_map(material, map, image([2, 2], |_, _| texel), Sampler::default())
}

#[test]
fn glass_tints_each_channel_and_loses_what_it_reflects() {
    let smooth = Material { roughness: 0.0, ..glass([1.0, 0.5, 0.25]) };
    on_white(sheets([smooth])).assert_all("tinted glass", [0.96, 0.48, 0.24]);
    on_white(sheets([Material { metallic: 1.0, ..glass([1.0; 3]) }])).assert_all("metal", [0.0; 3]);
}

#[test]
fn glass_is_ordered_with_other_layers() {
    let cyan = || Material { ior: 1.0, roughness: 0.0, ..glass([0.2, 1.0, 1.0]) };
    for (frame, expected) in
        [(sheets([cyan(), unlit(RED)]), [0.6, 0.5, 0.5]), (sheets([unlit(RED), cyan()]), [0.2, 0.5, 0.5])]
    {
        in_every_order(&frame).into_iter().for_each(|frame| on_white(frame).assert_all("glass and a sheet", expected));
    }
}

#[test]
fn glass_reflects_at_full_strength() {
    // Head on, D V is 1 / (4 π α²), F is 0.04 and α is 0.25.
    render(&sunlit(glass([1.0; 3]), Vec3::Z)).assert_all("a highlight", [0.04 / (4.0 * 0.0625); 3]);
}

#[test]
fn thick_glass_absorbs_by_distance() {
    let thick =
        Material { thickness: 2.0, attenuation_distance: 1.0, attenuation_color: [1.0, 0.5, 0.8], ..glass([1.0; 3]) };
    on_white(sheets([Material { ior: 1.0, roughness: 0.0, ..thick }])).assert_all("thick glass", [1.0, 0.25, 0.64]);
}

#[test]
fn each_map_reads_its_own_channel() {
    let glowing = Material { emissive: [1.0, 0.5, 1.0], ..matte() };
    render(&sheets([painted(glowing, Map::Emissive, [188, 255, 0, 9])])).assert_all("emissive", [0.5029, 0.5, 0.0]);
    render(&sheets([painted(unlit([1.0; 4]), Map::Opacity, [0, 0, 0, 51])])).assert_all("opacity", [0.2; 3]);

    let clear = painted(Material { ior: 1.0, roughness: 0.0, ..glass([1.0; 3]) }, Map::Transmission, [51, 0, 0, 255]);
    on_white(sheets([clear])).assert_all("transmission", [0.2; 3]);

    // A white metal of roughness 0.8 shows 1 / (4 × 0.8⁴) head on.
    let metal = painted(Material { metallic: 1.0, ..matte() }, Map::MetalRoughness, [0, 204, 255, 0]);
    render(&sunlit(metal, Vec3::Z)).assert_all("metal and roughness", [0.25 / 0.4096; 3]);

    let dimmed = sheets([painted(matte(), Map::Occlusion, [51, 255, 255, 255])]);
    let picture = render(&Frame { environment: Environment::Uniform([1.0; 3]), ..dimmed });
    picture.assert_each("occlusion", 2, |_, _| Some(shown([0.2; 3])));
}

#[test]
fn a_normal_map_has_red_to_the_right_and_green_up() {
    for (texel, way) in [([204, 128, 230, 255], Vec3::X), ([128, 204, 230, 255], Vec3::Y)] {
        for tangents in [vec![], vec![[1.0, 0.0, 0.0, 1.0]; 4]] {
            // The normal leans by (0.6, 0.8) towards a sun at (0.6, 0.8), and away from one opposite.
            for (side, cosine) in [(0.6, 1.0), (-0.6, 0.283)] {
                let mut frame = sunlit(matte(), way * side + Vec3::Z * 0.8);
                let mesh =
                    MeshData { normals: vec![[0.0, 0.0, 1.0]; 4], tangents: tangents.clone(), ..square(2.0, 0.0) };
                frame.draws = vec![draw(mesh, painted(matte(), Map::Normal, texel))];
                render(&frame).assert_all(&format!("{way} with {} tangents", tangents.len()), [cosine; 3]);
            }
        }
    }
}

#[test]
fn a_white_surface_in_even_light_gives_back_about_that_light() {
    let even = EnvironmentMap::from_equirectangular([1, 1], &[[0.5; 3]]).unwrap();
    for environment in [Environment::Uniform([0.5; 3]), Environment::Map(Arc::new(even), Mat3::IDENTITY)] {
        for (metallic, roughness) in [(0.0, 0.0), (0.0, 0.5), (0.0, 1.0), (1.0, 0.0), (1.0, 0.5), (1.0, 1.0)] {
            let frame = sheets([Material { metallic, roughness, ..Material::default() }]);
            let picture = render(&Frame { environment: environment.clone(), ..frame });
            picture
                .assert_each(&format!("metallic {metallic}, roughness {roughness}"), 5, |_, _| Some(shown([0.5; 3])));
        }
    }
}

#[test]
fn a_metal_of_any_roughness_reflects_the_part_of_a_map_that_it_faces() {
    // The right half of the picture is the half of the sky around +Z.
    let sky = Arc::new(EnvironmentMap::from_equirectangular([2, 1], &[[0.0, 0.0, 0.5], [0.5, 0.0, 0.0]]).unwrap());
    for roughness in [0.0, 0.3, 0.7, 1.0] {
        for (turn, lit, dark) in [(0.0, 0, 2), (PI, 2, 0)] {
            let frame = sheets([Material { metallic: 1.0, roughness, ..Material::default() }]);
            let environment = Environment::Map(sky.clone(), Mat3::from_rotation_y(turn));
            let pixel = render(&Frame { environment, ..frame }).at(4, 4);
            assert!(pixel[lit] > 165 && pixel[dark] < 80, "roughness {roughness} turned by {turn} shows {pixel:?}");
        }
    }
}
