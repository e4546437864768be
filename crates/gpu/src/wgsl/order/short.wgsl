// One thread for each pixel: sorts and blends its list, unless that is long.

// Shell's sort. For a few entries its only gap is 1, which makes it an insertion sort.
fn sort() {
    var gap = 1u;
    while gap * 12u < stack.count {
        gap = gap * 3u + 1u;
    }
    for (; gap != 0u; gap /= 3u) {
        for (var next = gap; next < stack.count; next++) {
            let moving = entry(next);
            var place = next;
            for (; place >= gap; place -= gap) {
                let other = entry(place - gap);
                if !is_beneath(moving, other) {
                    break;
                }
                set_entry(place, other);
            }
            set_entry(place, moving);
        }
    }
}

@compute @workgroup_size(BLOCK, BLOCK)
fn resolve(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    let pixel = thread.xy;
    let number = pixel_number(pixel);
    // This clears the count for the next pass. Mesa 22's lavapipe also waits for the fragments only if we write here.
    let end = atomicExchange(&cursors[number], 0u);
    let needed = vec2u(tally[TALLY_VERTICES] / 3u, tally[TALLY_FRAGMENTS]);
    if all(pixel == vec2u(0u)) {
        atomicMax(&report[REPORT_RECORDS], needed.x);
        atomicMax(&report[REPORT_FRAGMENTS], needed.y);
    }
    if any(pixel >= window.size) || any(needed > vec2u(window.record_room, window.fragment_room)) {
        return;
    }
    stack = Stack(pixel, starts[number], end - starts[number], BLOCK_PIXELS, lane);
    if stack.count > LONGEST_SHORT_LIST {
        let place = atomicAdd(&long_counters[LONG_PIXELS], 1u);
        long_pixels[place] = vec4u(pixel, stack.first, stack.count);
        atomicMax(&long_counters[LONG_GROUPS_ACROSS], min(place + 1u, GROUPS_IN_ROW));
        atomicMax(&long_counters[LONG_GROUPS_DOWN], place / GROUPS_IN_ROW + 1u);
        atomicStore(&long_counters[LONG_GROUPS_DEEP], 1u);
        return;
    }
    var done = Replayed(vec4f(0.0), window.samples, 0u);
    while done.waiting != 0u {
        let sample = firstTrailingBit(done.waiting);
        for (var k = 0u; k < stack.count; k++) {
            rekey(k, sample, done.waiting == window.samples);
        }
        for (var is_settled = false; ; is_settled = true) {
            sort();
            if is_settled || !settle(sample) {
                break;
            }
        }
        let replayed = replay(done.waiting);
        done = Replayed(done.sum + replayed.sum, replayed.waiting, replayed.id);
    }
    finish(pixel, done.sum, done.id);
    check_loops();
}
