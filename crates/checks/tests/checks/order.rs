//! Deep lists of fragments: no limit on layers, and no loss of precision.

use pellucid_checks::build::*;
use pellucid_checks::picture::{render, shown};
use pellucid_checks::random::Random;
use pellucid_frame::Projection::Perspective;
use pellucid_frame::{Blend, BlendFunction, BlendSpace, Factor, Frame, Material, MeshData, Samples};

/// Its z and its colour.
type Fragment = (f32, [f32; 4]);

/// Triangles that each cover all of a canvas of `side` pixels and go on for `reach`, in an order that changes from
/// column to column. Also gives the fragments in a column.
fn crossing_layers(count: usize, side: f32, reach: f32) -> (MeshData, impl Fn(u32) -> Vec<Fragment>) {
    let mut random = Random::new(count as u64);
    let mut places: Vec<_> = (0..count).collect();
    random.0.shuffle(&mut places);
    let layer = |place: usize| {
        let [red, green, blue, _] = random.color();
        // Faint enough for the last layer to count, with a few strong ones so that order does too.
        let alpha = if random.chance(10.0 / count as f64) { 0.3 } else { 1.0 / count as f32 };
        (place as f32 / -1024.0, random.within(-0.1..0.1) as f32, [red, green, blue, alpha])
    };
    let layers: Vec<_> = places.into_iter().map(layer).collect();
    let far = 2.0 * side + reach;
    let corners = |&(z, slope, _): &(f32, f32, _)| [[0.0, 0.0, z], [far, 0.0, z + slope * far / 8.0], [0.0, -far, z]];
    let mut mesh = triangles(layers.iter().flat_map(corners).collect());
    mesh.colors = layers.iter().flat_map(|layer| [layer.2; 3]).collect();
    (mesh, move |x| layers.iter().map(|&(z, slope, color)| (z + slope * (x as f32 + 0.5) / 8.0, color)).collect())
}

#[test]
fn thousands_of_crossing_layers_are_all_in_order() {
    for (count, reach, blend_space) in
        [(3000, 0.0, BlendSpace::Linear), (3000, 200.0, BlendSpace::Linear), (700, 0.0, BlendSpace::Srgb)]
    {
        let (mesh, at_column) = crossing_layers(count, 5.0, reach);
        let draws = vec![draw(mesh, unlit([1.0; 4]))];
        let frame = Frame { draws, blend_space, samples: Samples::One, ..canvas([5, 5]) };
        render(&frame).assert_each(&format!("{count} layers in {blend_space:?}"), 1, |x, _| {
            let mut layers = at_column(x);
            layers.sort_by(|one, other| one.0.total_cmp(&other.0));
            let over = |behind: [f64; 3], &(_, color): &(f32, [f32; 4])| {
                let color = blend_space.convert(color).map(f64::from);
                [0, 1, 2].map(|k| behind[k] + (color[k] - behind[k]) * color[3])
            };
            let color = layers.iter().fold([0.0; 3], over);
            let is_encoded = blend_space == BlendSpace::Srgb;
            Some(shown(if is_encoded { color.map(pellucid_checks::reference::to_linear) } else { color }))
        });
    }
}

fn stack(count: usize, material: &Material) -> Frame {
    let draws = (0..count).map(|k| draw(square(2.0, k as f32 / count as f32), material.clone())).collect();
    Frame { draws, ..stage([6, 6], Perspective) }
}

#[test]
fn layers_too_faint_for_a_byte_add_up() {
    for samples in SAMPLES {
        let over = Frame { samples, ..stack(5000, &unlit([1.0, 1.0, 1.0, 1e-4])) };
        render(&over).assert_all("over", [1.0 - 0.9999_f64.powi(5000); 3]);
    }
    let added = stack(5000, &Material { blend: Some(Blend::ADD), ..unlit([1.0, 1.0, 1.0, 1e-4]) });
    render(&added).assert_all("added", [0.5; 3]);
}

