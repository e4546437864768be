// Sums a pixel's samples, and rounds them once.

// A pixel's mean colour, no longer multiplied by its alpha.
fn straight(sum: vec4f) -> vec4f {
    let mean = sum * frame.sample_share;
    if frame.background.a >= 1.0 {
        return vec4f(mean.rgb, 1.0);
    }
    // Added light has no alpha of its own, and takes as much as it needs to show.
    let alpha = saturate(max(mean.a, greatest(mean.rgb)));
    return vec4f(select(vec3f(0.0), mean.rgb / max(alpha, 1e-12), alpha > 1e-12), alpha);
}

fn to_bytes(color: vec4f) -> u32 {
    let encoded = select(encode_srgb(color.rgb), saturate(color.rgb), frame.blend_space == BLEND_SPACE_SRGB);
    return dot(vec4u(vec4f(encoded, color.a) * 255.0 + 0.5), vec4u(1u, 1u << 8u, 1u << 16u, 1u << 24u));
}

fn to_linear(color: vec4f) -> vec4f {
    return vec4f(select(color.rgb, decode_srgb(color.rgb), frame.blend_space == BLEND_SPACE_SRGB), color.a);
}

// Adds one pass's samples, and after the last writes the pixel.
fn finish(pixel: vec2u, added: vec4f, id: u32) {
    let number = pixel.y * window.size.x + pixel.x;
    var sum = added;
    if window.is_first_pass == 0u {
        sum += sums[number];
    }
    if window.is_last_pass == 0u {
        sums[number] = sum;
    } else if frame.product == PRODUCT_BYTES {
        output[number] = to_bytes(straight(sum));
    } else {
        let is_surface = frame.product == PRODUCT_SURFACES;
        let words = bitcast<vec4u>(select(to_linear(straight(sum)), sum, is_surface));
        let at = number * frame.product;
        output[at] = words.x;
        output[at + 1u] = words.y;
        output[at + 2u] = words.z;
        output[at + 3u] = words.w;
        if is_surface {
            output[at + 4u] = id;
        }
    }
}

// Some drivers end every loop of a thread that has looped too long. That must not pass for a picture.
fn check_loops() {
    var left = window.fragment_room | 0x10000u;
    while left != 0u {
        left >>= 8u;
    }
    if left != 0u {
        atomicStore(&report[REPORT_CUT_SHORT], 1u);
    }
}
