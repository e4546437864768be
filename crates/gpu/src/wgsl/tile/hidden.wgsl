// The samples of a fragment that the depths from opaque.wgsl do not rule out.

fn unhidden(covered: Covered, mask: u32, margins: f32) -> u32 {
    let record = &records[covered.record];
    if draws[(*record).draw].can_be_hidden == 0u {
        return mask & window.samples;
    }
    let pixel = vec2u(covered.position.xy);
    let nearest = (center_depth((*record).plane, pixel) + stray((*record).plane, margins)) * frame.hiding_scale;
    let stored = vec4f(
        textureLoad(hiding, pixel, 0),
        textureLoad(hiding, pixel, 1),
        textureLoad(hiding, pixel, 2),
        textureLoad(hiding, pixel, 3),
    );
    return mask & window.samples & mask_of(vec4f(max(nearest, 0.0)) >= stored);
}
