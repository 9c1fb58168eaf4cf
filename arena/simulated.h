/** @file
 * A device for machines without one, which behaves as badly as a real one may.
 *
 * - Queued work happens only when something waits for it.
 * - Its memory starts as garbage, and faults when touched outside a launch.
 * - A mirror faults when written.
 *
 * Source files that read its views are compiled with `LODGE_SIMULATE_DEVICE` defined as 1. */
#ifndef LODGE_ARENA_SIMULATED_H
#define LODGE_ARENA_SIMULATED_H

#include "device.h"

LODGE_BEGIN_C

/** How a simulated device behaves. */
typedef struct lodge_simulated_options {
    size_t capacity; /**< Bytes of device memory; 0 is no limit. */
} lodge_simulated_options;

/** Opens one more device; `options` may be null. The caller closes it with
 * `lodge_backend_close`. */
LODGE_API lodge_status lodge_simulated_open(lodge_backend **device,
                                            const lodge_simulated_options *options);

/** Says whether `backend`, which may be null, is a simulated device. */
LODGE_API bool lodge_is_simulated(const lodge_backend *backend);

/** Queues `kernel` for each thread from 0 to `thread_count - 1`, with a copy of the arguments taken
 * now. Does not block. The threads run one after another, last first, and must not call the
 * device's own functions. It fails if the stream is on another kind of backend. */
LODGE_API lodge_status lodge_simulated_launch(lodge_stream stream,
                                              void (*kernel)(const void *arguments, size_t thread),
                                              size_t thread_count, const void *arguments,
                                              size_t argument_bytes);

LODGE_END_C

#endif
