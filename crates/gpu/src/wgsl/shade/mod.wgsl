// The one shader. It is compiled for the maps and features that a frame uses.

override FEATURES: u32;

var<private> draw: Draw;

struct Shaded {
    // As the draw's way to compose describes. For surfaces, the world normal and the distance.
    color: vec4f,
    // Glass's transmittance.
    through: vec3f,
    // Whether it passed the alpha test.
    kept: bool,
}

// `place` is the pixel's centre, in subpixels from the view axis.
fn shade(place: vec2f) -> Shaded {
    var shaded = paint();
    if !shaded.kept {
        return shaded;
    }
    if (FEATURES & FEATURE_SURFACES) != 0u {
        return Shaded(locate(), vec3f(0.0), shaded.color.a >= frame.threshold);
    }
    if (FEATURES & FEATURE_LIT) != 0u && draw.lit != 0u {
        shaded = develop(light(shaded.color, place));
    }
    shaded.color = composed(shaded.color);
    return shaded;
}

// The base colour and the alpha test, which is all that an unlit fragment needs.
fn paint() -> Shaded {
    var color = draw.color;
    if draw.colors != NONE {
        color *= within(interpolate_quad(draw.colors), 0.0, 1.0);
    }
    color *= sample_map(MAP_COLOR);
    color.a *= sample_map(MAP_OPACITY).a;
    let alpha = saturate(select(color.a, 1.0, draw.solid != 0u) * draw.opacity);
    return Shaded(vec4f(color.rgb, alpha), vec3f(0.0), passes(color.a));
}

// A straight colour as a fragment holds it.
fn composed(color: vec4f) -> vec4f {
    return vec4f(color.rgb * select(1.0, color.a, draw.weighted != 0u), select(0.0, color.a, draw.covers != 0u));
}

fn passes(alpha: f32) -> bool {
    let unequal = select(COMPARE_GREATER, COMPARE_LESS, alpha < draw.alpha_value);
    let outcome = select(unequal, COMPARE_EQUAL, alpha == draw.alpha_value);
    return (outcome & draw.alpha_func) != 0u;
}
