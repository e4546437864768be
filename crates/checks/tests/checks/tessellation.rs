//! Large and small triangles may be drawn by different paths. A flat surface looks the same however it is cut up.

use std::sync::Arc;

use glam::{DAffine3, DMat3, Mat3};
use pellucid_checks::build::*;
use pellucid_checks::picture::{assert_matches_reference, render};
use pellucid_checks::random::Random;
use pellucid_frame::*;

use crate::cases::cut_out;
use crate::properties::waves;

fn any_material(random: &mut Random) -> Material {
    let (clearcoat, transmission) = (random.pick(&[0.0, 0.8]), random.pick(&[0.0, 0.0, 0.9]));
    let mut material = Material { clearcoat, clearcoat_roughness: 0.4, transmission, ..random.material() };
    for map in [Map::Color, Map::Normal, Map::MetalRoughness, Map::Emissive, Map::Occlusion, Map::Transmission] {
        if random.chance(0.4) {
            material = with_map(material, map, waves(random, [37, 64]), Sampler::default());
        }
    }
    match random.0.u32(..5) {
        0 => Material { solid: true, ..material },
        1 => cut_out(Material { color: [1.0; 4], ..material }),
        2 => Material { blend: Some(random.blend()), ..material },
        _ => material,
    }
}

#[test]
fn crossing_sheets_of_any_material_look_the_same_in_two_triangles_and_in_thousands() {
    for seed in 0..40 {
        let mut random = Random::new(seed);
        let mut frame = random.stage();
        let sky: Vec<_> = (0..32).map(|_| random.point().abs().as_vec3().to_array()).collect();
        let sky = Arc::new(EnvironmentMap::from_equirectangular([8, 4], &sky).unwrap());
        frame.environment = if random.0.bool() { Environment::Map(sky, Mat3::IDENTITY) } else { Environment::Studio };
        frame.blend_space = random.pick(&[BlendSpace::Linear, BlendSpace::Linear, BlendSpace::Srgb]);
        frame.lights = vec![random.light()];
        let sheets = [(); 3].map(|()| {
            let tilt = DMat3::from_axis_angle(random.point().normalize(), random.within(0.3..0.7));
            (any_material(&mut random), DAffine3::from_mat3(frame.view.rotation.transpose() * tilt))
        });
        let cut_into = |cells: [[u32; 2]; 3]| {
            let sheet = |((material, transform), cells): (&(Material, DAffine3), _)| {
                let mesh = grid(cells, |u, v| [4.0 * u - 2.0, 2.0 - 4.0 * v, 0.0]);
                Draw { transform: *transform, ..draw(mesh, material.clone()) }
            };
            render(&Frame { draws: sheets.iter().zip(cells).map(sheet).collect(), ..frame.clone() })
        };
        let whole = cut_into([[1, 1]; 3]);
        for cells in [[[60, 60]; 3], [[1, 1], [150, 2], [14, 14]]] {
            // Rounding moves the lines where sheets cross, and the edges of cut-outs, across a few samples.
            let changed = cut_into(cells).share_unlike(2, &whole);
            assert!(changed < 0.01, "seed {seed} in {cells:?} cells: {changed} of it changed");
        }
    }
}

#[test]
fn the_halves_of_a_quad_stay_apart_where_any_attribute_bends() {
    for bent in 0..5 {
        let mut random = Random::new(bent);
        let mut mesh =
            MeshData { colors: vec![[1.0, 1.0, 1.0, 0.7]; 4], normals: vec![[0.0, 0.0, 1.0]; 4], ..square(0.9, 0.0) };
        match bent {
            0 => mesh.positions[1][2] = 1.5,
            1 => mesh.colors[1] = [0.0, 0.0, 0.0, 0.1],
            2 => mesh.normals[1] = [0.9, 0.0, 0.2],
            3 => mesh.uvs[0][1] = [0.2, 0.7],
            _ => {}
        }
        let material = Material { color: [1.0, 1.0, 1.0, 0.8], metallic: 0.0, ..Material::default() };
        let material = with_map(material, Map::Color, waves(&mut random, [16, 16]), Sampler::default());
        let sheet = draw(square(2.0, 0.05), unlit([0.0, 0.0, 1.0, 0.5]));
        let frame = Frame {
            draws: vec![draw(mesh, material), sheet],
            lights: vec![Light {
                kind: LightKind::Directional,
                direction: -glam::Vec3::Z,
                color: [3.0; 3],
                ..random.light()
            }],
            samples: Samples::One,
            ..stage([48, 48], Projection::Perspective)
        };
        assert_matches_reference(&format!("case {bent}"), 2, &frame);
    }
}
