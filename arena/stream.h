/* Streams and events: where work is queued, and how to wait for it. A host backend's stream does
 * its work at once, so the same calls serve both spaces. */
#ifndef LODGE_ARENA_STREAM_H
#define LODGE_ARENA_STREAM_H

#include "backend.h"

LODGE_BEGIN_C

/* Called on the caller's own thread as a long job advances, last with `done == total` bytes. */
typedef struct lodge_progress {
    void (*report)(void *context, size_t done, size_t total);
    void *context;
} lodge_progress;

/* A device and a queue on it. It borrows both, and is passed by value. */
typedef struct lodge_stream {
    lodge_backend *backend;
    void *handle;            /* for CUDA, a cudaStream_t */
    unsigned thread_count;   /* for large pageable transfers; 0 chooses by size and CPU affinity */
    lodge_progress progress; /* for the same; optional */
} lodge_stream;

/* A point in a stream. Zero is an event that is already done. */
typedef struct lodge_event {
    lodge_backend *backend;
    void *handle;
} lodge_event;

/* Wraps a stream that the caller owns. It must outlive every owner made on it. */
static inline lodge_stream lodge_stream_on(lodge_backend *backend, void *handle) {
    lodge_stream stream = {backend, handle, 0, {NULL, NULL}};
    return stream;
}

/* The backend's default stream. Lodge uses it only when it is handed this. */
static inline lodge_stream lodge_default_stream(lodge_backend *backend) {
    return lodge_stream_on(backend, NULL);
}

/* Creates a stream that does not synchronise with the default one, and keeps its backend open. The
 * caller destroys it, before or after the owners that use it. Work still queued then completes. */
LODGE_API lodge_status lodge_stream_create(lodge_stream *stream, lodge_backend *backend);
LODGE_API void lodge_stream_destroy(lodge_stream stream);

/* Blocks until the stream's work is done. */
LODGE_API lodge_status lodge_stream_wait(lodge_stream stream);

/* Makes later work on `stream` follow what is now on `earlier`. Blocks only if their backends
 * differ. */
LODGE_API lodge_status lodge_stream_order_after(lodge_stream stream, lodge_stream earlier);

/* Fails, naming `action`, if the stream has no backend or is being captured into a graph. */
LODGE_API lodge_status lodge_stream_check_ready(lodge_stream stream, const char *action);

/* Marks the stream's present end without blocking. The caller releases the event, done or not. */
LODGE_API lodge_status lodge_event_record(lodge_event *event, lodge_stream stream);
LODGE_API bool lodge_event_is_done(lodge_event event);
LODGE_API void lodge_event_release(lodge_event event);

/* Blocks until the event is done. */
LODGE_API lodge_status lodge_event_wait(lodge_event event);

LODGE_END_C

#endif
