// What several stages need to know about pixels, planes and colour.

const SUBPIXELS = 256.0;
// In a corner's vertex number.
const BACK_FACING = 1u << 31u;
const PROJECTED = 1u << 30u;
// In a sort key. Fragments without it are drawn in turn, beneath all those that have it.
const RANKED = 1u << 31u;
// A record's rank, where that is its depth at each sample.
const BY_DEPTH = 0u;
const SAMPLE_BITS = vec4u(1u, 2u, 4u, 8u);

// A pixel's place in the per-pixel tables, which go block by block so that neighbours share cache lines.
fn pixel_number(pixel: vec2u) -> u32 {
    let block = pixel / BLOCK;
    let columns = (window.size.x + BLOCK - 1u) / BLOCK;
    return (block.y * columns + block.x) * BLOCK_PIXELS + pixel.y % BLOCK * BLOCK + pixel.x % BLOCK;
}

// Subpixels from the view axis to the centre of one of the window's pixels.
fn from_axis(pixel: vec2u) -> vec2f {
    return vec2f(window.origin + pixel) * SUBPIXELS - frame.axis;
}

// What a point at this distance is divided by on its way to the picture.
fn divisor(distance: f32) -> f32 {
    return select(1.0, distance, frame.perspective != 0u);
}

// From subpixels right and down of the view axis, before any division, to the x and y of view space.
fn unproject(place: vec2f) -> vec2f {
    return vec2f(dot(frame.unproject.xy, place), frame.unproject.z * place.y);
}

// A corner as subpixels from the view axis before any division, and its distance.
fn seen(corner: Corner) -> vec3f {
    let undivided = (corner.place - frame.axis) * divisor(corner.distance);
    return vec3f(select(corner.place, undivided, (corner.vertex & PROJECTED) != 0u), corner.distance);
}

fn is_projected(corners: array<Corner, 3>) -> bool {
    return (corners[0].vertex & corners[1].vertex & corners[2].vertex & PROJECTED) != 0u;
}

// A depth plane's value at each sample of a pixel.
fn depths(plane: vec4f, pixel: vec2u) -> vec4f {
    let center = dot(plane.xy, from_axis(pixel)) + plane.z;
    return plane.x * window.shifts[0] + plane.y * window.shifts[1] + center;
}

fn samples_of(mask: u32) -> vec4<bool> {
    return (vec4u(mask) & SAMPLE_BITS) != vec4u(0u);
}

fn mask_of(samples: vec4<bool>) -> u32 {
    return dot(select(vec4u(0u), SAMPLE_BITS, samples), vec4u(1u));
}

fn cross2(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}

fn greatest(v: vec3f) -> f32 {
    return max(v.x, max(v.y, v.z));
}

fn least(v: vec3f) -> f32 {
    return min(v.x, min(v.y, v.z));
}

// Zero stays zero.
fn unit_length(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-37));
}

// Brings a triangle's sides to about 1, so that their products neither overflow nor vanish, whatever the mesh's units.
fn side_scale(one: vec3f, other: vec3f) -> f32 {
    return 1.0 / max(greatest(max(abs(one), abs(other))), 1e-37);
}

fn turn(rows: array<vec4f, 3>, v: vec3f) -> vec3f {
    return vec3f(dot(rows[0].xyz, v), dot(rows[1].xyz, v), dot(rows[2].xyz, v));
}

// By its bits, since a driver may assume that no comparison meets a NaN.
fn is_finite(v: vec3f) -> bool {
    return all((bitcast<vec3u>(v) & vec3u(0x7f800000u)) != vec3u(0x7f800000u));
}

// As `clamp`, but a NaN gives the lower limit on any driver.
fn within(v: vec4f, low: f32, high: f32) -> vec4f {
    let is_nan = (bitcast<vec4u>(v) & vec4u(0x7fffffffu)) > vec4u(0x7f800000u);
    return select(clamp(v, vec4f(low), vec4f(high)), vec4f(low), is_nan);
}

fn encode_srgb(linear: vec3f) -> vec3f {
    let x = saturate(linear);
    return select(x * 12.92, 1.055 * pow(max(x, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055, x > vec3f(0.0031308));
}

fn decode_srgb(encoded: vec3f) -> vec3f {
    let x = saturate(encoded);
    return select(x / 12.92, min(pow((x + 0.055) / 1.055, vec3f(2.4)), vec3f(1.0)), x > vec3f(0.04045));
}
