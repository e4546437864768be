// What a pixel's samples hold beneath its fragments.

fn background(pixel: vec2u) -> vec4f {
    if frame.backdrop == NONE {
        return frame.background;
    }
    let place = window.origin + pixel;
    let texel = unpack4x8unorm(arrays[frame.backdrop + place.y * frame.width + place.x]);
    let color = select(decode_srgb(texel.rgb), texel.rgb, frame.blend_space == BLEND_SPACE_SRGB);
    return vec4f(color, 1.0) * texel.a + frame.background * (1.0 - texel.a);
}

// OpenGL's depth test, in which depths whose margins meet are equal. What is stored is the far end of a margin.
// Surfaces that tie have nearly the same margin, so the fragment's stands for the stored one's.
fn passes_depth(func: u32, depth: vec4f, margin: f32, stored: vec4f) -> u32 {
    let reaches = depth + margin >= stored;
    let is_nearer = depth - 3.0 * margin > stored;
    let outcome = select(select(vec4u(COMPARE_GREATER), vec4u(COMPARE_EQUAL), reaches), vec4u(COMPARE_LESS), is_nearer);
    return mask_of((outcome & vec4u(func)) != vec4u(0u));
}
