//! Mip chains, read directly.

use std::sync::Arc;

use fastrand::Rng;
use pellucid_checks::build::image;
use pellucid_checks::random::WRAPS;
use pellucid_frame::mips::{FULL, MipChain, MipRecipe};
use pellucid_frame::{Image, Wrap};
use rayon::prelude::*;

const PLAIN: MipRecipe =
    MipRecipe { decode_srgb: false, weighted: false, cutoff: None, wrap: [Wrap::Repeat; 2], reduced: true };

fn noise(size: [u32; 2]) -> Arc<Image> {
    let mut random = Rng::with_seed(1);
    image(size, |_, _| random.u32(..).to_le_bytes())
}

/// The apron is at -1, and at the width or height.
pub fn texel(chain: &MipChain, level: usize, [x, y]: [i32; 2]) -> [f64; 4] {
    let level = chain.levels[level];
    let index = level.start as i32 + (y + 1) * (level.width as i32 + 2) + x + 1;
    chain.texels[index as usize].map(|channel| f64::from(channel) / f64::from(FULL))
}

fn texels(chain: &MipChain, level: usize) -> Vec<[f64; 4]> {
    let (width, height) = (chain.levels[level].width as i32, chain.levels[level].height as i32);
    (0..width * height).map(|k| texel(chain, level, [k % width, k / width])).collect()
}

pub fn bilinear(chain: &MipChain, level: usize, [u, v]: [f64; 2]) -> glam::DVec4 {
    let (x, y) = (u * f64::from(chain.levels[level].width) - 0.5, v * f64::from(chain.levels[level].height) - 0.5);
    let at = |right, down| glam::DVec4::from(texel(chain, level, [x.floor() as i32 + right, y.floor() as i32 + down]));
    let row = |down| at(0, down).lerp(at(1, down), x - x.floor());
    row(0).lerp(row(1), y - y.floor())
}

fn share(alphas: impl ExactSizeIterator<Item = f64>, cutoff: f32) -> f64 {
    let count = alphas.len();
    alphas.filter(|&alpha| alpha >= f64::from(cutoff)).count() as f64 / count as f64
}

#[test]
fn sides_halve_down_to_one_texel() {
    let chain = noise([13, 3]).mip_chain(PLAIN);
    let sizes: Vec<_> = chain.levels.iter().map(|level| [level.width, level.height]).collect();
    assert_eq!(sizes, [[13, 3], [6, 1], [3, 1], [1, 1]]);
    assert_eq!(chain.texels.len(), 15 * 5 + 8 * 3 + 5 * 3 + 3 * 3);
    assert_eq!(noise([13, 3]).mip_chain(MipRecipe { reduced: false, ..PLAIN }).levels.len(), 1);
}

#[test]
fn an_image_has_the_same_texels_after_any_chains() {
    let texel = |x: u32, y: u32| [x, 255 - x, x + y, x * 7 + y].map(|channel| channel as u8);
    let expected = image([256, 3], texel);
    let recipes = [
        PLAIN,
        MipRecipe { decode_srgb: true, cutoff: Some(0.5), ..PLAIN },
        MipRecipe { decode_srgb: true, weighted: true, ..PLAIN },
    ];
    for [first, second] in recipes.iter().flat_map(|&first| recipes.map(|second| [first, second])) {
        let used = image([256, 3], texel);
        used.mip_chain(first);
        assert!(used.mip_chain(second).texels == image([256, 3], texel).mip_chain(second).texels);
        assert_eq!(used.texels(), expected.texels());
    }
}

#[test]
fn colour_is_decoded_and_weighted_but_alpha_is_not() {
    let chain =
        image([1, 1], |_, _| [188, 255, 0, 51]).mip_chain(MipRecipe { decode_srgb: true, weighted: true, ..PLAIN });
    for (got, expected) in texel(&chain, 0, [0, 0]).into_iter().zip([0.502_886 * 0.2, 0.2, 0.0, 0.2]) {
        assert!((got - expected).abs() < 4e-5, "{got} is not {expected}");
    }
}

#[test]
fn every_level_of_any_size_has_the_mean_of_the_image() {
    for size in [[1, 1], [1, 9], [7, 1], [5, 5], [64, 64], [37, 100], [255, 129], [1000, 3]] {
        let chain = noise(size).mip_chain(PLAIN);
        let mean = |level, channel: usize| {
            let texels = texels(&chain, level);
            texels.iter().map(|texel| texel[channel]).sum::<f64>() / texels.len() as f64
        };
        for (level, channel) in (1..chain.levels.len()).flat_map(|level| (0..4).map(move |channel| (level, channel))) {
            assert!((mean(level, channel) - mean(0, channel)).abs() < 1e-4, "level {level} of {size:?}");
        }
    }
}

#[test]
fn an_odd_side_is_weighted_by_area() {
    let chain = image([5, 1], |x, _| [[0, 0, 255, 0, 255][x as usize]; 4]).mip_chain(PLAIN);
    assert_eq!(texels(&chain, 1).iter().map(|texel| (texel[0] * 1000.0).round()).collect::<Vec<_>>(), [200.0, 600.0]);
}

