// OpenGL's blend arithmetic.

// Whether any draw of the frame has a state that is not of the form `behind * through + light`.
override HAS_STATES: bool;

// Linear light may be brighter than white; alpha, and anything in a classic framebuffer, may not.
fn ceiling() -> vec4f {
    return vec4f(vec3f(select(3.4e38, 1.0, frame.blend_space == BLEND_SPACE_SRGB)), 1.0);
}

// A fragment blended onto each of four samples.
fn blend(draw: u32, slot: u32, destination: mat4x4f) -> mat4x4f {
    let compose = draws[draw].compose;
    let source = colors[slot * frame.color_stride];
    if HAS_STATES && compose == COMPOSE_BLEND {
        return mat4x4f(
            by_state(draw, source, destination[0]),
            by_state(draw, source, destination[1]),
            by_state(draw, source, destination[2]),
            by_state(draw, source, destination[3]),
        );
    }
    var through = vec4f(select(1.0 - source.a, 0.0, compose == COMPOSE_REPLACE));
    if compose == COMPOSE_GLASS {
        through = vec4f(colors[slot * frame.color_stride + 1u].rgb, through.a);
    }
    // A surface's normal and distance stand in for a colour, and have no ceiling.
    let most = select(ceiling(), vec4f(3.4e38), compose == COMPOSE_REPLACE);
    return mat4x4f(
        min(destination[0] * through + source, most),
        min(destination[1] * through + source, most),
        min(destination[2] * through + source, most),
        min(destination[3] * through + source, most),
    );
}

fn by_state(draw: u32, source: vec4f, destination: vec4f) -> vec4f {
    let constant = draws[draw].blend_constant;
    let color = by_function(draws[draw].color_function, source, destination, constant);
    let alpha = by_function(draws[draw].alpha_function, source, destination, constant);
    return clamp(vec4f(color.rgb, alpha.a), vec4f(0.0), ceiling());
}

// The function's bytes are its source factor, its destination factor and its equation.
fn by_function(function: u32, source: vec4f, destination: vec4f, constant: vec4f) -> vec4f {
    let incoming = min(source, ceiling());
    let added = incoming * factor(function & 255u, source, destination, constant);
    let left = destination * factor(function >> 8u & 255u, source, destination, constant);
    switch function >> 16u {
        case EQUATION_SUBTRACT: { return added - left; }
        case EQUATION_REVERSE_SUBTRACT: { return left - added; }
        case EQUATION_MIN: { return min(incoming, destination); }
        case EQUATION_MAX: { return max(incoming, destination); }
        default: { return added + left; }
    }
}

fn factor(name: u32, source: vec4f, destination: vec4f, constant: vec4f) -> vec4f {
    var value = vec4f(0.0);
    // Each factor is followed by one minus it.
    switch name & ~1u {
        case FACTOR_SRC_COLOR: { value = source; }
        case FACTOR_DST_COLOR: { value = destination; }
        case FACTOR_SRC_ALPHA: { value = source.aaaa; }
        case FACTOR_DST_ALPHA: { value = destination.aaaa; }
        case FACTOR_CONSTANT_COLOR: { value = constant; }
        case FACTOR_CONSTANT_ALPHA: { value = constant.aaaa; }
        case FACTOR_SRC_ALPHA_SATURATE: { value = vec4f(vec3f(min(source.a, 1.0 - destination.a)), 1.0); }
        default: {}
    }
    return select(value, max(1.0 - value, vec4f(0.0)), (name & 1u) != 0u);
}
