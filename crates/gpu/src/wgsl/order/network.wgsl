// A whole workgroup for each pixel with a long list, which it sorts by a bitonic network.

var<workgroup> shared_stack: Stack;
var<workgroup> shared_done: Replayed;
var<workgroup> is_disturbed: u32;

fn wait_for_all() {
    storageBarrier();
    workgroupBarrier();
}

// Every comparison puts the lesser entry first, so the network needs no padding to a power of two.
fn sort(count: u32, lane: u32) {
    for (var size = 2u; size / 2u < count; size *= 2u) {
        for (var reach = size / 2u; reach != 0u; reach /= 2u) {
            wait_for_all();
            for (var pair = lane; 2u * pair < count + reach; pair += GROUP) {
                let low = 2u * pair - (pair & (reach - 1u));
                let high = low ^ select(reach, size - 1u, 2u * reach == size);
                if high < count {
                    let one = entry(low);
                    let other = entry(high);
                    if is_beneath(other, one) {
                        set_entry(low, other);
                        set_entry(high, one);
                    }
                }
            }
        }
    }
    wait_for_all();
}

@compute @workgroup_size(GROUP)
fn resolve(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let place = group.y * GROUPS_IN_ROW + group.x;
    if place >= long_tally[LONG_PIXELS] {
        return;
    }
    if lane == 0u {
        shared_stack = Stack(long_pixels[place].xy, long_pixels[place].z, long_pixels[place].w, 1u, 0u);
        shared_done = Replayed(vec4f(0.0), window.samples, 0u);
    }
    let common_stack = workgroupUniformLoad(&shared_stack);
    stack = common_stack;
    var done = workgroupUniformLoad(&shared_done);
    while done.waiting != 0u {
        let sample = firstTrailingBit(done.waiting);
        // The steps that one thread must take alone go to another each time; see `check_loops`.
        let leader = sample * (GROUP / 4u);
        for (var k = lane; k < stack.count; k += GROUP) {
            rekey(k, sample, done.waiting == window.samples);
        }
        sort(common_stack.count, lane);
        if lane == leader + GROUP / 8u {
            is_disturbed = u32(settle(sample));
        }
        if workgroupUniformLoad(&is_disturbed) != 0u {
            sort(common_stack.count, lane);
        }
        if lane == leader {
            let replayed = replay(done.waiting);
            shared_done = Replayed(done.sum + replayed.sum, replayed.waiting, replayed.id);
        }
        storageBarrier();
        done = workgroupUniformLoad(&shared_done);
    }
    if lane == 0u {
        finish(stack.pixel, done.sum, done.id);
    }
    check_loops();
}
