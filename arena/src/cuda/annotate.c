/* Tells compute-sanitizer, through NVTX, which parts of a block are in use. Without that it sees
 * one allocation, and no overrun from a collection into its neighbour. With no tool attached the
 * NVTX calls do nothing, and nothing is recorded here. */
#include "device.h"

#if __has_include(<nvtx3/nvToolsExtMemCudaRt.h>)
#include <nvtx3/nvToolsExtMemCudaRt.h>

#include <stdlib.h>

typedef struct region {
    const char *start;
    struct region *earlier;
} region;

/* A block that the tool knows as a heap: only its regions may be touched. */
typedef struct annotation {
    const void *address;
    nvtxMemHeapHandle_t heap;
    region *latest;
    struct annotation *next;
} annotation;

#define NVTX_STRUCT(Type, ...) \
    (&(const Type){.extCompatID = NVTX_EXT_COMPATID_MEM, .structSize = sizeof(Type), __VA_ARGS__})

static void queue_mark(const void *address, lodge_run run, cudaStream_t stream) {
    const nvtxMemVirtualRangeDesc_t range = {run.bytes, (const char *)address + run.offset};
    nvtxMemCudaMarkInitialized(
        NULL, stream, false,
        NVTX_STRUCT(nvtxMemMarkInitializedBatch_t, .regionType = NVTX_MEM_TYPE_VIRTUAL_ADDRESS,
                    .regionDescCount = 1, .regionDescElementSize = sizeof range,
                    .regionDescElements = &range));
}

/* NVTX loads its tool from this path, and has no call that says whether it did. */
static bool is_tool_attached(void) { return getenv("NVTX_INJECTION64_PATH"); }

/* The tool queues a mark like a kernel, so a read on another stream could overtake it. The wait is
 * on a stream of its own, so that it is for nothing else. */
void mark_initialized(const void *address, const lodge_run *runs, size_t run_count) {
    cudaStream_t stream;
    if (!is_tool_attached() ||
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) != cudaSuccess)
        return;
    for (const lodge_run *run = runs; run < runs + run_count; ++run)
        if (run->bytes)
            queue_mark(address, *run, stream);
    (void)cudaStreamSynchronize(stream);
    (void)cudaStreamDestroy(stream);
}

static annotation **link_to(cuda_device *device, lodge_memory memory) {
    annotation **link = &device->annotations;
    while (*link && (*link)->address != memory.address)
        link = &(*link)->next;
    return link;
}

static annotation *register_heap(lodge_memory memory) {
    annotation *block = calloc(1, sizeof *block);
    if (!block)
        return NULL;
    const nvtxMemVirtualRangeDesc_t range = {memory.bytes, memory.address};
    block->address = memory.address;
    block->heap = nvtxMemHeapRegister(
        NULL, NVTX_STRUCT(nvtxMemHeapDesc_t, .usage = NVTX_MEM_HEAP_USAGE_TYPE_SUB_ALLOCATOR,
                          .type = NVTX_MEM_TYPE_VIRTUAL_ADDRESS,
                          .typeSpecificDescSize = sizeof range, .typeSpecificDesc = &range));
    if (block->heap && block->heap != NVTX_MEM_HEAP_HANDLE_NO_TOOL)
        return block;
    free(block);
    return NULL;
}

static void register_region(annotation *block, lodge_run run) {
    const nvtxMemVirtualRangeDesc_t range = {run.bytes, (const char *)block->address + run.offset};
    nvtxMemRegionsRegister(NULL, NVTX_STRUCT(nvtxMemRegionsRegisterBatch_t,
                                             .regionType = NVTX_MEM_TYPE_VIRTUAL_ADDRESS,
                                             .heap = block->heap, .regionCount = 1,
                                             .regionDescElementSize = sizeof range,
                                             .regionDescElements = &range));
    region *fresh = malloc(sizeof *fresh);
    if (fresh) {
        *fresh = (region){range.ptr, block->latest};
        block->latest = fresh;
    }
}

static void unregister_regions_from(annotation *block, size_t offset) {
    while (block->latest && block->latest->start >= (const char *)block->address + offset) {
        region *last = block->latest;
        const nvtxMemRegionRef_t reference = {.pointer = last->start};
        nvtxMemRegionsUnregister(
            NULL, NVTX_STRUCT(nvtxMemRegionsUnregisterBatch_t,
                              .refType = NVTX_MEM_REGION_REF_TYPE_POINTER, .refCount = 1,
                              .refElementSize = sizeof reference, .refElements = &reference));
        block->latest = last->earlier;
        free(last);
    }
}

/* Only the list needs the lock: one thread at a time uses a block. */
static annotation *find(cuda_device *device, lodge_memory memory, bool may_add) {
    pthread_mutex_lock(&device->lock);
    annotation **link = link_to(device, memory);
    if (!*link && may_add && is_from_cuda_malloc(device, memory)) /* the tool takes no others */
        *link = register_heap(memory);
    annotation *block = *link;
    pthread_mutex_unlock(&device->lock);
    return block;
}

void forbid_on_device(void *context, lodge_memory memory, size_t offset) {
    const int previous = enter_device(context);
    annotation *block = find(context, memory, true);
    if (block)
        unregister_regions_from(block, offset);
    leave_device(context, previous);
}

void allow_on_device(void *context, lodge_memory memory, lodge_run run) {
    annotation *block = find(context, memory, false);
    if (!block || !run.bytes)
        return;
    const int previous = enter_device(context);
    register_region(block, run);
    leave_device(context, previous);
}

/* initcheck takes a new region for unwritten, but a block is filled before it is guarded. */
static void replace_regions(annotation *block, const lodge_run *runs, size_t run_count) {
    unregister_regions_from(block, 0);
    for (const lodge_run *run = runs; run < runs + run_count; ++run)
        if (run->bytes)
            register_region(block, *run);
    mark_initialized(block->address, runs, run_count);
}

void guard_on_device(void *context, lodge_memory memory, const lodge_run *runs, size_t run_count) {
    const int previous = enter_device(context);
    annotation *block = find(context, memory, run_count > 0);
    if (block && run_count > 0)
        replace_regions(block, runs, run_count);
    else if (block)
        replace_regions(block, &(lodge_run){0, memory.bytes}, 1);
    leave_device(context, previous);
}

bool is_annotated(cuda_device *device, lodge_memory memory) {
    return LODGE_CHECKED && find(device, memory, false);
}

void forget_annotation(cuda_device *device, lodge_memory memory) {
    pthread_mutex_lock(&device->lock);
    annotation **link = link_to(device, memory), *block = *link;
    if (block)
        *link = block->next;
    pthread_mutex_unlock(&device->lock);
    if (!block)
        return;
    unregister_regions_from(block, 0);
    nvtxMemHeapUnregister(NULL, block->heap);
    free(block);
}
#else
/* clang-format off */
#pragma GCC diagnostic ignored "-Wunused-parameter"
void mark_initialized(const void *address, const lodge_run *runs, size_t run_count) {}
void forbid_on_device(void *context, lodge_memory memory, size_t offset) {}
void allow_on_device(void *context, lodge_memory memory, lodge_run run) {}
void guard_on_device(void *context, lodge_memory memory, const lodge_run *runs, size_t count) {}
bool is_annotated(cuda_device *device, lodge_memory memory) { return false; }
void forget_annotation(cuda_device *device, lodge_memory memory) {}
/* clang-format on */
#endif
