/** @file
 * Streams and events: where work is queued, and how to wait for it. A host backend's stream does
 * its work at once, so the same calls serve both spaces. */
#ifndef LODGE_ARENA_STREAM_H
#define LODGE_ARENA_STREAM_H

#include "backend.h"

LODGE_BEGIN_C

/** A report on a long job, made on the caller's own thread as the job advances. */
typedef struct lodge_progress {
    /** Is told of the bytes done so far: last, if the job succeeds, with `done == total`. */
    void (*report)(void *context, size_t done, size_t total);
    void *context; /**< The first argument of `report`. */
} lodge_progress;

/** A device and a queue on it. It borrows both, and is passed by value. */
typedef struct lodge_stream {
    lodge_backend *backend; /**< The device, or a host backend. */
    void *handle;           /**< For CUDA, a `cudaStream_t`; null is the default stream. */
    unsigned thread_count; /**< For large pageable transfers; 0 chooses by size and CPU affinity. */
    lodge_progress progress; /**< For the same transfers; optional. */
} lodge_stream;

/** A point in a stream. Zero is an event that is already done. */
typedef struct lodge_event {
    lodge_backend *backend; /**< Its device, which it keeps open. */
    void *handle;           /**< The backend's own handle for it. */
} lodge_event;

/** Wraps a stream that the caller owns, such as a `cudaStream_t`. That must outlive every owner and
 * arena made on it. */
static inline lodge_stream lodge_stream_on(lodge_backend *backend, void *handle) {
    lodge_stream stream = {backend, handle, 0, {NULL, NULL}};
    return stream;
}

/** Gives the backend's default stream. For CUDA that is the legacy one. */
static inline lodge_stream lodge_default_stream(lodge_backend *backend) {
    return lodge_stream_on(backend, NULL);
}

/** Creates a stream that does not synchronise with the default one, and keeps its backend open. The
 * caller destroys it. It fails if `backend` is null, and zeroes `*stream` on any failure. */
LODGE_API lodge_status lodge_stream_create(lodge_stream *stream, lodge_backend *backend);

/** Gives up a stream from `lodge_stream_create`, before or after the owners that use it. Work still
 * queued on it completes. A zeroed stream is ignored. */
LODGE_API void lodge_stream_destroy(lodge_stream stream);

/** Blocks until the stream's work is done. It fails if the stream has no backend or is being
 * captured into a graph, and reports the failure of an earlier kernel or copy. */
LODGE_EAGER_API_ lodge_status lodge_stream_wait(lodge_stream stream);

/** Makes later work on `stream` follow what is now on `earlier`. If their backends differ, this is
 * `lodge_stream_wait` for `earlier`; otherwise it does not block. */
LODGE_API lodge_status lodge_stream_order_after(lodge_stream stream, lodge_stream earlier);

/** Marks the stream's present end, without blocking. The caller releases the event, which is zero
 * on failure. */
LODGE_API lodge_status lodge_event_record(lodge_event *event, lodge_stream stream);

/** Says whether the work before the event is done. Does not block. */
LODGE_API bool lodge_event_is_done(lodge_event event);

/** Ends an event, done or not; a zeroed one is ignored. */
LODGE_API void lodge_event_release(lodge_event event);

/** Blocks until the event is done. It reports the failure of the work before it. */
LODGE_API lodge_status lodge_event_wait(lodge_event event);

/** @name Low level
 * @{ */

/** Fails, naming `action`, if the stream has no backend or is being captured into a graph. */
LODGE_API lodge_status lodge_stream_check_ready(lodge_stream stream, const char *action);

/** @} */

LODGE_END_C

#endif
