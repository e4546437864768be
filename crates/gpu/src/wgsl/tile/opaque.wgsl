// Notes for each sample a depth that something opaque is surely in front of. This only saves work: the true depth test
// comes as the fragments are blended.

@vertex
fn place(@builtin(vertex_index) vertex: u32) -> Covered {
    let record = &records[vertex / 3u];
    let draw = &draws[(*record).draw];
    return corner_of(vertex, (*draw).hides != 0u && ((*record).cut == 0u || (*draw).topology != TOPOLOGY_TRIANGLES));
}

@fragment
fn store_depths(covered: Covered) -> @builtin(frag_depth) f32 {
    let plane = records[covered.record].plane;
    return saturate((center_depth(plane, vec2u(covered.position.xy)) - stray(plane, 5.0)) * frame.hiding_scale);
}
