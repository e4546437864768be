// From a surface's response and the light that reaches it to a finished fragment.

// Turns a base colour into the reflected and emitted light, and for glass what passes through.
fn light(base: vec4f, place: vec2f) -> Shaded {
    let material = materials[draw.material];
    let response = respond(material, base.rgb);
    let smooth_normal = find_normal();
    let spot = find_spot(place, bend(smooth_normal, MAP_NORMAL, material.normal_scale));
    var color = add_light(spot, response) + material.emissive * sample_map(MAP_EMISSIVE).rgb;
    var through = vec3f(0.0);
    if draw.compose == COMPOSE_GLASS {
        let shares = reflected_shares(response.roughness, schlick(abs(spot.facing)));
        let thickness = material.thickness * draw.mean_scale * sample_map(MAP_THICKNESS).g;
        let absorption = log2(clamp(material.attenuation_color, vec3f(1e-30), vec3f(1.0)));
        let left = min(exp2(absorption * (thickness * material.inverse_attenuation_distance)), vec3f(1.0));
        through = response.passing * saturate(1.0 - dot(response.dielectric, shares)) * left;
    }
    if (FEATURES & FEATURE_COATED) != 0u && material.clearcoat > 0.0 {
        let coat = coat_of(material, response);
        let on_coat = find_spot(place, bend(smooth_normal, MAP_CLEARCOAT_NORMAL, material.clearcoat_normal_scale));
        let beneath = 1.0 - coat.grazing * mix(COAT_REFLECTANCE, 1.0, schlick(abs(on_coat.facing)));
        color = color * beneath + add_light(on_coat, coat);
        through *= beneath;
    }
    return Shaded(vec4f(color, base.a), through, true);
}

// What a layer reflects.
fn add_light(spot: Spot, response: Response) -> vec3f {
    var sum = add_surroundings(spot, response);
    for (var k = 0u; k < frame.lamp_count; k++) {
        sum += shine(lamps[k], spot, response);
    }
    return sum;
}

fn add_surroundings(spot: Spot, response: Response) -> vec3f {
    let around = surroundings(spot, response.roughness);
    let shares = reflected_shares(response.roughness, schlick(abs(spot.facing)));
    let diffuse = response.diffuse * (1.0 - dot(response.dielectric, shares));
    let once = response.facing * shares.x + response.grazing * shares.y;
    let mirrored = once * (response.facing * response.rebound + 1.0);
    return (diffuse * around[0] + mirrored * around[1]) * response.open;
}

// Exposure, the tone curve and the blend space.
fn develop(lit: Shaded) -> Shaded {
    // The upper limit keeps an overflow from turning every later sum at the sample into a NaN.
    var color = within(lit.color * frame.exposure, 0.0, 1e12).rgb;
    var through = lit.through;
    if frame.tone_curve == TONE_CURVE_NEUTRAL {
        color = neutral(color);
    }
    if frame.blend_space == BLEND_SPACE_SRGB {
        color = encode_srgb(color);
        through = encode_srgb(through);
    }
    let alpha = lit.color.a;
    if draw.compose != COMPOSE_GLASS {
        return Shaded(vec4f(color, alpha), through, true);
    }
    through = within(vec4f(through, 0.0), 0.0, 1.0).rgb * alpha + (1.0 - alpha);
    return Shaded(vec4f(color * alpha, saturate(1.0 - dot(through, vec3f(1.0 / 3.0)))), through, true);
}

// Khronos PBR Neutral.
fn neutral(given: vec3f) -> vec3f {
    let darkest = min(least(given), 0.08);
    let color = given - (darkest - 6.25 * darkest * darkest);
    let peak = greatest(color);
    if peak <= KNEE {
        return color;
    }
    let new_peak = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + (1.0 - 2.0 * KNEE));
    return (color - peak) * (new_peak / (peak * ((peak - new_peak) * DESATURATION + 1.0))) + new_peak;
}
