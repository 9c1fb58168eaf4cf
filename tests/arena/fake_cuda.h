/* A CUDA driver with four GPUs made of host memory, which keeps the real one's rules on contexts,
 * captures and resets. It does all work at once, and counts what a real driver would punish. */
#ifndef LODGE_TESTS_FAKE_CUDA_H
#define LODGE_TESTS_FAKE_CUDA_H

#include "../../arena/src/backends/gpu/cuda/driver.h"

#include <stdatomic.h>
#include <stdbool.h>

enum {
    FAKE_GPU_COUNT = 4
};

typedef struct fake_cuda {
    /* What a test arranges. */
    bool refuses_contexts, refuses_pinning, refuses_kernels, has_no_pools;
    bool is_busy;     /* no event is done until it is waited for */
    bool fails_waits; /* and queries, as after a kernel's fault */
    size_t capacity;  /* of device memory; 0 is no limit */

    /* What it has seen. A misuse is a call on an object of another context, or of an ended one. */
    atomic_int misuses, live_objects, kernel_launches, device_waits, pool_allocations;
    atomic_bool has_spoiled_capture;
    atomic_size_t device_bytes, pinned_bytes;
    _Atomic(void *) last_copied_stream;

    /* Set by fake_initcheck.c. */
    void *marking_stream;
    size_t queued_bytes, marked_bytes;
} fake_cuda;

extern fake_cuda fake;

bool fake_has_primary_context(int gpu);
/* Like cudaSetDevice and cuCtxCreate: each makes its context current, and gives it. */
CUcontext fake_use_primary_context(int gpu);
CUcontext fake_use_new_context(int gpu);
CUcontext fake_current_context(void);
bool fake_is_relaxed(void);

/* Ends the GPU's primary context. New memory then has the addresses of the old. */
void fake_reset(int gpu);

/* Captures in global mode. Null ends the capture. `is_blocking` bars the legacy stream too. */
void fake_capture(void *stream, bool is_blocking);

#endif
