// glTF's materials: from base colour and maps to how a fragment answers light.

struct Response {
    diffuse: vec3f,
    // The reflectance head on, and at a grazing angle.
    facing: vec3f,
    grazing: f32,
    // The greatest reflectance of the non-metal part, head on and grazing, which the diffuse colour loses.
    dielectric: vec2f,
    roughness: f32,
    rebound: f32,
    // The share of the light from all around that gets there.
    open: f32,
    // What goes through glass in place of diffuse light.
    passing: vec3f,
}

fn respond(material: Material, base: vec3f) -> Response {
    var response: Response;
    if material.has_glossiness != 0u {
        response = specular_glossiness(material.specular_glossiness, base);
    } else {
        response = metal_roughness(material, base);
    }
    response.open = (sample_map(MAP_OCCLUSION).r - 1.0) * material.occlusion_strength + 1.0;
    response.rebound = rebound(response.roughness);
    if draw.compose == COMPOSE_GLASS {
        response.passing = response.diffuse * material.transmission * sample_map(MAP_TRANSMISSION).r;
        response.diffuse -= response.passing;
    }
    return response;
}

fn coat_of(material: Material, surface: Response) -> Response {
    var coat: Response;
    coat.grazing = material.clearcoat * sample_map(MAP_CLEARCOAT).r;
    coat.facing = vec3f(coat.grazing * COAT_REFLECTANCE);
    coat.roughness = resolvable(material.clearcoat_roughness * sample_map(MAP_CLEARCOAT_ROUGHNESS).g);
    coat.open = surface.open;
    return coat;
}

fn metal_roughness(material: Material, base: vec3f) -> Response {
    let texel = sample_map(MAP_METAL_ROUGHNESS);
    let metal = material.metallic * texel.b;
    let strength = material.specular * sample_map(MAP_SPECULAR).a;
    let ratio = (material.ior - 1.0) / (material.ior + 1.0);
    let tint = material.specular_color * sample_map(MAP_SPECULAR_COLOR).rgb;
    let facing = min(ratio * ratio * tint, vec3f(1.0)) * strength;
    var response: Response;
    response.diffuse = base * (1.0 - metal);
    response.facing = mix(facing, base, metal);
    response.grazing = mix(strength, 1.0, metal);
    response.dielectric = vec2f(greatest(facing), strength);
    response.roughness = resolvable(material.roughness * texel.g);
    return response;
}

fn specular_glossiness(factors: vec4f, base: vec3f) -> Response {
    let given = factors * sample_map(MAP_SPECULAR_GLOSSINESS);
    var response: Response;
    response.diffuse = base;
    response.facing = given.rgb;
    response.grazing = 1.0;
    response.dielectric = vec2f(greatest(given.rgb), 1.0);
    response.roughness = resolvable(1.0 - given.a);
    return response;
}

fn resolvable(roughness: f32) -> f32 {
    return clamp(roughness, SMOOTHEST, 1.0);
}