#[test]
fn aprons_follow_each_wrap_mode() {
    let source = noise([6, 5]);
    for wrap in WRAPS.into_iter().flat_map(|across| WRAPS.map(|down| [across, down])) {
        let chain = source.mip_chain(MipRecipe { wrap, cutoff: Some(0.7), ..PLAIN });
        for (k, level) in chain.levels.iter().enumerate() {
            let (width, height) = (level.width as i32, level.height as i32);
            let inside = |at: i32, side: i32, mode| match mode {
                Wrap::Repeat => Some((at + side) % side),
                Wrap::ClampToBorder => (0..side).contains(&at).then_some(at),
                _ => Some(at.clamp(0, side - 1)),
            };
            for (x, y) in (-1..=width).flat_map(|x| (-1..=height).map(move |y| (x, y))) {
                let from = inside(x, width, wrap[0]).zip(inside(y, height, wrap[1]));
                let expected = from.map_or([0.0; 4], |from| texel(&chain, k, from.into()));
                assert_eq!(texel(&chain, k, [x, y]), expected, "{wrap:?} at ({x}, {y}) of level {k}");
            }
        }
    }
}

#[test]
fn a_cut_out_keeps_its_coverage_aligned_filtered_and_between_levels() {
    let mut random = Rng::with_seed(2);
    let mut speckle = |size, share: f64| image(size, |_, _| [255, 255, 0, if random.f64() < share { 255 } else { 0 }]);
    let cases = [
        ("a quarter", speckle([256, 256], 0.25), 0.5),
        ("a tenth", speckle([256, 256], 0.1), 0.5),
        ("four fifths", speckle([256, 256], 0.8), 0.5),
        ("odd sides", speckle([301, 277], 0.25), 0.5),
        ("a low cutoff", speckle([256, 256], 0.25), 0.2),
        ("a high cutoff", speckle([256, 256], 0.5), 0.8),
        ("a fence", image([256, 256], |x, _| [255, 255, 0, if x % 4 == 0 { 255 } else { 0 }]), 0.5),
    ];
    for (name, source, cutoff) in cases {
        let chain = source.mip_chain(MipRecipe { weighted: true, cutoff: Some(cutoff), ..PLAIN });
        let aligned = |level| share(texels(&chain, level).iter().map(|texel| texel[3]), cutoff);
        for level in 1..=4 {
            assert!((aligned(level) - aligned(0)).abs() < 0.003, "{name}: level {level} covers {}", aligned(level));
            let is_yellow = |texel: &[f64; 4]| (texel[0] - texel[3]).abs() < 1e-4 && texel[2] == 0.0;
            assert!(texels(&chain, level).iter().all(is_yellow), "{name}: level {level} changed colour");
            for mix in [0.0, 0.25, 0.5, 0.75] {
                let alphas = (0..8000).map(|_| {
                    let place = [random.f64(), random.f64()];
                    bilinear(&chain, level, place).lerp(bilinear(&chain, level + 1, place), mix).w
                });
                let filtered = share(alphas, cutoff);
                assert!((filtered - aligned(0)).abs() < 0.065, "{name}: level {level} + {mix} covers {filtered}");
            }
        }
    }
}

#[test]
fn a_smooth_cut_out_stays_close_to_the_box_filter() {
    let alpha = |x, y| ((90.0 - (f64::from(x) - 120.3).hypot(f64::from(y) - 131.7)) * 100.0).clamp(0.0, 255.0) as u8;
    let disc = image([256, 256], |x, y| [255, 255, 255, alpha(x, y)]);
    let (plain, kept) = (disc.mip_chain(PLAIN), disc.mip_chain(MipRecipe { cutoff: Some(0.5), ..PLAIN }));
    for level in 0..=4 {
        for (plain, kept) in texels(&plain, level).into_iter().zip(texels(&kept, level)) {
            assert!((plain[3] - kept[3]).abs() < 0.1, "level {level}: {} became {}", plain[3], kept[3]);
        }
    }
}

#[test]
fn any_cutoff_gives_a_chain_within_range() {
    for size in [[1, 1], [2, 1], [1, 40], [33, 17]] {
        for cutoff in [f32::NAN, -1.0, 0.0, 1e-9, 0.004, 0.999, 1.0, 2.0, f32::INFINITY] {
            let chain = noise(size).mip_chain(MipRecipe { weighted: true, cutoff: Some(cutoff), ..PLAIN });
            let is_weighted = |texel: &[i16; 4]| texel.iter().all(|channel| (0..=texel[3]).contains(channel));
            assert!(chain.texels.iter().all(is_weighted), "{size:?} with cutoff {cutoff}");
        }
    }
}

#[test]
fn chains_are_shared_between_threads_and_old_ones_are_let_go() {
    let source = noise([300, 300]);
    let chains: Vec<_> = (0..64).into_par_iter().map(|_| source.mip_chain(PLAIN)).collect();
    assert!(chains.iter().all(|chain| Arc::ptr_eq(chain, &chains[0])));
    let first = Arc::downgrade(&chains[0]);
    drop(chains);
    assert!(first.upgrade().is_some());
    (1..=8).for_each(|k| drop(source.mip_chain(MipRecipe { cutoff: Some(k as f32 / 10.0), ..PLAIN })));
    assert!(first.upgrade().is_none());
}
