/* Shares a payload's chunks among threads, and reports progress. */
#include "internal.h"

#include <lodge/arena/parallel.h>

#include <stdatomic.h>

enum {
    CHUNKS_PER_THREAD = 2 /* the fewest that repay starting one */
};

struct job {
    size_t bytes;
    chunk_work work;
    void *context;
    lodge_progress progress;
    atomic_size_t next, done; /* bytes */
};

static lodge_status take_chunks(void *context, unsigned worker) {
    struct job *job = context;
    for (size_t offset; (offset = atomic_fetch_add(&job->next, CHUNK_BYTES)) < job->bytes;) {
        const lodge_run chunk = {offset, lodge_smaller(CHUNK_BYTES, job->bytes - offset)};
        const lodge_status status = job->work(job->context, chunk, worker);
        if (status.code != LODGE_OK) {
            atomic_store(&job->next, job->bytes);
            return status;
        }
        const size_t done = atomic_fetch_add(&job->done, chunk.bytes) + chunk.bytes;
        if (worker == 0 && job->progress.report && done < job->bytes)
            job->progress.report(job->progress.context, done, job->bytes);
    }
    return lodge_ok();
}

static unsigned choose_threads(size_t chunks, unsigned wanted) {
    if (wanted)
        return (unsigned)lodge_smaller(lodge_smaller(wanted, LODGE_MAX_THREADS), chunks);
    const size_t useful = chunks / CHUNKS_PER_THREAD;
    return useful > 1 ? (unsigned)lodge_smaller(useful, lodge_available_threads()) : 1;
}

lodge_status for_each_chunk(size_t payload_bytes, const lodge_image_options *options,
                            chunk_work work, void *context) {
    const lodge_image_options chosen = options ? *options : (lodge_image_options){0};
    struct job job = {
        .bytes = payload_bytes, .work = work, .context = context, .progress = chosen.progress};
    LODGE_TRY(lodge_run_in_parallel(choose_threads(chunk_count(payload_bytes), chosen.thread_count),
                                    take_chunks, &job));
    if (job.progress.report)
        job.progress.report(job.progress.context, payload_bytes, payload_bytes);
    return lodge_ok();
}
