// Punctual lights, and what a surface reflects of them. All of it is in view space.

// What lighting needs to know of a fragment.
struct Spot {
    position: vec3f,
    // On the side that is seen.
    normal: vec3f,
    to_eye: vec3f,
    // The dot product of those two.
    facing: f32,
}

// What a layer reflects of a light.
fn shine(lamp: Lamp, spot: Spot, response: Response) -> vec3f {
    let way = reach(lamp, spot.position);
    return brdf(spot, response, way.xyz, way.w) * lamp.color;
}

// glTF's BRDF times π, and times the light that arrives from `way`.
fn brdf(spot: Spot, response: Response, way: vec3f, strength: f32) -> vec3f {
    let incidence = max(dot(spot.normal, way), 0.0);
    // With h halfway between eye v and light l: (v·h)² = (1 + v·l) / 2, and n·h = (n·v + n·l) / (2 v·h).
    let half2 = max(dot(spot.to_eye, way) * 0.5 + 0.5, 1e-6);
    let arriving = incidence * strength;
    let alpha = response.roughness * response.roughness;
    let alpha2 = alpha * alpha;
    let both = max(spot.facing + incidence, 0.0);
    let spread = max(both * both * (alpha2 * 0.25 - 0.25) + half2, alpha2 * half2);
    let cosines = vec2f(abs(spot.facing), incidence);
    let shadow = max(dot(cosines.yx, sqrt(cosines * cosines * (1.0 - alpha2) + alpha2)), 1e-6);
    let gloss = half2 * half2 * alpha2 * 0.5 * arriving / (spread * spread * shadow);
    let fresnel = schlick(sqrt(half2));
    let matte = (1.0 - mix(response.dielectric.x, response.dielectric.y, fresnel)) * arriving;
    return response.diffuse * matte + mix(response.facing, vec3f(response.grazing), fresnel) * gloss;
}

// The unit direction to a light, and the share of its intensity that arrives.
fn reach(lamp: Lamp, position: vec3f) -> vec4f {
    if lamp.is_near == 0u {
        return vec4f(lamp.axis, 1.0);
    }
    let offset = lamp.position - position;
    let squared = max(dot(offset, offset), 1e-20);
    let nearness = inverseSqrt(squared);
    let of_range = squared * lamp.inverse_range_squared;
    let cone = saturate(dot(offset * nearness, lamp.axis) * lamp.cone.x + lamp.cone.y) * nearness;
    return vec4f(offset * nearness, saturate(1.0 - of_range * of_range) * cone * cone);
}

// How far reflectance has risen from its value head on towards its value at a grazing angle.
fn schlick(cosine: f32) -> f32 {
    let rest = max(1.0 - cosine, 0.0);
    return rest * rest * rest * rest * rest;
}
