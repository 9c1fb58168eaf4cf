/* NVTX as initcheck answers it: a mark is queued, and counts once its stream is waited for. */
#include "fake_gpu.h"

#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters,readability-inconsistent-declaration-parameter-name)

#if __has_include(<nvtx3/nvToolsExtMemCudaRt.h>)
#include <nvtx3/nvToolsExtMemCudaRt.h>

void nvtxMemCudaMarkInitialized(nvtxDomainHandle_t domain, cudaStream_t stream,
                                uint8_t is_per_thread, const nvtxMemMarkInitializedBatch_t *batch) {
    const nvtxMemVirtualRangeDesc_t *ranges = batch->regionDescElements;
    for (size_t index = 0; index < batch->regionDescCount; ++index)
        fake.queued_bytes += ranges[index].size;
    fake.marking_stream = stream;
}

nvtxMemHeapHandle_t nvtxMemHeapRegister(nvtxDomainHandle_t domain, const nvtxMemHeapDesc_t *heap) {
    return getenv("NVTX_INJECTION64_PATH") ? (nvtxMemHeapHandle_t)&fake : NULL;
}

/* clang-format off */
void nvtxMemHeapUnregister(nvtxDomainHandle_t domain, nvtxMemHeapHandle_t heap) {}
void nvtxMemRegionsRegister(nvtxDomainHandle_t domain, const nvtxMemRegionsRegisterBatch_t *batch) {}
void nvtxMemRegionsUnregister(nvtxDomainHandle_t domain, const nvtxMemRegionsUnregisterBatch_t *batch) {}
/* clang-format on */
#endif
// NOLINTEND(misc-unused-parameters,readability-inconsistent-declaration-parameter-name)
