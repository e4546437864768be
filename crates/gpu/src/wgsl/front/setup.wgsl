// One thread for each of the frame's triangles: writes a record for each that may show in the window.

var<private> draw: Draw;

fn find_draw(sequence: u32) -> u32 {
    var low = 0u;
    for (var high = frame.draw_count; high - low > 1u;) {
        let middle = (low + high) / 2u;
        if draws[middle].first_triangle <= sequence {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

// One over the distance from the eye to a primitive's centre, as a sort key.
fn nearness_of_center(center: vec3f) -> u32 {
    let in_view = vec3f(unproject(center.xy), center.z);
    return RANKED | bitcast<u32>(max(inverseSqrt(max(dot(in_view, in_view), 1e-30)), LEAST_DEPTH));
}

fn set_up_triangle(number: u32, record: ptr<function, Record>) -> bool {
    let at = draw.indices + 3u * number;
    let vertices = vec3u(arrays[at], arrays[at + 1u], arrays[at + 2u]);
    let a = triple_at(draw.positions, vertices.x);
    let b = triple_at(draw.positions, vertices.y);
    let c = triple_at(draw.positions, vertices.z);
    let points = array(to_seen(a), to_seen(b), to_seen(c));
    let bits = vec3u(outside(points[0]), outside(points[1]), outside(points[2]));
    if (bits.x & bits.y & bits.z) != 0u || !(is_finite(points[0]) && is_finite(points[1]) && is_finite(points[2])) {
        return false;
    }
    var corners = array(project(points[0], vertices.x), project(points[1], vertices.y), project(points[2], vertices.z));
    let projected = is_projected(corners);
    if projected && !reaches_sample(corners) {
        return false;
    }

    let distance = least(vec3f(points[0].z, points[1].z, points[2].z));
    let magnitude = max(abs(a), max(abs(b), abs(c)));
    let facet = facet_of(a, b, c, magnitude, distance);
    var plane = plane_of(facet, depth_of(distance));
    var is_back = (select(-facet.normal.z, facet.offset, frame.perspective != 0u) > 0.0) != (frame.mirrored != 0u);
    if projected {
        plane = steadied(plane, corners, magnitude);
        is_back = (area(corners) > 0.0) != (draw.mirrored != 0u);
    }
    corners[0].vertex |= select(0u, BACK_FACING, is_back);
    (*record).corners = corners;
    (*record).plane = plane;
    (*record).cut = (bits.x | bits.y | bits.z) & frame.section_bits;
    (*record).rank = nearness_of_center((points[0] + points[1] + points[2]) / 3.0);
    return is_finite(plane.xyz) && draw.cull != select(CULL_FRONT, CULL_BACK, is_back);
}

// Lines and points are two triangles each.
fn set_up_mark(number: u32, record: ptr<function, Record>) -> bool {
    let is_line = draw.topology == TOPOLOGY_LINES;
    let at = draw.indices + select(vec2u(number / 2u), vec2u(number & ~1u, number | 1u), is_line);
    let vertices = vec2u(arrays[at.x], arrays[at.y]);
    let ends = array(triple_at(draw.positions, vertices.x), triple_at(draw.positions, vertices.y));
    let a = to_seen(ends[0]);
    let b = to_seen(ends[1]);
    let kept = clip(a, b);
    // An end that is not cut stays exactly where it is, and one that is stays behind the near plane.
    let limit = vec3f(-3e38, -3e38, frame.near);
    let start = project(max(a + (b - a) * kept.x, limit), vertices.x);
    let end = project(max(b + (a - b) * (1.0 - kept.y), limit), vertices.y);
    let corners = widen(start, end, number % 2u == 0u);
    (*record).corners = corners;
    (*record).plane = plane_along(start, end, max(abs(ends[0]), abs(ends[1])));
    (*record).cut = pack2x16unorm(kept);
    (*record).rank = nearness_of_center((a + b) / 2.0);
    return kept.x < kept.y && is_finite(a) && is_finite(b) && is_projected(corners) && reaches_sample(corners);
}

@compute @workgroup_size(GROUP)
fn set_up(@builtin(global_invocation_id) thread: vec3u) {
    let sequence = thread.y * GROUP * GROUPS_IN_ROW + thread.x;
    if sequence >= frame.triangle_count {
        return;
    }
    var record: Record;
    record.sequence = sequence;
    record.draw = find_draw(sequence);
    draw = draws[record.draw];
    var shows: bool;
    if draw.topology == TOPOLOGY_TRIANGLES {
        shows = set_up_triangle(sequence - draw.first_triangle, &record);
    } else {
        shows = set_up_mark(sequence - draw.first_triangle, &record);
    }
    if !shows {
        return;
    }
    record.plane = mapped(record.plane);
    if draw.rank != RANK_FACE_CENTER {
        record.rank = select(sequence + 1u, BY_DEPTH, draw.rank == RANK_DEPTH);
    }
    let place = atomicAdd(&counters[TALLY_VERTICES], 3u) / 3u;
    if place < window.record_room {
        records[place] = record;
    }
}
