// Turns each pixel's count into the start of its list. A block's lists lie together; the blocks lie in any order.

var<workgroup> block_count: atomic<u32>;
var<workgroup> block_start: u32;

// A sum that wraps around reads as too many for any buffer.
fn note_end(start: u32, count: u32) {
    atomicMax(&counters[TALLY_FRAGMENTS], select(start + count, 0xffffffffu, start + count < start));
}

@compute @workgroup_size(BLOCK, BLOCK)
fn allot(@builtin(global_invocation_id) pixel: vec3u, @builtin(local_invocation_index) lane: u32) {
    if lane == 0u {
        atomicStore(&block_count, 0u);
    }
    workgroupBarrier();
    let number = pixel_number(pixel.xy);
    let count = atomicLoad(&cursors[number]);
    let offset = atomicAdd(&block_count, count);
    if offset + count < offset {
        note_end(offset, count);
    }
    workgroupBarrier();
    if lane == 0u {
        let total = atomicLoad(&block_count);
        block_start = atomicAdd(&counters[TALLY_ALLOTTED], total);
        note_end(block_start, total);
    }
    workgroupBarrier();
    starts[number] = block_start + offset;
    atomicStore(&cursors[number], block_start + offset);
}
