/* Copies. The vendor sends pageable memory by first copying it to a pinned buffer of its own, and
 * the link stands idle while it does. Given the source in pieces, it fills one buffer while the
 * last travels. A pinned buffer of Lodge's own would be no quicker at these sizes. */
#include "memory.h"

enum {
    PIECE_BYTES = 256 << 10, /* with its copy, it fits in any core's second-level cache */
    PAGE_BYTES = 4 << 10
};

static vendor_error send_in_pieces(void *to, const void *from, size_t bytes, void *stream) {
    const size_t piece_count = (bytes - 1) / PIECE_BYTES + 1;
    const size_t piece_bytes = lodge_align_up((bytes - 1) / piece_count + 1, PAGE_BYTES);
    vendor_error error = 0;
    for (size_t offset = 0; offset < bytes && !error; offset += piece_bytes) {
        const size_t length = lodge_smaller(piece_bytes, bytes - offset);
        error = vendor_copy((char *)to + offset, (const char *)from + offset, length, stream);
    }
    return error;
}

lodge_status gpu_copy(void *context, void *to, const void *from, size_t bytes, void *stream) {
    gpu_device *device = context;
    gpu_visit visit;
    LODGE_TRY(gpu_enter_stream(&visit, &device->context, stream, GPU_CAPTURABLE, "copy"));
    /* A captured copy stays one node of its graph. */
    const bool has_pieces = bytes > PIECE_BYTES && !visit.capture && vendor_is_pageable(from);
    return gpu_leave(&visit, (has_pieces ? send_in_pieces : vendor_copy)(to, from, bytes, stream));
}
