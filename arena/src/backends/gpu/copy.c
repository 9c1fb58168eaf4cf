/* Copies. The vendor sends pageable memory through buffers of its own, at about half the speed that
 * one core and the link allow. Two things win that back:
 *
 * - The vendor is given the source in pieces, each fetched into the processor's cache just before.
 *   The earlier pieces travel meanwhile. This needs no setting up, so a first copy gains too.
 * - A backend that keeps sending such memory gets a pinned buffer of its own, the relay. */
#include "cache.h"
#include "memory.h"

#include <string.h>

enum {
    FETCHED_PIECE_BYTES = 256 << 10, /* with its copy, it fits in any core's second-level cache */
    PAGE_BYTES = 4 << 10,
    CACHE_LINE_BYTES = 64,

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

/* An idle relay of at least `bytes`, or null if there is none. */
static gpu_block *take_relay(gpu_device *device, const gpu_visit *visit, size_t bytes) {
    gpu_block *relay = atomic_exchange(&device->relay, NULL);
    if (relay && relay->epoch == visit->epoch && relay->memory.bytes >= bytes) {
        if (!relay->released || !vendor_query_event(relay->released->handle))
            return relay;
        put_back_relay(device, relay);
        return NULL;
    }
    const size_t room = (size_t)2 << (63 - __builtin_clzll(bytes - 1)); /* the next power of two */
    gpu_block *larger = NULL;
    if (atomic_fetch_add(&device->bytes_not_relayed, bytes) >=
        BYTES_THAT_REPAY_PINNING + SIZES_THAT_REPAY_PINNING * room) {
        device->bytes_not_relayed = 0;
        (void)gpu_cache_take(&larger, device, visit, GPU_PINNED, room, NULL);
    }
    if (relay)
        (larger ? retire_relay : put_back_relay)(device, relay);
    return larger;
}

static vendor_error send_through_relay(char *to, const char *from, size_t bytes, char *relay,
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

/* A processor stops reading ahead at the end of each page, and then waits to find the next one.
 * Asking for one line of every page in turn has it find them all at once. */
static void fetch_into_cache(const char *start, size_t bytes) {
    for (size_t line = 0; line < PAGE_BYTES; line += CACHE_LINE_BYTES)
        for (size_t offset = line; offset < bytes; offset += PAGE_BYTES)
            __builtin_prefetch(start + offset, 0, 2);
}

static vendor_error send_fetched_pieces(char *to, const char *from, size_t bytes, void *stream) {
    vendor_error error = 0;
    for (size_t offset = 0; offset < bytes && !error;) {
        /* The last piece takes in a short rest, rather than leave it a copy of its own. */
        const size_t left = bytes - offset;
        const size_t length = left < FETCHED_PIECE_BYTES * 3 / 2 ? left : FETCHED_PIECE_BYTES;
        fetch_into_cache(from + offset, length);
        error = vendor_copy(to + offset, from + offset, length, stream);
        offset += length;
    }
    return error;
}

static bool suits_relay(size_t bytes) {
    return bytes > LEAST_RELAYED_BYTES && bytes <= MOST_RELAYED_BYTES;
}

static vendor_error send_pageable(gpu_device *device, const gpu_visit *visit, void *to,
                                  const void *from, size_t bytes, void *stream) {
    gpu_block *relay = suits_relay(bytes) ? take_relay(device, visit, bytes) : NULL;
    if (!relay)
        return send_fetched_pieces(to, from, bytes, stream);
    const vendor_error error = send_through_relay(to, from, bytes, relay->memory.address, stream);
    if (gpu_cache_hold_for_stream(device, relay, visit, stream))
        put_back_relay(device, relay);
    return error;
}

lodge_status gpu_copy(void *context, void *to, const void *from, size_t bytes, void *stream) {
    gpu_device *device = context;
    gpu_visit visit;
    LODGE_TRY(gpu_enter_stream(&visit, &device->context, stream, GPU_CAPTURABLE, "copy"));
    /* A graph reads its source each time that it runs, so a captured copy is left as it is. */
    const bool sends_pageable = bytes > LEAST_RELAYED_BYTES && !visit.capture &&
                                vendor_is_pageable(from) && !vendor_is_pageable(to);
    return gpu_leave(&visit, sends_pageable ? send_pageable(device, &visit, to, from, bytes, stream)
                                            : vendor_copy(to, from, bytes, stream));
}
