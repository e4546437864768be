// Shades each fragment once for its pixel, and keeps it in that pixel's list with the samples that it covers.

@vertex
fn place(@builtin(vertex_index) vertex: u32) -> Covered {
    return corner_of(vertex, tally[TALLY_FRAGMENTS] <= window.fragment_room);
}

// The samples on the kept side of every section plane that the triangle crosses.
fn uncut(corners: array<Corner, 3>, planes: mat3x3f, crossed: u32) -> u32 {
    var kept = window.samples;
    let total = at_samples(planes * vec3f(1.0));
    for (var left = crossed; left != 0u; left &= left - 1u) {
        let plane = frame.planes[firstTrailingBit(left)];
        let sides = plane.xyz * mat3x3f(seen(corners[0]), seen(corners[1]), seen(corners[2])) + plane.w;
        kept &= mask_of(at_samples(planes * sides) * sign(total) >= vec4f(0.0));
    }
    return kept;
}

fn at_samples(plane: vec3f) -> vec4f {
    return (plane.x * window.shifts[0] + plane.y * window.shifts[1]) / SUBPIXELS + plane.z;
}

@fragment
fn keep(covered: Covered, @builtin(sample_mask) mask: u32) {
    var samples = unhidden(covered, mask, 2.0);
    if samples == 0u {
        return;
    }
    let pixel = vec2u(covered.position.xy);
    let record = records[covered.record];
    draw = draws[record.draw];
    let planes = weight_planes(record.corners, pixel);
    if draw.topology == TOPOLOGY_TRIANGLES {
        samples &= uncut(record.corners, planes, record.cut);
        if samples == 0u {
            return;
        }
    }
    weigh(record, planes, pixel);
    let shaded = shade(from_axis(pixel));
    if shaded.kept {
        let slot = atomicAdd(&cursors[pixel_number(pixel)], 1u);
        fragments[slot] = covered.record << 4u | samples;
        colors[slot * frame.color_stride] = shaded.color;
        if draw.compose == COMPOSE_GLASS {
            colors[slot * frame.color_stride + 1u] = vec4f(shaded.through, 0.0);
        }
    }
}
