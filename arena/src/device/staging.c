/* Large pageable transfers. One thread's memcpy is several times slower than the link, and pinning
 * a block costs more than sending it, so several threads each feed two small pinned buffers. */
#include "backend.h"

#include <lodge/arena/parallel.h>

#include <string.h>

/* The buffers must be pinned before the first byte moves, so a transfer sets up only what it
 * repays: together they are a twelfth of it, or less. */
enum {
    /* The driver takes about 20 microseconds for each piece, whichever thread sends it. That is as
     * long as the link takes for the least size, and half of what it takes for the largest. */
    LEAST_PIECE_BYTES = 1 << 20,
    LARGEST_PIECE_BYTES = 2 << 20,
    PIECES_PER_THREAD = 24,
    BUFFERS_PER_THREAD = 2,
    USEFUL_THREADS = 12 /* enough to fill PCIe 5 */
};

struct transfer {
    char *to;
    const char *from;
    size_t bytes;
    bool is_upload;
    lodge_stream stream;
    unsigned thread_count;
    size_t piece_bytes;
    char *buffers;
    atomic_size_t next_offset, bytes_done;
};

/* One pinned buffer, and the piece that is passing through it. */
struct lane {
    char *buffer;
    lodge_run piece;
    lodge_event event;
};

static lodge_status finish_piece(struct transfer *job, struct lane *lane) {
    const lodge_status status = lodge_event_wait(lane->event);
    lodge_event_release(lane->event);
    if (!job->is_upload && status.code == LODGE_OK)
        memcpy(job->to + lane->piece.offset, lane->buffer, lane->piece.bytes);
    atomic_fetch_add(&job->bytes_done, lane->piece.bytes);
    *lane = (struct lane){.buffer = lane->buffer};
    return status;
}

static lodge_status start_piece(struct transfer *job, struct lane *lane, size_t offset,
                                lodge_stream stream) {
    const size_t bytes = lodge_smaller(job->piece_bytes, job->bytes - offset);
    if (job->is_upload) {
        memcpy(lane->buffer, job->from + offset, bytes);
        LODGE_TRY(BACKEND_CALL(stream.backend, copy, job->to + offset, lane->buffer, bytes,
                               stream.handle));
    } else {
        LODGE_TRY(BACKEND_CALL(stream.backend, copy, lane->buffer, job->from + offset, bytes,
                               stream.handle));
    }
    LODGE_TRY(lodge_event_record(&lane->event, stream));
    lane->piece = (lodge_run){offset, bytes};
    return lodge_ok();
}

static void report(const struct transfer *job, size_t done) {
    if (job->stream.progress.report)
        job->stream.progress.report(job->stream.progress.context, done, job->bytes);
}

static lodge_status feed_lanes(struct transfer *job, struct lane *lanes, lodge_stream stream,
                               bool reports) {
    for (size_t turn = 0;; ++turn) {
        struct lane *lane = &lanes[turn % BUFFERS_PER_THREAD];
        LODGE_TRY(finish_piece(job, lane));
        const size_t offset = atomic_fetch_add(&job->next_offset, job->piece_bytes);
        if (offset >= job->bytes)
            return lodge_ok();
        if (reports)
            report(job, job->bytes_done);
        LODGE_TRY(start_piece(job, lane, offset, stream));
    }
}

static lodge_status run_worker(void *context, unsigned worker) {
    struct transfer *job = context;
    lodge_stream stream;
    LODGE_TRY(lodge_stream_create(&stream, job->stream.backend));
    struct lane lanes[BUFFERS_PER_THREAD];
    for (size_t index = 0; index < BUFFERS_PER_THREAD; ++index)
        lanes[index] =
            (struct lane){.buffer = job->buffers + ((size_t)worker * BUFFERS_PER_THREAD + index) *
                                                       job->piece_bytes};

    lodge_status status = feed_lanes(job, lanes, stream, worker == 0);
    for (size_t index = 0; index < BUFFERS_PER_THREAD; ++index)
        lodge_keep_first_failure(&status, finish_piece(job, &lanes[index]));
    if (status.code != LODGE_OK) {
        job->next_offset = job->bytes;
        (void)lodge_stream_wait(stream); /* a copy may still be using a buffer */
    }
    lodge_stream_destroy(stream);
    return status;
}

