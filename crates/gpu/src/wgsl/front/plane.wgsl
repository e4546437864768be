// A triangle's depth as a plane: its steps for a subpixel across and down, its value on the view axis, and how far
// rounding may have moved it. Depths tie where those margins meet.
//
// The hardware's own depth is of no use here: it comes from corners that are snapped to the subpixel grid, which parts
// the surfaces of one plane hundreds of times further.

const STORED = 2.0 * ROUNDING;
// A GPU's division may be off by five roundings.
const COMPUTED = 8.0 * ROUNDING;

// A triangle's plane in view space, where `dot(normal, point) == offset`, and the error in that offset.
struct Facet {
    normal: vec3f,
    offset: f32,
    error: f32,
}

fn facet_of(a: vec3f, b: vec3f, c: vec3f, magnitude: vec3f, distance: f32) -> Facet {
    let scale = side_scale(b - a, c - a);
    var long = (b - a) * scale;
    var short = (c - a) * scale;
    if dot(short, short) > dot(long, long) {
        let longer = short;
        short = -long;
        long = longer;
    }
    // Sides at right angles keep the cross product of a thin triangle from cancelling.
    let along = unit_length(long);
    let height = short - along * dot(short, along);
    let normal = cross(along, unit_length(height));
    let farthest = max(abs(a - draw.pivot), max(abs(b - draw.pivot), abs(c - draw.pivot)));
    let error = dot(abs(normal), STORED * magnitude + COMPUTED * farthest);
    // A covered sample may lie just outside the unsnapped triangle, where errors at its corners grow.
    let subpixel = abs(divisor(distance) * frame.unproject.z) * scale / draw.mean_scale;
    let growth = 1.0 + min(2.0 * subpixel * inverseSqrt(max(dot(height, height), 1e-37)), 64.0);

    let turned = turn(draw.normal_rows, normal);
    let shift = vec3f(draw.normal_rows[0].w, draw.normal_rows[1].w, draw.normal_rows[2].w);
    return Facet(
        turned,
        draw.plane_scale * dot(normal, a - draw.pivot) + dot(turned, shift),
        draw.plane_scale * error * growth + COMPUTED * dot(abs(turned), abs(shift)),
    );
}

fn depth_of(distance: f32) -> f32 {
    return select(frame.origin - distance, 1.0 / max(distance, frame.near), frame.perspective != 0u);
}

fn plane_of(facet: Facet, nearest: f32) -> vec4f {
    let steps = vec2f(facet.normal.x * frame.unproject.x, dot(facet.normal.xy, frame.unproject.yz));
    let sweep = (abs(steps.x) + abs(steps.y)) * frame.breadth;
    if frame.perspective != 0u {
        let scale = 1.0 / facet.offset;
        // A bound on the plane's depth anywhere in the picture.
        let steepest = (sweep + length(facet.normal)) * abs(scale);
        let margin = facet.error * abs(scale) * min(nearest, steepest) + COMPUTED * steepest;
        return vec4f(vec3f(steps, -facet.normal.z) * scale, margin);
    }
    let scale = 1.0 / facet.normal.z;
    let margin = (facet.error + COMPUTED * (sweep + abs(facet.offset))) * abs(scale) + COMPUTED * abs(frame.origin);
    return vec4f(-steps * scale, frame.origin + facet.offset * scale, margin);
}

// The plane that rises only along the line through two corners. `magnitude` bounds their coordinates in the mesh.
fn plane_along(start: Corner, end: Corner, magnitude: vec3f) -> vec4f {
    let way = end.place - start.place;
    let depth = vec2f(depth_of(start.distance), depth_of(end.distance));
    let steps = way * (depth.y - depth.x) / max(dot(way, way), 1.0);
    let nearest = max(depth.x, depth.y);
    let moved = STORED * dot(abs(draw.rows[2].xyz), magnitude) + COMPUTED * max(abs(start.distance), abs(end.distance));
    let margin = moved * select(1.0, nearest * nearest, frame.perspective != 0u)
        + COMPUTED * (nearest + (abs(steps.x) + abs(steps.y)) * frame.breadth);
    return vec4f(steps, depth.x - dot(steps, start.place - frame.axis), margin);
}

// A triangle that is thinner than a subpixel covers samples only by snapping, and its own plane may be anywhere there.
fn steadied(plane: vec4f, corners: array<Corner, 3>, magnitude: vec3f) -> vec4f {
    let depth = vec3f(depth_of(corners[0].distance), depth_of(corners[1].distance), depth_of(corners[2].distance));
    let span = greatest(depth) - least(depth) + COMPUTED * greatest(depth);
    if is_finite(plane.xyz) && abs(plane.x) + abs(plane.y) <= span {
        return plane;
    }
    let sides = vec3f(
        distance(corners[1].place, corners[2].place),
        distance(corners[2].place, corners[0].place),
        distance(corners[0].place, corners[1].place),
    );
    var ends = corners;
    let apex = select(select(2, 1, sides.y == greatest(sides)), 0, sides.x == greatest(sides));
    let line = plane_along(ends[(apex + 1) % 3], ends[(apex + 2) % 3], magnitude);
    let miss = dot(line.xy, ends[apex].place - frame.axis) + line.z - depth[apex];
    return vec4f(line.xyz, line.w + abs(miss) + 1.5 * (abs(line.x) + abs(line.y)));
}

// With the draw's depth range and lift.
fn mapped(plane: vec4f) -> vec4f {
    let scale = draw.depth_map.x;
    let offset = draw.depth_map.y;
    return vec4f(plane.xy * scale, plane.z * scale + offset, plane.w * abs(scale) + 4.0 * ROUNDING * abs(offset));
}
