//! What holds for any mesh, polygon or damage.

use glam::Vec3;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

type Mesh = (Vec<[f32; 3]>, Vec<[usize; 3]>);

fn meshes() -> impl Strategy<Value = Mesh> {
    let position = prop::array::uniform3(-1000.0f32..1000.0);
    (3..20usize).prop_flat_map(move |count| (vec(position.clone(), count), vec(prop::array::uniform3(0..count), 1..20)))
}

/// The mesh in every format and encoding.
fn files((positions, faces): &Mesh) -> Vec<(&'static str, Vec<u8>)> {
    let vertex = |word: &str, [x, y, z]: [f32; 3]| format!("{word} {x:e} {y} {z}\n");
    let obj = positions.iter().map(|&position| vertex("v", position));
    let obj = obj.chain(faces.iter().map(|[a, b, c]| format!("f {} {} -{}\n", a + 1, b + 1, positions.len() - c)));
    let facet = |face: &[usize; 3]| face.map(|k| vertex("vertex", positions[k])).concat();
    let facets: String = faces
        .iter()
        .map(|face| format!("facet normal 0 0 0\nouter loop\n{}endloop\nendfacet\n", facet(face)))
        .collect();
    let triangles: Vec<_> = faces.iter().map(|face| (face.map(|k| positions[k]), 0)).collect();
    let declarations = format!(
        "element vertex {}\nproperty float x\nproperty float y\nproperty float z\nelement face {}\n\
         property list uchar int vertex_indices",
        positions.len(),
        faces.len()
    );
    let records = positions.iter().map(|position| record("f", &position.map(f64::from)));
    let records: Vec<_> =
        records.chain(faces.iter().map(|&[a, b, c]| record("Bi", &[3, a, b, c].map(|k| k as f64)))).collect();
    let mut files = PLY_FORMATS.map(|format| ("a.ply", ply(format, &declarations, &records))).to_vec();
    files.push(("a.stl", binary_stl(b"solid", &triangles)));
    files.push(("a.stl", format!("solid\n{facets}endsolid\n").into()));
    files.push(("a.obj", obj.collect::<String>().into()));
    files
}

fn assert_all_formats_agree(mesh: &Mesh) {
    let expected: Vec<_> = mesh.1.iter().map(|face| face.map(|k| Vec3::from(mesh.0[k]).as_dvec3())).collect();
    for (name, bytes) in files(mesh) {
        assert!(triangles(&load(name, bytes)) == expected, "{name}");
    }
}

#[test]
fn all_formats_agree_across_many_blocks() {
    let positions = (0..30_000).map(|k| [k % 101, k % 103, k % 107].map(|c| c as f32 / 8.0)).collect();
    assert_all_formats_agree(&(positions, (0..25_000).map(|k| [k, k * 7 % 30_000, 29_999 - k]).collect()));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn all_formats_agree(mesh in meshes()) {
        assert_all_formats_agree(&mesh);
    }

    #[test]
    fn a_star_is_covered_exactly(radii in vec(1..100u32, 4..40)) {
        let step = std::f32::consts::TAU / radii.len() as f32;
        let ring: Vec<_> = radii.iter().zip(0..).map(|(&r, k)| glam::Vec2::from_angle(step * k as f32) * r as f32).collect();
        let area: f32 = (0..ring.len()).map(|k| ring[k].perp_dot(ring[(k + 1) % ring.len()]) / 2.0).sum();
        let vertices: String = ring.iter().map(|point| format!("v {} {} 0\n", point.x, point.y)).collect();
        let face: String = (1..=ring.len()).map(|k| format!(" {k}")).collect();
        let areas = areas(&load("a.obj", format!("{vertices}f{face}\n")));
        prop_assert_eq!(areas.len(), ring.len() - 2);
        prop_assert!(areas.iter().all(|&part| part >= 0.0));
        prop_assert!((areas.iter().sum::<f64>() / f64::from(area) - 1.0).abs() < 1e-5);
    }

    #[test]
    fn a_cut_off_file_never_passes_in_silence(mesh in meshes(), cut in any::<prop::sample::Index>()) {
        // OBJ has no count and no closing word, and a text file's last number may lose digits unseen.
        for (name, bytes) in files(&mesh).into_iter().filter(|(name, _)| *name != "a.obj") {
            let outcome = try_load(name, &bytes[..cut.index(bytes.len() - 3)]);
            prop_assert!(outcome.is_err() || !outcome.unwrap().warnings.is_empty(), "{}", name);
        }
    }

    #[test]
    fn damage_gives_a_mesh_or_names_the_file(mesh in meshes(), edits in vec(any::<(prop::sample::Index, u8)>(), 1..6)) {
        for (name, mut bytes) in files(&mesh) {
            edits.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
            match try_load(name, bytes) {
                Ok(loaded) => prop_assert!(triangles(&loaded).as_flattened().iter().all(|corner| corner.is_finite())),
                Err(error) => prop_assert!(error.to_string().starts_with(name)),
            }
        }
    }
}
