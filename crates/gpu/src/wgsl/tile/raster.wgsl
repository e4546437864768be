// Hands the records to the hardware, which is asked only which samples each triangle covers.

struct Covered {
    @builtin(position) @invariant position: vec4f,
    @location(0) @interpolate(flat, either) record: u32,
}

// All three corners of a triangle go here to leave it out.
const NOWHERE = vec4f(0.0, 0.0, -1.0, 1.0);

// The viewport is larger than the window, so that few triangles are clipped, and its side is a power of two, so that
// a corner lands exactly on the subpixel that it is rounded to.
fn clip_position(corner: Corner) -> vec4f {
    const TO_VIEWPORT = vec2f(1.0, -1.0) / (SUBPIXELS * f32(VIEWPORT / 2u));
    let w = divisor(corner.distance);
    let z = frame.clip_depth.x * corner.distance + frame.clip_depth.y;
    if (corner.vertex & PROJECTED) != 0u {
        let depth = select(min(z / w, 1.0), saturate(z / w), corner.distance <= frame.far);
        return vec4f((round(corner.place) - window.center) * TO_VIEWPORT, depth, 1.0);
    }
    // Scaling a corner moves nothing, and the hardware cuts an edge best when its ends are of like size.
    let place = (corner.place + (frame.axis - window.center) * w) * TO_VIEWPORT;
    return ldexp(vec4f(place, z, w), vec4i(-frexp(greatest(abs(vec3f(place, w)))).exp));
}

fn corner_of(vertex: u32, is_wanted: bool) -> Covered {
    let record = vertex / 3u;
    if !is_wanted || tally[TALLY_VERTICES] > 3u * window.record_room {
        return Covered(NOWHERE, 0u);
    }
    return Covered(clip_position(records[record].corners[vertex % 3u]), record);
}

// How far a plane's depth, with so many margins, strays within a pixel from that at its centre.
fn stray(plane: vec4f, margins: f32) -> f32 {
    return (abs(plane.x) + abs(plane.y)) * (SUBPIXELS / 2.0) + margins * plane.w;
}

fn center_depth(plane: vec4f, pixel: vec2u) -> f32 {
    return dot(plane.xy, from_axis(pixel)) + plane.z;
}
