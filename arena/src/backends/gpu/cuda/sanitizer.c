/* Speaks to compute-sanitizer, through NVTX. With no tool attached its calls do nothing, and no
 * watch starts. Toolkits without NVTX's memory extension cannot speak to it at all. */
#include "../../../checked/ledger.h"
#include "../vendor.h"

#if __has_include(<nvtx3/nvToolsExtMemCudaRt.h>)
#include <nvtx3/nvToolsExtMemCudaRt.h>

#include <stdlib.h>

/* A block that the tool knows as a heap, in which only the registered regions may be touched. */
struct vendor_watch {
    const char *address;
    nvtxMemHeapHandle_t heap;
    ledger *regions;
};

/* Each of NVTX's structs begins with its version and its size. */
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
void vendor_mark_written(const void *address, const lodge_run *runs, size_t run_count) {
    void *stream;
    if (!is_tool_attached() || vendor_create_stream(&stream))
        return;
    for (const lodge_run *run = runs; run < runs + run_count; ++run)
        if (run->bytes)
            queue_mark(address, *run, stream);
    (void)vendor_wait_for_stream(stream);
    (void)vendor_destroy_stream(stream);
}

vendor_watch *vendor_watch_start(lodge_memory memory) {
    vendor_watch *watch = calloc(1, sizeof *watch);
    if (!watch)
        return NULL;
    const nvtxMemVirtualRangeDesc_t range = {memory.bytes, memory.address};
    watch->address = memory.address;
    watch->heap = nvtxMemHeapRegister(
        NULL, NVTX_STRUCT(nvtxMemHeapDesc_t, .usage = NVTX_MEM_HEAP_USAGE_TYPE_SUB_ALLOCATOR,
                          .type = NVTX_MEM_TYPE_VIRTUAL_ADDRESS,
                          .typeSpecificDescSize = sizeof range, .typeSpecificDesc = &range));
    if (watch->heap && watch->heap != NVTX_MEM_HEAP_HANDLE_NO_TOOL)
        return watch;
    free(watch);
    return NULL;
}

void vendor_watch_allow(vendor_watch *watch, lodge_run run) {
    if (!run.bytes)
        return;
    const nvtxMemVirtualRangeDesc_t range = {run.bytes, watch->address + run.offset};
    nvtxMemRegionsRegister(NULL, NVTX_STRUCT(nvtxMemRegionsRegisterBatch_t,
                                             .regionType = NVTX_MEM_TYPE_VIRTUAL_ADDRESS,
                                             .heap = watch->heap, .regionCount = 1,
                                             .regionDescElementSize = sizeof range,
                                             .regionDescElements = &range));
    (void)ledger_add(&watch->regions, run); /* if it cannot be noted, it only stays allowed */
}

void vendor_watch_forbid_from(vendor_watch *watch, size_t offset) {
    for (const ledger *each = watch->regions; each && each->run.offset >= offset;
         each = each->earlier) {
        const nvtxMemRegionRef_t reference = {.pointer = watch->address + each->run.offset};
        nvtxMemRegionsUnregister(
            NULL, NVTX_STRUCT(nvtxMemRegionsUnregisterBatch_t,
                              .refType = NVTX_MEM_REGION_REF_TYPE_POINTER, .refCount = 1,
                              .refElementSize = sizeof reference, .refElements = &reference));
    }
    ledger_rewind(&watch->regions, offset);
}

void vendor_watch_end(vendor_watch *watch, bool is_lost) {
    if (!watch)
        return;
    if (!is_lost) {
        vendor_watch_forbid_from(watch, 0);
        nvtxMemHeapUnregister(NULL, watch->heap);
    }
    ledger_rewind(&watch->regions, 0);
    free(watch);
}
#else
/* clang-format off */
#pragma GCC diagnostic ignored "-Wunused-parameter"
void vendor_mark_written(const void *address, const lodge_run *runs, size_t run_count) {}
vendor_watch *vendor_watch_start(lodge_memory memory) { return NULL; }
void vendor_watch_allow(vendor_watch *watch, lodge_run run) {}
void vendor_watch_forbid_from(vendor_watch *watch, size_t offset) {}
void vendor_watch_end(vendor_watch *watch, bool is_lost) {}
/* clang-format on */
#endif
