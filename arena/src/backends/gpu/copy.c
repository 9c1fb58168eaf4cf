/* Copies. The vendor sends pageable memory by first copying it to a pinned buffer of its own, and
 * the link stands idle until that is full. So an upload of middling size sends its last quarter by
 * itself: the link is some three times as fast as that copy, so the rest travels meanwhile. More
 * pieces gain nothing, since each costs a call, and a pinned buffer of Lodge's own is no quicker to
 * fill. */
#include "memory.h"

enum {
    LEAST_SPLIT_BYTES = 512 << 10, /* fewer travel in less time than a second call takes */
    MOST_SPLIT_BYTES = 1280 << 10, /* CUDA splits after each MiB itself, which does as well here */
    PAGE_BYTES = 4 << 10
};

/* Copies the first `head_bytes` and then the rest, except that a captured copy stays one node. */
static lodge_status copy_in_two(gpu_device *device, char *to, const char *from, size_t bytes,
                                size_t head_bytes, void *stream) {
    gpu_visit visit;
    LODGE_TRY(gpu_enter_stream(&visit, &device->context, stream, GPU_CAPTURABLE, "copy"));
    const size_t first = visit.capture ? bytes : head_bytes;
    vendor_error error = vendor_copy(to, from, first, stream);
    if (!error && first < bytes)
        error = vendor_copy(to + first, from + first, bytes - first, stream);
    return gpu_leave(&visit, error);
}

lodge_status gpu_copy(void *context, void *to, const void *from, size_t bytes, void *stream) {
    return copy_in_two(context, to, from, bytes, bytes, stream);
}

lodge_status gpu_upload(void *context, void *to, const void *from, size_t bytes, void *stream) {
    const bool is_split = bytes >= LEAST_SPLIT_BYTES && bytes <= MOST_SPLIT_BYTES;
    return copy_in_two(context, to, from, bytes,
                       is_split ? lodge_align_up(bytes - bytes / 4, PAGE_BYTES) : bytes, stream);
}
