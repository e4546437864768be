// A triangle's corners in the picture, and whether it may cover a sample of the window.

// Beyond this many subpixels a float no longer holds every one, and the hardware is left to divide and clip.
const FARTHEST_PROJECTED = 16777216.0;

// Meshes that share a vertex must put it in the same place, so the order of the roundings is spelled out.
fn apply(row: vec4f, point: vec3f) -> f32 {
    return fma(point.x, row.x, fma(point.y, row.y, fma(point.z, row.z, row.w)));
}

fn to_seen(position: vec3f) -> vec3f {
    let local = position - draw.pivot;
    return vec3f(apply(draw.rows[0], local), apply(draw.rows[1], local), apply(draw.rows[2], local));
}

fn project(point: vec3f, vertex: u32) -> Corner {
    if point.z >= frame.near {
        let place = fma(point.xy, vec2f(1.0 / divisor(point.z)), frame.axis);
        if all(abs(place) < vec2f(FARTHEST_PROJECTED)) {
            return Corner(place, point.z, vertex | PROJECTED);
        }
    }
    return Corner(point.xy, point.z, vertex);
}

// Spreads the ends of a line, or a point twice over, into the first or second half of its rectangle.
fn widen(start: Corner, end: Corner, is_first: bool) -> array<Corner, 3> {
    var corners = array(start, end, end);
    if is_first {
        corners[1] = start;
    }
    // Both halves share the diagonal from `start - side` to `end + side`.
    var side = vec2f(draw.half_width);
    var across = side * vec2f(1.0, -1.0);
    if draw.topology == TOPOLOGY_LINES {
        let along = unit_length(vec3f(end.place - start.place, 0.0));
        side = vec2f(along.y, -along.x) * draw.half_width;
        across = side;
    }
    corners[0].place -= side;
    corners[1].place += select(-across, across, is_first);
    corners[2].place += side;
    return corners;
}

// Twice the area on the subpixel grid, with an exact sign: positive where the corners run clockwise in the picture.
fn area(corners: array<Corner, 3>) -> f32 {
    let first = vec2i(round(corners[0].place));
    let a = vec2i(round(corners[1].place)) - first;
    let b = vec2i(round(corners[2].place)) - first;
    let roughly = cross2(vec2f(a), vec2f(b));
    return select(roughly, f32(a.x * b.y - a.y * b.x), abs(roughly) < 1e9);
}

// Whether the box around the corners holds a sample. Along one axis the samples lie evenly.
fn reaches_sample(corners: array<Corner, 3>) -> bool {
    let low = round(min(corners[0].place, min(corners[1].place, corners[2].place)));
    let high = round(max(corners[0].place, max(corners[1].place, corners[2].place)));
    let first = max(ceil((low - window.first_sample) * window.density), vec2f(0.0));
    let count = vec2f(window.size) * SUBPIXELS * window.density;
    let last = min(floor((high - window.first_sample) * window.density), count - 1.0);
    return all(first <= last) && area(corners) != 0.0;
}
