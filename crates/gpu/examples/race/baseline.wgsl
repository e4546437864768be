// A plain forward renderer. `Depths` and `Layer` are declared for the number of samples.

override LIT: bool;
override TEXTURED: bool;

struct Part {
    model: mat4x4f,
    color: vec4f,
    // Fragments with less alpha are discarded.
    cutoff: vec4f,
}

struct Camera {
    matrix: mat4x4f,
    eye: vec4f,
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var behind: Depths;
@group(1) @binding(0) var<uniform> part: Part;
@group(1) @binding(1) var image: texture_2d<f32>;
@group(1) @binding(2) var filtering: sampler;
@group(0) @binding(2) var layer: Layer;

struct Point {
    @builtin(position) @invariant place: vec4f,
    @location(0) to_eye: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec4f,
    @location(3) uv: vec2f,
}

@vertex
fn place(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec4f,
    @location(3) uv: vec2f,
) -> Point {
    let world = part.model * vec4f(position, 1.0);
    let turned = part.model * vec4f(normal, 0.0);
    return Point(camera.matrix * world, camera.eye.xyz - world.xyz, turned.xyz, color * part.color, uv);
}

// One light, on a half-rough non-metal.
fn shade(point: Point) -> vec4f {
    var color = point.color;
    if TEXTURED {
        color *= textureSample(image, filtering, point.uv);
    }
    if !LIT {
        return color;
    }
    let light = vec3f(0.0, 0.6, 0.8);
    let to_eye = normalize(point.to_eye);
    let normal = normalize(point.normal) * sign(dot(point.normal, to_eye));
    let halfway = normalize(to_eye + light);
    let spread = 1.0 - 0.9375 * dot(normal, halfway) * dot(normal, halfway);
    let gloss = 0.0006 / (spread * spread);
    return vec4f((color.rgb + gloss) * max(dot(normal, light), 0.0) + 0.1 * color.rgb, color.a);
}

@fragment
fn opaque(point: Point) -> @location(0) vec4f {
    return vec4f(shade(point).rgb, 1.0);
}

@fragment
fn cut_out(point: Point) -> @location(0) vec4f {
    let color = shade(point);
    if color.a < part.cutoff.x {
        discard;
    }
    return vec4f(color.rgb, 1.0);
}

@fragment
fn blended(point: Point) -> @location(0) vec4f {
    return shade(point);
}

// The depth test keeps the farthest fragment of those in front of the last layer.
@fragment
fn peeled(point: Point, @builtin(sample_index) sample: u32) -> @location(0) vec4f {
    let color = shade(point);
    if point.place.z >= textureLoad(behind, vec2u(point.place.xy), i32(sample)) {
        discard;
    }
    return color;
}

@vertex
fn everywhere(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn lay(@builtin(position) place: vec4f, @builtin(sample_index) sample: u32) -> @location(0) vec4f {
    return textureLoad(layer, vec2u(place.xy), i32(sample));
}