/* More threads come first, and larger pieces once every thread has enough of them. */
static void plan_transfer(struct transfer *job) {
    const size_t threads_repaid = job->bytes / LEAST_PIECE_BYTES / PIECES_PER_THREAD;
    const size_t chosen = lodge_smaller(lodge_smaller(lodge_available_threads(), USEFUL_THREADS),
                                        lodge_larger(threads_repaid, 1));
    job->thread_count = (unsigned)lodge_smaller(
        job->stream.thread_count ? job->stream.thread_count : chosen, LODGE_MAX_THREADS);
    const bool repays_largest =
        job->bytes / PIECES_PER_THREAD / LARGEST_PIECE_BYTES >= job->thread_count;
    job->piece_bytes = repays_largest ? LARGEST_PIECE_BYTES : LEAST_PIECE_BYTES;
}

static lodge_status run_staged(struct transfer *job, lodge_memory buffers) {
    job->buffers = buffers.address;
    /* The workers' streams are their own, so the caller's must first catch up. */
    LODGE_TRY(lodge_stream_wait(job->stream));
    LODGE_TRY(lodge_run_in_parallel(job->thread_count, run_worker, job));
    lodge_backend *backend = job->stream.backend;
    /* On a busy GPU, initcheck sometimes calls bytes that a worker sent uninitialised. */
    if (job->is_upload && backend->note_written)
        backend->note_written(backend->definition.context, job->to, job->bytes);
    backend_count_copy(backend, job->bytes);
    return lodge_ok();
}

static lodge_status run_directly(const struct transfer *job) {
    LODGE_TRY(lodge_memory_copy(job->to, job->from, job->bytes, job->stream));
    return lodge_stream_wait(job->stream);
}

static lodge_status run_large(struct transfer *job) {
    LODGE_TRY(lodge_stream_check_ready(job->stream, job->is_upload ? "upload" : "download"));

    /* Without pinned memory the copy is slower, but just as right. */
    const lodge_stream pinned = lodge_default_stream(lodge_pinned_backend(job->stream.backend));
    plan_transfer(job);
    lodge_memory buffers;
    (void)lodge_memory_allocate(&buffers, job->piece_bytes * BUFFERS_PER_THREAD * job->thread_count,
                                false, pinned);
    const lodge_status status = buffers.address ? run_staged(job, buffers) : run_directly(job);
    lodge_memory_release(buffers, pinned);
    if (status.code == LODGE_OK)
        report(job, job->bytes);
    return status;
}

lodge_status lodge_memory_upload(void *device, const void *host, size_t bytes,
                                 lodge_stream stream) {
    if (bytes >= LODGE_STAGING_THRESHOLD)
        return run_large(&(struct transfer){
            .to = device, .from = host, .bytes = bytes, .is_upload = true, .stream = stream});
    if (!bytes || !stream.backend->upload)
        return lodge_memory_copy(device, host, bytes, stream);
    LODGE_TRY(stream.backend->upload(stream.backend->definition.context, device, host, bytes,
                                     stream.handle));
    backend_count_copy(stream.backend, bytes);
    return lodge_ok();
}

lodge_status lodge_memory_download(void *host, const void *device, size_t bytes,
                                   lodge_stream stream) {
    if (bytes < LODGE_STAGING_THRESHOLD)
        return lodge_memory_copy(host, device, bytes, stream);
    return run_large(
        &(struct transfer){.to = host, .from = device, .bytes = bytes, .stream = stream});
}
