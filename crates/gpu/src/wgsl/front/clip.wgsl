// The near and far planes, the guard band and the section planes. Triangles are cut later, at each sample.

// A bit for each plane that a point is outside.
fn outside(point: vec3f) -> u32 {
    var bits = 0u;
    for (var k = 0u; k < frame.plane_count; k++) {
        bits |= select(1u << k, 0u, apply(frame.planes[k], point) >= 0.0);
    }
    return bits;
}

// How far along a line its visible part starts and ends. It has none unless the first is the lesser.
fn clip(start: vec3f, end: vec3f) -> vec2f {
    var kept = vec2f(0.0, 1.0);
    for (var k = 0u; k < frame.plane_count; k++) {
        let a = apply(frame.planes[k], start);
        let b = apply(frame.planes[k], end);
        if a < 0.0 {
            kept.x = max(kept.x, select(a / (a - b), 1.0, b < 0.0));
        } else if b < 0.0 {
            kept.y = min(kept.y, a / (a - b));
        }
    }
    return kept;
}
