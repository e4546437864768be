// Texture filtering. Every chain lies in one array texture, texel after texel, so that one draw call serves any
// number of textures, and their aprons serve every wrap mode.

struct Place {
    // From 0 to 1, except towards a border.
    uv: vec2f,
    // From 0 to the last level.
    level: f32,
    // Whether to take the nearest texel and no other.
    nearest: bool,
    borders: vec2<bool>,
}

fn has_map(map: u32) -> bool {
    return (FEATURES >> map & 1u) != 0u && (draw.maps >> map & 1u) != 0u;
}

fn bound(map: u32) -> BoundMap {
    return maps[draw.first_map + countOneBits(draw.maps & ((1u << map) - 1u))];
}

// What a map holds at the fragment, or ones if the draw lacks it.
fn sample_map(name: u32) -> vec4f {
    if !has_map(name) {
        return vec4f(1.0);
    }
    let map = bound(name);
    let texel = read(map.first_level, find_place(map));
    return vec4f(texel.rgb / select(FULL, max(texel.a, 1.0 / FULL), map.weighted != 0u), texel.a * (1.0 / FULL));
}

fn find_place(map: BoundMap) -> Place {
    let transform = mat2x2f(map.transform.xy, map.transform.zw);
    let sides = transform * steps(map.uvs);
    let uv = transform * pair_at(map.uvs, weights.vertices.x) + map.shift + sides * weights.shares;
    let size = vec2f(levels[map.first_level].size);
    let across = sides * weights.slopes[0] * size;
    let down = sides * weights.slopes[1] * size;
    // The square of the texels that the longer side of a pixel spans.
    let stretch = within(vec4f(max(dot(across, across), dot(down, down))), 1.0, 3e38).x;
    let level = min(0.5 * log2(stretch), map.last_level);
    return Place(
        vec2f(wrapped(uv.x, map.wrap.x), wrapped(uv.y, map.wrap.y)),
        select(level, max(ceil(level - 0.5), 0.0), map.mip == FILTER_NEAREST),
        select(map.magnify, map.minify, stretch > 1.0) == FILTER_NEAREST,
        map.wrap == vec2u(WRAP_CLAMP_TO_BORDER),
    );
}

fn wrapped(coordinate: f32, wrap: u32) -> f32 {
    switch wrap {
        case WRAP_REPEAT: { return saturate(coordinate - floor(coordinate)); }
        case WRAP_MIRRORED_REPEAT: { return saturate(abs(coordinate - 2.0 * round(coordinate * 0.5))); }
        case WRAP_CLAMP_TO_BORDER: { return clamp(coordinate, -1.0, 2.0); }
        case WRAP_MIRROR_CLAMP_TO_EDGE: { return saturate(abs(coordinate)); }
        default: { return saturate(coordinate); }
    }
}

// From 0 to FULL. Mixing by differences makes an even texture read evenly.
fn read(first_level: u32, place: Place) -> vec4f {
    let finer = first_level + u32(place.level);
    var texel = read_level(levels[finer], place);
    if fract(place.level) > 0.0 {
        texel += (read_level(levels[finer + 1u], place) - texel) * fract(place.level);
    }
    return texel;
}

fn read_level(level: Level, place: Place) -> vec4f {
    let size = vec2f(level.size);
    // In texels from the centre of the apron's first.
    let own = floor(place.uv * size) + 1.0;
    let wanted = select(place.uv * size + 0.5, select(min(own, size), own, place.borders), place.nearest);
    let at = min(within(wanted.xyxy, 0.0, 3e38).xy, size + 1.0);
    let whole = min(floor(at), size);
    let share = at - whole;
    let upper = level.start + u32(whole.y) * level.pitch + u32(whole.x);
    let top = read_pair(upper, share.x);
    return top + (read_pair(upper + level.pitch, share.x) - top) * share.y;
}

fn read_pair(at: u32, share: f32) -> vec4f {
    let left = texel_at(at);
    return left + (texel_at(at + 1u) - left) * share;
}

fn texel_at(at: u32) -> vec4f {
    return vec4f(textureLoad(texels, vec2u(at, at / PAGE_SIDE) % PAGE_SIDE, at / (PAGE_SIDE * PAGE_SIDE), 0));
}
