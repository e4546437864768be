use pellucid_frame::{
    AlphaTest, Blend, BlendFunction, Compare, Cull, DepthState, Equation, Factor, Filter, LightKind, Map, Material,
    Wrap,
};

use crate::{Folder, bitmap, frame_at, materials, scene};

fn material(keys: &str) -> Material {
    let folder = Folder::new().with("a.bmp", bitmap()).with("s.toml", format!("[[object]]\nshape = 'quad'\n{keys}"));
    materials(&folder.load("s.toml").unwrap_or_else(|error| panic!("{error}")).scene)[0].clone()
}

/// The enums' variants are OpenGL's names in camel case.
#[track_caller]
fn assert_names<T: std::fmt::Debug>(names: &str, read: impl Fn(&str) -> T) {
    for name in names.split_whitespace() {
        let plain = name.replace("FUNC_", "");
        for spelling in [format!("GL_{name}"), plain.to_lowercase().replace('_', "-")] {
            assert_eq!(format!("{:?}", read(&spelling)).to_uppercase(), plain.replace('_', ""));
        }
    }
}

#[test]
fn every_opengl_name_is_read_in_both_spellings() {
    let blend = |key: &str, name: &str| material(&format!("blend.{key} = '{name}'")).blend.unwrap().color;
    let factors = "ZERO ONE SRC_COLOR ONE_MINUS_SRC_COLOR DST_COLOR ONE_MINUS_DST_COLOR SRC_ALPHA ONE_MINUS_SRC_ALPHA
        DST_ALPHA ONE_MINUS_DST_ALPHA CONSTANT_COLOR ONE_MINUS_CONSTANT_COLOR CONSTANT_ALPHA ONE_MINUS_CONSTANT_ALPHA
        SRC_ALPHA_SATURATE";
    assert_names(factors, |name| blend("source", name).source);
    assert_names(factors, |name| blend("destination", name).destination);
    assert_names("FUNC_ADD FUNC_SUBTRACT FUNC_REVERSE_SUBTRACT MIN MAX", |name| blend("equation", name).equation);
    let funcs = "NEVER LESS EQUAL LEQUAL GREATER NOTEQUAL GEQUAL ALWAYS";
    assert_names(funcs, |name| material(&format!("depth.func = '{name}'")).depth.func.unwrap());
    assert_names(funcs, |name| material(&format!("alpha-test.func = '{name}'")).alpha_test.unwrap().func);
    assert_names("NONE BACK FRONT", |name| material(&format!("cull = '{name}'")).cull);

    let sampler = |key: &str, name: &str| {
        material(&format!("texture = {{ path = 'a.bmp', {key} = '{name}' }}")).maps[&Map::Color].sampler
    };
    let wraps = "REPEAT MIRRORED_REPEAT CLAMP_TO_EDGE CLAMP_TO_BORDER MIRROR_CLAMP_TO_EDGE";
    assert_names(wraps, |name| sampler("wrap", name).wrap[1]);
    assert_names("NEAREST LINEAR", |name| sampler("mag-filter", name).magnify);
    for within in [Filter::Nearest, Filter::Linear] {
        for between in [None, Some(Filter::Nearest), Some(Filter::Linear)] {
            let suffix = between.map(|between| format!("_MIPMAP_{between:?}")).unwrap_or_default();
            let sampler = sampler("min-filter", &format!("GL_{within:?}{suffix}"));
            assert_eq!((sampler.minify, sampler.mip), (within, between));
        }
    }
}

#[test]
fn a_blend_table_acts_on_alpha_too_unless_told_otherwise() {
    let classic = "blend = { source = 'src-alpha', destination = 'one-minus-src-alpha'";
    let color = BlendFunction::sum(Factor::SrcAlpha, Factor::OneMinusSrcAlpha);
    assert_eq!(material(&format!("{classic} }}")).blend, Some(Blend::new(color, color)));
    assert_eq!(material(&format!("{classic}, alpha-source = 'one' }}")).blend, Some(Blend::OVER));
    let separate =
        material(&format!("{classic}, alpha-destination = 'zero', alpha-equation = 'max', constant = 'red' }}"));
    let alpha = BlendFunction { source: Factor::SrcAlpha, destination: Factor::Zero, equation: Equation::Max };
    assert_eq!(separate.blend, Some(Blend { color, alpha, constant: [1.0, 0.0, 0.0, 1.0] }));
}

