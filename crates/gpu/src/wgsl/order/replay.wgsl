// Blends a sorted stack from far to near, each fragment by its own state.
//
// The stack is sorted for one sample. Mostly that order holds for the others too, so all are blended together, and
// those for which it proves wrong are left for another round.

struct Replayed {
    // Over the samples that are done.
    sum: vec4f,
    waiting: u32,
    // That of the last draw to show.
    id: u32,
}

fn replay(wanted: u32) -> Replayed {
    let behind = background(stack.pixel);
    var color = mat4x4f(behind, behind, behind, behind);
    var stored = vec4f(frame.clear_depth);
    var id = 0u;
    // For each sample, the last fragment that was ranked by depth.
    var last_depth = vec4f(-3e38);
    var last_margin = vec4f(0.0);
    var last_sequence = vec4u(0u);
    var misplaced = 0u;
    for (var k = 0u; k < stack.count; k++) {
        let slot = entry(k).y;
        let fragment = fragments[slot];
        let covered = fragment & wanted;
        let record = &records[fragment >> 4u];
        let plane = (*record).plane;
        let depth = depths(plane, stack.pixel);
        if (*record).rank == BY_DEPTH {
            let sequence = vec4u((*record).sequence);
            let band = last_margin + plane.w;
            misplaced |= covered & mask_of(depth - last_depth < select(band, -band, sequence > last_sequence));
            last_depth = select(last_depth, depth, samples_of(covered));
            last_margin = select(last_margin, vec4f(plane.w), samples_of(covered));
            last_sequence = select(last_sequence, sequence, samples_of(covered));
        }
        let draw = (*record).draw;
        let shown = covered & passes_depth(draws[draw].depth_func, depth, plane.w, stored);
        if shown != 0u {
            let shows = samples_of(shown);
            if draws[draw].writes_depth != 0u {
                stored = select(stored, depth - plane.w, shows);
            }
            let result = blend(draw, slot, color);
            color = mat4x4f(
                select(color[0], result[0], shows.x),
                select(color[1], result[1], shows.y),
                select(color[2], result[2], shows.z),
                select(color[3], result[3], shows.w),
            );
            id = draws[draw].id;
        }
    }
    // The first of the wanted samples is the one that the stack was sorted for.
    let waiting = misplaced & (wanted - 1u);
    return Replayed(color * select(vec4f(0.0), vec4f(1.0), samples_of(wanted & ~waiting)), waiting, id);
}
