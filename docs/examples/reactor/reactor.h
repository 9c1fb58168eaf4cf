/* Building the reactor's tables, and running lookups on them. */
#ifndef REACTOR_REACTOR_H
#define REACTOR_REACTOR_H

#include "batch.h"

LODGE_BEGIN_C

enum {
    SMALL_NUCLIDE_COUNT = 68,
    LARGE_NUCLIDE_COUNT = 355,
    STANDARD_POINT_COUNT = 11303,
    STANDARD_LOOKUP_COUNT = 17000000,
    CHECKSUM_MODULUS = 999983
};

typedef struct reactor_shape {
    size_t nuclides, points; /* at least 2 points per nuclide */
    Index index;
} reactor_shape;

/* The caller frees the tables. `progress` is optional, here and below. */
lodge_status build_reactor(Reactor_sealed *tables, reactor_shape shape, lodge_progress progress);

/* The shape of tables that came from a file, or why the lookups cannot run on them. */
lodge_status measure_reactor(reactor_shape *shape, Reactor_host_const_reference tables);

/* The checksum that XSBench gives, or -1 if none is known. */
long published_checksum(reactor_shape shape, size_t lookup_count);

/* Set `*sum` to the sum of the results of the given lookups, and block until it is known. The
 * checksum is that sum modulo CHECKSUM_MODULUS. */
lodge_status sum_on_host(uint64_t *sum, Reactor_host_const_reference tables, lodge_bounds lookups,
                         lodge_progress progress);
lodge_status sum_on_gpu(uint64_t *sum, Reactor_device_const_reference tables, lodge_bounds lookups,
                        lodge_stream stream, lodge_progress progress);

static inline void report_progress(lodge_progress progress, size_t done, size_t total) {
    if (progress.report)
        progress.report(progress.context, done, total);
}

LODGE_END_C

#endif
