// Counts each pixel's fragments.

@vertex
fn place(@builtin(vertex_index) vertex: u32) -> Covered {
    return corner_of(vertex, true);
}

@fragment
fn count(covered: Covered, @builtin(sample_mask) mask: u32) {
    // With a wider margin than when they are kept, so that no rounding can leave a list too short.
    if unhidden(covered, mask, 4.0) != 0u {
        atomicAdd(&cursors[pixel_number(vec2u(covered.position.xy))], 1u);
    }
}
