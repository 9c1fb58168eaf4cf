/* Sends scattered runs to the device. A copy costs a few microseconds however small it is, so long
 * runs are copied one by one, and short ones are pulled by one kernel. Where that kernel cannot
 * run, as on a card that the build has no code for, they are copied too. */
#include "cache.h"
#include "gather.h"
#include "memory.h"

#include <string.h>

enum {
    LEAST_COPIED_BYTES = 128 << 10, /* from here up a copy's fixed cost no longer matters */
    LEAST_GATHERED_RUNS = 4,        /* fewer copies cost less than a launch */
    /* Loading the kernel and pinning its list take as long as this many copies. Until the backend
     * has sent that many, copying has cost less than getting ready would. */
    RUNS_THAT_REPAY_THE_KERNEL = 1024,
    BATCH_BYTES = 2 << 20,
    /* A pageable block's pieces are packed into the batch, after the list. */
    PACKED_CAPACITY = BATCH_BYTES / (sizeof(gather_piece) + GATHER_PIECE_BYTES) / 32 * 32,
    LISTED_CAPACITY = BATCH_BYTES / sizeof(gather_piece)
};

/* The runs, or the rest of a run, still to be listed. */
struct cursor {
    const lodge_run *run, *end;
    size_t done; /* bytes of `run` */
};

/* The device sits idle during this loop, so it does nothing but list. */
static size_t list_pieces(gather_piece *pieces, size_t capacity, struct cursor *cursor) {
    struct cursor at = *cursor;
    size_t count = 0;
    while (at.run < at.end && count < capacity) {
        const lodge_run run = *at.run;
        const size_t bytes = run.bytes < LEAST_COPIED_BYTES
                                 ? lodge_smaller(run.bytes - at.done, GATHER_PIECE_BYTES)
                                 : 0;
        if (bytes)
            pieces[count++] = (run.offset + at.done) * GATHER_PIECE_BYTES + bytes - 1;
        at.done = bytes && at.done + bytes < run.bytes ? at.done + bytes : 0;
        at.run += at.done == 0;
    }
    *cursor = at;
    return count;
}

static void pack_pieces(gather_piece *pieces, size_t count, const char *host) {
    char *packed = (char *)(pieces + PACKED_CAPACITY);
    for (size_t index = 0; index < count; ++index)
        memcpy(packed + index * GATHER_PIECE_BYTES, host + pieces[index] / GATHER_PIECE_BYTES,
               pieces[index] % GATHER_PIECE_BYTES + 1);
}

/* Fills `batch` with the next pieces. `host_for_kernels` is null if kernels cannot read the source.
 */
static gather_job fill_batch(const gpu_block *batch, const lodge_patch *patch,
                             const char *host_for_kernels, struct cursor *cursor) {
    gather_piece *pieces = batch->memory.address;
    gather_job job = {.to = patch->device,
                      .from = host_for_kernels,
                      .pieces = vendor_address_for_kernels(pieces),
                      .is_packed = !host_for_kernels};
    job.count = list_pieces(pieces, job.is_packed ? PACKED_CAPACITY : LISTED_CAPACITY, cursor);
    if (job.is_packed && job.pieces) {
        pack_pieces(pieces, job.count, patch->host);
        job.from = (const char *)(job.pieces + PACKED_CAPACITY);
    }
    return job;
}

/* Queues the next batch, and says whether it did. */
static bool gather_batch(gpu_device *device, const gpu_visit *visit, const lodge_patch *patch,
                         const char *host_for_kernels, struct cursor *cursor, void *stream) {
    gpu_block *batch;
    if (gpu_cache_take(&batch, device, visit, GPU_PINNED, BATCH_BYTES, NULL))
        return false;
    const gather_job job = fill_batch(batch, patch, host_for_kernels, cursor);
    const bool is_queued = job.count == 0 || (job.pieces && !vendor_gather(&job, stream));
    if (!is_queued)
        device->cannot_gather = true;
    if (gpu_cache_hold_for_stream(device, batch, visit, stream))
        gpu_cache_keep(device, batch);
    return is_queued;
}

/* Says whether every short run has been queued. */
static bool gather_short_runs(gpu_device *device, const gpu_visit *visit, const lodge_patch *patch,
                              void *stream) {
    if (patch->run_count < LEAST_GATHERED_RUNS || device->cannot_gather ||
        atomic_fetch_add(&device->runs_patched, patch->run_count) + patch->run_count <
            RUNS_THAT_REPAY_THE_KERNEL)
        return false;
    /* Memory that is pinned for another backend may be nothing of the kind to this GPU. */
    const char *host_for_kernels =
        patch->host_is_pinned ? vendor_address_for_kernels(patch->host) : NULL;
    struct cursor cursor = {patch->runs, patch->runs + patch->run_count, 0};
    while (cursor.run < cursor.end)
        if (!gather_batch(device, visit, patch, host_for_kernels, &cursor, stream))
            return false;
    return true;
}

lodge_status gpu_patch(void *context, const lodge_patch *patch, void *stream) {
    gpu_device *device = context;
    gpu_visit visit;
    LODGE_TRY(
        gpu_enter_stream(&visit, &device->context, stream, GPU_NOT_CAPTURABLE, "send the edits"));
    const size_t least_copied_bytes =
        gather_short_runs(device, &visit, patch, stream) ? LEAST_COPIED_BYTES : 1;
    vendor_error error = 0;
    for (const lodge_run *run = patch->runs; run < patch->runs + patch->run_count && !error; ++run)
        if (run->bytes >= least_copied_bytes)
            error = vendor_copy((char *)patch->device + run->offset,
                                (const char *)patch->host + run->offset, run->bytes, stream);
    return gpu_leave(&visit, error);
}
