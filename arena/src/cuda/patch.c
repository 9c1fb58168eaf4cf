/* Sends scattered runs to the device. A copy costs a few microseconds however small it is, so long
 * runs are copied one by one, and short ones are pulled by one kernel. */
#include "device.h"
#include "gather.h"

#include <string.h>

enum {
    LEAST_COPIED_BYTES = 128 << 10, /* from here up a copy's fixed cost no longer matters */
    LEAST_GATHERED_RUNS = 4,        /* fewer copies cost less than a launch */
    BATCH_PIECES = 16384, /* one launch is quicker than several that overlap the listing */
    BATCH_PACKED_BYTES = 2 << 20
};

/* A pinned list of pieces and, if the block is pageable, a pinned copy of their bytes. */
struct batch {
    cuda_device *device;
    const lodge_patch *patch;
    cudaStream_t stream;
    gather_piece *pieces;
    size_t count, packed_bytes;
};

static size_t buffer_bytes(const struct batch *batch) {
    return batch->patch->host_is_pinned ? BATCH_PIECES * sizeof(gather_piece) : BATCH_PACKED_BYTES;
}

static cudaError_t flush(struct batch *batch) {
    if (!batch->pieces)
        return cudaSuccess;
    const void *from = batch->patch->host_is_pinned ? batch->patch->host : batch->pieces;
    const cudaError_t error =
        launch_gather(batch->patch->device, from, batch->pieces, batch->count, batch->stream);
    cache_keep(batch->device, &batch->device->pinned_blocks, batch->pieces, buffer_bytes(batch),
               &batch->stream);
    batch->pieces = NULL;
    return error;
}

static cudaError_t start(struct batch *batch) {
    const cudaError_t error = flush(batch);
    batch->count = 0;
    batch->packed_bytes = BATCH_PIECES * sizeof(gather_piece);
    if (error != cudaSuccess)
        return error;
    return cache_take(batch->device, &batch->device->pinned_blocks, (void **)&batch->pieces,
                      buffer_bytes(batch), NULL);
}

static cudaError_t add_piece(struct batch *batch, size_t offset, size_t bytes) {
    if (!batch->pieces || batch->count == BATCH_PIECES ||
        batch->packed_bytes + bytes > BATCH_PACKED_BYTES) {
        const cudaError_t error = start(batch);
        if (error != cudaSuccess)
            return error;
    }
    size_t from = offset;
    if (!batch->patch->host_is_pinned) {
        from = batch->packed_bytes;
        memcpy((char *)batch->pieces + from, (const char *)batch->patch->host + offset, bytes);
        batch->packed_bytes += lodge_align_up(bytes, GATHER_WORD_BYTES);
    }
    batch->pieces[batch->count++] =
        (gather_piece){.to_word = (offset / GATHER_WORD_BYTES) & 0xFFFFFFFFFFFF,
                       .bytes = (uint16_t)bytes,
                       .from_word = from / GATHER_WORD_BYTES};
    return cudaSuccess;
}

static cudaError_t send_run(struct batch *batch, lodge_run run) {
    const lodge_patch *patch = batch->patch;
    if (run.bytes >= LEAST_COPIED_BYTES || patch->run_count < LEAST_GATHERED_RUNS)
        return cudaMemcpyAsync((char *)patch->device + run.offset,
                               (const char *)patch->host + run.offset, run.bytes,
                               cudaMemcpyHostToDevice, batch->stream);
    cudaError_t error = cudaSuccess;
    for (size_t done = 0; done < run.bytes && error == cudaSuccess; done += GATHER_PIECE_BYTES)
        error = add_piece(batch, run.offset + done, smaller(GATHER_PIECE_BYTES, run.bytes - done));
    return error;
}

lodge_status patch_device(void *context, const lodge_patch *patch, void *stream) {
    struct batch batch = {.device = context, .patch = patch, .stream = stream};
    const int previous = enter_device(context);
    cudaError_t error = cudaSuccess;
    for (size_t index = 0; index < patch->run_count && error == cudaSuccess; ++index)
        error = send_run(&batch, patch->runs[index]);
    const cudaError_t last_error = flush(&batch);
    leave_device(context, previous);
    return cuda_status(error != cudaSuccess ? error : last_error, "send the edits");
}
