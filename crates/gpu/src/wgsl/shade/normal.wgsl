// Where lit fragments face, and where they are. All of it is in view space.

fn find_spot(place: vec2f, normal: vec3f) -> Spot {
    let ray = unproject(place);
    let to_eye = normalize(vec3f(select(vec2f(0.0), -ray, frame.perspective != 0u), 1.0));
    return Spot(vec3f(ray * divisor(weights.distance), -weights.distance), normal, to_eye, dot(normal, to_eye));
}

// From the vertices or the face, on the side that is seen.
fn find_normal() -> vec3f {
    var normal: vec3f;
    if draw.normals != NONE {
        normal = interpolate_triple(draw.normals);
    } else if draw.topology == TOPOLOGY_TRIANGLES {
        let edges = sides();
        normal = cross(edges[0], edges[1]);
    } else {
        return vec3f(0.0, 0.0, 1.0);
    }
    return unit_length(turn(draw.normal_rows, normal)) * select(1.0, -1.0, weights.is_back);
}

// Applies a normal map, if the draw has it.
fn bend(normal: vec3f, map: u32, strength: f32) -> vec3f {
    if !has_map(map) {
        return normal;
    }
    let given = find_tangent(bound(map).uvs) * select(1.0, -1.0, weights.is_back);
    let tangent = unit_length(given.xyz - normal * dot(given.xyz, normal));
    let bitangent = cross(normal, tangent) * select(1.0, -1.0, given.w < 0.0);
    let lean = sample_map(map).xyz * 2.0 - 1.0;
    return unit_length((tangent * lean.x + bitangent * lean.y) * strength + normal * lean.z);
}

// The world normal and the distance.
fn locate() -> vec4f {
    let normal = bend(find_normal(), MAP_NORMAL, materials[draw.material].normal_scale);
    let in_world = turn(frame.to_world, normal);
    let is_unit = is_finite(normal) && dot(normal, normal) > 0.5;
    return vec4f(select(vec3f(0.0), in_world, is_unit), within(vec4f(weights.distance), frame.near, frame.far).x);
}

// The triangle's sides, at some scale.
fn sides() -> mat2x3f {
    let first = triple_at(draw.positions, weights.vertices.x);
    let one = triple_at(draw.positions, weights.vertices.y) - first;
    let other = triple_at(draw.positions, weights.vertices.z) - first;
    return mat2x3f(one, other) * side_scale(one, other);
}

// The way of a normal map's red, and a number whose sign tells the side of its green.
fn find_tangent(uvs: u32) -> vec4f {
    var given: vec4f;
    if draw.tangents == NONE {
        let edges = sides();
        let uv = steps(uvs);
        // Green points up the image, which is the way that v falls.
        given = vec4f(edges[0] * uv[1].y - edges[1] * uv[0].y, -1.0) * select(1.0, -1.0, cross2(uv[0], uv[1]) < 0.0);
        if draw.normals != NONE {
            given.w *= dot(cross(edges[0], edges[1]), triple_at(draw.normals, weights.vertices.x));
        }
    } else {
        given = interpolate_quad(draw.tangents);
    }
    let way = turn(draw.rows, given.xyz);
    let in_view = vec3f(unproject(way.xy), -way.z) / draw.mean_scale;
    return vec4f(in_view, select(given.w, -given.w, draw.mirrored != 0u));
}
