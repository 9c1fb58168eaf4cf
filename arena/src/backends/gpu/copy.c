/* Copies. The vendor's own copy from pageable memory passes through its buffers at about half the
 * speed that one core and the link allow. So a backend that keeps sending such memory gets a pinned
 * buffer of its own, the relay, which is filled piece by piece while the earlier pieces travel. */
#include "cache.h"
#include "memory.h"

#include <string.h>

enum {
    LEAST_RELAYED_BYTES = 64 << 10, /* the vendor sends less than this inside the command itself */
    MOST_RELAYED_BYTES = 8 << 20,   /* past the processor's caches, the relay is no quicker */
    LEAST_PIECE_BYTES = 128 << 10,  /* queueing a piece takes as long as filling one of 64 KiB */
    PIECE_COUNT = 8,
    /* Pinning a buffer takes as long as the relay saves on this many bytes, and so many times the
     * buffer's size. Until that much has been sent, going without has cost less. */
    BYTES_THAT_REPAY_PINNING = 4 << 20,
    SIZES_THAT_REPAY_PINNING = 4
};

static void retire_relay(gpu_device *device, gpu_block *relay) {
    if (relay)
        gpu_cache_keep(device, relay);
}

void gpu_release_relay(gpu_device *device) {
    retire_relay(device, atomic_exchange(&device->relay, NULL));
}

static void put_back_relay(gpu_device *device, gpu_block *relay) {
    retire_relay(device, atomic_exchange(&device->relay, relay));
}

static size_t relay_size_for(size_t bytes) {
    return (size_t)2 << (63 - __builtin_clzll(bytes - 1)); /* the next power of two */
}

static bool repays_new_relay(const gpu_device *device, size_t bytes) {
    return device->bytes_not_relayed >=
           BYTES_THAT_REPAY_PINNING + SIZES_THAT_REPAY_PINNING * relay_size_for(bytes);
}

/* An idle relay of at least `bytes`, or null if the plain copy is to be used. */
static gpu_block *take_relay(gpu_device *device, const gpu_visit *visit, size_t bytes) {
    gpu_block *relay = atomic_exchange(&device->relay, NULL);
    if (relay && relay->epoch == visit->epoch && relay->memory.bytes >= bytes) {
        if (!relay->released || !vendor_query_event(relay->released->handle))
            return relay;
        put_back_relay(device, relay);
        return NULL;
    }
    gpu_block *larger = NULL;
    if (repays_new_relay(device, bytes)) {
        device->bytes_not_relayed = 0;
        (void)gpu_cache_take(&larger, device, visit, GPU_PINNED, relay_size_for(bytes), NULL);
    }
    if (relay)
        (larger ? retire_relay : put_back_relay)(device, relay);
    return larger;
}

static vendor_error send_pieces(char *to, const char *from, size_t bytes, char *relay,
                                void *stream) {
    const size_t piece_count = lodge_smaller((bytes - 1) / LEAST_PIECE_BYTES + 1, PIECE_COUNT);
    const size_t piece_bytes = lodge_align_up(bytes / piece_count + 1, LODGE_BLOCK_ALIGNMENT);
    vendor_error error = 0;
    for (size_t offset = 0; offset < bytes && !error; offset += piece_bytes) {
        const size_t length = lodge_smaller(piece_bytes, bytes - offset);
        error =
            vendor_copy(to + offset, memcpy(relay + offset, from + offset, length), length, stream);
    }
    return error;
}

lodge_status gpu_copy(void *context, void *to, const void *from, size_t bytes, void *stream) {
    gpu_device *device = context;
    gpu_visit visit;
    LODGE_TRY(gpu_enter_stream(&visit, &device->context, stream, GPU_CAPTURABLE, "copy"));
    /* A graph reads its source each time that it runs, so a captured copy cannot be relayed. */
    const bool suits_relay =
        bytes > LEAST_RELAYED_BYTES && bytes <= MOST_RELAYED_BYTES && !visit.capture;
    const bool wants_relay = suits_relay && (device->relay || repays_new_relay(device, bytes)) &&
                             vendor_is_pageable(from) && !vendor_is_pageable(to);
    gpu_block *relay = wants_relay ? take_relay(device, &visit, bytes) : NULL;
    if (!relay) {
        device->bytes_not_relayed += suits_relay ? bytes : 0;
        return gpu_leave(&visit, vendor_copy(to, from, bytes, stream));
    }
    const vendor_error error = send_pieces(to, from, bytes, relay->memory.address, stream);
    if (gpu_cache_hold_for_stream(device, relay, &visit, stream))
        put_back_relay(device, relay);
    return gpu_leave(&visit, error);
}
