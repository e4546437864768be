// Light from all around: even, from the built-in studio, or from a map.

// What a white matte surface shows, and what a perfect reflector of this roughness does.
fn surroundings(spot: Spot, roughness: f32) -> mat2x3f {
    if (FEATURES & FEATURE_PANORAMA) != 0u {
        let n = turn(frame.to_panorama, spot.normal);
        let terms = frame.matte_terms;
        let matte = terms[0] + terms[1] * n.x + terms[2] * n.y + terms[3] * n.z
            + terms[4] * (n.x * n.y) + terms[5] * (n.y * n.z) + terms[6] * (n.z * n.x)
            + terms[7] * (n.x * n.x - n.z * n.z) + terms[8] * (n.y * n.y);
        let texel = read(frame.panorama, map_place(spot, roughness)).rgb / FULL;
        return mat2x3f(max(matte.rgb, vec3f(0.0)), texel * texel * frame.panorama_peak);
    }
    if frame.is_studio != 0u {
        return mat2x3f(vec3f(studio_matte(spot.normal)), vec3f(studio_reflection(spot, roughness)));
    }
    return mat2x3f(frame.matte_terms[0].rgb, frame.matte_terms[0].rgb);
}

// Where a spot's reflection lies in an octahedral map.
fn map_place(spot: Spot, roughness: f32) -> Place {
    let way = turn(frame.to_panorama, reflection(spot));
    let flat = way.xz / max(dot(abs(way), vec3f(1.0)), 1e-20);
    let folded = (1.0 - abs(flat.yx)) * select(vec2f(1.0), vec2f(-1.0), flat < vec2f(0.0));
    let point = select(folded, flat, way.y >= 0.0);
    return Place(saturate(point * 0.5 + 0.5), roughness * frame.panorama_last_level, false, vec2(false));
}

// Of the light from all around, the shares that reflectance head on and at a grazing angle scale (Karis's fit).
fn reflected_shares(roughness: f32, fresnel: f32) -> vec2f {
    let gloss = 1.0 - roughness;
    let rise = min(gloss * gloss, fresnel) * gloss + 0.0425 - 0.0275 * roughness;
    return vec2f(1.04 - 0.572 * roughness - 1.04 * rise, max(1.04 * rise + 0.022 * roughness - 0.04, 0.0));
}

// Those shares leave out light that bounces more than once. A reflection regains this much of itself for each unit of
// reflectance head on.
fn rebound(roughness: f32) -> f32 {
    return 1.0 / (1.0 - 0.55 * roughness) - 1.0;
}

fn reflection(spot: Spot) -> vec3f {
    return spot.normal * (2.0 * spot.facing) - spot.to_eye;
}

fn studio_matte(normal: vec3f) -> f32 {
    var sum = normal.y * (WALLS - FLOOR) / 2.0 + normal.z * GLOW * 2.0 / 3.0 + (WALLS + FLOOR) / 2.0;
    for (var k = 0u; k < SOFT_BOX_COUNT; k++) {
        let soft_box = SOFT_BOXES[k];
        sum += (max(dot(normal, soft_box.way), -WRAP) + WRAP) * soft_box.irradiance / (1.0 + WRAP);
    }
    return sum;
}

// Roughness widens each soft box and dims it to match, and softens the horizon.
fn studio_reflection(spot: Spot, roughness: f32) -> f32 {
    let way = reflection(spot);
    let alpha = roughness * roughness;
    let focus = SOFT_BOX_SIZE / min(alpha * alpha * 2.5 + alpha * 0.15 + SOFT_BOX_SIZE, 1.6);
    let steepness = focus / SOFT_BOX_SIZE;
    var boxes = 0.0;
    for (var k = 0u; k < SOFT_BOX_COUNT; k++) {
        let soft_box = SOFT_BOXES[k];
        let inside = max((dot(way, soft_box.way) - 1.0) * steepness + 1.0, 0.0);
        boxes += inside * inside * soft_box.radiance;
    }
    let above = saturate(way.y * (focus * 5.0 + 0.3) + 0.5);
    return boxes * focus * 2.2 + above * (WALLS - FLOOR) + way.z * GLOW + FLOOR;
}