#[test]
fn presets_and_the_default_blend() {
    let cases = [
        ("", Blend::OFF),
        ("opacity = 0.5", Blend::OVER),
        ("colors = ['red', 'red', 'red', '#ff000080']", Blend::OVER),
        ("opacity = 0.5\nalpha-test = 0.1", Blend::OFF),
        ("opacity = 0.5\nblend = 'off'", Blend::OFF),
        ("blend = 'Over'", Blend::OVER),
        ("blend = 'premultiplied'", Blend::PREMULTIPLIED),
        ("blend = 'add'", Blend::ADD),
        ("blend = 'multiply'", Blend::MULTIPLY),
        ("transmission = 1", Blend::OVER),
    ];
    for (keys, expected) in cases {
        assert_eq!(
            frame_at(&format!("[[object]]\nshape = 'quad'\n{keys}"), 0.0).draws[0].state.blend,
            expected,
            "{keys}"
        );
    }
}

#[test]
fn depth_and_the_alpha_test() {
    assert_eq!(material("depth = { write = false }").depth, DepthState { write: false, ..DepthState::default() });
    let depth = DepthState { test: false, func: Some(Compare::Less), write: true, range: [1.0, 0.25] };
    assert_eq!(material("depth = { test = false, func = 'less', range = [3, 0.25] }").depth, depth);
    assert_eq!(material("alpha-test = 0.25").alpha_test, Some(AlphaTest { func: Compare::Greater, value: 0.25 }));
}

#[test]
fn typed_colours_are_srgb() {
    let glowing = material("color = [0.5, 0, 1, 0.5]\nopacity = 0.5\nemissive = '#ff0000'\nemissive-strength = 3");
    assert!((glowing.color[0] - 0.214_041).abs() < 1e-6);
    assert_eq!((&glowing.color[1..], glowing.emissive), (&[0.0, 1.0, 0.25][..], [3.0, 0.0, 0.0]));
}

#[test]
fn a_texture_has_its_colour_key_wrap_and_tiling() {
    let keys =
        "texture = { path = 'A.BMP', color-key = 'black', wrap = ['repeat', 'clamp'], scale = 2, offset = [1, 0] }";
    let texture = &material(keys).maps[&Map::Color];
    assert_eq!(texture.image.texels().iter().map(|texel| texel[3]).collect::<Vec<_>>(), [255, 0, 255, 255]);
    assert_eq!(texture.sampler.wrap, [Wrap::Repeat, Wrap::ClampToEdge]);
    assert_eq!(texture.transform.transform_point2(glam::Vec2::ONE).to_array(), [3.0, 2.0]);
}

#[test]
fn members_and_faces_inherit_the_keys_that_they_leave_out() {
    let scene = scene(
        "[[object]]
         color = 'red'
         cull = 'back'
         object = [{ shape = 'cube', metallic = 1, faces.back = { color = 'blue' } }, { shape = 'quad', cull = 'none' }]",
    );
    let seen: Vec<_> = materials(&scene).iter().map(|look| (look.color[2], look.metallic, look.cull)).collect();
    let face = (0.0, 1.0, Cull::Back);
    assert_eq!(seen, [face, (1.0, 1.0, Cull::Back), face, face, face, face, (0.0, 0.0, Cull::None)]);
}

#[test]
fn lights_stand_and_shine_where_they_are_told() {
    let text = "light = [
        { direction = [0, 0, -2], intensity = 2, color = 'red' },
        { position = [1, 2, 3], range = 5 },
        { type = 'spot', outer-angle = 20, rotation = { axis = [0, 0, 1], degrees = 90 } },
    ]";
    let lights = frame_at(text, 0.0).lights;
    assert_eq!((lights[0].kind, lights[0].color), (LightKind::Directional, [2.0, 0.0, 0.0]));
    assert_eq!(lights[0].direction.to_array(), [0.0, 0.0, -1.0]);
    assert_eq!(
        (lights[1].kind, lights[1].position.to_array(), lights[1].range),
        (LightKind::Point, [1.0, 2.0, 3.0], 5.0)
    );
    assert_eq!(lights[2].kind, LightKind::Spot { inner: 0.0, outer: 20.0 });
    assert!(lights[2].direction.abs_diff_eq(glam::Vec3::X, 1e-6));
}

#[test]
fn a_file_as_people_save_it_reads_as_the_clean_one() {
    let clean = "[render]\nblend-space = \"srgb\"\n[[object]]\nshape = \"crossed-quads\"\nscale = [2.0, 2.0, 2.0]\n\
                 color = \"red\"\nblend = { destination = \"one-minus-src-alpha\" }\n";
    let messy = b"\xef\xbb\xbf# caf\xe9\r\nversion = 1.0\r\n[render]\r\nblend-space = 'sRGB'\r\n[[object]]\r\n\tshape = 'Crossed Quads'\r\n\
                  scale = 2\r\ncolor = '#FF0000'\r\nblend.destination = 'GL_ONE_MINUS_SRC_ALPHA'";
    let loaded = Folder::new().with("Scene.TOML", messy).load("Scene.TOML").unwrap();
    assert_eq!(format!("{:?}", loaded.scene), format!("{:?}", scene(clean)));
}
