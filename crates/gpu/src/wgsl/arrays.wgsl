// Reads the meshes' arrays, which lie one after another in one buffer.

fn word_at(at: u32) -> f32 {
    return bitcast<f32>(arrays[at]);
}

fn pair_at(start: u32, vertex: u32) -> vec2f {
    let at = start + 2u * vertex;
    return vec2f(word_at(at), word_at(at + 1u));
}

fn triple_at(start: u32, vertex: u32) -> vec3f {
    let at = start + 3u * vertex;
    return vec3f(word_at(at), word_at(at + 1u), word_at(at + 2u));
}

fn quad_at(start: u32, vertex: u32) -> vec4f {
    let at = start + 4u * vertex;
    return vec4f(word_at(at), word_at(at + 1u), word_at(at + 2u), word_at(at + 3u));
}
