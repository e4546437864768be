// Neighbours whose margins meet form a chain. A chain is one tie, in which the later triangle is on top.

// Gives all of a chain the key of its first, and tells whether the stack must then be sorted again.
fn settle(sample: u32) -> bool {
    var is_disturbed = false;
    var chain = 0u;
    var last = vec2f(-1.0, 0.0);
    for (var k = 0u; k < stack.count; k++) {
        let contender = entry(k);
        let fragment = fragments[contender.y];
        if contender.x < RANKED || (fragment >> sample & 1u) == 0u {
            continue;
        }
        let record = &records[fragment >> 4u];
        let rank = bitcast<f32>(contender.x & ~RANKED);
        let margin = select(rank * MARGIN_OF_RANK, (*record).plane.w, (*record).rank == BY_DEPTH);
        if chain == 0u || rank - last.x > margin + last.y {
            chain = contender.x;
        } else if chain != contender.x {
            set_entry(k, vec2u(chain, contender.y));
            is_disturbed = true;
        }
        last = vec2f(rank, margin);
    }
    return is_disturbed;
}
