/* Four GPUs made of host memory, which keep the real ones' rules on contexts, captures and resets.
 * They do all work at once, and count what a real driver would punish. fake_cuda.c and fake_hip.c
 * each put a vendor's names on them. */
#ifndef LODGE_TESTS_FAKE_GPU_H
#define LODGE_TESTS_FAKE_GPU_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __HIP_PLATFORM_AMD__
#define FAKE_IS_HIP 1
#else
#define FAKE_IS_HIP 0
#endif

enum {
    FAKE_GPU_COUNT = 4
};

/* The vendors agree on these numbers. */
typedef enum fake_error {
    FAKE_SUCCESS = 0,
    FAKE_OUT_OF_MEMORY = 2,
    FAKE_NO_KERNEL_IMAGE = 209,
    FAKE_NOT_READY = 600,
    FAKE_ILLEGAL_ADDRESS = 700,
    FAKE_BARRED_BY_CAPTURE = 906
} fake_error;
#define FAKE_LEGACY_STREAM ((void *)1)
#define FAKE_PER_THREAD_STREAM ((void *)2)

typedef struct fake_context {
    int gpu;
    unsigned long long id; /* 0 while it is not alive */
} fake_context;

typedef struct fake_gpus {
    /* What a test arranges. */
    bool refuses_contexts, refuses_pinning, refuses_kernels, has_no_pools;
    bool is_busy;     /* no event is done until it is waited for */
    bool fails_waits; /* and queries, as after a kernel's fault */
    size_t capacity;  /* of device memory; 0 is no limit */

    /* What it has seen. A misuse is a call on an object of another context, or of an ended one. */
    atomic_int misuses, live_objects, kernel_launches, copies, device_waits, pool_allocations;
    atomic_bool has_spoiled_capture;
    atomic_size_t device_bytes, pinned_bytes;
    _Atomic(void *) last_copied_stream, last_ordered_stream;

    /* Set by fake_initcheck.c. */
    void *marking_stream;
    size_t queued_bytes, marked_bytes;
} fake_gpus;

extern fake_gpus fake;

/* ---- For tests ---- */

bool fake_has_primary_context(int gpu);
/* Like cudaSetDevice and cuCtxCreate: each makes its context current, and gives it. */
fake_context *fake_use_primary_context(int gpu);
fake_context *fake_use_new_context(int gpu);
fake_context *fake_current_context(void);
bool fake_is_relaxed(void);

/* Ends the GPU's primary context. New memory then has the addresses of the old. HIP keeps its
 * pinned memory, as AMD's runtime does where there are several GPUs. */
void fake_reset(int gpu);

/* Captures in global mode. Null ends the capture. `is_blocking` bars the legacy stream too. */
void fake_capture(void *stream, bool is_blocking);

/* ---- For the vendors' names ---- */

fake_error fake_start(void);
fake_context *fake_retain_primary_context(int gpu);
void fake_set_current_context(fake_context *context);
/* Gives whether the thread was relaxed before. */
bool fake_exchange_relaxation(bool is_relaxed);

/* Counts a misuse unless the current context is alive and has `handle`, which may be null. */
fake_error fake_use(const void *handle);
fake_error fake_queue_on(void *stream);

/* Make and end a stream, an event or pooled memory. `handle` points to a pointer. */
fake_error fake_make(void *handle, size_t bytes);
fake_error fake_destroy(void *handle);
fake_error fake_allocate(void *address, size_t bytes);
fake_error fake_free(void *address);
fake_error fake_pin(void *host, size_t bytes);
fake_error fake_unpin(void *host);
bool fake_is_pinned(const void *address);
/* An id that no other allocation has had, or 0 if `address` is in no live one. */
unsigned long long fake_allocation_id(const void *address);

fake_error fake_copy(void *to, const void *from, size_t bytes, void *stream);
fake_error fake_fill(void *to, int value, size_t bytes, void *stream);
fake_error fake_wait_for_stream(void *stream);
fake_error fake_wait_for_device(void);
fake_error fake_record_event(void *event, void *stream);
fake_error fake_query_event(void *event);
fake_error fake_wait_for_event(void *event);
fake_error fake_order_after_event(void *event, void *stream);
fake_error fake_ask_about_capture(bool *is_captured, void *stream);

#endif
