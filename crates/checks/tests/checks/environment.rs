//! Environment maps, read as their fields describe.

use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use glam::{DVec3, Vec3, dvec3};
use pellucid_frame::EnvironmentMap;

use crate::mips::bilinear;

fn direction_at(u: f64, v: f64) -> DVec3 {
    let (longitude, radius) = ((u - 0.5) * TAU, (v * PI).sin());
    dvec3(radius * longitude.cos(), (v * PI).cos(), radius * longitude.sin())
}

fn painted([width, height]: [u32; 2], radiance: impl Fn(DVec3) -> DVec3) -> EnvironmentMap {
    let middle = |at: u32, side: u32| (f64::from(at) + 0.5) / f64::from(side);
    let pixel = |k| radiance(direction_at(middle(k % width, width), middle(k / width, height))).as_vec3().to_array();
    EnvironmentMap::from_equirectangular([width, height], &(0..width * height).map(pixel).collect::<Vec<_>>()).unwrap()
}

fn directions() -> impl Iterator<Item = DVec3> {
    let mut random = Rng::with_seed(3);
    (0..2000).map(move |_| direction_at(random.f64(), (random.f64() * 2.0 - 1.0).acos() / PI))
}

fn diffuse(map: &EnvironmentMap, DVec3 { x, y, z }: DVec3) -> DVec3 {
    let terms = [1.0, x, y, z, x * y, y * z, z * x, x * x - z * z, y * y];
    terms.iter().zip(map.diffuse).map(|(term, rgb)| *term * Vec3::from(rgb).as_dvec3()).sum()
}

fn specular(map: &EnvironmentMap, level: usize, direction: DVec3) -> DVec3 {
    let DVec3 { x, y, z } = direction / direction.abs().element_sum();
    let point = if y >= 0.0 { [x, z] } else { [(1.0 - z.abs()) * x.signum(), (1.0 - x.abs()) * z.signum()] };
    bilinear(&map.specular, level, point.map(|p| p / 2.0 + 0.5)).truncate().powf(2.0) * f64::from(map.peak)
}

#[test]
fn an_even_surrounding_of_any_size_stays_even() {
    for (size, color) in [([1, 1], dvec3(0.2, 1.0, 7.0)), ([777, 333], dvec3(3.0, 2.0, 1.0)), ([4, 2], DVec3::ZERO)] {
        let map = painted(size, |_| color);
        for direction in directions() {
            assert!(diffuse(&map, direction).abs_diff_eq(color, 0.01), "{}", diffuse(&map, direction));
            assert!((0..6).all(|level| specular(&map, level, direction).abs_diff_eq(color, 0.002)));
        }
    }
}

#[test]
fn a_gradient_keeps_its_direction_and_flattens_by_the_cosine() {
    let map = painted([512, 256], |direction| direction + 2.0);
    for direction in directions() {
        let matte = direction * 2.0 / 3.0 + 2.0;
        assert!(diffuse(&map, direction).abs_diff_eq(matte, 0.01), "{} at {direction}", diffuse(&map, direction));
        assert!(specular(&map, 0, direction).abs_diff_eq(direction + 2.0, 0.01), "a mirror at {direction}");
        // At roughness 1, GGX is even and only the cosine is left.
        assert!(
            specular(&map, 5, direction).abs_diff_eq(matte, 0.04),
            "{} at {direction}",
            specular(&map, 5, direction)
        );
    }
}

#[test]
fn a_small_sun_keeps_its_light_without_bands_or_rings() {
    let (sun, sky) = (direction_at(700.5 / 1024.0, 150.5 / 512.0), 0.01);
    let solid_angle = TAU / 1024.0 * PI / 512.0 * sun.x.hypot(sun.z);
    let map = painted([1024, 512], |way| DVec3::splat(if way.distance(sun) < 1e-3 { PI / solid_angle } else { sky }));
    let away = |angle: f64| sun * angle.cos() + sun.any_orthonormal_vector() * angle.sin();

    let matte: Vec<_> = (0..=30).map(|k| diffuse(&map, away(f64::from(k) / 30.0 * PI)).x).collect();
    assert!(matte.windows(2).all(|pair| pair[1] < pair[0] + 0.001), "{matte:?}");
    assert!(matte[0] > 0.7 && (0.9 * sky..1.5 * sky).contains(&matte[30]), "{matte:?}");

    assert!((specular(&map, 0, -sun).x / sky - 1.0).abs() < 0.01);
    for (level, alpha) in [(1, 0.04_f64), (2, 0.16), (3, 0.36)] {
        let lobe = |angle: f64| angle.cos() / ((angle / 2.0).cos().powi(2) * (alpha * alpha - 1.0) + 1.0).powi(2);
        let rings = (0..2000).map(|k| (f64::from(k) + 0.5) / 4000.0 * PI);
        let whole: f64 = rings.map(|angle| lobe(angle) * TAU * angle.sin() * PI / 4000.0).sum();
        for angle in [0.0, alpha, 2.0 * alpha, 3.0 * alpha] {
            let ratio = specular(&map, level, away(angle)).x / (sky + PI * lobe(angle) / whole);
            assert!((ratio - 1.0).abs() < 0.12, "level {level} at {angle} is {ratio} of the lobe");
        }
    }
}

#[test]
fn bad_values_count_as_black_and_bad_sizes_are_refused() {
    let map =
        EnvironmentMap::from_equirectangular([2, 1], &[[f32::NAN, -1.0, 1.0], [f32::INFINITY, 0.0, 1.0]]).unwrap();
    assert!(diffuse(&map, DVec3::X).abs_diff_eq(DVec3::Z, 0.01));
    assert!(specular(&map, 2, DVec3::X).abs_diff_eq(DVec3::Z, 0.01));
    assert!(EnvironmentMap::from_equirectangular([0, 0], &[]).is_none());
    assert!(EnvironmentMap::from_equirectangular([2, 2], &[[1.0; 3]; 3]).is_none());
}
