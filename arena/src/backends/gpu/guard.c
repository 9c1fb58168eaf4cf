/* Tells the vendor's memory checker which parts of a block are in use. Without that it sees one
 * allocation, and no overrun from a collection into its neighbour. One thread at a time uses a
 * block, so its watch needs no lock. */
#include "in_use.h"
#include "memory.h"

/* Begins a visit and gives the block's watch, or gives null and begins none. The checker takes only
 * memory from the vendor's ordinary allocator. */
static vendor_watch *enter_watch(gpu_visit *visit, gpu_device *device, lodge_memory memory,
                                 bool may_start) {
    gpu_block *block = gpu_in_use_find(device, memory.address);
    if (!block || (block->source != GPU_PLAIN && block->source != GPU_SHAREABLE) ||
        !(block->watch || may_start) || !gpu_enter_epoch(visit, &device->context, block->epoch))
        return NULL;
    if (!block->watch)
        block->watch = vendor_watch_start(memory);
    if (!block->watch)
        gpu_leave_quietly(visit);
    return block->watch;
}

void gpu_forbid_from(void *context, lodge_memory chunk, size_t offset) {
    gpu_visit visit;
    vendor_watch *watch = enter_watch(&visit, context, chunk, true);
    if (!watch)
        return;
    vendor_watch_forbid_from(watch, offset);
    gpu_leave_quietly(&visit);
}

void gpu_allow(void *context, lodge_memory chunk, lodge_run run) {
    gpu_visit visit;
    vendor_watch *watch = enter_watch(&visit, context, chunk, false);
    if (!watch)
        return;
    vendor_watch_allow(watch, run);
    gpu_leave_quietly(&visit);
}

void gpu_guard(void *context, lodge_memory memory, const lodge_run *runs, size_t run_count) {
    gpu_visit visit;
    vendor_watch *watch = enter_watch(&visit, context, memory, run_count > 0);
    if (!watch)
        return;
    const lodge_run everything = {0, memory.bytes};
    if (run_count == 0) {
        runs = &everything;
        run_count = 1;
    }
    vendor_watch_forbid_from(watch, 0);
    for (size_t index = 0; index < run_count; ++index)
        vendor_watch_allow(watch, runs[index]);
    /* The checker takes a newly allowed run for unwritten, but a block is filled first. */
    vendor_mark_written(memory.address, runs, run_count);
    gpu_leave_quietly(&visit);
}
