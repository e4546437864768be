//! Public models and pictures, from the folder that `PELLUCID_DATA` names.

use std::path::{Path, PathBuf};

use pellucid_frame::Map;
use pellucid_io::{ImageRequest, LoadOptions, Loaded, Source};

use crate::support::*;

/// As the data's list of sources gives them, with a PLY quad counted as two.
const TRIANGLES: &[(&str, usize)] = &[
    ("obj/regr01/regr01.obj", 2710),
    ("obj/spider/spider.obj", 1368),
    ("obj/concave_polygon/concave_polygon.obj", 64),
    ("obj/cube_with_vertexcolors/cube_with_vertexcolors.obj", 12),
    ("obj/testmixed/testmixed.obj", 12),
    ("obj/box_without_lineending/box_without_lineending.obj", 12),
    ("obj/box-complex-material-alpha/box-complex-material-alpha.obj", 12),
    ("obj/box-transparent/box-transparent.obj", 12),
    ("obj/box-windows-paths/box-windows-paths.obj", 12),
    ("obj/cube_rgb/cube_rgb.obj", 12),
    ("obj/cornell_box/cornell_box.obj", 36),
    ("obj/reference/reference.obj", 1610),
    ("obj/rabbit/rabbit.obj", 1252),
    ("obj/fuze/fuze.obj", 1000),
    ("obj/spot/spot_quadrangulated.obj", 5856),
    ("stl/angle_block.STL", 704),
    ("stl/plate_holes.STL", 1252),
    ("stl/20mm-xyz-cube.stl", 260),
    ("stl/featuretype.STL", 3476),
    ("stl/multibody.stl", 32),
    ("stl/sphereWithHole.stl", 285),
    ("stl/3DSMaxExport.STL", 2000),
    ("stl/Vase.stl", 10910),
    ("ply/cycloidal.ply", 43368),
    ("ply/reference.ply", 1610),
    ("ply/positions-colors4-float-indices-int.ply", 3),
    ("ply/positions-colors4-normals-texcoords-float-indices-int-be-unaligned.ply", 3),
    ("ply/per-face-colors-be.ply", 3),
    ("ply/fuze.ply", 1000),
    ("ply/suzanne.ply", 968),
    ("ply/points_emptyface.ply", 0),
    ("ply/points_bin.ply", 0),
    ("ply/cube_binary_header_with_RN_newline.ply", 12),
    ("ply/horse.ply", 96966),
    ("ply/footbones.ply", 4204),
];

fn data(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("PELLUCID_DATA").expect("PELLUCID_DATA names the data folder")).join(path)
}

fn open(path: impl AsRef<Path>) -> Source {
    Source::open(path, &LoadOptions::default()).unwrap()
}

fn model(path: &str) -> Loaded {
    load_source(&open(data(path))).unwrap()
}

#[test]
#[ignore = "needs PELLUCID_DATA"]
fn every_model_loads_whole() {
    for &(path, count) in TRIANGLES {
        let loaded = model(path);
        assert_eq!(triangles(&loaded).len(), count, "{path}");
        assert_eq!(loaded.warnings.len(), usize::from(path.contains("box-transparent")), "{}", warnings(&loaded));
    }
}

#[test]
#[ignore = "needs PELLUCID_DATA"]
fn textures_and_alphas_arrive() {
    for path in
        ["obj/spider/spider.obj", "obj/fuze/fuze.obj", "obj/box-windows-paths/box-windows-paths.obj", "ply/fuze.ply"]
    {
        for part in parts(&model(path)) {
            assert!(part.material.maps.contains_key(&Map::Color) && part.material.color[3] == 1.0, "{path}");
            assert_eq!(part.mesh.uvs(0).len(), part.mesh.positions().len(), "{path}");
        }
    }
    let alphas: Vec<_> = parts(&model("obj/cube_rgb/cube_rgb.obj")).iter().map(|part| part.material.color[3]).collect();
    assert_eq!(alphas.iter().product::<f32>(), 0.5);
    let reference = model("ply/reference.ply");
    assert_eq!(parts(&reference)[0].mesh.colors().iter().filter(|color| color[3] == 0.0).count(), 79);
}

fn files_in(folder: &str) -> Vec<PathBuf> {
    data(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn texels(path: &Path) -> Vec<u8> {
    let source = open(path);
    source.image(ImageRequest::embedded("image", &source.bytes().unwrap())).unwrap().texels().concat()
}

#[test]
#[ignore = "needs PELLUCID_DATA"]
fn pictures_match_their_references() {
    // JPEG leaves rounding in the transform, the upsampling and the colour conversion to each decoder.
    for (folder, count, tolerance) in [("bmp", 11, 0), ("tga", 5, 0), ("webp", 4, 0), ("jpg", 2, 4)] {
        let references = files_in(&format!("images/{folder}/reference"));
        assert_eq!(references.len(), count);
        for reference in references {
            let actual = texels(&data("images").join(folder).join(reference.file_stem().unwrap()));
            let expected = image::open(&reference).unwrap().into_rgba8().into_raw();
            let worst = actual.iter().zip(&expected).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
            assert!(actual.len() == expected.len() && worst <= tolerance, "{reference:?} is off by {worst}");
        }
    }
}

#[test]
#[ignore = "needs PELLUCID_DATA"]
fn the_png_suite_decodes_and_interlacing_changes_nothing() {
    let mut files = files_in("images/png");
    files.retain(|path| path.extension().is_some_and(|extension| extension == "png"));
    assert_eq!(files.len(), 115);
    for path in files {
        let plain = path.file_name().unwrap().to_str().unwrap().replace("basi", "basn");
        assert!(texels(&path) == texels(&path.with_file_name(plain)), "{path:?}");
    }
}
