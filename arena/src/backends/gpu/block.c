#include "block.h"

#include "events.h"
#include "pool.h"

#include <lodge/arena/parallel.h>

#include <stdlib.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE_BYTES = 2 << 20,
    BYTES_PER_TOUCHING_THREAD = 4 << 20 /* they take longer to clear than a thread does to start */
};

typedef struct pages {
    lodge_memory memory;
    atomic_size_t next_offset;
} pages;

static lodge_status touch_pages(void *context, unsigned worker) {
    (void)worker;
    pages *all = context;
    for (size_t offset;
         (offset = atomic_fetch_add(&all->next_offset, HUGE_PAGE_BYTES)) < all->memory.bytes;)
        ((volatile char *)all->memory.address)[offset] = 0;
    return lodge_ok();
}

/* Most of the time that pinning takes is the system's, for finding and clearing each page. So the
 * pages are huge ones, and several threads ask for them first. */
static void prepare_pages(lodge_memory memory) {
    (void)madvise(memory.address, memory.bytes, MADV_HUGEPAGE);
    const size_t threads_repaid = memory.bytes / BYTES_PER_TOUCHING_THREAD;
    if (threads_repaid > 1)
        (void)lodge_run_in_parallel(
            (unsigned)lodge_smaller(threads_repaid, lodge_available_threads()), touch_pages,
            &(pages){.memory = memory});
}

/* The pages are Lodge's own and not the vendor's, so that a reset of the GPU only unpins them: a
 * host owner in them stays whole. */
static vendor_error create_pinned(lodge_memory *memory) {
    memory->address =
        mmap(NULL, memory->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory->address == MAP_FAILED)
        return vendor_out_of_memory;
    prepare_pages(*memory);
    const vendor_error error = vendor_pin(memory->address, memory->bytes);
    if (error)
        (void)munmap(memory->address, memory->bytes);
    return error;
}

static vendor_error take_from_source(gpu_block *block, gpu_device *device, void *stream) {
    const lodge_cuda_allocator *allocator = &device->options.allocator;
    lodge_memory *memory = &block->memory;
    switch (block->source) {
    case GPU_PROTECTED:
        return vendor_map_protected(memory, device->context.ordinal);
    case GPU_POOL:
        return gpu_pool_allocate(block, device, stream);
    case GPU_CALLERS_ALLOCATOR:
        memory->address = allocator->allocate(allocator->context, memory->bytes, stream);
        return memory->address ? 0 : vendor_out_of_memory;
    case GPU_PINNED:
        return create_pinned(memory);
    default:
        return vendor_allocate(&memory->address, memory->bytes);
    }
}

vendor_error gpu_block_create(gpu_block **block, gpu_device *device, const gpu_visit *visit,
                              gpu_source source, size_t bytes, void *stream) {
    gpu_block *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return vendor_out_of_memory;
    *fresh = (gpu_block){.memory.bytes = bytes, .source = source, .epoch = visit->epoch};
    const vendor_error error = take_from_source(fresh, device, stream);
    if (error)
        free(fresh);
    else
        *block = fresh;
    return error;
}

static void return_to_source(const gpu_block *block, const gpu_device *device) {
    const lodge_cuda_allocator *allocator = &device->options.allocator;
    const lodge_memory memory = block->memory;
    switch (block->source) {
    case GPU_PROTECTED:
        vendor_unmap_protected(memory, device->context.ordinal);
        break;
    case GPU_CALLERS_ALLOCATOR:
        allocator->release(allocator->context, memory.address, memory.bytes, NULL);
        break;
    case GPU_PINNED:
        (void)vendor_unpin(memory.address);
        break;
    default:
        (void)vendor_free(memory.address);
    }
}

void gpu_block_destroy(gpu_device *device, gpu_block *block) {
    gpu_event_release(device, block->released);
    gpu_visit visit;
    const bool is_alive = gpu_enter_epoch(&visit, &device->context, block->epoch);
    vendor_watch_end(block->watch, !is_alive);
    if (is_alive) {
        return_to_source(block, device);
        gpu_leave_quietly(&visit);
    } else if (block->source == GPU_PINNED && vendor.reset_may_keep_pins) {
        /* Otherwise the vendor would copy from these pages for whatever is mapped here next. */
        (void)vendor_unpin(block->memory.address);
    }
    if (block->source == GPU_PINNED)
        (void)munmap(block->memory.address, block->memory.bytes);
    free(block);
}

void gpu_block_park(gpu_device *device, gpu_block *block) {
    pthread_mutex_lock(&device->lock);
    block->next = device->parked_blocks;
    device->parked_blocks = block;
    pthread_mutex_unlock(&device->lock);
}

void gpu_block_destroy_parked(gpu_device *device) {
    gpu_visit visit;
    if (device->parked_blocks &&
        gpu_enter_epoch(&visit, &device->context, gpu_epoch(&device->context)))
        (void)gpu_leave(&visit, vendor_wait_for_device());
    for (gpu_block *block; (block = device->parked_blocks);) {
        device->parked_blocks = block->next;
        gpu_block_destroy(device, block);
    }
}
