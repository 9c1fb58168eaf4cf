/* Tells compute-sanitizer, through NVTX, which parts of a block are collections. Without that it
 * sees one allocation, and no overrun from a collection into its neighbour. */
#include "device.h"

#if LODGE_CHECKED && __has_include(<nvtx3/nvToolsExtMem.h>)
#include <nvtx3/nvToolsExtMem.h>

#include <stdlib.h>

typedef struct annotation {
    const void *address;
    nvtxMemHeapHandle_t heap;
    struct annotation *next;
} annotation;

static void forget(cuda_device *device, const void *address) {
    annotation **link = &device->annotations;
    while (*link && (*link)->address != address)
        link = &(*link)->next;
    annotation *found = *link;
    if (!found)
        return;
    *link = found->next;
    nvtxMemHeapUnregister(NULL, found->heap);
    free(found);
}

static void register_run(const annotation *block, lodge_run run) {
    const nvtxMemVirtualRangeDesc_t range = {run.bytes, (const char *)block->address + run.offset};
    const nvtxMemRegionsRegisterBatch_t batch = {.extCompatID = NVTX_EXT_COMPATID_MEM,
                                                 .structSize = sizeof batch,
                                                 .regionType = NVTX_MEM_TYPE_VIRTUAL_ADDRESS,
                                                 .heap = block->heap,
                                                 .regionCount = 1,
                                                 .regionDescElementSize = sizeof range,
                                                 .regionDescElements = &range};
    nvtxMemRegionsRegister(NULL, &batch);
}

static void remember(cuda_device *device, lodge_memory memory, const lodge_run *runs,
                     size_t run_count) {
    annotation *block = malloc(sizeof *block);
    if (!block)
        return;
    const nvtxMemVirtualRangeDesc_t range = {memory.bytes, memory.read_address};
    const nvtxMemHeapDesc_t heap = {.extCompatID = NVTX_EXT_COMPATID_MEM,
                                    .structSize = sizeof heap,
                                    .usage = NVTX_MEM_HEAP_USAGE_TYPE_SUB_ALLOCATOR,
                                    .type = NVTX_MEM_TYPE_VIRTUAL_ADDRESS,
                                    .typeSpecificDescSize = sizeof range,
                                    .typeSpecificDesc = &range};
    *block =
        (annotation){memory.read_address, nvtxMemHeapRegister(NULL, &heap), device->annotations};
    if (!block->heap || block->heap == NVTX_MEM_HEAP_HANDLE_NO_TOOL) {
        free(block);
        return;
    }
    device->annotations = block;
    for (size_t index = 0; index < run_count; ++index)
        if (runs[index].bytes)
            register_run(block, runs[index]);
}

void annotate_memory(void *context, lodge_memory memory, const lodge_run *runs, size_t run_count) {
    cuda_device *device = context;
    const int previous = enter_device(device);
    pthread_mutex_lock(&device->lock);
    forget(device, memory.read_address);
    if (run_count && is_from_cuda_malloc(device, memory)) /* the tool knows no other heaps */
        remember(device, memory, runs, run_count);
    pthread_mutex_unlock(&device->lock);
    leave_device(device, previous);
}
#else
void annotate_memory(void *context, lodge_memory memory, const lodge_run *runs, size_t run_count) {
    (void)context, (void)memory, (void)runs, (void)run_count;
}
#endif