#[test]
fn what_is_left_behind_many_layers_still_shows() {
    let mut frame = Frame { background: [1.0; 4], ..stack(10, &unlit([0.0, 0.0, 0.0, 0.5])) };
    render(&frame).assert_each("a white background", 0, |_, _| Some(shown([1.0 / 1024.0; 3])));

    // Stopping early is wrong here, since the light behind is far above 1.
    frame = stack(40, &unlit([0.0, 0.0, 0.0, 0.25]));
    let lamp = Material { color: [0.0, 0.0, 0.0, 0.5], emissive: [1e5; 3], ..Material::default() };
    frame.draws.push(draw(square(3.0, -1.0), lamp));
    frame.tone_curve = pellucid_frame::ToneCurve::None;
    render(&frame).assert_all("a bright lamp", [5e4 * 0.75_f64.powi(40); 3]);
}

#[test]
fn solid_fragments_that_cross_hide_all_that_is_behind_them() {
    // The steep red sheets reach nearer than the blue one, but lie behind it on the left.
    for (count, behind) in [(1, 1.0), (3, 1.0), (12, 1.0), (1, 1e9), (12, 1e9)] {
        let solid = |mesh, color| draw(mesh, Material { blend: Some(Blend::OVER), ..unlit(color) });
        let sheet = |z: f32, slope: f32| grid([1, 1], |u, v| [4.0 * u, -4.0 * v, z + slope * (u - 0.5)]);
        let mut draws: Vec<_> = (0..count).map(|k| solid(sheet(k as f32 * -1e-3, 4.0), [1.0, 0.0, 0.0, 1.0])).collect();
        draws.push(solid(sheet(0.0, 0.0), [0.0, 0.0, 1.0, 0.5]));
        draws.push(draw(sheet(-3.0, 0.0), unlit([0.0, behind, 0.0, 1.0])));
        for samples in SAMPLES {
            let picture = render(&Frame { draws: draws.clone(), samples, ..canvas([4, 4]) });
            let expected = |x, _| (x != 2).then(|| shown(if x < 2 { [0.5, 0.0, 0.5] } else { [1.0, 0.0, 0.0] }));
            picture.assert_each(&format!("{count} sheets before a light of {behind}"), 0, expected);
        }
    }
}

#[test]
fn filters_that_cross_plain_layers_tint_only_what_is_behind_them() {
    for (count, side) in [(12, 20), (60, 20), (600, 5)] {
        let (mesh, at_column) = crossing_layers(count, side as f32, 0.0);
        let part = |first: usize, color, blend| {
            let indices = mesh.indices.chunks(3).skip(first).step_by(2).flatten().copied().collect();
            draw(MeshData { indices, ..mesh.clone() }, Material { blend: Some(blend), ..unlit(color) })
        };
        let (tint, strength) = (BlendFunction::sum(Factor::DstColor, Factor::OneMinusSrcAlpha), 1.0 / count as f32);
        let filters = part(1, [strength, strength, strength, 1.0], Blend::new(tint, Blend::OVER.alpha));
        let draws = vec![part(0, [1.0; 4], Blend::OVER), filters];
        let frame = Frame { draws, samples: Samples::One, background: [0.5, 0.5, 0.5, 1.0], ..canvas([side; 2]) };
        render(&frame).assert_each(&format!("{count} layers"), 1, |x, _| {
            let mut layers: Vec<_> = at_column(x).into_iter().enumerate().collect();
            layers.sort_by(|one, other| one.1.0.total_cmp(&other.1.0));
            let blend = |behind: [f32; 3], &(number, (_, color)): &(usize, Fragment)| {
                let added = |k: usize| color[k] * if number % 2 == 0 { color[3] } else { strength * behind[k] };
                [0, 1, 2].map(|k| added(k) + behind[k] * (1.0 - color[3]))
            };
            Some(shown(layers.iter().fold([0.5; 3], blend).map(f64::from)))
        });
    }
}
