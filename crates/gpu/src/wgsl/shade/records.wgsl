// Where a fragment lies within its triangle, and the vertex attributes there.

// Perspective-correct barycentric coordinates.
struct Weights {
    // Of the second and third corner.
    shares: vec2f,
    // How those change for one pixel across, and down.
    slopes: mat2x2f,
    vertices: vec3u,
    is_back: bool,
    distance: f32,
}

var<private> weights: Weights;

// A corner from a pixel's centre, in pixels, before the division by its third coordinate.
fn relative(corner: Corner, pixel: vec2u) -> vec3f {
    let w = divisor(corner.distance);
    let projected = (corner.place - vec2f(window.origin + pixel) * SUBPIXELS) * w;
    let place = select(corner.place - from_axis(pixel) * w, projected, (corner.vertex & PROJECTED) != 0u);
    return vec3f(place / SUBPIXELS, w);
}

// For each corner, a plane proportional to its weight: its steps across and down, and its value at the pixel's centre.
fn weight_planes(corners: array<Corner, 3>, pixel: vec2u) -> mat3x3f {
    let a = relative(corners[0], pixel);
    let b = relative(corners[1], pixel);
    let c = relative(corners[2], pixel);
    // So that the products neither overflow nor vanish, whatever the scene's units.
    let scale = 1.0 / greatest(abs(vec3f(a.z, b.z, c.z)));
    return mat3x3f(cross(b * scale, c * scale), cross(c * scale, a * scale), cross(a * scale, b * scale));
}

// With several samples, a pixel's centre may lie outside a triangle that covers it. Carrying on past the edge hides the
// seam between neighbours, but a sliver would give wild values, so its slopes are damped as in ridge regression.
fn damped(planes: mat3x3f, corners: array<Corner, 3>, pixel: vec2u) -> mat3x3f {
    if frame.sample_share == 1.0 || !is_projected(corners) {
        return planes;
    }
    let center = vec2f(window.origin + pixel) * SUBPIXELS;
    let x = vec3f(corners[0].place.x, corners[1].place.x, corners[2].place.x) - center.x;
    let y = vec3f(corners[0].place.y, corners[1].place.y, corners[2].place.y) - center.y;
    let across = y.yzx - y.zxy;
    let down = x.zxy - x.yzx;
    let area = across.y * down.z - across.z * down.y;
    let spread = (dot(across, across) + dot(down, down)) / 3.0;
    let damping = THIN - area * area / (3.0 * spread);
    if damping <= 0.0 {
        return planes;
    }
    let middle = vec2f(dot(x, vec3f(1.0 / 3.0)), dot(y, vec3f(1.0 / 3.0)));
    let pull = 3.0 * damping / area;
    let a = pull * (x - middle.x) + across;
    let b = pull * (y - middle.y) + down;
    let value = (pull * (spread + damping) + area) / 3.0 - a * middle.x - b * middle.y;
    let w = vec3f(divisor(corners[0].distance), divisor(corners[1].distance), divisor(corners[2].distance));
    let nearness = w.x / w;
    return transpose(mat3x3f(a * nearness * SUBPIXELS, b * nearness * SUBPIXELS, value * nearness));
}

fn weigh(record: Record, exact: mat3x3f, pixel: vec2u) {
    let corners = record.corners;
    let planes = damped(exact, corners, pixel);
    let total = planes * vec3f(1.0);
    let scale = 1.0 / select(total.z, 1e-30, total.z == 0.0);
    let shares = vec2f(planes[1].z, planes[2].z) * scale;
    let across = (vec2f(planes[1].x, planes[2].x) - shares * total.x) * scale;
    let down = (vec2f(planes[1].y, planes[2].y) - shares * total.y) * scale;
    let words = vec3u(corners[0].vertex, corners[1].vertex, corners[2].vertex);
    let steps = vec2f(corners[1].distance, corners[2].distance) - corners[0].distance;
    weights = Weights(
        shares,
        mat2x2f(across, down),
        words & vec3u(PROJECTED - 1u),
        (words.x & BACK_FACING) != 0u,
        corners[0].distance + dot(shares, steps),
    );
    if draw.topology == TOPOLOGY_LINES {
        // The corners lie where the line was cut, and its attributes at its true ends.
        let kept = unpack2x16unorm(record.cut);
        weights.shares *= kept.y - kept.x;
        weights.shares.y += kept.x;
        weights.slopes *= kept.y - kept.x;
    }
}

fn interpolate_triple(start: u32) -> vec3f {
    let first = triple_at(start, weights.vertices.x);
    let rises = mat2x3f(triple_at(start, weights.vertices.y) - first, triple_at(start, weights.vertices.z) - first);
    return first + rises * weights.shares;
}

fn interpolate_quad(start: u32) -> vec4f {
    let first = quad_at(start, weights.vertices.x);
    let rises = mat2x4f(quad_at(start, weights.vertices.y) - first, quad_at(start, weights.vertices.z) - first);
    return first + rises * weights.shares;
}

// A pair's steps from the first corner to the second and to the third.
fn steps(start: u32) -> mat2x2f {
    let first = pair_at(start, weights.vertices.x);
    return mat2x2f(pair_at(start, weights.vertices.y) - first, pair_at(start, weights.vertices.z) - first);
}
