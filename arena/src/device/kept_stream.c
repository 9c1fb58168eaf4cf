/* How long a stream lives. A backend lists the streams that lodge_stream_create made, so that one
 * is really destroyed only when the user and every owner that keeps it have let go. */
#include "backend.h"

#include <lodge/arena/detail/kept_stream.h>

#include <stdlib.h>

typedef struct created_stream {
    void *handle;
    uint64_t epoch;
    size_t keepers;       /* owners and arenas */
    bool is_held_by_user; /* until lodge_stream_destroy */
    struct created_stream *next;
} created_stream;

lodge_status lodge_stream_create(lodge_stream *stream, lodge_backend *backend) {
    *stream = lodge_default_stream(NULL);
    if (!backend)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "a stream needs a backend");
    void *handle = NULL;
    if (backend_is_device(backend))
        LODGE_TRY(BACKEND_CALL(backend, create_stream, &handle));
    if (handle) {
        created_stream *created = malloc(sizeof *created);
        if (!created) {
            BACKEND_CALL(backend, destroy_stream, handle);
            return lodge_out_of_host_memory(backend->definition.name);
        }
        *created = (created_stream){handle, backend_epoch(backend), .is_held_by_user = true};
        pthread_mutex_lock(&lodge_backend_retain(backend)->lock);
        created->next = backend->created_streams;
        backend->created_streams = created;
        pthread_mutex_unlock(&backend->lock);
    }
    *stream = lodge_stream_on(backend, handle);
    return lodge_ok();
}

/* Unlocks the backend, and ends `created` if nobody holds it any more. */
static void unlock_and_end_if_unheld(lodge_backend *backend, created_stream *created) {
    const bool is_unheld = !created->is_held_by_user && created->keepers == 0;
    if (is_unheld) {
        created_stream **link = &backend->created_streams;
        while (*link != created)
            link = &(*link)->next;
        *link = created->next;
    }
    pthread_mutex_unlock(&backend->lock);
    if (!is_unheld)
        return;
    if (created->epoch == backend_epoch(backend))
        BACKEND_CALL(backend, destroy_stream, created->handle);
    free(created);
    lodge_backend_close(backend);
}

void lodge_stream_destroy(lodge_stream stream) {
    lodge_backend *backend = stream.backend;
    if (!stream.handle || !backend_is_device(backend))
        return;
    /* After a reset a new stream may get the handle of an old one. Taking the oldest first means
     * that the new one lives until both have been destroyed. */
    created_stream *oldest = NULL;
    pthread_mutex_lock(&backend->lock);
    for (created_stream *each = backend->created_streams; each; each = each->next)
        if (each->handle == stream.handle && each->is_held_by_user)
            oldest = each;
    if (oldest) {
        oldest->is_held_by_user = false;
        unlock_and_end_if_unheld(backend, oldest);
    } else {
        pthread_mutex_unlock(&backend->lock);
        BACKEND_CALL(backend, destroy_stream, stream.handle);
    }
}

/* A number that no other thread has or will have, where a pthread_t is used again. */
static uint64_t this_thread(void) {
    static _Atomic uint64_t threads_seen;
    static _Thread_local uint64_t number;
    if (number == 0)
        number = ++threads_seen;
    return number;
}

static void *handle_for_any_thread(lodge_stream stream) {
    return stream.backend->extensions.stream_for_any_thread
               ? BACKEND_CALL_EXTENSION(stream.backend, stream_for_any_thread, stream.handle)
               : stream.handle;
}

kept_stream kept_stream_take(lodge_stream stream) {
    kept_stream kept = {.given = stream};
    lodge_backend *backend = lodge_backend_retain(stream.backend);
    if (!backend || !backend_is_device(backend))
        return kept;
    kept.epoch = backend_epoch(backend);
    if (handle_for_any_thread(stream) != stream.handle)
        kept.thread = this_thread();
    pthread_mutex_lock(&backend->lock);
    for (created_stream *each = backend->created_streams; each && !kept.created; each = each->next)
        if (each->handle == stream.handle && each->epoch == kept.epoch)
            kept.created = each;
    if (kept.created)
        ++kept.created->keepers;
    pthread_mutex_unlock(&backend->lock);
    return kept;
}

void kept_stream_drop(kept_stream *kept) {
    lodge_backend *backend = kept->given.backend;
    if (kept->created) {
        pthread_mutex_lock(&backend->lock);
        --kept->created->keepers;
        unlock_and_end_if_unheld(backend, kept->created);
    }
    lodge_backend_close(backend);
    *kept = (kept_stream){0};
}

static bool is_another_threads(const kept_stream *kept) {
    return kept->thread != 0 && kept->thread != this_thread();
}

lodge_stream kept_stream_here(const kept_stream *kept) {
    lodge_stream stream = kept->given;
    if (kept_stream_is_lost(kept))
        stream.handle = NULL;
    else if (is_another_threads(kept))
        stream.handle = handle_for_any_thread(stream);
    return stream;
}

bool kept_stream_is(const kept_stream *kept, lodge_stream stream) {
    return kept->given.backend == stream.backend && kept->given.handle == stream.handle &&
           !is_another_threads(kept);
}

bool kept_stream_is_lost(const kept_stream *kept) {
    const lodge_backend *backend = kept->given.backend;
    return backend && backend_is_device(backend) && kept->epoch != backend_epoch(backend);
}

lodge_status kept_stream_check_ready(const kept_stream *kept, const char *action) {
    if (kept_stream_is_lost(kept))
        return lodge_fail(LODGE_ERROR_DEVICE,
                          "cannot %s: the device was reset, which ended its memory and streams",
                          action);
    return lodge_stream_check_ready(kept_stream_here(kept), action);
}
