/* Sends scattered runs to the device. A copy costs a few microseconds however small it is, so long
 * runs are copied one by one, and short ones are pulled by one kernel. */
#include "device.h"
#include "gather.h"

#include <string.h>

enum {
    LEAST_COPIED_BYTES = 128 << 10, /* from here up a copy's fixed cost no longer matters */
    LEAST_GATHERED_RUNS = 4,        /* fewer copies cost less than a launch */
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

static bool is_copied(const lodge_patch *patch, lodge_run run) {
    return run.bytes >= LEAST_COPIED_BYTES || patch->run_count < LEAST_GATHERED_RUNS;
}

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

static const void *pack(gather_piece *pieces, size_t count, const char *host) {
    char *packed = (char *)(pieces + PACKED_CAPACITY);
    for (size_t index = 0; index < count; ++index)
        memcpy(packed + index * GATHER_PIECE_BYTES, host + pieces[index] / GATHER_PIECE_BYTES,
               pieces[index] % GATHER_PIECE_BYTES + 1);
    return packed;
}

static cudaError_t gather_batch(cuda_device *device, const lodge_patch *patch,
                                struct cursor *cursor, cudaStream_t stream) {
    gather_piece *pieces;
    cudaError_t error =
        cache_take(device, &device->pinned_blocks, (void **)&pieces, BATCH_BYTES, NULL);
    if (error != cudaSuccess)
        return error;
    const bool is_packed = !patch->host_is_pinned;
    const size_t count = list_pieces(pieces, is_packed ? PACKED_CAPACITY : LISTED_CAPACITY, cursor);
    if (count)
        error =
            launch_gather(patch->device, is_packed ? pack(pieces, count, patch->host) : patch->host,
                          is_packed, pieces, count, stream);
    cache_keep(device, &device->pinned_blocks, pieces, BATCH_BYTES, &stream);
    return error;
}

lodge_status patch_device(void *context, const lodge_patch *patch, void *stream) {
    const int previous = enter_device(context);
    cudaError_t error = cudaSuccess;
    struct cursor cursor = {patch->runs, patch->runs + patch->run_count, 0};
    while (patch->run_count >= LEAST_GATHERED_RUNS && cursor.run < cursor.end &&
           error == cudaSuccess)
        error = gather_batch(context, patch, &cursor, stream);
    for (const lodge_run *run = patch->runs; run < cursor.end && error == cudaSuccess; ++run)
        if (is_copied(patch, *run))
            error = cudaMemcpyAsync((char *)patch->device + run->offset,
                                    (const char *)patch->host + run->offset, run->bytes,
                                    cudaMemcpyHostToDevice, stream);
    leave_device(context, previous);
    return cuda_status(error, "send the edits");
}
