/* vendor.h's contexts. HIP has only a current device, so each GPU stands for its one context.
 *
 * Nor does HIP say whether a GPU has been reset. So Lodge leaves a marker on each GPU that it uses:
 * one byte, for the life of the process. A reset frees it, and whatever is allocated at its address
 * later has another id. */
#include "runtime.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    MOST_GPUS = 256
};

typedef struct hip_context {
    _Atomic uint64_t markers_made;
    _Atomic(void *) marker;
    _Atomic uint64_t marker_fingerprint;
} hip_context;

static hip_context contexts[MOST_GPUS];
static pthread_mutex_t marking_lock = PTHREAD_MUTEX_INITIALIZER;

vendor_error vendor_count_devices(int *count) {
    const vendor_error error = hip_answer(hipGetDeviceCount(count));
    if (!error && *count > MOST_GPUS)
        *count = MOST_GPUS;
    return error;
}

vendor_error vendor_current_context(void **context) {
    int ordinal = 0;
    const vendor_error error = hip_answer(hipGetDevice(&ordinal));
    *context = &contexts[ordinal < MOST_GPUS ? ordinal : 0];
    return !error && ordinal >= MOST_GPUS ? hipErrorInvalidDevice : error;
}

vendor_error vendor_set_current_context(void *context) {
    return hip_answer(hipSetDevice((int)((hip_context *)context - contexts)));
}

/* 0 if nothing is allocated at `address`. A runtime that gives no ids still gives a size. */
static vendor_error take_fingerprint(uint64_t *fingerprint, const void *address) {
    hip_allocation found;
    const vendor_error error = hip_find_allocation(&found, address);
    *fingerprint = found.id ? (uint64_t)found.id + 1 : found.bytes != 0;
    /* The last two are the answers while the process exits, and in a forked child. */
    const bool is_gone = error == hipErrorInvalidValue || error == hipErrorDeinitialized ||
                         error == hipErrorNotInitialized;
    return is_gone ? 0 : error;
}

vendor_error vendor_context_id(uint64_t *id, void *context) {
    const hip_context *gpu = context;
    const void *marker = gpu->marker;
    uint64_t fingerprint = 0;
    const vendor_error error = marker ? take_fingerprint(&fingerprint, marker) : 0;
    *id = marker && fingerprint == gpu->marker_fingerprint ? gpu->markers_made : 0;
    return error;
}

static vendor_error make_marker(hip_context *context) {
    int capture_mode;
    vendor_error error = vendor_relax_capture_mode(&capture_mode);
    if (error)
        return error;
    void *marker = NULL;
    uint64_t fingerprint = 0;
    error = vendor_allocate(&marker, 1);
    vendor_restore_capture_mode(capture_mode);
    if (!error)
        error = take_fingerprint(&fingerprint, marker);
    if (error)
        return error;
    ++context->markers_made; /* first, so that no thread sees the new marker with the old count */
    context->marker_fingerprint = fingerprint;
    context->marker = marker;
    return 0;
}

/* A visit needs the marker, so this cannot be done in one. */
static vendor_error go_and_mark(hip_context *context) {
    void *callers_context;
    vendor_error error = vendor_current_context(&callers_context);
    if (!error)
        error = vendor_set_current_context(context);
    if (error)
        return error;
    error = make_marker(context);
    (void)vendor_set_current_context(callers_context);
    return error;
}

vendor_error vendor_choose_context(void **context, int ordinal) {
    *context = &contexts[ordinal];
    uint64_t id;
    pthread_mutex_lock(&marking_lock);
    vendor_error error = vendor_context_id(&id, *context);
    if (!error && !id)
        error = go_and_mark(*context);
    pthread_mutex_unlock(&marking_lock);
    return error;
}
