/* The one way in to a GPU, and out again. Lodge is a guest in a program that has contexts, graph
 * captures and resets of its own. So every call of the vendor's is made during a visit, which
 *
 * - makes the backend's context current, and afterwards the caller's again;
 * - relaxes this thread's capture mode, so that an allocation or a wait spoils nobody's capture;
 * - notices that the context has ended, as it does at a reset, and starts a new epoch.
 *
 * Each GPU object remembers the epoch in which it was made. One from an earlier epoch is gone, and
 * is never handed to the vendor. */
#ifndef LODGE_ARENA_SRC_GPU_CONTEXT_H
#define LODGE_ARENA_SRC_GPU_CONTEXT_H

#include "vendor.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct gpu_context {
    int ordinal;
    pthread_mutex_t lock;   /* held to change the rest */
    _Atomic(void *) handle; /* null before the first visit of each epoch */
    _Atomic uint64_t id, epoch;
} gpu_context;

typedef struct gpu_visit {
    const char *action; /* for messages: it follows "could not" */
    uint64_t epoch;
    uint64_t capture; /* the id of the capture that the visit's stream is part of, or 0 */
    void *callers_context;
    bool has_switched_context;
    int callers_capture_mode;
} gpu_visit;

typedef enum gpu_capture_rule {
    GPU_CAPTURABLE,
    GPU_NOT_CAPTURABLE
} gpu_capture_rule;

/* The present epoch. This makes no context. */
uint64_t gpu_epoch(gpu_context *context);

/* Begins a visit, and makes the context if need be. Visits may nest. A failure begins none. */
lodge_status gpu_enter(gpu_visit *visit, gpu_context *context, const char *action);

/* The same for work on `stream`. It fails where that work would ruin a capture. */
lodge_status gpu_enter_stream(gpu_visit *visit, gpu_context *context, void *stream,
                              gpu_capture_rule rule, const char *action);

/* The same to tidy up something that was made in `epoch`. False if that is over. */
bool gpu_enter_epoch(gpu_visit *visit, gpu_context *context, uint64_t epoch);

/* Ends the visit, and gives the status for the vendor's answer. */
lodge_status gpu_leave(const gpu_visit *visit, vendor_error error);

/* The same where nothing can be reported. */
void gpu_leave_quietly(const gpu_visit *visit);

lodge_status gpu_status(vendor_error error, const char *action);
lodge_status gpu_refuse_in_capture(const char *action);

#endif
