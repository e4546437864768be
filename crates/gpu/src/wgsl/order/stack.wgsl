// One pixel's fragments, as entries of a sort key and a slot, from far to near once they are sorted.
// The first entries stay on the chip, and the rest spill to memory.

const HELD = 1024u;
var<workgroup> held: array<vec2u, HELD>;

struct Stack {
    pixel: vec2u,
    first: u32,
    count: u32,
    // Entry `k` is held at `k * stride + lane`.
    stride: u32,
    lane: u32,
}

var<private> stack: Stack;

fn entry(k: u32) -> vec2u {
    let place = k * stack.stride + stack.lane;
    if place < HELD {
        return held[place];
    }
    return spilled[stack.first + k];
}

fn set_entry(k: u32, value: vec2u) {
    let place = k * stack.stride + stack.lane;
    if place < HELD {
        held[place] = value;
    } else {
        spilled[stack.first + k] = value;
    }
}

fn record_of(slot: u32) -> u32 {
    return fragments[slot] >> 4u;
}

// A fragment has a key at a sample that it does not cover too: the order may then serve for the other samples.
fn key_of(slot: u32, sample: u32) -> u32 {
    let record = &records[record_of(slot)];
    if (*record).rank != BY_DEPTH {
        return (*record).rank;
    }
    return RANKED | bitcast<u32>(max(depths((*record).plane, stack.pixel)[sample], LEAST_DEPTH));
}

// Gives an entry its key at a sample. After the first round it keeps its place, which is then nearly right.
fn rekey(k: u32, sample: u32, is_first_round: bool) {
    var slot = stack.first + k;
    if !is_first_round {
        slot = entry(k).y;
    }
    set_entry(k, vec2u(key_of(slot, sample), slot));
}

fn is_beneath(one: vec2u, other: vec2u) -> bool {
    if one.x != other.x {
        return one.x < other.x;
    }
    return records[record_of(one.y)].sequence < records[record_of(other.y)].sequence;
}
